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
