//! On a map that keeps its art from Tiled: shows each tile's cost over it.

use bevy::prelude::*;
use marchland::{
    Map, Points, Tile,
    plugins::{Board, BoardLayer, BoardSystems, BoardView, Stamp, Stamps, TileShade},
};

use super::toolbox::{Tool, Toolbox};
use crate::{
    app::{lookups::TILE, states::Screen, ui::theme::INK},
    words::rounded,
};

const IMPASSABLE: Color = Color::srgba(0.85, 0.1, 0.08, 0.6);

#[derive(Component)]
#[require(TileShade = TileShade { fill: IMPASSABLE, is_hatched: true, ..default() })]
struct Impassable;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Editing), |mut commands: Commands| {
        commands.spawn((Impassable, DespawnOnExit(Screen::Editing)));
    })
    .add_systems(Update, show_costs.in_set(BoardSystems::Think));
}

/// The tiles whose uppermost picture is the same as this one's.
pub(super) fn tiles_alike(map: &Map, tile: Tile) -> Vec<Tile> {
    let Some(art) = map.artwork() else { return vec![tile] };
    map.grid().tiles().filter(|&other| art.picture_at(other) == art.picture_at(tile)).collect()
}

fn show_costs(
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    view: Res<BoardView>,
    mut impassable: Single<&mut TileShade, With<Impassable>>,
    mut stamps: ResMut<Stamps>,
) {
    impassable.tiles.clear();
    let map = board.map();
    let is_painting = toolbox.tool.about().tab == Tool::Brush.about().tab;
    let is_shown = map.keeps_art() && view.is_near() && is_painting;
    let Some(art) = map.artwork().filter(|_| is_shown) else { return };
    for tile in view.tiles(&board).filter(|&tile| art.picture_at(tile).is_some()) {
        let stamp =
            |size, color| Stamp::new(BoardLayer::Ground, board.tile_to_world(tile), size, color);
        match map.tile_type(tile).and_then(|ground| ground.cost()) {
            None => impassable.tiles.push(tile),
            Some(cost) if cost == Points::whole(1) => {}
            Some(cost) => {
                stamps.disc(stamp(TILE * 0.6, INK.with_alpha(0.7)));
                stamps.label(stamp(TILE * 0.32, Color::WHITE), rounded(cost));
            }
        }
    }
}
