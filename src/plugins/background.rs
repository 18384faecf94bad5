//! Asks the game a question without holding up a frame, and never gives a stale answer.

use std::{sync::Arc, thread, time::Duration};

use bevy::{
    platform::time::Instant,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::{Board, board::Revision};
use crate::Game;

/// Whether an answer takes a small part of a frame, and so is worked out at once.
fn is_quick(game: &Game) -> bool {
    game.map().grid().area() <= 64 * 64 && game.units().nth(12).is_none()
}

/// Enough for a preview from a kept search, so that the line keeps up with a moving pointer.
/// A browser runs no task until the frame is over.
const PATIENCE: Duration = Duration::from_millis(if cfg!(target_family = "wasm") { 0 } else { 8 });

fn wait_briefly<A>(task: &mut Task<A>) -> Option<A> {
    let began = Instant::now();
    while began.elapsed() < PATIENCE && !task.is_finished() {
        thread::sleep(PATIENCE / 32);
    }
    check_ready(task)
}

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
        self.answer(board, question, work, is_quick(board))
    }

    /// The same for work that is slow on any board.
    pub fn ask_slow(
        &mut self,
        board: &Board,
        question: Q,
        work: fn(&Game, Q) -> A,
    ) -> Option<Arc<A>> {
        self.answer(board, question, work, false)
    }

    fn answer(
        &mut self,
        board: &Board,
        question: Q,
        work: fn(&Game, Q) -> A,
        is_quick: bool,
    ) -> Option<Arc<A>> {
        let key = (board.revision(), question.clone());
        if let Some(answer) = self.running.as_mut().and_then(|(_, task)| check_ready(task)) {
            self.answered = self.running.take().map(|(key, _)| (key, Arc::new(answer)));
        }
        self.answered.take_if(|(answered, _)| *answered != key);
        if self.answered.is_none() && is_quick {
            self.answered = Some((key, Arc::new(work(board, question))));
        } else if self.answered.is_none() && self.running.is_none() {
            let game = board.snapshot();
            let mut task = AsyncComputeTaskPool::get().spawn(async move { work(&game, question) });
            match wait_briefly(&mut task) {
                Some(answer) => self.answered = Some((key, Arc::new(answer))),
                None => self.running = Some((key, task)),
            }
        }
        self.answered.as_ref().map(|(_, answer)| answer.clone())
    }
}
