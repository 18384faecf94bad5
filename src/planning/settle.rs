//! Gives a unit the best order that it can have, and leaves the team's schedules free of conflict.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{
    draft::Draft,
    plan::{OrderRequest, Planned},
    priority::Movable,
};
use crate::state::{Cause, FOR_GOOD, Order, Status, UnitId};

/// After so many friends have been displaced, the rest make do, so that it comes to an end.
const MOST_DISPLACED: usize = 64;

type Displaced = VecDeque<(UnitId, OrderRequest)>;

impl Draft<'_> {
    /// Plans an order. If it is `new`, friends' lines may be bent to let it arrive sooner.
    pub(super) fn settle(
        &mut self,
        unit: UnitId,
        request: &OrderRequest,
        movable: Movable,
        new: bool,
    ) {
        let displaced = self.place(unit, request, movable, new);
        self.settle_displaced(displaced, movable);
    }

    /// Gives a unit an order that promises nothing, or none.
    pub(super) fn hold(&mut self, unit: UnitId, order: Option<Order>, movable: Movable) {
        let displaced = self.stand(unit, order);
        self.settle_displaced(displaced, movable);
    }

    fn settle_displaced(&mut self, mut displaced: Displaced, movable: Movable) {
        let mut count = 0;
        while let Some((unit, request)) = displaced.pop_front() {
            count += 1;
            let movable = if count > MOST_DISPLACED { Movable::Nobody } else { movable };
            displaced.extend(self.place(unit, &request, movable, false));
        }
    }

    fn place(
        &mut self,
        unit: UnitId,
        request: &OrderRequest,
        movable: Movable,
        new: bool,
    ) -> Displaced {
        self.set_pending(unit);
        match self.plan(unit, request) {
            Planned::Promised(order) => {
                let is_late = new && order.status == Status::Promised { hindered: true };
                if !(is_late && self.go_first_for_free(unit, &order, movable)) {
                    self.set(unit, Some(order));
                }
                Displaced::new()
            }
            Planned::Blocked(request, cause) => {
                if self.could_make_room(unit, &request, cause, movable)
                    && self.go_first(unit, &request, movable)
                {
                    return Displaced::new();
                }
                let mut order = request.order(Status::Blocked(cause));
                let is_in_the_way =
                    || self.reserved(unit, self.at(unit), 0, FOR_GOOD).next().is_some();
                if !self.skips_blocked_ways || is_in_the_way() {
                    order.iter_mut().for_each(|order| self.close_up(unit, order));
                }
                self.stand(unit, order)
            }
            Planned::NoRoute => self.stand(unit, None),
        }
    }

    /// False where it is plain that moving friends will not help, which spares the searches.
    fn could_make_room(
        &self,
        unit: UnitId,
        request: &OrderRequest,
        cause: Cause,
        movable: Movable,
    ) -> bool {
        let is_promised = |id| self.order(id).is_some_and(Order::is_promised);
        let heir = request.stops.last().and_then(|&to| self.bound_for(unit, to));
        let is_stuck = |&id: &UnitId| self.order(id).is_some_and(|order| !order.is_promised());
        match movable {
            _ if heir.is_some_and(is_promised) => false,
            Movable::Nobody => false,
            Movable::Ordered if cause == Cause::Traffic => true,
            Movable::Unpromised => {
                self.view.units().iter().any(|id| self.is_idle(*id) || is_stuck(id))
            }
            Movable::Blocked | Movable::Ordered => self.view.units().iter().any(is_stuck),
        }
    }

    /// Sets an order that does not lead to its destination. With nothing scheduled the unit makes
    /// way for friends who need its tile. If it cannot, or has no order, they are displaced.
    fn stand(&mut self, unit: UnitId, mut order: Option<Order>) -> Displaced {
        if let Some(order) = order.as_mut().filter(|order| order.schedule.is_empty()) {
            let moves = self.step_aside(unit, &FxHashSet::default());
            order.schedule = self.schedule(unit, moves.unwrap_or_default());
        }
        let stays = order.as_ref().is_none_or(|order| order.schedule.is_empty());
        self.set(unit, order);
        let needing = self.reserved(unit, self.at(unit), 0, FOR_GOOD).filter(|_| stays);
        let needing: Vec<_> = needing.map(|held| held.unit).collect();
        let displace = |friend| {
            let request = OrderRequest::again(self.order(friend)?);
            self.set_pending(friend);
            Some((friend, request))
        };
        needing.into_iter().filter_map(displace).collect()
    }
}
