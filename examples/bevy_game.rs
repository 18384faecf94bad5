//! A game of your own: click to select and to order, Space for the next turn, and B to build a
//! road under the selected unit. `cargo run --example bevy_game`

use bevy::prelude::*;
use marchland::{Game, Layout, Map, Rules, Terrain, Unit, Wrap, plugins::*};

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
        .add_plugins((DefaultPlugins, MovementPlugin))
        .add_plugins((BoardTilemapPlugin, PathGizmosPlugin, SlidePlugin, ClickToOrderPlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, (press_keys.before(MovementSystems), greet.after(MovementSystems)))
        .run()
}

fn set_up(mut commands: Commands, mut selected: ResMut<Selected>) -> Result {
    let map = Map::from_rows(Terrain::shipped(), Layout::Square8, Wrap::Off, &ROWS)?;
    let board = Board::new(Game::new(map, Rules::default()));
    commands.spawn((Camera2d, Transform::from_translation(board.area().center().extend(0.0))));
    commands.insert_resource(board);

    let scout = Unit::new("Scout", (0, 1)).with_speed(3);
    let skiff = Unit::new("Skiff", (1, 5)).with_movement("hover");
    for (unit, color) in [(skiff, Color::WHITE), (scout, Color::srgb(0.8, 0.2, 0.2))] {
        let sprite = Sprite::from_color(color, Vec2::splat(Board::TILE_SIZE / 2.0));
        selected.0 = Some(commands.spawn((Piece::new(unit), sprite)).id());
    }
    Ok(())
}

fn press_keys(
    keys: Res<ButtonInput<KeyCode>>,
    selected: Res<Selected>,
    pieces: Query<&Piece>,
    mut requests: MessageWriter<Request>,
) {
    if keys.just_pressed(KeyCode::Space) {
        requests.write(Request::NextTurn);
    }
    if keys.just_pressed(KeyCode::KeyB)
        && let Some(piece) = selected.0.and_then(|entity| pieces.get(entity).ok())
    {
        requests.write(Request::SetTiles(vec![piece.at()], "Road".into()));
    }
}

fn greet(mut reports: MessageReader<Report>, pieces: Query<&Piece>) -> Result {
    for report in reports.read() {
        if let Report::Arrived { unit, at, .. } = report {
            info!("{} has arrived at {at}", pieces.get(*unit)?.name());
        }
    }
    Ok(())
}
