//! Whether a level falls to the first turn's orders and then Next Turn alone.
//!
//! Such a plan sends each unit through some flags, in any order, and one of them on to any tile.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{
    Script, Steps, assignments,
    plan::Plan,
    playout::Strategy,
    race::{Budget, Race},
};
use crate::{
    rules::Tile,
    state::UnitId,
    turns::{Command, Game},
};

/// Its output is whether any of them wins in time.
pub(crate) struct FirstTurnPlans {
    race: Race,
    by: u64,
    /// The last is tried first. With each is the unit that goes on after its flags, and where to.
    untried: Vec<(usize, Option<(UnitId, Tile)>)>,
    plans: Vec<Plan>,
}

impl FirstTurnPlans {
    pub fn new(game: &Game, by: u64) -> Option<Self> {
        let mut race = Race::new(game, game.players_team()?, Budget::of(u64::MAX))?;
        let plans = assignments::due_in(&mut race, 0..=by, 10_000).plans;
        let mut untried = Vec::new();
        for (number, plan) in plans.iter().enumerate() {
            for (unit, itinerary) in race.units.clone().into_iter().zip(plan) {
                let from = itinerary.stops.last().map(|&stop| race.tile_of(stop));
                let spare =
                    by - race.last_flag(unit, None, race.now(), &itinerary.stops).max(race.now());
                let tiles = race.game.tiles_alone(unit, from, spare).into_iter();
                untried.extend(tiles.map(|(tile, _)| (number, Some((unit, tile)))));
            }
        }
        untried.extend((0..plans.len()).rev().map(|number| (number, None)));
        Some(Self { race, by, untried, plans })
    }
}

impl Steps for FirstTurnPlans {
    type Output = bool;

    fn step(&mut self) -> ControlFlow<bool> {
        let Some((number, onward)) = self.untried.pop() else { return Break(false) };
        let (race, mut script) = (&mut self.race, Script::default());
        for (&unit, itinerary) in race.units.iter().zip(&self.plans[number]) {
            let flags = itinerary.stops.iter().map(|&stop| race.tile_of(stop));
            let last = onward.filter(|&(who, _)| who == unit).map(|(_, tile)| tile);
            for (leg, to) in flags.chain(last).enumerate() {
                let order =
                    if leg == 0 { Command::Go(unit, to) } else { Command::GoOnNextTurn(unit, to) };
                script.push(race.now() + 1, order);
            }
        }
        match race.play_out(&Strategy::Script(script), self.by).win {
            Some(_) => Break(true),
            None => Continue(()),
        }
    }
}
