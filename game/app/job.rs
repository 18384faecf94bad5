//! One piece of work on another thread, or in a browser between frames.

use std::{ops::ControlFlow, sync::LazyLock, time::Duration};

use bevy::{
    platform::time::Instant,
    tasks::{Task, TaskPool, TaskPoolBuilder, futures::check_ready},
};

const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// How long work in steps runs before it asks whether it is still wanted. A browser draws no frame
/// meanwhile.
const SLICE: Duration = Duration::from_millis(if IS_BROWSER { 40 } else { 500 });

/// Bevy's `AsyncComputeTaskPool` has one thread on most machines, and there a save would wait
/// for seconds behind the solver or a world that is being made.
fn pool() -> &'static TaskPool {
    static POOL: LazyLock<TaskPool> =
        LazyLock::new(|| TaskPoolBuilder::new().num_threads(8).build());
    &POOL
}

enum Slice<A> {
    Done(A),
    More(Box<dyn FnOnce() -> Self + Send>),
}

/// Work that ends in an answer. Dropping the job drops the answer, and starts no further slice.
pub(crate) struct Job<A>(Task<Slice<A>>);

impl<A: Send + 'static> Job<A> {
    pub fn start(work: impl FnOnce() -> A + Send + 'static) -> Self {
        Self::of_slice(|| Slice::Done(work()))
    }

    /// Calls `step` until it breaks with the answer.
    pub fn in_steps(step: impl FnMut() -> ControlFlow<A> + Send + 'static) -> Self {
        Self::of_slice(|| run_slice(step))
    }

    fn of_slice(slice: impl FnOnce() -> Slice<A> + Send + 'static) -> Self {
        Self(pool().spawn(async { slice() }))
    }

    /// Call it in each frame. It takes the job away when that is done.
    pub fn poll(running: &mut Option<Self>) -> Option<A> {
        match check_ready(&mut running.as_mut()?.0)? {
            Slice::More(next) => {
                *running = Some(Self::of_slice(next));
                None
            }
            Slice::Done(answer) => {
                *running = None;
                Some(answer)
            }
        }
    }
}

fn run_slice<A: 'static>(mut step: impl FnMut() -> ControlFlow<A> + Send + 'static) -> Slice<A> {
    let began = Instant::now();
    while began.elapsed() < SLICE {
        if let ControlFlow::Break(answer) = step() {
            return Slice::Done(answer);
        }
    }
    Slice::More(Box::new(|| run_slice(step)))
}
