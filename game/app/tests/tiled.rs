//! Maps made in Tiled, in the running game.

use std::fs;

use bevy::{input::keyboard::Key, prelude::*};
use marchland::Scenario;

use super::Player;
use crate::app::input::Action;

const TILESET: &str = r#"<tileset name="set" tilewidth="64" tileheight="32" tilecount="2" columns="2">
    <image source="set.svg" width="128" height="32"/>
    <tile id="1"><properties><property name="movement_cost" value="2"/></properties></tile>
</tileset>"#;
const SHEET: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="32"><rect width="128" height="32"/></svg>"#;
const MAP: &str = r#"<map version="1.10" orientation="isometric" width="4" height="2" tilewidth="64" tileheight="32">
    <tileset firstgid="1" source="set.tsx"/>
    <layer id="1" name="Ground" width="4" height="2"><data encoding="csv">1,2,1,1,1,2,1,0</data></layer>
    <objectgroup id="2"><object id="1" name="A" type="unit" x="16" y="16"/></objectgroup>
</map>"#;

fn playing() -> Player {
    let mut player = Player::new(r#"map: ["."], units: []"#);
    for (name, text) in [("set.tsx", TILESET), ("set.svg", SHEET), ("m.tmx", MAP)] {
        fs::write(player.path(name), text).unwrap();
    }
    let open = Action::Open(player.path("m.tmx"));
    player.app.world_mut().trigger(open);
    player.frames(6);
    player
}

fn cost_of(player: &Player, tile: (i32, i32)) -> Option<f64> {
    Some(player.board().map().tile_type(tile.into())?.cost()?.to_f64())
}

#[test]
fn a_click_near_the_tip_of_a_diamond_orders_a_unit_there_and_the_game_is_saved_with_its_art() {
    let mut player = playing();
    let [middle, beyond] = [(2, 0), (3, -1)].map(|tile| player.on_screen(tile));
    player.gesture(MouseButton::Left, &[middle.lerp(beyond, 0.45)]);
    player.frames(4);
    assert_eq!(player.destination("A"), Some((2, 0)));
    let grid = *player.board().map().grid();
    [Key::F5, Key::F9, Key::Space].into_iter().for_each(|key| player.key(key));
    assert_eq!((player.at("A").0, *player.board().map().grid()), (1, grid));
    assert!(!player.sees("drawn"));
}

#[test]
fn saving_the_map_its_tileset_or_its_image_shows_at_once() {
    let mut player = playing();
    player.rewrite("m.tmx", ">1,2,1,1", ">1,2,2,1");
    player.until(|player| cost_of(player, (2, 0)) == Some(2.0));
    player.rewrite("set.tsx", r#"value="2""#, r#"value="many""#);
    player.comes_to_see("movement_cost");
    player.rewrite("set.tsx", "many", "3");
    player.until(|player| cost_of(player, (2, 0)) == Some(3.0) && !player.sees("movement_cost"));
    player.rewrite("set.svg", "<svg", "<sgv");
    player.comes_to_see("drawn plain");
    player.rewrite("set.svg", "<sgv", "<svg");
    player.until(|player| !player.sees("drawn plain"));
}

#[test]
fn the_editor_saves_a_copy_and_leaves_the_tiled_file_alone() {
    let mut player = playing();
    player.keys("e");
    player.press("Swamp");
    player.click((3, 0));
    player.shortcut("s");
    player.key(Key::Enter);
    assert_eq!(player.read("m.tmx"), MAP);
    let copy = Scenario::load(player.path("m.ron")).unwrap().into_game();
    assert_eq!(copy.map(), player.board().map());
    assert_eq!(copy.map().tile_type((3, 0).into()).unwrap().name(), "Swamp");
}

#[test]
fn the_editor_prices_every_cell_of_one_tiled_tile_and_keeps_the_art() {
    let mut player = playing();
    player.keys("e");
    player.press("Mountain");
    player.press("Alike");
    player.click((1, 0));
    assert_eq!(
        [(1, 0), (1, 1), (2, 0)].map(|tile| cost_of(&player, tile)),
        [None, None, Some(1.0)]
    );
    player.shortcut("s");
    player.key(Key::Enter);
    assert!(Scenario::load(player.path("m.ron")).unwrap().game.map().keeps_art());
}

#[test]
fn the_editor_ticks_which_layers_are_walls() {
    let mut player = playing();
    let numbered = r#"<layer id="3" name="01" visible="0" width="4" height="2"><data encoding="csv">0,0,1,0,0,0,1,0</data></layer>"#;
    fs::write(
        player.path("n.tmx"),
        MAP.replace("<objectgroup", &format!("{numbered}<objectgroup")),
    )
    .unwrap();
    player.act(Action::Open(player.path("n.tmx")));
    player.keys("e");
    player.press("Map");
    let costs = |player: &Player| [(2, 0), (2, 1), (3, 0)].map(|tile| cost_of(player, tile));
    player.press("01");
    assert!(player.sees("✓ wall") && costs(&player) == [None, None, Some(1.0)]);
    player.press("01");
    assert!(!player.sees("✓ wall") && costs(&player) == [Some(1.0); 3]);
    player.keys("z");
    player.shortcut("s");
    player.key(Key::Enter);
    let copy = Scenario::load(player.path("n.ron")).unwrap().into_game();
    assert_eq!(copy.map().tile_type((2, 1).into()).unwrap().cost(), None);
}

#[test]
fn the_empty_cells_are_counted_and_a_tick_opens_them() {
    let mut player = playing();
    assert!(player.sees("Empty cells are shut, and this map has 1"));
    player.keys("e");
    ["Map", "Empty cells (1)"].into_iter().for_each(|label| player.press(label));
    assert!(player.sees("✓ open") && cost_of(&player, (3, 1)) == Some(1.0));
}
