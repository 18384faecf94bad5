//! The plans that need no thought, which a good puzzle withstands.

use marchland::{Command, Game};

use crate::{
    questions::GameExt,
    solver::{Budget, Race, Script, Strategy, due_in},
};

const MOST_PLANS: usize = 10_000;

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
                    Some((
                        measure(
                            route.turns()?,
                            (route.cost()?.to_f64() * 1e6) as u64,
                            steps.into(),
                        ),
                        flag,
                    ))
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

fn race(game: &Game) -> Option<Race> {
    Race::new(game, game.players_team()?, Budget::of(u64::MAX))
}

/// Whether any of the plans that would be quickest with no rival on the map wins by a turn.
pub(super) fn ignoring_rivals_wins(game: &Game, by: u64) -> bool {
    let Some(mut race) = race(game) else { return false };
    let needed = race.needed;
    let mut by_turn = (1..=by).map(|turn| due_in(&mut race, 0..=turn, needed, MOST_PLANS).plans);
    let quickest = by_turn.find(|plans| !plans.is_empty()).unwrap_or_default();
    quickest.into_iter().any(|plan| race.play_out(&Strategy::Plan(plan), by).win.is_some())
}

/// Whether a plan made of the first turn's orders alone wins by a turn. In such a plan each unit goes
/// through some flags, in any order, and one of them on to any tile.
pub(super) fn first_turn_wins(game: &Game, by: u64) -> bool {
    let Some(mut race) = race(game) else { return false };
    // A turn may end on a flag by chance, so plans with too few flags are tried too.
    let needed = std::mem::take(&mut race.needed);
    let plans = due_in(&mut race, 0..=by, usize::MAX, MOST_PLANS).plans;
    let mut trials: Vec<_> = plans.iter().map(|plan| (plan, None)).collect();
    for plan in &plans {
        if plan.iter().map(|itinerary| itinerary.objectives.len()).sum::<usize>() < needed {
            continue;
        }
        for (unit, itinerary) in race.units.clone().into_iter().zip(plan) {
            let from = itinerary.objectives.last().map(|&objective| race.tile_of(objective));
            let done = race.last_flag(unit, None, race.now(), &itinerary.objectives);
            let tiles = race.game.tiles_alone(unit, from, by - done.max(race.now()));
            trials.extend(tiles.into_iter().map(|(tile, _)| (plan, Some((unit, tile)))));
        }
    }
    trials.into_iter().any(|(plan, onward)| {
        let mut script = Script::default();
        for (&unit, itinerary) in race.units.iter().zip(plan) {
            let flags = itinerary.objectives.iter().map(|&objective| race.tile_of(objective));
            let last = onward.filter(|&(who, _)| who == unit).map(|(_, tile)| tile);
            for (leg, to) in flags.chain(last).enumerate() {
                let order =
                    if leg == 0 { Command::Go(unit, to) } else { Command::GoOnNextTurn(unit, to) };
                script.push(race.now() + 1, order);
            }
        }
        race.play_out(&Strategy::Script(script), by).win.is_some()
    })
}
