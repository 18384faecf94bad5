//! Improves lines that still hold: by a faster way over tiles that have opened, or by dropping
//! turns in which friends only wait for each other.

use std::collections::BTreeSet;

use super::{
    plan::{Limits, plan_alone, plan_round},
    planner::Planner,
    walker::{WalkState, Walker},
};
use crate::{
    routing::Start,
    rules::{Clock, Tile},
    state::{Leg, Order, Status, UnitId},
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
    let destination = order.end();
    let is_plain = order.legs == [Leg::to(destination)];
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

/// Takes out of these units' schedules the turns in which all of them only wait, unless they would
/// then cross another friend.
pub(super) fn drop_idle_turns(planner: &mut Planner, units: &[UnitId]) {
    let orders = units.iter().filter_map(|&unit| Some((unit, planner.order(unit)?.clone())));
    let orders: Vec<_> = orders.collect();
    let moves: Vec<_> =
        orders.iter().map(|(unit, order)| with_waits(planner, *unit, order)).collect();
    let waits = moves.iter().flatten().filter_map(|&(_, turn, is_wait)| is_wait.then_some(turn));
    let mut idle: BTreeSet<_> = waits.collect();
    for moves in &moves {
        // A step that is paid for over several turns keeps each of them busy.
        let mut last = 0;
        for &(_, turn, is_wait) in moves {
            let busy = (last + 1).min(turn)..=turn;
            busy.filter(|_| !is_wait).for_each(|turn| _ = idle.remove(&turn));
            last = turn;
        }
    }
    if idle.is_empty() {
        return;
    }
    let checkpoint = planner.checkpoint();
    orders.iter().for_each(|&(unit, _)| _ = planner.withdraw(unit));
    for ((unit, order), mut moves) in orders.into_iter().zip(moves) {
        moves.retain(|(_, turn, _)| !idle.contains(turn));
        let walk: Vec<_> =
            Walker::new(planner, unit, &order).follow(moves.iter().map(|it| it.0)).collect();
        let schedule = planner.schedule(unit, walk.iter().map(WalkState::as_move).collect());
        let order = Order { schedule, ..order };
        if walk.len() < moves.len() || !planner.holds(unit, &order) {
            return planner.roll_back(checkpoint);
        }
        planner.set(unit, Some(order));
    }
}

/// The tile of each move of an order, its turn from now, and whether it is a wait for that whole turn.
fn with_waits(planner: &Planner, unit: UnitId, order: &Order) -> Vec<(Tile, u64, bool)> {
    let pace = planner.view.router(unit).ground.pace;
    let Start { mut at, mut time, .. } = planner.view.friend(unit).start();
    let mut moves = Vec::new();
    for step in order.schedule.moves_after(planner.view.turns_played()) {
        let is_wait = step.to == at && step.ends == Clock(time.0 + pace.speed.0);
        moves.push((step.to, pace.turn_of(step.ends), is_wait));
        (at, time) = (step.to, step.ends);
    }
    moves
}
