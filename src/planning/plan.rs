//! One unit's schedule, with every friend's left as it is.

use rustc_hash::FxHashSet;

use super::{
    corridor::Corridor,
    obstacles::Counted,
    planner::Planner,
    search::{NO_CROSSING, ScheduleSearch, Timed, Tolls},
    tuning::{CORRIDOR_RADIUS, EXACT_NODES, LATE_SHARE, UNIT_BUDGET, WIDE_CORRIDOR_TILES},
    walker::Walker,
    way::{NoWay, Way, find_way, is_late},
};
use crate::{
    routing::{Presence, Traffic},
    rules::Clock,
    state::{Aim, Avoids, Cause, FOR_GOOD, Order, Status, UnitId},
};

/// An order with a schedule, and the friends who must be planned again if it is to stand.
pub(super) struct Proposal {
    pub order: Order,
    pub crossed: Vec<UnitId>,
}

pub(super) enum Failure {
    /// The order with the status `Blocked`, to be kept without a promise.
    Blocked(Box<Order>),
    /// The order ends.
    Dropped(Cause),
}

/// The order with the schedule that it would have if no friend were on the march.
///
/// Where only remembered rivals bar it, the unit goes to look whether they are still there.
pub(super) fn plan_alone(
    planner: &Planner,
    unit: UnitId,
    asked: &Order,
) -> Result<Proposal, Failure> {
    let asked = &planner.with_targets_followed(unit, asked);
    if planner.has_lost_carrier(unit, asked) {
        return Err(Failure::Dropped(Cause::CarrierAway));
    }
    let plan = plan_past_obstacles(planner, unit, asked);
    let is_blocked = matches!(plan, Err(Failure::Blocked(_)));
    if is_blocked && planner.view.remembers_rival_from_before(planner.looks_before(unit)) {
        let looking = Order { avoids: Avoids::Seen, ..asked.clone() };
        return plan_past_obstacles(planner, unit, &looking).or(plan);
    }
    plan
}

fn plan_past_obstacles(
    planner: &Planner,
    unit: UnitId,
    asked: &Order,
) -> Result<Proposal, Failure> {
    let waiting = |order: &Order, cause| match cause {
        Cause::CarrierAway => blocked(&planner.waiting_for_carrier(unit, order.clone()), cause),
        _ => blocked(order, cause),
    };
    let find = |counted| {
        find_way(planner, unit, asked, counted).map_err(|no_way| match no_way {
            NoWay::Ever => Failure::Dropped(Cause::Terrain),
            NoWay::Now(cause) => waiting(asked, cause),
        })
    };
    let mut way = find(Counted::Standing)?;
    if let Some(cause) = planner.why_not_board(unit, asked.end_leg()) {
        return Err(waiting(&Order { legs: way.legs, ..asked.clone() }, cause));
    }
    let goes_through_friends = way.moves.is_none()
        && (planner.view.is_computer(unit) || planner.has_standing_order_besides(unit));
    if goes_through_friends {
        way = find(Counted::Idle)?;
    }
    let Way { legs, moves, is_detour } = way;
    let status = Status::Promised { detour: is_detour };
    let order = Order { legs, status, avoids: asked.avoids, ..asked.unplanned() };
    let walker = Walker::new(planner, unit, &order);
    let end = walker.end_site(order.end());
    let is_owned = end.owner().is_some_and(|reservation| planner.is_promised(reservation.unit))
        && !matches!(order.end_leg().aim, Aim::Within { .. });
    if is_owned || end.presence != Presence::Free {
        return Err(blocked(&order, Cause::DestinationTaken));
    }
    let moves = moves.ok_or_else(|| blocked(&order, Cause::UnitsInTheWay))?;
    let mut crossed = Vec::new();
    let may_meet_friends =
        planner.has_reservations() || goes_through_friends || order.boards().is_some();
    if may_meet_friends || !walker.may_return() {
        let end = walker.replay(moves.iter().copied());
        crossed = end.map_err(|_| blocked(&order, Cause::UnitsInTheWay))?.crossed;
    }
    let schedule = planner.schedule(unit, moves);
    Ok(Proposal { order: Order { schedule, ..order }, crossed })
}

pub(super) fn blocked(order: &Order, cause: Cause) -> Failure {
    Failure::Blocked(Box::new(Order { status: Status::Blocked(cause), ..order.unplanned() }))
}

/// What a search through time may do.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub tolls: Tolls<'a>,
    /// The turns for which the unit stands before it sets out.
    pub head_start: u64,
    pub last_turn: u64,
    /// The search gives up after so many nodes, besides two for each step of its way.
    pub most_nodes: usize,
}

impl<'a> Limits<'a> {
    pub fn new(tolls: Tolls<'a>) -> Self {
        Self { tolls, head_start: 0, last_turn: FOR_GOOD, most_nodes: usize::MAX }
    }

    /// A brief search for a schedule that crosses nobody, and ends by a turn.
    pub fn by_turn(last_turn: u64) -> Self {
        Self { tolls: NO_CROSSING, head_start: 0, last_turn, most_nodes: EXACT_NODES }
    }
}

/// The tiles of the narrow corridor, besides those of its way.
pub(super) fn narrow_size(order: &Order) -> usize {
    2 * CORRIDOR_RADIUS as usize * order.schedule.len()
}

/// Searches through time for a schedule that avoids the friends whom the plan `alone` crosses.
/// Those that it cannot avoid stay in `crossed`.
pub(super) fn plan_round(
    planner: &Planner,
    unit: UnitId,
    alone: &Proposal,
    limits: Limits,
) -> Option<Proposal> {
    let order = &alone.order;
    if alone.crossed.is_empty() {
        return Some(Proposal { order: order.clone(), crossed: Vec::new() });
    }
    let now = planner.view.turns_played();
    let due = order.due(now)?;
    let walker = Walker::new(planner, unit, order);
    let way = order.schedule.way(walker.start.at);
    let search = |size: usize, limits| {
        let size = size.min(planner.budget.left() / 2);
        search(Corridor::new(&walker, way.iter().copied(), size, |_, _| true), order, limits)
    };
    let turn = |timed: &Timed| timed.moves.last().map_or(now, |last| walker.turn_of(last.ends));

    let narrow = narrow_size(order);
    let no_crossing =
        Limits { tolls: NO_CROSSING, most_nodes: limits.most_nodes.min(UNIT_BUDGET), ..limits };
    let best = match search(narrow, no_crossing) {
        None => search(narrow + WIDE_CORRIDOR_TILES, limits)?,
        Some(late) if late.is_best && turn(&late) > due + (due - now) / LATE_SHARE => {
            let sooner =
                Limits { head_start: limits.head_start, ..Limits::by_turn(turn(&late) - 1) };
            search(narrow + WIDE_CORRIDOR_TILES, sooner).unwrap_or(late)
        }
        Some(best) => best,
    };
    Some(with_moves(planner, unit, order, best))
}

/// The order with a line that crosses no friend and arrives in the same turn, if its way has one
/// near it.
pub(super) fn reschedule(planner: &Planner, unit: UnitId, order: &Order) -> Option<Order> {
    let due = order.due(planner.view.turns_played())?;
    let walker = Walker::new(planner, unit, order);
    let way = order.schedule.way(walker.start.at);
    let corridor = Corridor::new(&walker, way.into_iter(), narrow_size(order), |_, _| true);
    let timed = search(corridor, order, Limits::by_turn(due))?;
    Some(with_moves(planner, unit, order, timed).order)
}

/// The order with its line bent round the obstacles on it, unless that makes it late.
pub(super) fn mend_line(planner: &Planner, unit: UnitId, order: &Order) -> Option<Order> {
    let now = planner.view.turns_played();
    let due = order.due(now)?;
    let walker = Walker::new(planner, unit, order);
    if walker.end_site(order.end()).presence != Presence::Free {
        return None;
    }
    let way = order.schedule.way(walker.start.at);
    let mut tiles: FxHashSet<_> = way.iter().copied().chain([walker.start.at]).collect();
    for &tile in &way {
        if !walker.obstacles.is_free(tile) || walker.obstacles.in_zone(tile) {
            tiles.extend(planner.view.grid().around(tile, CORRIDOR_RADIUS));
        }
    }
    planner.budget.begin_order(tiles.len());
    let admits = |_, to| tiles.contains(&to);
    let corridor = Corridor::new(&walker, way.iter().copied(), tiles.len(), admits);
    let timed = search(corridor, order, Limits::by_turn(due + (due - now) / LATE_SHARE))?;
    let mended = with_moves(planner, unit, order, timed).order;
    let is_late = is_late(walker.pace(), mended.schedule.end(now), order.schedule.end(now));
    (!is_late).then_some(mended)
}

fn with_moves(planner: &Planner, unit: UnitId, order: &Order, timed: Timed) -> Proposal {
    let end = timed.moves.last().map_or(planner.at(unit), |last| last.to);
    let mut order = Order { schedule: planner.schedule(unit, timed.moves), ..order.clone() };
    let last = order.planned_legs().len() - 1;
    order.legs[last].end = end;
    Proposal { order, crossed: timed.crossed }
}

fn search(mut corridor: Corridor, order: &Order, limits: Limits) -> Option<Timed> {
    let walker = corridor.walker;
    let grid = walker.planner.view.grid();
    let destination = order.end_leg();
    let here = walker.start_site();
    let mut from = walker.outset(&here);
    if limits.head_start > 0 {
        let turn = walker.turn_of(Clock(from.time.0 + 1));
        from = walker.wait_until(&from, &here, turn + limits.head_start)?;
    }
    let mut first_turn = 0;
    if let Aim::Within { radius, .. } = destination.aim {
        let radius = radius.max(grid.distance(destination.end, destination.target));
        corridor.lead_to(|tile| grid.distance(tile, destination.target) <= radius);
    } else {
        corridor.lead_to(|tile| tile == destination.end);
        let end = walker.end_site(destination.end);
        end.owner().into_iter().for_each(|reservation| from.cross(reservation.unit));
        first_turn = end.last_change();
    }
    if first_turn > limits.last_turn {
        return None;
    }
    let mut search = ScheduleSearch::new(&corridor, from, limits.tolls);
    search.first_turn = first_turn;
    search.last_turn = limits.last_turn;
    // Half of the budget is left for the wide search, and for the friends who are displaced.
    let most_nodes = limits.most_nodes.saturating_add(2 * order.schedule.len());
    search.most_nodes = most_nodes.min(walker.planner.budget.left() / 2);
    search.next()
}

/// The moves to the nearest tile that no friend needs, with no step that cannot be taken back.
pub(super) fn step_aside(walker: &Walker, tolls: Tolls) -> Option<Timed> {
    let outset = walker.outset(&walker.start_site());
    if walker.may_stay(&outset) {
        return Some(Timed { moves: Vec::new(), crossed: Vec::new(), is_best: true });
    }
    let is_two_way = |from, to| walker.router.ground.can_step(to, from);
    let corridor = Corridor::new(walker, std::iter::empty(), WIDE_CORRIDOR_TILES, is_two_way);
    ScheduleSearch::new(&corridor, outset, tolls).next()
}
