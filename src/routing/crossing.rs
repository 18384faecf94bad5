//! Passing through other units: a single move from one free tile to another, within one turn.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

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
    pub to: Tile,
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

    /// The earliest crossing from `from` to each free tile beyond the units next to it.
    pub(super) fn crossings(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        from: Tile,
        since: Clock,
    ) -> Vec<Crossing> {
        let mut found = Vec::new();
        for (begin, deadline) in self.chances_to_cross(since) {
            let mut reached = BTreeMap::from([(from, (begin, from))]);
            let mut pending = BinaryHeap::from([Reverse((begin, from))]);
            while let Some(Reverse((now, tile))) = pending.pop() {
                if reached[&tile].0 != now {
                    continue;
                }
                if tile != from && traffic.is_free(tile) {
                    let back = std::iter::successors(Some(tile), |tile| Some(reached[tile].1));
                    let through = back.skip(1).take_while(|&tile| tile != from).collect();
                    found.push(Crossing { from, since, through, to: tile, arrival: now });
                    continue;
                }
                for (to, price) in self.steps(tile) {
                    let open = match traffic.presence(to) {
                        Presence::Free => tile != from,
                        Presence::Passable => true,
                        Presence::Shut => false,
                    };
                    if open
                        && let Some(time) =
                            self.cross(start, traffic, (now, deadline), [tile, to], price)
                        && reached.get(&to).is_none_or(|&(known, _)| time < known)
                    {
                        reached.insert(to, (time, tile));
                        pending.push(Reverse((time, to)));
                    }
                }
            }
        }
        found
    }
}
