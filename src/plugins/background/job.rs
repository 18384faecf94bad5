//! One piece of work on another thread, or in a browser between frames.

use std::{sync::LazyLock, time::Duration};

use bevy::{
    platform::time::Instant,
    tasks::{Task, TaskPool, TaskPoolBuilder, futures::check_ready},
};

/// Bevy's `AsyncComputeTaskPool` has one thread on most machines, and there a preview would wait
/// for seconds behind a turn or the search's tables.
static POOL: LazyLock<TaskPool> = LazyLock::new(|| TaskPoolBuilder::new().num_threads(8).build());

/// Work that ends in an answer. Dropping the job drops the answer.
pub(crate) struct Job<A>(Task<A>);

impl<A: Send + 'static> Job<A> {
    pub fn start(work: impl FnOnce() -> A + Send + 'static) -> Self {
        Self(POOL.spawn(async { work() }))
    }

    /// Call it in each frame. It takes the job away when that is done.
    pub fn poll(running: &mut Option<Self>) -> Option<A> {
        let answer = check_ready(&mut running.as_mut()?.0)?;
        *running = None;
        Some(answer)
    }

    /// Holds up the frame until the job is done, but for no longer than `patience`. A browser runs
    /// no job until the frame is over, so it does not wait.
    pub fn wait(&self, patience: Duration) {
        let began = Instant::now();
        let may_wait = cfg!(not(target_family = "wasm"));
        while may_wait && !self.0.is_finished() && began.elapsed() < patience {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}
