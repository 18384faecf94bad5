//! A flag, and who has it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::State;
use crate::rules::Tile;

/// A flag belongs to the team of the first unit to end a turn on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub(crate) at: Tile,
    /// The team that took it, and in which turn.
    pub(crate) taken: Option<(Arc<str>, u64)>,
}

impl Flag {
    /// Where it stands.
    pub fn at(&self) -> Tile {
        self.at
    }

    /// The turn in which it was taken.
    pub fn taken_in(&self) -> Option<u64> {
        self.taken.as_ref().map(|&(_, turn)| turn)
    }

    /// The team that has taken it.
    pub fn team(&self) -> Option<&str> {
        self.taken.as_ref().map(|(team, _)| &**team)
    }
}

impl State {
    pub fn free_flags(&self) -> impl Iterator<Item = Tile> {
        self.position.flags.iter().filter(|flag| flag.taken.is_none()).map(Flag::at)
    }

    /// The team that has the most flags whoever takes the rest.
    pub fn certain_winner(&self) -> Option<&str> {
        let (mut scores, mut free) = (FxHashMap::<_, usize>::default(), 0);
        for flag in &self.position.flags {
            match flag.team() {
                Some(team) => *scores.entry(team).or_default() += 1,
                None => free += 1,
            }
        }
        let (&leader, &most) = scores.iter().max_by_key(|&(_, score)| score)?;
        let second = scores.iter().filter(|&(&team, _)| team != leader).map(|it| *it.1).max();
        (most > second.unwrap_or(0) + free).then_some(leader)
    }

    pub fn is_over(&self) -> bool {
        let flags = &self.position.flags;
        let ends_early = self.rules.end_when_certain && self.teams.len() > 1;
        !flags.is_empty() && flags.iter().all(|flag| flag.taken.is_some())
            || ends_early && self.certain_winner().is_some()
    }
}
