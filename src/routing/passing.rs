//! How the search passes other units. No turn may end on an occupied tile, so such a tile has no label,
//! and is queued once for each turn in which it is entered with more points left than before.

use super::{
    frontier::Entry,
    marks::Mark,
    search::{Guide, Search},
    traffic::Traffic,
};
use crate::rules::{Clock, Points, Tile};

impl<T: Traffic, G: Guide> Search<'_, T, G> {
    /// Steps onto an occupied tile, if points are then left before the turn ends at `deadline`.
    pub(super) fn pass(
        &mut self,
        [from, to]: [Tile; 2],
        (now, deadline): (Clock, Clock),
        price: Points,
    ) {
        let pace = self.ground.pace;
        let index = self.ground.grid().index(to);
        let time = pace.after(now, self.start.due(now, to, price));
        let is_beaten = |turns_ago: u64| {
            let earlier = deadline.0.checked_sub(turns_ago * pace.speed.0);
            let known = earlier.and_then(|end| self.passed.get(&(index, Clock(end))));
            known.is_some_and(|known| known.0 + turns_ago * pace.speed.0 <= time.0)
        };
        if time >= deadline || is_beaten(0) || is_beaten(1) {
            return;
        }
        if self.ground.after_zone(self.traffic, [from, to], time) == time {
            self.passed.insert((index, deadline), time);
            let estimate = Clock(time.0 + self.guide.remaining(to, index));
            self.queue.push(Entry { estimate, time, tile: to, onward: 0, is_passed: true });
        }
    }

    /// Goes on from an occupied tile within the same turn.
    #[inline(never)]
    pub(super) fn pass_on(&mut self, from: Tile, now: Clock) {
        let ground = self.ground;
        let deadline = ground.pace.rested(now);
        for (to, price) in ground.steps(from) {
            let index = ground.grid().index(to);
            if self.labels.get(index) <= now {
                continue;
            }
            match self.marks.get(ground, self.traffic, to, index) {
                Mark::Shut => {}
                Mark::Passable => self.pass([from, to], (now, deadline), price),
                _ => {
                    let time =
                        ground.cross(&self.start, self.traffic, (now, deadline), [from, to], price);
                    self.improve(to, index, time.unwrap_or(Clock::NEVER));
                }
            }
        }
    }
}
