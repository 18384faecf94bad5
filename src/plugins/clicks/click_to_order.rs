//! Turns a click into a path: a click on a tile sends the selected unit there.

use bevy::prelude::*;

use super::{
    ClickSystems,
    intent::{Intent, Intents, Pointing},
    pointer::{BoardClicks, Modifiers},
};
use crate::{
    Tile,
    plugins::{Board, Request},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<TileClick>()
        .add_observer(announce_click)
        .add_systems(Update, obey_clicks.in_set(ClickSystems));
}

fn obey_clicks(
    mut clicks: MessageReader<TileClick>,
    mut intents: Intents,
    mut requests: MessageWriter<Request>,
) {
    for click in clicks.read().filter(|click| !click.is_taken) {
        match intents.of(click.pointing) {
            Some(Intent::Order(order)) => {
                // `MovementPlugin` finds the path, and `PathGizmosPlugin` draws it.
                requests.write(order.request());
                intents.end_mode();
            }
            Some(Intent::Select(pieces)) => intents.select(pieces),
            Some(Intent::Inspect(_)) | None => {}
        }
    }
}

fn announce_click(
    click: On<Pointer<Click>>,
    board: If<Res<Board>>,
    on_board: BoardClicks,
    keys: Modifiers,
    mut clicks: MessageWriter<TileClick>,
) {
    let Some(point) = on_board.point(&click) else { return };
    let Some(tile) = board.world_to_tile(point) else { return };
    clicks.write(TileClick {
        tile,
        piece: board.units_at(tile).first().and_then(|&id| board.entity(id)),
        button: click.button,
        pointing: Pointing::new(point, click.button, &keys),
        is_taken: false,
    });
}

/// A message that a tile was clicked or tapped.
///
/// To have a click for yourself, as for an attack, read it with a `MessageMutator` before
/// [`ClickSystems`] and [`take`](Self::take) it.
#[derive(Message, Clone, Debug)]
pub struct TileClick {
    /// The tile.
    pub tile: Tile,
    /// The piece on it, or the first of several.
    pub piece: Option<Entity>,
    /// The button.
    pub button: PointerButton,
    pub(crate) pointing: Pointing,
    pub(crate) is_taken: bool,
}

impl TileClick {
    /// Keeps the click from selecting or ordering anything.
    pub fn take(&mut self) {
        self.is_taken = true;
    }
}
