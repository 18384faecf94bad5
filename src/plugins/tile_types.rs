//! The tile types as a resource.
//!
//! They are written in RON, as in `assets/terrain.ron`, and read by
//! [`Terrain::load`](crate::Terrain::load). A map is made of them, and brings them onto the
//! [`Board`]. The tiles' pictures, the legend and the editor's palette are drawn from here.

use std::{ops::Deref, sync::Arc};

use bevy::prelude::*;

use super::Board;
use crate::Terrain;

/// The [`Board`]'s tile, edge and movement types. It changes only when they do.
#[derive(Resource, Default, PartialEq)]
pub struct TileTypes(Arc<Terrain>);

impl Deref for TileTypes {
    type Target = Terrain;

    fn deref(&self) -> &Terrain {
        &self.0
    }
}

pub(super) fn take_from_board(board: Res<Board>, mut tile_types: ResMut<TileTypes>) {
    if board.is_changed() {
        tile_types.set_if_neq(TileTypes(board.map().shared_terrain()));
    }
}
