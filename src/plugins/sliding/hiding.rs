//! Hides a piece once it has slid out of the viewer's sight, or aboard a carrier.

use bevy::prelude::*;

use super::Slide;
use crate::plugins::{Board, Piece};

pub(super) fn hide_unseen(
    board: Res<Board>,
    mut pieces: Query<(Entity, &Piece, &mut Slide, &mut Visibility)>,
) {
    for (entity, piece, mut slide, mut visibility) in &mut pieces {
        let is_aboard = board.id(entity).and_then(|id| board.carrier(id)).is_some();
        let is_gone = is_aboard || !piece.is_seen();
        let is_hidden = slide.legs.front().map_or(is_gone, |leg| leg.is_ride);
        // Only on a change, since the game may hide pieces for reasons of its own.
        if slide.is_hidden != is_hidden {
            slide.is_hidden = is_hidden;
            *visibility = if is_hidden { Visibility::Hidden } else { Visibility::Inherited };
        }
    }
}
