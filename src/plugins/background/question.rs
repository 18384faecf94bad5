//! Asks the game a question without holding up a frame, and never gives a stale answer.

use std::{sync::Arc, time::Duration};

use super::Job;
use crate::{
    Game,
    plugins::{Board, board::Revision},
};

/// Whether an answer takes a small part of a frame, and so is worked out at once.
fn is_quick(game: &Game) -> bool {
    game.map().grid().area() <= 64 * 64 && game.units().nth(12).is_none()
}

/// Enough for a preview from a kept search, so that the line keeps up with a moving pointer.
const PATIENCE: Duration = Duration::from_millis(8);

/// A question `Q` about the board that a system asks in every frame, and its last answer `A`. On a
/// large board the work is done on another thread, and no answer is ever for an earlier state.
///
/// ```
/// # use bevy::prelude::*;
/// # use marchland::{UnitId, plugins::*};
/// fn show_farthest(
///     board: Res<Board>,
///     mut question: Local<BoardQuestion<UnitId, Option<u16>>>,
/// ) {
///     let Some((unit, _)) = board.units().next() else { return };
///     let turns = question.ask(&board, unit, |game, unit| {
///         game.turns_to_all(unit).into_iter().flatten().max()
///     });
///     info!("the farthest tile is {turns:?} turns away");
/// }
/// ```
pub struct BoardQuestion<Q, A> {
    /// The board and the question that the job, or else the answer, is for.
    asked: Option<(Revision, Q)>,
    job: Option<Job<A>>,
    answer: Option<Arc<A>>,
}

impl<Q, A> Default for BoardQuestion<Q, A> {
    fn default() -> Self {
        Self { asked: None, job: None, answer: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> BoardQuestion<Q, A> {
    /// The answer for this board, if it is ready. Ask again each frame until it is.
    pub fn ask(&mut self, board: &Board, question: Q, work: fn(&Game, Q) -> A) -> Option<Arc<A>> {
        if let Some(answer) = Job::poll(&mut self.job) {
            self.answer = Some(Arc::new(answer));
        }
        let asked = Some((board.revision(), question.clone()));
        if self.asked == asked {
            return self.answer.clone();
        }
        if is_quick(board) {
            self.job = None;
            self.answer = Some(Arc::new(work(board, question)));
        } else if self.job.is_some() {
            // A stale job ends first, or a moving pointer would start one in every frame.
            return None;
        } else {
            let game = board.snapshot();
            self.job.insert(Job::start(move || work(&game, question))).wait(PATIENCE);
            self.answer = Job::poll(&mut self.job).map(Arc::new);
        }
        self.asked = asked;
        self.answer.clone()
    }
}
