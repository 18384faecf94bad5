//! The outline of the selected unit's reach, and the rings round the selected pieces.

use bevy::prelude::*;

use super::{PathStyle, ShownRoutes};
use crate::plugins::{
    Board,
    geometry::TILE,
    screen::{BoardLayer, BoardView, INK, Stamp, Stamps, TileShade},
};

pub(super) fn outline_reach(
    board: Res<Board>,
    view: Res<BoardView>,
    style: Res<PathStyle>,
    routes: Res<ShownRoutes>,
    mut stamps: ResMut<Stamps>,
) {
    let is_shown = routes.selected.first().is_some_and(|&id| style.shows(&board, id));
    if let Some(color) = style.reach
        && is_shown
        && view.is_near()
    {
        let tiles = routes.reach.to_vec();
        let fill = Color::srgba(1.0, 0.95, 0.5, 0.05);
        stamps.shade(&board, &view, &TileShade { tiles, fill, outline: Some(color), ..default() });
    }
}

pub(super) fn ring_selected(
    board: Res<Board>,
    style: Res<PathStyle>,
    routes: Res<ShownRoutes>,
    places: Query<&Transform>,
    mut stamps: ResMut<Stamps>,
) {
    let Some(color) = style.ring else { return };
    let shown = routes.selected.iter().filter(|&&id| style.shows(&board, id));
    for place in shown.filter_map(|&id| places.get(board.entity(id)?).ok()) {
        for (size, color) in [(0.92, INK.with_alpha(0.6)), (0.87, color)] {
            let size = size * TILE * place.scale.x.abs();
            stamps.ring(Stamp::new(BoardLayer::Path, place.translation.xy(), size, color));
        }
    }
}
