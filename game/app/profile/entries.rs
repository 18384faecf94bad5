//! The entries of the unfinished games. Each is a saved game whose first line is a comment with its
//! heading, so that listing them reads nothing else.

use std::{cmp::Reverse, sync::PoisonError};

use marchland::{
    FileError,
    files::{SavedGame, Source},
};
use serde::{Deserialize, Serialize};

use super::storage::Storage;
use crate::{
    app::scenario::{EntrySlot, Fingerprint, GameId, SaveHeading, unique_number},
    words::shown,
};

const PREFIX: &str = "autosave";
const LAST_OPENED: &str = "opened.ron";
const HEADING_MARK: &str = "// entry: ";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(skip)]
    pub file: String,
    /// The fingerprint of the saved game.
    pub revision: Fingerprint,
    pub heading: SaveHeading,
}

impl Entry {
    pub fn game(&self) -> Option<GameId> {
        Some(self.heading.stamp?.game)
    }

    /// As the menu says it: `turn 12, 3 Mar 14:05`.
    pub fn turn_and_date(&self) -> String {
        let turn = self.heading.turns_played.saturating_add(1);
        let time =
            self.heading.stamp.and_then(|it| chrono::DateTime::from_timestamp_millis(it.time));
        match time {
            Some(time) => format!(
                "turn {turn}, {}",
                time.with_timezone(&chrono::Local).format("%-d %b %H:%M")
            ),
            None => format!("turn {turn}"),
        }
    }
}

/// Puts an entry first in the list. The entry itself is not written, or another window that has this
/// game open would take it for played on.
pub(super) fn note_opened(storage: &Storage, file: &str, time: i64) -> Result<(), FileError> {
    let text =
        ron::to_string(&(file, time)).map_err(|error| FileError::new(&storage.folder, error))?;
    storage.write(LAST_OPENED, &text)
}

/// The unfinished games, the one that was last opened or played first.
pub(super) fn list(storage: &Storage) -> Vec<Entry> {
    let mut entries: Vec<_> =
        storage.files(PREFIX).iter().filter_map(|file| read(storage, file)).collect();
    entries.retain(|entry| !entry.heading.is_over);
    let opened: Option<(String, i64)> =
        storage.read(LAST_OPENED).ok().and_then(|it| ron::from_str(&it.text).ok());
    entries.sort_by_key(|entry| {
        let opened_at = opened.as_ref().filter(|it| it.0 == entry.file).map(|it| it.1);
        Reverse(entry.heading.stamp.map(|stamp| stamp.time).max(opened_at))
    });
    entries
}

/// A file's entry. An autosave from before version 4 has no heading, and is given one now.
pub(super) fn read(storage: &Storage, file: &str) -> Option<Entry> {
    let line = storage.first_line(file)?;
    if let Some(entry) = line.strip_prefix(HEADING_MARK).and_then(|it| ron::from_str(it).ok()) {
        return Some(Entry { file: file.to_owned(), ..entry });
    }
    let source = read_game(storage, file).ok()?;
    let entry = entry_for(file, &source.text, SaveHeading::read(&source).ok()?);
    // If it cannot be written it is listed all the same, and read whole again next time.
    write(storage, &entry, &source.text).ok();
    Some(entry)
}

/// The saved game in an entry, without the heading.
pub(super) fn read_game(storage: &Storage, file: &str) -> Result<Source, FileError> {
    let mut source = storage.read(file)?;
    if source.text.starts_with(HEADING_MARK) {
        source.text.drain(..source.text.find('\n').map_or(0, |end| end + 1));
    }
    Ok(source)
}

fn entry_for(file: &str, text: &str, heading: SaveHeading) -> Entry {
    let heading = SaveHeading { name: shown(&heading.name), ..heading };
    Entry { file: file.to_owned(), revision: Fingerprint::of(text), heading }
}

fn write(storage: &Storage, entry: &Entry, text: &str) -> Result<(), FileError> {
    let heading = ron::to_string(entry).map_err(|error| FileError::new(&storage.folder, error))?;
    storage.write(&entry.file, &format!("{HEADING_MARK}{heading}\n{text}"))
}

fn new_file() -> String {
    format!("{PREFIX}-{:016x}.ron", unique_number())
}

/// Gives a saved game an entry of its own, unless it is over or an entry holds this very text.
/// Returns whether it did.
pub(super) fn add(storage: &Storage, game: &Source) -> Result<bool, FileError> {
    let entry = entry_for(&new_file(), &game.text, SaveHeading::read(game)?);
    if entry.heading.is_over || list(storage).iter().any(|other| other.revision == entry.revision) {
        return Ok(false);
    }
    write(storage, &entry, &game.text).map(|()| true)
}

impl EntrySlot {
    pub(super) fn of(entry: &Entry) -> Self {
        let slot = Self::default();
        slot.set(Some((entry.file.clone(), entry.revision)));
        slot
    }

    pub(super) fn get(&self) -> Option<(String, Fingerprint)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set(&self, entry: Option<(String, Fingerprint)>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = entry;
    }

    /// Writes a game into its entry, or removes that if the game is over. If another window has
    /// written the entry since, that one keeps it and this game gets a new one, with a remark.
    pub(super) fn store(
        &self,
        storage: &Storage,
        saved: &SavedGame,
    ) -> Result<Option<String>, FileError> {
        let text = (!saved.game.is_over()).then(|| saved.to_ron());
        storage.locked(|| {
            let known = self.get();
            let stored = known.as_ref().and_then(|(file, _)| read(storage, file));
            let is_taken = stored.is_some_and(|it| Some((it.file, it.revision)) != known);
            let own_file = known.filter(|_| !is_taken).map(|(file, _)| file);
            let Some(text) = text else {
                own_file.map(|file| storage.remove(&file)).transpose()?;
                self.set(None);
                return Ok(None);
            };
            let entry =
                entry_for(&own_file.unwrap_or_else(new_file), &text, SaveHeading::of(saved));
            write(storage, &entry, &text)?;
            self.set(Some((entry.file, entry.revision)));
            Ok(is_taken
                .then(|| "Another window has played on in this game. The menu keeps both.".into()))
        })
    }
}
