//! Phones, and windows of any size.

use bevy::{prelude::*, ui_widgets::Button};

use super::{Player, playing::FIELD};
use crate::plugins::screen::CameraView;

const PHONES: [(f32, f32); 5] =
    [(802.0, 293.0), (800.0, 280.0), (390.0, 720.0), (360.0, 640.0), (320.0, 560.0)];

impl Player {
    fn tap_on(&mut self, label: &str) {
        let at = self.find(|text| text == label).unwrap();
        self.tap(at);
    }

    fn tap_tile(&mut self, tile: (i32, i32)) {
        let at = self.on_screen(tile);
        self.tap(at);
    }
}

#[test]
fn on_a_phone_every_button_is_on_screen_and_fit_for_a_finger_and_the_tiles_have_art() {
    let rows = vec![format!("{:?}", ".".repeat(17)); 10].join(",");
    let mut player = Player::new(&format!(
        r#"map: [{rows}], units: [(name: "A", at: (2, 4))], flags: [(9, 9)], par: 9"#
    ));
    for (width, height) in PHONES {
        player.resize(width, height, 1.0);
        let world = player.app.world_mut();
        let mut buttons =
            world.query_filtered::<(&ComputedNode, &UiGlobalTransform), With<Button>>();
        let shown = buttons.iter(world).filter(|(node, _)| !node.is_empty());
        let areas: Vec<_> =
            shown.map(|(node, at)| Rect::from_center_size(at.translation, node.size)).collect();
        assert!(areas.len() >= 7 && world.resource::<UiScale>().0 == 1.0);
        for area in areas {
            assert_eq!(
                area.intersect(Rect::new(0.0, 0.0, width, height)),
                area,
                "{width}×{height}"
            );
            assert!(area.size().min_element() >= 40.0, "{area:?} at {width}×{height}");
        }
        assert!(world.resource::<CameraView>().tile_pixels() >= 31.9 && player.sees("Next Turn"));
    }
}

#[test]
fn a_finger_orders_adds_a_waypoint_and_clears_and_no_hint_names_a_key() {
    let mut player = Player::new(FIELD);
    player.resize(390.0, 720.0, 1.0);
    player.tap_tile((5, 0));
    assert!(player.sees("Tap another unit") && !player.sees("Tab"));
    player.tap_on("Waypoint");
    player.tap_tile((5, 2));
    let route = player.board().route(player.board().unit_named("Scout").unwrap()).unwrap();
    assert_eq!((route.waypoints(), route.destination()), (&[(5, 0).into()][..], (5, 2).into()));
    player.tap_on("Clear");
    assert_eq!(player.destination("Scout"), None);
    player.tap_on("Menu");
    assert!(player.sees("Resume") && !player.sees("Esc") && !player.sees("F5"));
}

#[test]
fn the_interface_has_few_sizes_however_the_window_is_dragged() {
    let (mut player, mut sizes) = (Player::new(FIELD), Vec::new());
    player.keys("e");
    for step in 0..30 {
        player.resize(500.0 + 13.0 * step as f32, 700.0, 1.0);
        sizes.push(player.app.world().resource::<UiScale>().0);
    }
    sizes.dedup();
    assert_eq!(sizes, [0.625, 0.75, 0.875, 1.0]);
}

#[test]
fn the_legend_lists_only_what_is_on_the_map() {
    let mut player = Player::new(FIELD);
    assert!(player.sees("Mountain") && !player.sees("Swamp") && !player.sees("River"));
}
