//! The one path from planning to the state, which also reports what has changed.

use std::collections::BTreeMap;

use super::{command::Event, route::Outcome};
use crate::{
    planning::{Opened, Planner, View},
    rules::{Rules, Tile, WhenBlocked},
    state::{Avoids, Cause, Duty, Order, State, Status, TeamId, UnitId},
};

/// Groups items by the alliance of the unit that each belongs to.
pub(super) fn by_alliance<T>(
    state: &State,
    items: impl IntoIterator<Item = (UnitId, T)>,
) -> BTreeMap<TeamId, Vec<T>> {
    let mut alliances = BTreeMap::<_, Vec<_>>::new();
    for (unit, item) in items {
        alliances.entry(state.alliance(state.mover(unit).team)).or_default().push(item);
    }
    alliances
}

/// Plans orders again after a change to the game, and reports those that are blocked or dropped.
pub(super) fn give_afresh(state: &mut State, orders: Vec<(UnitId, Order)>) -> Vec<Event> {
    let mut events = Vec::new();
    for (alliance, orders) in by_alliance(state, orders.into_iter().map(|it| (it.0, it))) {
        let mut planner = Planner::new(View::new(state, alliance));
        let asked: BTreeMap<_, _> =
            orders.iter().map(|(unit, it)| (*unit, it.destination())).collect();
        planner.give_at_once(orders);
        let changes = planner.into_changes();
        let mut changed = Vec::new();
        for (unit, order, cause) in changes {
            let is_dropped = order.is_none() && state.mover(unit).duty.is_none();
            changed
                .extend(set_order(state, unit, order, cause).filter(|_| !is_dropped).map(|_| unit));
            let lost = asked.get(&unit).filter(|_| is_dropped);
            events.extend(lost.map(|&destination| Event::Dropped { unit, destination, cause }));
        }
        let planner = Planner::new(View::new(state, alliance));
        let blocked = |unit| Some(Event::Blocked { unit, cause: planner.blocked_by(unit)? });
        events.extend(changed.into_iter().filter_map(blocked));
    }
    events
}

/// Plans for a team and its allies, and reports what changes for the worse.
pub(super) fn replan(
    state: &mut State,
    team: TeamId,
    plan: impl FnOnce(&mut Planner),
) -> Vec<Event> {
    let mut planner = Planner::new(View::new(state, team));
    plan(&mut planner);
    let changes = planner.into_changes().into_iter();
    changes.filter_map(|(unit, order, cause)| set_order(state, unit, order, cause)).collect()
}

/// The tiles that units have left, which may open short cuts. In fog and under `Halt` none counts,
/// since there a line that holds is kept.
pub(super) fn vacated<'a>(rules: &Rules, is_vacated: &'a dyn Fn(Tile) -> bool) -> Opened<'a> {
    if rules.fog || rules.when_blocked == WhenBlocked::Halt {
        return Opened::Nothing;
    }
    Opened::Vacated(is_vacated)
}

/// The event that reports a unit's new order, which was to lead to or near `target`. If it has none,
/// `cause` is why.
pub(super) fn announce(state: &State, unit: UnitId, target: Tile, cause: Cause) -> Event {
    let planner = Planner::new(View::new(state, state.mover(unit).team));
    let Some(order) = planner.order(unit) else {
        return Event::Dropped { unit, destination: target, cause };
    };
    let outcome = Outcome::of(&planner, unit, planner.voyage(unit).as_ref());
    Event::Ordered { unit, destination: order.destination(), outcome }
}

/// Changes a unit's order, and says so if it is a new one or a worse one.
fn set_order(state: &mut State, unit: UnitId, new: Option<Order>, cause: Cause) -> Option<Event> {
    let now = state.position.turns_played;
    let mut old = None;
    state.update(unit, |mover| {
        if let Some(line) = new.as_ref().filter(|order| order.is_promised()) {
            let since = mover.looking_since.unwrap_or(now);
            mover.looking_since = (line.avoids == Avoids::Seen).then_some(since);
        }
        old = std::mem::replace(&mut mover.order, new);
    });
    let mover = state.mover(unit);
    let at = mover.unit.at;
    let is_explorer = mover.duty == Some(Duty::Explore);
    match (old, &mover.order) {
        (Some(old), Some(new))
            if old.destination() == new.destination()
                || old.is_promised() && !new.is_promised() =>
        {
            match new.status {
                _ if !old.is_promised() => None,
                Status::Promised { .. } if new.due(now) <= old.due(now) => {
                    let is_another = || new.schedule.way(at) != old.schedule.way(at);
                    (state.rules.fog && cause != Cause::Traffic && is_another())
                        .then_some(Event::Rerouted { unit })
                }
                Status::Promised { .. } => Some(Event::Delayed { unit, cause }),
                Status::Blocked(cause) => Some(Event::Blocked { unit, cause }),
                Status::Obstructed | Status::GivingWay { .. } => {
                    Some(Event::Blocked { unit, cause })
                }
            }
        }
        // An explorer changes targets silently, unless that changes a line that was promised.
        (Some(old), Some(_)) if is_explorer => {
            old.is_promised().then_some(Event::Rerouted { unit })
        }
        _ if is_explorer => None,
        (None, None) => None,
        (Some(old), None) => Some(announce(state, unit, old.destination(), cause)),
        (_, Some(new)) => Some(announce(state, unit, new.destination(), cause)),
    }
}
