//! Improves a line that still holds, where a faster one runs over tiles that have opened.

use super::{
    plan::{Limits, plan_alone, plan_round},
    planner::Planner,
};
use crate::{
    routing::Start,
    rules::Tile,
    state::{Order, Status, Stop, UnitId},
};

/// Tiles that have become easier to pass.
#[derive(Clone, Copy)]
pub(crate) enum Opened<'a> {
    Nothing,
    /// An edit has made the steps round these cheaper.
    Edited(&'a [Tile]),
    /// Units have left the tiles for which this is true.
    Vacated(&'a dyn Fn(Tile) -> bool),
}

impl Opened<'_> {
    /// Whether a way over a tile can have gained.
    pub(super) fn bears_on(&self, planner: &Planner, tile: Tile) -> bool {
        let grid = planner.view.grid();
        match self {
            Self::Nothing => false,
            Self::Edited(tiles) => tiles.iter().any(|&edited| grid.distance(tile, edited) <= 1),
            Self::Vacated(is_vacated) => grid.around(tile, 1).any(is_vacated),
        }
    }

    /// False where it is certain, without a search, that a promised order cannot gain.
    pub(super) fn may_help(&self, planner: &Planner, unit: UnitId, order: &Order) -> bool {
        match self {
            Self::Nothing => false,
            Self::Edited(tiles) => may_pass_in_time(planner, unit, order, tiles),
            Self::Vacated(_) => order.status == Status::Promised { detour: true },
        }
    }
}

/// Whether the lower bound lets a way pass beside one of these tiles, and arrive when it is due.
fn may_pass_in_time(planner: &Planner, unit: UnitId, order: &Order, tiles: &[Tile]) -> bool {
    let router = planner.view.router(unit);
    let start = planner.view.friend(unit).start();
    let now = planner.view.turns_played();
    let destination = order.destination();
    let is_plain = order.stops == [Stop::at(destination)];
    let is_in_time = |tile| {
        let onward = router.fewest_turns(&Start::fresh(tile), destination);
        // The two parts may share a turn.
        let turns = (router.fewest_turns(&start, tile) + onward).saturating_sub(1);
        Some(now + turns) <= order.due(now)
    };
    let mut beside = tiles.iter().flat_map(|&tile| planner.view.grid().around(tile, 1));
    beside.any(|tile| router.may_reach(start.at, tile) && (!is_plain || is_in_time(tile)))
}

/// Plans a promised order again with every friend's left as it is. It takes the new line if that is
/// sooner, and its way has a tile that is `wanted`.
pub(super) fn improve(
    planner: &mut Planner,
    unit: UnitId,
    old: Order,
    wanted: impl Fn(&Planner, Tile) -> bool,
) {
    let now = planner.view.turns_played();
    let arrival = |order: &Order| order.schedule.end(now);
    let Some(due) = old.due(now) else { return };
    let Ok(alone) = plan_alone(planner, unit, &old.unplanned()) else { return };
    let mut visits = alone.order.schedule.visits(planner.at(unit));
    if arrival(&alone.order) >= arrival(&old) || !visits.any(|visit| wanted(planner, visit.tile)) {
        return;
    }
    if let Some(new) = plan_round(planner, unit, &alone, Limits::by_turn(due))
        && arrival(&new.order) < arrival(&old)
    {
        planner.set(unit, Some(new.order));
    }
}
