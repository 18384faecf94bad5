//! The ways to share enough flags out among the units, each in some order.

use std::ops::RangeInclusive;

use super::{
    plan::{Itinerary, Objective, Plan},
    race::Race,
};

/// With more units and flags than this, the listing would overflow the stack long before it found a
/// good plan.
const MOST_UNITS_AND_FLAGS: usize = 200;

pub(crate) struct Assignments {
    pub plans: Vec<Plan>,
    /// Whether `plans` has every plan there is.
    pub is_complete: bool,
}

/// Up to `most` plans whose last flag could fall in one of these turns. Those that spread the work
/// most evenly come first, as they have the most time to spare.
///
/// None has more than `most_flags`.
pub(crate) fn due_in(
    race: &mut Race,
    due: RangeInclusive<u64>,
    most_flags: usize,
    most: usize,
) -> Assignments {
    let is_listable = race.units.len() + race.flags.len() <= MOST_UNITS_AND_FLAGS;
    let mut lister = Lister {
        plan: vec![Itinerary::default(); race.units.len()],
        is_taken: vec![false; race.flags.len()],
        found: Assignments { plans: Vec::new(), is_complete: is_listable },
        tries_left: 200 * most,
        race,
        due,
        most_flags,
        most,
    };
    if is_listable {
        let now = lister.race.now();
        lister.extend(0, now, 0);
    }
    let Lister { race, mut found, .. } = lister;
    found.plans.sort_by_cached_key(|plan| {
        race.turns_taken(plan).iter().map(|turns| turns * turns).sum::<u64>()
    });
    found
}

struct Lister<'a> {
    race: &'a mut Race,
    due: RangeInclusive<u64>,
    most_flags: usize,
    most: usize,
    tries_left: usize,
    plan: Plan,
    is_taken: Vec<bool>,
    found: Assignments,
}

impl Lister<'_> {
    /// Gives more flags to the unit at `index`, which is free after `turn`, and then to the others.
    fn extend(&mut self, index: usize, turn: u64, taken: usize) {
        if self.tries_left == 0 || self.found.plans.len() == self.most {
            self.found.is_complete = false;
            return;
        }
        self.tries_left -= 1;
        self.race.budget.spend(self.race.flags.len() as u64);
        let is_enough = taken >= self.race.needed;
        if index == self.plan.len() || taken == self.most_flags {
            if is_enough && self.due.contains(&self.race.due(&self.plan)) {
                self.found.plans.push(self.plan.clone());
            }
            return;
        }
        let from =
            self.plan[index].objectives.last().map(|&objective| self.race.tile_of(objective));
        let turns = self.race.turns_to_flags(self.race.units[index], from);
        let is_open = |&flag: &usize| !self.is_taken[flag] && turn + turns[flag] <= *self.due.end();
        let mut flags: Vec<_> = (0..turns.len()).filter(is_open).collect();
        flags.sort_by_key(|&flag| turns[flag]);
        for flag in flags {
            self.is_taken[flag] = true;
            self.plan[index].objectives.push(Objective::Flag(flag));
            self.extend(index, turn + turns[flag], taken + 1);
            self.plan[index].objectives.pop();
            self.is_taken[flag] = false;
        }
        self.extend(index + 1, self.race.now(), taken);
    }
}
