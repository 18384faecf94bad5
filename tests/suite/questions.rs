//! What an AI asks: every question has the answer that a preview has.

use marchland::{
    Command, Event, Game, MeetingRule, NoRoute, Outcome, Refusal, Scenario, Target, Tile, Unit,
    UnitId,
};

use crate::{
    any_game_properties::{add_carriers, any_meetings},
    fog_properties::{near_sighted, with_fog},
    random::{any_tile, any_unit, pick, seeds},
    support::{go, id, shipped_game, tile, turns},
};

/// The turns of a route that ends where it was asked to.
fn turns_of(route: Result<marchland::Route, Refusal>) -> Option<u64> {
    route.ok().filter(|route| route.outcome() == Outcome::Reached)?.turns()
}

fn answers_agree(game: &Game, unit: UnitId, targets: &[Tile]) {
    let at = game.unit(unit).unwrap().at();
    let tiles: Vec<_> = game.map().grid().tiles().collect();
    let previews: Vec<_> = tiles.iter().map(|&to| turns_of(game.preview(unit, to))).collect();
    assert_eq!(game.turns_to(unit, &tiles, 0), previews);
    assert!(
        game.turns_to_all(unit)
            .into_iter()
            .map(|it| it.map(u64::from))
            .eq(previews.iter().copied())
    );
    let within = |most| {
        let mut tiles: Vec<_> =
            tiles.iter().zip(&previews).filter_map(|(&to, &turns)| Some((to, turns?))).collect();
        tiles.retain(|&(_, turns)| turns <= most);
        tiles.sort();
        tiles
    };
    for most in [1, 3, u64::MAX] {
        let arrivals = game.arrivals(unit, most);
        assert_eq!(Vec::from_iter(arrivals.iter().map(|(&to, it)| (to, it.0))), within(most));
        for (to, (_, left)) in arrivals {
            assert_eq!(game.preview(unit, to).unwrap().points_left(), Some(left));
        }
    }
    let reach = game.reach(unit);
    assert_eq!(reach, Vec::from_iter(within(1).into_iter().map(|it| it.0).filter(|&to| to != at)));
    let next_turn = game.unit_reach(unit);
    assert!(reach.iter().all(|tile| next_turn.contains(tile)));

    for radius in 0..3 {
        let preview = |&to| match radius {
            0 => turns_of(game.preview(unit, to)),
            _ => turns_of(game.preview_near(unit, Target::Tile(to), radius)),
        };
        let previews: Vec<_> = targets.iter().map(preview).collect();
        assert_eq!(game.turns_to(unit, targets, radius), previews);
        let nearest = game.nearest(unit, targets, radius);
        assert_eq!(nearest.map(|it| it.1), previews.iter().flatten().copied().min());
        assert!(nearest.is_none_or(|(index, turns)| previews[index] == Some(turns)));
    }
}

#[test]
fn while_no_friend_has_an_order_every_question_is_answered_as_a_preview_is() {
    let (mut with_memories, mut boardings) = (0, 0);
    for (seed, mut rng) in seeds(400) {
        let mut game = near_sighted(&mut rng, 8);
        add_carriers(&mut game, &mut rng);
        game.apply(any_meetings(&mut rng)).ok();
        with_fog(&mut game, rng.u8(..4) > 0);
        for _ in 0..rng.u8(..24) {
            let order = Command::Go(any_unit(&game, &mut rng), any_tile(&game, &mut rng).into());
            game.apply(pick(&mut rng, &[&order, &order, &Command::NextTurn]).clone()).unwrap();
        }
        game.clone().units().for_each(|(id, _)| drop(game.apply(Command::Stop(id))));
        let unit = any_unit(&game, &mut rng);
        game.apply(Command::Spend(unit, pick(&mut rng, &[0, 0, 1]).into())).unwrap();
        let targets: Vec<Tile> = (0..4).map(|_| any_tile(&game, &mut rng).into()).collect();
        let check = std::panic::AssertUnwindSafe(|| answers_agree(&game, unit, &targets));
        assert!(
            std::panic::catch_unwind(check).is_ok(),
            "seed {seed}, {unit:?} in {}",
            game.to_ron()
        );

        let team = game.unit(unit).unwrap().team();
        with_memories += usize::from(!game.remembered_units(team).unwrap().is_empty());
        let has_carrier =
            |tile| game.units_at(tile).iter().any(|&it| game.unit(it).unwrap().capacity() > 0);
        boardings += game.reach(unit).into_iter().filter(|&tile| has_carrier(tile)).count();
    }
    assert!(with_memories > 15 && boardings > 30, "{with_memories} {boardings}");
}

#[test]
fn a_rival_that_is_only_remembered_ends_no_flood() {
    let mut game = shipped_game(
        r#"rules: (fog: true), map: [".........."], units: [
            (name: "Scout", at: (1, 0), speed: 6), (name: "Raider", at: (3, 0), speed: 6, team: "Rival")]"#,
    );
    go(&mut game, "Scout", (0, 0));
    turns(&mut game, 1);
    go(&mut game, "Raider", (9, 0));
    turns(&mut game, 1);
    let scout = id(&game, "Scout");
    assert_eq!(game.remembered_units("Player").unwrap()[0].1.at(), tile(3, 0));
    assert_eq!(game.view("Player").unwrap().remembered_units("Rival"), Ok(Vec::new()));
    assert_eq!((game.reach(scout).len(), game.nearest(scout, &[tile(5, 0)], 0)), (6, Some((0, 1))));
}

#[test]
fn a_carrier_is_in_every_answer_while_it_has_room() {
    let mut game = shipped_game(
        r#"map: ["..w"], units: [(name: "A", at: (0, 0)), (name: "Boat", at: (2, 0), movement: "sail", capacity: 1)]"#,
    );
    let (walker, boat) = (id(&game, "A"), tile(2, 0));
    let answers = |game: &Game| {
        [
            game.reach(walker).contains(&boat),
            game.arrivals(walker, 1).contains_key(&boat),
            game.nearest(walker, &[boat], 0).is_some(),
            game.steps(walker, tile(1, 0)).iter().any(|step| step.0 == boat),
        ]
    };
    assert_eq!(answers(&game), [true; 4]);
    game.add_unit(Unit::new("B", boat)).unwrap();
    assert_eq!(answers(&game), [false; 4]);
}

#[test]
fn a_route_says_why_there_is_none() {
    let game = shipped_game(
        r#"rules: (shortfall: Wait), map: [".n.^."], units: [(name: "A", at: (0, 0))]"#,
    );
    let why = |x| game.preview(id(&game, "A"), tile(x, 0)).unwrap().why_no_route();
    let [dear, shut, cut_off] = [NoRoute::TooDear, NoRoute::CannotEnter, NoRoute::CutOff].map(Some);
    assert_eq!([0, 1, 2, 3, 4].map(why), [None, dear, dear, shut, cut_off]);
}

#[test]
fn a_meeting_names_only_teams_and_layers_that_there_are() {
    let mut game = shipped_game(r#"map: [".."], units: [(name: "A", at: (0, 0), team: "Elves")]"#);
    let about = |name| Command::SetMeetings(vec![MeetingRule::default().meets(name).pass(true)]);
    assert!(game.apply(about("Elfes")).unwrap_err().to_string().contains("did you mean `Elves`"));
    assert!(game.apply(about("civilian")).is_err());
    game.add_layer("Civilian").unwrap();
    assert!(Game::from_ron(&game.to_ron()).unwrap().apply(about("civilian")).is_ok());
}

#[test]
fn an_undo_that_is_forbidden_names_the_cause() {
    let mut game = shipped_game(
        r#"rules: (fog: true), map: ["........"], units: [(name: "A", at: (1, 0)), (name: "B", at: (0, 0))]"#,
    );
    game.keep_history();
    assert_eq!(game.apply(Command::Undo), Err(Refusal::NothingToUndo));
    go(&mut game, "A", (7, 0));
    turns(&mut game, 1);
    assert_eq!(game.apply(Command::Undo), Err(Refusal::UndoPastDiscovery));
    game.remove_unit(id(&game, "B")).unwrap();
    assert_eq!(game.apply(Command::Undo), Err(Refusal::UndoPastChange));
}

#[test]
fn no_wood_hides_a_flyer_or_blocks_its_sight() {
    let terrain = "tests/formats/v5/more/terrain.ron";
    for (movement, flies) in [("walk", false), ("fly", true)] {
        let text = format!(
            r#"(version: 5, name: "T", terrain: "{terrain}", rules: (fog: true), map: ["..TT."], units: [
                (name: "Watcher", at: (0, 0), team: "Rival"), (name: "Kite", at: (2, 0), movement: "{movement}")])"#
        );
        let game =
            Game::from_ron(&Scenario::from_ron(&text).unwrap().into_game().to_ron()).unwrap();
        let is_seen = game.view("Rival").unwrap().unit_named("Kite").is_ok();
        assert_eq!((is_seen, game.is_in_sight("Player", tile(4, 0))), (flies, flies));
    }
}

/// The rows of `docs/other-games.md` that `Follow` is said to cover.
mod with_follow {
    use super::*;
    use crate::support::at;

    fn follow(game: &mut Game, name: &str, steps: &[(i32, i32)]) -> Result<Vec<Event>, Refusal> {
        game.apply(Command::Follow(id(game, name), steps.iter().map(|&it| it.into()).collect()))
    }

    #[test]
    fn a_game_keeps_a_unit_off_a_hazard_and_within_its_fuel() {
        let mut game =
            shipped_game(r#"map: ["....", "...."], units: [(name: "A", at: (0, 0), speed: 9)]"#);
        follow(&mut game, "A", &[(0, 1), (1, 1), (2, 1), (2, 0)]).unwrap();
        let stepped =
            turns(&mut game, 1).into_iter().filter(|it| matches!(it, Event::Stepped { .. }));
        assert_eq!((stepped.count(), at(&game, "A")), (4, (2, 0)));
    }

    #[test]
    fn a_path_leads_onto_a_ferry_and_another_off_it() {
        let mut game = shipped_game(
            r#"map: [".ww."], units: [(name: "A", at: (0, 0)), (name: "Ferry", at: (1, 0), movement: "sail", capacity: 1)]"#,
        );
        for (name, to) in [("A", (1, 0)), ("Ferry", (2, 0)), ("A", (3, 0))] {
            follow(&mut game, name, &[to]).unwrap();
            turns(&mut game, 1);
        }
        assert_eq!(at(&game, "A"), (3, 0));
    }

    #[test]
    fn a_game_ends_a_move_in_a_zone_of_its_own() {
        let mut game = shipped_game(r#"map: ["...."], units: [(name: "A", at: (0, 0), speed: 3)]"#);
        let unit = id(&game, "A");
        follow(&mut game, "A", &[(1, 0)]).unwrap();
        game.apply(Command::Batch(vec![Command::MoveNow(unit), Command::Spend(unit, 9.into())]))
            .unwrap();
        assert!(game.reach(unit).is_empty());
    }

    #[test]
    fn a_step_is_made_free_by_a_refund_after_it() {
        let mut game =
            shipped_game(r#"map: ["....."], units: [(name: "A", at: (0, 0), speed: 1)]"#);
        let unit = id(&game, "A");
        for x in 1..5 {
            follow(&mut game, "A", &[(x, 0)]).unwrap();
            game.apply(Command::Batch(vec![
                Command::MoveNow(unit),
                Command::Refund(unit, 1.into()),
            ]))
            .unwrap();
        }
        assert_eq!((at(&game, "A"), game.turns_played()), ((4, 0), 0));
    }

    #[test]
    fn a_step_with_too_few_points_is_made_if_the_game_gives_it() {
        let mut game = shipped_game(r#"map: [".n"], units: [(name: "A", at: (0, 0), speed: 1)]"#);
        follow(&mut game, "A", &[(1, 0)]).unwrap();
        turns(&mut game, 1);
        assert_eq!(at(&game, "A"), (1, 0));
    }

    #[test]
    fn a_looser_rule_is_refused_until_the_unit_has_a_looser_movement_type() {
        let level = |movement| {
            shipped_game(&format!(
                r#"map: [".^."], units: [(name: "A", at: (0, 0), movement: "{movement}")]"#
            ))
        };
        for path in [&[(2, 0)][..], &[(1, 0), (2, 0)]] {
            assert!(matches!(follow(&mut level("walk"), "A", path), Err(Refusal::BadStep { .. })));
        }
        let mut game = level("fly");
        follow(&mut game, "A", &[(1, 0), (2, 0)]).unwrap();
        turns(&mut game, 1);
        assert_eq!(at(&game, "A"), (2, 0));
    }
}
