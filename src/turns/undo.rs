//! What undo can take back.

use super::{command::Event, game::Game, history::History};
use crate::{rules::Refusal, state::State};

impl Game {
    /// Makes a move that undo can take back.
    pub(super) fn play(
        &mut self,
        act: impl FnOnce(&mut State) -> Vec<Event>,
    ) -> Result<Vec<Event>, Refusal> {
        if self.is_over() {
            return Err(Refusal::GameOver);
        }
        self.history.record(&self.state.position, &self.unreported);
        let before = self.revelations();
        let events = act(&mut self.state);
        if self.revelations() != before {
            self.history.forget_because(Refusal::UndoPastDiscovery);
        }
        Ok(events)
    }

    /// Starts remembering orders and turns for [`Command::Undo`](crate::Command::Undo).
    ///
    /// A change to the map, the rules or the set of units cannot be undone, and starts the
    /// history afresh. So does a move that shows new ground or a hidden unit to a team that the
    /// computer does not play. The refusal says which it was. To cancel any move at all, keep a clone
    /// of the game from before it.
    pub fn keep_history(&mut self) {
        self.history.is_kept = true;
    }

    /// Whether there is something to undo.
    pub fn can_undo(&self) -> bool {
        self.whole().history.can_undo()
    }

    /// Whether there is something to redo.
    pub fn can_redo(&self) -> bool {
        self.whole().history.can_redo()
    }

    /// How many orders and turns have been made since the history began, less those that are undone.
    /// Keep it with facts of your own, to take those back in step.
    pub fn history_depth(&self) -> usize {
        self.whole().history.depth
    }

    /// Forgets the history and keeps no more, as an AI should before it tries moves on a clone.
    pub fn drop_history(&mut self) {
        self.history = History::default();
    }

    /// Goes up whenever something is revealed that undo must not take back.
    pub(super) fn revelations(&self) -> usize {
        let players = self.state.teams.iter().filter(|team| !team.computer);
        players.filter_map(|team| team.knowledge.as_ref()).map(|it| it.revelations).sum()
    }
}
