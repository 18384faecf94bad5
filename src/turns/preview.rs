//! The routes that orders would give. Nothing is changed.

use std::collections::BTreeSet;

use super::{
    command::{Command, Target},
    game::Game,
    orders::Instruction,
    route::{Delay, Route},
};
use crate::{
    planning::{Planner, View},
    rules::{Refusal, Tile},
    state::{Aim, Order, Stop, UnitId},
};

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
        self.foresee_one(Instruction::Give(unit, Order::new(self.near(unit, target, radius)?)))
    }

    pub(crate) fn near(
        &self,
        seeker: UnitId,
        target: Target,
        radius: u32,
    ) -> Result<Stop, Refusal> {
        let team = self.known(seeker)?.team;
        let (centre, unit) = match target {
            Target::Tile(tile) => (self.map().grid().check(tile)?, None),
            Target::Unit(id) if self.state.sees(team, id) => (self.known(id)?.unit.at, Some(id)),
            Target::Unit(_) => return Err(Refusal::NoSuchUnit),
        };
        Ok(Stop { aim: Aim::Within { radius: radius.min(Aim::WIDEST), unit }, ..Stop::at(centre) })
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

    /// The same for any order, such as a waypoint, a path or a batch of orders. Any other command, and
    /// an order that leaves a unit with nowhere to go, gives no route.
    pub fn preview_order(&self, order: &Command) -> Result<Vec<(UnitId, Route)>, Refusal> {
        if matches!(order, Command::Explore(_) | Command::Batch(_)) {
            let mut game = self.copy();
            game.apply(order.clone())?;
            let mut units = BTreeSet::new();
            order.clone().map_units(|unit| Some(units.insert(unit)));
            return Ok(units
                .into_iter()
                .filter_map(|unit| Some((unit, game.route(unit)?)))
                .collect());
        }
        self.instruction(order)?
            .map_or(Ok(Vec::new()), |instruction| self.foresee(instruction, true))
    }

    fn foresee(
        &self,
        instruction: Instruction,
        with_blocked_ways: bool,
    ) -> Result<Vec<(UnitId, Route)>, Refusal> {
        let state = &self.state;
        let now = self.turns_played();
        let mut routes = Vec::new();
        let Some(instruction) = instruction.checked(state)? else { return Ok(routes) };
        let Some(target) = instruction.target() else { return Ok(routes) };
        for (alliance, units) in instruction.by_alliance(state) {
            let mut planner = Planner::new(View::new(state, alliance));
            let blocked = instruction.plan(&mut planner, &units);
            if with_blocked_ways {
                planner.close_up(blocked);
            }
            let delay = |unit| {
                let was = state.mover(unit).order.as_ref()?.due(now)?;
                let due = planner.order(unit).and_then(|order| order.due(now));
                due.is_none_or(|due| due > was)
                    .then(|| Delay { unit, turns: due.map(|due| due - was) })
            };
            let friends =
                planner.changed().into_iter().filter(|id| units.binary_search(id).is_err());
            let delays: Vec<_> = friends.filter_map(delay).collect();
            routes.extend(units.iter().map(|&unit| {
                (unit, Route::of(state, &planner, unit, target).with_delays(delays.clone()))
            }));
        }
        routes.sort_by_key(|&(unit, _)| unit);
        Ok(routes)
    }

    /// The routes that the computer's teams will have once it has given the next turn's orders.
    pub(crate) fn forecast(&self, most: usize) -> Vec<(UnitId, Route)> {
        let state = &self.state;
        let mut routes = Vec::new();
        for team in state.team_ids().filter(|team| state.teams[team.0].computer) {
            let mut planner = Planner::new(View::new(state, team));
            planner.play_computer(team);
            let route = |&unit| {
                Some((unit, Route::of(state, &planner, unit, planner.order(unit)?.destination())))
            };
            routes.extend(
                state.teams[team.0].units.iter().filter_map(route).take(most - routes.len()),
            );
        }
        routes
    }
}
