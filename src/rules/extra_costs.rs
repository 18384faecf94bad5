//! What a game adds to some tiles for one unit or team: danger, a border, a locked door.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Grid, Points, Refusal, Tile};

/// Tiles are grouped in squares of this side, so that most of the map needs no look-up.
const BLOCK: i32 = 4;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ExtraCosts {
    /// `None` shuts the tile.
    costs: FxHashMap<Tile, Option<Points>>,
    /// A bit for each block that has a tile within two columns and rows of one of those.
    near: Vec<u64>,
    blocks_across: usize,
    pub shuts_any: bool,
    pub dearest: Points,
    /// Every cost is a multiple of this.
    pub measure: Points,
}

impl ExtraCosts {
    /// Costs that are given for the same tile add up.
    pub fn new(grid: &Grid, given: &[(Tile, Option<Points>)]) -> Result<Self, Refusal> {
        let [across, down] = [grid.width(), grid.height()].map(|side| (side / BLOCK + 1) as usize);
        let (costs, shuts_any, dearest, measure) = Default::default();
        let near = vec![0; (across * down).div_ceil(64)];
        let mut new = Self { costs, near, blocks_across: across, shuts_any, dearest, measure };
        for &(tile, cost) in given {
            let cost = cost.map(Points::positive_or_zero).transpose()?;
            let sum = new.at(grid.check(tile)?).zip(cost).map(|(a, b)| a + b);
            new.costs.insert(tile, sum.map(Points::positive_or_zero).transpose()?);
            new.shuts_any |= sum.is_none();
            new.dearest = new.dearest.max(sum.unwrap_or_default());
            new.measure = new.measure.common_measure(cost.unwrap_or_default());
            for near in grid.block(tile, 2) {
                let block = new.block(near);
                new.near[block / 64] |= 1 << (block % 64);
            }
        }
        Ok(new)
    }

    #[inline]
    fn block(&self, tile: Tile) -> usize {
        (tile.y / BLOCK) as usize * self.blocks_across + (tile.x / BLOCK) as usize
    }

    /// False only if no cost lies within two columns and rows of this tile of the map.
    #[inline]
    pub fn may_be_near(&self, tile: Tile) -> bool {
        let block = self.block(tile);
        self.near[block / 64] >> (block % 64) & 1 == 1
    }

    pub fn at(&self, tile: Tile) -> Option<Points> {
        self.costs.get(&tile).copied().unwrap_or(Some(Points::ZERO))
    }

    /// In the order of the tiles.
    pub fn to_vec(&self) -> Vec<(Tile, Option<Points>)> {
        let mut all: Vec<_> = self.costs.iter().map(|(&tile, &cost)| (tile, cost)).collect();
        all.sort_unstable();
        all
    }
}

/// All that makes one unit's steps differ from those of its movement type.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras<'a> {
    /// The unit's own extra costs, and its team's.
    pub costs: [Option<&'a Arc<ExtraCosts>>; 2],
    /// The tile of the carrier that the unit is aboard. It may step off, whatever the ground.
    pub leaves: Option<Tile>,
    /// The tile of the carrier that the unit is to board. It may step on, whatever the ground.
    pub boards: Option<Tile>,
}

impl<'a> Extras<'a> {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = &'a ExtraCosts> {
        self.costs.into_iter().flatten().map(Arc::as_ref)
    }

    /// Whether a carrier opens a step that the terrain may shut.
    #[inline]
    pub fn has_carrier(self) -> bool {
        self.leaves.is_some() || self.boards.is_some()
    }

    /// False only if the steps from a tile are those of the movement type.
    #[inline(always)]
    pub fn may_be_near(self, tile: Tile) -> bool {
        let [own, team] = self.costs;
        own.is_some_and(|it| it.may_be_near(tile))
            || team.is_some_and(|it| it.may_be_near(tile))
            || self.leaves == Some(tile)
            || self.boards.is_some()
    }

    /// What the unit pays for the ground of a tile, given what its movement type does.
    #[inline]
    pub(super) fn entry(self, tile: Tile, usual: Option<Points>) -> Option<Points> {
        usual.or((self.boards == Some(tile)).then_some(Points::whole(1)))
    }

    pub fn at(self, tile: Tile) -> Option<Points> {
        self.iter().map(|costs| costs.at(tile)).sum()
    }
}
