//! Arrival times from a few far-flung tiles, which bound the time between any two.
//!
//! Leaving later never arrives sooner, so nobody gets from `a` to `b` more than a turn faster
//! than the difference of their arrival times from a landmark. Under `Carry` turns do not matter
//! and nothing need be taken off.
//!
//! The times need not be true ones. The bound holds for any that no step can beat, so after an edit
//! it is enough to take off as much as the changed steps do beat them by.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    ground::Ground,
    regions::{NO_REGION, Regions},
    scratch::Scratch,
    search::{Everywhere, Search},
    traffic::{Nobody, Start},
};
use crate::rules::{Clock, Pace, Points, Tile, next_to};

/// Landmarks come in blocks of this many, which the compiler turns into vector instructions.
pub(super) const BLOCK: usize = 8;
/// Smaller regions are searched in no time anyway.
const SMALLEST_REGION: u32 = 16;

/// Past either of these the landmarks are built afresh.
const MOST_EDITED: usize = 32;
const MOST_STEPS_GAINED: u64 = 24;

#[derive(Clone)]
pub(super) struct Landmarks {
    /// For each tile, its arrival time from each landmark of its region.
    times: Arc<Vec<u16>>,
    /// The same for tiles that an edit has opened.
    opened: FxHashMap<usize, Vec<u16>>,
    count: usize,
    /// What one in `times` stands for.
    unit: u64,
    /// Whether `times` are rounded down, to fit.
    is_rounded: bool,
    slack: u64,
    /// The part of it that edits have added.
    gained: u64,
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
        let by_cost = ground.ignores_turns();
        let measure = ground.prices.measure;
        let unit = if by_cost { measure } else { measure.common_measure(pace.speed) }.0.max(1);
        let same_both_ways = |tile| {
            grid.layout().directions().step_by(2).all(|direction| {
                ground.step(tile, direction).is_none_or(|(to, price)| {
                    ground.step(to, direction.opposite()) == Some((tile, price))
                })
            })
        };
        let mut times = vec![u16::MAX; grid.area() * count];
        let mut table = Self {
            times: Arc::default(),
            opened: FxHashMap::default(),
            gained: 0,
            count,
            unit,
            is_rounded: false,
            slack: if by_cost { 0 } else { pace.speed.0 },
            reversible: by_cost && !ground.map.is_directed() && grid.tiles().all(same_both_ways),
        };

        let mut nearest = vec![u16::MAX; grid.area()];
        // The first flood is from anywhere, and only finds the rim.
        for landmark in [None].into_iter().chain((0..count).map(Some)) {
            let sources = farthest_in_each_region(ground, regions, &nearest);
            let start = Start::fresh(sources.first().copied().unwrap_or_default());
            let mut search = Search::new(ground, scratch, start, &Nobody, &Everywhere);
            search.run(&sources);
            if landmark.is_none() {
                let reached = (0..grid.area()).map(|index| search.labels.get(index));
                table
                    .fit(reached.filter(|&time| time < Clock::NEVER).max().unwrap_or(Clock::START));
            }
            for (index, nearest) in nearest.iter_mut().enumerate() {
                if regions.at(index) == NO_REGION {
                    continue;
                }
                // Capping keeps the bound true, and makes "never" as late as can be.
                let time = table.stored(search.labels.get(index));
                *nearest = if landmark == Some(0) { time } else { time.min(*nearest) };
                if let Some(landmark) = landmark {
                    times[index * count + landmark] = time;
                }
            }
            if landmark.is_some() && !proceed() {
                return None;
            }
        }
        Some(Self { times: Arc::new(times), ..table })
    }

    /// Makes room for twice the time from any one tile to the farthest.
    fn fit(&mut self, farthest: Clock) {
        let coarser = (2 * (farthest.0 / self.unit)).div_ceil(u16::MAX.into());
        if coarser > 1 {
            (self.unit, self.is_rounded) = (self.unit * coarser, true);
            self.slack += self.unit;
        }
    }

    fn stored(&self, time: Clock) -> u16 {
        if time >= Clock::NEVER {
            return u16::MAX;
        }
        u16::try_from(time.0 / self.unit).unwrap_or(u16::MAX)
    }

    /// Follows a change to these tiles, their edges or their links. False if the bounds would be
    /// too weak to keep.
    pub fn follow(&mut self, ground: &Ground, edited: &[Tile]) -> bool {
        if edited.len() > MOST_EDITED {
            return false;
        }
        let grid = ground.map.grid();
        let pace = ground.pace;
        let mut near: Vec<_> = edited
            .iter()
            .flat_map(|&tile| grid.block(tile, 1).chain(next_to(ground.map, tile)))
            .collect();
        near.sort_unstable();
        near.dedup();
        for &tile in edited {
            if self.row(grid.index(tile))[0] == u16::MAX {
                let arrival = |n| {
                    ground
                        .steps_into(tile)
                        .map(|(from, price)| self.after(pace, self.row(grid.index(from))[n], price))
                        .min()
                };
                let row =
                    (0..self.count).map(|n| self.stored(arrival(n).map_or(Clock::NEVER, Clock)));
                self.opened.insert(grid.index(tile), row.collect());
            }
        }
        // A route leaves each tile once, and enters each once.
        let (mut leaving, mut entering) =
            (FxHashMap::<_, u64>::default(), FxHashMap::<_, u64>::default());
        for &from in &near {
            for (to, price) in ground.steps(from).filter(|step| near.binary_search(&step.0).is_ok())
            {
                let gain =
                    self.gain(ground, [from, to].map(|tile| self.row(grid.index(tile))), price);
                for most in [leaving.entry(from).or_default(), entering.entry(to).or_default()] {
                    *most = gain.max(*most);
                }
            }
        }
        let sum = |gains: FxHashMap<_, u64>| gains.into_values().fold(0, u64::saturating_add);
        let gain = sum(leaving).min(sum(entering));
        // One more keeps the bound strict, as it is consistent no longer.
        self.gained = self.gained.saturating_add(gain).saturating_add(u64::from(gain > 0));
        self.slack = self.slack.saturating_add(gain).saturating_add(u64::from(gain > 0));
        self.gained
            <= MOST_STEPS_GAINED * ground.prices.cheapest_tile.max(Points(pace.speed.0 / 4)).0
    }

    fn after(&self, pace: Pace, time: u16, price: Points) -> u64 {
        pace.after(Clock(u64::from(time).saturating_mul(self.unit).min(Clock::NEVER.0)), price).0
    }

    /// The most time that a route can gain by a step, against what the rows of its ends allow.
    fn gain(&self, ground: &Ground, [from, to]: [&[u16]; 2], price: Points) -> u64 {
        let pace = ground.pace;
        let early = |(&from, &to): (&u16, &u16)| {
            let (from, to) =
                if self.reversible { (from.min(to), from.max(to)) } else { (from, to) };
            (u64::from(to) + u64::from(self.is_rounded))
                .saturating_mul(self.unit)
                .min(Clock::NEVER.0)
                .saturating_sub(self.after(pace, from, price))
        };
        let most = from.iter().zip(to).map(early).max().unwrap_or(0);
        // A little sooner at one step can be a whole turn sooner in the end.
        if ground.ignores_turns() { most } else { pace.rested(Clock(most)).0 }
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[u16] {
        let row = &self.times[index * self.count..][..self.count];
        if row[0] == u16::MAX { self.opened.get(&index).map_or(row, Vec::as_slice) } else { row }
    }

    /// The least time from the tile of one row to the tile of another in the same region.
    #[inline(always)]
    pub fn bound(&self, from: &[u16], to: &[u16]) -> u64 {
        let mut most = [0; BLOCK];
        let behind = if self.reversible { u16::MAX } else { 0 };
        for (from, to) in from.as_chunks::<BLOCK>().0.iter().zip(to.as_chunks::<BLOCK>().0) {
            for lane in 0..BLOCK {
                let from = from[lane];
                let to = to[lane];
                let gap = to.saturating_sub(from) | from.saturating_sub(to) & behind;
                most[lane] = gap.max(most[lane]);
            }
        }
        (u64::from(most.into_iter().fold(0, u16::max)) * self.unit).saturating_sub(self.slack)
    }
}

fn farthest_in_each_region(ground: &Ground, regions: &Regions, nearest: &[u16]) -> Vec<Tile> {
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
