//! Takes over the schedules of a saved game, by the same rules that planned them.

use super::{
    draft::Draft,
    walker::{WalkState, Walker},
};
use crate::{
    rules::Tile,
    state::{Order, UnitId},
};

impl Draft<'_> {
    /// Takes over an order from a saved game, with its moves to these tiles. False if no unit
    /// could have it. Units that are still to be restored must be `absent`.
    pub fn restore(&mut self, unit: UnitId, order: Order, tiles: &[Tile]) -> bool {
        let walker = Walker::new(self, unit, &order.waypoints);
        let moves: Vec<_> = walker.follow(tiles.iter().copied()).collect();
        let end = moves.last().cloned().unwrap_or_else(|| walker.outset());
        let arrives = (end.at, end.waypoints_passed) == (order.destination, order.waypoints.len());
        let is_sound = moves.len() == tiles.len()
            && walker.may_stay(&end)
            && (arrives || !order.is_promised());
        let schedule = self.schedule(unit, moves.iter().map(WalkState::as_move).collect());
        self.set(unit, Some(Order { schedule, ..order }));
        is_sound
    }
}
