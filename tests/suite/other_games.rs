//! The recipes in `docs/recipes`, and what else such games need.

use marchland::{Command, Event, Game, Outcome, Points, Refusal, Scenario, Terrain, Unit};

use crate::support::{at, game, go, id, tile, turns};

/// By way of a save, which must hold all that a recipe says.
fn recipe(name: &str) -> Game {
    let game = Scenario::load(format!("docs/recipes/{name}.ron")).unwrap().into_game();
    Game::from_ron(&game.to_ron()).unwrap()
}

/// The turn of each step, with the points that are left after it.
fn steps(game: &Game, unit: &str, to: (i32, i32)) -> String {
    let route = game.preview(id(game, unit), to.into()).unwrap();
    let steps =
        route.steps().iter().map(|it| format!("{}:{}", it.turn.unwrap(), it.points_left.unwrap()));
    steps.collect::<Vec<_>>().join(" ")
}

#[test]
fn civilization_has_roads_rivers_embarking_civilians_and_zones_that_can_be_slipped() {
    let game = recipe("civilization");
    assert_eq!(steps(&game, "Warrior", (10, 0)), "1:1 1:0.5 1:0 2:1.5 2:0.5 2:0 3:1 3:0 4:1 4:0");
    assert_eq!(steps(&game, "Horseman", (5, 2)), "1:3 1:2 1:0 2:3 2:2");
    assert_eq!(game.units_at(tile(0, 0)).len(), 2);
}

#[test]
fn civilization_has_peace_captured_civilians_and_ships_that_leave_port_at_full_speed() {
    let mut game = recipe("civilization");
    assert_eq!(steps(&game, "Trireme", (9, 0)), "1:3 1:2");
    let horseman = id(&game, "Horseman");
    let settler = id(&game, "Stray settler");
    let mut at_war = game.clone();
    at_war.apply(Command::SetMeetings(game.meetings()[2..].to_vec())).unwrap();
    assert_eq!(at_war.preview(horseman, tile(9, 2)).unwrap().outcome(), Outcome::Blocked);

    go(&mut game, "Horseman", (9, 2));
    turns(&mut game, 3);
    assert_eq!(game.units_at(tile(9, 2)).len(), 2);
    let captured = game.unit(settler).unwrap().clone().with_team("Player");
    game.replace_unit(settler, captured).unwrap();
    assert!(game.are_allied(horseman, settler));
}

#[test]
fn freeciv_has_ferries() {
    let mut game = recipe("freeciv");
    let settlers = id(&game, "Settlers");
    assert_eq!(game.preview(settlers, tile(6, 2)).unwrap().outcome(), Outcome::NoRoute);
    go(&mut game, "Settlers", (1, 1));
    turns(&mut game, 1);
    go(&mut game, "Trireme", (6, 1));
    turns(&mut game, 2);
    assert_eq!(at(&game, "Settlers"), (6, 1));
    go(&mut game, "Settlers", (6, 2));
    turns(&mut game, 1);
    assert_eq!((at(&game, "Settlers"), game.carrier(settlers)), ((6, 2), None));
}

#[test]
fn wesnoth_has_ambushes() {
    let mut game = recipe("wesnoth");
    let is_seen = |game: &Game| game.view("Player").unwrap().unit_named("Ranger").is_ok();
    let fencer = id(&game, "Fencer");
    game.apply(Command::Place(vec![(fencer, tile(9, 0))])).unwrap();
    assert!(game.is_in_sight("Player", tile(11, 1)) && !is_seen(&game));
    go(&mut game, "Fencer", (11, 0));
    turns(&mut game, 1);
    assert!(is_seen(&game));
}

#[test]
fn freeciv_has_rails_stacks_and_zones_that_a_friend_opens() {
    let mut game = recipe("freeciv");
    assert_eq!(steps(&game, "Settlers", (4, 0)), "1:2/3 1:1/3 1:0 2:0.999");
    let phalanx = id(&game, "Phalanx");
    assert_eq!(game.preview(phalanx, tile(2, 2)).unwrap().outcome(), Outcome::Blocked);
    go(&mut game, "Diplomat", (2, 2));
    turns(&mut game, 1);
    go(&mut game, "Phalanx", (2, 2));
    assert_eq!(game.route(phalanx).unwrap().turns(), Some(2));
    let leaves = game.preview(id(&game, "Diplomat"), tile(7, 2)).unwrap();
    assert_eq!((leaves.delays()[0].unit, leaves.delays()[0].turns), (phalanx, None));
    let raider = Unit::new("Another", (0, 2)).with_team("Barbarians");
    assert!(matches!(game.add_unit(raider), Err(Refusal::Occupied { .. })));
}

#[test]
fn wesnoth_has_skirmishers_teleports_and_a_known_map() {
    let mut game = recipe("wesnoth");
    assert_eq!(steps(&game, "Silver Mage", (11, 0)), "1:5");
    assert_eq!(steps(&game, "Spearman", (4, 0)), "1:3 1:1 2:2");
    let view = game.view("Player").unwrap();
    assert!(view.map().is_known(tile(11, 0)) && view.unit_named("Grunt").is_err());

    let fencer = id(&game, "Fencer");
    go(&mut game, "Fencer", (11, 0));
    let mut whole_turn = game.clone();
    game.apply(Command::MoveNow(fencer)).unwrap();
    assert_eq!((at(&game, "Fencer"), game.points_left(fencer)), ((6, 0), Points::whole(5)));
    game.apply(Command::MoveNow(fencer)).unwrap();
    assert_eq!(at(&game, "Fencer"), (11, 0));
    let events = turns(&mut whole_turn, 1);
    assert!(events.iter().any(|it| matches!(*it, Event::Delayed { unit, .. } if unit == fencer)));
    assert_eq!(
        (at(&whole_turn, "Fencer"), whole_turn.route(fencer).unwrap().turns()),
        ((6, 0), Some(1))
    );

    let handed_over = Command::LimitLink(tile(0, 0), tile(11, 0), Some("Orcs".into()), Vec::new());
    whole_turn.apply(handed_over).unwrap();
    assert_ne!(steps(&whole_turn, "Silver Mage", (11, 0)), "1:5");
}

#[test]
fn a_game_is_replayed_from_its_commands_as_json() {
    let mut played = game(r#"map: ["..~.."], units: [(name: "A", at: (0, 0), speed: "4/3")]"#);
    played.add_team("Later").unwrap();
    let mut replayed = played.clone();
    let a = id(&played, "A");
    let onward = Command::GoOn(a, tile(1, 0));
    for command in
        [Command::Go(a, tile(4, 0)), Command::TeamTurn("Later".into()), onward, Command::NextTurn]
    {
        let sent = serde_json::from_str(&serde_json::to_string(&command).unwrap()).unwrap();
        let preview = played.preview_order(&command).unwrap();
        let events = serde_json::to_string(&played.apply(command).unwrap()).unwrap();
        assert!(preview.into_iter().all(|(unit, route)| played.route(unit) == Some(route)));
        assert_eq!(
            replayed.apply(sent).unwrap(),
            serde_json::from_str::<Vec<Event>>(&events).unwrap()
        );
    }
    assert_eq!(at(&replayed, "A"), (2, 0));
}

#[test]
fn a_mistake_in_the_steps_is_named() {
    let text = std::fs::read_to_string("docs/recipes/civilization-terrain.ron").unwrap();
    for (old, new, words) in [
        (r#"to: "water""#, r#"to: "watter""#, "did you mean `water`"),
        (r#"across: "River""#, r#"across: "Plains""#, "no edge type"),
        (r#", cost: "1/2""#, "", "either a `cost`"),
        (r#""1/2""#, "0", "from 0.001"),
    ] {
        let error = Terrain::from_ron(&text.replacen(old, new, 1)).unwrap_err();
        assert!(error.to_string().contains(words) && error.position().is_some(), "{error}");
    }
}
