//! How soon a unit could be anywhere, past the units that stand still. Every question about that is a
//! reading of this flood, which follows the rules that an order is planned by.

use std::collections::BTreeSet;

use super::{
    obstacles::{Counted, Obstacles},
    planner::Planner,
};
use crate::{
    routing::{Flood, Start},
    rules::{Clock, Tile, next_to},
    state::{Avoids, UnitId},
};

pub(crate) struct Arrivals<'a> {
    planner: &'a Planner<'a>,
    unit: UnitId,
    /// The flood past every rival that is known of.
    sure: Flood<'a, Obstacles<'a>>,
    /// The flood of a unit that goes to look whether remembered rivals are still there. As with an
    /// order, it counts only where the other never arrives.
    looking: Option<Flood<'a, Obstacles<'a>>>,
}

impl<'a> Arrivals<'a> {
    pub fn new(planner: &'a Planner<'a>, unit: UnitId, start: Start, counted: Counted) -> Self {
        let router = planner.view.router(unit);
        let obstacles = || planner.obstacles(unit, counted);
        let now = planner.view.turns_played();
        let looking = || Flood::new(router.clone(), start, obstacles().avoiding(Avoids::Seen, now));
        let looking = planner.view.remembers_rival_from_before(now).then(looking);
        Self { planner, unit, sure: Flood::new(router, start, obstacles()), looking }
    }

    /// The turns that it takes until a time. None have to pass for the tile on which the unit stands.
    pub fn turns(&self, time: Clock) -> u64 {
        if time == self.sure.start.time { 0 } else { self.sure.router.ground.pace.turn_of(time) }
    }

    /// When the unit can be at most `radius` steps from a tile, if that is by `limit`. With no radius
    /// it may be aboard a carrier there.
    pub fn time_near(&mut self, target: Tile, radius: u32, limit: Clock) -> Option<Clock> {
        let (planner, unit) = (self.planner, self.unit);
        let time = |flood: &mut Flood<Obstacles>, limit| {
            let boards = radius == 0
                && target != flood.start.at
                && planner.has_room_at(unit, target)
                && flood.traffic.may_share_with_rivals(target);
            if boards {
                flood.time_aboard(target, limit)
            } else {
                flood.time_near(target, radius, limit)
            }
        };
        if let Some(time) = time(&mut self.sure, limit) {
            return Some(time);
        }
        let guess = time(self.looking.as_mut()?, limit)?;
        time(&mut self.sure, Clock::NEVER).is_none().then_some(guess)
    }

    /// [`Self::time_near`] with no radius, for a flood that has come as far as `limit`.
    #[inline]
    fn time_at(&mut self, tile: Tile, limit: Clock) -> Option<Clock> {
        let is_decided = self.looking.is_none() && !self.planner.view.has_carriers();
        match self.sure.known_time(tile, limit) {
            None if !is_decided => self.time_near(tile, 0, limit),
            time => time,
        }
    }

    /// Each other tile that the unit can be on by the end of so many turns, in order, and when.
    pub fn within(mut self, turns: u64) -> Vec<(Tile, Clock)> {
        let limit = self.sure.router.ground.pace.end_of_turn(turns);
        // Fewer rivals never make a way longer, so the unit that looks gets at least as far.
        let widest = self.looking.as_mut().unwrap_or(&mut self.sure);
        widest.keep_tiles();
        widest.advance(limit);
        let mut tiles = widest.tiles();
        self.sure.advance(limit);
        if self.planner.view.has_carriers() {
            tiles.extend(self.friends_beside(&tiles));
            tiles.sort_unstable();
            tiles.dedup();
        }
        let at = self.sure.start.at;
        let others = tiles.into_iter().filter(|&tile| tile != at);
        others.filter_map(|tile| Some((tile, self.time_at(tile, limit)?))).collect()
    }

    /// The occupied tiles that a move from one of these could come to.
    fn friends_beside(&self, tiles: &[Tile]) -> BTreeSet<Tile> {
        let view = self.planner.view;
        let may_have_link = !view.map().link_table().is_empty();
        let mut pending = tiles.to_vec();
        pending.retain(|&tile| may_have_link || !view.is_quiet(tile));
        let mut occupied = BTreeSet::new();
        while let Some(tile) = pending.pop() {
            let beside = next_to(view.map(), tile);
            pending.extend(beside.filter(|&near| view.has_anybody(near) && occupied.insert(near)));
        }
        occupied
    }

    /// The arrival at each tile of the map, by index.
    pub fn everywhere(&mut self) -> Vec<Option<Clock>> {
        self.sure.advance(Clock::NEVER);
        self.planner.view.grid().tiles().map(|tile| self.time_at(tile, Clock::NEVER)).collect()
    }

    /// The index of the first of the `targets` that the unit can be near soonest, and when that is.
    pub fn nearest(&mut self, targets: &[Tile], radius: u32) -> Option<(usize, Clock)> {
        let Flood { router, start, .. } = &self.sure;
        let grid = router.ground.grid();
        let is_in_reach = |target| match radius {
            0 => router.may_board(start.at, target),
            _ => grid.around(target, radius).any(|tile| router.may_reach(start.at, tile)),
        };
        let bound = |(index, &target): (usize, &Tile)| {
            let may_arrive = grid.contains(target) && is_in_reach(target);
            may_arrive.then(|| (router.least_time(start, target, radius.max(1)), index))
        };
        let mut bounds: Vec<_> = targets.iter().enumerate().filter_map(bound).collect();
        bounds.sort_unstable();
        let mut limit = bounds.first()?.0;
        loop {
            self.sure.advance(limit);
            self.looking.iter_mut().for_each(|flood| flood.advance(limit));
            if self.sure.is_spent() && self.looking.as_ref().is_none_or(Flood::is_spent) {
                limit = Clock::NEVER;
            }
            let near_enough = bounds.iter().take_while(|&&(least, _)| least <= limit);
            let time = |&(_, index): &(_, usize)| {
                Some((self.time_near(targets[index], radius, limit)?, index))
            };
            match near_enough.filter_map(time).min() {
                Some((time, index)) => return Some((index, time)),
                None if limit == Clock::NEVER => return None,
                None => limit = self.sure.later_limit(limit),
            }
        }
    }
}
