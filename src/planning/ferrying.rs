//! The orders of a crossing, and when each of their waits is over.

use serde::{Deserialize, Serialize};

use super::planner::Planner;
use crate::{
    rules::Tile,
    state::{Aim, Cause, Leg, Order, Status, UnitId},
};

/// How some units get to a tile by carrier. [`Game::crossings`](crate::Game::crossings) finds one, and
/// [`Command::Cross`](crate::Command::Cross) orders it. `U` is how units are named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crossing<U = UnitId> {
    /// The unit that takes them.
    pub carrier: U,
    /// The units that it takes. Some may be aboard already.
    pub passengers: Vec<U>,
    /// Where they wait for it.
    pub shore: Tile,
    /// Where it waits for them.
    pub berth: Tile,
    /// Where it sets them down.
    pub landing: Tile,
    /// Where they go from there.
    pub to: Tile,
}

impl<U> Crossing<U> {
    pub(crate) fn renamed<V>(self, rename: &mut dyn FnMut(U) -> Option<V>) -> Option<Crossing<V>> {
        let Self { carrier, passengers, shore, berth, landing, to } = self;
        let carrier = rename(carrier)?;
        let passengers = passengers.into_iter().map(rename).collect::<Option<_>>()?;
        Some(Crossing { carrier, passengers, shore, berth, landing, to })
    }
}

impl Planner<'_> {
    /// The orders of a crossing, the carrier's first. The units are withdrawn.
    pub fn orders_across(&mut self, crossing: &Crossing) -> Vec<(UnitId, Order)> {
        let &Crossing { carrier, ref passengers, shore, berth, landing, to } = crossing;
        passengers.iter().for_each(|&unit| _ = self.withdraw(unit));
        let view = self.view;
        let is_aboard = |unit| view.friend(unit).aboard == Some(carrier);
        let ashore = passengers.iter().filter(|&&unit| !is_aboard(unit));
        let starts: Vec<_> = ashore.map(|&unit| (unit, view.friend(unit).start())).collect();
        let is_crowded = starts.len() + self.expected_aboard(carrier).len() > 1;
        let to_shore = self.share_places(&starts, shore, is_crowded);

        let ride = Leg::new(berth, Aim::Board(carrier)).and_wait();
        let onward = Leg::new(to, if passengers.len() > 1 { Aim::Shared } else { Aim::Exact });
        let mut orders =
            vec![(carrier, Order::of(vec![Leg::to(berth).and_wait(), Leg::to(landing)]))];
        for &unit in passengers.iter().filter(|&&unit| is_aboard(unit)) {
            let here = Leg::new(self.at(unit), Aim::Board(carrier)).and_wait();
            orders.push((unit, Order::of(vec![here, onward.clone()])));
        }
        for (unit, leg) in to_shore {
            orders.push((unit, Order::of(vec![leg.and_wait(), ride.clone(), onward.clone()])));
        }
        orders
    }

    /// The friends who are not aboard a carrier yet, and whose orders lead there sooner or later.
    pub(super) fn expected_aboard(&self, carrier: UnitId) -> Vec<UnitId> {
        let mut units: Vec<_> = self.view.ordered().iter().copied().chain(self.changed()).collect();
        units.retain(|&unit| {
            self.view.friend(unit).aboard != Some(carrier)
                && self.order(unit).is_some_and(|order| order.leads_aboard(carrier))
        });
        units.sort_unstable();
        units.dedup();
        units
    }

    /// Whether a unit that has done its planned legs must wait for another before it goes on. Nobody
    /// waits for a unit whose order has been changed or lost.
    pub fn is_kept_waiting(&self, unit: UnitId) -> bool {
        let Some(order) = self.order(unit).filter(|order| order.end_leg().waits) else {
            return false;
        };
        let Some(next) = order.later_legs().first() else { return false };
        match (order.end_leg().carrier(), next.carrier()) {
            (Some(_), _) => self.order(self.view.outermost(unit)).is_some_and(|voyage| {
                let is_under_way =
                    voyage.is_promised() || voyage.status == Status::Blocked(Cause::Aboard);
                self.view.outermost(unit) != unit && is_under_way
            }),
            (None, Some(carrier)) => {
                let berth = || self.order(carrier).and_then(Order::berth);
                self.view.may_carry(carrier, unit)
                    && berth().is_some_and(|at| at != self.at(carrier))
            }
            (None, None) => self
                .expected_aboard(unit)
                .into_iter()
                .any(|guest| self.view.has_room_for(unit, guest)),
        }
    }
}
