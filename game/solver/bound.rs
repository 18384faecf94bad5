//! A turn before which the team cannot have won, even with nobody in its way.

use marchland::UnitId;

use super::race::{NEVER, Race};
use crate::questions::GameExt;

/// With more flags or units than these, only each flag's own distance is looked at.
const MOST_FLAGS: usize = 9;
const MOST_UNITS: usize = 16;

/// The bound that comes from a unit taking at most one flag a turn. It needs no knowledge of the
/// ground.
pub(super) fn by_counting(race: &Race) -> u64 {
    race.now() + race.needed.div_ceil(race.units.len().max(1)).max(1) as u64
}

/// The earliest turn in which the team could win, or `None` if it cannot win at all.
pub(super) fn at_least(race: &mut Race) -> Option<u64> {
    if race.needed > race.flags.len() {
        return None;
    }
    if race.game.has_carriers() {
        return Some(by_counting(race));
    }
    let own = race.units.clone();
    let others: Vec<_> =
        race.game.units().map(|(id, _)| id).filter(|id| !own.contains(id)).collect();
    // Unless the game can end early, the flags that the team leaves must be taken by others.
    let all_must_fall = !race.game.rules().end_when_certain || race.game.team_names().count() == 1;
    let turns = if race.flags.len() <= MOST_FLAGS && own.len() + others.len() <= MOST_UNITS {
        let ours = turns_for_sets(race, &own);
        let theirs =
            if all_must_fall { turns_for_sets(race, &others) } else { vec![0; ours.len()] };
        let winning = (0..ours.len()).filter(|set| set.count_ones() as usize >= race.needed);
        winning.map(|set| ours[set].max(theirs[ours.len() - 1 - set])).min()?
    } else {
        let mut ours = soonest(race, &own);
        let anybody = ours.iter().zip(soonest(race, &others)).map(|(&a, b)| a.min(b)).max()?;
        ours.sort_unstable();
        let last_needed = ours[..race.needed].last().copied().unwrap_or(0);
        if all_must_fall { last_needed.max(anybody) } else { last_needed }
    };
    (turns < NEVER).then(|| by_counting(race).max(race.now() + turns))
}

fn soonest(race: &mut Race, units: &[UnitId]) -> Vec<u64> {
    let mut soonest = vec![NEVER; race.flags.len()];
    for &unit in units {
        if race.budget.is_spent() {
            return vec![1; soonest.len()];
        }
        for (best, &turns) in soonest.iter_mut().zip(&*race.turns_to_flags(unit, None)) {
            *best = turns.min(*best);
        }
    }
    soonest
}

/// For each set of flags, as bits: the fewest turns in which these units could take them all.
fn turns_for_sets(race: &mut Race, units: &[UnitId]) -> Vec<u64> {
    let mut together = vec![NEVER; 1 << race.flags.len()];
    together[0] = 0;
    for &unit in units {
        let alone = tours(race, unit);
        for set in (1..together.len()).rev() {
            let mut share = set;
            while share > 0 {
                together[set] = together[set].min(alone[share].max(together[set ^ share]));
                share = (share - 1) & set;
            }
        }
    }
    together
}

/// [`turns_for_sets`] for one unit, by the method of Held and Karp.
fn tours(race: &mut Race, unit: UnitId) -> Vec<u64> {
    let flags = race.flags.clone();
    let first = race.turns_to_flags(unit, None);
    let legs: Vec<_> = flags.iter().map(|&flag| race.turns_to_flags(unit, Some(flag))).collect();
    let mut ending_on = vec![vec![NEVER; flags.len()]; 1 << flags.len()];
    for set in 1..ending_on.len() {
        for last in (0..flags.len()).filter(|last| set >> last & 1 == 1) {
            let before = set ^ 1 << last;
            let by_way_of = |(turns, leg): (&u64, &std::sync::Arc<[u64]>)| turns + leg[last];
            let onward = ending_on[before].iter().zip(&legs).map(by_way_of).min().unwrap_or(NEVER);
            ending_on[set][last] = if before == 0 { first[last] } else { onward.min(NEVER) };
        }
    }
    ending_on.into_iter().map(|by_last| by_last.into_iter().min().unwrap_or(NEVER)).collect()
}
