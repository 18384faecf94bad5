//! Under `when_blocked: Halt`, or on a given path, a unit keeps its way and drops its order at the
//! obstacle.

use super::{
    obstacles::Counted,
    planner::Planner,
    repair::Displaces,
    walker::{WalkState, Walker},
    way::open_moves,
};
use crate::{
    routing::{Start, Traffic},
    rules::WhenBlocked,
    state::{Cause, Order, Status, UnitId},
};

impl Planner<'_> {
    pub(super) fn halts(&self) -> bool {
        self.view.rules().when_blocked == WhenBlocked::Halt
    }

    /// Schedules as much of the order's way as is open.
    pub(super) fn keep_way(&mut self, unit: UnitId, order: Order, displaces: Displaces) {
        if order.way.is_empty() || self.has_idle_teammate(unit, order.next_stop()) {
            return self.take_up(unit, &order.unplanned(), displaces);
        }
        let walker = Walker::new(self, unit, &order);
        let standing = self.obstacles(unit, Counted::Standing).for_order(&order);
        let (open, is_whole) = open_moves(&walker.router, &walker.start, &standing, &order.way);
        if is_whole {
            let kept = Order { way: order.way.clone(), ..order.unplanned() };
            return self.take_up(unit, &kept, displaces);
        }
        let mut moves: Vec<_> = walker.follow(open.iter().map(|step| step.to)).collect();
        let sets_out = standing.is_free(order.destination());
        while moves.pop_if(|last| !(sets_out && walker.may_stay(last))).is_some() {}
        let mut schedule = self.schedule(unit, moves.iter().map(WalkState::as_move).collect());
        if moves.is_empty() && !walker.may_stay(&walker.outset(&walker.site(walker.start.at))) {
            schedule = order.schedule.clone();
        }
        self.set_unpromised(unit, Some(Order { status: Status::Obstructed, schedule, ..order }));
    }

    /// Once a unit has made its move: why its order is to be dropped, if it is.
    pub fn halted_by(&self, unit: UnitId, could_step: bool) -> Option<Cause> {
        let order = self.order(unit)?;
        if order.is_path {
            return self.blocked_by(unit).filter(|_| could_step && order.schedule.is_empty());
        }
        if order.status != Status::Obstructed {
            return None;
        }
        let router = self.view.router(unit).boarding(order.boarding_tile());
        let start = Start::fresh(self.at(unit));
        let obstacles = self.obstacles(unit, Counted::Standing);
        let is_barred = || {
            !order.way.is_empty()
                && open_moves(&router, &start, &obstacles, &order.way).0.is_empty()
        };
        if !order.schedule.is_empty() {
            return None;
        }
        let cause = self.blocked_by(unit)?;
        (cause == Cause::DestinationTaken || could_step && is_barred()).then_some(cause)
    }
}
