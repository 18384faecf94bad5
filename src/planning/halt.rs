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
    routing::Start,
    rules::WhenBlocked,
    state::{Cause, Order, Schedule, Status, UnitId},
};

impl Planner<'_> {
    pub(super) fn halts(&self) -> bool {
        self.view.rules().when_blocked == WhenBlocked::Halt
    }

    /// Schedules as much of the order's way as is open.
    pub(super) fn keep_way(&mut self, unit: UnitId, order: Order, displaces: Displaces) {
        let gathers =
            order.legs[0].carrier().is_none() && self.has_idle_teammate(unit, order.next_end());
        if order.way.is_empty() || gathers {
            return self.take_up(unit, &order.unplanned(), displaces);
        }
        match self.up_to_obstacle(unit, &order) {
            Some(schedule) => {
                self.set_unpromised(
                    unit,
                    Some(Order { status: Status::Obstructed, schedule, ..order }),
                );
            }
            None => self.take_up(
                unit,
                &Order { way: order.way.clone(), ..order.unplanned() },
                displaces,
            ),
        }
    }

    /// The schedule along an order's way as far as its obstacle. `None` if it has none.
    fn up_to_obstacle(&self, unit: UnitId, order: &Order) -> Option<Schedule> {
        let walker = Walker::new(self, unit, order);
        let standing = self.obstacles(unit, Counted::Standing).for_order(order);
        let (open, is_whole) = open_moves(&walker.router, &walker.start, &standing, &order.way);
        if is_whole {
            return None;
        }
        let mut moves: Vec<_> = walker.follow(open.iter().map(|step| step.to)).collect();
        let sets_out = standing.may_end_on(order.end());
        while moves.pop_if(|last| !(sets_out && walker.may_stay(last))).is_some() {}
        if moves.is_empty() && !walker.may_stay(&walker.outset(&walker.start_site())) {
            return Some(order.schedule.clone());
        }
        Some(self.schedule(unit, moves.iter().map(WalkState::as_move).collect()))
    }

    /// Once a unit has made its move: why its order is to be dropped, if it is.
    pub fn halted_by(&self, unit: UnitId, could_step: bool) -> Option<Cause> {
        let order = self.order(unit)?;
        if order.path().is_some() {
            let is_at_the_bar = could_step && order.schedule.is_empty();
            return self.blocked_by(unit).filter(|cause| is_at_the_bar && !cause.is_of_a_carrier());
        }
        if order.status != Status::Obstructed {
            return None;
        }
        let router = self.view.router(unit);
        let start = Start::fresh(self.at(unit));
        let obstacles = self.obstacles(unit, Counted::Standing).boarding(order);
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
