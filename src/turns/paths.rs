//! For a game that finds its own paths: the steps that there are, and the order to walk some.

use std::collections::BTreeSet;

use super::Game;
use crate::{
    rules::{Refusal, StepPrice, StepRule, Tile, next_to, rule_of_step},
    state::{Aim, Leg, UnitId},
};

impl Game {
    /// The steps that the map lets a unit take from a tile, links included, each with its price.
    ///
    /// Extra costs are counted, and in fog it is the map that the unit's team knows. Other units
    /// are not: see [`Self::meeting`]. A step onto a carrier with room is listed whatever the ground
    /// there, and must then be a path's last.
    pub fn steps(&self, unit: UnitId, from: Tile) -> Vec<(Tile, StepPrice)> {
        let Some(planner) = self.planner(unit).filter(|_| self.map().grid().contains(from)) else {
            return Vec::new();
        };
        let ground = self.state.router(unit).ground;
        let beside: BTreeSet<_> = match self.has_carriers() {
            true => next_to(self.map_known_to(unit), from).collect(),
            false => BTreeSet::new(),
        };
        let afloat = beside
            .into_iter()
            .filter(|&to| !ground.has_footing(to) && planner.has_room_at(unit, to));
        let aboard = afloat.filter_map(|to| Some((to, ground.price(from, to)?)));
        let open = ground.steps(from).chain(aboard).filter(|&(to, _)| ground.can_step(from, to));
        open.map(|(to, price)| {
            (to, if price.is_turn() { StepPrice::Turn } else { StepPrice::Points(price) })
        })
        .collect()
    }

    /// The rule of the terrain from which a unit's step between neighbours has its price, if any.
    pub fn step_rule(&self, unit: UnitId, from: Tile, to: Tile) -> Option<&StepRule> {
        let mover = self.state.get(unit).filter(|_| self.has_unit_and_tiles(unit, [from, to]))?;
        rule_of_step(self.map_known_to(unit), self.rules(), mover.movement, [from, to])
    }

    /// The leg that walks a path, unless one of its steps cannot be taken. `None` if it has none.
    pub(super) fn leg_along(&self, unit: UnitId, path: &[Tile]) -> Result<Option<Leg>, Refusal> {
        let mut from = self.known(unit)?.unit.at;
        let ground = self.state.router(unit).ground;
        for (index, &to) in path.iter().enumerate() {
            if !self.map().grid().contains(to) || !ground.can_step(from, to) {
                return Err(Refusal::BadStep { index, from, to });
            }
            from = to;
        }
        let leg = |&end| {
            let onto = self.leg_to(unit, end).carrier();
            Leg::new(end, Aim::Path { steps: path.to_vec().into(), onto })
        };
        Ok(path.last().map(leg))
    }

    /// The leg of a unit that is sent to a tile, which is aboard any carrier there.
    pub(crate) fn leg_to(&self, unit: UnitId, to: Tile) -> Leg {
        let planner = self.planner(unit).filter(|_| self.map().grid().contains(to));
        planner.map_or(Leg::to(to), |planner| planner.leg_to(unit, to))
    }
}
