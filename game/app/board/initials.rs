//! The letters on the units, which differ within a team.

use std::collections::{HashMap, HashSet};

use marchland::{Game, UnitId};

/// Each unit's initial. Where teammates share one, it is the number that the name ends in, or else
/// the initial with a later letter or a count.
pub(crate) fn initials(game: &Game) -> HashMap<UnitId, String> {
    let initial =
        |name: &str| name.chars().take(1).flat_map(char::to_uppercase).collect::<String>();
    let mut sharers = HashMap::<_, usize>::new();
    for (_, unit) in game.units() {
        *sharers.entry((unit.team(), initial(unit.name()))).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let mut initials = HashMap::new();
    let mut count = 0;
    for (id, unit) in game.units() {
        let team = unit.team();
        let name = unit.name();
        let first = initial(unit.name());
        let number = &name[name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..];
        let mut choices = Vec::new();
        if sharers[&(team, first.clone())] == 1 {
            choices.push(first.clone());
        }
        if (1..=3).contains(&number.len()) {
            choices.push(number.to_owned());
        }
        let later = name.chars().skip(1).filter(|letter| letter.is_alphabetic());
        choices.extend(later.map(|letter| format!("{first}{letter}")));
        let counted = std::iter::repeat_with(|| {
            count += 1;
            format!("{first}{count}")
        });
        let free = choices.into_iter().chain(counted).find(|it| taken.insert((team, it.clone())));
        initials.extend(free.map(|letters| (id, letters)));
    }
    initials
}
