//! On a map that keeps its art from Tiled: shows each tile's cost over it.

use bevy::prelude::*;

use super::toolbox::{Tool, Toolbox};
use crate::{
    Map, Points, Tile,
    app::states::Screen,
    plugins::{
        Board, TILE, TileArt,
        screen::{CameraView, INK, Layer, Stage, Stamp, Stamps},
    },
};

const IMPASSABLE: Color = Color::srgba(0.85, 0.1, 0.08, 0.6);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_costs.in_set(Stage::Draw).run_if(in_state(Screen::Editing)));
}

/// The tiles whose uppermost picture is the same as this one's.
pub(super) fn tiles_alike(map: &Map, tile: Tile) -> Vec<Tile> {
    let Some(art) = &map.artwork else { return vec![tile] };
    let top = |tile| Some(art.decals_at(art.cell(tile)?).next_back()?.picture);
    map.grid().tiles().filter(|&other| top(other) == top(tile)).collect()
}

fn show_costs(
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    view: Res<CameraView>,
    art: Res<TileArt>,
    mut stamps: ResMut<Stamps>,
) {
    let map = board.map();
    let grid = board.map().grid();
    if !(map.keeps_art && view.is_near() && toolbox.tool.about().tab == Tool::Brush.about().tab) {
        return;
    }
    let seen = grid.plane().tiles_touching(view.area);
    for y in seen.min.y.max(0)..=seen.max.y.min(grid.height() - 1) {
        for tile in (seen.min.x.max(0)..=seen.max.x.min(grid.width() - 1)).map(|x| Tile::new(x, y))
        {
            let is_drawn = map.artwork.as_ref().is_some_and(|art| art.is_drawn(tile));
            let Some(ground) = map.tile_type(tile) else { continue };
            if !is_drawn {
                continue;
            }
            let stamp =
                |size, color| Stamp::new(Layer::Ground, board.tile_to_world(tile), size, color);
            match ground.cost {
                None => stamps.image(stamp(art.span, IMPASSABLE), &art.hatched),
                Some(cost) if cost == Points::whole(1) => {}
                Some(cost) => {
                    stamps.disc(stamp(TILE * 0.6, INK.with_alpha(0.7)));
                    stamps.label(stamp(TILE * 0.32, Color::WHITE), cost.rounded().to_string());
                }
            }
        }
    }
}
