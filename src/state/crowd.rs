//! Who stands where, and in fog who was last seen where.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    ids::{TeamId, UnitId},
    unit::Unit,
};
use crate::rules::{Direction, Grid, Tile};

/// A unit as it was when it was last seen.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LastSeen {
    pub unit: Unit,
    pub team: TeamId,
    /// Only a friend is seen while it is aboard a carrier.
    pub is_aboard: bool,
    /// The turns that had been played when it went out of sight.
    pub turn: u64,
}

/// The rivals who were last seen on tiles that have not been seen since.
pub(crate) type Remembered = Arc<BTreeMap<UnitId, LastSeen>>;

#[derive(Clone, Default)]
struct ByTile(FxHashMap<Tile, Vec<UnitId>>);

impl ByTile {
    fn add(&mut self, id: UnitId, tile: Tile) {
        let here = self.0.entry(tile).or_default();
        here.insert(here.partition_point(|&other| other < id), id);
    }

    fn remove(&mut self, id: UnitId, tile: Tile) {
        let here = self.0.entry(tile).or_default();
        here.retain(|&other| other != id);
        if here.is_empty() {
            self.0.remove(&tile);
        }
    }

    #[inline]
    fn at(&self, tile: Tile) -> &[UnitId] {
        self.0.get(&tile).map_or(&[], Vec::as_slice)
    }
}

/// In [`Crowd::marks`]: set where a unit stands or is remembered.
const OCCUPIED: u16 = 1 << 15;
/// The low byte has a bit for each direction in which the neighbour is occupied. Above it is the count
/// of the occupied tiles within two columns and rows, and this is one of that.
const ONE_NEAR: u16 = 1 << 8;

/// An index of the units by tile.
#[derive(Clone)]
pub(crate) struct Crowd {
    grid: Grid,
    standing: ByTile,
    remembered: Remembered,
    remembered_by_tile: ByTile,
    /// What is on and round each tile, so that a search seldom has to look a unit up.
    marks: Arc<Vec<u16>>,
}

impl Crowd {
    pub fn new(grid: Grid) -> Self {
        let (standing, remembered, remembered_by_tile) = Default::default();
        Self { grid, standing, remembered, remembered_by_tile, marks: vec![0; grid.area()].into() }
    }

    /// Brings the marks up to date with who is on a tile.
    fn mark(&mut self, tile: Tile) {
        let is_occupied =
            !self.standing.at(tile).is_empty() || !self.remembered_at(tile).is_empty();
        if is_occupied == self.is_occupied(tile) {
            return;
        }
        let grid = self.grid;
        let marks = Arc::make_mut(&mut self.marks);
        marks[grid.index(tile)] ^= OCCUPIED;
        for near in grid.block(tile, 2) {
            let mark = &mut marks[grid.index(near)];
            *mark = if is_occupied { *mark + ONE_NEAR } else { *mark - ONE_NEAR };
        }
        for direction in grid.layout().directions() {
            if let Some(near) = grid.neighbour(tile, direction) {
                marks[grid.index(near)] ^= 1 << direction.opposite().0;
            }
        }
    }

    /// Moves a unit from one tile to another. With `None` it comes or goes.
    pub fn shift(&mut self, id: UnitId, from: Option<Tile>, to: Option<Tile>) {
        if from == to {
            return;
        }
        if let Some(tile) = from {
            self.standing.remove(id, tile);
            self.mark(tile);
        }
        if let Some(tile) = to {
            self.standing.add(id, tile);
            self.mark(tile);
        }
    }

    pub fn remember(&mut self, id: UnitId, seen: LastSeen) {
        self.forget(id);
        self.remembered_by_tile.add(id, seen.unit.at);
        self.mark(seen.unit.at);
        Arc::make_mut(&mut self.remembered).insert(id, seen);
    }

    pub fn forget(&mut self, id: UnitId) {
        let Some(tile) = self.remembered.get(&id).map(|seen| seen.unit.at) else { return };
        self.remembered_by_tile.remove(id, tile);
        self.mark(tile);
        Arc::make_mut(&mut self.remembered).remove(&id);
    }

    pub fn remembered(&self) -> &Remembered {
        &self.remembered
    }

    pub fn set_remembered(&mut self, remembered: &Remembered) {
        self.remembered.clone().keys().for_each(|&id| self.forget(id));
        remembered.iter().for_each(|(&id, seen)| self.remember(id, seen.clone()));
    }

    /// How many tiles [`Self::tiles`] gives.
    pub fn tile_count(&self) -> usize {
        self.standing.0.len() + self.remembered_by_tile.0.len()
    }

    /// The tiles on which anybody stands or is remembered, in no order.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.standing.0.keys().chain(self.remembered_by_tile.0.keys()).copied()
    }

    /// Whether no unit is within two columns and rows.
    #[inline]
    pub fn is_quiet(&self, tile: Tile) -> bool {
        self.marks[self.grid.index(tile)] == 0
    }

    /// Whether a unit stands on a tile, or is remembered there.
    #[inline]
    pub fn is_occupied(&self, tile: Tile) -> bool {
        self.marks[self.grid.index(tile)] & OCCUPIED != 0
    }

    /// The neighbours of a tile on which a unit stands or is remembered.
    #[inline]
    pub fn occupied_beside(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        let mut directions = self.marks[self.grid.index(tile)] as u8;
        std::iter::from_fn(move || {
            let direction = (directions != 0).then(|| directions.trailing_zeros() as usize)?;
            directions &= directions - 1;
            self.grid.neighbour(tile, Direction(direction))
        })
    }

    /// The units on a tile of the map, in the order of their ids.
    #[inline]
    pub fn at(&self, tile: Tile) -> &[UnitId] {
        if self.is_occupied(tile) { self.standing.at(tile) } else { &[] }
    }

    /// The rivals that are only remembered on a tile.
    #[inline]
    pub fn remembered_at(&self, tile: Tile) -> &[UnitId] {
        self.remembered_by_tile.at(tile)
    }
}
