//! The whole idea in one file: tile types come from a RON asset, a click gives the unit a path,
//! and Next Turn slides it along. `cargo run --example bevy_game`
//!
//! With `--features bevy/file_watcher` the board follows `assets/terrain.ron` as you save it.

use bevy::prelude::*;
use marchland::{Game, Layout, Map, Rules, Terrain, Unit, Wrap, plugins::*};

/// Each symbol is that of a tile type in the terrain file.
const ROWS: [&str; 6] = [
    "..TT....~~..",
    ".....^^.~~..",
    "..~~..^.....",
    "..~~..^..TT.",
    "......n..TT.",
    "ww:.........",
];

fn main() -> AppExit {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins((
            MovementPlugin,     // the rules, and the loader of terrain files
            BoardTilemapPlugin, // draws the map
            ClickToOrderPlugin, // a click on a tile sends the selected unit there
            PathGizmosPlugin,   // draws its path
            SlidePlugin,        // slides it from tile to tile
        ))
        .add_systems(Startup, (load_terrain, spawn_button))
        .add_systems(Update, set_up.run_if(not(resource_exists::<Board>)))
        .add_systems(Update, greet.after(MovementSystems))
        .run()
}

#[derive(Resource)]
struct TerrainFile(Handle<TileTypes>);

fn load_terrain(mut commands: Commands, asset_server: Res<AssetServer>) {
    commands.insert_resource(TerrainFile(asset_server.load("terrain.ron")));
}

/// Lays out the board once the tile types have loaded.
fn set_up(
    mut commands: Commands,
    file: Res<TerrainFile>,
    assets: Res<Assets<TileTypes>>,
    mut selected: ResMut<Selected>,
) -> Result {
    let Some(tile_types) = assets.get(&file.0) else { return Ok(()) };
    let map = Map::from_rows(Terrain::clone(tile_types), Layout::Square8, Wrap::Off, &ROWS)?;
    let board = Board::new(Game::new(map, Rules::default()));
    commands.spawn((Camera2d, Transform::from_translation(board.area().center().extend(0.0))));
    commands.insert_resource(board);

    let scout = commands.spawn((
        Piece::new(Unit::new("Scout", (0, 1)).with_speed(3)),
        Sprite::from_color(Color::srgb(0.8, 0.2, 0.2), Vec2::splat(Board::TILE_SIZE / 2.0)),
    ));
    selected.0 = Some(scout.id());
    Ok(())
}

fn spawn_button(mut commands: Commands) {
    let corner = Node {
        position_type: PositionType::Absolute,
        right: px(20),
        bottom: px(20),
        padding: UiRect::axes(px(24), px(12)),
        ..default()
    };
    let fill = BackgroundColor(Color::srgb(0.2, 0.35, 0.6));
    commands.spawn((Button, corner, fill, children![Text::new("Next Turn")])).observe(next_turn);
}

fn next_turn(_: On<Pointer<Click>>, mut requests: MessageWriter<Request>) {
    requests.write(Request::NextTurn);
}

fn greet(mut reports: MessageReader<Report>, pieces: Query<&Piece>) -> Result {
    for report in reports.read() {
        if let Report::Arrived { unit, at, .. } = report {
            info!("{} has arrived at {at}", pieces.get(*unit)?.name());
        }
    }
    Ok(())
}
