//! Orders that end within some steps of a tile, or of a unit that may move on.

use super::{
    draft::{Counted, Draft},
    plan::{OrderRequest, Planned, Way},
    priority::Movable,
};
use crate::{
    routing::{Found, Nobody},
    rules::Unreachable,
    state::{Cause, Near, UnitId},
};

impl Draft<'_> {
    pub(super) fn up_to(&self, unit: UnitId, asked: &OrderRequest, near: Near) -> Planned {
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        let to = |found: &Found| OrderRequest {
            stops: vec![found.last_tile().unwrap_or(start.at)],
            near: Some(near),
            way: Way::Unknown,
            ..*asked
        };
        let (mut cause, mut request) = (Cause::UnitsInTheWay, None);
        // The soonest tile may be one that a friend is bound for.
        for counted in [Counted::Standing, Counted::Arriving] {
            let found =
                router.find_near(&start, &self.obstacles(unit, counted), near.centre, near.radius);
            match &found {
                Found::Way { tiles, unhindered, .. } => {
                    match self.along(unit, &to(&found), tiles, !unhindered) {
                        Some(order) => return Planned::Promised(order),
                        None => (cause, request) = (Cause::Traffic, Some(to(&found))),
                    }
                }
                Found::Blocked => break,
                Found::NoRoute if self.view.rules().unreachable == Unreachable::Approach => {
                    return self.thoroughly(unit, &OrderRequest::new(vec![near.centre]));
                }
                Found::NoRoute => return Planned::NoRoute,
            }
        }
        let alone = || to(&router.find_near(&start, &Nobody, near.centre, near.radius));
        Planned::Blocked(request.unwrap_or_else(alone), cause)
    }

    /// Whether the unit that this one follows has moved since its order was planned.
    pub fn has_lost_track(&self, unit: UnitId) -> bool {
        let near = self.order(unit).and_then(|order| order.near);
        near.is_some_and(|near| self.view.followed(near) != near)
    }

    /// Plans such an order again, round its friends' lines as they are.
    pub fn keep_track(&mut self, unit: UnitId) {
        if let Some(order) = self.order(unit).filter(|_| self.has_lost_track(unit)) {
            self.settle(unit, &OrderRequest::afresh(order), Movable::Blocked, false);
        }
    }
}
