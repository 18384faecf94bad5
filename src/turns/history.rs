//! Undo and redo, as copies of the position.

use std::{collections::VecDeque, sync::Arc};

use super::{Event, Game, game::Position};
use crate::rules::Refusal;

/// The oldest positions are forgotten once the history holds this many units in all.
const MOST_REMEMBERED: usize = 250_000;

#[derive(Clone, Default)]
pub(super) struct History {
    past: VecDeque<Arc<Position>>,
    future: Vec<Arc<Position>>,
}

impl History {
    pub fn record(&mut self, position: &Position) {
        self.future.clear();
        if self.past.len() * (position.pieces.len() + position.flags.len() + 1) > MOST_REMEMBERED {
            self.past.pop_front();
        }
        self.past.push_back(Arc::new(position.clone()));
    }
}

impl Game {
    /// Starts remembering orders and turns for [`Command::Undo`](crate::Command::Undo).
    ///
    /// A change to the map, the rules or the set of units cannot be undone, and starts the
    /// history afresh.
    pub fn keep_history(&mut self) {
        self.history.get_or_insert_default();
    }

    /// Whether there is something to undo.
    pub fn can_undo(&self) -> bool {
        self.history.as_ref().is_some_and(|history| !history.past.is_empty())
    }

    /// Whether there is something to redo.
    pub fn can_redo(&self) -> bool {
        self.history.as_ref().is_some_and(|history| !history.future.is_empty())
    }

    pub(crate) fn drop_history(&mut self) {
        self.history = None;
    }

    pub(super) fn forget_history(&mut self) {
        if let Some(history) = &mut self.history {
            *history = History::default();
        }
    }

    pub(super) fn undo(&mut self) -> Result<Vec<Event>, Refusal> {
        let history = self.history.as_mut().ok_or(Refusal::NothingToUndo)?;
        let earlier = history.past.pop_back().ok_or(Refusal::NothingToUndo)?;
        history.future.push(Arc::new(self.position.clone()));
        Ok(self.restore(earlier))
    }

    pub(super) fn redo(&mut self) -> Result<Vec<Event>, Refusal> {
        let history = self.history.as_mut().ok_or(Refusal::NothingToRedo)?;
        let later = history.future.pop().ok_or(Refusal::NothingToRedo)?;
        history.past.push_back(Arc::new(self.position.clone()));
        Ok(self.restore(later))
    }

    fn restore(&mut self, position: Arc<Position>) -> Vec<Event> {
        for (id, piece) in (0..).map(super::UnitId).zip(&position.pieces) {
            if let Some(piece) = piece {
                self.shift_to(id, piece.unit.at);
            }
        }
        self.position = Arc::unwrap_or_clone(position);
        vec![Event::Restored]
    }
}
