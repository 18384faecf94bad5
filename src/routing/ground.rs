//! The map as one kind of unit finds it: which steps it can take, and how long they last.

use std::{rc::Rc, sync::Arc};

use super::{
    prices::StepPrices,
    traffic::{Start, Traffic, ZoneEffect},
};
use crate::rules::{
    Clock, Direction, ExtraCosts, Extras, Grid, Layout, Map, Pace, Points, Rules, Shortfall, Tile,
    price_link, price_step,
};

/// A map under its rules, for one movement type and speed.
#[derive(Clone)]
pub(crate) struct Ground<'a> {
    pub(super) map: &'a Map,
    pub(super) rules: &'a Rules,
    pub(super) prices: Arc<StepPrices>,
    pub(super) extras: Extras<'a>,
    /// `None` in the tables, which take every team's links for open.
    pub(super) team: Option<&'a str>,
    /// Whether a tile has a carrier that takes the unit. A step onto one is a last step, so
    /// [`Self::price`] knows of it, and [`Self::steps`] lists only that of `extras.boards`.
    pub(super) has_carrier_on: Option<Rc<dyn Fn(Tile) -> bool + 'a>>,
    pub pace: Pace,
}

impl Ground<'_> {
    pub fn grid(&self) -> &Grid {
        self.map.grid()
    }

    /// Whether the unit can be on a tile's ground without a carrier.
    pub fn has_footing(&self, tile: Tile) -> bool {
        self.map.terrain().tile_cost(self.prices.movement, self.map.id_at(tile)).is_some()
    }

    /// The same ground with the steps onto a tile open, if only a carrier there opens them.
    pub(super) fn boarding(&self, tile: Tile) -> Option<Self> {
        let has_carrier_on = self.has_carrier_on.as_ref()?;
        if !self.map.grid().contains(tile) || self.has_footing(tile) || !has_carrier_on(tile) {
            return None;
        }
        let extras = Extras { boards: Some(tile), ..self.extras };
        Some(Self { extras, has_carrier_on: None, ..self.clone() })
    }

    #[inline]
    pub fn step(&self, from: Tile, direction: Direction) -> Option<(Tile, Points)> {
        let listed = || self.prices.step(self.map, self.rules, from, direction);
        if !self.extras.may_be_near(from) {
            return listed();
        }
        if !self.has_shut_corners()
            && self.extras.leaves != Some(from)
            && self.extras.boards.is_none()
        {
            let (to, price) = listed()?;
            let extra = self.extras.at(to)?;
            return Some((to, if price.is_turn() { price } else { price + extra }));
        }
        if !self.can_stand(from) {
            return None;
        }
        price_step(self.map, self.rules, (self.prices.movement, self.extras), from, direction)
    }

    /// Whether a tile that extra costs shut also shuts the diagonals past it.
    #[inline]
    pub(super) fn has_shut_corners(&self) -> bool {
        !self.rules.cut_corners
            && self.grid().layout() == Layout::Square8
            && self.extra_costs().any(|it| it.shuts_any)
    }

    fn can_stand(&self, tile: Tile) -> bool {
        self.has_footing(tile) || self.extras.leaves == Some(tile)
    }

    #[inline]
    pub fn steps(&self, from: Tile) -> impl Iterator<Item = (Tile, Points)> {
        let directions = self.map.grid().layout().directions();
        directions.filter_map(move |direction| self.step(from, direction)).chain(self.links(from))
    }

    #[inline]
    pub fn links(&self, from: Tile) -> impl Iterator<Item = (Tile, Points)> {
        self.map.link_table().exits(from).filter_map(move |to| Some((to, self.link(from, to)?)))
    }

    fn link(&self, from: Tile, to: Tile) -> Option<Points> {
        let link = self.map.link_table().get(from, to)?;
        if !self.can_stand(from) || self.team.is_some_and(|team| !link.is_for_team(team)) {
            return None;
        }
        price_link(self.map, (self.prices.movement, self.extras), from, to)
    }

    /// The tiles from which a step leads to this one, and its price.
    pub fn steps_into(&self, to: Tile) -> impl Iterator<Item = (Tile, Points)> {
        let grid = self.map.grid();
        let beside = grid.layout().directions().filter_map(move |direction| {
            let from = grid.neighbour(to, direction)?;
            Some((from, self.step(from, direction.opposite())?.1))
        });
        let entrances = self.map.link_table().entrances(to);
        beside.chain(entrances.filter_map(move |from| Some((from, self.link(from, to)?))))
    }

    pub fn extra_costs(&self) -> impl Iterator<Item = &ExtraCosts> {
        self.extras.iter()
    }

    /// Every price is a multiple of this.
    pub(super) fn measure(&self) -> Points {
        self.extras.iter().fold(self.prices.measure, |all, it| all.common_measure(it.measure))
    }

    /// Whether extra costs or a link for one team may shut a way that the terrain leaves open.
    pub(super) fn is_barred_anywhere(&self) -> bool {
        self.extras.iter().any(|it| it.shuts_any || self.pace.shortfall == Shortfall::Wait)
            || self.map.link_table().has_any_for_a_team()
    }

    /// Whether a route takes as long whenever in a turn it begins.
    pub(super) fn ignores_turns(&self) -> bool {
        self.pace.shortfall == Shortfall::Carry && !self.prices.has_turn_rule
    }

    /// When a unit that begins a step at `now` stands on `to`.
    #[inline]
    pub fn enter(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        now: Clock,
        [from, to]: [Tile; 2],
        price: Points,
    ) -> Clock {
        self.after_zone(traffic, [from, to], self.pace.after(now, start.due(now, to, price)))
    }

    /// When a step ends that would do so at `time` if there were no zones.
    #[inline]
    pub(super) fn after_zone(
        &self,
        traffic: &impl Traffic,
        [from, to]: [Tile; 2],
        time: Clock,
    ) -> Clock {
        match traffic.zone(from, to) {
            ZoneEffect::None => time,
            ZoneEffect::EndsTurn => self.pace.rested(time),
            ZoneEffect::Shuts => Clock::NEVER,
        }
    }

    /// The listed price of the step between two tiles, if there is such a step.
    #[inline]
    pub fn price(&self, from: Tile, to: Tile) -> Option<Points> {
        let price = match self.map.grid().direction(from, to) {
            Some(direction) => self.step(from, direction).map(|(_, price)| price),
            None => self.link(from, to),
        };
        price.or_else(|| self.boarding(to)?.price(from, to))
    }

    /// The price that a step would have if a carrier were on the tile that it leads to.
    pub fn price_aboard(&self, from: Tile, to: Tile) -> Option<Points> {
        let extras = Extras { boards: Some(to), ..self.extras };
        Self { extras, has_carrier_on: None, ..self.clone() }.price(from, to)
    }

    pub fn can_step(&self, from: Tile, to: Tile) -> bool {
        self.price(from, to)
            .is_some_and(|price| self.pace.after(Clock::START, price) < Clock::NEVER)
    }

    /// No step takes longer, with a wait before it and the rest of a turn lost after it.
    pub(super) fn longest_step(&self) -> u64 {
        let extra: Points = self.extras.iter().map(|it| it.dearest).sum();
        self.prices.dearest_step.0 + extra.0 + 2 * self.pace.speed.0
    }
}
