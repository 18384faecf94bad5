//! When a unit that follows a given way enters each tile of it.

use super::{
    ground::Ground,
    traffic::{Presence, Start, Traffic},
};
use crate::rules::{Clock, Tile};

/// The times of a way's steps, as far as it can be followed.
pub(crate) struct Timetable {
    pub times: Vec<Clock>,
    /// When the way ends, if it was followed to its end.
    pub arrival: Option<Clock>,
}

impl Ground<'_> {
    /// Follows `way` as fast as the rules allow, until it is shut. It always stops on a free tile,
    /// or aboard.
    pub fn timetable(&self, start: &Start, traffic: &impl Traffic, way: &[Tile]) -> Timetable {
        let mut times = Vec::with_capacity(way.len());
        let mut at = start.at;
        let mut now = start.time;
        let mut done = 0;
        let ends_aboard = way.last().is_some_and(|&last| traffic.takes_aboard(last));
        let presence = |index: usize| match index + 1 == way.len() && ends_aboard {
            true => Presence::Free,
            false => traffic.presence(way[index]),
        };
        while done < way.len() {
            let ahead = &way[done..];
            let occupied =
                (done..way.len()).take_while(|&index| presence(index) == Presence::Passable);
            let Some(hop) = ahead.get(..=occupied.count()) else { break };
            let landing = hop[hop.len() - 1];
            let mut follow = |(begin, deadline): (Clock, Clock)| {
                times.truncate(done);
                hop.iter().try_fold((at, begin), |(from, now), &to| {
                    let price = self.price(from, to)?;
                    let time = self.cross(start, traffic, (now, deadline), [from, to], price)?;
                    times.push(time);
                    Some((to, time))
                })
            };
            let landed = match hop.len() {
                _ if presence(done + hop.len() - 1) != Presence::Free => None,
                1 => follow((now, Clock(Clock::NEVER.0 - 1))),
                _ => self.chances_to_cross(now).find_map(follow),
            };
            let Some((_, time)) = landed else { break };
            (at, now, done) = (landing, time, done + hop.len());
        }
        times.truncate(done);
        Timetable { times, arrival: (done == way.len()).then_some(now) }
    }
}
