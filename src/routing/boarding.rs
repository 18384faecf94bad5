//! When a flood's unit could be aboard a carrier. No way leads on from there, so the flood itself
//! leaves such tiles out.

use super::{
    floods::Flood,
    traffic::{Traffic, Vacated},
};
use crate::rules::{Clock, Tile};

impl<T: Traffic> Flood<'_, T> {
    /// When the unit can end a move on the tile of a carrier that takes it, if that is by `limit`.
    pub fn time_aboard(&mut self, carrier: Tile, limit: Clock) -> Option<Clock> {
        let ground =
            self.router.ground.boarding(carrier).unwrap_or_else(|| self.router.ground.clone());
        let mut shores = ground.last_stops_before(&self.traffic, carrier);
        shores.retain(|&shore| self.may_stand_on(shore));
        let from_shore = |flood: &Self, shore: Tile| {
            let now = flood.known_time(shore, limit)?;
            let traffic = Vacated(&flood.traffic, carrier);
            let price = ground.price(shore, carrier);
            let direct =
                price.map(|it| ground.enter(&flood.start, &traffic, now, [shore, carrier], it));
            let crossing = ground.crossing(&flood.start, &traffic, (shore, now), carrier);
            crossing.map(|it| it.arrival).into_iter().chain(direct).min()
        };
        let soonest = |flood: &Self| {
            shores
                .iter()
                .filter_map(|&shore| from_shore(flood, shore))
                .fold(Clock::NEVER, Clock::min)
        };
        (!shores.is_empty()).then(|| self.settle(limit, soonest))?
    }
}
