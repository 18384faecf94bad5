//! The questions that the rest of the crate asks about one unit's movement.

use std::{rc::Rc, sync::Arc};

use super::{
    bound::{Bound, Goal},
    ground::Ground,
    landmarks::Landmarks,
    regions::Regions,
    scratch::ScratchPool,
    search::{Guide, Search},
    sweep::Sweeps,
    traffic::{Nobody, Start, Traffic},
};
use crate::rules::{Clock, Extras, Points, Tile};

/// How many tiles round a target are looked at for a ring of units: before any search, and once
/// the open route has proved to be shut.
const GLANCE: usize = 96;
const LONG_LOOK: usize = 768;

/// What a search for a route comes to.
pub(crate) enum Found {
    Way {
        tiles: Vec<Tile>,
        arrival: Clock,
        /// The arrival on an empty map.
        soonest: Clock,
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
#[derive(Clone)]
pub(crate) struct Router<'a> {
    pub ground: Ground<'a>,
    pub(super) scratch: &'a ScratchPool,
    pub(super) sweeps: &'a Sweeps,
    /// The dearest step that can be taken at all.
    pub(super) dearest: Points,
    pub(super) regions: Arc<Regions>,
    pub(super) landmarks: Option<Arc<Landmarks>>,
}

impl<'a> Router<'a> {
    /// The tables know nothing of these. Costs only add, so every bound still holds, but the
    /// landmarks have no times for a carrier's tile.
    pub fn with_limits(mut self, extras: Extras<'a>, team: &'a str) -> Self {
        self.ground.extras = extras;
        self.ground.team = Some(team);
        self.landmarks.take_if(|_| extras.has_carrier());
        self
    }

    /// Lets a route end on any tile for which `has_carrier_on` is true, whatever its ground.
    pub fn with_carriers(mut self, has_carrier_on: impl Fn(Tile) -> bool + 'a) -> Self {
        self.ground.has_carrier_on = Some(Rc::new(has_carrier_on));
        self
    }

    /// The router that the unit would have aboard a carrier on this tile.
    pub fn aboard_at(&self, tile: Tile) -> Self {
        let mut router = Self { landmarks: None, ..self.clone() };
        router.ground.extras.leaves = Some(tile);
        router
    }

    pub fn is_aboard_at(&self, tile: Tile) -> bool {
        self.ground.extras.leaves == Some(tile)
    }

    /// [`Self::may_reach`] for a tile that has a carrier.
    pub fn may_board(&self, from: Tile, to: Tile) -> bool {
        self.boarding(to).as_ref().unwrap_or(self).may_reach(from, to)
    }

    /// The router for a target that only a carrier there opens.
    fn boarding(&self, target: Tile) -> Option<Self> {
        Some(Self { ground: self.ground.boarding(target)?, landmarks: None, ..self.clone() })
    }

    pub fn without_extra_costs(mut self) -> Self {
        self.ground.extras.costs = [None; 2];
        self
    }

    /// False only if the terrain certainly allows no route.
    pub fn may_reach(&self, from: Tile, to: Tile) -> bool {
        let joins = |to| self.regions.joins(&self.ground, self.dearest, from, to);
        if from == to {
            true
        } else if self.ground.extras.boards == Some(to) {
            self.ground.steps_into(to).any(|(beside, _)| joins(beside))
        } else {
            joins(to) && self.ground.extras.at(to).is_some()
        }
    }

    /// Whether every step that can be taken can be taken back.
    pub fn is_two_way(&self) -> bool {
        self.regions.two_way
            && !self.ground.is_barred_anywhere()
            && !self.ground.extras.has_carrier()
    }

    /// No route between the tiles takes fewer turns.
    pub fn fewest_turns(&self, start: &Start, to: Tile) -> u64 {
        self.ground.pace.turn_of(Clock(self.least_time(start, to, 0).0 - start.time.0))
    }

    /// No route comes within `radius` steps of `target` sooner.
    pub fn least_time(&self, start: &Start, target: Tile, radius: u32) -> Clock {
        let index = self.ground.map.grid().index(start.at);
        let least = self.bound(start, Goal { target, radius }).remaining(start.at, index);
        let paid = start.carried.map_or(0, |carried| carried.paid.0);
        Clock(start.time.0 + least.saturating_sub(paid))
    }

    /// The fastest route to `target`.
    pub fn find<T: Traffic>(&self, start: &Start, traffic: &T, target: Tile) -> Found {
        if let Some(boarding) = self.boarding(target) {
            return boarding.find(start, traffic, target);
        }
        if !self.may_reach(start.at, target) {
            return Found::NoRoute;
        }
        let sealed = |budget| {
            start.at != target
                && self.scratch.with(|scratch| {
                    self.ground.is_sealed(traffic, start.at, target, budget, &mut scratch.labels)
                })
        };
        if !T::NOBODY && self.is_two_way() && sealed(GLANCE) {
            return Found::Blocked;
        }
        self.find_goal(start, traffic, Goal::tile(target), || sealed(LONG_LOOK))
    }

    /// The fastest route to any of the tiles that the terrain allows nearest to `target`.
    pub fn approach(&self, start: &Start, traffic: &impl Traffic, target: Tile) -> Found {
        let grid = self.ground.map.grid();
        let flooded = (!self.is_two_way())
            .then(|| self.arrivals(start, &Nobody, grid.tiles(), Clock::NEVER).0);
        let reachable = |&tile: &Tile| match &flooded {
            Some(times) => times[grid.index(tile)].is_some(),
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

    /// The fastest route to any tile at most `radius` steps from `target`.
    pub fn find_near(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        target: Tile,
        radius: u32,
    ) -> Found {
        let grid = self.ground.map.grid();
        if grid.distance(start.at, target) > radius
            && !grid.around(target, radius).any(|tile| self.may_reach(start.at, tile))
        {
            return Found::NoRoute;
        }
        self.find_goal(start, traffic, Goal { target, radius }, || false)
    }

    fn find_goal<T: Traffic>(
        &self,
        start: &Start,
        traffic: &T,
        goal: Goal,
        sealed: impl Fn() -> bool,
    ) -> Found {
        let Some((tiles, arrival)) = self.way(start, &Nobody, goal, || false) else {
            return Found::NoRoute;
        };
        let among_units = match T::NOBODY {
            true => Some(arrival),
            false => self.ground.timetable(start, traffic, &tiles).arrival,
        };
        if among_units == Some(arrival) {
            return Found::Way { tiles, arrival, soonest: arrival };
        }
        match self.way(start, traffic, goal, || among_units.is_none() && sealed()) {
            Some((way, time)) => Found::Way { tiles: way, arrival: time, soonest: arrival },
            None => Found::Blocked,
        }
    }

    fn way(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        goal: Goal,
        is_hopeless: impl Fn() -> bool,
    ) -> Option<(Vec<Tile>, Clock)> {
        let has_landmarks = self.landmarks.is_some();
        let swept = match goal.radius {
            0 => self.sweeps.find(
                &self.ground,
                self.scratch,
                has_landmarks,
                start,
                traffic,
                goal.target,
            ),
            _ => None,
        };
        let Some(swept) = swept else {
            if is_hopeless() {
                return None;
            }
            let (_, way, arrival) = self.fastest(start, &[start.at], traffic, goal)?;
            return Some((way, arrival));
        };
        let (mut way, arrival) = swept?;
        self.ground.tidy(start, traffic, &mut way);
        Some((way, arrival))
    }

    /// Of the `sources`, the one with least time to `target` on an empty map, that time, and the way.
    pub fn closest(&self, sources: &[Tile], target: Tile) -> Option<(Tile, Vec<Tile>, Clock)> {
        if let Some(boarding) = self.boarding(target) {
            return boarding.closest(sources, target);
        }
        let mut sources = sources.to_vec();
        sources.retain(|&tile| self.may_reach(tile, target));
        self.fastest(&Start::fresh(*sources.first()?), &sources, &Nobody, Goal::tile(target))
    }

    fn bound(&self, start: &Start, goal: Goal) -> Bound<'_> {
        Bound::new(&self.ground, self.landmarks.as_deref(), goal, start.time)
    }

    /// The best of the `sources` to leave from, the way from there, and its arrival.
    fn fastest<T: Traffic>(
        &self,
        start: &Start,
        sources: &[Tile],
        traffic: &T,
        goal: Goal,
    ) -> Option<(Tile, Vec<Tile>, Clock)> {
        let bound = self.bound(start, goal);
        let (source, mut way, arrival) = self.scratch.with(|scratch| {
            let mut search = Search::new(&self.ground, scratch, *start, traffic, &bound);
            search.exhaustive = !T::NOBODY
                || self.ground.extras.has_carrier()
                || goal.radius > 0
                || self.ground.map.links().next().is_some();
            search.run(sources);
            let (source, way) = search.trace(sources == [start.at])?;
            Some((source, way, search.arrival))
        })?;
        self.ground.tidy(&Start { at: source, ..*start }, traffic, &mut way);
        Some((source, way, arrival))
    }
}
