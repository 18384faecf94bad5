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
    crossing::Crossing,
    prices::{SHUT, UNLISTED},
    search::{Guide, Search},
    traffic::Traffic,
};
use crate::rules::{Clock, Direction, Layout, Tile};

/// The label of a tile whose guess came to nothing.
const DEAD_END: Clock = Clock(Clock::NEVER.0 - 1);

const NOT_A_SOURCE: u64 = 1 << 62;

struct Visit {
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
            let x = x + dx;
            let y = y + dy;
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
        let grid = *self.ground.map.grid();
        let target = self.guide.goal.target;
        let goal = *self.goals.iter().min_by_key(|&&tile| {
            let (dx, dy) = grid.offset(tile, target);
            (dx * dx + dy * dy, tile)
        })?;
        let layout = grid.layout();
        let line = grid.offset(self.start.at, goal);
        let straightness = Straightness { layout, goal: line, strides: layout.strides() };
        let mut chain = Vec::with_capacity(2 * grid.distance(self.start.at, goal) as usize + 1);
        chain.push(Visit { tile: goal, time: self.arrival, may_guess: !self.exhaustive, tried: 0 });
        loop {
            let visit = chain.last_mut()?;
            if visit.time == self.start.time {
                return Some((
                    visit.tile,
                    chain.iter().rev().skip(1).map(|visit| visit.tile).collect(),
                ));
            }
            if let Some(before) = self.step_back(visit, &straightness, only_source) {
                chain.push(before);
                continue;
            }
            let tile = visit.tile;
            let time = visit.time;
            if let Some(before) = self.back_through_link(tile, time) {
                chain.push(before);
                continue;
            }
            if let Some(best) = self.back_through_units(tile, time) {
                let tiles = best.through.iter().chain([&best.from]);
                chain.extend(tiles.map(|&tile| Visit {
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

    /// The shortest move through other units that leads to the tile at exactly this time.
    fn back_through_units(&self, to: Tile, arrival: Clock) -> Option<Crossing> {
        if T::NOBODY {
            return None;
        }
        let stops = self.ground.last_stops_before(self.traffic, to).into_iter();
        let stops = stops.map(|from| (from, self.labels.get(self.ground.grid().index(from))));
        let earlier = stops.filter(|&(_, since)| since < arrival);
        let crossings =
            earlier.filter_map(|stop| self.ground.crossing(&self.start, self.traffic, stop, to));
        crossings
            .filter(|it| it.arrival == arrival)
            .min_by_key(|it| (it.through.len(), it.since, it.from))
    }

    /// The first entrance of a link that leads to the tile at exactly this time.
    fn back_through_link(&self, to: Tile, arrival: Clock) -> Option<Visit> {
        self.ground.map.link_table().entrances(to).find_map(|tile| {
            let time = self.labels.get(self.ground.map.grid().index(tile));
            if time >= arrival {
                return None;
            }
            let price = self.ground.price(tile, to)?;
            let is_on_time =
                self.ground.enter(&self.start, self.traffic, time, [tile, to], price) == arrival;
            is_on_time.then_some(Visit { tile, time, may_guess: false, tried: 0 })
        })
    }

    /// The best neighbour not yet tried from which `visit` is reached on time.
    #[inline(always)]
    fn step_back(
        &self,
        visit: &mut Visit,
        straightness: &Straightness,
        only_source: bool,
    ) -> Option<Visit> {
        let grid = self.ground.map.grid();
        let place = visit.tile;
        let mut ranks = match straightness.layout {
            // A copy with the commonest layout compiled in.
            Layout::Square8 => {
                straightness.ranks(grid.offset(self.start.at, place), Layout::Square8)
            }
            layout => straightness.ranks(grid.offset(self.start.at, place), layout),
        };
        // Terrain that shuts a step shuts its reverse too, unless some steps lead one way.
        let mut cell = self.ground.prices.cells[grid.index(place)];
        if self.ground.map.is_directed() || self.ground.extras.has_carrier() {
            for direction in grid.layout().directions() {
                cell[direction.0] =
                    if grid.neighbour(place, direction).is_some() { UNLISTED } else { SHUT };
            }
        }
        let near_source = visit.time.0 - self.start.time.0 <= self.ground.longest_step();
        for (direction, rank) in ranks.iter_mut().enumerate() {
            if cell[direction] == SHUT || visit.tried & 1 << direction != 0 {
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
            visit.tried |= 1 << direction.0;
            let from = grid.neighbour(place, direction)?;
            if let Some(before) = self.departure(from, direction.opposite(), visit, only_source) {
                return Some(before);
            }
        }
    }

    /// `from` with its label or guess, if a step from there ends at exactly the time of `visit`.
    #[inline(always)]
    fn departure(
        &self,
        from: Tile,
        direction: Direction,
        visit: &Visit,
        only_source: bool,
    ) -> Option<Visit> {
        let index = self.ground.map.grid().index(from);
        let label = self.labels.get(index);
        if label == DEAD_END || (label >= visit.time && !visit.may_guess) {
            return None;
        }
        let (to, price) = self.ground.step(from, direction)?;
        let on_time = |now| {
            self.ground.enter(&self.start, self.traffic, now, [from, to], price) == visit.time
        };
        let guess = if visit.may_guess {
            self.arrival.0.saturating_sub(self.guide.remaining(from, index))
        } else {
            u64::MAX
        };
        if label < visit.time && on_time(label) {
            return Some(Visit { tile: from, time: label, may_guess: guess <= label.0, tried: 0 });
        }
        let guess = Clock(guess);
        let paid = self.start.carried.map_or(0, |carried| carried.paid.0);
        if guess <= self.start.time || guess >= label || !on_time(guess) {
            return None;
        }
        let too_soon = only_source
            && self.start.time.0 + self.guide.between(self.start.at, from).0 > guess.0 + paid;
        (!too_soon).then_some(Visit { tile: from, time: guess, may_guess: true, tried: 0 })
    }
}
