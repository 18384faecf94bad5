//! What a unit's standing order is, and how it is getting on.

use super::{game::Game, route::Route};
use crate::{
    rules::Tile,
    state::{Cause, Duty, UnitId},
};

impl Game {
    /// Where a unit's order ends, if it has one.
    pub fn destination(&self, id: UnitId) -> Option<Tile> {
        Some(self.state.get(id)?.order.as_ref()?.destination())
    }

    /// Whether a unit's order has a step in this turn, for [`MoveNow`](crate::Command::MoveNow) to make.
    pub fn can_go_now(&self, id: UnitId) -> bool {
        let order = self.state.get(id).and_then(|mover| mover.order.as_ref());
        order.is_some_and(|order| order.schedule.tiles_in(self.turns_played() + 1).next().is_some())
    }

    /// The route of a unit's standing order. The unit keeps to it exactly, unless another team, an
    /// edit or a new order intervenes.
    pub fn route(&self, unit: UnitId) -> Option<Route> {
        let planned = Route::of(&self.planner(unit)?, unit)?;
        Some(if self.is_crossing(unit) { self.route_across(unit, planned) } else { planned })
    }

    pub(crate) fn blocked_by(&self, unit: UnitId) -> Option<Cause> {
        let planner = self.planner(unit)?;
        match planner.voyage(unit) {
            Some(voyage) => (!voyage.is_timed).then_some(Cause::Aboard),
            None => planner.blocked_by(unit),
        }
    }

    /// The [turns](Route::turns) of a unit's route, without the work of listing its steps.
    pub fn turns_to_go(&self, unit: UnitId) -> Option<u64> {
        let now = self.turns_played();
        let order = self.state.get(unit)?.order.as_ref()?;
        if order.depends_on_carrier() {
            return self.route(unit)?.turns();
        }
        Some(order.due(now)? - now)
    }

    /// Whether a unit has been told to [`Hold`](crate::Command::Hold), and nothing since.
    pub fn is_holding(&self, unit: UnitId) -> bool {
        self.state.get(unit).is_some_and(|mover| mover.duty == Some(Duty::Hold))
    }

    /// Whether a unit is under the order to [`Explore`](crate::Command::Explore).
    pub fn is_exploring(&self, unit: UnitId) -> bool {
        self.state.get(unit).is_some_and(|mover| mover.duty == Some(Duty::Explore))
    }
}
