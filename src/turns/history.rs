//! Undo and redo, as copies of the position.

use std::{collections::VecDeque, sync::Arc};

use crate::{
    rules::Refusal,
    state::{Position, State},
};

/// The oldest positions are forgotten once the history holds this many units in all.
const MOST_REMEMBERED: usize = 250_000;

#[derive(Clone, Default)]
pub(super) struct History {
    pub is_kept: bool,
    past: VecDeque<Arc<Position>>,
    future: Vec<Arc<Position>>,
}

impl History {
    pub fn record(&mut self, position: &Position) {
        if !self.is_kept {
            return;
        }
        self.future.clear();
        if self.past.len() * (position.size() + 1) > MOST_REMEMBERED {
            self.past.pop_front();
        }
        self.past.push_back(Arc::new(position.clone()));
    }

    pub fn forget(&mut self) {
        self.past.clear();
        self.future.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, state: &mut State) -> Result<(), Refusal> {
        let earlier = self.past.pop_back().ok_or(Refusal::NothingToUndo)?;
        self.future.push(Arc::new(state.position.clone()));
        state.restore(&earlier);
        Ok(())
    }

    pub fn redo(&mut self, state: &mut State) -> Result<(), Refusal> {
        let later = self.future.pop().ok_or(Refusal::NothingToRedo)?;
        self.past.push_back(Arc::new(state.position.clone()));
        state.restore(&later);
        Ok(())
    }
}
