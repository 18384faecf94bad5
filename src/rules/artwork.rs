//! The pictures that a map made in Tiled brings with it. No rule reads them.
//!
//! Lengths are in Tiled's pixels, with y down.

use std::path::{Path, PathBuf};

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

/// The pictures and layers that a map made in Tiled brings with it.
#[derive(Debug, Default, PartialEq)]
pub struct Artwork {
    pub(crate) file: PathBuf,
    /// The tilesets, templates, images and terrain that it names.
    pub(crate) named_files: Vec<PathBuf>,
    /// Why a scenario or save that names it has no pictures.
    pub(crate) problem: Option<String>,
    /// What was taken for its walls, and what was not.
    pub(crate) notes: Vec<String>,
    pub(crate) pictures: Vec<Picture>,
    /// From the bottom up.
    pub(crate) layers: Vec<ArtLayer>,
    /// Whether cells are drawn from the right, and from the bottom.
    pub(crate) reversed: [bool; 2],
    pub(crate) width: i32,
    /// The type that each cell had in the file. Unless the map keeps its art, the pictures show only
    /// while it has that one.
    pub(crate) laid: Vec<TileId>,
    /// The name of each tile layer, hidden or not, and the tiles that are painted on it.
    pub(crate) painted_by_layer: Vec<(String, Vec<Tile>)>,
    pub(crate) empty_cells: Vec<Tile>,
    /// For each of those types: its name, and a picture of it.
    pub(crate) types: Vec<(String, Option<usize>)>,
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
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decal {
    pub picture: usize,
    /// Where its corners lie from the centre of a tile, clockwise from its top left.
    pub corners: [[f32; 2]; 4],
    pub tint: [f32; 4],
}

/// A layer of tiles has `cells`, and one of objects or an image has `free` pictures.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct ArtLayer {
    /// For each cell 0, or one more than the index of its decal.
    pub cells: Vec<u32>,
    pub decals: Vec<Decal>,
    /// From the centre of tile `(0, 0)`. One that stands on a tile is shown only with that tile.
    pub free: Vec<(Decal, Option<Tile>)>,
}

impl Artwork {
    /// The index of a tile's cell, if the file has one there.
    #[inline]
    pub(crate) fn cell(&self, tile: Tile) -> Option<usize> {
        let index = i64::from(tile.y) * i64::from(self.width) + i64::from(tile.x);
        let index = usize::try_from(index).ok()?;
        ((0..self.width).contains(&tile.x) && index < self.laid.len()).then_some(index)
    }

    /// The Tiled map, and then the tilesets, templates, images and terrain that it names.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.file].into_iter().chain(&self.named_files).map(PathBuf::as_path)
    }

    /// What its designer should know of how it was read, such as what was taken for its walls.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The name of each tile layer from the bottom up, and the tiles that are painted on it.
    pub fn layers(&self) -> &[(String, Vec<Tile>)] {
        &self.painted_by_layer
    }

    /// The cells on which nothing is painted. The file makes them impassable.
    pub fn empty_cells(&self) -> &[Tile] {
        &self.empty_cells
    }

    /// A number for a tile's uppermost picture, if it has one. Tiles that look alike share it.
    pub fn picture_at(&self, tile: Tile) -> Option<usize> {
        Some(self.decals_at(self.cell(tile)?).next_back()?.picture)
    }

    /// What lies on a cell, from the bottom up.
    pub(crate) fn decals_at(&self, cell: usize) -> impl DoubleEndedIterator<Item = &Decal> {
        self.layers.iter().filter_map(move |layer| layer.decal_at(cell))
    }
}

impl ArtLayer {
    #[inline]
    pub fn decal_at(&self, cell: usize) -> Option<&Decal> {
        self.decals.get(self.cells.get(cell)?.checked_sub(1)? as usize)
    }
}
