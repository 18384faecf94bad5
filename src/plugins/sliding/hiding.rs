//! Hides a piece once it has slid out of the viewer's sight.

use bevy::prelude::*;

use super::Slide;
use crate::plugins::Piece;

pub(super) fn hide_unseen(mut pieces: Query<(&Piece, &mut Slide, &mut Visibility)>) {
    for (piece, mut slide, mut visibility) in &mut pieces {
        let is_hidden = !piece.is_seen() && !slide.is_moving();
        // Only on a change, since the game may hide pieces for reasons of its own.
        if slide.is_hidden != is_hidden {
            slide.is_hidden = is_hidden;
            *visibility = if is_hidden { Visibility::Hidden } else { Visibility::Inherited };
        }
    }
}
