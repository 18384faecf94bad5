//! What a menu shows of a level or a save, read without the work of setting the game up.

use super::{FileError, Source, ron::scenario::RawScenario, source::Kind};

/// What a list shows of a level or a saved game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// The level's name.
    pub name: String,
    /// Its par.
    pub par: Option<u64>,
    /// How many turns have been played.
    pub turns_played: u64,
    /// Whether every flag has been taken.
    pub is_over: bool,
    /// For a saved game, and for nothing else: its [`notes`](super::SavedGame::notes).
    pub notes: Option<String>,
}

impl Heading {
    pub(super) fn of_level((name, par): (String, Option<u64>)) -> Self {
        Self { name, par, turns_played: 0, is_over: false, notes: None }
    }
}

impl Source {
    /// The heading of a scenario, a Tiled map or a saved game. Other files have none.
    pub fn heading(&self) -> Result<Option<Heading>, FileError> {
        Ok(match self.kind()? {
            Kind::Scenario => Some(self.scenario_heading(&self.value(self.whole())?)?),
            Kind::Tiled => Some(Heading::of_level(self.tiled_heading()?)),
            Kind::SavedGame => Some(self.save_heading()?),
            Kind::Terrain | Kind::MovingAi => None,
        })
    }

    pub(super) fn scenario_heading(&self, file: &RawScenario) -> Result<Heading, FileError> {
        Ok(Heading::of_level((self.value(file.name)?, self.optional(file.par)?)))
    }
}
