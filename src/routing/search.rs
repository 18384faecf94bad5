//! The one search: earliest arrival at each free tile, steered by a lower bound.

use rustc_hash::FxHashMap;

use super::{
    frontier::{Entry, Labels, Queue},
    ground::Ground,
    marks::{Mark, Marks},
    prices::{EVEN, SHUT, UNLISTED},
    pruning,
    scratch::Scratch,
    traffic::{Start, Traffic},
};
use crate::rules::{Clock, Direction, Pace, Points, Shortfall, Tile};

/// Longer runs stray too far past where the bound would have stopped them.
const LONGEST_RUN: u32 = 5;

/// What steers a search.
pub(super) trait Guide {
    /// Whether steps are taken against their direction, and time runs back, on an empty map.
    const BACKWARD: bool = false;
    /// The buckets of the queue for the time of the cheapest step. Where nothing steers, no tile of one
    /// such bucket can improve on another, and finer ones only cost time.
    const BUCKETS: u64 = 1;

    /// The least time that can remain from a tile.
    #[inline(always)]
    fn remaining(&self, _: Tile, _index: usize) -> u64 {
        0
    }

    fn is_goal(&self, tile: Tile) -> bool;

    /// Hears of each tile that is given a label, and again if it is given a better.
    #[inline(always)]
    fn note(&self, _: Tile) {}
}

/// No goal: the search floods outward.
pub(super) struct Everywhere;

impl Guide for Everywhere {
    #[inline(always)]
    fn is_goal(&self, _: Tile) -> bool {
        false
    }
}

pub(super) struct Search<'a, T, G> {
    pub ground: &'a Ground<'a>,
    pub labels: &'a mut Labels,
    pub(super) queue: &'a mut Queue,
    pub(super) marks: &'a mut Marks,
    pub(super) passed: &'a mut FxHashMap<(usize, Clock), Clock>,
    pub start: Start,
    pub traffic: &'a T,
    pub guide: &'a G,
    /// The goal tiles reached at `arrival`.
    pub goals: Vec<Tile>,
    pub arrival: Clock,
    /// Tiles with a later estimate are not expanded.
    limit: Clock,
    /// Whether every tied route must be labelled. If not, `trace` works out the ties it needs.
    pub exhaustive: bool,
    /// A bit for each direction of the grid.
    pub every_way: u8,
}

impl<'a, T: Traffic, G: Guide> Search<'a, T, G> {
    pub fn new(
        ground: &'a Ground<'a>,
        scratch: &'a mut Scratch,
        start: Start,
        traffic: &'a T,
        guide: &'a G,
    ) -> Self {
        scratch.marks.reset();
        scratch.passed.clear();
        scratch.labels.reset(ground.map.grid().area());
        scratch
            .queue
            .reset(Points(ground.prices.cheapest_tile.min(ground.pace.speed).0 / G::BUCKETS));
        Self::resume(ground, scratch, start, traffic, guide)
    }

    /// Takes up the labels and the queue that a search of the same kind has left.
    pub fn resume(
        ground: &'a Ground<'a>,
        Scratch { labels, queue, marks, passed }: &'a mut Scratch,
        start: Start,
        traffic: &'a T,
        guide: &'a G,
    ) -> Self {
        let goals = Vec::new();
        let never = Clock::NEVER;
        Self {
            ground,
            labels,
            queue,
            marks,
            passed,
            start,
            traffic,
            guide,

            goals,
            arrival: never,
            limit: never,
            exhaustive: true,
            every_way: pruning::every_way(ground.grid().layout()),
        }
    }

    /// Searches from all `sources` at the start's time, as far as the goal.
    pub fn run(&mut self, sources: &[Tile]) {
        self.set_out(sources);
        self.expand(Clock::NEVER);
    }

    /// Goes on with a flood until the time of a tile is certain.
    pub fn run_to(&mut self, tile: Tile) -> Clock {
        let index = self.ground.map.grid().index(tile);
        while self.queue.earliest().is_some_and(|next| next <= self.labels.get(index)) {
            self.expand(Clock::START);
        }
        self.labels.get(index)
    }

    pub fn set_out(&mut self, sources: &[Tile]) {
        for &tile in sources {
            let index = self.ground.map.grid().index(tile);
            self.reach(tile, index, self.start.time, self.every_way);
        }
    }

    /// Expands one bucket of the queue, and then any more that begin by `pause`.
    pub fn expand(&mut self, pause: Clock) {
        // One copy of the loop for each rule, with the choice compiled out of it.
        match self.ground.pace.shortfall {
            Shortfall::Enter => self.expand_all(Shortfall::Enter, pause),
            Shortfall::Carry => self.expand_all(Shortfall::Carry, pause),
            Shortfall::Wait => self.expand_all(Shortfall::Wait, pause),
        }
    }

    #[inline(always)]
    fn expand_all(&mut self, shortfall: Shortfall, pause: Clock) {
        let pace = Pace { shortfall, ..self.ground.pace };
        let grid = *self.ground.map.grid();
        let prices = &*self.ground.prices;
        let moves = [0, 1].map(|shift| grid.layout().moves(shift));
        let strides = moves.map(|moves| moves.map(|(dx, dy)| (dy * grid.width() + dx) as isize));
        let directions = grid.layout().directions().count();
        let onward_of = pruning::onward(grid.layout());
        let traffic = self.traffic;
        let extras = self.ground.extras;
        let has_extras = extras.iter().next().is_some() || extras.has_carrier();
        let is_irregular = G::BACKWARD || extras.boards.is_some() || self.ground.has_shut_corners();
        let is_clear =
            |tile| traffic.is_clear_round(tile) && !(has_extras && extras.may_be_near(tile));
        while let Some(Entry { estimate, time, tile, onward, is_passed }) =
            self.queue.pop(self.limit.min(pause))
        {
            let index = grid.index(tile);
            if estimate > self.limit || self.labels.get(index) != time {
                if is_passed && estimate <= self.limit {
                    self.pass_on(tile, time);
                }
                continue;
            }
            let cell = if G::BACKWARD {
                prices.cell_into(self.ground.map, tile)
            } else {
                prices.cells[index]
            };
            let is_even = cell[0] >= EVEN;
            let is_listed = time != self.start.time && !cell.contains(&UNLISTED);
            let is_plain = is_listed && is_clear(tile);
            if !is_plain && (!is_listed || is_irregular) {
                self.expand_with_care(tile, time);
                continue;
            }
            let shift = grid.layout().shift(tile);
            let after = pace.departing(time);
            let arrival = |direction: usize| {
                let price = prices.by_code[usize::from(cell[direction])];
                if G::BACKWARD { pace.before(time, price) } else { after(price) }
            };
            let mut worthwhile = u32::from(onward);
            if !(is_even && is_plain) {
                // Find the neighbours that improve without branching, as the outcome is a coin toss.
                worthwhile = 0;
                for (direction, &stride) in strides[shift][..directions].iter().enumerate() {
                    let next =
                        index.wrapping_add_signed(if cell[direction] == SHUT { 0 } else { stride });
                    worthwhile |=
                        u32::from(arrival(direction) < self.labels.get(next)) << direction;
                }
            }
            if !is_plain {
                // Units and extra costs only ever make a step later, so no other is worth a look.
                let rested = Clock(time.0 + pace.in_hand(time).0);
                while worthwhile != 0 {
                    let direction = worthwhile.trailing_zeros() as usize % 8;
                    worthwhile &= worthwhile - 1;
                    let (dx, dy) = moves[shift][direction];
                    let to = Tile::new(tile.x + dx, tile.y + dy);
                    let next = index.wrapping_add_signed(strides[shift][direction]);
                    let usual = arrival(direction);
                    match self.marks.get(self.ground, traffic, to, next) {
                        Mark::Plain => self.reach(to, next, usual, self.every_way),
                        Mark::EndsTurn if usual <= rested => self.improve(to, next, rested),
                        Mark::Shut => {}
                        _ => {
                            if let Some((_, price)) = self.ground.step(tile, Direction(direction)) {
                                self.try_step([tile, to], time, price);
                            }
                        }
                    }
                }
                continue;
            }
            while worthwhile != 0 {
                let direction = worthwhile.trailing_zeros() as usize % 8;
                worthwhile &= worthwhile - 1;
                let price = prices.by_code[usize::from(cell[direction])];
                let onward = onward_of[direction];
                let mut tile = tile;
                let mut index = index;
                let mut time = arrival(direction);
                // Where there is only one way on, a few tiles are run through without queueing.
                for run in 1.. {
                    let shift = grid.layout().shift(tile);
                    let (dx, dy) = moves[shift][direction];
                    (tile, index) = (
                        Tile::new(tile.x + dx, tile.y + dy),
                        index.wrapping_add_signed(strides[shift][direction]),
                    );
                    if time >= self.labels.get(index) {
                        break;
                    }
                    let runs_on = run < LONGEST_RUN
                        && is_even
                        && onward.is_power_of_two()
                        && prices.cells[index][0] >= EVEN;
                    if !(runs_on && is_clear(tile)) || self.guide.is_goal(tile) {
                        self.reach(tile, index, time, onward);
                        break;
                    }
                    self.labels.set(index, time);
                    self.guide.note(tile);
                    time = if G::BACKWARD {
                        pace.before(time, price)
                    } else {
                        pace.after(time, price)
                    };
                }
            }
        }
    }

    /// Expands a tile where carried points, a carrier, a link or a seam may matter.
    #[inline(never)]
    fn expand_with_care(&mut self, tile: Tile, now: Clock) {
        let ground = self.ground;
        let grid = self.ground.map.grid();
        if G::BACKWARD {
            for (from, price) in ground.steps_into(tile) {
                let time = ground.pace.before(now, price);
                if time < self.labels.get(grid.index(from)) {
                    self.reach(from, grid.index(from), time, self.every_way);
                }
            }
            return;
        }
        for (to, price) in ground.steps(tile) {
            if now < self.labels.get(grid.index(to)) {
                self.try_step([tile, to], now, price);
            }
        }
    }

    /// Takes a step from a free tile, as far as other units allow.
    #[inline(never)]
    fn try_step(&mut self, [from, to]: [Tile; 2], now: Clock, price: Points) {
        let ground = self.ground;
        let index = ground.grid().index(to);
        match self.marks.get(ground, self.traffic, to, index) {
            Mark::Shut => {}
            Mark::Passable => {
                for chance in ground.chances_to_cross(now) {
                    self.pass([from, to], chance, price);
                }
            }
            _ => self.improve(
                to,
                index,
                ground.enter(&self.start, self.traffic, now, [from, to], price),
            ),
        }
    }

    #[inline(always)]
    pub(super) fn improve(&mut self, tile: Tile, index: usize, time: Clock) {
        if time < self.labels.get(index) {
            self.reach(tile, index, time, self.every_way);
        }
    }

    /// Gives a tile a better label.
    #[inline(always)]
    fn reach(&mut self, tile: Tile, index: usize, time: Clock, onward: u8) {
        self.labels.set(index, time);
        self.guide.note(tile);
        if self.guide.is_goal(tile) {
            return self.arrive(tile, time);
        }
        // Carried points can beat the bound, but only from the start.
        let remaining = if time == self.start.time { 0 } else { self.guide.remaining(tile, index) };
        let estimate = Clock(time.0 + remaining);
        if estimate <= self.limit {
            self.queue.push(Entry { estimate, time, tile, onward, is_passed: false });
        }
    }

    #[cold]
    fn arrive(&mut self, tile: Tile, time: Clock) {
        if time < self.arrival {
            self.goals.clear();
            self.arrival = time;
            self.limit = Clock(time.0.saturating_sub(u64::from(!self.exhaustive)));
        }
        if time == self.arrival {
            self.goals.push(tile);
        }
    }
}
