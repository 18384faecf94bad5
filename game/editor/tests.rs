//! The editor, worked by clicks and keys.

use bevy::{input::keyboard::Key, prelude::*, window::WindowCloseRequested};
use marchland::{Scenario, Shortfall, Tile, plugins::Board};

use crate::app::tests::{Player, TERRAIN};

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
            (0..3)
                .filter_map(|y| player.board().map().edge_type((2, y).into(), (3, y).into()))
                .count(),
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
    player.press("Short of points");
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
    player.comes_to_see("Unsaved edits");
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
    player.keys("7x5");
    [Key::Tab, Key::Tab, Key::Tab, Key::Enter].into_iter().for_each(|key| player.key(key));
    player.press("Make it");
    player.press("Save");
    player.keys("mine");
    player.key(Key::Enter);
    assert!(player.read("data/scenarios/mine.ron").contains("grid: Square4"));
    assert_eq!(player.rows(), ["......."; 5]);
    assert!(Scenario::load(player.path("data/scenarios/mine.ron")).is_ok());
}

fn paint_swamp(player: &mut Player, tile: (i32, i32)) {
    player.press("Swamp");
    player.click(tile);
}

#[test]
fn saving_a_level_opened_after_another_keeps_its_own_name_briefing_and_par() {
    let mut player = editing(&format!(r#"{FIELD}, briefing: "First", par: 3"#));
    let other = r#"(version: 1, name: "Other", briefing: "Second", par: 9, map: ["......", "......", "......"], units: [])"#;
    std::fs::create_dir_all(player.path("data/scenarios")).unwrap();
    std::fs::write(player.path("data/scenarios/other.ron"), other).unwrap();
    paint_swamp(&mut player, (2, 0));
    player.shortcut("s");
    player.resize(1280.0, 1400.0, 1.0);
    player.key(Key::Escape);
    player.press("Other");
    player.keys("z");
    player.shortcut("s");
    assert!(player.sees("other.ron"));
    let saved = Scenario::load(player.path("data/scenarios/other.ron")).unwrap();
    assert_eq!((saved.name(), saved.briefing(), saved.par()), ("Other", "Second", Some(9)));
    assert!(player.read("s.ron").contains("First") && player.read("s.ron").contains("..~..."));
}

#[test]
fn a_new_map_after_a_level_with_its_own_terrain_has_its_own_name_and_can_be_saved() {
    let mut player = editing(FIELD);
    paint_swamp(&mut player, (2, 0));
    player.keys("n");
    player.press("Make it");
    player.press("Discard the edits");
    paint_swamp(&mut player, (9, 9));
    player.shortcut("s");
    player.key(Key::Enter);
    let saved = Scenario::load(player.path("data/scenarios/untitled.ron")).unwrap();
    assert_eq!(saved.name(), "Untitled");
    assert_eq!(saved.into_game().map(), player.board().map());
}

#[test]
fn an_order_given_in_a_test_play_is_no_part_of_the_level() {
    let mut player = Player::new(FIELD);
    player.click((3, 0));
    player.keys("e");
    paint_swamp(&mut player, (2, 2));
    player.shortcut("s");
    assert!(
        player.read("s.ron").contains("destination: (5, 1)") && player.read("s.ron").contains('~')
    );
}

#[test]
fn a_terrain_reload_outlasts_the_editor_and_a_declined_reload() {
    let mut player = Player::new(FIELD);
    let swamp = |player: &Player| player.board().map().terrain().cost("walk", "Swamp").unwrap();
    player.key(Key::Space);
    player.keys("e");
    player.rewrite("t.ron", "movement_cost: 2", "movement_cost: 4");
    player.until(|player| swamp(player) == Some(4.into()));
    player.keys("e");
    assert_eq!((swamp(&player), player.board().turns_played()), (Some(4.into()), 1));

    player.keys("e");
    paint_swamp(&mut player, (2, 0));
    player.rewrite("s.ron", "Test", "Theirs");
    player.comes_to_see("Unsaved edits");
    player.press("Cancel");
    player.rewrite("t.ron", "movement_cost: 4", "movement_cost: 5");
    player.until(|player| swamp(player) == Some(5.into()));
    assert!(!player.sees("Unsaved edits") && player.rows()[0] == "..~...");
}

#[test]
fn a_win_with_unsaved_edits_is_not_recorded() {
    let mut player = Player::new(&format!("{FIELD}, flags: [(2, 1)]"));
    player.keys("e");
    paint_swamp(&mut player, (4, 0));
    player.keys("e");
    player.key(Key::Space);
    player.comes_to_see("You won");
    assert!(player.sees("not recorded") && !player.path("data/records.ron").exists());
}

#[test]
fn edits_to_a_save_whose_terrain_file_is_gone_are_saved_with_a_terrain_of_their_own() {
    let mut player = Player::new(FIELD);
    player.key(Key::F5);
    player.key(Key::F9);
    std::fs::remove_file(player.path("t.ron")).unwrap();
    player.keys("e");
    paint_swamp(&mut player, (2, 0));
    player.shortcut("s");
    player.key(Key::Enter);
    let saved = Scenario::load(player.path("data/scenarios/test.ron")).unwrap();
    assert_eq!(saved.into_game().map(), player.board().map());
}

#[test]
fn a_field_has_a_caret_and_escape_leaves_its_setting_alone() {
    let mut player = editing(FIELD);
    player.press("Map");
    for (typed, last, title) in
        [("s", Key::Enter, "Editing Tesst"), ("x", Key::Escape, "Editing Tesst")]
    {
        player.press("Name");
        player.key(Key::End);
        player.key(Key::ArrowLeft);
        player.keys(typed);
        player.key(last);
        assert!(player.sees(title) && !player.sees("Done") && !player.sees("Resume"));
    }
}

#[test]
fn a_link_is_dragged_saved_walked_and_removed() {
    let mut player = editing(FIELD);
    player.keys("l");
    player.press("Leads");
    player.drag(&[(1, 1), (4, 1)]);
    player.press("Save");
    let game = Scenario::load(player.path("s.ron")).unwrap().into_game();
    assert!(game.map().links().eq([((1, 1).into(), (4, 1).into(), 1.into())]));
    player.keys("e");
    player.key(Key::Space);
    assert_eq!(player.at("A"), (4, 1));
    player.keys("e");
    player.click((4, 1));
    assert_eq!(player.board().map().links().count(), 0);
}

fn answer(player: &mut Player, setting: &str, text: &str) {
    player.press(setting);
    player.keys(text);
    player.key(Key::Enter);
}

#[test]
fn a_resized_map_keeps_what_fits_and_a_bad_size_is_asked_for_again() {
    let mut player = editing(
        r#"map: ["~.....", "......", ".....^"], flags: [(1, 1), (5, 0)], edges: {"River": [((0, 0), (1, 0))]},
        units: [(name: "A", at: (0, 1), destination: (5, 1)), (name: "B", at: (4, 0))]"#,
    );
    player.press("Map");
    answer(&mut player, "Size", "4x");
    assert!(player.sees("such as 20 x 14"));
    player.keys("3x4");
    player.key(Key::Enter);
    assert_eq!(player.rows(), ["~..", "...", "...", "..."]);
    let kept = |board: &Board| {
        (board.units().count(), board.flags().len(), board.map().edge_types_in_use().len())
    };
    assert!(player.sees("2 pieces fell outside") && kept(player.board()) == (1, 1, 1));
    player.keys("z");
    assert_eq!((kept(player.board()), player.destination("A")), ((2, 2, 1), Some((5, 1))));
}

#[test]
fn another_terrain_file_is_chosen_saved_and_undone() {
    let mut player = editing(r#"map: ["~..", "..."], units: []"#);
    std::fs::write(player.path("dry.ron"), TERRAIN.replace("'~'", "'s'")).unwrap();
    std::fs::write(player.path("bare.ron"), TERRAIN.replace("Swamp", "Sand").replace('~', "s"))
        .unwrap();
    player.press("Map");
    player.press("Terrain");
    player.press("bare.ron");
    assert!(player.sees("does not fit") && player.sees("Swamp"));
    player.press("Choose another");
    player.press("dry.ron");
    player.shortcut("s");
    assert!(player.read("s.ron").contains("dry.ron") && player.read("s.ron").contains("s.."));
    player.keys("z");
    player.shortcut("s");
    assert!(player.read("s.ron").contains("t.ron") && player.read("s.ron").contains("~.."));
}

#[test]
fn an_impossible_par_is_pointed_out_until_it_is_mended() {
    let mut player = editing(&format!("{FIELD}, flags: [(5, 0)]"));
    player.press("Map");
    answer(&mut player, "Par", "2");
    player.comes_to_see("A par of 2 is impossible");
    answer(&mut player, "Par", "3");
    player.until(|player| !player.sees("impossible"));
}

const HEXES: &str = r#"grid: Hex(OddRows), units: [],
    map: ["........", "........", "........", "........", "........", "........"]"#;

#[test]
fn only_the_rules_of_the_grid_are_offered_and_each_is_explained() {
    for (fields, has_diagonals) in [(FIELD, true), (HEXES, false)] {
        let mut player = editing(fields);
        player.press("Rules");
        assert_eq!(player.sees("Diagonals"), has_diagonals);
        assert!(player.sees("any points left can enter") && !player.sees("Shortfall"));
    }
}

#[test]
fn a_quick_river_on_hexes_lets_nobody_through_dry() {
    for (top, bottom) in [((1, 0), (6, 5)), ((5, 0), (2, 5)), ((3, 0), (3, 5))] {
        let mut player = editing(HEXES);
        player.keys("r");
        let [top, bottom] = [top, bottom].map(|tile| player.on_screen(tile));
        player.gesture(MouseButton::Left, &[top - Vec2::Y * 40.0, bottom + Vec2::Y * 40.0]);
        player.frames(3);
        let map = player.board().map();
        let mut dry = vec![Tile::new(0, 2)];
        let mut done = 0;
        while let Some(&tile) = dry.get(done) {
            let new = |&next: &Tile| map.edge_type(tile, next).is_none() && !dry.contains(&next);
            dry.extend(map.grid().neighbours(tile).filter(new).collect::<Vec<_>>());
            done += 1;
        }
        assert!(!dry.contains(&Tile::new(7, 2)));
    }
}

#[test]
fn a_wavering_road_on_hexes_has_no_triangle() {
    let mut player = editing(HEXES);
    player.rewrite("t.ron", "movement_cost: 2", "draw_as: Road");
    player
        .until(|player| player.board().map().terrain().cost("walk", "Swamp") == Ok(Some(1.into())));
    player.press("Swamp");
    player.drag(&[(1, 2), (1, 3), (2, 2), (2, 3), (3, 2), (4, 2)]);
    assert_eq!(player.rows()[2..4], [".~~~~...", "........"]);
}

#[test]
fn shift_draws_straight_however_the_pointer_strays() {
    let mut player = editing(HEXES);
    player.press("Swamp");
    player.hold(KeyCode::ShiftLeft, true);
    player.frames(1);
    player.drag(&[(1, 1), (3, 4), (5, 1)]);
    assert_eq!(player.rows().concat().trim_matches('.'), "~~~~~");
    assert_eq!(player.rows()[1], ".~~~~~..");
}

#[test]
fn room_hiding_holding_peace_and_alliances_are_set_saved_and_undone() {
    let mut player = editing(
        r#"map: ["......"], units: [(name: "A", at: (0, 0)), (name: "E", at: (3, 0), team: "Elves")]"#,
    );
    player.resize(1280.0, 1100.0, 1.0);
    player.keys("u");
    ["Holds its tile", "More", "Elves"].into_iter().for_each(|label| player.press(label));
    answer(&mut player, "Room aboard", "two");
    assert!(player.sees("whole number"));
    answer(&mut player, "Room aboard", "2");
    answer(&mut player, "Seen only within", "1");
    let saved = |player: &mut Player| {
        player.shortcut("s");
        let game = Scenario::load(player.path("s.ron")).unwrap().into_game();
        let [a, e] = ["A", "E"].map(|name| game.unit_named(name).unwrap());
        let unit = game.unit(a).unwrap();
        assert!(game.is_holding(a) && unit.capacity() == 2 && unit.seen_within() == Some(1));
        [game.meeting(e, a).unwrap().pass, game.meeting(a, e).unwrap().pass, game.are_allied(a, e)]
    };
    assert_eq!(saved(&mut player), [true, false, false]);
    player.press("Elves");
    assert_eq!(saved(&mut player), [true; 3]);
    player.press("Elves");
    assert_eq!(saved(&mut player), [false; 3]);
    player.keys("z");
    assert_eq!(saved(&mut player), [true; 3]);
}

#[test]
fn fog_does_not_hide_from_the_designer_that_a_level_cannot_be_won() {
    let mut player = Player::new(
        r#"rules: (fog: true), map: ["......^.."], flags: [(8, 0)], computer: ["R"],
        units: [(name: "A", at: (0, 0)), (name: "R", at: (7, 0), team: "R")]"#,
    );
    player.keys("e");
    player.press("Open the editor");
    player.comes_to_see("cannot be won");
}

#[test]
fn a_file_that_is_chosen_after_another_level_has_been_opened_is_not_written() {
    let mut player = editing(FIELD);
    player.keys("n");
    player.press("Make it");
    let file = player.path("late.ron");
    player.app.world_mut().trigger(super::saving::Chosen { file: file.clone(), scenarios_left: 1 });
    player.frames(4);
    assert!(player.sees("Another level was opened") && !file.exists());
}
