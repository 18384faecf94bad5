//! Arrival times from a few far-flung tiles, which bound the time between any two.
//!
//! Leaving later never arrives sooner, so nobody gets from `a` to `b` more than a turn faster
//! than the difference of their arrival times from a landmark. Under `Carry` turns do not matter
//! and nothing need be taken off.

use super::{
    ground::Ground,
    regions::{NO_REGION, Regions},
    scratch::Scratch,
    search::{Everywhere, Search},
    traffic::{Nobody, Start},
};
use crate::rules::{Clock, Shortfall, Tile};

/// Landmarks come in blocks of this many, which the compiler turns into vector instructions.
pub(super) const BLOCK: usize = 4;
/// Smaller regions are searched in no time anyway.
const SMALLEST_REGION: u32 = 16;

pub(super) struct Landmarks {
    /// For each tile, its arrival time from each landmark of its region.
    times: Vec<u32>,
    count: usize,
    /// What one in `times` stands for.
    unit: u64,
    slack: u64,
    /// Whether every step costs the same both ways, so that each landmark gives two bounds.
    reversible: bool,
}

impl Landmarks {
    /// Floods the map `count` times, each from the tiles farthest from the landmarks so far.
    /// Gives up when `proceed` says so.
    pub fn new(
        ground: &Ground,
        regions: &Regions,
        scratch: &mut Scratch,
        count: usize,
        mut proceed: impl FnMut() -> bool,
    ) -> Option<Self> {
        let pace = ground.pace;
        let grid = ground.map.grid();
        let by_cost = pace.shortfall == Shortfall::Carry;
        let measure = ground.prices.measure;
        let unit = if by_cost { measure } else { measure.common_measure(pace.speed) }.0.max(1);
        let same_both_ways = |tile| {
            grid.layout().directions().step_by(2).all(|direction| {
                ground.step(tile, direction).is_none_or(|(to, price)| {
                    ground.step(to, direction.opposite()) == Some((tile, price))
                })
            })
        };
        let mut table = Self {
            times: vec![u32::MAX; grid.area() * count],
            count,
            unit,
            slack: if by_cost { 0 } else { pace.speed.0 },
            reversible: by_cost && !ground.map.is_directed() && grid.tiles().all(same_both_ways),
        };

        let mut nearest = vec![u32::MAX; grid.area()];
        // The first flood is from anywhere, and only finds the rim.
        for landmark in [None].into_iter().chain((0..count).map(Some)) {
            let sources = farthest_in_each_region(ground, regions, &nearest);
            let start = Start::fresh(sources.first().copied().unwrap_or_default());
            let mut search = Search::new(ground, scratch, start, &Nobody, &Everywhere);
            search.run(&sources, Clock::NEVER);
            for (index, nearest) in nearest.iter_mut().enumerate() {
                if regions.at(index) == NO_REGION {
                    continue;
                }
                // Capping keeps the bound true, and makes "never" as late as can be.
                let time = match search.labels.get(index) {
                    Clock::NEVER => u32::MAX,
                    time if unit == 1 => u32::try_from(time.0).unwrap_or(u32::MAX),
                    time => u32::try_from(time.0 / unit).unwrap_or(u32::MAX),
                };
                *nearest = if landmark == Some(0) { time } else { time.min(*nearest) };
                if let Some(landmark) = landmark {
                    table.times[index * count + landmark] = time;
                }
            }
            if landmark.is_some() && !proceed() {
                return None;
            }
        }
        Some(table)
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u32] {
        &self.times[index * self.count..][..self.count]
    }

    /// The least time from the tile of one row to the tile of another in the same region.
    #[inline(always)]
    pub fn bound(&self, from: &[u32], to: &[u32]) -> u64 {
        let mut most = [0; BLOCK];
        let behind = if self.reversible { u32::MAX } else { 0 };
        for (from, to) in from.as_chunks::<BLOCK>().0.iter().zip(to.as_chunks::<BLOCK>().0) {
            for lane in 0..BLOCK {
                let (from, to) = (from[lane], to[lane]);
                let gap = if to > from { to - from } else { (from - to) & behind };
                most[lane] = gap.max(most[lane]);
            }
        }
        (u64::from(most.into_iter().fold(0, u32::max)) * self.unit).saturating_sub(self.slack)
    }
}

fn farthest_in_each_region(ground: &Ground, regions: &Regions, nearest: &[u32]) -> Vec<Tile> {
    // For each region: the latest time, its tile, and how many tiles there are.
    let mut farthest = vec![(0, 0, 0); regions.count()];
    for (index, &time) in nearest.iter().enumerate() {
        let (latest, place, size) = &mut farthest[regions.at(index) as usize];
        *size += 1;
        if time >= *latest {
            (*latest, *place) = (time, index as i32);
        }
    }
    let width = ground.map.grid().width();
    let large = farthest.into_iter().skip(1).filter(|&(.., size)| size >= SMALLEST_REGION);
    large.map(|(_, index, _)| Tile::new(index % width, index / width)).collect()
}
