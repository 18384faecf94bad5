//! Mends a plan that has failed, by having one unit stand on some tile until some turn.

use marchland::Tile;

use super::{
    plan::{Objective, Plan},
    playout::Playout,
    race::Race,
};

/// How unlikely a change is to help: 0 if it bars the rival who took a flag that the plan needed.
pub(super) type Penalty = u64;

const ASIDE: Penalty = 5;

/// The plans with one more guard that could still be done by the `deadline`.
pub(super) fn with_a_guard(
    race: &mut Race,
    plan: &Plan,
    failure: &Playout,
    deadline: u64,
) -> Vec<(Plan, Penalty)> {
    let mut plans = Vec::new();
    for (index, itinerary) in plan.iter().enumerate() {
        let unit = race.units[index];
        let objectives = &itinerary.objectives;
        let mut from = None;
        let mut leaves = race.now();
        for slot in 0..=objectives.len() {
            if leaves >= failure.last_turn || race.budget.is_spent() {
                break;
            }
            race.spend_on_flood();
            for (tile, turns) in race.game.tiles_alone(unit, from, failure.last_turn - leaves) {
                let rest = race.last_flag(unit, Some(tile), 0, &objectives[slot..]);
                let has_guard_next = matches!(objectives.get(slot), Some(Objective::Guard(..)));
                for until in leaves + turns..=failure.last_turn {
                    let penalty = penalty(race, failure, tile, until);
                    // A tile that is in nobody's way is worth trying only as another way to go.
                    let is_idle = penalty == ASIDE
                        && (until > leaves + 1
                            || slot == objectives.len() && !objectives.is_empty());
                    if is_idle || !has_guard_next && until + rest > deadline {
                        continue;
                    }
                    let mut changed = plan.clone();
                    changed[index].objectives.insert(slot, Objective::Guard(tile, until));
                    plans.push((changed, penalty));
                }
            }
            let Some(&objective) = objectives.get(slot) else { break };
            leaves = race.done_with(unit, from, leaves, objective);
            from = Some(race.tile_of(objective));
        }
    }
    race.budget.spend(20 * plans.len() as u64);
    plans
}

fn penalty(race: &Race, failure: &Playout, tile: Tile, until: u64) -> Penalty {
    let grid = race.game.map().grid();
    let has_zones = race.game.rules().zone_of_control || !race.game.meetings().is_empty();
    // A unit that stands there at the end of a turn is in the way in that turn and the next.
    let timely = failure.rival_steps.iter().filter(|step| (until..=until + 1).contains(&step.turn));
    let penalties = timely.filter_map(|step| {
        let of_place = match grid.distance(tile, step.to) {
            0 => 0,
            1 if has_zones => 1,
            _ => return None,
        };
        Some(of_place + if failure.thief == Some(step.unit) { 0 } else { 3 })
    });
    penalties.min().unwrap_or(ASIDE)
}
