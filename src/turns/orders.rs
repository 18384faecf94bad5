//! The one path from planning to the state. A preview takes the same path, and stops short.

use std::collections::BTreeMap;

use super::{command::Event, route::Outcome, sightings};
use crate::{
    planning::{Displaces, Draft, Opened, View},
    rules::{Refusal, Rules, Tile, WhenBlocked},
    state::{Avoids, Cause, Duty, Order, State, Status, Stop, TeamId, UnitId},
};

/// What a player can tell units to do.
pub(super) enum Instruction {
    Go(Vec<UnitId>, Tile),
    GoOn {
        units: Vec<UnitId>,
        to: Tile,
        pause: bool,
    },
    GoNear(UnitId, Stop),
    /// With what it is to do instead.
    Stop(UnitId, Option<Duty>),
}

impl Instruction {
    pub fn units(&self) -> &[UnitId] {
        match self {
            Self::Go(units, _) | Self::GoOn { units, .. } => units,
            Self::GoNear(unit, _) | Self::Stop(unit, _) => std::slice::from_ref(unit),
        }
    }

    /// The tile that it sends them to or near.
    pub fn target(&self) -> Option<Tile> {
        match *self {
            Self::Go(_, to) | Self::GoOn { to, .. } => Some(to),
            Self::GoNear(_, stop) => Some(stop.target),
            Self::Stop(..) => None,
        }
    }

    /// `None` if it would change nothing.
    pub fn checked(mut self, state: &State) -> Result<Option<Self>, Refusal> {
        if self.units().iter().any(|&id| state.get(id).is_none()) {
            return Err(Refusal::NoSuchUnit);
        }
        if let Self::Go(units, to) | Self::GoOn { units, to, .. } = &mut self {
            state.map.grid().check(*to)?;
            units.sort_unstable();
            units.dedup();
        }
        let is_void = match self {
            Self::Stop(unit, duty) => {
                state.mover(unit).order.is_none() && state.mover(unit).duty == duty
            }
            _ => self.units().is_empty(),
        };
        Ok((!is_void).then_some(self))
    }

    pub fn by_alliance(&self, state: &State) -> BTreeMap<TeamId, Vec<UnitId>> {
        by_alliance(state, self.units().iter().map(|&id| (id, id)))
    }

    /// Plans it, as one click, for those of its `units` who are of the draft's alliance. Returns
    /// the units that are blocked, and have yet to close up.
    pub fn plan(&self, draft: &mut Draft, units: &[UnitId]) -> Vec<UnitId> {
        draft.begin_click(units);
        let orders = match *self {
            Self::Go(_, to) => draft.orders_to(units, to),
            Self::GoOn { to, pause, .. } => draft.orders_on_to(units, to, pause),
            Self::GoNear(unit, stop) => vec![(unit, Order::new(stop))],
            Self::Stop(unit, _) => {
                draft.hold(unit, None);
                Vec::new()
            }
        };
        let blocked = draft.give_standing(orders, Displaces::Anybody);
        draft.pass_room_on(units);
        blocked
    }
}

/// Sorts things that belong to units.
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

pub(super) fn give(state: &mut State, instruction: &Instruction) -> Vec<Event> {
    let mut events = Vec::new();
    let duty = if let Instruction::Stop(_, duty) = *instruction { duty } else { None };
    for (alliance, units) in instruction.by_alliance(state) {
        for &unit in &units {
            state.update(unit, |mover| {
                mover.duty = duty;
                mover.looking_since = None;
            });
        }
        let news = replan(state, alliance, |draft| {
            let blocked = instruction.plan(draft, &units);
            draft.close_up(blocked);
        });
        if let Some(target) = instruction.target() {
            events.extend(units.iter().map(|&unit| announce(state, unit, target)));
        }
        let is_of_friend = |event: &Event| event.unit().is_none_or(|unit| !units.contains(&unit));
        events.extend(news.into_iter().filter(is_of_friend));
        if duty == Some(Duty::Explore) {
            events.extend(sightings::explore(state, alliance, &units));
        }
    }
    events
}

/// Gives orders that no player has asked for just now, and reports those that are blocked or dropped.
pub(super) fn give_afresh(state: &mut State, orders: Vec<(UnitId, Order)>) -> Vec<Event> {
    let mut events = Vec::new();
    for (alliance, orders) in by_alliance(state, orders.into_iter().map(|it| (it.0, it))) {
        let asked: Vec<_> = orders.iter().map(|(unit, it)| (*unit, it.destination())).collect();
        let changes = replan(state, alliance, |draft| draft.give_at_once(orders));
        events.extend(changes.into_iter().filter_map(|event| match event {
            Event::Blocked { unit, .. }
            | Event::Delayed { unit, .. }
            | Event::Ordered { unit, .. } => {
                let cause = Draft::new(View::new(state, alliance)).blocked_by(unit)?;
                Some(Event::Blocked { unit, cause })
            }
            _ => None,
        }));
        for (unit, destination) in asked {
            if state.mover(unit).order.is_none() && state.mover(unit).duty.is_none() {
                events.push(Event::Dropped { unit, destination, cause: Cause::Terrain });
            }
        }
    }
    events
}

/// Plans for a team and its allies, and reports what changes for the worse.
pub(super) fn replan(state: &mut State, team: TeamId, plan: impl FnOnce(&mut Draft)) -> Vec<Event> {
    let mut draft = Draft::new(View::new(state, team));
    plan(&mut draft);
    let changes = draft.into_changes().into_iter();
    changes.filter_map(|(unit, order, cause)| set_order(state, unit, order, cause)).collect()
}

/// The tiles that units have left, where that can better a line. In fog and under `Halt`, a line
/// that holds is kept.
pub(super) fn vacated<'a>(rules: &Rules, is_vacated: &'a dyn Fn(Tile) -> bool) -> Opened<'a> {
    if rules.fog || rules.when_blocked == WhenBlocked::Halt {
        return Opened::Nothing;
    }
    Opened::Vacated(is_vacated)
}

/// What has become of a unit's new order, which was to lead to or near `target`.
fn announce(state: &State, unit: UnitId, target: Tile) -> Event {
    match &state.mover(unit).order {
        Some(order) => {
            let outcome = Outcome::of(order, state.map.grid());
            Event::Ordered { unit, destination: order.destination(), outcome }
        }
        None => Event::Dropped { unit, destination: target, cause: Cause::Terrain },
    }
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
    let (at, is_explorer) = (mover.unit.at, mover.duty == Some(Duty::Explore));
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
        // An explorer's targets are its own affair, but not a line that it has shown.
        (Some(old), Some(_)) if is_explorer => {
            old.is_promised().then_some(Event::Rerouted { unit })
        }
        _ if is_explorer => None,
        (None, None) => None,
        (Some(old), None) => Some(announce(state, unit, old.destination())),
        (_, Some(new)) => Some(announce(state, unit, new.destination())),
    }
}
