//! Reads the route back from a search's labels, and settles ties.
//!
//! From the goal, each step goes back to the straightest-looking neighbour whose earliest arrival
//! leads to this tile's. That names one route, whatever bound steered the search.
//!
//! A search that is not exhaustive stops at the first of the tied routes. The tiles of the others
//! have no label yet, but each has an estimate equal to the arrival, which says what its label
//! would be. Such a guess is tried, and taken back if it leads to no labelled tile.

use super::{
    bound::Bound,
    prices::SHUT,
    search::{Guide, Search},
    traffic::Traffic,
};
use crate::rules::{Clock, Direction, Layout, Tile};

/// The label of a tile whose guess came to nothing.
const DEAD_END: Clock = Clock(Clock::NEVER.0 - 1);

const NOT_A_SOURCE: u64 = 1 << 62;

struct Link {
    tile: Tile,
    time: Clock,
    /// Whether the estimate here is the arrival. Behind any other tile, every label is known.
    may_guess: bool,
    /// A bit for each direction already tried.
    tried: u8,
}

/// Ranks the ways back from a tile: first by the length left to the start, then by distance from
/// the straight line. Positions are in half tiles from the start.
struct Straightness {
    layout: Layout,
    goal: (i32, i32),
    strides: [(i32, i32); 8],
}

impl Straightness {
    #[inline(always)]
    fn ranks(&self, (x, y): (i32, i32), layout: Layout) -> [u64; 8] {
        // A plain loop, as `array::from_fn` is not inlined here and then `layout` is no constant.
        let mut ranks = [0; 8];
        for (direction, (dx, dy)) in self.strides.into_iter().enumerate() {
            let (x, y) = (x + dx, y + dy);
            let (steps, diagonals) = layout.span(x.unsigned_abs(), y.unsigned_abs());
            let length =
                5 * steps + 2 * (diagonals + u32::from(layout.is_diagonal(Direction(direction))));
            let off_line = (x * self.goal.1 - y * self.goal.0).unsigned_abs();
            ranks[direction] = NOT_A_SOURCE
                | u64::from(length) << 35
                | u64::from(off_line) << 3
                | direction as u64;
        }
        ranks
    }
}

impl<T: Traffic> Search<'_, T, Bound<'_>> {
    /// The source from which the route leaves, and the tiles that it enters.
    pub fn trace(&mut self, only_source: bool) -> Option<(Tile, Vec<Tile>)> {
        let (grid, target) = (*self.ground.map.grid(), self.guide.goal.target);
        let goal = *self.goals.iter().min_by_key(|&&tile| {
            let (dx, dy) = grid.offset(tile, target);
            (dx * dx + dy * dy, tile)
        })?;
        let (layout, line) = (grid.layout(), grid.offset(self.start.at, goal));
        let straightness = Straightness { layout, goal: line, strides: layout.strides() };
        let mut chain = Vec::with_capacity(2 * grid.distance(self.start.at, goal) as usize + 1);
        chain.push(Link { tile: goal, time: self.arrival, may_guess: !self.exhaustive, tried: 0 });
        loop {
            let link = chain.last_mut()?;
            if link.time == self.start.time {
                return Some((
                    link.tile,
                    chain.iter().rev().skip(1).map(|link| link.tile).collect(),
                ));
            }
            if let Some(before) = self.step_back(link, &straightness, only_source) {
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
                chain.extend(tiles.map(|&tile| Link {
                    tile,
                    time: best.since,
                    may_guess: false,
                    tried: 0,
                }));
            } else {
                self.labels.set(grid.index(tile), DEAD_END);
                chain.pop();
            }
        }
    }

    /// The best neighbour not yet tried from which `link` is reached on time.
    #[inline(always)]
    fn step_back(
        &self,
        link: &mut Link,
        straightness: &Straightness,
        only_source: bool,
    ) -> Option<Link> {
        let (grid, place) = (self.ground.map.grid(), link.tile);
        let mut ranks = match straightness.layout {
            // A copy with the commonest layout compiled in.
            Layout::Square8 => {
                straightness.ranks(grid.offset(self.start.at, place), Layout::Square8)
            }
            layout => straightness.ranks(grid.offset(self.start.at, place), layout),
        };
        let cell = self.ground.prices.cells[grid.index(place)];
        let near_source = link.time.0 - self.start.time.0 <= self.ground.longest_step();
        for (direction, rank) in ranks.iter_mut().enumerate() {
            // Terrain that shuts a step shuts its reverse too.
            if cell[direction] == SHUT || link.tried & 1 << direction != 0 {
                *rank = u64::MAX;
            } else if near_source
                && self.labels.get(grid.index(grid.neighbour(place, Direction(direction))?))
                    == self.start.time
            {
                *rank &= !NOT_A_SOURCE;
            }
        }
        loop {
            let best = ranks.into_iter().fold(u64::MAX, u64::min);
            let direction = Direction((best != u64::MAX).then_some(best as usize % 8)?);
            ranks[direction.0] = u64::MAX;
            link.tried |= 1 << direction.0;
            let from = grid.neighbour(place, direction)?;
            if let Some(before) = self.departure(from, direction.opposite(), link, only_source) {
                return Some(before);
            }
        }
    }

    /// `from` with its label or guess, if a step from there ends at exactly the time of `link`.
    #[inline(always)]
    fn departure(
        &self,
        from: Tile,
        direction: Direction,
        link: &Link,
        only_source: bool,
    ) -> Option<Link> {
        let index = self.ground.map.grid().index(from);
        let label = self.labels.get(index);
        if label == DEAD_END || (label >= link.time && !link.may_guess) {
            return None;
        }
        let (to, price) = self.ground.step(from, direction)?;
        let on_time =
            |now| self.ground.enter(&self.start, self.traffic, now, to, price) == link.time;
        let guess = if link.may_guess {
            self.arrival.0.saturating_sub(self.guide.remaining(from, index))
        } else {
            u64::MAX
        };
        if label < link.time && on_time(label) {
            return Some(Link { tile: from, time: label, may_guess: guess <= label.0, tried: 0 });
        }
        let (guess, paid) = (Clock(guess), self.start.carried.map_or(0, |carried| carried.paid.0));
        if guess <= self.start.time || guess >= label || !on_time(guess) {
            return None;
        }
        let too_soon = only_source
            && self.start.time.0 + self.guide.between(self.start.at, from).0 > guess.0 + paid;
        (!too_soon).then_some(Link { tile: from, time: guess, may_guess: true, tried: 0 })
    }
}
