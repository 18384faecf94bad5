//! The orders that a player gives. A preview plans them in the same way, and commits nothing.

use std::collections::BTreeMap;

use super::{
    command::Event,
    commit::{announce, by_alliance, replan},
    route::Outcome,
    sightings,
};
use crate::{
    planning::{Crossing, Displaces, Planner, View},
    rules::{Refusal, Tile},
    state::{Cause, Duty, Leg, Order, State, TeamId, UnitId},
};

/// What a player can tell units to do.
pub(super) enum Instruction {
    Go(Vec<UnitId>, Tile),
    GoOn {
        units: Vec<UnitId>,
        to: Tile,
        pause: bool,
    },
    Give(UnitId, Leg),
    /// With all its units.
    Cross(Crossing, Vec<UnitId>),
    /// Clears the order, and gives the unit this duty.
    Clear(UnitId, Option<Duty>),
}

impl Instruction {
    pub fn units(&self) -> &[UnitId] {
        match self {
            Self::Go(units, _) | Self::GoOn { units, .. } | Self::Cross(_, units) => units,
            Self::Give(unit, _) | Self::Clear(unit, _) => std::slice::from_ref(unit),
        }
    }

    /// Where it sends them, as a leg.
    pub fn asked(&self) -> Option<Leg> {
        match *self {
            Self::Go(_, to) | Self::GoOn { to, .. } | Self::Cross(Crossing { to, .. }, _) => {
                Some(Leg::to(to))
            }
            Self::Give(_, ref leg) => Some(leg.clone()),
            Self::Clear(..) => None,
        }
    }

    /// Refuses a unit or a tile that there is not, and puts a group in order.
    pub fn checked(mut self, state: &State) -> Result<Self, Refusal> {
        if self.units().iter().any(|&id| state.get(id).is_none()) {
            return Err(Refusal::NoSuchUnit);
        }
        if let Self::Go(units, to) | Self::GoOn { units, to, .. } = &mut self {
            state.map.grid().check(*to)?;
            units.sort_unstable();
            units.dedup();
        }
        Ok(self)
    }

    /// Takes out the units that cannot go on from their orders to a waypoint, and so keep those
    /// orders as they are.
    pub fn take_out_unable(&mut self, state: &State) -> Vec<UnitId> {
        let Self::GoOn { units, to, .. } = self else { return Vec::new() };
        let is_unable = |&mut unit: &mut UnitId| {
            let mover = state.mover(unit);
            let last = mover.order.as_ref().and_then(|order| order.legs.last());
            let planner = Planner::new(View::new(state, mover.team));
            last.is_some() && !planner.may_be_sent(unit, last, *to)
        };
        units.extract_if(.., is_unable).collect()
    }

    pub fn changes_nothing(&self, state: &State) -> bool {
        match *self {
            Self::Clear(unit, duty) => {
                state.mover(unit).order.is_none() && state.mover(unit).duty == duty
            }
            _ => self.units().is_empty(),
        }
    }

    pub fn by_alliance(&self, state: &State) -> BTreeMap<TeamId, Vec<UnitId>> {
        by_alliance(state, self.units().iter().map(|&id| (id, id)))
    }

    /// Plans it, as one click, for those of its `units` who are of the planner's alliance. Returns
    /// the units that are blocked, and have yet to close up.
    pub fn plan(&self, planner: &mut Planner, units: &[UnitId]) -> Vec<UnitId> {
        planner.begin_click(units);
        let orders = match *self {
            Self::Go(_, to) => planner.orders_to(units, to),
            Self::GoOn { to, pause, .. } => planner.orders_on_to(units, to, pause),
            Self::Cross(ref crossing, _) => planner.orders_across(crossing),
            Self::Give(unit, ref leg) => vec![(unit, Order::new(leg.clone()))],
            Self::Clear(unit, _) => {
                planner.set_unpromised(unit, None);
                Vec::new()
            }
        };
        let blocked = planner.give_standing(orders, Displaces::Anybody);
        planner.pass_room_on(units);
        blocked
    }
}

/// The event that tells of a waypoint that a unit has no route to.
pub(super) fn no_route(unit: UnitId, waypoint: Tile) -> Event {
    Event::Ordered { unit, destination: waypoint, outcome: Outcome::NoRoute }
}

pub(super) fn give(state: &mut State, instruction: &Instruction) -> Vec<Event> {
    let mut events = Vec::new();
    let duty = if let Instruction::Clear(_, duty) = *instruction { duty } else { None };
    for (alliance, units) in instruction.by_alliance(state) {
        for &unit in &units {
            state.update(unit, |mover| {
                mover.duty = duty;
                mover.looking_since = None;
            });
        }
        let news = replan(state, alliance, |planner| {
            let blocked = instruction.plan(planner, &units);
            planner.close_up(blocked);
        });
        if let Some(Leg { target, .. }) = instruction.asked() {
            events.extend(units.iter().map(|&unit| announce(state, unit, target, Cause::Terrain)));
        }
        let is_of_friend = |event: &Event| event.unit().is_none_or(|unit| !units.contains(&unit));
        events.extend(news.into_iter().filter(is_of_friend));
        if duty == Some(Duty::Explore) {
            events.extend(sightings::explore(state, alliance, &units));
        }
    }
    events
}
