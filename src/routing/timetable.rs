//! When a unit that follows a given way enters each tile of it.

use super::{
    planner::Planner,
    traffic::{Presence, Start, Traffic},
};
use crate::rules::{Clock, Points, Tile};

/// The times of a way's steps, as far as it can be followed.
pub(crate) struct Timetable {
    pub times: Vec<Clock>,
    /// The listed prices of those steps, added up.
    pub cost: Points,
    /// When the way ends, if it was followed to its end.
    pub arrival: Option<Clock>,
}

impl Planner<'_> {
    /// When a unit that begins a step at `now` stands on `to`.
    #[inline]
    pub(super) fn enter(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        now: Clock,
        to: Tile,
        price: Points,
    ) -> Clock {
        let time = self.pace.after(now, start.due(now, to, price));
        if traffic.in_zone(to) { self.pace.rested(time) } else { time }
    }

    /// The listed price of the step between two tiles, if there is such a step.
    #[inline]
    pub fn price(&self, from: Tile, to: Tile) -> Option<Points> {
        Some(self.ground.step(from, self.ground.map.grid().direction(from, to)?)?.1)
    }

    /// Follows `way` as fast as the rules allow, until it is shut or the time is past `until`.
    /// It always stops on a free tile.
    pub fn timetable(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        way: &[Tile],
        until: Clock,
    ) -> Timetable {
        let until = until.min(Clock(Clock::NEVER.0 - 1));
        let mut times = Vec::with_capacity(way.len());
        let (mut at, mut now, mut cost) = (start.at, start.time, Points::ZERO);
        let mut done = 0;
        while done < way.len() {
            let ahead = &way[done..];
            let occupied = ahead.iter().take_while(|&&t| traffic.presence(t) == Presence::Passable);
            let Some(hop) = ahead.get(..=occupied.count()) else { break };
            let landing = hop[hop.len() - 1];
            let mut follow = |(begin, deadline): (Clock, Clock)| {
                times.truncate(done);
                hop.iter().try_fold((at, begin, Points::ZERO), |(from, now, paid), &to| {
                    let price = self.price(from, to)?;
                    let time =
                        self.cross(start, traffic, (now, deadline.min(until)), (to, price))?;
                    times.push(time);
                    Some((to, time, paid + price))
                })
            };
            let landed = match hop.len() {
                _ if !traffic.is_free(landing) => None,
                1 => follow((now, until)),
                _ => self.chances_to_cross(now).find_map(follow),
            };
            let Some((_, time, paid)) = landed else { break };
            (at, now, cost, done) = (landing, time, cost + paid, done + hop.len());
        }
        times.truncate(done);
        Timetable { times, cost, arrival: (done == way.len()).then_some(now) }
    }
}
