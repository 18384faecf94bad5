//! Passing through other units: a single move from one free tile to another, within one turn.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ground::Ground,
    traffic::{Presence, Start, Traffic},
};
use crate::rules::{Clock, Points, Tile};

pub(super) struct Crossing {
    pub from: Tile,
    /// When the unit stood on `from`.
    pub since: Clock,
    /// The occupied tiles, last first.
    pub through: Vec<Tile>,
    pub arrival: Clock,
}

impl Ground<'_> {
    /// The times at which a unit that has stood since `now` might begin a crossing, each with
    /// the end of that turn: at once, or with the next turn's full points.
    pub(super) fn chances_to_cross(&self, now: Clock) -> impl Iterator<Item = (Clock, Clock)> {
        let pace = self.pace;
        let rested = self.pace.rested(now);
        let begins = [Some(now), (rested != now).then_some(rested)];
        begins
            .into_iter()
            .flatten()
            .map(move |begin| (begin, Clock(begin.0 + pace.in_hand(begin).0)))
    }

    /// One step of a crossing, if it can be taken before the turn ends at `deadline`.
    pub(super) fn cross(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        (now, deadline): (Clock, Clock),
        step: [Tile; 2],
        price: Points,
    ) -> Option<Clock> {
        Some(self.enter(start, traffic, now, step, price)).filter(|&time| time <= deadline)
    }

    /// The free tiles from which one move could end on a tile: those beside it, and those beside the
    /// units that the move could pass.
    pub(super) fn last_stops_before(&self, traffic: &impl Traffic, to: Tile) -> Vec<Tile> {
        let mut stops = Vec::new();
        let mut seen = FxHashSet::from_iter([to]);
        let mut ring = vec![to];
        let mut steps_left = self.pace.speed.0 / self.prices.cheapest_step().0 + 2;
        while !ring.is_empty() && steps_left > 0 {
            let steps = ring.iter().flat_map(|&tile| self.steps_into(tile));
            ring = steps.map(|(from, _)| from).filter(|&from| seen.insert(from)).collect();
            stops.extend(ring.iter().filter(|&&tile| traffic.is_free(tile)));
            ring.retain(|&tile| traffic.presence(tile) == Presence::Passable);
            steps_left -= 1;
        }
        stops
    }

    /// The earliest move through other units from one free tile to another.
    pub(super) fn crossing(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        (from, since): (Tile, Clock),
        goal: Tile,
    ) -> Option<Crossing> {
        self.chances_to_cross(since).find_map(|(begin, deadline)| {
            let mut reached = FxHashMap::from_iter([(from, (begin, from))]);
            let mut pending = BinaryHeap::from([Reverse((begin, from))]);
            while let Some(Reverse((now, tile))) = pending.pop() {
                if tile == goal {
                    let back = std::iter::successors(Some(tile), |tile| Some(reached[tile].1));
                    let through = back.skip(1).take_while(|&tile| tile != from).collect();
                    return Some(Crossing { from, since, through, arrival: now });
                }
                if reached[&tile].0 != now {
                    continue;
                }
                for (to, price) in self.steps(tile) {
                    let is_open = if to == goal {
                        tile != from
                    } else {
                        traffic.presence(to) == Presence::Passable
                    };
                    if is_open
                        && let Some(time) =
                            self.cross(start, traffic, (now, deadline), [tile, to], price)
                        && reached.get(&to).is_none_or(|&(known, _)| time < known)
                    {
                        reached.insert(to, (time, tile));
                        pending.push(Reverse((time, to)));
                    }
                }
            }
            None
        })
    }
}
