//! Flags, and who has won by them.

use std::{collections::BTreeMap, sync::Arc};

use super::{Event, Game, UnitId};
use crate::rules::{Refusal, Tile};

/// A flag belongs to the team of the first unit to end a turn on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    at: Tile,
    /// The team that took it, and in which turn.
    pub(crate) taken: Option<(Arc<str>, u64)>,
}

impl Flag {
    /// Where it stands.
    pub fn at(&self) -> Tile {
        self.at
    }

    /// The team that has taken it.
    pub fn team(&self) -> Option<&str> {
        self.taken.as_ref().map(|(team, _)| &**team)
    }
}

impl Game {
    /// The flags, in the order they were added.
    pub fn flags(&self) -> &[Flag] {
        &self.position.flags
    }

    /// Plants a free flag.
    pub fn add_flag(&mut self, at: Tile) -> Result<(), Refusal> {
        self.map.grid().check(at)?;
        if self.flags().iter().any(|flag| flag.at == at) {
            return Err(Refusal::FlagTwice(at));
        }
        self.position.flags.push(Flag { at, taken: None });
        self.forget_history();
        Ok(())
    }

    /// Takes away the flag on a tile, if there is one.
    pub fn remove_flag(&mut self, at: Tile) {
        self.position.flags.retain(|flag| flag.at != at);
        self.forget_history();
    }

    /// Whether there are flags and all have been taken.
    pub fn is_over(&self) -> bool {
        !self.flags().is_empty() && self.flags().iter().all(|flag| flag.taken.is_some())
    }

    /// The team with the most flags, once the game is over and unless it is a draw.
    pub fn winner(&self) -> Option<&str> {
        let mut scores = BTreeMap::new();
        for flag in self.flags() {
            *scores.entry(flag.team()?).or_insert(0) += 1;
        }
        let most = *scores.values().max()?;
        let mut leaders = scores.into_iter().filter(|&(_, score)| score == most);
        leaders.next().filter(|_| leaders.next().is_none()).map(|(team, _)| team)
    }

    /// Gives each free flag to the first of the `movers` that stands on it.
    pub(super) fn take_flags(&mut self, movers: &[UnitId], events: &mut Vec<Event>) {
        for index in 0..self.flags().len() {
            let Flag { at, taken: None } = self.flags()[index] else { continue };
            if !self.crowd.at(at).is_empty()
                && let Some(&unit) = movers.iter().find(|&&id| self.piece(id).unit.at == at)
            {
                let taken = (self.piece(unit).unit.team.clone(), self.turns_played());
                self.position.flags[index].taken = Some(taken);
                events.push(Event::FlagTaken { unit, at });
            }
        }
    }

    /// Sets the clock and the flags' owners from a saved game.
    pub(crate) fn resume(&mut self, turns_played: u64, taken: Vec<Option<(String, u64)>>) {
        self.position.turns_played = turns_played;
        for (index, taken) in taken.into_iter().enumerate().take(self.flags().len()) {
            self.position.flags[index].taken = taken.map(|(team, turn)| {
                let team = self.team_called(&team);
                (self.teams[team.0].name.clone(), turn)
            });
        }
    }
}
