//! Which carrier an order leads aboard, and whether that has a place for the unit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{obstacles::Counted, planner::Planner};
use crate::{
    routing::{Nobody, Start, Traffic},
    rules::Tile,
    state::{Aim, Cause, Leg, Order, Room, UnitId},
};

impl Planner<'_> {
    /// Why a leg cannot end aboard its carrier now. `None` if it can, or has no carrier.
    pub(super) fn why_not_board(&self, unit: UnitId, leg: &Leg) -> Option<Cause> {
        let carrier = leg.carrier()?;
        let promised = self.boarders(carrier, unit).filter(|order| order.is_promised()).count();
        let is_own = self.view.friend(unit).aboard == Some(carrier);
        let is_there = || match is_own {
            true => self.at(unit) == leg.target,
            false => {
                self.view.friend(carrier).stands_on() == Some(leg.target)
                    && !self.will_be_inside(carrier, unit)
            }
        };
        match self.view.room_aboard(carrier, promised, unit) {
            Room::Free if is_there() => None,
            Room::Full if is_there() => Some(Cause::CarrierFull),
            Room::Free | Room::Full | Room::Unfit => Some(Cause::CarrierAway),
        }
    }

    /// Whether promised orders lead `guest` aboard `host`, or aboard a carrier that is bound for `host`.
    fn will_be_inside(&self, guest: UnitId, host: UnitId) -> bool {
        let mut chain = vec![guest];
        while let Some(&last) = chain.last()
            && let Some(order) = self.order(last)
            && let Some(next) = order.end_leg().carrier()
            && order.is_promised()
            && !self.has_lost_carrier(last, order)
            && !chain.contains(&next)
        {
            chain.push(next);
        }
        chain[1..].contains(&host)
    }

    /// Whether a unit that is sent to a tile would have a place on a carrier there.
    pub fn has_room_at(&self, unit: UnitId, tile: Tile) -> bool {
        let has_room =
            |carrier| self.why_not_board(unit, &Leg::new(tile, Aim::Board(carrier))).is_none();
        self.view.has_carriers() && self.view.carriers_for(unit, tile).any(has_room)
    }

    /// Whether an order leads aboard a carrier that is gone, or will never take the unit.
    pub(super) fn has_lost_carrier(&self, unit: UnitId, order: &Order) -> bool {
        let is_unfit = |(carrier, _)| self.view.room_aboard(carrier, 0, unit) == Room::Unfit;
        order.boards().is_some_and(is_unfit)
    }

    /// The orders of the friends but `unit` who are bound for a carrier, and not aboard it yet.
    fn boarders(&self, carrier: UnitId, unit: UnitId) -> impl Iterator<Item = &Order> {
        let others = self.may_be_boarding(carrier).filter(move |&id| id != unit);
        let ashore = others.filter(move |&id| self.view.friend(id).aboard != Some(carrier));
        let orders = ashore.filter_map(|id| self.order(id));
        orders.filter(move |order| order.end_leg().carrier() == Some(carrier))
    }

    /// The order with a place for the unit to wait at, while its carrier is out of its reach: the
    /// nearest to where it last could have boarded. So it does not run along the shore after a ship.
    pub(super) fn waiting_for_carrier(&self, unit: UnitId, mut order: Order) -> Order {
        let last = order.planned_legs().len() - 1;
        let from = last.checked_sub(1).map_or(self.at(unit), |index| order.legs[index].end);
        let leg = &mut order.legs[last];
        if let Aim::Board(_) = leg.aim {
            let shore = self.view.router(unit).approach(&Start::fresh(from), &Nobody, leg.end);
            leg.end = shore.last_tile().unwrap_or(from);
        }
        order
    }

    /// The leg of one unit that is sent to a tile, which is aboard any carrier there.
    pub fn leg_to(&self, unit: UnitId, to: Tile) -> Leg {
        let start = self.view.friend(unit).start();
        let aboard = self.legs_aboard(&[(unit, start)], to).pop();
        aboard.map_or(Leg::to(to), |(_, leg)| leg)
    }

    /// A leg for each of these units that goes aboard when they are sent to a tile, the nearest
    /// first. They fill the carriers on it, and a group then those beside it. The others wait for
    /// room, unless they can do without a carrier there.
    pub(super) fn legs_aboard(&self, starts: &[(UnitId, Start)], to: Tile) -> Vec<(UnitId, Leg)> {
        let view = self.view;
        let mut fit = starts.to_vec();
        fit.retain(|&(unit, _)| {
            self.own_carrier_on(unit, to).or(view.carriers_for(unit, to).next()).is_some()
        });
        if fit.is_empty() {
            return Vec::new();
        }
        fit.sort_by_key(|&(unit, start)| (view.grid().distance(start.at, to), unit));
        let group: FxHashSet<_> = starts.iter().map(|&(unit, _)| unit).collect();
        let berths = self.berths(to, &group);
        let mut taken = FxHashMap::default();
        let mut legs = Vec::new();
        for (unit, start) in fit {
            let router = view.router(unit);
            let in_reach =
                berths.iter().filter(|&&tile| tile == to || router.may_board(start.at, tile));
            let carriers = in_reach.flat_map(|&tile| view.carriers_for(unit, tile));
            let mut staying = carriers.filter(|id| self.at(*id) == to || !group.contains(id));
            let with_room = || {
                staying.find(|&carrier| {
                    let bound = || self.boarders(carrier, unit).count();
                    let taken = taken.entry(carrier).or_insert_with(bound);
                    let has_room = view.room_aboard(carrier, *taken, unit) == Room::Free;
                    *taken += usize::from(has_room);
                    has_room
                })
            };
            let needs_no_carrier = router.ground.has_footing(to)
                && (group.len() > 1 || self.obstacles(unit, Counted::Standing).is_free(to));
            let to_wait_for = || view.carriers_for(unit, to).next().filter(|_| !needs_no_carrier);
            if let Some(carrier) =
                self.own_carrier_on(unit, to).or_else(with_room).or_else(to_wait_for)
            {
                legs.push((unit, Leg::new(self.at(carrier), Aim::Board(carrier))));
            }
        }
        legs
    }

    fn own_carrier_on(&self, unit: UnitId, tile: Tile) -> Option<UnitId> {
        self.view.friend(unit).aboard.filter(|_| self.at(unit) == tile)
    }

    /// A tile, the tiles beside it that have a friend's carrier, those beside them, and so on, but
    /// no more than a `group` has units.
    fn berths(&self, first: Tile, group: &FxHashSet<UnitId>) -> Vec<Tile> {
        let view = self.view;
        let has_carrier = |tile| view.friends_at(tile).any(|id| view.friend(id).unit.capacity > 0);
        let mut berths = vec![first];
        let mut seen = FxHashSet::from_iter([first]);
        let mut done = 0;
        while let Some(&tile) = berths.get(done).filter(|_| berths.len() < group.len()) {
            let beside = view.grid().neighbours(tile);
            berths.extend(beside.filter(|&tile| has_carrier(tile) && seen.insert(tile)));
            done += 1;
        }
        berths
    }
}
