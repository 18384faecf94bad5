//! Fog, rivals and the roster, as the player meets them.

use bevy::{input::keyboard::Key, prelude::*};
use marchland::{
    Scenario,
    plugins::{FogOnScreen, Piece},
};

use super::Player;

const FOGGY: &str = r#"rules: (fog: true), map: ["............", ".........~~^", "............"],
    units: [(name: "A", at: (0, 1), speed: 6), (name: "Raider", at: (8, 0), team: "Rival", speed: "1/3")],
    computer: ["Rival"], flags: [(8, 2), (11, 2)]"#;
const CLEAR: &str = r#"map: ["........", "........", "........"], computer: ["Rival"], flags: [(1, 0), (7, 0), (6, 2)],
    units: [(name: "A", at: (0, 0), speed: 4), (name: "B", at: (0, 1)), (name: "C", at: (0, 2)),
        (name: "Raider", at: (7, 2), team: "Rival", speed: 1)]"#;

fn is_drawn(player: &mut Player, name: &str) -> bool {
    let world = player.app.world_mut();
    let mut pieces = world.query::<(&Piece, &InheritedVisibility, &Transform)>();
    pieces
        .iter(world)
        .any(|(piece, shown, place)| piece.name() == name && shown.get() && place.scale.x > 0.0)
}

fn labels(player: &mut Player) -> Vec<String> {
    let world = player.app.world_mut();
    world.query::<&Text2d>().iter(world).map(|text| text.0.clone()).collect()
}

#[test]
fn the_screen_shows_only_what_is_known_and_the_fog_lifts_as_the_unit_slides() {
    let mut player = Player::new(FOGGY);
    player.click((11, 1));
    assert_eq!(player.destination("A"), Some((11, 1)));
    assert!(
        labels(&mut player).contains(&"1?".into()) && !labels(&mut player).contains(&"R".into())
    );
    assert!(player.sees("Unknown") && !player.sees("Mountain") && !player.sees("Swamp"));

    player.key(Key::Space);
    let clearness =
        |player: &Player| player.app.world().resource::<FogOnScreen>().clearness((8, 0).into());
    assert!(
        clearness(&player) == 0.0 && !is_drawn(&mut player, "Raider") && !player.sees("into sight")
    );
    player.frames(90);
    assert!(clearness(&player) == 1.0 && is_drawn(&mut player, "Raider"));
    assert!(player.sees("Raider comes into sight"));
}

#[test]
fn a_save_in_fog_holds_the_whole_game_and_what_was_explored() {
    let mut player = Player::new(FOGGY);
    player.keys("x");
    player.key(Key::Space);
    assert!(player.sees("Exploring"));
    let seen = player.rows();
    player.key(Key::F5);
    let saved = Scenario::load(player.path("data/save.ron")).unwrap().into_game();
    assert!(saved.units().count() == 2 && saved.map().rows().any(|row| row.contains('^')));
    player.key(Key::F9);
    assert_eq!(player.rows(), seen);
}

#[test]
fn the_editor_shows_all_until_asked_for_a_view_and_a_dragged_unit_remembers_nothing() {
    let mut player = Player::new(FOGGY);
    player.keys("e");
    player.press("Open the editor");
    player.keys("u");
    assert_eq!(player.rows()[1], ".........~~^");
    player.drag(&[(0, 1), (2, 1), (4, 1)]);
    player.press("Rules");
    player.press("Show");
    assert_eq!(player.rows()[1], "??.....?????");
    player.keys("e");
    assert_eq!(player.rows()[1], "??.....?????");
}

#[test]
fn a_click_on_a_rival_inspects_it() {
    let mut player = Player::new(CLEAR);
    player.click((3, 0));
    player.click((7, 2));
    assert!(player.destination("A") == Some((3, 0)) && player.sees("Of the team Rival"));
}

#[test]
fn the_roster_selects_and_tab_passes_a_guard_by() {
    let mut player =
        Player::new(&CLEAR.replace(
            r#"(name: "C""#,
            r#"(name: "D", at: (3, 2), destination: (4, 2)), (name: "C""#,
        ));
    player.press("B");
    player.keys("f");
    player.press("A");
    player.click((5, 1));
    assert!(player.sees("Holding") && player.sees("2 turns to go"));
    player.key(Key::Tab);
    player.click((2, 2));
    assert!(player.destination("C") == Some((2, 2)) && !player.sees("No orders"));
}

#[test]
fn going_on_from_a_free_flag_takes_it() {
    let mut player = Player::new(CLEAR);
    player.click((1, 0));
    player.hold(KeyCode::ShiftLeft, true);
    player.click((4, 0));
    player.key(Key::Space);
    assert_eq!((player.at("A"), player.board().flags()[0].team()), ((1, 0), Some("Player")));
}

#[test]
fn a_waypoint_for_a_group_comes_after_the_orders_that_it_has() {
    let mut player = Player::new(CLEAR);
    player.hold(KeyCode::ControlLeft, true);
    player.click((0, 1));
    player.hold(KeyCode::ControlLeft, false);
    player.click((4, 1));
    let first = ["A", "B"].map(|name| player.destination(name).unwrap());
    player.hold(KeyCode::ShiftLeft, true);
    player.click((1, 2));
    for (name, first) in ["A", "B"].into_iter().zip(first) {
        let route = player.board().route(player.board().unit_named(name).unwrap()).unwrap();
        assert_eq!(route.waypoints(), [first.into()]);
        assert!(route.destination().x <= 2);
    }
}

#[test]
fn requests_that_outlast_their_frame_are_done_in_order() {
    let mut player = Player::new(CLEAR);
    let mut queue = player.app.world_mut().resource_mut::<marchland::plugins::RequestQueue>();
    queue.patience = Some(std::time::Duration::ZERO);
    player.click((7, 1));
    player.key(Key::Space);
    player.key(Key::Space);
    player.until(|player| player.board().turns_played() == 2);
    assert_eq!(player.at("A"), (7, 1));
    assert!(!player.sees("Playing the turn"));
}

#[test]
fn a_request_that_is_dropped_because_the_game_changed_is_refused() {
    use marchland::plugins::{Board, Request, RequestQueue};

    let mut player = Player::new(CLEAR);
    let world = player.app.world_mut();
    world.resource_mut::<RequestQueue>().patience = Some(std::time::Duration::ZERO);
    // The requests are answered one after another, so some are still waiting after a frame.
    world.write_message_batch(std::iter::repeat_n(Request::NextTurn, 500));
    player.frames(1);
    let played = player.board().turns_played();
    player.app.world_mut().resource_mut::<Board>().edit(|game| game.keep_history());
    player.comes_to_see("The game changed");
    assert_eq!(player.board().turns_played(), played);
}
