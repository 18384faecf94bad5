//! Flags, and who has won by them.

use std::{collections::BTreeMap, sync::Arc};

use super::game::Game;
use crate::{
    rules::{Refusal, Tile},
    state::Flag,
};

impl Game {
    /// The flags, in the order they were added.
    pub fn flags(&self) -> &[Flag] {
        &self.state.position.flags
    }

    pub(crate) fn has_flag(&self, at: Tile) -> bool {
        self.state.flagged.contains(&at)
    }

    /// Plants a free flag.
    pub fn add_flag(&mut self, at: Tile) -> Result<(), Refusal> {
        self.map().grid().check(at)?;
        if !Arc::make_mut(&mut self.state.flagged).insert(at) {
            return Err(Refusal::FlagTwice(at));
        }
        self.state.position.flags.push(Flag { at, taken: None });
        self.history.forget();
        Ok(())
    }

    /// Takes away the flag on a tile, if there is one.
    pub fn remove_flag(&mut self, at: Tile) {
        Arc::make_mut(&mut self.state.flagged).remove(&at);
        self.state.position.flags.retain(|flag| flag.at != at);
        self.history.forget();
    }

    /// Whether there are flags and all have been taken.
    pub fn is_over(&self) -> bool {
        self.state.position.is_over()
    }

    /// The team with the most flags, once the game is over and unless it is a draw.
    pub fn winner(&self) -> Option<&str> {
        let mut scores = BTreeMap::new();
        for flag in self.flags() {
            *scores.entry(flag.team()?).or_insert(0) += 1;
        }
        let most = *scores.values().max()?;
        let mut leaders = scores.into_iter().filter(|&(_, score)| score == most);
        match (leaders.next(), leaders.next()) {
            (Some((team, _)), None) => Some(team),
            _ => None,
        }
    }
}
