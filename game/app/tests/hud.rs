//! What the HUD says of a group, a rival, the news and an undo.

use bevy::{input::keyboard::Key, prelude::*};

use super::{Player, playing::FIELD};
use crate::app::{board::CameraRig, play::Selection};

const RIVALS: &str = r#"map: ["..........", "..........", ".........."], computer: ["Rival"],
    units: [(name: "Ann", at: (0, 0)), (name: "Bo", at: (0, 1)), (name: "Raider", at: (9, 0), team: "Rival"),
        (name: "Reiver", at: (9, 2), team: "Rival"), (name: "Unit 5", at: (7, 1)), (name: "Unit 6", at: (7, 2))]"#;

impl Player {
    pub(super) fn labels(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        let mut labels: Vec<_> =
            world.query::<&Text2d>().iter(world).map(|it| it.0.clone()).collect();
        labels.retain(|label| !label.is_empty());
        labels.sort();
        labels
    }
}

#[test]
fn a_group_is_judged_by_all_its_members() {
    let mut player = Player::new(RIVALS);
    player.press("Bo");
    player.click((5, 1));
    player.hold(KeyCode::ControlLeft, true);
    player.press("Ann");
    player.hold(KeyCode::ControlLeft, false);
    assert!(
        player.sees("2 units")
            && player.sees("Click another unit")
            && !player.sees("a tile to send")
    );
    player.press("Go now");
    assert_eq!(player.at("Bo"), (2, 1));
    player.press("Clear");
    assert!(player.destination("Bo").is_none() && player.sees("to send these 2 units"));
    player.press("Hold");
    assert!(player.sees("Holding"));
    player.press("Hold");
    assert!(!player.sees("Holding"));
}

#[test]
fn a_rivals_card_gives_no_orders_finds_the_rival_and_goes_with_the_turn() {
    let mut player = Player::new(RIVALS);
    player.click((9, 2));
    player.keys("f");
    assert!(!player.sees("Holding"));
    player.press("Of the team Rival");
    let middle = player.app.world().resource::<CameraRig>().area().center();
    assert_eq!(player.board().world_to_tile(middle), Some((9, 2).into()));
    player.press("Next Turn");
    assert!(
        player.app.world().resource::<Selection>().inspected.is_none()
            && !player.sees("Of the team")
    );
}

#[test]
fn no_two_units_of_a_team_show_the_same_letters() {
    assert_eq!(Player::new(RIVALS).labels(), ["5", "6", "A", "B", "Ra", "Re"]);
}

#[test]
fn a_route_out_and_back_is_not_marked_as_a_wait() {
    let mut player = Player::new(r#"map: ["......."], units: [(name: "A", at: (0, 0))]"#);
    player.click((3, 0));
    player.hold(KeyCode::ShiftLeft, true);
    player.click((1, 0));
    assert_eq!(player.labels(), ["1,2", "3", "A", "◆"]);
}

#[test]
fn undo_and_redo_say_what_they_did_and_in_fog_why_they_cannot() {
    let mut player = Player::new(FIELD);
    player.click((5, 0));
    player.key(Key::Space);
    for (key, words) in [
        ("z", "Took back turn 1."),
        ("z", "Took back the order for Scout."),
        ("y", "Redid the order for Scout."),
    ] {
        player.keys(key);
        assert!(player.sees(words), "{words}");
    }
    let mut player = Player::new(&format!("rules: (fog: true), {FIELD}"));
    player.click((7, 0));
    assert!(player.sees("4 turns? to go"));
    player.key(Key::Space);
    player.press("Undo");
    assert!(player.sees("shows you something new") && player.board().turns_played() == 1);
}

#[test]
fn on_a_phone_all_of_a_turns_news_can_be_read_and_leads_to_its_place() {
    let rows = vec![format!("{:?}", ".".repeat(60)); 3].join(",");
    let mut player = Player::new(&format!(
        r#"rules: (fog: true), map: [{rows}], flags: [(42, 1), (0, 0)], units: [(name: "Far", at: (1, 1)),
        (name: "A", at: (40, 1), destination: (42, 1)), (name: "Outlaw", at: (44, 0), team: "Red"), (name: "Poacher", at: (44, 2), team: "Red")]"#
    ));
    player.resize(390.0, 844.0, 1.0);
    player.key(Key::Space);
    player.frames(60);
    let news =
        ["Outlaw comes into sight.", "Poacher comes into sight.", "A takes a flag for Player."];
    assert_eq!(news.iter().filter(|text| player.sees(text)).count(), 1);
    player.tap_on("News");
    assert!(news.iter().all(|text| player.sees(text)));
    player.tap_on(news[1]);
    let place = player.board().tile_to_world((44, 2).into());
    assert!(player.app.world().resource::<CameraRig>().area().contains(place));
}

#[test]
fn clearing_a_group_warns_of_nobody_and_is_one_undo() {
    let mut player = Player::new(RIVALS);
    player.press("All");
    player.click((4, 1));
    player.press("Clear");
    assert!(!player.sees("delayed") && player.destination("Ann").is_none());
    player.keys("z");
    assert!(
        ["Ann", "Bo", "Unit 5", "Unit 6"].iter().all(|name| player.destination(name).is_some())
    );
}

#[test]
fn a_carrier_shows_its_count_and_the_roster_picks_a_passenger() {
    let mut player = Player::new(
        r#"map: ["....."], units: [(name: "Ann", at: (0, 0)), (name: "Cart", at: (1, 0), capacity: 2)]"#,
    );
    let cart = player.on_screen((1, 0));
    player.gesture(MouseButton::Right, &[cart]);
    player.key(Key::Space);
    player.frames(30);
    player.click((1, 0));
    assert!(player.labels().contains(&"+1".into()));
    player.press("Aboard Cart");
    player.click((3, 0));
    assert_eq!((player.destination("Ann"), player.destination("Cart")), (Some((3, 0)), None));
}
