//! A guess at the part of an order that depends on a carrier: the ride, and the legs after it.
//! Nothing here is reserved. Those legs are planned once the unit is aboard and has a way.

use super::{
    obstacles::Counted,
    planner::Planner,
    way::{Way, WayFinder},
};
use crate::{
    routing::{Found, Nobody, Start},
    rules::{Clock, Tile},
    state::{Cause, Leg, Move, Order, Status, UnitId},
};

pub(crate) struct Voyage {
    /// The tiles that the carrier enters with the unit aboard, each with its turn from now.
    pub ride: Vec<(Tile, u64)>,
    /// Where and when the unit can set out from the carrier.
    pub landing: Start,
    /// The unit's own moves from there.
    pub walk: Vec<Move>,
    /// The legs, with the ends that are chosen for them.
    pub legs: Vec<Leg>,
    /// Whether the carrier's own order brings this about. If not, the times mean nothing.
    pub is_timed: bool,
}

impl Planner<'_> {
    /// `None` if nothing that the unit is to do has to wait for a carrier to take it somewhere.
    pub fn voyage(&self, unit: UnitId) -> Option<Voyage> {
        let order = self.order(unit).filter(|order| !order.is_crossing())?;
        let mover = self.view.friend(unit);
        let (carrier, legs, aboard_by) = match order.status {
            Status::Blocked(Cause::Aboard) => (mover.aboard?, &order.legs[..], mover.start().time),
            Status::Promised { .. } if !order.later_legs().is_empty() => {
                let time = order.schedule.end(self.view.turns_played()).max(mover.start().time);
                let pace = self.view.router(unit).ground.pace;
                let time = if order.end_leg().pause { pace.rested(time) } else { time };
                (order.boards()?.0, order.later_legs(), time)
            }
            _ => return None,
        };
        let onward = self.with_targets_followed(unit, &Order::of(legs.to_vec()));
        let ship = self.view.outermost(carrier);
        let voyage = self.on_its_line(unit, ship, aboard_by, &onward);
        let voyage = voyage.or_else(|| self.to_the_nearest_landing(unit, ship, &onward));
        let landing = Start::fresh(self.at(ship));
        let nowhere = Voyage {
            ride: Vec::new(),
            landing,
            walk: Vec::new(),
            legs: onward.legs,
            is_timed: false,
        };
        Some(voyage.unwrap_or(nowhere))
    }

    /// The voyage along the ship's own line, to the first end of a turn from which the unit has a way.
    fn on_its_line(
        &self,
        unit: UnitId,
        ship: UnitId,
        aboard_by: Clock,
        onward: &Order,
    ) -> Option<Voyage> {
        let pace = self.view.router(unit).ground.pace;
        let line = self.promised_steps(ship);
        // The unit boards before the ship moves, so it may do so in the turn of the ship's first step.
        if line.first().is_some_and(|&(_, turn)| turn < pace.turn_of(aboard_by))
            && self.view.outermost(unit) != ship
        {
            return None;
        }
        let is_turn_end =
            |&steps: &usize| line.get(steps).is_none_or(|next| next.1 > line[steps - 1].1);
        [0].into_iter().chain((1..=line.len()).filter(is_turn_end)).find_map(|steps| {
            let (at, turn) = line[..steps].last().copied().unwrap_or((self.at(ship), 1));
            let start =
                Start { time: aboard_by.max(pace.end_of_turn(turn - 1)), ..Start::fresh(at) };
            self.landing(unit, start, onward, line[..steps].to_vec())
        })
    }

    /// The voyage if the ship were sent to the nearest tile from which the unit has a way.
    fn to_the_nearest_landing(&self, unit: UnitId, ship: UnitId, onward: &Order) -> Option<Voyage> {
        let walker = self.view.router(unit);
        let sailor = self.view.router(ship);
        let start = self.view.friend(ship).start();
        let is_landing = |tile| walker.aboard_at(tile).may_reach(tile, onward.next_end());
        let &landing = sailor.soonest(&start, &Nobody, is_landing).0.iter().min()?;
        let Found::Way { tiles, .. } = sailor.find(&start, &Nobody, landing) else { return None };
        let ride = tiles.into_iter().map(|tile| (tile, 0)).collect();
        let voyage = self.landing(unit, Start::fresh(landing), onward, ride)?;
        Some(Voyage { is_timed: false, ..voyage })
    }

    /// The voyage that ends with a walk from where a `ride` has brought the unit, if it has a way.
    fn landing(
        &self,
        unit: UnitId,
        start: Start,
        onward: &Order,
        ride: Vec<(Tile, u64)>,
    ) -> Option<Voyage> {
        let finder =
            WayFinder { planner: self, unit, router: self.view.router(unit).aboard_at(start.at) };
        let obstacles = self.obstacles(unit, Counted::Standing).for_order(onward);
        let Way { legs, moves, .. } = finder.join_legs(start, onward, &obstacles).ok()?;
        let is_timed = moves.is_some() && onward.later_legs().is_empty();
        let walk = moves.or_else(|| finder.join_legs(start, onward, &Nobody).ok()?.moves)?;
        Some(Voyage { ride, landing: start, walk, legs, is_timed })
    }

    /// The steps of a friend's line, each with its turn from now. A blocked order has none.
    pub(super) fn promised_steps(&self, unit: UnitId) -> Vec<(Tile, u64)> {
        let Some(order) = self.order(unit).filter(|order| order.is_promised()) else {
            return Vec::new();
        };
        let visits = order.schedule.visits(self.at(unit)).skip(1);
        visits.map(|visit| (visit.tile, visit.enters - self.view.turns_played())).collect()
    }

    /// How many steps of a line hold although a carrier that it leaves or boards is to move before
    /// the unit does so. `None` if all do.
    pub fn steps_before_carrier_moves(&self, unit: UnitId) -> Option<usize> {
        let order = self.order(unit)?;
        let leaves = self.view.friend(unit).aboard;
        let boards = order.boards().map(|(carrier, _)| carrier).filter(|_| order.is_promised());
        leaves.or(boards)?;
        let steps = self.promised_steps(unit);
        let sails_before = |carrier: Option<UnitId>, step: Option<&(Tile, u64)>| {
            let ship = self.order(self.view.outermost(carrier?))?;
            let now = self.view.turns_played();
            let steps_off = ship.schedule.visits(self.at(carrier?)).nth(1).map(|it| it.enters);
            // A carrier that shares a tile with its own carrier goes aboard with no step.
            let goes_aboard = ship.boards().and(ship.due(now)).map(|due| due.max(now + 1));
            let sails = steps_off.or(goes_aboard)? - now;
            (sails < step?.1).then_some(sails)
        };
        if sails_before(leaves, steps.first()).is_some() {
            return Some(0);
        }
        let sails = sails_before(boards, steps.last())?;
        Some(steps.partition_point(|&(_, turn)| turn <= sails))
    }
}
