//! For a game that finds its own paths: the steps that there are, and the order to walk some.

use super::Game;
use crate::{
    rules::{Refusal, StepPrice, Tile},
    state::{Order, Stop, UnitId},
};

impl Game {
    /// The steps that the map lets a unit take from a tile, links included, each with its price.
    ///
    /// Extra costs are counted, and in fog it is the map that the unit's team knows. Other units
    /// are not: see [`Self::meeting`]. A [`Command::Follow`](crate::Command::Follow) may also end
    /// with a step onto a carrier.
    pub fn steps(&self, unit: UnitId, from: Tile) -> Vec<(Tile, StepPrice)> {
        if self.unit(unit).is_none() || !self.map().grid().contains(from) {
            return Vec::new();
        }
        let ground = self.state.router(unit).ground;
        let open = ground.steps(from).filter(|&(to, _)| ground.can_step(from, to));
        open.map(|(to, price)| {
            (to, if price.is_turn() { StepPrice::Turn } else { StepPrice::Points(price) })
        })
        .collect()
    }

    /// The order to walk a path, unless one of its steps cannot be taken.
    pub(super) fn path_order(&self, unit: UnitId, path: &[Tile]) -> Result<Order, Refusal> {
        let mut from = self.known(unit)?.unit.at;
        let stop = self.stop_at(unit, path.last().copied().unwrap_or(from));
        let ground = self.state.router(unit).boarding(stop.boarding_tile()).ground;
        for (index, &to) in path.iter().enumerate() {
            if !self.map().grid().contains(to) || !ground.can_step(from, to) {
                return Err(Refusal::BadStep { index, from, to });
            }
            from = to;
        }
        Ok(Order { way: path.to_vec().into(), is_path: true, ..Order::new(stop) })
    }

    /// The stop of a unit that is sent to a tile, which is aboard any carrier there that has room.
    pub(crate) fn stop_at(&self, unit: UnitId, to: Tile) -> Stop {
        let planner = self.planner(unit).filter(|_| self.map().grid().contains(to));
        planner.and_then(|planner| planner.stop_aboard(unit, to, &[])).unwrap_or(Stop::at(to))
    }
}
