//! Who stands where.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::unit::UnitId;
use crate::rules::{Grid, Tile};

/// An index of the units by tile.
#[derive(Clone)]
pub(crate) struct Crowd {
    grid: Grid,
    standing: FxHashMap<Tile, Vec<UnitId>>,
    /// How many units are within two columns and rows of each tile, so that most tiles need no look-up.
    near: Arc<Vec<u16>>,
}

impl Crowd {
    pub fn new(grid: Grid) -> Self {
        Self { grid, standing: FxHashMap::default(), near: Arc::new(vec![0; grid.area()]) }
    }

    pub fn add(&mut self, id: UnitId, tile: Tile) {
        let here = self.standing.entry(tile).or_default();
        here.insert(here.partition_point(|&other| other < id), id);
        let counts = Arc::make_mut(&mut self.near);
        self.grid.block(tile, 2).for_each(|near| counts[self.grid.index(near)] += 1);
    }

    pub fn remove(&mut self, id: UnitId, tile: Tile) {
        let here = self.standing.entry(tile).or_default();
        here.retain(|&other| other != id);
        if here.is_empty() {
            self.standing.remove(&tile);
        }
        let counts = Arc::make_mut(&mut self.near);
        self.grid.block(tile, 2).for_each(|near| counts[self.grid.index(near)] -= 1);
    }

    /// Those on which anybody stands, in no order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = Tile> {
        self.standing.keys().copied()
    }

    /// Whether no unit is within two columns and rows.
    #[inline]
    pub fn is_quiet(&self, tile: Tile) -> bool {
        self.near[self.grid.index(tile)] == 0
    }

    /// The units on a tile of the map, in the order of their ids.
    #[inline]
    pub fn at(&self, tile: Tile) -> &[UnitId] {
        if self.is_quiet(tile) { &[] } else { self.standing.get(&tile).map_or(&[], Vec::as_slice) }
    }
}
