//! The questions that the rest of the crate asks about one unit's movement.

use std::sync::Arc;

use super::{
    atlas::{Atlas, Lent},
    bound::{Bound, Everywhere, Goal},
    chart::Chart,
    landmarks::Landmarks,
    regions::Regions,
    search::Search,
    traffic::{Nobody, Start, Traffic},
};
use crate::rules::{Clock, Direction, Map, Pace, Points, Rules, Tile};

/// How many tiles round a target are looked at for a ring of units: before any search, and once
/// the open route has proved to be shut.
const GLANCE: usize = 96;
const LONG_LOOK: usize = 4096;

/// The map as one movement type finds it.
pub(super) struct Ground<'a> {
    pub map: &'a Map,
    pub rules: &'a Rules,
    pub chart: Arc<Chart>,
}

impl Ground<'_> {
    #[inline]
    pub fn step(&self, from: Tile, direction: Direction) -> Option<(Tile, Points)> {
        self.chart.step(self.map, self.rules, from, direction)
    }

    #[inline]
    pub fn steps(&self, from: Tile) -> impl Iterator<Item = (Tile, Points)> {
        self.map
            .grid()
            .layout()
            .directions()
            .filter_map(move |direction| self.step(from, direction))
    }
}

/// What a search for a route comes to.
pub(crate) enum Found {
    Way {
        tiles: Vec<Tile>,
        arrival: Clock,
        /// Whether it is as fast as on an empty map, so that no unit's leaving can better it.
        unhindered: bool,
    },
    Blocked,
    NoRoute,
}

impl Found {
    pub fn last_tile(&self) -> Option<Tile> {
        match self {
            Self::Way { tiles, .. } => tiles.last().copied(),
            Self::Blocked | Self::NoRoute => None,
        }
    }
}

/// Routes for one movement type and speed.
pub(crate) struct Planner<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) ground: Ground<'a>,
    pub pace: Pace,
    /// The dearest step that can be taken at all.
    pub(super) dearest: Points,
    pub(super) regions: Arc<Regions>,
    pub(super) landmarks: Option<Arc<Landmarks>>,
}

impl Planner<'_> {
    pub(super) fn scratch(&self) -> Lent<'_> {
        self.atlas.lend_scratch()
    }

    /// No step takes longer, with a wait before it and the rest of a turn lost after it.
    pub(super) fn longest_step(&self) -> u64 {
        self.ground.chart.dearest_step.0 + 2 * self.pace.speed.0
    }

    /// False only if the terrain certainly allows no route.
    pub fn may_reach(&self, from: Tile, to: Tile) -> bool {
        self.regions.joins(&self.ground, self.dearest, from, to)
    }

    /// No route between the tiles takes fewer turns.
    pub fn fewest_turns(&self, start: &Start, to: Tile) -> u64 {
        let least = self.bound(Goal::tile(to)).between(start.at, to);
        let paid = start.carried.map_or(0, |carried| carried.paid.0);
        self.pace.turn_of(Clock(least.0.saturating_sub(paid)))
    }

    /// The fastest route to `target`.
    pub fn find<T: Traffic>(&self, start: &Start, traffic: &T, target: Tile) -> Found {
        if !self.may_reach(start.at, target) {
            return Found::NoRoute;
        }
        let sealed =
            |budget| start.at != target && self.is_sealed(traffic, start.at, target, budget);
        if !T::NOBODY && self.regions.two_way && sealed(GLANCE) {
            return Found::Blocked;
        }
        self.find_goal(start, traffic, Goal::tile(target), || sealed(LONG_LOOK))
    }

    /// The fastest route to any of the tiles that the terrain allows nearest to `target`.
    pub fn approach(&self, start: &Start, traffic: &impl Traffic, target: Tile) -> Found {
        let grid = self.ground.map.grid();
        let flooded = (!self.regions.two_way).then(|| self.turns_to_all(start, &Nobody));
        let reachable = |&tile: &Tile| match &flooded {
            Some(turns) => turns[grid.index(tile)].is_some(),
            None => self.may_reach(start.at, tile),
        };
        let nearest_within = |radius| {
            grid.around(target, radius).filter(reachable).map(|t| grid.distance(t, target)).min()
        };
        match (0..=13).find_map(|doublings| nearest_within(1 << doublings)) {
            Some(radius) => self.find_goal(start, traffic, Goal { target, radius }, || false),
            None => Found::NoRoute,
        }
    }

    fn find_goal<T: Traffic>(
        &self,
        start: &Start,
        traffic: &T,
        goal: Goal,
        sealed: impl Fn() -> bool,
    ) -> Found {
        let Some((_, tiles, arrival)) = self.fastest(start, &[start.at], &Nobody, goal) else {
            return Found::NoRoute;
        };
        let among_units = match T::NOBODY {
            true => Some(arrival),
            false => self.timetable(start, traffic, &tiles, Clock::NEVER).arrival,
        };
        if among_units == Some(arrival) {
            return Found::Way { tiles, arrival, unhindered: true };
        }
        if among_units.is_none() && sealed() {
            return Found::Blocked;
        }
        match self.fastest(start, &[start.at], traffic, goal) {
            Some((_, tiles, time)) => {
                Found::Way { tiles, arrival: time, unhindered: time == arrival }
            }
            None => Found::Blocked,
        }
    }

    /// For a unit that others keep from `target`: the way to the free tile in its reach from which
    /// least remains, how many steps that is, and the way on from there with units ignored.
    pub fn edge_closer(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        target: Tile,
    ) -> (Vec<Tile>, usize) {
        let (grid, goal) = (self.ground.map.grid(), Goal::tile(target));
        let fresh = Start::fresh(start.at);
        let Some((_, own_way, own_time)) = self.fastest(&fresh, &[start.at], &Nobody, goal) else {
            return (Vec::new(), 0);
        };
        let mut reach = self.reach(start, traffic);
        reach.retain(|&tile| self.may_reach(tile, target));
        if let Some((best, onward, time)) = self.fastest(&fresh, &reach, &Nobody, goal)
            && (time, grid.distance(best, target)) < (own_time, grid.distance(start.at, target))
            && let Found::Way { mut tiles, .. } = self.find(start, traffic, best)
        {
            let advance = tiles.len();
            tiles.extend(onward);
            return (tiles, advance);
        }
        // A free step that is beyond one turn's points is still worth paying toward.
        let first = own_way.first().filter(|&tile| traffic.is_free(*tile) && !reach.contains(tile));
        let advance = usize::from(first.is_some());
        (own_way, advance)
    }

    /// The other tiles on which the unit can end this turn.
    pub fn reach(&self, start: &Start, traffic: &impl Traffic) -> Vec<Tile> {
        let (grid, limit) = (self.ground.map.grid(), self.pace.end_of_turn(1));
        let mut scratch = self.scratch();
        let mut search = Search::new(self, scratch.get(), *start, traffic, &Everywhere);
        search.run(&[start.at], limit);
        let most_steps = self.pace.speed.0 / self.ground.chart.cheapest_tile.0 + 1;
        let in_reach =
            |&tile: &Tile| tile != start.at && search.labels.get(grid.index(tile)) <= limit;
        let mut tiles: Vec<_> = grid.around(start.at, most_steps as u32).filter(in_reach).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// The turns needed to reach each tile, by index.
    pub fn turns_to_all(&self, start: &Start, traffic: &impl Traffic) -> Vec<Option<u16>> {
        let mut scratch = self.scratch();
        let mut search = Search::new(self, scratch.get(), *start, traffic, &Everywhere);
        search.run(&[start.at], Clock::NEVER);
        let turns = |time| u16::try_from(self.pace.turn_of(time)).unwrap_or(u16::MAX);
        let times = (0..self.ground.map.grid().area()).map(|index| search.labels.get(index));
        times.map(|time| (time < Clock::NEVER).then(|| turns(time))).collect()
    }

    fn bound(&self, goal: Goal) -> Bound<'_> {
        Bound::new(self, self.landmarks.as_deref(), goal)
    }

    /// The best of the `sources` to leave from, the way from there, and its arrival.
    fn fastest<T: Traffic>(
        &self,
        start: &Start,
        sources: &[Tile],
        traffic: &T,
        goal: Goal,
    ) -> Option<(Tile, Vec<Tile>, Clock)> {
        let (bound, mut scratch) = (self.bound(goal), self.scratch());
        let mut search = Search::new(self, scratch.get(), *start, traffic, &bound);
        search.exhaustive = !T::NOBODY || goal.radius > 0;
        search.run(sources, Clock::NEVER);
        let (source, mut way) = search.trace(sources == [start.at])?;
        self.straighten(&Start { at: source, ..*start }, traffic, &mut way);
        Some((source, way, search.arrival))
    }
}
