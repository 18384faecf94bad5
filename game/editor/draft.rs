//! Keeps unsaved edits in a draft, and offers it after a crash or a kill until it is restored or
//! discarded. Each running copy of the game has a draft of its own, and holds a lock on it.

use std::{
    fs::{self, File, TryLockError},
    sync::{Arc, OnceLock},
};

use bevy::prelude::*;
use marchland::{FileError, plugins::BoardSystems};

use crate::app::{
    input::Action,
    menus::LeftDrafts,
    profile::{Storage, Subject, Writer},
    scenario::{OpenScenario, SaveHeading, open, unique_number},
    states::Screen,
    ui::{Dialog, describe},
};

const PREFIX: &str = "draft";

/// By the stem of its files' names.
#[derive(Clone)]
struct Draft(String);

impl Draft {
    /// A saved game of the edited scenario, which holds its terrain and the name of its file.
    fn edits(&self) -> String {
        format!("{}.ron", self.0)
    }

    /// What that file held, by which saving can tell whether it has changed since.
    fn original(&self) -> String {
        format!("{}-original.txt", self.0)
    }

    fn lock(&self) -> String {
        format!("{}.lock", self.0)
    }

    fn is_in_use(&self, storage: &Storage) -> bool {
        let lock = File::open(storage.folder.join(self.lock()));
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    fn discard(&self, storage: &Storage) -> Result<(), FileError> {
        [self.edits(), self.original(), self.lock()]
            .iter()
            .try_for_each(|file| storage.remove(file))
    }

    fn read(&self, storage: &Storage) -> Result<OpenScenario, FileError> {
        let draft = OpenScenario::from_source(storage.read(&self.edits())?)?;
        let text_on_disk = storage.read(&self.original()).ok().map(|source| source.text);
        let restored_from = Some(self.0.clone());
        Ok(OpenScenario {
            text_on_disk,
            restored_from,
            has_unsaved_edits: true,
            is_edited: true,
            set_aside: None,
            ..draft
        })
    }
}

/// The draft of the edits that are under way, with its lock once it is written.
#[derive(Resource, Default)]
struct OwnDraft(Option<(Draft, Arc<OnceLock<Option<File>>>)>);

#[derive(Event, Clone)]
enum Answer {
    Restore(Draft),
    Discard(Draft),
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OwnDraft>()
        .insert_resource(LeftDrafts(|storage| !left(storage).is_empty()))
        .add_systems(
            First,
            (|mut commands: Commands| commands.trigger(Action::OfferDrafts)).run_if(run_once),
        )
        .add_systems(Update, keep.in_set(BoardSystems::Think))
        .add_observer(offer)
        .add_observer(answer);
}

/// The drafts whose programs have ended.
fn left(storage: &Storage) -> Vec<Draft> {
    let draft = |file: String| Some(Draft(file.strip_suffix(".ron")?.to_owned()));
    let drafts = storage.files(PREFIX).into_iter().filter_map(draft);
    drafts.filter(|draft| !draft.is_in_use(storage)).collect()
}

fn take_lock(storage: &Storage, draft: &Draft) -> Option<File> {
    fs::create_dir_all(&storage.folder).ok()?;
    let file = File::create(storage.folder.join(draft.lock())).ok()?;
    file.lock().ok().map(|()| file)
}

fn keep(scenario: Res<OpenScenario>, mut own: ResMut<OwnDraft>, mut writer: ResMut<Writer>) {
    if !scenario.has_unsaved_edits {
        if let Some((draft, lock)) = own.0.take() {
            writer.queue(Subject::Draft(Arc::as_ptr(&lock).addr()), move |storage| {
                lock.get().and_then(Option::as_ref).map(File::unlock);
                draft.discard(storage).map(|()| None)
            });
        }
    } else if scenario.is_changed() {
        let new = || (Draft(format!("{PREFIX}-{:016x}", unique_number())), default());
        let (draft, lock) = own.0.get_or_insert_with(new).clone();
        let edits = scenario.saved(&scenario.start.game);
        let original = scenario.text_on_disk.clone();
        let replaced = scenario.restored_from.clone().map(Draft);
        writer.queue(Subject::Draft(Arc::as_ptr(&lock).addr()), move |storage| {
            lock.get_or_init(|| take_lock(storage, &draft));
            match &original {
                Some(text) => storage.write(&draft.original(), text)?,
                None => storage.remove(&draft.original())?,
            }
            storage.write(&draft.edits(), &edits.to_ron())?;
            replaced.as_ref().map_or(Ok(()), |old| old.discard(storage)).map(|()| None)
        });
    }
}

fn offer(action: On<Action>, storage: Res<Storage>, mut commands: Commands) {
    if *action != Action::OfferDrafts {
        return;
    }
    let drafts = left(&storage);
    if drafts.is_empty() {
        return;
    }
    let mut dialog = Dialog::question(&mut commands, "Unsaved edits");
    dialog.say("The game was closed with unsaved edits. The menu offers them until you choose.");
    for draft in drafts {
        let heading = storage.read(&draft.edits()).and_then(|source| SaveHeading::read(&source));
        let name = heading.map_or("a map".into(), |heading| heading.name);
        dialog.choice(&format!("Restore the edits to {name}"), "", Answer::Restore(draft.clone()));
        dialog.choice(&format!("Discard the edits to {name}"), "", Answer::Discard(draft));
    }
    dialog.cancel("Not now");
}

fn answer(answer: On<Answer>, storage: Res<Storage>, mut commands: Commands) {
    match &*answer {
        Answer::Discard(draft) => {
            if let Err(error) = draft.discard(&storage) {
                Dialog::question(&mut commands, "Not discarded")
                    .say(describe(&error))
                    .cancel("Close");
            }
        }
        Answer::Restore(draft) => {
            let read = draft.read(&storage).map_err(|error| describe(&error));
            if read.is_ok() {
                commands.set_state(Screen::Editing);
            }
            open(&mut commands, read);
        }
    }
}
