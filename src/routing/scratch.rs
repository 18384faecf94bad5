//! Working memory, which one search leaves for the next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::frontier::{Labels, Queue};

#[derive(Default)]
pub(super) struct Scratch {
    pub labels: Labels,
    pub queue: Queue,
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
