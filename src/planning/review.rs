//! Brings orders up to date, by applying what `diagnosis` prescribes.

use super::{
    diagnosis::{Changes, Remedy},
    plan::{Failure, mend_line, narrow_size},
    planner::Planner,
    repair::{Displaces, Repair, seeded},
    shortcut::improve,
};
use crate::state::{Avoids, Order, Status, UnitId};

impl Planner<'_> {
    /// Reviews every order: first those that are promised, and then the others, foremost first.
    pub fn review_all(&mut self, changes: Changes) {
        let ordered = self.view.ordered().iter().copied();
        let (promised, mut others): (Vec<_>, Vec<_>) =
            ordered.partition(|&id| self.is_promised(id));
        self.sort_foremost_first(&mut others);
        for unit in promised.into_iter().chain(others) {
            self.review(unit, changes);
        }
    }

    pub fn review(&mut self, unit: UnitId, changes: Changes) {
        if !self.needs_review(unit, changes) {
            return;
        }
        let Some((remedy, cause)) = self.diagnose(unit, changes) else { return };
        let Some(mut order) = self.order(unit).cloned() else { return };
        // Only a new order goes round the rivals that are on the march far away.
        order.avoids = order.avoids.max(Avoids::Likely);
        self.causes.insert(unit, cause);
        match remedy {
            Remedy::Guess => self.set(unit, Some(order)),
            Remedy::Shortcut => {
                self.budget.begin_order(narrow_size(&order));
                improve(self, unit, order, |planner, tile| changes.opened.bears_on(planner, tile));
            }
            Remedy::Mend => self.mend(unit, order),
            Remedy::KeepWay(displaces) if order.is_promised() => {
                let way = order.schedule.way(self.at(unit)).into();
                self.keep_way(unit, Order { way, ..order.unplanned() }, displaces);
            }
            Remedy::KeepWay(displaces) => self.keep_way(unit, order, displaces),
            Remedy::PlanAgain(displaces) => self.give(vec![(unit, order.unplanned())], displaces),
            Remedy::Replace(order) => self.give(vec![(unit, order)], Displaces::Anybody),
            Remedy::Explore => _ = self.explore(&[unit], Displaces::Anybody),
            Remedy::Stand => self.set_unpromised(unit, Some(order)),
            Remedy::Retry => {
                self.set(unit, Some(order));
                self.retry(unit, Displaces::Unpromised);
            }
        }
    }

    pub fn plan_again(&mut self, unit: UnitId) {
        let order = self.order(unit).map(|order| (unit, order.unplanned()));
        self.give(order.into_iter().collect(), Displaces::Anybody);
    }

    /// Gives a new line to a promised order that other units have spoilt. A unit that is turned
    /// back on the same tile again and again stands still for a while instead.
    fn mend(&mut self, unit: UnitId, old: Order) {
        let at = self.at(unit);
        let now = self.view.turns_played();
        let checkpoint = self.checkpoint();
        match mend_line(self, unit, &old) {
            Some(mended) => self.set(unit, Some(mended)),
            None => self.give(vec![(unit, old.unplanned())], Displaces::Anybody),
        }
        let Some(mut new) = self.order(unit).cloned() else { return };
        if new.is_promised() && new.due(now) <= old.due(now) {
            return;
        }
        let has_circled = new.setbacks.add(at);
        if !has_circled {
            return self.set(unit, Some(new));
        }
        // Two who dodge each other both stop, but seldom for the same number of turns.
        let setbacks = new.setbacks;
        let until = now + seeded(at, setbacks.count).u64(1..=u64::from(setbacks.count));
        let status = Status::GivingWay { until };
        let way = old.schedule.way(at).into();
        self.roll_back(checkpoint);
        self.set_unpromised(unit, Some(Order { status, way, setbacks, ..old.unplanned() }));
    }

    pub(super) fn retry(&mut self, unit: UnitId, displaces: Displaces) {
        self.take_farther_place(unit);
        if let Some(order) = self.order(unit).filter(|order| !order.is_promised()) {
            self.take_up(unit, &order.unplanned(), displaces);
        }
    }

    /// Tries for a promise. Without one, the unit keeps any schedule by which it makes way, or
    /// closes up.
    pub(super) fn take_up(&mut self, unit: UnitId, order: &Order, displaces: Displaces) {
        let old = self.withdraw(unit).filter(|old| !old.is_promised());
        match Repair::new(self, displaces).try_for_promise(unit, order) {
            Ok(blocked) => self.close_up(blocked),
            Err(Failure::Dropped(cause)) => {
                self.causes.insert(unit, cause);
                self.set_unpromised(unit, None);
            }
            Err(Failure::Blocked(new)) => {
                let schedule = old.map(|old| old.schedule).unwrap_or_default();
                self.set_unpromised(unit, Some(Order { schedule, ..*new }));
            }
        }
    }

    pub fn skip_waypoint(&mut self, unit: UnitId) {
        let Some(mut order) = self.order(unit).map(Order::unplanned) else { return };
        order.legs.remove(0);
        self.take_up(unit, &order, Displaces::Unpromised);
    }
}
