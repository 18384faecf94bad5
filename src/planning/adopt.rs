//! Takes in schedules that were made elsewhere: in a saved game, or before an ally's turn.

use super::{
    planner::Planner,
    repair::Displaces,
    walker::{WalkState, Walker},
};
use crate::{
    rules::Tile,
    state::{Order, UnitId},
};

impl Planner<'_> {
    /// Takes over schedules that were made without regard to the planner's others, and plans again
    /// the orders that conflict.
    pub fn admit(&mut self, orders: Vec<(UnitId, Order)>) {
        orders.iter().for_each(|&(unit, _)| _ = self.withdraw(unit));
        let mut spoilt = Vec::new();
        for (unit, order) in orders {
            if self.holds(unit, &order) {
                self.set(unit, Some(order));
            } else {
                spoilt.push((unit, order.unplanned()));
            }
        }
        self.give(spoilt, Displaces::Anybody);
    }

    /// Whether a schedule can be kept, and crosses no friend's.
    pub(super) fn holds(&self, unit: UnitId, order: &Order) -> bool {
        let mut walker = Walker::new(self, unit, order);
        walker.obstacles.allies_stand = false;
        let end = walker.replay(order.schedule.moves_after(self.view.turns_played()));
        end.is_ok_and(|end| end.crossed.is_empty())
    }

    /// Admits the orders of a saved game, with their moves to these tiles, or names a unit that
    /// could not make them even alone. An order that only other units bar is planned again.
    pub fn restore(&mut self, saved: Vec<(UnitId, Order, Vec<Tile>)>) -> Result<(), UnitId> {
        saved.iter().for_each(|&(unit, ..)| _ = self.withdraw(unit));
        let mut orders = Vec::new();
        let mut barred = Vec::new();
        for (unit, order, tiles) in saved {
            let walker = Walker::new(self, unit, &order);
            let walk: Vec<_> = walker.follow(tiles.iter().copied()).collect();
            let end = walk.last().map_or((walker.start.at, 0), |it| (it.at, it.waypoints_passed));
            if let Some(&next) = tiles.get(walk.len()) {
                walker.router.ground.price(end.0, next).ok_or(unit)?;
                barred.push((unit, order.unplanned()));
                continue;
            }
            if order.is_promised() && end != (order.end(), walker.waypoints.len()) {
                return Err(unit);
            }
            let schedule = self.schedule(unit, walk.iter().map(WalkState::as_move).collect());
            orders.push((unit, Order { schedule, ..order }));
        }
        self.admit(orders);
        self.give(barred, Displaces::Anybody);
        Ok(())
    }
}
