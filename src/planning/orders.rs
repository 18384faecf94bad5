//! Giving and clearing orders, and what that means for friends who were held up.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    arrivals::Arrivals,
    blocked::places_in_reach,
    budget::NodeBudget,
    obstacles::Counted,
    planner::Planner,
    repair::{Displaces, Repair},
    walker::Walker,
    way::could_end,
};
use crate::{
    routing::{Found, Nobody, Start, Traffic, ZoneEffect},
    rules::{Tile, Unreachable, Zones},
    state::{Aim, FOR_GOOD, Leg, Order, UnitId},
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
        orders.sort_by_key(|(unit, order)| grid.distance(self.at(*unit), order.next_end()));
        self.give(orders, Displaces::Anybody);
    }

    /// [`Self::give`], but the units that are blocked do not close up. Returns them.
    pub fn give_standing(
        &mut self,
        orders: Vec<(UnitId, Order)>,
        displaces: Displaces,
    ) -> Vec<UnitId> {
        Repair::new(self, displaces).plan(orders)
    }

    /// Under `NoStepBetween` an idle friend opens a way into a zone. Counts the friends that were
    /// idle until this planner gave them an order.
    pub(super) fn zone_openers_lost(&self) -> usize {
        if !(self.view.rules().zones == Zones::NoStepBetween && self.view.has_zones()) {
            return 0;
        }
        let was_idle = |&id: &UnitId| self.view.friend(id).order.is_none();
        self.changed().into_iter().filter(was_idle).filter(|&id| self.order(id).is_some()).count()
    }

    /// The units whose schedules have a step that a zone now shuts.
    pub(super) fn shut_out_of_zones(&self) -> BTreeSet<UnitId> {
        let is_shut_out = |&unit: &UnitId| {
            let Some(order) = self.order(unit) else { return false };
            let obstacles = self.obstacles(unit, Counted::Idle);
            let way = [vec![self.at(unit)], order.schedule.way(self.at(unit))].concat();
            way.windows(2).any(|step| obstacles.zone(step[0], step[1]) == ZoneEffect::Shuts)
        };
        self.view.ordered().iter().copied().chain(self.changed()).filter(is_shut_out).collect()
    }

    /// Gives a unit an order that promises nothing, or none.
    pub fn set_unpromised(&mut self, unit: UnitId, order: Option<Order>) {
        let blocked = Repair::new(self, Displaces::Anybody).set_unpromised(unit, order);
        self.close_up(blocked);
    }

    /// Orders that send these units to a tile, or as a group to those round it.
    pub fn orders_to(&mut self, units: &[UnitId], to: Tile) -> Vec<(UnitId, Order)> {
        let starts: Vec<_> = units.iter().map(|&id| (id, self.view.friend(id).start())).collect();
        let legs = self.legs_to(&starts, to);
        legs.into_iter().map(|(unit, leg)| (unit, Order::new(leg))).collect()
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
        let new_legs = self.legs_to(&starts, to);
        let extend = |(unit, leg)| {
            let Some(old) = old.remove(&unit) else { return (unit, Order::new(leg)) };
            let way = if old.is_promised() { old.schedule.way(self.at(unit)) } else { Vec::new() };
            let mut legs = old.legs;
            legs.last_mut().into_iter().for_each(|last| last.pause = pause);
            legs.push(leg);
            (unit, Order { way: way.into(), ..Order::of(legs) })
        };
        new_legs.into_iter().map(extend).collect()
    }

    /// A leg for each unit: aboard a carrier on the tile, or else to the tile or round it. The units
    /// are withdrawn.
    fn legs_to(&mut self, starts: &[(UnitId, Start)], to: Tile) -> Vec<(UnitId, Leg)> {
        starts.iter().for_each(|&(unit, _)| _ = self.withdraw(unit));
        let mut legs = self.legs_aboard(starts, to);
        let aboard: BTreeSet<_> = legs.iter().map(|&(unit, _)| unit).collect();
        let mut others = starts.to_vec();
        others.retain(|(unit, _)| !aboard.contains(unit));
        legs.extend(self.share_places(&others, to, starts.len() > 1));
        legs
    }

    /// Whether the terrain would let a leg to a tile stand, from where the unit is or `after` another.
    pub fn may_be_sent(&self, unit: UnitId, after: Option<&Leg>, to: Tile) -> bool {
        let mover = self.view.friend(unit);
        let router = self.view.router(unit).without_extra_costs();
        let leg = self.leg_to(unit, to);
        let is_aboard = after.map_or(mover.aboard, Leg::carrier).is_some();
        let start = after.map_or(mover.start(), |leg| Start::fresh(leg.end));
        let is_found = || matches!(router.find(&start, &Nobody, to), Found::Way { .. });
        self.view.rules().unreachable == Unreachable::Approach
            || (is_aboard || leg.carrier().is_some()) && could_end(&router, &leg)
            || router.may_reach(start.at, to) && (router.is_two_way() || is_found())
    }

    /// Tries again the blocked orders that these friends may have held up before their own
    /// changed. Those may displace anybody, so it does not matter which of two clicks came first.
    pub fn pass_room_on(&mut self, friends: &[UnitId]) {
        let changed = self.changed().into_iter().filter(|id| self.view.ordered().contains(id));
        let mut blocked: Vec<_> = self.view.waiting().iter().copied().chain(changed).collect();
        blocked.retain(|&id| {
            !friends.contains(&id)
                && friends.iter().any(|&friend| self.may_have_held_up(friend, id))
                && !self.is_still_taken(id)
        });
        blocked.sort_unstable();
        blocked.dedup();
        self.sort_foremost_first(&mut blocked);
        for unit in blocked {
            self.retry(unit, Displaces::Anybody);
        }
    }

    /// Whether a unit is blocked, and a friend's old order may be why.
    fn may_have_held_up(&self, friend: UnitId, unit: UnitId) -> bool {
        let Some(order) = self.order(unit).filter(|order| order.is_blocked()) else { return false };
        let [at, there] = [unit, friend].map(|id| self.at(id));
        if let ([_], Some(path)) = (&order.legs[..], order.path())
            && self.view.map().link_table().is_empty()
        {
            let march = self.view.friend(friend).order.as_ref().map_or(0, |it| it.schedule.len());
            return self.view.grid().distance(at, there) as usize <= path.len() + march + 1;
        }
        self.view.router(unit).may_reach(at, there)
    }

    /// Whether another unit still has the very tile that a unit was sent to.
    fn is_still_taken(&self, unit: UnitId) -> bool {
        let Some(leg) = self.order(unit).map(Order::end_leg) else { return false };
        let is_promised_away = self.bound_for(unit, leg.end).is_some_and(|id| self.is_promised(id));
        matches!(leg.aim, Aim::Exact | Aim::Path { onto: None, .. })
            && leg.end == leg.target
            && (is_promised_away || !self.obstacles(unit, Counted::Idle).is_free(leg.end))
    }

    /// The other tiles to which a unit has a route of one turn.
    pub fn reach(&self, unit: UnitId) -> Vec<Tile> {
        let walker = Walker::without_order(self, unit);
        let within = Arrivals::new(self, unit, walker.start, Counted::Standing).within(1);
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
                trial.give_standing(
                    vec![(unit, Order::new(self.leg_to(unit, *tile)))],
                    Displaces::Anybody,
                );
                trial.order(unit).and_then(|order| order.due(0)) == Some(next_turn)
            }
        });
        tiles
    }
}
