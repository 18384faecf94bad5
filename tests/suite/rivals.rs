//! What rivals do to a standing line: on the march, standing, remembered and forgotten.

use marchland::{Command, Event, Game, Outcome, Scenario};

use crate::support::{at, game, go, id, tile, turns, way};

/// A takes the upper road to (14, 0). Foe can step onto it, at (12, 0), from a side road.
fn two_roads() -> Game {
    let mut game = game(
        r#"grid: Square4,
        map: ["...............", ".^^^^^^^^^^^.^.", ".^^^^^^^^^^^.^.", ".^^^^^^^^^^^^^.", "..............."],
        units: [(name: "A", at: (0, 0), speed: 1), (name: "Foe", at: (12, 1), speed: 1, team: "Rival")]"#,
    );
    go(&mut game, "A", (14, 0));
    go(&mut game, "Foe", (12, 0));
    game
}

fn is_bad_news(event: &Event) -> bool {
    matches!(event, Event::Delayed { .. } | Event::Blocked { .. })
}

#[test]
fn a_rival_who_marches_far_ahead_makes_the_line_a_guess_and_no_more() {
    let mut game = two_roads();
    let mut events = turns(&mut game, 1);
    let saved = Game::from_ron(&game.to_ron()).unwrap();
    for game in [&game, &saved] {
        let route = game.route(id(game, "A")).unwrap();
        assert_eq!((route.turns(), route.known_steps()), (Some(13), 10));
    }
    go(&mut game, "Foe", (12, 2));
    events.extend(turns(&mut game, 1));
    assert_eq!(game.route(id(&game, "A")).unwrap().known_steps(), 12);
    events.extend(turns(&mut game, 12));
    assert_eq!(at(&game, "A"), (14, 0));
    assert!(!events.iter().any(is_bad_news));
}

#[test]
fn a_new_order_goes_round_a_marching_rival_and_takes_the_pass_once_it_has_left() {
    let mut game = two_roads();
    turns(&mut game, 1);
    go(&mut game, "A", (14, 0));
    let route = game.route(id(&game, "A")).unwrap();
    assert_eq!((route.turns(), route.known_steps()), (Some(23), 23));
    go(&mut game, "Foe", (12, 2));
    turns(&mut game, 1);
    assert!(way(&game, "A").contains(&(12, 0)));
}

#[test]
fn a_rival_who_has_stood_for_a_turn_counts_all_along_the_line() {
    let mut game = two_roads();
    game.keep_history();
    turns(&mut game, 1);
    for _ in 0..2 {
        assert!(turns(&mut game, 1).iter().any(is_bad_news));
        let route = game.route(id(&game, "A")).unwrap();
        assert_eq!((route.turns(), route.known_steps()), (Some(24), 24));
        game.apply(Command::Undo).unwrap();
        assert_eq!(game.route(id(&game, "A")).unwrap().known_steps(), 10);
    }
}

#[test]
fn a_rival_stays_on_the_march_while_its_team_sits_a_turn_out() {
    let mut game = two_roads();
    game.apply(Command::TeamTurn("Rival".into())).unwrap();
    let mut player_turn = || game.apply(Command::TeamTurn("Player".into())).unwrap();
    // From (9, 0) it can get to the rival within three turns.
    let first_news = (1..).find(|_| player_turn().iter().any(is_bad_news));
    assert_eq!(first_news, Some(9));
}

#[test]
fn in_fog_a_rival_is_on_the_march_only_for_a_team_that_saw_it_step() {
    let told = |start: &str, sight: u32| {
        let text = format!(
            r#"(version: 3, name: "Test", grid: Square4, rules: (fog: true, map_known: true),
            map: ["............", "wwwwwwwwwwww", "............"],
            units: [(name: "A", at: (0, 0), speed: 1, destination: (11, 0)),
                (name: "Lookout", at: (5, 2), speed: 2, sight: {sight}, destination: (7, 2)),
                (name: "Foe", at: {start}, speed: 3, team: "Rival", destination: (9, 0))])"#
        );
        let mut game = Scenario::from_ron(&text).unwrap().into_game();
        turns(&mut game, 1);
        game.route(id(&game, "A")).unwrap().outcome()
    };
    // Foe moves first. A lookout with a sight of 4 finds it only afterwards.
    assert_eq!(told("(10, 0)", 7), Outcome::Reached);
    assert_eq!(told("(10, 0)", 4), Outcome::Blocked);
    assert_eq!(told("(9, 0)", 4), Outcome::Blocked);
}

/// Scout has seen a guard in each of the two ways east, and both are still there.
fn two_guards() -> Game {
    let text = r#"(version: 3, name: "Guards", grid: Square4, rules: (fog: true, map_known: true),
        map: [".......", ".^^^^^.", ".^^^^^.", "......."],
        units: [(name: "Scout", at: (3, 0), sight: 1, destination: (6, 1)),
            (name: "North", at: (4, 0), team: "Rival"), (name: "South", at: (4, 3), team: "Rival")])"#;
    Scenario::from_ron(text).unwrap().into_game()
}

#[test]
fn a_unit_looks_once_at_a_remembered_rival_and_does_not_pace() {
    let mut game = two_guards();
    let mut places = Vec::new();
    for _ in 0..40 {
        for event in turns(&mut game, 1) {
            if let Event::Stepped { to, .. } = event {
                places.push(<(i32, i32)>::from(to));
            }
        }
        game = Game::from_ron(&game.to_ron()).unwrap();
    }
    assert_eq!(places.iter().filter(|&&place| place == (3, 3)).count(), 1);
    assert_eq!(places.last(), Some(&(3, 0)));
    assert_eq!(game.route(id(&game, "Scout")).unwrap().outcome(), Outcome::Blocked);

    // A new click sends it to look again.
    game.remove_unit(id(&game, "South")).unwrap();
    go(&mut game, "Scout", (6, 1));
    let route = game.route(id(&game, "Scout")).unwrap();
    assert_eq!(route.steps()[route.known_steps()].at, tile(4, 3));
    turns(&mut game, 8);
    assert_eq!(at(&game, "Scout"), (6, 1));
}

#[test]
fn a_team_can_be_made_to_forget_a_rival_that_has_died() {
    let mut game = two_guards();
    turns(&mut game, 40);
    let south = id(&game, "South");
    game.remove_unit(south).unwrap();
    game.keep_history();
    let remembered =
        |game: &Game| game.view("Player").unwrap().remembered_units("Player").unwrap().len();
    assert_eq!(remembered(&game), 1);
    game.apply(Command::Forget("Player".into(), south)).unwrap();
    let route = game.route(id(&game, "Scout")).unwrap();
    assert_eq!((remembered(&game), route.turns(), route.known_steps()), (0, Some(7), 14));
    game.apply(Command::Undo).unwrap();
    assert_eq!(remembered(&game), 1);
}

#[test]
fn a_computer_team_makes_way_for_its_ally() {
    for sides in [&[][..], &["Red", "Blue"]] {
        let text = r#"(version: 3, name: "Doorway", grid: Square4, rules: (other_units: Block),
            map: ["......", "^^.^^^"], flags: [(5, 0)], alliances: [["Red", "Blue"]],
            computer: ["Red", "Blue"], extra_costs: {"Blue": [(shut: true, tiles: [(5, 0)])]},
            units: [(name: "R", at: (0, 0), team: "Red"), (name: "B", at: (2, 0), team: "Blue")])"#;
        let mut game = Scenario::from_ron(text).unwrap().into_game();
        for turn in 0..10 {
            let side = sides.iter().cycle().nth(turn);
            game.apply(side.map_or(Command::NextTurn, |&side| Command::TeamTurn(side.into()))).ok();
        }
        assert_eq!(game.winner(), Some("Red"), "{sides:?}");
    }
}
