//! What becomes of an order once a rival has moved, the map has changed, or a turn has passed.

use super::{
    draft::{Counted, Draft},
    fit::Effort,
    plan::{FEW_ORDERS, OrderRequest, Way},
    priority::Movable,
    walker::{WalkState, Walker},
    way::{mended, tidied, timed},
};
use crate::{
    routing::{Nobody, Start, Traffic},
    rules::{Clock, Tile, WhenBlocked},
    state::{Cause, Order, Schedule, Status, UnitId},
};

/// How many steps from its lines an army notices a new short cut.
const SHORT_CUT: u32 = 8;

/// How much of a long march in an army is looked over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ahead {
    /// Just before the unit moves. The rest can wait for the end of the turn.
    TwoTurns,
    ToTheEnd,
}

impl Draft<'_> {
    pub(super) fn all_movable(&self) -> Movable {
        if self.view.is_computer() { Movable::Unpromised } else { Movable::Ordered }
    }

    fn halts(&self) -> bool {
        self.view.rules().when_blocked == WhenBlocked::Halt
    }

    /// Brings an order up to date with where the other teams stand now.
    pub fn review(&mut self, unit: UnitId, ahead: Ahead) {
        self.keep_track(unit);
        let Some(order) = self.order(unit).cloned() else { return };
        let in_full =
            ahead == Ahead::ToTheEnd || self.effort(unit, &order.stops()) == Effort::Thorough;
        let (holds, movable) = (self.holds(unit, &order, in_full), self.all_movable());
        match order.status {
            _ if holds && !in_full => {}
            // In fog a rival who is out of sight may well be there still.
            Status::Promised { .. } if holds && (self.halts() || self.view.rules().fog) => {}
            Status::Promised { .. } if holds => self.improve(unit),
            Status::Promised { .. } => self.mend(unit, order, movable),
            Status::Waiting if !self.would_lose_points(unit, &order.way) => {
                self.resume(unit, order, movable);
            }
            Status::Waiting | Status::GivingWay { .. } if holds => {}
            Status::Waiting | Status::GivingWay { .. } => {
                self.pause(unit, order.status, order, movable)
            }
            Status::Blocked(_) | Status::Obstructed => self.resume(unit, order, movable),
        }
    }

    /// At the end of a turn: takes up an order that promises nothing, unless it is to wait longer.
    /// Unless a rival has `intervened`, no friend's promise is touched.
    pub fn retry(&mut self, unit: UnitId, intervened: bool) {
        let Some(order) = self.order(unit).cloned() else { return };
        match order.status {
            Status::Promised { .. } => {}
            Status::GivingWay { until } if until > self.view.turns_played() => {
                self.review(unit, Ahead::ToTheEnd);
            }
            _ if intervened => self.resume(unit, order, self.all_movable()),
            _ => self.keeping_promises(|draft| draft.resume(unit, order, Movable::Blocked)),
        }
    }

    pub fn skip_waypoint(&mut self, unit: UnitId) {
        let Some(mut request) = self.order(unit).map(OrderRequest::again) else { return };
        request.stops = tidied(self.at(unit), request.stops.split_off(1));
        self.keeping_promises(|draft| draft.settle(unit, &request, Movable::Blocked, false));
    }

    /// Reviews the orders on which a unit that has appeared on these tiles, or left them, may bear.
    /// With `None` that is all of them.
    pub fn review_near(&mut self, tiles: Option<&[Tile]>) {
        for &unit in self.view.ordered() {
            if self.marchers() <= FEW_ORDERS
                || self.has_lost_track(unit)
                || tiles.is_none_or(|tiles| tiles.iter().any(|&tile| self.passes(unit, tile, 1)))
            {
                self.review(unit, Ahead::ToTheEnd);
            }
        }
    }

    /// The orders that a change to these tiles may have spoilt or, if they are `cheaper`, bettered.
    pub fn outdated_by(&self, tiles: &[Tile], cheaper: bool) -> Vec<(UnitId, OrderRequest)> {
        let Some(&centre) = tiles.first() else { return Vec::new() };
        let extent = tiles.iter().map(|&tile| self.view.grid().distance(tile, centre)).max();
        let radius = extent.unwrap_or(0) + if cheaper { SHORT_CUT } else { 1 };
        let is_outdated = |&&unit: &&UnitId| {
            cheaper && self.marchers() <= FEW_ORDERS || self.passes(unit, centre, radius)
        };
        let units = self.view.ordered().iter().filter(is_outdated);
        let request = |&unit| {
            let mut request = OrderRequest::afresh(self.order(unit)?);
            request.way = self.mended_way(unit, centre, radius).map_or(Way::Unknown, Way::Known);
            Some((unit, request))
        };
        units.filter_map(request).collect()
    }

    /// In an army: the order's way, with only the stretch near a change searched again.
    fn mended_way(&self, unit: UnitId, centre: Tile, radius: u32) -> Option<Vec<Tile>> {
        let is_quick = |order: &&Order| self.effort(unit, &order.stops()) == Effort::Quick;
        let order = self.order(unit).filter(|order| order.is_promised()).filter(is_quick)?;
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        let way = if order.way.is_empty() { &order.schedule.way(start.at) } else { &*order.way };
        let is_near = |tile| self.view.grid().distance(tile, centre) <= radius;
        mended(&router, start, &Nobody, way, &order.waypoints, is_near, &[8, 32])
    }

    /// Whether a unit, its schedule or its way comes within so many steps of a tile.
    pub(super) fn passes(&self, unit: UnitId, tile: Tile, radius: u32) -> bool {
        let (Some(order), at) = (self.order(unit), self.at(unit)) else { return false };
        let is_near =
            |way: &[Tile]| self.view.map().near_on_way(way, tile, radius).next().is_some();
        is_near(&[at]) || is_near(&order.way) || is_near(&order.schedule.way(at))
    }

    /// Whether standing units and the map still let each move end when it is meant to.
    pub(super) fn holds(&self, unit: UnitId, order: &Order, in_full: bool) -> bool {
        let mut walker = Walker::new(self, unit, &[]);
        walker.minds_friends = false;
        let horizon = if in_full { Clock::NEVER } else { walker.pace().end_of_turn(2) };
        let mut now = walker.outset();
        for step in order.schedule.moves_after(self.view.turns_played()) {
            match walker.make_move(&now, step.to) {
                Some(next) if next.time != step.ends => return false,
                Some(next) if next.time > horizon => return true,
                Some(next) => now = next,
                None => return false,
            }
        }
        walker.may_stay(&now)
    }

    fn mend(&mut self, unit: UnitId, mut order: Order, movable: Movable) {
        let (at, now) = (self.at(unit), self.view.turns_played());
        let (way, due) = (order.schedule.way(at), order.due(now));
        if self.would_lose_points(unit, &way) {
            return self.pause(unit, Status::Waiting, Order { way: way.into(), ..order }, movable);
        }
        if self.halts() {
            return self.keep_way(unit, Order { way: way.into(), ..order }, movable);
        }
        let (checkpoint, mut request) = (self.checkpoint(), OrderRequest::again(&order));
        let circled = request.setbacks.add(at);
        self.settle(unit, &request, movable, false);
        let Some(new) = self.order(unit) else { return };
        if new.due(now).is_some_and(|new| Some(new) <= due) {
            self.set(unit, Some(Order { setbacks: order.setbacks, ..new.clone() }));
        } else if circled {
            // Two who dodge each other both stop, but not for the same number of turns.
            let turns = u64::from(request.setbacks.count) * (1 + self.view.team_id().0 as u64);
            (order.way, order.setbacks) = (way.into(), request.setbacks);
            self.roll_back(checkpoint);
            self.pause(unit, Status::GivingWay { until: now + turns.div_ceil(2) }, order, movable);
        }
    }

    fn would_lose_points(&self, unit: UnitId, way: &[Tile]) -> bool {
        let toward = self.view.friend(unit).carried.map(|carried| carried.toward);
        toward.is_some_and(|tile| {
            way.first() == Some(&tile) && !self.obstacles(unit, Counted::None).is_free(tile)
        })
    }

    fn pause(&mut self, unit: UnitId, status: Status, order: Order, movable: Movable) {
        self.hold(unit, Some(Order { status, schedule: Schedule::default(), ..order }), movable);
    }

    fn resume(&mut self, unit: UnitId, order: Order, movable: Movable) {
        if self.halts() && !matches!(order.status, Status::Blocked(_)) {
            self.keep_way(unit, order, movable);
        } else {
            self.settle(unit, &OrderRequest::again(&order), movable, false);
        }
    }

    /// Under `Halt`: schedules as much of the order's way as is open.
    fn keep_way(&mut self, unit: UnitId, order: Order, movable: Movable) {
        let walker = Walker::new(self, unit, &order.waypoints);
        let (open, is_whole) = timed(&walker.router, &walker.start, &walker.obstacles, &order.way);
        if order.way.is_empty() || self.is_held_by_friend(unit, order.next_stop()) {
            return self.settle(unit, &OrderRequest::again(&order), movable, false);
        }
        if is_whole {
            let request =
                OrderRequest { way: Way::Fixed(order.way.to_vec()), ..OrderRequest::again(&order) };
            return self.settle(unit, &request, movable, false);
        }
        let mut moves: Vec<_> = walker.follow(open.iter().map(|step| step.to)).collect();
        let sets_out = walker.obstacles.is_free(order.destination);
        while moves.pop_if(|last| !(sets_out && walker.may_stay(last))).is_some() {}
        let schedule = self.schedule(unit, moves.iter().map(WalkState::as_move).collect());
        self.hold(unit, Some(Order { status: Status::Obstructed, schedule, ..order }), movable);
    }

    /// Under `Halt`, once a unit has made its move: why its order is to be dropped, if it is.
    pub fn halted_by(&self, unit: UnitId, could_step: bool) -> Option<Cause> {
        let order = self.order(unit).filter(|order| order.status == Status::Obstructed)?;
        let (router, at) = (self.view.router(unit), self.at(unit));
        let obstacles = self.obstacles(unit, Counted::Standing);
        let is_barred = || {
            let start = Start::fresh(at);
            !order.way.is_empty() && timed(&router, &start, &obstacles, &order.way).0.is_empty()
        };
        let cause = self.blocked_by(unit).filter(|_| order.schedule.is_empty())?;
        (cause == Cause::DestinationTaken || could_step && is_barred()).then_some(cause)
    }
}
