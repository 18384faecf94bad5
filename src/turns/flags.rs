//! Flags, and who has won by them.

use std::sync::Arc;

use super::game::Game;
use crate::{
    planning::{Planner, View},
    rules::{Refusal, Tile},
    state::{Flag, UnitId},
};

impl Game {
    /// The flags, in the order they were added.
    pub fn flags(&self) -> &[Flag] {
        &self.state.position.flags
    }

    /// Whether a tile has a flag, free or taken.
    pub fn has_flag(&self, at: Tile) -> bool {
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

    /// Whether there are flags and all have been taken, or under [`Rules::end_when_certain`](crate::Rules::end_when_certain)
    /// enough to decide the game.
    pub fn is_over(&self) -> bool {
        self.state.is_over()
    }

    /// The flag that the computer would choose for each unit of a team, with nobody in the way.
    pub fn match_flags(&self, team: &str) -> Vec<(UnitId, Tile)> {
        let Some(team) = self.state.find_team(team) else { return Vec::new() };
        Planner::new(View::new(&self.state, team)).match_flags(team)
    }

    /// The team with the most flags, once the game is over and unless it is a draw.
    pub fn winner(&self) -> Option<&str> {
        if self.is_over() { self.state.certain_winner() } else { None }
    }
}
