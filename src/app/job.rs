//! Long work, a slice at a time: on another thread, or in a browser between frames.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    time::Duration,
};

use bevy::{
    platform::time::Instant,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use crate::solver::Steps;

const SLICE: Duration = Duration::from_millis(if cfg!(target_family = "wasm") { 40 } else { 500 });

/// Dropping it ends the work, once the slice is over.
pub(crate) struct Job<W: Steps> {
    slice: Task<ControlFlow<W::Output, W>>,
    began: Instant,
}

impl<W: Steps<Output: Send> + Send + 'static> Job<W> {
    pub fn start(work: W) -> Self {
        Self { slice: work_for_a_slice(work), began: Instant::now() }
    }

    pub fn seconds(&self) -> f32 {
        self.began.elapsed().as_secs_f32()
    }

    /// Call it in each frame. It takes the job away when that is done.
    pub fn poll(running: &mut Option<Self>) -> Option<W::Output> {
        let job = running.as_mut()?;
        match check_ready(&mut job.slice)? {
            Continue(work) => {
                job.slice = work_for_a_slice(work);
                None
            }
            Break(output) => {
                *running = None;
                Some(output)
            }
        }
    }
}

fn work_for_a_slice<W: Steps<Output: Send> + Send + 'static>(
    mut work: W,
) -> Task<ControlFlow<W::Output, W>> {
    AsyncComputeTaskPool::get().spawn(async move {
        let began = Instant::now();
        while began.elapsed() < SLICE {
            work.step()?;
        }
        Continue(work)
    })
}
