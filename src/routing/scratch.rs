//! Working memory, which one search leaves for the next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{
    frontier::{Labels, Queue},
    marks::Marks,
};
use crate::rules::Clock;

#[derive(Default)]
pub(super) struct Scratch {
    pub labels: Labels,
    pub queue: Queue,
    pub marks: Marks,
    /// The earliest time in each turn at which an occupied tile is passed, by its index and the end of
    /// that turn.
    pub passed: FxHashMap<(usize, Clock), Clock>,
}

/// Holds as many as have been in use at once. Clones share them.
#[derive(Clone, Default)]
pub(super) struct ScratchPool(Arc<Mutex<Vec<Scratch>>>);

impl ScratchPool {
    pub fn take(&self) -> Scratch {
        locked(&self.0).pop().unwrap_or_default()
    }

    pub fn put_back(&self, scratch: Scratch) {
        locked(&self.0).push(scratch);
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut Scratch) -> R) -> R {
        let mut scratch = self.take();
        let result = work(&mut scratch);
        self.put_back(scratch);
        result
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
