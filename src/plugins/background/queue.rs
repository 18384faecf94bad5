//! Jobs that must be done one at a time, in the order in which they were asked for.

use std::{collections::VecDeque, time::Duration};

use super::Job;

/// Each entry `E` says what is to be done, and comes back with its answer `A`.
pub(crate) struct Queue<E, A> {
    pub waiting: VecDeque<E>,
    running: Option<E>,
    job: Option<Job<A>>,
}

impl<E, A> Default for Queue<E, A> {
    fn default() -> Self {
        Self { waiting: VecDeque::new(), running: None, job: None }
    }
}

impl<E, A: Send + 'static> Queue<E, A> {
    pub fn running(&self) -> Option<&E> {
        self.running.as_ref()
    }

    /// The next entry that is done. If no job is running, this starts one and waits for it for as
    /// long as its `patience`.
    pub fn next_answer(
        &mut self,
        patience: Duration,
        start: impl FnOnce(&mut E) -> Job<A>,
    ) -> Option<(E, A)> {
        if self.running.is_none() {
            let entry = self.running.insert(self.waiting.pop_front()?);
            self.job.insert(start(entry)).wait(patience);
        }
        let answer = Job::poll(&mut self.job)?;
        Some((self.running.take()?, answer))
    }

    /// Drops every job, and returns the entries that are left unanswered.
    pub fn abandon(&mut self) -> Vec<E> {
        self.job = None;
        self.running.take().into_iter().chain(self.waiting.drain(..)).collect()
    }
}
