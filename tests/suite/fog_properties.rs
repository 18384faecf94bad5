//! Seeded games in fog: nothing leaks, nothing illegal happens, and saves and undo keep what is known.

use std::collections::BTreeSet;

use fastrand::Rng;
use marchland::{Command, Event, Game, Target, Tile, Unit, UnitId};

use crate::{
    random::{self, any_tile, any_unit, exact, pick, rich_command, rich_game, seeds},
    squads::team,
};

const US: &str = "Player";

pub fn with_fog(game: &mut Game, fog: bool) {
    let mut rules = *game.rules();
    rules.fog = fog;
    game.set_rules(rules).unwrap();
}

/// With fog still off.
pub fn near_sighted(rng: &mut Rng, longest: u32) -> Game {
    let mut game = rich_game(rng, longest);
    for (id, unit) in game.clone().units() {
        game.replace_unit(id, unit.clone().with_sight(pick(rng, &[1, 1, 2, 3]))).unwrap();
    }
    if team(&game, US).is_empty() { near_sighted(rng, longest) } else { game }
}

pub fn foggy(rng: &mut Rng, longest: u32) -> Game {
    let mut game = near_sighted(rng, longest);
    let mut rules = *game.rules();
    (rules.fog, rules.map_known, rules.stop_on_sighting) =
        (true, rng.u8(..5) == 0, rng.u8(..4) == 0);
    game.set_rules(rules).unwrap();
    game
}

pub fn own_command(game: &Game, rng: &mut Rng) -> Command {
    let id = pick(rng, &team(game, US));
    let to = any_tile(game, rng).into();
    match rng.u8(..14) {
        0..4 => Command::Go(id, to),
        4 => Command::GoOnNextTurn(id, to),
        5 => Command::GoNear(id, Target::Unit(any_unit(game, rng)), 1),
        6 => Command::Explore(id),
        7 => Command::MoveNow(id),
        8 => Command::GoTogether(team(game, US), to),
        _ => Command::NextTurn,
    }
}

fn any_command(game: &Game, rng: &mut Rng) -> Command {
    if rng.u8(..3) == 0 { own_command(game, rng) } else { rich_command(game, rng) }
}

fn rivals(game: &Game) -> Vec<UnitId> {
    let own = team(game, US)[0];
    game.units().map(|(id, _)| id).filter(|&id| !game.are_allied(id, own)).collect()
}

fn known(game: &Game) -> BTreeSet<Tile> {
    known_to(game, US)
}

fn known_to(game: &Game, team: &str) -> BTreeSet<Tile> {
    let view = game.view(team).unwrap();
    game.map().grid().tiles().filter(|&tile| view.map().is_known(tile)).collect()
}

/// All that the team can ask, as text.
pub fn answers(game: &Game, view: &Game, rng: &mut Rng) -> String {
    let id = pick(rng, &team(game, US));
    let to = any_tile(game, rng).into();
    let ask = |game: &Game| {
        let routes: Vec<_> = team(game, US).into_iter().map(|id| game.route(id)).collect();
        let preview = game.preview(id, to);
        let zone = game.in_enemy_zone(id, to);
        format!("{preview:?} {zone} {:?} {:?} {routes:?}", game.reach(id), game.arrivals(id, 99))
    };
    assert_eq!(ask(game), ask(view));
    ask(game) + &view.to_ron()
}

#[test]
fn what_a_team_has_never_seen_changes_nothing_that_it_is_told() {
    let mut differed = 0;
    for (seed, mut rng) in seeds(200) {
        let mut start = near_sighted(&mut rng, 20);
        // The teams are known to all, even one that has no units.
        let stranger = |tile| Unit::new("X", tile).with_team("Strangers");
        let tiles: Vec<_> = start.map().grid().tiles().collect();
        let Some(first) = tiles.into_iter().find_map(|at| start.add_unit(stranger(at)).ok()) else {
            continue;
        };
        start.set_computer("Strangers", true).unwrap();
        start.remove_unit(first).unwrap();
        start.take_events();
        // What another player finds ends the undo history of both.
        ["Rival", "Ally"].into_iter().for_each(|team| _ = start.set_computer(team, true));
        let mut one = start.clone();
        with_fog(&mut one, true);
        let rivals = rivals(&one);
        let command = |_| match rng.u8(..4) {
            0 if !rivals.is_empty() => {
                Command::Go(pick(&mut rng, &rivals), any_tile(&one, &mut rng).into())
            }
            _ => own_command(&one, &mut rng),
        };
        let commands: Vec<_> = (0..seed % 30).map(command).collect();
        let play = |mut game: Game| {
            let mut rng = Rng::with_seed(seed);
            let mut told = Vec::new();
            game.keep_history();
            for command in &commands {
                let heard = game.apply(command.clone()).and_then(|it| game.events_seen_by(US, &it));
                let answers = answers(&game, &game.view(US).unwrap(), &mut rng);
                told.push(format!("{command:?} {heard:?} {} {answers}", game.can_undo()));
            }
            (told, game)
        };
        let (told, end) = play(one);

        // The other game has other ground, edges, links and marching strangers wherever no team
        // has looked. So the rivals march alike in both.
        let seen: BTreeSet<_> = end.teams().flat_map(|team| known_to(&end, team)).collect();
        let mut other = start;
        let hidden: Vec<_> = other.map().grid().tiles().filter(|it| !seen.contains(it)).collect();
        let mut strangers = Vec::new();
        for &tile in &hidden {
            let far = pick(&mut rng, &hidden);
            // A tile that is not seen itself can still hide others.
            if other.map().tile_type(tile).unwrap().name() != "c" {
                other
                    .apply(Command::SetTiles(
                        vec![tile],
                        pick(&mut rng, &["a", "b", "d", "shut"]).into(),
                    ))
                    .ok();
            }
            other.apply(Command::SetEdge(tile, far, Some("wall".into()))).ok();
            if rng.u8(..8) == 0 {
                other.apply(Command::SetLink(tile, far, Some(1.into()))).ok();
                strangers.extend(other.add_unit(stranger(tile)).map(|id| (id, far)));
            }
        }
        with_fog(&mut other, true);
        for (id, far) in strangers {
            let shut = seen.iter().map(|&tile| (tile, None)).collect();
            other.apply(Command::SetExtraCosts(marchland::Whom::Unit(id), shut)).unwrap();
            other.apply(Command::Go(id, far)).unwrap();
        }
        differed += usize::from(other.map() != end.map());
        for (one, other) in told.into_iter().zip(play(other).0) {
            assert_eq!(one, other, "seed {seed}");
        }
    }
    assert!(differed > 40);
}

#[test]
fn the_orders_of_rivals_on_the_march_change_nothing_that_a_team_is_told() {
    for (seed, mut rng) in seeds(150) {
        let mut game = foggy(&mut rng, 10);
        for _ in 0..8 {
            game.apply(own_command(&game, &mut rng)).ok();
            let ask =
                |game: &Game| answers(game, &game.view(US).unwrap(), &mut Rng::with_seed(seed));
            let before = ask(&game);
            for rival in rivals(&game) {
                game.apply(Command::Go(rival, any_tile(&game, &mut rng).into())).unwrap();
            }
            assert_eq!(before, ask(&game), "seed {seed}");
        }
    }
}

#[test]
fn every_step_is_legal_on_the_true_board_and_a_saved_game_plays_on_alike() {
    for (seed, mut rng) in seeds(150) {
        let mut game = foggy(&mut rng, 10);
        let mut resumed = game.clone();
        for _ in 0..40 {
            if rng.u8(..8) == 0 {
                resumed = Game::from_ron(&resumed.to_ron())
                    .unwrap_or_else(|e| panic!("seed {seed}: {e}"));
            }
            if rng.u8(..10) == 0 {
                let edit = Command::SetTiles(
                    vec![any_tile(&game, &mut rng).into()],
                    pick(&mut rng, &["b", "c", "shut"]).into(),
                );
                assert_eq!(game.apply(edit.clone()).is_ok(), resumed.apply(edit).is_ok());
            }
            let mut truth = game.clone();
            let command = any_command(&game, &mut rng);
            let events = game.apply(command.clone()).unwrap_or_default();
            resumed.apply(command).ok();
            assert_eq!(resumed.to_ron(), game.to_ron(), "seed {seed}");
            assert!(random::has_room_for_all(&game), "seed {seed}");
            with_fog(&mut truth, false);
            replay(&truth, &events, seed);
        }
    }
}

/// Follows the steps on a board without fog, and holds each to its price, the units and the zones.
pub fn replay(before: &Game, events: &[Event], seed: u64) {
    let mut places: Vec<_> =
        before.units().map(|(id, it)| (id, it.at(), exact(before.points_left(id)))).collect();
    for event in events {
        let Event::Stepped { unit, from, to, spent, .. } = *event else { continue };
        let mut model = random::model(before, unit).0;
        let price = model.price(from.into(), to.into()).unwrap_or_else(|| panic!("seed {seed}"));
        let has_zone = |id| random::meeting(before, unit, id).zone;
        (model.zone_holders, model.escorts) = Default::default();
        for &(other, at, _) in places.iter().filter(|it| it.0 != unit) {
            if before.are_allied(other, unit) {
                model.escorts.push(at.into());
            } else if has_zone(other) {
                model.zone_holders.push(at.into());
            }
        }
        let is_barred = places.iter().any(|it| {
            it.1 == to
                && !before.are_allied(it.0, unit)
                && !random::meeting(before, unit, it.0).pass
        });
        let (_, at, left) = places.iter_mut().find(|it| it.0 == unit).unwrap();
        assert!(*at == from && exact(spent) <= *left, "seed {seed}");
        (*at, *left) = (to, *left - exact(spent));
        assert!(!is_barred, "seed {seed}");
        let in_zone =
            model.ends_turn(from.into(), to.into()).unwrap_or_else(|| panic!("seed {seed}"));
        let is_part_paid = before.carried(unit).is_some_and(|it| it.0 == to);
        assert!(*left == 0 || !in_zone && (exact(spent) == price || is_part_paid), "seed {seed}");
    }
}

#[test]
fn a_line_comes_true_until_the_player_is_told_otherwise() {
    for (seed, mut rng) in seeds(600) {
        let mut game = near_sighted(&mut rng, 12);
        let id = team(&game, US)[0];
        game.clone().units().filter(|it| it.0 != id).for_each(|it| drop(game.remove_unit(it.0)));
        with_fog(&mut game, true);
        for _ in 0..4 {
            game.apply(Command::Go(id, any_tile(&game, &mut rng).into())).unwrap();
            let Some(route) =
                game.route(id).filter(|it| it.blocked_by() != Some(marchland::Cause::Closed))
            else {
                continue;
            };
            let mut events = Vec::new();
            let known = &route.steps()[..route.known_steps()];
            let mut walked = Vec::new();
            for turn in 1..=route.turns().unwrap() {
                for event in game.apply(Command::NextTurn).unwrap() {
                    match event {
                        Event::Stepped { to, .. } if events.is_empty() => {
                            walked.push((to, Some(turn)))
                        }
                        Event::Rerouted { .. }
                        | Event::Delayed { .. }
                        | Event::Dropped { .. }
                        | Event::Blocked { cause: marchland::Cause::Closed, .. }
                        | Event::Ordered { .. } => events.push(event),
                        _ => {}
                    }
                }
            }
            let promised = known.iter().map(|step| (step.at, step.turn));
            assert!(promised.zip(&walked).all(|(a, b)| a == *b), "seed {seed}");
            assert!(events.is_empty() || known.len() < route.steps().len(), "seed {seed}");
            assert!(
                !events.is_empty() || game.unit(id).unwrap().at() == route.destination(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn undo_and_redo_restore_what_the_computer_knew() {
    let mut undone = 0;
    for (seed, mut rng) in seeds(100) {
        let mut game = foggy(&mut rng, 14);
        game.set_computer("Rival", true).ok();
        game.keep_history();
        for _ in 0..20 {
            let before = game.to_ron();
            let had_seen = known(&game);
            let command = if rng.bool() {
                Command::NextTurn
            } else {
                Command::Go(any_unit(&game, &mut rng), any_tile(&game, &mut rng).into())
            };
            game.apply(command).unwrap();
            let after = game.to_ron();
            if game.apply(Command::Undo).is_ok() {
                assert_eq!(game.to_ron(), before, "seed {seed}");
                game.apply(Command::Redo).unwrap();
                assert_eq!((game.to_ron(), known(&game)), (after, had_seen), "seed {seed}");
                undone += 1;
            }
        }
    }
    assert!(undone > 300);
}

#[test]
fn sight_is_symmetric_and_on_open_ground_reaches_its_range() {
    for (seed, mut rng) in seeds(200) {
        let map = rich_game(&mut rng, 9).map().clone();
        let grid = *map.grid();
        let sight = rng.u32(1..7);
        let mut game = Game::new(map, Default::default());
        with_fog(&mut game, true);
        let seen_from = |at| {
            let mut game = game.clone();
            game.add_unit(Unit::new("Eye", at).with_movement("odd").with_sight(sight)).ok()?;
            Some((at, grid.tiles().filter(|&it| game.is_in_sight(US, it)).collect::<BTreeSet<_>>()))
        };
        let fields: Vec<_> = grid.tiles().filter_map(seen_from).collect();
        let is_open = grid.tiles().all(|it| game.map().tile_type(it).unwrap().name() != "c");
        for (a, from_a) in &fields {
            assert!(
                fields.iter().all(|(b, from_b)| from_a.contains(b) == from_b.contains(a)),
                "seed {seed}"
            );
            if is_open && game.map().links().next().is_none() {
                assert!(from_a.iter().eq(&grid.tiles_within(*a, sight)), "seed {seed}");
            }
        }
    }
}

#[test]
fn explorers_stop_only_when_all_that_they_can_reach_is_known() {
    for (seed, mut rng) in seeds(200) {
        let mut game = near_sighted(&mut rng, 10);
        let squad: Vec<_> = team(&game, US).into_iter().take(rng.usize(1..4)).collect();
        game.clone()
            .units()
            .filter(|it| !squad.contains(&it.0))
            .for_each(|it| drop(game.remove_unit(it.0)));
        with_fog(&mut game, true);
        squad.iter().for_each(|&id| drop(game.apply(Command::Explore(id)).unwrap()));
        let is_stuck =
            |game: &Game, id| game.route(id).is_some_and(|route| route.turns().is_none());
        while squad.iter().any(|&id| game.is_exploring(id) && !is_stuck(&game, id)) {
            assert!(game.turns_played() < 3000, "seed {seed}");
            game.apply(Command::NextTurn).unwrap();
        }
        let seen = known(&game);
        with_fog(&mut game, false);
        for &id in squad.iter().filter(|_| squad.len() == 1) {
            assert!(game.arrivals(id, 9999).keys().all(|tile| seen.contains(tile)), "seed {seed}");
        }
    }
}
