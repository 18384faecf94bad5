//! One unit's schedule, with every friend's left as it is.

use super::{
    corridor::Corridor,
    draft::Draft,
    obstacles::Counted,
    search::{NO_CROSSING, ScheduleSearch, Timed, Tolls},
    tuning::{ASIDE, DESPAIR, LATE_SHARE, NARROW, WIDE},
    walker::Walker,
    way::{Way, find_way, is_worth_bettering},
};
use crate::{
    routing::Presence,
    rules::{Clock, Tile},
    state::{Aim, Cause, FOR_GOOD, Order, Status, Stop, UnitId},
};

/// An order with a schedule, and the friends who must be planned again if it is to stand.
pub(super) struct Plan {
    pub order: Order,
    pub crossed: Vec<UnitId>,
}

pub(super) enum Failure {
    /// The order as it is to be held.
    Blocked(Box<Order>),
    NoRoute,
}

/// The order with the schedule that it would have if no friend were on the march.
pub(super) fn plan_alone(draft: &Draft, unit: UnitId, asked: &Order) -> Result<Plan, Failure> {
    let find = |counted| find_way(draft, unit, asked, counted).ok_or(Failure::NoRoute);
    let mut way = find(Counted::Standing)?;
    let may_make_way = |&id: &UnitId| id != unit && draft.is_standing(id) && !draft.is_idle(id);
    let goes_through_friends = way.moves.is_none()
        && (draft.view.is_computer(unit)
            || draft.view.ordered().iter().chain(&draft.changed()).any(may_make_way));
    if goes_through_friends {
        way = find(Counted::Idle)?;
    }
    let Way { stops, moves, hindered, behind } = way;
    let order = Order { stops, behind, ..asked.unplanned() };
    let walker = Walker::new(draft, unit, order.waypoints());
    let end = walker.site(order.destination());
    let is_owned = end.owner().is_some_and(|held| draft.is_promised(held.unit))
        && !matches!(order.last_stop().aim, Aim::Within { .. });
    if is_owned || end.presence != Presence::Free {
        return Err(blocked(&order, Cause::DestinationTaken));
    }
    let moves = moves.ok_or_else(|| blocked(&order, Cause::UnitsInTheWay))?;
    let mut crossed = Vec::new();
    if draft.has_reservations() || goes_through_friends {
        let end = walker.replay(moves.iter().copied());
        crossed = end.map_err(|_| blocked(&order, Cause::UnitsInTheWay))?.crossed;
    }
    let (status, schedule) = (Status::Promised { hindered }, draft.schedule(unit, moves));
    Ok(Plan { order: Order { status, schedule, ..order }, crossed })
}

pub(super) fn blocked(order: &Order, cause: Cause) -> Failure {
    Failure::Blocked(Box::new(Order { status: Status::Blocked(cause), ..order.unplanned() }))
}

/// What a search round friends may do.
#[derive(Clone, Copy)]
pub(super) struct Leeway<'a> {
    pub tolls: Tolls<'a>,
    /// The turns for which the unit stands before it sets out.
    pub head_start: u64,
    pub last_turn: u64,
    /// See [`ScheduleSearch::effort`].
    pub effort: usize,
}

impl<'a> Leeway<'a> {
    pub fn new(tolls: Tolls<'a>) -> Self {
        Self { tolls, head_start: 0, last_turn: FOR_GOOD, effort: usize::MAX }
    }
}

/// Takes a plan that was made alone round the friends whom it crosses, as far as that can be done.
pub(super) fn plan_round(
    draft: &Draft,
    unit: UnitId,
    alone: &Plan,
    leeway: Leeway,
) -> Option<Plan> {
    let (order, now) = (&alone.order, draft.view.turns_played());
    if alone.crossed.is_empty() {
        return Some(Plan { order: order.clone(), crossed: Vec::new() });
    }
    let walker = Walker::new(draft, unit, order.waypoints());
    let (way, due) = (order.schedule.way(walker.start.at), order.due(now)?);
    let turn = |timed: &Timed| timed.moves.last().map_or(now, |last| walker.turn_of(last.ends));
    let destination = order.last_stop();
    let search = |way: &[Tile], size, leeway| {
        let mut corridor = Corridor::new(&walker, way.iter().copied(), size, |_, _| true);
        (search(&mut corridor, destination, leeway), corridor.is_whole)
    };

    let no_crossing = Leeway { tolls: NO_CROSSING, effort: leeway.effort.min(DESPAIR), ..leeway };
    // It keeps to its way and only waits, if that loses no time to speak of.
    let soonest = order.schedule.end(now);
    let is_good = |timed: &Timed| {
        timed
            .moves
            .last()
            .is_some_and(|last| !is_worth_bettering(walker.pace(), last.ends, soonest))
    };
    let waiting = search(&way, 0, Leeway { effort: 1, ..no_crossing }).0.filter(is_good);
    let mut best = waiting.or_else(|| search(&way, NARROW * way.len(), no_crossing).0);
    if best.as_ref().is_none_or(|best| best.is_best && turn(best) > due + (due - now) / LATE_SHARE)
    {
        let sooner = |best: &Timed| Leeway { last_turn: turn(best) - 1, effort: 1, ..no_crossing };
        let leeway = best.as_ref().map_or(leeway, sooner);
        let (found, is_whole) = search(&way, NARROW * way.len() + WIDE, leeway);
        best = found.or(best);
        // Friends who come to a stand may shut a pass, and the next pass may be far off.
        if !is_whole
            && leeway.last_turn == FOR_GOOD
            && best.as_ref().is_none_or(|best| !best.crossed.is_empty())
            && let Some(other) = find_way(draft, unit, &order.unplanned(), Counted::Arriving)
            && other.stops == order.stops
            && let Some(moves) = other.moves
        {
            let way: Vec<_> = moves.iter().map(|step| step.to).collect();
            best = search(&way, NARROW * way.len(), no_crossing).0.or(best);
        }
    }
    let Timed { moves, crossed, .. } = best?;

    let end = moves.last().map_or(walker.start.at, |last| last.to);
    let mut new = Order { schedule: draft.schedule(unit, moves), ..order.clone() };
    new.stops.last_mut()?.tile = end;
    let arrival = new.schedule.end(now);
    if arrival > soonest {
        new.status = Status::Promised { hindered: true };
    }
    if is_worth_bettering(walker.pace(), arrival, soonest) {
        new.behind.extend(&alone.crossed);
    }
    Some(Plan { order: new, crossed })
}

fn search(corridor: &mut Corridor, destination: &Stop, leeway: Leeway) -> Option<Timed> {
    let (walker, grid) = (corridor.walker, corridor.walker.draft.view.grid());
    let here = walker.site(walker.start.at);
    let mut from = walker.outset(&here);
    if leeway.head_start > 0 {
        let turn = walker.turn_of(Clock(from.time.0 + 1));
        from = walker.wait_until(&from, &here, turn + leeway.head_start)?;
    }
    let mut first_turn = 0;
    if let Aim::Within { radius, .. } = destination.aim {
        let radius = radius.max(grid.distance(destination.tile, destination.target));
        corridor.lead_to(|tile| grid.distance(tile, destination.target) <= radius);
    } else {
        corridor.lead_to(|tile| tile == destination.tile);
        let end = walker.site(destination.tile);
        end.owner().into_iter().for_each(|held| from.cross(held.unit));
        first_turn = end.last_change();
    }
    if first_turn > leeway.last_turn {
        return None;
    }
    let mut search = ScheduleSearch::new(corridor, from, leeway.tolls);
    (search.first_turn, search.last_turn) = (first_turn, leeway.last_turn);
    search.effort = leeway.effort;
    search.next()
}

/// The moves to the nearest tile that no friend needs, with no step that cannot be taken back.
pub(super) fn step_aside(draft: &Draft, unit: UnitId, tolls: Tolls) -> Option<Timed> {
    let walker = Walker::new(draft, unit, &[]);
    let outset = walker.outset(&walker.site(walker.start.at));
    if walker.may_stay(&outset) {
        return Some(Timed { moves: Vec::new(), crossed: Vec::new(), is_best: true });
    }
    let is_two_way = |from, to| walker.router.ground.can_step(to, from);
    let corridor = Corridor::new(&walker, std::iter::empty(), ASIDE, is_two_way);
    ScheduleSearch::new(&corridor, outset, tolls).next()
}
