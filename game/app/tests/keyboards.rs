//! Keyboards that are not laid out as QWERTY.

use bevy::{input::keyboard::Key, prelude::*};

use super::{Player, playing::FIELD};

#[test]
fn a_key_either_moves_the_view_or_gives_a_command() {
    let mut player = Player::new(FIELD);
    player.click((5, 0));
    let corner = player.on_screen((0, 0));
    // AZERTY has its W where QWERTY has Z, and the other way round.
    player.hold_letter(KeyCode::KeyZ, "w", 3);
    let moved = player.on_screen((0, 0));
    assert!(moved.y > corner.y && player.destination("Scout").is_some());
    player.hold_letter(KeyCode::KeyW, "z", 3);
    assert_eq!((player.on_screen((0, 0)), player.destination("Scout")), (moved, None));
    // Dvorak's D, and a Russian key in the place of A.
    player.hold_letter(KeyCode::KeyH, "d", 3);
    assert!(player.on_screen((0, 0)).x < moved.x && !player.sees("Editing"));
    player.hold_letter(KeyCode::KeyA, "ф", 3);
    assert!(player.on_screen((0, 0)).distance(moved) < 0.1);
}

#[test]
fn a_key_whose_release_is_never_heard_under_command_does_not_go_on_panning() {
    let mut player = Player::new(FIELD);
    player.send_key(KeyCode::KeyA, Key::Character("a".into()), true);
    player.hold(KeyCode::SuperLeft, true);
    player.send_key(KeyCode::KeyD, Key::Character("d".into()), true);
    player.hold(KeyCode::SuperLeft, false);
    player.frames(6);
    let corner = player.on_screen((0, 0));
    player.frames(6);
    assert_eq!(player.on_screen((0, 0)), corner);
}

#[test]
fn the_speed_keys_need_no_shift_on_azerty() {
    let mut player = Player::new(FIELD);
    player.keys("tp");
    player.hold_letter(KeyCode::Digit3, "\"", 100);
    assert!(player.board().turns_played() >= 5);
}
