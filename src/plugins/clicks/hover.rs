//! The tile under the mouse, and the routes that a click there would give.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use super::{
    ClickSettings,
    intent::{Intent, Intents, MoveOrder, Pointing},
    pointer::{Cursor, Gesture, Modifiers},
};
use crate::{
    Command, Route, Tile, UnitId,
    plugins::{Board, background::BoardQuestion},
};

type Routes = Vec<(UnitId, Route)>;

/// What the mouse points at.
#[derive(Resource, Default, PartialEq)]
pub struct HoveredTile {
    pub(crate) tile: Option<Tile>,
    /// What a click would give each selected unit, the [`Selected`](super::Selected) one first.
    pub(crate) previews: Arc<Routes>,
}

impl HoveredTile {
    /// The tile, unless the mouse is off the map or over the interface.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// The new route that a click would give the [`Selected`](super::Selected) piece, if a click
    /// would give one. On a large map it may come some frames after the tile.
    pub fn route(&self) -> Option<&Route> {
        self.previews.first().map(|(_, route)| route)
    }
}

pub(super) fn hover(
    board: Res<Board>,
    settings: Res<ClickSettings>,
    cursor: Res<Cursor>,
    gesture: Res<Gesture>,
    keys: Modifiers,
    intents: Intents,
    mut question: Local<BoardQuestion<(Command, Option<UnitId>), Routes>>,
    mut hovered: ResMut<HoveredTile>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let mut previews = Arc::default();
    if let Some((point, button)) = cursor.0.zip(settings.ordering_button())
        && !gesture.is_dragging()
        && !board.is_over()
        && let Some(Intent::Order(order)) = intents.of(Pointing::new(point, button, &keys))
        && !is_given_already(&board, &order)
        && let Some(command) = order.request().map_units(|piece| board.id(piece))
    {
        let foremost = intents.selected().and_then(|piece| board.id(piece));
        let answer = question.ask(&board, (command, foremost), |game, (command, foremost)| {
            let mut routes = game.preview_order(&command).unwrap_or_default();
            routes.sort_by_key(|&(id, _)| Some(id) != foremost);
            routes
        });
        match answer {
            Some(routes) => previews = routes,
            None => _ = redraw.write(RequestRedraw),
        }
    }
    let tile = cursor.0.and_then(|point| board.world_to_tile(point));
    hovered.set_if_neq(HoveredTile { tile, previews });
}

fn is_given_already(board: &Board, order: &MoveOrder) -> bool {
    let [piece] = order.pieces[..] else { return false };
    board.id(piece).and_then(|id| board.destination(id)) == Some(order.to)
}
