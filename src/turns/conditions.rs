//! What a game can do to hold its units back: take points, stun them, and add costs to tiles.

use std::sync::Arc;

use super::{
    command::{Event, Whom},
    commit::give_afresh,
    game::Game,
};
use crate::{
    rules::{ExtraCosts, Points, Refusal, Tile},
    state::{LONGEST_STUN, Mover, State, TeamId, UnitId},
};

impl Game {
    /// What a unit has left to spend in this turn: nothing, if it is stunned or gone.
    pub fn points_left(&self, unit: UnitId) -> Points {
        self.state.get(unit).map_or(Points::ZERO, Mover::points_left)
    }

    /// For how many of its turns, from this one on, a unit is stunned.
    pub fn stunned(&self, unit: UnitId) -> u32 {
        self.state.get(unit).map_or(0, |mover| mover.stunned)
    }

    /// What a tile costs a unit on top of its terrain, or `None` if it has been made impassable to it.
    pub fn extra_cost(&self, unit: UnitId, tile: Tile) -> Option<Points> {
        self.state.get(unit).map_or(Some(Points::ZERO), |mover| self.state.extras(mover).at(tile))
    }

    pub(super) fn spend(&mut self, unit: UnitId, points: Points) -> Result<Vec<Event>, Refusal> {
        self.known(unit)?;
        self.hold_back(vec![unit], |state| {
            state.update(unit, |mover| mover.spent = mover.unit.speed.min(mover.spent + points));
        })
    }

    pub(super) fn refund(&mut self, unit: UnitId, points: Points) -> Result<Vec<Event>, Refusal> {
        self.known(unit)?;
        self.hold_back(vec![unit], |state| state.update(unit, |mover| mover.spent -= points))
    }

    pub(super) fn stun(&mut self, unit: UnitId, turns: u32) -> Result<Vec<Event>, Refusal> {
        self.known(unit)?;
        if turns > LONGEST_STUN {
            return Err(Refusal::TooMany("turns to be stunned", "1,000"));
        }
        self.hold_back(vec![unit], |state| state.update(unit, |mover| mover.stunned = turns))
    }

    pub(crate) fn set_extra_costs(
        &mut self,
        whom: Whom,
        costs: &[(Tile, Option<Points>)],
    ) -> Result<Vec<Event>, Refusal> {
        let new = match costs {
            [] => None,
            _ => Some(Arc::new(ExtraCosts::new(self.map().grid(), costs)?)),
        };
        match whom {
            Whom::Unit(unit) if self.known(unit)?.extra_costs == new => Ok(Vec::new()),
            Whom::Unit(unit) => {
                self.hold_back(vec![unit], |state| state.update(unit, |it| it.extra_costs = new))
            }
            Whom::Team(name) => {
                let team = self.team_named(&name)?;
                if self.team_costs(team) == new.as_deref() {
                    return Ok(Vec::new());
                }
                self.hold_back(self.state.teams[team.0].units.iter().copied().collect(), |state| {
                    state.position.extra_costs.remove(&team);
                    state.position.extra_costs.extend(new.map(|new| (team, new)));
                })
            }
        }
    }

    pub(crate) fn team_costs(&self, team: TeamId) -> Option<&ExtraCosts> {
        self.state.position.extra_costs.get(&team).map(Arc::as_ref)
    }

    /// Makes a change that undo can take back, and plans these units' orders again.
    pub(super) fn hold_back(
        &mut self,
        units: Vec<UnitId>,
        change: impl FnOnce(&mut State),
    ) -> Result<Vec<Event>, Refusal> {
        self.play(|state| {
            change(state);
            Vec::new()
        })?;
        self.state.drop_void_points(units.clone());
        Ok(self.plan_again(units))
    }

    pub(super) fn plan_again(&mut self, units: Vec<UnitId>) -> Vec<Event> {
        let request = |id| Some((id, self.state.mover(id).order.as_ref()?.unplanned()));
        let orders = units.into_iter().filter_map(request).collect();
        give_afresh(&mut self.state, orders)
    }

    /// The tile toward which a unit has carried points, what it has paid, and the step's cost.
    pub fn carried(&self, unit: UnitId) -> Option<(Tile, Points, Points)> {
        let mover = self.state.get(unit)?;
        let carried = mover.carried?;
        let cost = self.state.router(unit).ground.price(mover.unit.at, carried.toward)?;
        Some((carried.toward, carried.paid, cost))
    }
}
