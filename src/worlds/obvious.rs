//! The plans that need no thought, which a good puzzle withstands.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::{
    rules::Tile,
    solver::{Budget, Incremental, Plan, Race, Script, Strategy, due_in},
    state::UnitId,
    turns::{Command, Game},
};

/// Whether the player wins by a turn just by sending each unit to its nearest flag, again and again.
pub(super) fn nearest_flags_win(game: &Game, by: u64) -> bool {
    // By turns and then cost, by turns and then distance, or by the eye alone.
    let measures: [fn(u64, u64, u64) -> (u64, u64); 3] = [
        |turns, cost, _| (turns, cost),
        |turns, _, steps| (turns, steps),
        |turns, _, steps| (steps, turns),
    ];
    measures.into_iter().any(|measure| {
        let mut game = game.clone();
        let own: Vec<_> =
            game.units().map(|(id, _)| id).filter(|&id| !game.is_computer(id)).collect();
        while !game.is_over() && game.turns_played() < by {
            let unordered = game.without_orders();
            for &unit in &own {
                let nearness = |flag| {
                    let route = unordered.preview(unit, flag).ok()?;
                    let steps = game.map().grid().distance(route.start(), flag);
                    Some((measure(route.turns()?, route.cost()?.0, steps.into()), flag))
                };
                if let Some((_, flag)) = game.free_flags().filter_map(nearness).min() {
                    game.apply(Command::Go(unit, flag)).ok();
                }
            }
            game.apply(Command::NextTurn).ok();
        }
        game.winner().is_some() && game.winner() == game.players_team()
    })
}

/// The plans made of the first turn's orders alone: each unit goes through some flags, in any
/// order, and one of them on to any tile. Its output is whether any of them wins in time.
pub(super) struct FirstTurnPlans {
    race: Race,
    by: u64,
    /// The last is tried first. With each is the unit that goes on after its flags, and where to.
    untried: Vec<(usize, Option<(UnitId, Tile)>)>,
    plans: Vec<Plan>,
}

impl FirstTurnPlans {
    pub fn new(game: &Game, by: u64) -> Option<Self> {
        let mut race = Race::new(game, game.players_team()?, Budget::of(u64::MAX))?;
        // A turn may end on a flag by chance, so plans with too few flags are tried too.
        let needed = std::mem::take(&mut race.needed);
        let plans = due_in(&mut race, 0..=by, usize::MAX, 10_000).plans;
        let mut untried = Vec::new();
        for (number, plan) in plans.iter().enumerate() {
            if plan.iter().map(|itinerary| itinerary.objectives.len()).sum::<usize>() < needed {
                continue;
            }
            for (unit, itinerary) in race.units.clone().into_iter().zip(plan) {
                let from = itinerary.objectives.last().map(|&objective| race.tile_of(objective));
                let spare = by
                    - race.last_flag(unit, None, race.now(), &itinerary.objectives).max(race.now());
                let tiles = race.game.tiles_alone(unit, from, spare).into_iter();
                untried.extend(tiles.map(|(tile, _)| (number, Some((unit, tile)))));
            }
        }
        untried.extend((0..plans.len()).rev().map(|number| (number, None)));
        Some(Self { race, by, untried, plans })
    }
}

impl Incremental for FirstTurnPlans {
    type Output = bool;

    fn step(&mut self) -> ControlFlow<bool> {
        let Some((number, onward)) = self.untried.pop() else { return Break(false) };
        let race = &mut self.race;
        let mut script = Script::default();
        for (&unit, itinerary) in race.units.iter().zip(&self.plans[number]) {
            let flags = itinerary.objectives.iter().map(|&objective| race.tile_of(objective));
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
