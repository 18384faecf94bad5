//! What the player can do with an unfinished game: continue, download or delete it, or bring it back.

use bevy::prelude::*;
use marchland::{FileError, files::Source};

use super::{
    entries,
    saves::resume,
    transfer,
    writer::{Profile, Subject},
};
use crate::app::{
    input::Action,
    scenario::{EntrySlot, SaveHeading, open},
    ui::{Notices, sentence},
};

/// Something to do to the entry in a file.
#[derive(Event, Clone)]
pub(crate) enum Manage {
    Download(String),
    Delete(String),
    /// Takes back the last `Delete`.
    BringBack,
}

/// The games that have been deleted since the program began, each with its name. They are kept in
/// memory, since to delete a game must make room.
#[derive(Resource, Default)]
pub(crate) struct Deleted(Vec<(String, Source)>);

impl Deleted {
    pub fn last_name(&self) -> Option<&str> {
        self.0.last().map(|(name, _)| name.as_str())
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Deleted>().add_observer(continue_game).add_observer(manage);
}

fn continue_game(action: On<Action>, mut profile: Profile, mut commands: Commands) {
    let Action::Continue(file) = &*action else { return };
    let storage = profile.storage();
    if !storage.has(file) {
        return open(&mut commands, Err("That game has been finished or deleted since.".into()));
    }
    let entry = entries::read(storage, file);
    let mut read = resume(entries::read_game(storage, file));
    if let (Ok(scenario), Some(entry)) = (&mut read, entry) {
        scenario.playthrough.entry = EntrySlot::of(&entry);
        scenario.playthrough.is_just_loaded = false;
        let time = scenario.playthrough.opened_at;
        let note =
            move |storage: &_| entries::note_opened(storage, &entry.file, time).map(|()| None);
        profile.writer.queue(Subject::LastOpened, note);
    }
    open(&mut commands, read);
}

fn manage(
    asked: On<Manage>,
    mut profile: Profile,
    mut deleted: ResMut<Deleted>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let storage = profile.storage();
    let name_of = |file| entries::read(storage, file).map(|it| it.heading.name).unwrap_or_default();
    let mut attempt = || -> Result<(), FileError> {
        match &*asked {
            Manage::Download(file) => {
                let game = entries::read_game(storage, file)?;
                transfer::export_game(&mut commands, &SaveHeading::read(&game)?, game.text.clone());
            }
            Manage::Delete(file) => storage.locked(|| {
                let name = name_of(file);
                let game = entries::read_game(storage, file);
                storage.remove(file)?;
                deleted.0.extend(game.map(|game| (name, game)));
                Ok(())
            })?,
            Manage::BringBack => {
                if let Some((_, game)) = deleted.0.last() {
                    entries::add(storage, game)?;
                    deleted.0.pop();
                }
            }
        }
        Ok(())
    };
    if let Err(error) = attempt() {
        notices.warn(sentence(&error.cause()));
    }
    profile.writer.retry();
}
