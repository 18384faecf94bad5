//! One playing of a scenario, from its first turn to its last, however often it is saved and opened.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    news_log::NewsLog,
    save::{GameId, Notes, SaveInfo},
};

/// Tells one text from another, the same on every platform and in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(text: &str) -> Self {
        let mut bytes = [0; 8];
        blake3::Hasher::new().update(text.as_bytes()).finalize_xof().fill(&mut bytes);
        Self(u64::from_le_bytes(bytes))
    }
}

/// A game's entry in the profile, once it has one: the file, and what this window last saw in it.
/// The thread that writes the entry keeps this up to date.
#[derive(Clone, Default)]
pub(crate) struct EntrySlot(pub Arc<Mutex<Option<(String, Fingerprint)>>>);

/// A number that no other game or running program has.
pub(crate) fn unique_number() -> u64 {
    RandomState::new().hash_one(chrono::Utc::now())
}

#[derive(Clone)]
pub(crate) struct Playthrough {
    pub id: GameId,
    /// When this window opened the game, in milliseconds since 1970.
    pub opened_at: i64,
    /// The save that this window last wrote or loaded. Saving over it needs no question.
    pub own_save: Option<Fingerprint>,
    pub entry: EntrySlot,
    /// Whether the game has come from a save, and is yet to be put into its entry.
    pub is_just_loaded: bool,
    /// Whether anything has happened since it was opened. Until then there is nothing to store.
    pub has_progress: bool,
    pub is_hinted: bool,
    /// Whether only the solver has played it.
    pub is_replay: bool,
    pub news: NewsLog,
    /// Once it is won: the player's best in this level before that.
    pub earlier_best: Option<u64>,
}

impl Playthrough {
    pub fn new() -> Self {
        Self {
            id: GameId(unique_number()),
            opened_at: chrono::Utc::now().timestamp_millis(),
            own_save: None,
            entry: default(),
            is_just_loaded: false,
            has_progress: false,
            is_hinted: false,
            is_replay: false,
            news: default(),
            earlier_best: None,
        }
    }

    /// Goes on with a saved game, which was read from this `text`.
    pub fn of_save(saved: Notes, text: &str) -> Self {
        // Early saves have no id. Theirs is made of the text, so that each is the same game every time.
        let id = saved.stamp.map_or_else(|| GameId(Fingerprint::of(text).0), |stamp| stamp.game);
        let is_hinted = saved.stamp.is_some_and(|stamp| stamp.hinted);
        let news = NewsLog::of_save(&saved.news);
        Self { id, is_hinted, news, is_just_loaded: true, ..Self::new() }
    }

    pub fn stamp(&self) -> SaveInfo {
        let time = chrono::Utc::now().timestamp_millis();
        SaveInfo { game: self.id, time, hinted: self.is_hinted }
    }
}
