//! What tells one playing of a scenario from another, and so whose saves are whose.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;

use crate::files::SaveInfo;

/// A game's autosave, once it has one: the file, and what was last written to it.
#[derive(Clone, Default)]
pub(crate) struct AutosaveSlot(pub Arc<Mutex<Option<(String, Fingerprint)>>>);

/// Tells whether a file is still as this program last saw it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(text))
    }
}

/// A number that no other game or running program has.
pub(crate) fn unique_number() -> u64 {
    RandomState::new().hash_one(chrono::Utc::now())
}

/// One playing of a scenario, from its first turn on.
#[derive(Clone)]
pub(crate) struct Playthrough {
    pub id: u64,
    /// The save that it was last written to or loaded from, which is no loss.
    pub own_save: Option<Fingerprint>,
    pub autosave: AutosaveSlot,
    /// Whether anything has happened since it was opened. Until then it needs no autosave.
    pub has_progress: bool,
    pub is_hinted: bool,
}

impl Playthrough {
    /// That of a save, or a new one.
    pub fn new(stamp: Option<SaveInfo>) -> Self {
        let id = stamp.map_or_else(unique_number, |stamp| stamp.game);
        let is_hinted = stamp.is_some_and(|stamp| stamp.hinted);
        Self { id, own_save: None, autosave: default(), has_progress: false, is_hinted }
    }

    pub fn stamp(&self) -> SaveInfo {
        SaveInfo {
            game: self.id,
            time: chrono::Utc::now().timestamp_millis(),
            hinted: self.is_hinted,
        }
    }
}
