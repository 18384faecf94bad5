//! Undo and redo, as copies of the position.

use std::{collections::VecDeque, sync::Arc};

use super::command::Event;
use crate::{
    rules::Refusal,
    state::{Position, State},
};

/// The oldest positions are forgotten once the history holds this many units in all.
const MOST_REMEMBERED: usize = 250_000;

struct Moment {
    position: Position,
    unreported: Vec<Event>,
}

impl Moment {
    /// Restores this moment, and returns the one that it replaces.
    fn restore(&self, state: &mut State, unreported: &mut Vec<Event>) -> Arc<Self> {
        let unreported = std::mem::replace(unreported, self.unreported.clone());
        let replaced = Self { position: state.position.clone(), unreported };
        state.restore(&self.position);
        Arc::new(replaced)
    }
}

#[derive(Clone, Default)]
pub(super) struct History {
    pub is_kept: bool,
    /// Whether a batch is under way, which has recorded one moment for all its commands.
    pub is_paused: bool,
    /// The moves that have been made and not undone, including those that are forgotten.
    pub depth: usize,
    past: VecDeque<Arc<Moment>>,
    future: Vec<Arc<Moment>>,
    /// Why undo cannot go back beyond the `past`, if anything happened before it.
    barrier: Option<Refusal>,
}

impl History {
    pub fn record(&mut self, position: &Position, unreported: &[Event]) {
        if !self.is_kept || self.is_paused {
            return;
        }
        self.future.clear();
        self.depth += 1;
        if self.past.len() * (position.size() + 1) > MOST_REMEMBERED {
            self.past.pop_front();
        }
        self.past.push_back(Arc::new(Moment {
            position: position.clone(),
            unreported: unreported.to_vec(),
        }));
    }

    /// Starts afresh, after a change to the map, the rules or the set of units.
    pub fn forget(&mut self) {
        self.forget_because(Refusal::UndoPastChange);
    }

    pub fn forget_because(&mut self, barrier: Refusal) {
        self.barrier = self.is_kept.then_some(barrier);
        self.past.clear();
        self.future.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, state: &mut State, unreported: &mut Vec<Event>) -> Result<(), Refusal> {
        let earlier = self
            .past
            .pop_back()
            .ok_or_else(|| self.barrier.clone().unwrap_or(Refusal::NothingToUndo))?;
        self.depth -= 1;
        self.future.push(earlier.restore(state, unreported));
        Ok(())
    }

    pub fn redo(&mut self, state: &mut State, unreported: &mut Vec<Event>) -> Result<(), Refusal> {
        let later = self.future.pop().ok_or(Refusal::NothingToRedo)?;
        self.depth += 1;
        self.past.push_back(later.restore(state, unreported));
        Ok(())
    }
}
