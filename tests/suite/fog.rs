//! Fog in worked cases, and the orders that came with it.

use marchland::{Cause, Command, Event, Game, Refusal, Scenario, Target, Unit};

use crate::support::{at, destination, go, id, run, tile, turns, way};

fn text(rules: &str, fields: &str) -> String {
    format!(r#"(version: 2, name: "Test", rules: (fog: true, {rules}), {fields})"#)
}

fn foggy(rules: &str, fields: &str) -> Game {
    Scenario::from_ron(&text(rules, fields)).unwrap().into_game()
}

fn rows(game: &Game, team: &str) -> Vec<String> {
    let view = game.view(team).unwrap();
    let grid = game.map().grid();
    let symbol = |x, y| view.map().tile_type(tile(x, y)).unwrap().symbol();
    (0..grid.height()).map(|y| (0..grid.width()).map(|x| symbol(x, y)).collect()).collect()
}

const PASS: &str =
    r#"map: ["........", "....^...", "........"], units: [(name: "A", at: (0, 1), speed: 4)]"#;

#[test]
fn a_forest_is_seen_and_hides_what_is_behind_it() {
    let game = foggy(
        "",
        r#"map: [".....", ".T...", "....."], units: [(name: "A", at: (0, 1), sight: 3)]"#,
    );
    assert_eq!(rows(&game, "Player"), ["...??", ".T???", "...??"]);
}

#[test]
fn a_unit_plans_again_on_what_it_finds_keeps_its_points_and_cannot_undo() {
    let mut game = foggy("", PASS);
    game.keep_history();
    go(&mut game, "A", (7, 1));
    let route = game.route(id(&game, "A")).unwrap();
    assert_eq!((route.known_steps(), route.turns(), way(&game, "A")[3]), (2, Some(2), (4, 1)));
    assert!(game.can_undo());
    let events = turns(&mut game, 1);
    assert!(matches!(events[2], Event::Rerouted { .. }), "{events:?}");
    assert_eq!((at(&game, "A").0, game.can_undo()), (4, false));
}

#[test]
fn dear_ground_is_reported_as_a_delay_and_a_shut_destination_drops_the_order() {
    let mut game = foggy("", r#"map: ["...~~~.^"], units: [(name: "A", at: (0, 0))]"#);
    go(&mut game, "A", (7, 0));
    let events = turns(&mut game, 4);
    assert!(events.iter().any(|it| matches!(it, Event::Delayed { cause: Cause::Discovery, .. })));
    assert!(events.iter().any(|it| matches!(it, Event::Dropped { cause: Cause::Terrain, .. })));
}

#[test]
fn an_unseen_zone_ends_the_turn_and_an_unseen_unit_is_no_target() {
    let units = r#"units: [(name: "A", at: (0, 0), speed: 6, sight: 1), (name: "R", at: (3, 1), team: "Red")]"#;
    let mut game =
        foggy("zone_of_control: true", &format!(r#"map: ["........", "^^^.^^^^"], {units}"#));
    let [a, r] = ["A", "R"].map(|name| id(&game, name));
    assert_eq!(game.apply(Command::GoNear(a, Target::Unit(r), 1)), Err(Refusal::NoSuchUnit));
    go(&mut game, "A", (6, 0));
    let events = turns(&mut game, 1);
    assert_eq!(at(&game, "A"), (2, 0));
    let heard = game.events_seen_by("Player", &events).unwrap();
    assert!(heard.iter().any(|it| matches!(it, Event::Sighted { unit, .. } if *unit == r)));
    assert!(game.view("Player").unwrap().unit(r).is_some());
}

#[test]
fn a_team_hears_only_the_steps_that_it_sees_and_never_an_order() {
    let units = r#"units: [(name: "A", at: (4, 1), sight: 1), (name: "R", at: (0, 0), speed: 8, team: "Red", destination: (8, 0))]"#;
    let mut game = foggy("", &format!(r#"map: [".........", "^^^^.^^^^"], {units}"#));
    let events = turns(&mut game, 1);
    let heard = game.events_seen_by("Player", &events).unwrap();
    use Event::{LostFromSight, Sighted, Stepped, TurnEnded};
    assert!(
        matches!(heard[..], [Sighted { at, .. }, Stepped { .. }, Stepped { to, .. }, LostFromSight { .. }, TurnEnded { .. }]
            if (at.x, to.x) == (3, 5)),
        "{heard:?}"
    );
}

#[test]
fn ground_is_remembered_as_last_seen_through_a_save_and_shared_with_an_ally() {
    let mut game =
        foggy("", r#"map: ["............"], units: [(name: "A", at: (0, 0), speed: 5)]"#);
    go(&mut game, "A", (5, 0));
    turns(&mut game, 1);
    game.apply(Command::SetTiles(vec![tile(0, 0), tile(6, 0)], "Swamp".into())).unwrap();
    let mut game = Game::from_ron(&game.to_ron()).unwrap();
    assert_eq!(rows(&game, "Player"), ["......~.????"]);
    assert!(!game.is_in_sight("Player", tile(2, 0)) && game.is_in_sight("Player", tile(3, 0)));

    game.add_unit(Unit::new("Elf", (11, 0)).with_team("Elves")).unwrap();
    game.set_alliance(&["Player", "Elves"]).unwrap();
    assert_eq!(rows(&game, "Elves"), ["......~.?..."]);
    assert!(game.is_in_sight("Player", tile(9, 0)));
}

#[test]
fn the_computer_walks_into_a_dead_end_that_it_cannot_see() {
    let map =
        r#"map: [".......", ".^^^^^.", "....^..", "^^^^^^^"], flags: [(6, 2)], computer: ["Red"]"#;
    let mut game = foggy(
        "",
        &format!(r#"{map}, units: [(name: "R", at: (0, 2), team: "Red", speed: 1, sight: 1)]"#),
    );
    turns(&mut game, 3);
    assert_eq!(at(&game, "R"), (3, 2));
    while !game.is_over() {
        turns(&mut game, 1);
    }
}

#[test]
fn route_answers_from_the_teams_view() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.ron"), text("", PASS)).unwrap();
    let answer = run(folder.path(), "route s.ron --to 4,1 --json").json();
    assert_eq!(
        (answer["outcome"].as_str(), answer["known_steps"].as_u64()),
        (Some("reached"), Some(2))
    );
    assert!(!run(folder.path(), "route s.ron --to 7,1").out.contains('^'));
}

#[test]
fn a_bad_sight_is_refused_at_its_place() {
    let error =
        Scenario::from_ron(&text("", r#"map: ["."], units: [(name: "A", at: (0, 0), sight: 0)]"#))
            .unwrap_err();
    assert!(error.to_string().contains("from 1 to 20") && error.position().is_some());
}

#[test]
fn going_on_next_turn_takes_the_flag_on_the_way_even_through_a_save() {
    let fields = r#"map: ["......"], units: [(name: "A", at: (0, 0), speed: 4, destination: (1, 0))], flags: [(1, 0), (5, 0)]"#;
    let mut game = crate::support::game(fields);
    let a = id(&game, "A");
    game.apply(Command::GoOnNextTurn(a, tile(5, 0))).unwrap();
    assert_eq!((game.route(a).unwrap().turns(), game.reach(a).len()), (Some(2), 4));
    let mut game = Game::from_ron(&game.to_ron()).unwrap();
    turns(&mut game, 2);
    assert!(game.is_over());
}

#[test]
fn holding_and_exploring_last_until_the_next_order() {
    let mut game = foggy("", PASS);
    let a = id(&game, "A");
    game.apply(Command::Explore(a)).unwrap();
    assert!(game.is_exploring(a) && destination(&game, "A").is_some());
    game.apply(Command::Hold(a)).unwrap();
    let mut game = Game::from_ron(&game.to_ron()).unwrap();
    assert!(game.is_holding(a) && !game.is_exploring(a) && destination(&game, "A").is_none());
    go(&mut game, "A", (1, 1));
    assert!(!game.is_holding(a));
}
