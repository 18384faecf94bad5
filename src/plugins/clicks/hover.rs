//! The tile under the mouse, and what a click there would do.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    AddsWaypoint, ClickSettings, Onward,
    pointer::{Cursor, Gesture, Modifiers},
    selection::{Group, Selected, piece_at},
};
use crate::{Route, Tile, UnitId, plugins::Board};

/// Where a click would send the selected units. If that is by way of their destination, whether
/// the turn would end there.
pub(crate) type Aim = (Tile, Option<bool>);

/// What the mouse points at.
#[derive(Resource, Default, PartialEq)]
pub struct HoveredTile {
    pub(crate) tile: Option<Tile>,
    pub(crate) order: Option<Aim>,
    /// What that would give each of them, the [`Selected`] one first.
    pub(crate) previews: Arc<Vec<(UnitId, Route)>>,
}

impl HoveredTile {
    /// The tile, unless the mouse is off the map or over the interface.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// The new route that a click would give the [`Selected`] piece, if a click would give one.
    /// On a large map it may come some frames after the tile.
    pub fn route(&self) -> Option<&Route> {
        self.previews.first().map(|(_, route)| route)
    }
}

pub(super) fn hover(
    (board, selected, settings): (Res<Board>, Res<Selected>, Res<ClickSettings>),
    (cursor, gesture, keys): (Res<Cursor>, Res<Gesture>, Modifiers),
    (adds_waypoint, onward): (Res<AddsWaypoint>, Res<Onward>),
    group: Res<Group>,
    mut hovered: ResMut<HoveredTile>,
) {
    let tile = cursor.0.and_then(|point| board.world_to_tile(point));
    let goes_on = adds_waypoint.0 || keys.shift();
    let is_on_own = |point| piece_at(&board, &settings, point, *selected).is_some();
    let selects = !goes_on && cursor.0.is_some_and(is_on_own);
    let may_order = selected.0.is_some_and(|piece| settings.orders(&board, piece))
        && !(settings.order_with.is_empty() || board.is_over());
    let orders = may_order && !(selects || keys.control() || gesture.is_dragging());
    let pauses = goes_on.then(|| onward.pauses(&board, &group.with(*selected, &board)));
    let order = tile.filter(|_| orders).map(|tile| (tile, pauses));
    hovered.set_if_neq(HoveredTile { tile, order, previews: hovered.previews.clone() });
}
