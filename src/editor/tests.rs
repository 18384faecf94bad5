//! The editor, worked by clicks and keys.

use bevy::{input::keyboard::Key, prelude::*, window::WindowCloseRequested};

use crate::{Scenario, Shortfall, app::tests::Player};

const FIELD: &str =
    r#"map: ["......", "......", "......"], units: [(name: "A", at: (0, 1), destination: (5, 1))]"#;

fn editing(fields: &str) -> Player {
    let mut player = Player::new(fields);
    player.keys("e");
    player
}

#[test]
fn a_fast_stroke_has_no_gaps_bends_the_route_spares_a_unit_and_is_undone_whole() {
    let mut player = editing(FIELD);
    player.press("Mountain");
    player.drag(&[(0, 1), (4, 1)]);
    assert_eq!(player.rows(), ["......", ".^^^^.", "......"]);
    let route = player.board().route(player.board().unit_named("A").unwrap()).unwrap();
    assert_ne!(route.steps()[1].at.y, 1);
    player.keys("z");
    assert_eq!(player.rows()[1], "......");
    player.keys("y");
    assert_eq!(player.rows()[1], ".^^^^.");
}

#[test]
fn the_eyedropper_picks_what_the_fill_pours() {
    let mut player = editing(r#"map: ["..^.~", "..^.."], units: []"#);
    player.keys("i");
    player.click((4, 0));
    player.keys("f");
    player.click((0, 0));
    assert_eq!(player.rows(), ["~~^.~", "~~^.."]);
}

#[test]
fn a_river_follows_a_drag_along_the_sides_and_can_be_erased() {
    let mut player = editing(FIELD);
    player.keys("r");
    let [top, bottom] = [(0, 0.6), (2, -0.6)].map(|(y, up)| {
        let [left, right] = [2, 3].map(|x| player.on_screen((x, y)));
        left.midpoint(right) - Vec2::Y * up * (right.x - left.x)
    });
    for (tool, edges) in [("River", 3), ("Erase", 0)] {
        player.press(tool);
        player.gesture(MouseButton::Left, &[top, bottom]);
        player.frames(3);
        assert_eq!(
            player.board().map().edges().filter(|(a, b, _)| (a.x, b.x) == (2, 3)).count(),
            edges
        );
    }
}

#[test]
fn units_flags_and_rules_are_saved_and_played() {
    let mut player = editing(FIELD);
    player.keys("u");
    player.click((2, 2));
    player.drag(&[(2, 2), (4, 2)]);
    player.press("Team");
    player.press("Speed");
    player.keys("1/2");
    player.key(Key::Enter);
    player.keys("g");
    player.drag(&[(1, 0), (3, 0)]);
    player.press("Rules");
    player.press("Shortfall");
    player.press("Save");
    let game = Scenario::load(player.path("s.ron")).unwrap().into_game();
    let (id, unit) = game.units().last().unwrap();
    assert_eq!(
        (unit.at(), unit.speed().to_f64(), game.is_computer(id)),
        ((4, 2).into(), 0.5, true)
    );
    assert_eq!((game.flags()[0].at(), game.rules().shortfall), ((3, 0).into(), Shortfall::Carry));
    player.keys("e");
    player.key(Key::Space);
    assert_eq!(player.at("A"), (2, 1));
}

#[test]
fn looking_into_the_editor_loses_no_game() {
    let mut player = Player::new(FIELD);
    player.key(Key::Space);
    player.keys("e");
    assert_eq!(player.at("A"), (0, 1));
    player.keys("e");
    assert_eq!(player.at("A"), (2, 1));
    assert!(player.board().can_undo());
}

#[test]
fn comments_are_not_lost_without_a_question() {
    let mut player = editing(&format!("/* mine */ {FIELD}"));
    player.press("Swamp");
    player.click((2, 0));
    player.press("Save");
    assert!(player.sees("has comments") && player.read("s.ron").contains("mine"));
    player.press("Save over it");
    assert!(player.read("s.ron").contains("\"..~...\",\n"));
}

#[test]
fn unsaved_edits_survive_a_reload_a_quit_and_a_file_that_changed() {
    let mut player = editing(FIELD);
    player.press("Swamp");
    player.click((2, 0));
    player.rewrite("s.ron", "Test", "Theirs");
    assert!(player.sees("Unsaved edits"));
    player.press("Cancel");
    player.press("Save");
    assert!(player.sees("changed on disk") && player.read("s.ron").contains("Theirs"));
    player.key(Key::Escape);
    player.app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
    player.frames(2);
    assert!(player.sees("Quitting would lose") && player.app.should_exit().is_none());
    assert_eq!(player.rows()[0], "..~...");
}

#[test]
fn a_new_map_is_saved_where_the_menu_lists_it() {
    let mut player = editing(FIELD);
    player.keys("n");
    player.press("Grid");
    player.press("Make it");
    player.press("Save");
    player.keys("mine");
    player.key(Key::Enter);
    assert!(player.read("data/scenarios/mine.ron").contains("grid: Square4"));
    assert!(Scenario::load(player.path("data/scenarios/mine.ron")).is_ok());
}
