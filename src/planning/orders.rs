//! Giving and clearing orders, and what that means for friends who were held up.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    blocked::places_in_reach,
    budget::NodeBudget,
    obstacles::Counted,
    planner::Planner,
    repair::{Displaces, Repair},
    walker::Walker,
};
use crate::{
    routing::{Start, Traffic, ZoneEffect},
    rules::{Tile, Zones},
    state::{Aim, FOR_GOOD, Order, Stop, UnitId},
};

impl Planner<'_> {
    /// Plans these orders in turn. Each unit counts those after it as on the march already.
    pub fn give(&mut self, orders: Vec<(UnitId, Order)>, displaces: Displaces) {
        let blocked = self.give_standing(orders, displaces);
        self.close_up(blocked);
    }

    /// Plans orders that were given at once, such as those of a file. The shortest go first, since
    /// a long march loses less by going round.
    pub fn give_at_once(&mut self, mut orders: Vec<(UnitId, Order)>) {
        self.budget = NodeBudget::for_file();
        let grid = self.view.grid();
        orders.sort_by_key(|(unit, order)| grid.distance(self.at(*unit), order.next_stop()));
        self.give(orders, Displaces::Anybody);
    }

    /// [`Self::give`], but the units that are blocked do not close up. Returns them.
    pub fn give_standing(
        &mut self,
        orders: Vec<(UnitId, Order)>,
        displaces: Displaces,
    ) -> Vec<UnitId> {
        let rules = self.view.rules();
        let may_shut_zone = self.view.has_zones()
            && rules.zones == Zones::NoStepBetween
            && orders.iter().any(|&(unit, _)| self.view.friend(unit).order.is_none());
        let mut blocked = Repair::new(self, displaces).plan(orders);
        if may_shut_zone {
            blocked.extend(self.plan_those_shut_out());
        }
        blocked
    }

    /// Plans again the orders that led into a zone by way of a friend who now has an order.
    fn plan_those_shut_out(&mut self) -> Vec<UnitId> {
        let units: BTreeSet<_> =
            self.view.ordered().iter().copied().chain(self.changed()).collect();
        let shut_out = |unit| {
            let order = self.order(unit)?;
            let obstacles = self.obstacles(unit, Counted::Idle);
            let way = [vec![self.at(unit)], order.schedule.way(self.at(unit))].concat();
            let is_shut =
                way.windows(2).any(|step| obstacles.zone(step[0], step[1]) == ZoneEffect::Shuts);
            is_shut.then(|| (unit, order.unplanned()))
        };
        let orders = units.into_iter().filter_map(shut_out).collect();
        Repair::new(self, Displaces::Anybody).plan(orders)
    }

    /// Gives a unit an order that promises nothing, or none.
    pub fn set_unpromised(&mut self, unit: UnitId, order: Option<Order>) {
        let blocked = Repair::new(self, Displaces::Anybody).set_unpromised(unit, order);
        self.close_up(blocked);
    }

    /// Orders that send these units to a tile, or as a group to those round it.
    pub fn orders_to(&mut self, units: &[UnitId], to: Tile) -> Vec<(UnitId, Order)> {
        let starts: Vec<_> = units.iter().map(|&id| (id, self.view.friend(id).start())).collect();
        let stops = self.stops_at(&starts, to);
        stops.into_iter().map(|(unit, stop)| (unit, Order::new(stop))).collect()
    }

    /// [`Self::orders_to`], but each continues the order that its unit has. The old legs are not
    /// searched again.
    pub fn orders_on_to(
        &mut self,
        units: &[UnitId],
        to: Tile,
        pause: bool,
    ) -> Vec<(UnitId, Order)> {
        let mut old = BTreeMap::new();
        let mut starts = Vec::new();
        for &unit in units {
            let mut start = self.view.friend(unit).start();
            if let Some(order) = self.order(unit) {
                let last = order.schedule.moves_after(self.view.turns_played()).last();
                start = Start {
                    time: last.map_or(start.time, |last| last.ends),
                    ..Start::fresh(order.destination())
                };
                old.insert(unit, order.clone());
            }
            starts.push((unit, start));
        }
        let stops = self.stops_at(&starts, to);
        let extend = |(unit, stop)| {
            let Some(old) = old.get(&unit) else { return (unit, Order::new(stop)) };
            // Only the last stop can be a carrier.
            let waypoint = old.boarding_tile().map_or(*old.last_stop(), Stop::at);
            let stops = [old.waypoints(), &[Stop { pause, ..waypoint }, stop]].concat();
            let way = if old.is_promised() { old.schedule.way(self.at(unit)) } else { Vec::new() };
            (unit, Order { stops, way: way.into(), ..Order::new(stop) })
        };
        stops.into_iter().map(extend).collect()
    }

    /// A stop for each unit: aboard a carrier on the tile as far as there is room, and else on the tile
    /// or round it. The units are withdrawn.
    fn stops_at(&mut self, starts: &[(UnitId, Start)], to: Tile) -> Vec<(UnitId, Stop)> {
        starts.iter().for_each(|&(unit, _)| _ = self.withdraw(unit));
        let mut stops = Vec::new();
        let mut others = Vec::new();
        for &(unit, start) in starts {
            match self.stop_aboard(unit, to, &stops) {
                Some(stop) => stops.push((unit, stop)),
                None => others.push((unit, start)),
            }
        }
        let is_group = starts.len() > 1;
        stops.extend(self.share_places(&others, to, is_group));
        stops
    }

    /// The stop on a carrier on a tile, if one has room for the unit besides those that are bound
    /// for it already, or are about to be.
    pub fn stop_aboard(&self, unit: UnitId, to: Tile, about_to: &[(UnitId, Stop)]) -> Option<Stop> {
        let has_room = |&carrier: &UnitId| {
            let is_bound = |&&id: &&UnitId| {
                id != unit
                    && self.view.friend(id).aboard != Some(carrier)
                    && self.order(id).and_then(Order::carrier) == Some(carrier)
            };
            let bound = self.view.ordered().iter().filter(is_bound).count();
            let new = about_to.iter().filter(|(_, stop)| stop.aim == Aim::Board(carrier)).count();
            self.view.may_board(unit, carrier, bound + new)
        };
        let carrier = self
            .view
            .friends_at(to)
            .filter(|&id| self.view.friend(id).unit.capacity > 0)
            .find(has_room)?;
        Some(Stop { aim: Aim::Board(carrier), ..Stop::at(to) })
    }

    /// Tries again the blocked orders that these friends may have held up before their own
    /// changed. Those may displace anybody, so it does not matter which of two clicks came first.
    pub fn pass_room_on(&mut self, friends: &[UnitId]) {
        let mut blocked: Vec<_> = self.view.ordered().iter().copied().collect();
        blocked.retain(|&id| {
            let may_meet =
                |&friend: &UnitId| self.view.router(id).may_reach(self.at(id), self.at(friend));
            self.order(id).is_some_and(Order::is_blocked)
                && !friends.contains(&id)
                && !self.is_still_taken(id)
                && friends.iter().any(may_meet)
        });
        self.sort_foremost_first(&mut blocked);
        for unit in blocked {
            self.retry(unit, Displaces::Anybody);
        }
    }

    /// Whether another unit still has the very tile that a unit was sent to.
    fn is_still_taken(&self, unit: UnitId) -> bool {
        let Some(stop) = self.order(unit).map(Order::last_stop) else { return false };
        let is_promised_away =
            self.bound_for(unit, stop.tile).is_some_and(|id| self.is_promised(id));
        *stop == Stop::at(stop.tile)
            && (is_promised_away || !self.obstacles(unit, Counted::Idle).is_free(stop.tile))
    }

    /// The other tiles to which a unit has a route of one turn.
    pub fn reach(&self, unit: UnitId) -> Vec<Tile> {
        let walker = Walker::without_order(self, unit);
        let within =
            walker.router.within(&walker.start, &self.obstacles(unit, Counted::Standing), 1);
        let mut tiles: Vec<_> = within.into_iter().map(|(tile, _)| tile).collect();
        let is_reserved = |&tile: &Tile| self.reserved(unit, tile, 0, FOR_GOOD).next().is_some();
        if !tiles.iter().any(is_reserved) {
            return tiles;
        }
        let plainly_open = places_in_reach(&walker);
        let next_turn = self.view.turns_played() + 1;
        tiles.retain(|tile| {
            plainly_open.contains_key(tile) || {
                let mut trial = Planner::new(self.view);
                trial.begin_click(&[unit]);
                trial.give_standing(vec![(unit, Order::new(Stop::at(*tile)))], Displaces::Anybody);
                trial.order(unit).and_then(|order| order.due(0)) == Some(next_turn)
            }
        });
        tiles
    }
}
