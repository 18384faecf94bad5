//! Giving and clearing orders, and passing the room that this frees on to friends.

use rustc_hash::FxHashSet;

use super::{
    draft::{Counted, Draft},
    plan::{FEW_ORDERS, OrderRequest, Planned, Way},
    priority::Movable,
    search::ScheduleSearch,
    walker::Walker,
    way::{next_leg, seek, tidied},
};
use crate::{
    rules::{Clock, OtherUnits, Tile},
    state::{FOR_GOOD, Order, Status, UnitId},
};

impl Draft<'_> {
    /// Plans these orders in turn. Each unit counts those after it as on the march already.
    pub fn give(&mut self, orders: Vec<(UnitId, OrderRequest)>) {
        self.give_moving(orders, Movable::Ordered, true);
    }

    /// [`Self::give`] for orders that are not new, and so bend no friend's line to arrive sooner.
    pub fn give_again(&mut self, orders: Vec<(UnitId, OrderRequest)>) {
        self.give_moving(orders, Movable::Ordered, false);
    }

    pub(super) fn give_moving(
        &mut self,
        orders: Vec<(UnitId, OrderRequest)>,
        movable: Movable,
        new: bool,
    ) {
        orders.iter().for_each(|&(unit, _)| self.set_pending(unit));
        let is_batch = orders.len() > 1;
        for (unit, request) in orders {
            let stops = tidied(self.at(unit), request.stops);
            self.settle(unit, &OrderRequest { stops, ..request }, movable, new);
        }
        // A friend who seemed to need the way may have turned out to be blocked itself.
        let mut blocked = if is_batch { self.changed() } else { Vec::new() };
        loop {
            blocked.retain(|&id| self.blocked_by(id).is_some());
            blocked.iter().for_each(|&id| self.improve(id));
            if blocked.iter().all(|&id| self.blocked_by(id).is_some()) {
                break;
            }
        }
    }

    pub fn clear(&mut self, unit: UnitId) {
        self.hold(unit, None, Movable::Ordered);
    }

    /// The unit's order with one more stop. The legs that it has are not searched again.
    pub fn extended(&self, unit: UnitId, to: Tile) -> OrderRequest {
        let Some(order) = self.order(unit) else { return OrderRequest::new(vec![to]) };
        let mut request = OrderRequest::new([order.stops(), vec![to]].concat());
        if order.is_promised() && !order.schedule.is_empty() {
            let (router, obstacles) =
                (self.view.router(unit), self.obstacles(unit, Counted::Standing));
            let (arrival, pauses) =
                (self.arrival(order), self.pauses(unit).contains(&order.destination));
            let start =
                next_leg(&router, order.destination, if pauses { Clock::START } else { arrival });
            let leg = seek(&router, start, &obstacles, &[to], self.view.rules().unreachable);
            if let Some(leg) = leg.filter(|leg| leg.stops == [to]).and_then(|leg| leg.way) {
                request.way = Way::Fixed([order.schedule.way(self.at(unit)), leg].concat());
            }
        }
        request
    }

    fn arrival(&self, order: &Order) -> Clock {
        let last = order.schedule.moves_after(self.view.turns_played()).last();
        last.map_or(Clock::START, |last| last.ends)
    }

    /// Improves the lines of friends whom these units held up before their orders changed.
    pub fn pass_room_on(&mut self, units: &[UnitId]) {
        let held_up = |order: &Order| order.status != Status::Promised { hindered: false };
        let mut friends: Vec<_> = self.view.ordered().iter().copied().collect();
        friends.retain(|&id| !self.is_changed(id) && self.order(id).is_some_and(held_up));
        let Some(&first) = units.first().filter(|_| !friends.is_empty()) else { return };
        let (grid, centre) = (self.view.grid(), self.at(first));
        let is_army = self.marchers() > FEW_ORDERS;
        if is_army {
            let mut freed = FxHashSet::default();
            for mover in units.iter().map(|&id| self.view.friend(id)) {
                freed.insert(mover.unit.at);
                freed
                    .extend(mover.order.iter().flat_map(|order| order.schedule.way(mover.unit.at)));
            }
            let radius = freed.iter().map(|&tile| grid.distance(tile, centre)).max().unwrap_or(0);
            friends.retain(|&id| {
                let way = self.order(id).map_or(&[][..], |order| &order.way);
                self.view.map().near_on_way(way, centre, radius).any(|tile| freed.contains(&tile))
            });
        }
        // The nearest first, as each may free the way for the next.
        friends.sort_by_key(|&id| grid.distance(self.at(id), centre));
        friends
            .into_iter()
            .take(if is_army { 2 } else { FEW_ORDERS })
            .for_each(|id| self.improve(id));
    }

    /// Plans an order again with every friend's left as it is, and keeps the better.
    pub(super) fn improve(&mut self, unit: UnitId) {
        let Some(old) = self.order(unit).cloned() else { return };
        match old.status {
            Status::Blocked(_) => {
                self.keeping_promises(|it| {
                    it.settle(unit, &OrderRequest::again(&old), Movable::Nobody, false)
                });
            }
            Status::Promised { hindered: true } => {
                let Planned::Promised(new) = self.plan(unit, &OrderRequest::again(&old)) else {
                    return;
                };
                match self.arrival(&new).cmp(&self.arrival(&old)) {
                    std::cmp::Ordering::Less => self.set(unit, Some(new)),
                    // Of two routes that tie, the one already shown is kept.
                    std::cmp::Ordering::Equal if new.status != old.status => {
                        self.set(unit, Some(Order { status: new.status, ..old }));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    /// Does some planning for an order that is not promised, unless it would displace a friend.
    pub(super) fn keeping_promises(&mut self, plan: impl FnOnce(&mut Self)) {
        let checkpoint = self.checkpoint();
        plan(self);
        if self.broke_promise_since(checkpoint) {
            self.roll_back(checkpoint);
        }
    }

    /// The other tiles to which a unit has a route of one turn.
    pub fn reach(&self, unit: UnitId) -> Vec<Tile> {
        let walker = Walker::new(self, unit, &[]);
        let within = walker.router.within(&walker.start, &walker.obstacles, 1);
        let mut tiles: Vec<_> = within.into_iter().map(|(tile, _)| tile).collect();
        if tiles.iter().all(|&tile| walker.reserved(tile, 0, FOR_GOOD).next().is_none()) {
            return tiles;
        }
        let mut search = ScheduleSearch::new(&walker, walker.outset(), None);
        (search.deadline, search.budget) = (walker.pace().end_of_turn(1), usize::MAX);
        let blocks = self.view.rules().other_units == OtherUnits::Block;
        let plainly_open = blocks.then(|| search.places_to_stay());
        let next_turn = self.view.turns_played() + 1;
        tiles.retain(|&tile| {
            let is_plain = match &plainly_open {
                Some(places) => places.contains_key(&tile),
                None => walker.reserved(tile, 0, FOR_GOOD).next().is_none(),
            };
            is_plain || {
                let mut trial = Draft::for_new_order(self.view, unit);
                trial.give(vec![(unit, OrderRequest::new(vec![tile]))]);
                trial.order(unit).and_then(|order| order.due(0)) == Some(next_turn)
            }
        });
        tiles
    }
}
