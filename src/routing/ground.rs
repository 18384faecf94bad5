//! The map as one kind of unit finds it: which steps it can take, and how long they last.

use std::sync::Arc;

use super::{
    prices::StepPrices,
    traffic::{Start, Traffic},
};
use crate::rules::{Clock, Direction, Map, Pace, Points, Rules, Tile};

/// A map under its rules, for one movement type and speed.
pub(crate) struct Ground<'a> {
    pub(super) map: &'a Map,
    pub(super) rules: &'a Rules,
    pub(super) prices: Arc<StepPrices>,
    pub pace: Pace,
}

impl Ground<'_> {
    #[inline]
    pub fn step(&self, from: Tile, direction: Direction) -> Option<(Tile, Points)> {
        self.prices.step(self.map, self.rules, from, direction)
    }

    #[inline]
    pub fn steps(&self, from: Tile) -> impl Iterator<Item = (Tile, Points)> {
        let directions = self.map.grid().layout().directions();
        directions.filter_map(move |direction| self.step(from, direction))
    }

    /// When a unit that begins a step at `now` stands on `to`.
    #[inline]
    pub fn enter(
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
        Some(self.step(from, self.map.grid().direction(from, to)?)?.1)
    }

    pub fn can_step(&self, from: Tile, to: Tile) -> bool {
        self.price(from, to)
            .is_some_and(|price| self.pace.after(Clock::START, price) < Clock::NEVER)
    }

    /// No step takes longer, with a wait before it and the rest of a turn lost after it.
    pub(super) fn longest_step(&self) -> u64 {
        self.prices.dearest_step.0 + 2 * self.pace.speed.0
    }
}
