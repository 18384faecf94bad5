//! What the player is told, and when.

use bevy::{input::keyboard::Key, prelude::*};

use super::Player;
use crate::app::ui::Table;

#[test]
fn a_flag_falls_when_the_picture_gets_there_and_the_news_hides_no_tile() {
    let mut player = Player::new(
        r#"map: ["......"], units: [(name: "A", at: (0, 0), destination: (2, 0))], flags: [(2, 0), (5, 0)], par: 3"#,
    );
    assert!(player.sees("Take every flag to win. Par is 3 turns"));
    player.key(Key::Space);
    assert!(player.board().flags()[0].team().is_some());
    assert!(!player.sees("takes a flag") && player.find(|text| text == "0").is_some());
    player.frames(25);
    let news = player.find(|text| text.contains("A takes a flag")).unwrap();
    assert!(player.find(|text| text == "0").is_none());
    let world = player.app.world_mut();
    let mut table = world.query_filtered::<(&ComputedNode, &UiGlobalTransform), With<Table>>();
    let (node, place) = table.single(world).unwrap();
    assert!(!node.contains_point(*place, news));
    player.keys("z");
    assert!(!player.sees("takes a flag"));
}

#[test]
fn carried_points_are_told_as_a_share_of_the_step() {
    let mut player = Player::new(
        r#"rules: (shortfall: Carry), map: [".~."], units: [(name: "A", at: (0, 0), speed: 0.5, destination: (2, 0))]"#,
    );
    player.key(Key::Space);
    assert!(player.sees("25% into Swamp"));
}
