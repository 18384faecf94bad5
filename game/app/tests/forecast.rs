//! The squares on the flags, a flag's card and the hint line tell one story, and it comes true.

use bevy::{input::keyboard::Key, prelude::*};
use marchland::{Command, Event, Scenario, files::level_files};

use super::{Player, playing::FIELD};
use crate::{app::input::Action, paths::shipped, questions::GameExt, solver::outlook};

fn in_the_narrows() -> Player {
    let mut player = Player::new(FIELD);
    player.act(Action::Open(shipped("scenarios/07-the-narrows.ron")));
    player
}

impl Player {
    fn point_at(&mut self, tile: (i32, i32)) {
        let position = self.on_screen(tile);
        self.send(CursorMoved { window: self.window, position, delta: None });
        self.frames(4);
    }
}

#[test]
fn a_waypoint_hides_no_warning_and_the_card_tells_of_the_order_that_is_pointed_at() {
    let mut player = in_the_narrows();
    player.click((6, 1));
    let warning =
        |player: &mut Player| player.labels().into_iter().find(|label| label.ends_with('!'));
    let square = warning(&mut player);
    player.hold(KeyCode::ShiftLeft, true);
    player.click((3, 1));
    player.hold(KeyCode::ShiftLeft, false);
    assert!(
        square.is_some()
            && warning(&mut player) == square
            && player.sees("too late. With no more orders you lose to Rival in 2")
    );

    player.click((8, 5));
    assert_eq!(warning(&mut player), None);
    player.point_at((6, 1));
    assert!(
        warning(&mut player) == square
            && player.sees("Not taken in time")
            && player.sees("With that order alone you lose")
            && player.sees("3 turns away")
    );
}

#[test]
fn a_flag_that_is_reached_after_the_game_is_lost_promises_nothing() {
    let mut player = in_the_narrows();
    [(2, 8), (0, 0), (5, 7)].into_iter().for_each(|tile| player.click(tile));
    assert!(player.sees("you lose to Rival in 2 turns") && player.labels().contains(&"!".into()));
}

#[test]
fn the_forecast_is_what_happens_with_no_more_orders() {
    let levels = level_files(&shipped("scenarios"))
        .into_iter()
        .map(|file| Scenario::load(file).unwrap().into_game());
    let levels: Vec<_> = levels.filter(|game| !game.rules().fog).collect();
    let [mut setbacks, mut losses] = [0; 2];
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut game = rng.choice(&levels).unwrap().clone();
        let flags: Vec<_> = game.free_flags().collect();
        let own: Vec<_> =
            game.units().map(|(id, _)| id).filter(|&id| !game.is_computer(id)).collect();
        for _ in 0..rng.usize(..6) {
            let (unit, to) = (own[rng.usize(..own.len())], flags[rng.usize(..flags.len())]);
            let crossing = game.crossings(&[unit], to).pop();
            game.apply(crossing.map_or(Command::GoOnNextTurn(unit, to), Command::Cross)).unwrap();
        }
        let foreseen = outlook(&game, None);
        let lines: Vec<_> = own.iter().filter_map(|&id| game.route(id)).collect();

        let mut taken = Vec::new();
        while !game.is_over() && game.turns_played() < 40 {
            for event in game.apply(Command::NextTurn).unwrap() {
                if let Event::FlagTaken { unit, at, .. } = event {
                    taken.push((at, unit, game.turns_played()));
                }
            }
        }
        assert!(
            foreseen.flags.iter().map(|it| (it.flag, it.unit, it.turns)).eq(taken.clone()),
            "seed {seed}"
        );
        let is_lost = game.winner().is_some_and(|team| game.is_computer_team(team));
        assert_eq!(foreseen.loss.is_some(), is_lost, "seed {seed}");
        // Every turn that a line ends on a flag has that flag by then, or a warning, unless the game is won first.
        for end in
            lines.iter().flat_map(|line| line.turn_ends()).filter(|end| flags.contains(&end.at))
        {
            let is_ours = taken.iter().any(|&(at, unit, turn)| {
                at == end.at && own.contains(&unit) && Some(turn) <= end.turn
            });
            let is_warned =
                foreseen.setbacks.iter().any(|it| it.flag == end.at && Some(it.turns) == end.turn);
            assert!(
                is_ours != is_warned || !is_lost && end.turn > Some(game.turns_played()),
                "seed {seed}"
            );
        }
        setbacks += foreseen.setbacks.len();
        losses += usize::from(is_lost);
    }
    assert!(setbacks > 50 && losses > 50, "{setbacks} {losses}");
}

#[test]
fn a_unit_that_has_gone_now_onto_a_flag_is_not_sent_on() {
    let mut player = Player::new(&format!("{FIELD}, flags: [(2, 0), (7, 3)]"));
    player.click((2, 0));
    player.keys("g");
    assert!(player.sees("Scout takes this flag if it stays") && !player.sees("a tile to send"));
}

#[test]
fn undo_names_what_it_takes_back_and_the_next_action_takes_the_notice_down() {
    let mut player = Player::new(FIELD);
    player.click((5, 0));
    player.press("Waypoint");
    player.click((5, 2));
    player.key(Key::Backspace);
    player.keys("f");
    for deed in ["Hold", "Clear", "the waypoint", "the order"] {
        player.keys("z");
        assert!(player.sees(&format!("Took back {deed} for Scout.")), "{deed}");
    }
    player.click((3, 1));
    assert!(player.sees("cannot enter") && !player.sees("Took back"));
    player.key(Key::Tab);
    assert!(!player.sees("cannot enter"));
}

#[test]
fn a_mode_ends_with_an_order_that_only_some_of_the_group_can_follow() {
    let units = r#"units: [(name: "A", at: (0, 0)), (name: "B", at: (3, 0)), (name: "C", at: (4, 0)), (name: "D", at: (5, 0))]"#;
    for mode in ["Waypoint", "Several"] {
        let mut player = Player::new(&format!(r#"map: [".^........"], {units}"#));
        ["All", mode].into_iter().for_each(|label| player.press(label));
        player.click((9, 0));
        assert!(player.destination("B").is_some() && player.destination("A").is_none());
        player.click((0, 0));
        assert!(!player.sees("4 units"), "{mode}");
    }
}
