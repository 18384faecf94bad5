//! Tells from close by that units have sealed a target off, which spares a flood of the map.

use super::{
    frontier::Labels,
    ground::Ground,
    traffic::{Presence, Traffic},
};
use crate::rules::{Clock, Points, Shortfall, Tile};

impl Ground<'_> {
    /// Whether it is certain, after a look at `budget` tiles, that no unit from `origin` can get
    /// to `target`. The look goes backward from the target.
    pub(super) fn is_sealed(
        &self,
        traffic: &impl Traffic,
        origin: Tile,
        target: Tile,
        budget: usize,
        needs: &mut Labels,
    ) -> bool {
        if !traffic.is_free(target) {
            return true;
        }
        let grid = self.map.grid();
        // A label here is what a turn must still pay from the tile to land on a free one.
        needs.reset(grid.area());
        needs.set(grid.index(target), Clock::START);
        let mut pending = vec![target];
        for _ in 0..budget {
            let Some(tile) = pending.pop() else { return true };
            let needed = needs.get(grid.index(tile)).0;
            for (from, price) in self.steps_into(tile) {
                if from == origin {
                    return false;
                }
                let landing = needed == 0;
                let forgiven =
                    landing && (self.pace.shortfall == Shortfall::Enter || price.is_turn());
                let total = Points(if forgiven { 1 } else { needed + price.0 });
                let fits = total <= self.pace.speed;
                let need = match traffic.presence(from) {
                    Presence::Free if landing || fits => Clock::START,
                    Presence::Passable if fits => Clock(total.0),
                    _ => continue,
                };
                if need < needs.get(grid.index(from)) {
                    needs.set(grid.index(from), need);
                    pending.push(from);
                }
            }
        }
        false
    }
}
