//! The pictures that a map made in Tiled brings with it. No rule reads them.
//!
//! Lengths are in Tiled's pixels, with y down.

use std::path::PathBuf;

use super::{Tile, TileId};

/// How far apart the columns and the rows lie. The default stands for regular tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellShape {
    /// For an isometric map, the width and height of a diamond.
    pub pitch: [u16; 2],
    /// The length of a hexagon's two upright, or level, sides.
    pub hex_side: u16,
    pub is_isometric: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Artwork {
    pub file: PathBuf,
    /// The tilesets, templates, images and terrain that it names.
    pub named_files: Vec<PathBuf>,
    /// Why a scenario or save that names it has no pictures.
    pub problem: Option<String>,
    /// What was taken for its walls, and what was not.
    pub notes: Vec<String>,
    pub pictures: Vec<Picture>,
    /// From the bottom up.
    pub layers: Vec<ArtLayer>,
    /// Whether cells are drawn from the right, and from the bottom.
    pub reversed: [bool; 2],
    pub width: i32,
    /// The type that each cell had in the file. Unless the map keeps its art, the pictures show only
    /// while it has that one.
    pub laid: Vec<TileId>,
    /// The name of each tile layer, hidden or not, and the tiles that are painted on it.
    pub painted_by_layer: Vec<(String, Vec<Tile>)>,
    /// For each of those types: its name, and a picture of it.
    pub types: Vec<(String, Option<usize>)>,
}

/// Part of an image file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub image: PathBuf,
    /// The size that Tiled takes the whole image to have.
    pub sheet: [u32; 2],
    /// Left, top, width and height.
    pub crop: [u32; 4],
    /// A colour that stands for transparency.
    pub clear: Option<[u8; 3]>,
}

/// A picture in its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decal {
    pub picture: usize,
    /// Where its corners lie from the centre of a tile, clockwise from its top left.
    pub corners: [[f32; 2]; 4],
    pub tint: [f32; 4],
}

#[derive(Debug)]
pub(crate) enum ArtLayer {
    /// For each cell 0, or one more than the index of its decal.
    Cells(Vec<u32>, Vec<Decal>),
    /// From the centre of tile `(0, 0)`. One that stands on a tile is shown only with that tile.
    Free(Vec<(Decal, Option<Tile>)>),
}

impl Artwork {
    /// The index of a tile's cell, if the file has one there.
    #[inline]
    pub fn cell(&self, tile: Tile) -> Option<usize> {
        let index = usize::try_from(tile.y * self.width + tile.x).ok()?;
        ((0..self.width).contains(&tile.x) && index < self.laid.len()).then_some(index)
    }

    pub fn is_drawn(&self, tile: Tile) -> bool {
        self.cell(tile).is_some_and(|cell| self.decals_at(cell).next().is_some())
    }

    /// What lies on a cell, from the bottom up.
    pub fn decals_at(&self, cell: usize) -> impl DoubleEndedIterator<Item = &Decal> {
        self.layers.iter().filter_map(move |layer| layer.decal_at(cell))
    }
}

impl ArtLayer {
    #[inline]
    pub fn decal_at(&self, cell: usize) -> Option<&Decal> {
        let Self::Cells(cells, decals) = self else { return None };
        decals.get(cells[cell].checked_sub(1)? as usize)
    }
}
