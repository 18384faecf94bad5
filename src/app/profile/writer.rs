//! Writes what the game keeps by itself, such as autosaves: in order, and off the main thread.

use std::time::Duration;

use bevy::{prelude::*, window::RequestRedraw};

use super::storage::Storage;
use crate::{
    FileError,
    app::{
        scenario::StorageFailed,
        ui::{Notices, describe},
    },
    plugins::{Job, Queue, screen::Stage},
};

type Written = Result<(), FileError>;

struct Write {
    /// What it is called in a message, such as "autosave".
    kind: &'static str,
    subject: usize,
    /// `None` once it has begun.
    work: Option<Box<dyn FnOnce(&Storage) -> Written + Send + Sync>>,
}

#[derive(Resource, Default)]
pub(crate) struct Writer {
    queue: Queue<Write, Written>,
    /// A copy of the resource, for the writes that are left when the world is dropped.
    storage: Option<Storage>,
}

impl Writer {
    /// Takes the place of a write of the same `kind` for the same `subject` that is still waiting.
    pub fn queue(
        &mut self,
        kind: &'static str,
        subject: usize,
        work: impl FnOnce(&Storage) -> Written + Send + Sync + 'static,
    ) {
        self.queue.waiting.retain(|write| write.kind != kind || write.subject != subject);
        self.queue.waiting.push_back(Write { kind, subject, work: Some(Box::new(work)) });
    }

    fn next_written(&mut self, patience: Duration) -> Option<(Write, Written)> {
        let storage = self.storage.clone()?;
        self.queue.next_answer(patience, |write| {
            let work = write.work.take();
            Job::start(move || work.map_or(Ok(()), |work| work(&storage)))
        })
    }

    fn is_busy(&self) -> bool {
        self.queue.running().is_some() || !self.queue.waiting.is_empty()
    }
}

/// Bevy drops the world however the event loop ends, also on Cmd+Q, which sends no `AppExit`.
#[cfg(not(target_family = "wasm"))]
impl Drop for Writer {
    fn drop(&mut self) {
        while self.storage.is_some() && self.is_busy() {
            match self.next_written(Duration::MAX) {
                Some((write, Err(error))) => error!("the {} failed: {error}", write.kind),
                Some((_, Ok(()))) => {}
                None => std::thread::yield_now(),
            }
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Writer>().add_systems(Update, write_next.in_set(Stage::Draw));
}

fn write_next(
    storage: Res<Storage>,
    mut writer: ResMut<Writer>,
    mut failed: ResMut<StorageFailed>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    writer.storage.get_or_insert_with(|| storage.clone());
    while let Some((write, written)) = writer.next_written(Duration::ZERO) {
        if let Err(error) = &written {
            notices.warn(format!("The {} failed. {}", write.kind, describe(error)));
        }
        failed.0 = written.is_err();
    }
    if writer.is_busy() {
        redraw.write(RequestRedraw);
    }
}
