//! Writes what the game keeps by itself: in order, and off the main thread.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, prelude::*, window::RequestRedraw};
use marchland::{FileError, plugins::BoardSystems};

use super::{
    entries::{self, Entry},
    storage::Storage,
};
use crate::app::{
    job::Job,
    scenario::StorageFailed,
    ui::{Notices, describe},
};

/// Anything that the player should be told of a write that succeeded.
type Written = Result<Option<String>, FileError>;
type Work = Box<dyn FnOnce(&Storage) -> Written + Send + Sync>;

/// What a write is of. A number tells apart several of a kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Entry(usize),
    Records,
    Mute,
    #[cfg(not(target_family = "wasm"))]
    Draft(usize),
    #[cfg(not(target_family = "wasm"))]
    RecentFiles,
}

/// The open game could not be stored, where the one before it could.
#[derive(Event)]
pub(crate) struct EntryFailed(pub FileError);

#[derive(Resource, Default)]
pub(crate) struct Writer {
    waiting: VecDeque<(Subject, Work)>,
    job: Option<Job<(Subject, Written)>>,
    /// The writes that are done, and yet to be reported.
    done: Vec<(Subject, Written)>,
    /// A copy of the resource, for the writes that are left when the world is dropped.
    storage: Option<Storage>,
}

impl Writer {
    /// Takes the place of a write of the same subject that is still waiting.
    pub fn queue(
        &mut self,
        subject: Subject,
        work: impl FnOnce(&Storage) -> Written + Send + Sync + 'static,
    ) {
        self.waiting.retain(|write| write.0 != subject);
        self.waiting.push_back((subject, Box::new(work)));
    }

    /// Collects the writes that are done, and starts the next.
    fn advance(&mut self, storage: &Storage) {
        self.done.extend(Job::poll(&mut self.job));
        if self.job.is_none()
            && let Some((subject, work)) = self.waiting.pop_front()
        {
            let storage = storage.clone();
            self.job = Some(Job::start(move || (subject, work(&storage))));
        }
    }

    /// Does all the writes now, so that what is read next is up to date.
    fn finish(&mut self, storage: &Storage) {
        while self.job.is_some() {
            std::thread::yield_now();
            self.done.extend(Job::poll(&mut self.job));
        }
        self.done.extend(self.waiting.drain(..).map(|(subject, work)| (subject, work(storage))));
    }
}

/// Bevy drops the world however the event loop ends, also on Cmd+Q, which sends no `AppExit`.
impl Drop for Writer {
    fn drop(&mut self) {
        let Some(storage) = self.storage.take() else { return };
        self.finish(&storage);
        for (subject, written) in &self.done {
            if let Err(error) = written {
                error!("{subject:?} was not stored: {error}");
            }
        }
    }
}

/// The storage, for a system that must see all that this window has stored.
#[derive(SystemParam)]
pub(crate) struct Profile<'w> {
    storage: Res<'w, Storage>,
    pub(super) writer: ResMut<'w, Writer>,
}

impl Profile<'_> {
    /// The storage, once the writes that were waiting are done.
    pub fn storage(&mut self) -> &Storage {
        self.writer.finish(&self.storage);
        &self.storage
    }

    /// The unfinished games, the newest first.
    pub fn entries(&mut self) -> Vec<Entry> {
        entries::list(self.storage())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Writer>().add_systems(Update, write_next.in_set(BoardSystems::Draw));
}

fn write_next(
    storage: Res<Storage>,
    mut writer: ResMut<Writer>,
    mut failed: ResMut<StorageFailed>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    writer.storage.get_or_insert_with(|| storage.clone());
    // A browser has no other thread, and a tab may be closed before the next frame.
    if cfg!(target_family = "wasm") {
        writer.finish(&storage);
    } else {
        writer.advance(&storage);
    }
    for (subject, written) in writer.done.drain(..) {
        let had_failed = failed.0;
        let is_entry = matches!(subject, Subject::Entry(_));
        if is_entry {
            failed.0 = written.is_err();
        }
        match written {
            Ok(None) => {}
            Ok(Some(remark)) => notices.warn(remark),
            Err(error) if is_entry && !had_failed => commands.trigger(EntryFailed(error)),
            Err(error) => notices.warn(format!("Not stored. {}", describe(&error))),
        }
    }
    if writer.job.is_some() {
        commands.write_message(RequestRedraw);
    }
}
