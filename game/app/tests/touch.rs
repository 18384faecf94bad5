//! What must not get in a finger's way.

use bevy::{input::keyboard::Key, prelude::*};

use super::{Player, playing::FIELD};
use crate::{
    app::{board::CameraRig, input::Action},
    paths::shipped,
};

fn on_a_phone(fields: &str) -> Player {
    let mut player = Player::new(fields);
    player.resize(390.0, 844.0, 1.0);
    player
}

#[test]
fn a_level_opens_with_its_name_its_goal_and_all_its_flags_in_sight() {
    let mut player = on_a_phone(FIELD);
    player.act(Action::Open(shipped("scenarios/09-the-muster.ron")));
    let shows_all =
        |player: &Player| player.app.world().resource::<CameraRig>().shows_all_of(player.board());
    assert!(
        player.sees("The Muster")
            && player.sees("Par is 4")
            && !player.sees("Shift")
            && shows_all(&player)
    );
    player.tap_on("Play");
    assert!(!shows_all(&player));
}

#[test]
fn once_several_are_chosen_a_drag_moves_the_view_and_keeps_them() {
    let mut player = on_a_phone(FIELD);
    player.act(Action::Open(shipped("scenarios/09-the-muster.ron")));
    ["Play", "All", "Several"].into_iter().for_each(|label| player.tap_on(label));
    let middle = |player: &Player| player.app.world().resource::<CameraRig>().area().center();
    let before = middle(&player);
    player.gesture(MouseButton::Left, &[Vec2::new(300.0, 100.0), Vec2::new(150.0, 300.0)]);
    player.frames(4);
    assert!(player.sees("7 units") && middle(&player).x > before.x);
}

#[test]
fn a_double_tap_is_one_undo_and_a_good_order_takes_a_refusal_down() {
    let mut player = on_a_phone(FIELD);
    player.tap_tile((3, 1));
    assert!(player.sees("cannot enter"));
    (0..2).for_each(|_| player.tap_tile((5, 0)));
    assert!(!player.sees("cannot enter") && player.destination("Scout").is_some());
    player.tap_on("Undo");
    assert_eq!(player.destination("Scout"), None);
}

#[test]
fn waypoint_goes_out_with_the_level_and_explore_when_it_is_pressed_again() {
    let mut player = on_a_phone(&format!("rules: (fog: true), {FIELD}"));
    player.tap_on("Explore");
    assert!(player.sees("Exploring"));
    player.tap_on("Explore");
    player.tap_on("Waypoint");
    assert!(!player.sees("Exploring") && player.sees("the next tile"));
    player.act(Action::Restart);
    assert!(!player.sees("the next tile"));
}

#[test]
fn real_time_and_a_speed_both_wait_for_resume() {
    let mut player = Player::new(FIELD);
    player.keys("t3");
    player.frames(60);
    assert_eq!(player.board().turns_played(), 0);
    player.press("Resume");
    assert_eq!(player.board().turns_played(), 1);
}

#[test]
fn a_tap_on_a_faded_rival_shows_its_card_and_how_to_leave_it() {
    let mut player = on_a_phone(
        r#"rules: (fog: true), map: ["........"], units: [(name: "A", at: (4, 0), destination: (1, 0), speed: 3), (name: "Red", at: (6, 0), team: "R")], computer: ["R"]"#,
    );
    player.key(Key::Space);
    player.frames(60);
    player.tap_tile((6, 0));
    assert!(
        player.sees("Last seen here")
            && player.sees("Tap Red again")
            && player.destination("A").is_none()
    );
    player.tap_tile((6, 0));
    assert!(!player.sees("Last seen here"));
}

#[test]
fn sideways_the_news_does_not_take_the_place_of_undo() {
    let mut player = Player::new(&format!("{FIELD}, flags: [(2, 0), (7, 3)]"));
    player.resize(844.0, 390.0, 1.0);
    player.tap_tile((2, 0));
    let undo = player.find(|text| text == "Undo");
    player.tap_on("Next Turn");
    assert!(player.sees("News") && undo.is_some() && player.find(|text| text == "Undo") == undo);
}
