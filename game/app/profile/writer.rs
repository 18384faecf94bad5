//! Writes what the game keeps by itself: in order, and off the main thread. A write that fails is
//! owed, and is tried again with every later one.

use std::{collections::VecDeque, sync::Arc};

use bevy::{ecs::system::SystemParam, prelude::*, window::RequestRedraw};
use marchland::{FileError, plugins::BoardSystems};

use super::{
    entries::{self, Entry},
    storage::Storage,
};
use crate::app::{
    job::Job,
    scenario::{ScenarioOpened, Unstored},
    ui::{Notices, sentence},
};

/// Anything that the player should be told of a write that succeeded.
type Written = Result<Option<String>, FileError>;
type Work = Arc<dyn Fn(&Storage) -> Written + Send + Sync>;

/// What a write is of. A number tells apart several of a kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Entry(usize),
    Records,
    LastOpened,
    Mute,
    #[cfg(not(target_family = "wasm"))]
    Draft(usize),
    #[cfg(not(target_family = "wasm"))]
    RecentFiles,
}

impl Subject {
    fn is_entry(self) -> bool {
        matches!(self, Self::Entry(_))
    }
}

/// The open game could not be stored, where the one before it could.
#[derive(Event)]
pub(crate) struct EntryFailed(pub FileError);

#[derive(Resource, Default)]
pub(crate) struct Writer {
    waiting: VecDeque<(Subject, Work)>,
    job: Option<Job<(Subject, Written)>>,
    /// The last write of each subject, until it has succeeded.
    owed: Vec<(Subject, Work)>,
    /// The subjects whose last try failed.
    failing: Vec<Subject>,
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
        work: impl Fn(&Storage) -> Written + Send + Sync + 'static,
    ) {
        self.waiting.retain(|write| write.0 != subject);
        self.owed.retain(|write| write.0 != subject);
        self.retry();
        let work: Work = Arc::new(work);
        self.owed.push((subject, work.clone()));
        self.waiting.push_back((subject, work));
    }

    /// Tries again the writes that have failed, as there may now be room.
    pub fn retry(&mut self) {
        for (subject, work) in self.owed.iter().filter(|write| self.failing.contains(&write.0)) {
            if self.waiting.iter().all(|write| write.0 != *subject) {
                self.waiting.push_back((*subject, work.clone()));
            }
        }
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
        self.retry();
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
    app.init_resource::<Writer>()
        .add_observer(give_up_entries)
        .add_systems(Update, write_next.in_set(BoardSystems::Draw));
}

/// The player has agreed to leave a game that could not be stored.
fn give_up_entries(_: On<ScenarioOpened>, mut writer: ResMut<Writer>) {
    let Writer { owed, failing, .. } = &mut *writer;
    owed.retain(|(subject, _)| !(subject.is_entry() && failing.contains(subject)));
}

fn write_next(
    storage: Res<Storage>,
    mut writer: ResMut<Writer>,
    mut unstored: ResMut<Unstored>,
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
    for (subject, written) in std::mem::take(&mut writer.done) {
        // One complaint does for all the games, until one is stored again.
        let is_alike =
            |other: &Subject| *other == subject || other.is_entry() && subject.is_entry();
        let had_failed = writer.failing.iter().any(is_alike);
        writer.failing.retain(|other| !is_alike(other));
        writer.failing.extend(written.is_err().then_some(subject));
        match written {
            Ok(None) => {}
            Ok(Some(remark)) => notices.warn(remark),
            Err(_) if had_failed => {}
            Err(error) if subject.is_entry() => commands.trigger(EntryFailed(error)),
            Err(error) if subject == Subject::Records => notices
                .warn(format!("Your results are not stored yet. {}", sentence(&error.cause()))),
            Err(error) => notices.warn(format!("Not stored. {}", sentence(&error.cause()))),
        }
    }
    let Writer { owed, failing, job, waiting, .. } = &mut *writer;
    if job.is_none() && waiting.is_empty() {
        owed.retain(|(subject, _)| failing.contains(subject));
    }
    let game = failing.iter().any(|subject| subject.is_entry());
    unstored.set_if_neq(Unstored { game, results: failing.contains(&Subject::Records) });
    if writer.job.is_some() || !writer.waiting.is_empty() {
        commands.write_message(RequestRedraw);
    }
}
