//! Clicks, keys and what they put on screen.

use std::time::Duration;

use bevy::{
    input::{
        keyboard::Key,
        mouse::{MouseScrollUnit, MouseWheel},
        touch::TouchPhase,
    },
    prelude::*,
    time::TimeUpdateStrategy,
};
use marchland::{
    Layout,
    plugins::{Piece, Selected, TileArt, TileImages, TileWash},
};

use super::Player;
use crate::app::lookups::TILE;

pub(super) const FIELD: &str = r#"map: ["........", "..^^^...", "........", "........"],
    units: [(name: "Scout", at: (0, 0)), (name: "Warden", at: (0, 3))]"#;

impl Player {
    pub(super) fn picture(&mut self, name: &str) -> Vec2 {
        let world = self.app.world_mut();
        let mut pieces = world.query::<(&Piece, &Transform)>();
        pieces.iter(world).find(|(piece, _)| piece.name() == name).unwrap().1.translation.xy()
    }

    pub(super) fn selected(&self) -> String {
        let world = self.app.world();
        world.get::<Piece>(world.resource::<Selected>().0.unwrap()).unwrap().name().into()
    }
}

#[test]
fn a_click_makes_a_path_and_the_button_spends_points() {
    let mut player = Player::new(FIELD);
    player.click((5, 0));
    assert_eq!(player.labels(), ["1", "2", "3", "S", "W"]);
    assert!(player.sees("3 turns to go") && player.at("Scout") == (0, 0));
    player.press("Next Turn");
    assert_eq!((player.at("Scout"), player.destination("Scout")), ((2, 0), Some((5, 0))));
    assert!(player.sees("Turn 2") && player.sees("2 turns to go"));
}

#[test]
fn a_click_on_a_mountain_changes_nothing_and_nor_does_a_drag_or_the_hud() {
    let mut player = Player::new(FIELD);
    player.click((5, 0));
    player.click((6, 0));
    player.keys("z");
    player.click((3, 1));
    assert!(player.board().can_redo() && player.sees("Scout cannot enter Mountain"));
    player.drag(&[(5, 2), (7, 2)]);
    player.press("Grass");
    assert_eq!(player.destination("Scout"), Some((5, 0)));
}

#[test]
fn selecting_waypoints_clearing_and_undoing() {
    let mut player = Player::new(FIELD);
    player.click((0, 3));
    let at = player.on_screen((3, 3));
    player.gesture(MouseButton::Right, &[at]);
    player.hold(KeyCode::ShiftLeft, true);
    player.click((3, 2));
    player.frames(2);
    player.hold(KeyCode::ShiftLeft, false);
    let route = player.board().route(player.board().unit_named("Warden").unwrap()).unwrap();
    assert_eq!((route.waypoints(), route.destination()), (&[(3, 3).into()][..], (3, 2).into()));
    player.key(Key::Backspace);
    assert_eq!(player.destination("Warden"), None);
    player.press("Undo");
    assert_eq!(player.destination("Warden"), Some((3, 2)));
    player.key(Key::Tab);
    assert_eq!(player.selected(), "Scout");
    player.key(Key::Tab);
    assert_eq!(player.selected(), "Scout", "it is the only one without orders");
}

#[test]
fn each_unit_of_a_stack_can_be_picked() {
    let mut player = Player::new(
        r#"rules: (other_units: Stack), map: ["..."], units: [(name: "A", at: (1, 0)), (name: "B", at: (1, 0)), (name: "C", at: (1, 0))]"#,
    );
    for name in ["B", "C", "A"] {
        player.click((1, 0));
        assert_eq!(player.selected(), name);
    }
}

#[test]
fn the_slide_passes_through_each_tile_at_the_same_pace_at_any_frame_rate() {
    let track = |frame_millis: u64| {
        let mut player = Player::new(
            r#"grid: Square4, map: ["..", "^."], units: [(name: "A", at: (0, 0), destination: (1, 1))]"#,
        );
        player.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            frame_millis,
        )));
        player.strike(Key::Space);
        player.frames(1);
        assert_eq!((player.at("A"), player.picture("A")), ((1, 1), Vec2::ZERO));
        [0; 5].map(|_| {
            player.frames((100 / frame_millis) as usize);
            (player.picture("A") / TILE * 100.0).round() / 100.0
        })
    };
    let expected = [(0.5, 0.0), (1.0, 0.0), (1.0, -0.5), (1.0, -1.0), (1.0, -1.0)].map(Vec2::from);
    assert_eq!((track(10), track(100)), (expected, expected));
}

#[test]
fn input_during_a_slide_is_kept_in_order_and_the_picture_catches_up() {
    let mut player = Player::new(FIELD);
    let [east, south] = [(7, 0), (4, 2)].map(|tile| player.on_screen(tile));
    player.gesture(MouseButton::Left, &[east]);
    (0..3).for_each(|_| player.strike(Key::Space));
    player.gesture(MouseButton::Left, &[south]);
    (0..2).for_each(|_| player.strike(Key::Enter));
    player.strike(Key::Character("z".into()));
    player.strike(Key::Character("y".into()));
    player.frames(100);
    assert_eq!((player.board().turns_played(), player.at("Scout")), (5, (4, 2)));
    assert_eq!(player.picture("Scout"), player.board().tile_to_world((4, 2).into()));
}

#[test]
fn the_slide_crosses_a_seam_the_short_way() {
    let mut player = Player::new(
        r#"wrap: EastWest, map: ["........"], units: [(name: "A", at: (0, 0), destination: (7, 0))]"#,
    );
    player.strike(Key::Space);
    for _ in 0..15 {
        player.frames(1);
        assert!(matches!(player.picture("A").x / TILE, -1.0..=0.0 | 7.0..=8.0));
    }
}

#[test]
fn picking_stays_right_after_a_pan_a_zoom_a_resize_and_a_new_scale_factor() {
    for layout in Layout::ALL {
        let mut player = Player::new(&format!("grid: {layout:?}, {FIELD}"));
        let window = player.window;
        let at = player.on_screen((5, 2));
        player.gesture(MouseButton::Middle, &[at, at + 37.0]);
        player.send(MouseWheel {
            unit: MouseScrollUnit::Line,
            x: 0.0,
            y: 2.0,
            window,
            phase: TouchPhase::Moved,
        });
        player.frames(3);
        assert!(player.on_screen((5, 2)).distance(at + 37.0) < 0.1, "the zoom is at the cursor");
        player.resize(1000.0, 700.0, 1.5);
        player.click((4, 2));
        assert_eq!(player.destination("Scout"), Some((4, 2)), "{layout:?}");
    }
}

#[test]
fn in_real_time_a_unit_never_stops_is_slower_in_swamp_and_waits_when_paused() {
    let mut player = Player::new(
        r#"map: [".....~~~......"], units: [(name: "A", at: (0, 0), destination: (13, 0))]"#,
    );
    player.keys("t");
    let strides: Vec<_> = (0..220)
        .map(|_| {
            let before = player.picture("A").x;
            player.frames(1);
            player.picture("A").x - before
        })
        .collect();
    assert!(
        strides.iter().all(|&stride| stride > 0.0) && strides[30] > 1.8 * strides[170],
        "{strides:?}"
    );
    player.key(Key::Space);
    player.frames(150);
    assert_eq!((player.board().turns_played(), player.at("A")), (5, (7, 0)));
}

#[test]
fn a_win_shows_the_end_screen_and_is_remembered_in_the_menu() {
    let mut player = Player::new(&format!("{FIELD}, flags: [(2, 0)], par: 2"));
    std::fs::create_dir_all(player.path("data/scenarios")).unwrap();
    std::fs::write(
        player.path("data/scenarios/mine.ron"),
        player.read("s.ron").replace("t.ron", "../../t.ron"),
    )
    .unwrap();
    player.click((2, 0));
    player.key(Key::Space);
    player.frames(30);
    player.key(Key::Space);
    assert!(player.sees("You won") && player.sees("1 under par"));
    player.press("Retry");
    assert_eq!((player.at("Scout"), player.board().is_over()), ((0, 0), false));
    player.key(Key::Escape);
    assert!(player.sees("best 1, par 2"));
    // Past the five cards of puzzles.
    (0..6).for_each(|_| player.key(Key::ArrowRight));
    player.key(Key::Enter);
    assert!(player.sees("The Marches") && player.board().unit_named("Éclaireur").is_ok());
}

#[test]
fn a_box_or_ctrl_clicks_select_a_group_and_one_click_sends_it_as_previewed() {
    let with_box = |player: &mut Player| {
        player.hold(KeyCode::ShiftLeft, true);
        player.drag(&[(1, 0), (0, 3)]);
        player.hold(KeyCode::ShiftLeft, false);
    };
    let with_control = |player: &mut Player| {
        player.hold(KeyCode::ControlLeft, true);
        player.click((0, 3));
        player.hold(KeyCode::ControlLeft, false);
    };
    for select in [with_box, with_control] {
        let mut player = Player::new(FIELD);
        let position = player.on_screen((6, 2));
        let window = player.window;
        select(&mut player);
        player.send(CursorMoved { window, position, delta: None });
        player.frames(3);
        let previews =
            player.app.world().resource::<marchland::plugins::HoveredTile>().routes().to_vec();
        assert!(previews.len() == 2 && player.on_screen((6, 2)) == position);
        player.click((6, 2));
        for (id, preview) in previews.iter() {
            assert_eq!(player.board().route(*id).as_ref(), Some(preview));
            assert!(preview.turns().is_some() && preview.destination().x >= 5);
        }
        player.key(Key::Backspace);
        assert_eq!((player.destination("Scout"), player.destination("Warden")), (None, None));
    }
}

#[test]
fn on_a_large_map_routes_come_from_the_background() {
    let rows = vec![format!("{:?}", ".".repeat(130)); 130].join(",");
    let mut player = Player::new(&format!(r#"map: [{rows}], units: [(name: "A", at: (60, 60))]"#));
    player.keys("c");
    let position = player.on_screen((66, 60));
    let window = player.window;
    player.send(CursorMoved { window, position, delta: None });
    player.comes_to_see("3 turns away");
    player.click((66, 60));
    player.comes_to_see("3 turns to go");
    player.strike(Key::Space);
    player.frames(1);
    player.comes_to_see("2 turns to go");
}

#[test]
fn the_heat_map_numbers_each_tile_with_its_turns_until_it_is_turned_off() {
    let mut player = Player::new(r#"map: [".....^."], units: [(name: "A", at: (0, 0))]"#);
    let numbers = |player: &mut Player| {
        let world = player.app.world_mut();
        let mut labels: Vec<_> = world
            .query::<&Text2d>()
            .iter(world)
            .map(|text| text.0.clone())
            .filter(|text| text != "A")
            .collect();
        labels.sort();
        (labels.concat(), world.resource::<TileWash>().0.is_some())
    };
    player.press("Menu");
    player.press("Heat map");
    assert_eq!(numbers(&mut player), ("1122".into(), true));
    player.keys("m");
    assert_eq!(numbers(&mut player), (String::new(), false));
}

#[test]
fn a_double_click_on_the_menu_gives_no_order_and_its_shortcuts_work_in_it() {
    let mut player = Player::new(FIELD);
    player.key(Key::Escape);
    let at = player.find(|text| text == "Restart").unwrap();
    (0..2).for_each(|_| player.gesture(MouseButton::Left, &[at]));
    player.frames(8);
    assert!(!player.sees("Restart") && !player.board().can_undo() && !player.sees("cannot enter"));
    player.key(Key::Escape);
    player.key(Key::F5);
    assert!(player.sees("Saved.") && !player.sees("Restart"));
}

#[test]
fn a_tile_keeps_its_waypoint_and_every_turn_that_ends_on_it() {
    let mut player = Player::new(r#"map: ["......."], units: [(name: "A", at: (0, 0))]"#);
    player.click((4, 0));
    player.hold(KeyCode::ShiftLeft, true);
    player.click((1, 0));
    player.frames(3);
    let world = player.app.world_mut();
    let mut marks: Vec<_> = world
        .query::<&Text2d>()
        .iter(world)
        .map(|text| text.0.clone())
        .filter(|text| text != "A")
        .collect();
    marks.sort();
    assert_eq!(marks, ["", "1,3", "4", "◆2"]);
}

#[test]
fn every_line_of_the_players_ends_with_its_turn() {
    let mut player = Player::new(FIELD);
    player.click((5, 0));
    player.click((0, 3));
    let world = player.app.world_mut();
    let mut labels: Vec<_> = world.query::<&Text2d>().iter(world).map(|it| it.0.clone()).collect();
    labels.sort();
    assert_eq!(labels.concat(), "3SW", "Scout's arrival, and the units' initials");
}

#[test]
fn the_random_world_dialog_takes_a_seed_and_keeps_its_settings() {
    let mut player = Player::new(FIELD);
    player.key(Key::Escape);
    player.press("Random world");
    player.keys("x");
    player.key(Key::Enter);
    assert!(player.sees("whole number") && player.sees("Squares, with diagonals"));
    player.keys("77");
    // From the field, past "Make it", to the arrow that makes the size smaller.
    [Key::Tab, Key::Tab, Key::Enter].into_iter().for_each(|key| player.key(key));
    player.press("Make it");
    player.comes_to_see("World 77");
    assert_eq!(player.board().map().grid().width(), 12);
    player.key(Key::Escape);
    player.press("Random world");
    assert!(player.sees("12 × 8"));
}

#[test]
fn go_now_keeps_the_points_that_are_left_for_next_turn() {
    let mut player = Player::new(
        r#"map: ["........"], units: [(name: "A", at: (0, 0), speed: 3), (name: "R", at: (7, 0), team: "Red")]"#,
    );
    player.click((1, 0));
    player.press("Go now");
    assert!(player.at("A") == (1, 0) && player.sees("2 of 3 points left"));
    player.click((2, 0));
    player.keys("g");
    player.click((6, 0));
    player.key(Key::Space);
    assert_eq!(player.at("A"), (3, 0));
}

#[test]
fn a_picture_that_is_set_in_code_replaces_the_terrain_files() {
    const MAGENTA: [u8; 4] = [255, 0, 255, 255];
    let mut player = Player::new(r#"map: [".~"], units: []"#);
    let has_magenta = |player: &Player| {
        let world = player.app.world();
        let images = player.app.world().resource::<Assets<Image>>();
        [0, 1].map(|id| {
            let icon = images.get(&world.resource::<TileArt>().icons[id]).unwrap();
            icon.data.as_ref().unwrap().as_chunks().0.contains(&MAGENTA)
        })
    };
    assert_eq!(has_magenta(&player), [false, false]);
    let picture = Image { data: Some(MAGENTA.into()), ..default() };
    let picture = player.app.world_mut().resource_mut::<Assets<Image>>().add(picture);
    player.app.world_mut().resource_mut::<TileImages>().insert("swamp", picture);
    player.frames(3);
    assert_eq!(has_magenta(&player), [false, true]);
}

#[test]
fn a_world_that_is_made_too_late_does_not_replace_the_level_opened_since() {
    use crate::{
        app::{input::Action, job::Job, menus::Making, scenario::OpenScenario},
        paths::shipped,
    };
    use marchland::Scenario;

    let mut player = Player::new(FIELD);
    let (finish, finished) = std::sync::mpsc::channel();
    let slow_world = Job::start(move || {
        finished.recv().ok();
        Scenario::load(shipped("scenarios/15-the-last-march.ron"))
    });
    player.app.insert_resource(Making::new(slow_world));
    player.comes_to_see("Making the world");
    player.app.world_mut().trigger(Action::Open(shipped("scenarios/01-the-marches.ron")));
    player.frames(2);
    finish.send(()).ok();
    player.frames(30);
    assert!(!player.sees("Making the world"));
    assert_eq!(player.app.world().resource::<OpenScenario>().start.name(), "The Marches");
}
