//! The questions that one flood outward from a unit answers.

use std::cell::RefCell;

use super::{
    router::Router,
    search::{Everywhere, Guide, Search},
    traffic::{Start, Traffic},
};
use crate::rules::{Clock, Tile};

/// Keeps the tiles that are reached, so that a small flood on a large map costs little.
#[derive(Default)]
struct Listing(RefCell<Vec<Tile>>);

impl Guide for Listing {
    fn is_goal(&self, _: Tile) -> bool {
        false
    }

    fn note(&self, tile: Tile) {
        self.0.borrow_mut().push(tile);
    }
}

struct UpTo<F>(F);

impl<F: Fn(Tile) -> bool> Guide for UpTo<F> {
    fn is_goal(&self, tile: Tile) -> bool {
        self.0(tile)
    }
}

impl Router<'_> {
    fn flood<T: Traffic, G: Guide, R>(
        &self,
        (start, traffic): (&Start, &T),
        (guide, limit): (&G, Clock),
        read: impl FnOnce(&Search<T, G>, &dyn Fn(Tile) -> Option<Clock>) -> R,
    ) -> R {
        let grid = self.ground.map.grid();
        let limit = limit.min(Clock(Clock::NEVER.0 - 1));
        self.scratch.with(|scratch| {
            let mut search = Search::new(&self.ground, scratch, *start, traffic, guide);
            search.run(&[start.at], limit);
            read(&search, &|tile| {
                Some(search.labels.get(grid.index(tile))).filter(|&time| time <= limit)
            })
        })
    }

    /// The earliest arrival at each of `tiles`, where that is by `limit`, and whether a later
    /// limit might find more.
    pub fn arrivals(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        tiles: impl Iterator<Item = Tile>,
        limit: Clock,
    ) -> (Vec<Option<Clock>>, bool) {
        self.flood((start, traffic), (&Everywhere, limit), |search, time| {
            (tiles.map(time).collect(), search.cut_short)
        })
    }

    /// The other tiles on which the unit can stand by the end of so many turns, in order, and when.
    pub fn within(&self, start: &Start, traffic: &impl Traffic, turns: u64) -> Vec<(Tile, Clock)> {
        let listing = Listing::default();
        let limit = Clock(turns.saturating_mul(self.ground.pace.speed.0));
        self.flood((start, traffic), (&listing, limit), |_, time| {
            let mut tiles = listing.0.take();
            tiles.sort_unstable();
            tiles.dedup();
            tiles
                .into_iter()
                .filter(|&tile| tile != start.at)
                .filter_map(|tile| Some((tile, time(tile)?)))
                .collect()
        })
    }

    /// Of the tiles that `is_goal` accepts, those that are reached soonest, and when.
    pub fn soonest(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        is_goal: impl Fn(Tile) -> bool,
    ) -> (Vec<Tile>, Clock) {
        self.flood((start, traffic), (&UpTo(is_goal), Clock::NEVER), |search, _| {
            (search.goals.clone(), search.arrival)
        })
    }

    /// The turns needed to reach each tile, by index.
    pub fn turns_to_all(&self, start: &Start, traffic: &impl Traffic) -> Vec<Option<u16>> {
        let turns = |time| u16::try_from(self.ground.pace.turn_of(time)).unwrap_or(u16::MAX);
        let times = self.arrivals(start, traffic, self.ground.map.grid().tiles(), Clock::NEVER).0;
        times.into_iter().map(|time| time.map(turns)).collect()
    }
}
