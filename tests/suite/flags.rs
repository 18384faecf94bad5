//! Flags, and how the computer goes after them.

use marchland::{Command, Refusal};

use crate::support::{at, destination, game, go, turns};

#[test]
fn a_flag_goes_to_whoever_ends_a_turn_on_it_and_not_to_a_passer_by() {
    let mut game = game(
        r#"map: ["....."], flags: [(1, 0), (4, 0)], units: [(name: "A", at: (0, 0)), (name: "B", at: (4, 0), team: "Red")]"#,
    );
    go(&mut game, "A", (2, 0));
    turns(&mut game, 1);
    assert_eq!(
        game.flags().iter().map(|flag| flag.team()).collect::<Vec<_>>(),
        [None, Some("Red")]
    );
    go(&mut game, "A", (1, 0));
    turns(&mut game, 1);
    assert_eq!((game.is_over(), game.winner()), (true, None));
    assert_eq!(game.apply(Command::NextTurn), Err(Refusal::GameOver));
}

#[test]
fn the_computer_shares_the_flags_out() {
    let mut game = game(
        r#"map: [".........."], flags: [(3, 0), (9, 0)], computer: ["Red"],
        units: [(name: "A", at: (5, 0), team: "Red"), (name: "B", at: (0, 0), team: "Red", speed: 1)]"#,
    );
    turns(&mut game, 1);
    assert_eq!((at(&game, "A"), destination(&game, "B")), ((3, 0), Some((9, 0))));
    turns(&mut game, 3);
    assert_eq!(game.winner(), Some("Red"));
}

#[test]
fn the_computer_takes_the_hard_ground_only_when_the_easy_way_is_blocked() {
    for (guard, through) in [((0, 1), 0), ((2, 0), 2)] {
        let mut game = game(&format!(
            r#"grid: Square4, map: [".....", "..^^.", "^TTT."], flags: [(4, 1)], computer: ["Red"],
            units: [(name: "Guard", at: {guard:?}), (name: "R", at: (1, 1), team: "Red")]"#
        ));
        turns(&mut game, 1);
        assert_eq!(at(&game, "R").1, through);
    }
}

#[test]
fn the_computer_goes_by_the_time_to_a_flag_and_not_by_how_near_it_looks() {
    let behind_the_wall: Vec<_> = (0..16).map(|n| (n % 4, n / 4)).collect();
    let rows = ["....^................"; 12].map(|row| format!("{row:?}")).join(",");
    let mut game = game(&format!(
        r#"map: [{rows}, "....................."], flags: [(13, 1), {}], computer: ["Red"],
        units: [(name: "R", at: (5, 1), team: "Red")]"#,
        format!("{behind_the_wall:?}").trim_matches(['[', ']'])
    ));
    turns(&mut game, 1);
    assert_eq!(destination(&game, "R"), Some((13, 1)));
}

#[test]
fn the_computer_has_an_order_for_every_unit_of_a_large_group() {
    let each = |item: fn(i32) -> String| (0..17).map(item).collect::<Vec<_>>().join(",");
    let mut game = game(&format!(
        r#"map: [{}], flags: [{}], units: [{}], computer: ["Red"]"#,
        each(|_| format!("{:?}", ".".repeat(20))),
        each(|n| format!("(19, {n})")),
        each(|n| format!(r#"(name: "U{n}", at: ({}, {}), team: "Red")"#, n % 4, n / 4)),
    ));
    turns(&mut game, 1);
    assert!(game.units().all(|(id, _)| game.route(id).unwrap().turns().is_some()));
}

#[test]
fn the_computer_leaves_a_one_way_step_until_last() {
    // From the far bank the river and the swamp together cost more than a turn's points.
    let mut game = game(
        r#"rules: (shortfall: Wait), map: [".....~.."], edges: {"River": [((5, 0), (6, 0))]},
        flags: [(0, 0), (6, 0)], computer: ["Red"], units: [(name: "R", at: (5, 0), team: "Red")]"#,
    );
    turns(&mut game, 7);
    assert_eq!(game.winner(), Some("Red"));
}

#[test]
fn a_game_that_asks_for_it_ends_once_its_winner_is_certain() {
    for (rule, is_over) in [("rules: (end_when_certain: true),", true), ("", false)] {
        let mut game = game(&format!(
            r#"{rule} map: [".........."], flags: [(1, 0), (2, 0), (5, 0)], units: [
            (name: "A", at: (0, 0), destination: (1, 0)), (name: "B", at: (3, 0)), (name: "R", at: (9, 0), team: "Red")]"#
        ));
        turns(&mut game, 1);
        assert!(!game.is_over() && game.winner().is_none());
        crate::support::go(&mut game, "B", (2, 0));
        assert_eq!(turns(&mut game, 1).contains(&marchland::Event::GameOver), is_over);
        let loaded = marchland::Game::from_ron(&game.to_ron()).unwrap();
        assert_eq!((loaded.is_over(), loaded.winner()), (is_over, is_over.then_some("Player")));
    }
}

#[test]
fn an_explorer_takes_a_free_flag_that_it_comes_upon_and_goes_on() {
    let rows = vec![format!("{:?}", ".".repeat(16)); 3].join(",");
    let mut game = game(&format!(
        r#"rules: (fog: true), map: [{rows}], flags: [(5, 0), (9, 2), (0, 0)], units: [(name: "A", at: (0, 1), speed: 3)]"#
    ));
    game.apply(marchland::Command::Explore(crate::support::id(&game, "A"))).unwrap();
    while !game.is_over() && game.turns_played() < 5 {
        turns(&mut game, 1);
    }
    assert_eq!(game.winner(), Some("Player"));
}
