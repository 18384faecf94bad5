//! The one path from planning to the state. A preview takes the same path, and stops short.

use std::collections::BTreeMap;

use super::{command::Event, route::Outcome, sightings};
use crate::{
    planning::{Draft, OrderRequest, View},
    rules::{Refusal, Tile},
    state::{Cause, Duty, Near, Order, State, Status, TeamId, UnitId},
};

/// What a player can tell units to do.
pub(super) enum Instruction {
    Go(Vec<UnitId>, Tile),
    GoOn {
        unit: UnitId,
        to: Tile,
        pauses: bool,
    },
    GoNear(UnitId, Near),
    /// With what it is to do instead.
    Stop(UnitId, Option<Duty>),
}

/// Units, and the stops that each was asked to go through.
pub(super) type Asked = Vec<(UnitId, Vec<Tile>)>;

impl Instruction {
    pub fn units(&self) -> &[UnitId] {
        match self {
            Self::Go(units, _) => units,
            Self::GoOn { unit, .. } | Self::GoNear(unit, _) | Self::Stop(unit, _) => {
                std::slice::from_ref(unit)
            }
        }
    }

    /// `None` if it would change nothing.
    pub fn checked(mut self, state: &State) -> Result<Option<Self>, Refusal> {
        self.units()
            .iter()
            .try_for_each(|&id| state.get(id).map(drop).ok_or(Refusal::NoSuchUnit))?;
        if let Self::Go(_, to) | Self::GoOn { to, .. } = self {
            state.map.grid().check(to)?;
        }
        if let Self::Go(units, _) = &mut self {
            units.sort_unstable();
            units.dedup();
        }
        let has_no_order = |unit| state.mover(unit).order.is_none();
        let is_void = matches!(self, Self::Stop(unit, duty) if has_no_order(unit) && state.mover(unit).duty == duty);
        Ok((!is_void && !self.units().is_empty()).then_some(self))
    }

    pub fn by_team(&self, state: &State) -> BTreeMap<TeamId, Vec<UnitId>> {
        let mut teams = BTreeMap::<_, Vec<_>>::new();
        self.units().iter().for_each(|&id| teams.entry(state.mover(id).team).or_default().push(id));
        teams
    }

    /// Plans it for those of its `units` who are of the draft's team.
    pub fn plan(&self, draft: &mut Draft, units: &[UnitId]) -> Asked {
        draft.pauses = units.iter().map(|&unit| (unit, self.pauses(draft, unit))).collect();
        let requests = match *self {
            Self::Go(_, to) => draft.share_places(units, to),
            Self::GoOn { unit, to, .. } => vec![(unit, draft.extended(unit, to))],
            Self::GoNear(unit, near) => vec![(unit, OrderRequest::near(near))],
            Self::Stop(unit, _) => {
                draft.clear(unit);
                return Vec::new();
            }
        };
        let asked = requests.iter().map(|(unit, request)| (*unit, request.stops.clone())).collect();
        draft.give(requests);
        asked
    }

    /// The tiles on which the unit is to end a turn.
    fn pauses(&self, draft: &Draft, unit: UnitId) -> Vec<Tile> {
        let (&Self::GoOn { pauses, .. }, Some(order)) = (self, draft.order(unit)) else {
            return Vec::new();
        };
        let ahead =
            draft.pauses(unit).iter().copied().filter(|tile| order.waypoints.contains(tile));
        ahead.chain(pauses.then_some(order.destination)).collect()
    }
}

pub(super) fn give(state: &mut State, instruction: &Instruction) -> Vec<Event> {
    let mut events = Vec::new();
    for (team, units) in instruction.by_team(state) {
        let mut draft = Draft::new(View::new(state, team));
        for (unit, stops) in instruction.plan(&mut draft, &units) {
            events.extend(announce(unit, state.mover(unit).unit.at, draft.order(unit), stops));
        }
        draft.pass_room_on(&units);
        let pauses = std::mem::take(&mut draft.pauses);
        for (unit, order) in draft.into_changes() {
            let news = set_order(state, unit, order, Cause::Traffic);
            events.extend(news.filter(|_| units.binary_search(&unit).is_err()));
        }
        let duty = if let Instruction::Stop(_, duty) = *instruction { duty } else { None };
        for (unit, pauses) in pauses {
            state.update(unit, |mover| (mover.pauses, mover.duty) = (pauses, duty));
        }
        if duty == Some(Duty::Explore) {
            events.extend(sightings::explore(state, team));
        }
    }
    events
}

/// Gives orders that no player has asked for just now, and reports those that are blocked or dropped.
pub(super) fn give_afresh(state: &mut State, orders: Vec<(UnitId, OrderRequest)>) -> Vec<Event> {
    let (mut teams, mut events) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    orders
        .into_iter()
        .for_each(|order| teams.entry(state.mover(order.0).team).or_default().push(order));
    for (team, orders) in teams {
        let asked: Vec<_> =
            orders.iter().map(|(unit, it)| (*unit, it.stops.last().copied())).collect();
        let changes = replan(state, team, Blame::Friends, |draft| draft.give_again(orders));
        events.extend(changes.into_iter().filter_map(|event| match event {
            Event::Blocked { unit, .. }
            | Event::Delayed { unit, .. }
            | Event::Ordered { unit, .. } => {
                let cause = Draft::new(View::new(state, team)).blocked_by(unit)?;
                Some(Event::Blocked { unit, cause })
            }
            _ => None,
        }));
        let dropped = asked.into_iter().filter(|&(unit, _)| state.mover(unit).order.is_none());
        let dropped = dropped.filter(|&(unit, _)| state.mover(unit).duty.is_none());
        events.extend(dropped.filter_map(|(unit, destination)| {
            Some(Event::Dropped { unit, destination: destination?, cause: Cause::Terrain })
        }));
    }
    events
}

/// Who is to blame for an order that changes for the worse.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blame {
    Friends,
    Rivals,
    /// Rivals for this unit's, and friends for the rest.
    RivalsFor(UnitId),
    /// Ground that was not as it was assumed.
    Fog,
}

/// Plans for a team, and reports what changes for the worse.
pub(super) fn replan(
    state: &mut State,
    team: TeamId,
    blame: Blame,
    plan: impl FnOnce(&mut Draft),
) -> Vec<Event> {
    let mut draft = Draft::new(View::new(state, team));
    plan(&mut draft);
    let cause = |unit| match blame {
        Blame::Fog => Cause::Discovery,
        Blame::Rivals => Cause::UnitsInTheWay,
        Blame::RivalsFor(id) if id == unit => Cause::UnitsInTheWay,
        Blame::RivalsFor(_) | Blame::Friends => Cause::Traffic,
    };
    let changes = draft.into_changes().into_iter();
    changes.filter_map(|(unit, order)| set_order(state, unit, order, cause(unit))).collect()
}

fn announce(unit: UnitId, at: Tile, order: Option<&Order>, asked: Vec<Tile>) -> Option<Event> {
    Some(match order {
        Some(&Order { destination, .. }) => {
            Event::Ordered { unit, destination, outcome: Outcome::of(order, at, asked) }
        }
        None => Event::Dropped { unit, destination: *asked.last()?, cause: Cause::Terrain },
    })
}

/// Changes a unit's order, and says so if it is a new one or a worse one.
pub(super) fn set_order(
    state: &mut State,
    unit: UnitId,
    new: Option<Order>,
    cause: Cause,
) -> Option<Event> {
    let (mover, now) = (state.mover(unit), state.position.turns_played);
    let event = match (&mover.order, &new) {
        (None, None) => None,
        // An explorer's orders are its own affair.
        _ if mover.duty == Some(Duty::Explore) => None,
        (Some(old), None) => {
            Some(Event::Dropped { unit, destination: old.destination, cause: Cause::Terrain })
        }
        (Some(old), Some(new)) if old.destination == new.destination => match new.status {
            _ if !old.is_promised() => None,
            Status::Promised { .. } if new.due(now) <= old.due(now) => {
                let is_another =
                    || new.schedule.way(mover.unit.at) != old.schedule.way(mover.unit.at);
                (state.rules.fog && cause != Cause::Traffic && is_another())
                    .then_some(Event::Rerouted { unit })
            }
            Status::Promised { .. } | Status::Waiting => Some(Event::Delayed { unit, cause }),
            Status::Blocked(cause) => Some(Event::Blocked { unit, cause }),
            Status::Obstructed | Status::GivingWay { .. } => Some(Event::Blocked { unit, cause }),
        },
        (_, Some(new)) => announce(unit, mover.unit.at, Some(new), new.stops()),
    };
    state.update(unit, |mover| mover.order = new);
    event
}
