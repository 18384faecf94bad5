//! A saved game with what our game keeps beside it: which playing it is of, and its news.

use marchland::{
    FileError, Tile,
    files::{SavedGame, Source},
};
use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};

/// What we write into a save's notes.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Notes {
    pub stamp: Option<SaveInfo>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub news: Vec<News>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_random_world: bool,
}

/// Which game a save is of, and when it was made.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SaveInfo {
    /// The same in every save of one game.
    pub game: GameId,
    /// In milliseconds since 1970.
    pub time: i64,
    /// Whether the player has had a hint in it.
    #[serde(default)]
    pub hinted: bool,
}

/// Tells one playing of a level from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct GameId(pub u64);

/// Something that the player has been told of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct News {
    pub turn: u64,
    pub at: Tile,
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_warning: bool,
}

/// What the menu shows of a save.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SaveHeading {
    pub name: String,
    pub turns_played: u64,
    pub is_over: bool,
    pub stamp: Option<SaveInfo>,
}

fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

impl Notes {
    /// The notes of another program's save are not ours, and count as none.
    pub fn read(text: &str) -> Self {
        ron_options().from_str(text).unwrap_or_default()
    }

    pub fn to_text(&self) -> String {
        ron_options().to_string(self).expect("text, numbers and lists always serialise")
    }
}

impl SaveHeading {
    pub fn of(saved: &SavedGame) -> Self {
        Self {
            name: saved.start.name.clone(),
            turns_played: saved.game.turns_played(),
            is_over: saved.game.is_over(),
            stamp: saved.notes.as_deref().and_then(|notes| Notes::read(notes).stamp),
        }
    }

    /// Reads it without the work of setting the game up.
    pub fn read(source: &Source) -> Result<Self, FileError> {
        let of_save = source.heading()?.filter(|heading| heading.notes.is_some());
        let heading =
            of_save.ok_or_else(|| FileError::new(&source.path, "this is no saved game"))?;
        Ok(Self {
            name: heading.name,
            turns_played: heading.turns_played,
            is_over: heading.is_over,
            stamp: heading.notes.and_then(|notes| Notes::read(&notes).stamp),
        })
    }
}
