//! Asks the game a question without holding up a frame, and never gives a stale answer.

use std::sync::Arc;

use bevy::tasks::{AsyncComputeTaskPool, Task, futures::check_ready};

use super::{Board, board::Revision};
use crate::Game;

/// Up to this many tiles an answer takes a small part of a frame, so it is worked out at once.
const QUICK_AREA: usize = 64 * 64;

pub(crate) struct Background<Q, A> {
    answered: Option<((Revision, Q), Arc<A>)>,
    running: Option<((Revision, Q), Task<A>)>,
}

impl<Q, A> Default for Background<Q, A> {
    fn default() -> Self {
        Self { answered: None, running: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Background<Q, A> {
    /// The answer for this board, if it is ready. Ask again each frame until it is.
    pub fn ask(&mut self, board: &Board, question: Q, work: fn(&Game, Q) -> A) -> Option<Arc<A>> {
        let key = (board.revision(), question.clone());
        if let Some(answer) = self.running.as_mut().and_then(|(_, task)| check_ready(task)) {
            self.answered = self.running.take().map(|(key, _)| (key, Arc::new(answer)));
        }
        self.answered.take_if(|(answered, _)| *answered != key);
        if self.answered.is_none() && board.map().grid().area() <= QUICK_AREA {
            self.answered = Some((key, Arc::new(work(board, question))));
        } else if self.answered.is_none() && self.running.is_none() {
            let game = board.snapshot();
            self.running = Some((
                key,
                AsyncComputeTaskPool::get().spawn(async move { work(&game, question) }),
            ));
        }
        self.answered.as_ref().map(|(_, answer)| answer.clone())
    }
}
