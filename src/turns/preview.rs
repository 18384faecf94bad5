//! The routes that orders would give. Nothing is changed.

use std::collections::BTreeMap;

use super::{
    batch::flattened,
    command::{Command, Event, Target},
    commit::by_alliance,
    game::Game,
    orders::Instruction,
    route::{Delay, Outcome, Route},
};
use crate::{
    planning::{Planner, View},
    rules::{Refusal, Tile},
    state::{Aim, Cause, Leg, UnitId},
};

/// The units whose last order among these events had no route, each with the tile that it was to.
fn without_route(events: &[Event]) -> BTreeMap<UnitId, Tile> {
    let mut units = BTreeMap::new();
    for event in events {
        match *event {
            Event::Dropped { unit, destination, cause: Cause::Terrain }
            | Event::Ordered { unit, destination, outcome: Outcome::NoRoute } => {
                units.insert(unit, destination)
            }
            Event::Ordered { unit, .. } => units.remove(&unit),
            _ => None,
        };
    }
    units
}

impl Game {
    /// The route that [`Command::Go`](crate::Command::Go) would give. A blocked one has no steps.
    pub fn preview(&self, unit: UnitId, to: Tile) -> Result<Route, Refusal> {
        self.foresee_one(Instruction::Go(vec![unit], to))
    }

    /// The same for [`Command::GoNear`](crate::Command::GoNear).
    pub fn preview_near(
        &self,
        unit: UnitId,
        target: Target,
        radius: u32,
    ) -> Result<Route, Refusal> {
        self.foresee_one(Instruction::Give(unit, self.near(unit, target, radius)?))
    }

    pub(crate) fn near(&self, seeker: UnitId, target: Target, radius: u32) -> Result<Leg, Refusal> {
        let team = self.known(seeker)?.team;
        let (centre, unit) = match target {
            Target::Tile(tile) => (self.map().grid().check(tile)?, None),
            Target::Unit(id) if self.state.sees(team, id) => (self.known(id)?.unit.at, Some(id)),
            Target::Unit(_) => return Err(Refusal::NoSuchUnit),
        };
        Ok(Leg::new(centre, Aim::Within { radius: radius.min(Aim::WIDEST), unit }))
    }

    fn foresee_one(&self, instruction: Instruction) -> Result<Route, Refusal> {
        let (_, route) = self.foresee(instruction, false)?.pop().ok_or(Refusal::NoSuchUnit)?;
        Ok(route.without_steps_if_blocked())
    }

    /// The routes that [`Command::GoTogether`](crate::Command::GoTogether) would leave on the
    /// board, in the order of the units' ids. Each has the delays of its whole team's order.
    pub fn preview_together(
        &self,
        units: &[UnitId],
        to: Tile,
    ) -> Result<Vec<(UnitId, Route)>, Refusal> {
        self.foresee(Instruction::Go(units.to_vec(), to), true)
    }

    /// The same for any order, such as a waypoint, a path or a batch. There is a route for each unit
    /// that it gives somewhere to go, and for no other.
    ///
    /// A batch is tried on the [view](Self::view) of each team that it gives orders to, without its
    /// orders to that team's rivals. So in fog, the turns and edits in it meet only what that team knows.
    pub fn preview_order(&self, order: &Command) -> Result<Vec<(UnitId, Route)>, Refusal> {
        let extends_crossing =
            order.ordered_units().into_iter().any(|&unit| self.is_crossing(unit))
                && matches!(
                    order,
                    Command::GoOn(..)
                        | Command::GoOnNextTurn(..)
                        | Command::GoOnTogether(..)
                        | Command::GoOnTogetherNextTurn(..)
                );
        match order {
            _ if extends_crossing => self.try_out(std::slice::from_ref(order)),
            Command::Batch(_) | Command::Explore(_) | Command::Cross(_) => {
                self.try_out(&flattened(order.clone())?)
            }
            _ => match self.instruction(order)? {
                Some(instruction) => self.foresee(instruction, true),
                None => Ok(Vec::new()),
            },
        }
    }

    /// The routes of commands that must be carried out to be known, as each builds on the last.
    fn try_out(&self, commands: &[Command]) -> Result<Vec<(UnitId, Route)>, Refusal> {
        let mut ordered: Vec<_> =
            commands.iter().flat_map(Command::ordered_units).copied().collect();
        ordered.sort_unstable();
        ordered.dedup();
        ordered.iter().try_for_each(|&unit| self.known(unit).map(drop))?;
        let mut routes = Vec::new();
        for (alliance, units) in by_alliance(&self.state, ordered.iter().map(|&id| (id, id))) {
            let is_ours = |id: &UnitId| units.binary_search(id).is_ok();
            let mut trial = self.known_to(alliance);
            let mut events = Vec::new();
            for command in commands.iter().filter_map(|command| command.clone().for_only(is_ours)) {
                events.extend(trial.carry_out(command)?);
            }
            let without_route = without_route(&events);
            let planner = Planner::new(View::new(&trial.state, alliance));
            let friends = View::new(&self.state, alliance).ordered().iter().copied();
            let delays = self.delays(&planner, friends.filter(|id| !is_ours(id)));
            for &unit in &units {
                let route = match without_route.get(&unit) {
                    Some(&target) => Some(Route::none(&planner, unit, &Leg::to(target))),
                    None => trial.route(unit),
                };
                routes.extend(route.map(|route| (unit, route.with_delays(delays.clone()))));
            }
        }
        routes.sort_by_key(|&(unit, _)| unit);
        Ok(routes)
    }

    fn foresee(
        &self,
        instruction: Instruction,
        with_blocked_ways: bool,
    ) -> Result<Vec<(UnitId, Route)>, Refusal> {
        let state = &self.state;
        let mut instruction = instruction.checked(state)?;
        let Some(asked) = instruction.asked() else { return Ok(Vec::new()) };
        let unable = instruction.take_out_unable(state).into_iter();
        let mut routes: Vec<_> = unable
            .filter_map(|id| Some((id, Route::none(&self.planner(id)?, id, &asked))))
            .collect();
        for (alliance, units) in instruction.by_alliance(state) {
            let mut planner = Planner::new(View::new(state, alliance));
            let blocked = instruction.plan(&mut planner, &units);
            if with_blocked_ways {
                planner.close_up(blocked);
            }
            let friends = planner.changed().into_iter();
            let delays =
                self.delays(&planner, friends.filter(|id| units.binary_search(id).is_err()));
            routes.extend(units.iter().map(|&unit| {
                let route = Route::of(&planner, unit)
                    .unwrap_or_else(|| Route::none(&planner, unit, &asked));
                (unit, route.with_delays(delays.clone()))
            }));
        }
        routes.sort_by_key(|&(unit, _)| unit);
        Ok(routes)
    }

    /// Which of these friends are due later in a planner than in this game, or not at all.
    fn delays(&self, planner: &Planner, friends: impl Iterator<Item = UnitId>) -> Vec<Delay> {
        let now = self.turns_played();
        let delay = |unit| {
            let was = self.state.mover(unit).order.as_ref()?.due(now)?;
            let due = planner.order(unit)?.due(now);
            due.is_none_or(|due| due > was).then(|| Delay { unit, turns: due.map(|due| due - was) })
        };
        friends.filter_map(delay).collect()
    }

    /// The routes that the computer's teams will have once it has given the next turn's orders: at
    /// `most` so many.
    pub fn forecast(&self, most: usize) -> Vec<(UnitId, Route)> {
        let state = &self.state;
        let mut routes = Vec::new();
        for team in state.team_ids().filter(|team| state.teams[team.0].computer) {
            let mut planner = Planner::new(View::new(state, team));
            planner.play_computer(team);
            let route = |&unit| Some((unit, Route::of(&planner, unit)?));
            routes.extend(
                state.teams[team.0].units.iter().filter_map(route).take(most - routes.len()),
            );
        }
        routes
    }
}
