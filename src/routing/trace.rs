//! Reads the route back from a search's labels, and settles ties.
//!
//! From the goal, each step goes back to the straightest-looking neighbour whose earliest arrival
//! leads to this tile's. That names one route, whatever bound steered the search.
//!
//! A search that is not exhaustive stops at the first of the tied routes. The tiles of the others
//! have no label yet, but each has an estimate equal to the arrival, which says what its label
//! would be. Such a guess is tried, and taken back if it leads to no labelled tile.

use super::{
    bound::{Bound, Guide},
    search::Search,
    traffic::Traffic,
};
use crate::rules::{Clock, Direction, Grid, Tile};

/// The label of a tile whose guess came to nothing.
const DEAD_END: Clock = Clock(Clock::NEVER.0 - 1);

struct Link {
    tile: Tile,
    time: Clock,
    /// A bit for each direction already tried.
    tried: u8,
}

impl<T: Traffic> Search<'_, T, Bound<'_>> {
    /// The source from which the route leaves, and the tiles that it enters.
    pub fn trace(&mut self, only_source: bool) -> Option<(Tile, Vec<Tile>)> {
        let (grid, target) = (*self.planner.ground.map.grid(), self.guide.goal.target);
        let goal = *self.goals.iter().min_by_key(|&&tile| {
            let (dx, dy) = grid.offset(tile, target);
            (dx * dx + dy * dy, tile)
        })?;
        let line = grid.offset(self.start.at, goal);
        let mut chain = Vec::with_capacity(2 * grid.distance(self.start.at, goal) as usize + 1);
        chain.push(Link { tile: goal, time: self.arrival, tried: 0 });
        loop {
            let link = chain.last_mut()?;
            if link.time == self.start.time {
                return Some((
                    link.tile,
                    chain.iter().rev().skip(1).map(|link| link.tile).collect(),
                ));
            }
            if let Some(before) = self.step_back(link, line, only_source) {
                chain.push(before);
                continue;
            }
            let (tile, time) = (link.tile, link.time);
            let crossings = self.crossings.iter().filter(|crossing| {
                (crossing.to, crossing.arrival) == (tile, time)
                    && self.labels.get(grid.index(crossing.from)) == crossing.since
            });
            if let Some(best) = crossings.min_by_key(|c| (c.through.len(), c.since, c.from)) {
                let tiles = best.through.iter().chain([&best.from]);
                chain.extend(tiles.map(|&tile| Link { tile, time: best.since, tried: 0 }));
            } else {
                self.labels.set(grid.index(tile), DEAD_END);
                chain.pop();
            }
        }
    }

    /// The best neighbour not yet tried from which `link` is reached on time.
    #[inline]
    fn step_back(&self, link: &mut Link, line: (i32, i32), only_source: bool) -> Option<Link> {
        let grid = self.planner.ground.map.grid();
        let mut ranks = [u64::MAX; 8];
        for direction in grid.layout().directions().filter(|d| link.tried & 1 << d.0 == 0) {
            if let Some(before) = grid.neighbour(link.tile, direction) {
                let is_source = self.labels.get(grid.index(before)) == self.start.time;
                let crookedness = crookedness(grid, self.start.at, line, before, direction);
                ranks[direction.0] =
                    u64::from(!is_source) << 62 | crookedness << 3 | direction.0 as u64;
            }
        }
        loop {
            let best = ranks.into_iter().min().filter(|&rank| rank != u64::MAX)?;
            let direction = Direction(best as usize % 8);
            ranks[direction.0] = u64::MAX;
            link.tried |= 1 << direction.0;
            let tile = grid.neighbour(link.tile, direction)?;
            if let Some(time) = self.departure(tile, direction.opposite(), link.time, only_source) {
                return Some(Link { tile, time, tried: 0 });
            }
        }
    }

    /// The label or guess of `from`, if a step from there ends at exactly `arrival`.
    #[inline]
    fn departure(
        &self,
        from: Tile,
        direction: Direction,
        arrival: Clock,
        only_source: bool,
    ) -> Option<Clock> {
        let (to, price) = self.planner.ground.step(from, direction)?;
        let on_time =
            |now| self.planner.enter(&self.start, self.traffic, now, to, price) == arrival;
        let index = self.planner.ground.map.grid().index(from);
        let label = self.labels.get(index);
        if label < arrival && on_time(label) {
            return Some(label);
        }
        if self.exhaustive || label == DEAD_END {
            return None;
        }
        let guess = Clock(self.arrival.0.checked_sub(self.guide.remaining(from, index))?);
        let paid = self.start.carried.map_or(0, |carried| carried.paid.0);
        let soon_enough = || {
            !only_source
                || self.start.time.0 + self.guide.between(self.start.at, from).0 <= guess.0 + paid
        };
        (self.start.time < guess && guess < label && on_time(guess) && soon_enough())
            .then_some(guess)
    }
}

/// Ranks a way back: first by the length left to the start, then by distance from the line.
#[inline]
fn crookedness(grid: &Grid, start: Tile, line: (i32, i32), before: Tile, step: Direction) -> u64 {
    let (steps, diagonals) = grid.span(start, before);
    let length = 5 * steps + 2 * (diagonals + u32::from(grid.layout().is_diagonal(step)));
    let (dx, dy) = grid.offset(start, before);
    u64::from(length) << 32 | u64::from((dx * line.1 - dy * line.0).unsigned_abs())
}
