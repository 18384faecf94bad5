//! A scenario: a game ready to play, with its name and briefing.

use std::path::{Path, PathBuf};

use super::{
    FileError, SavedGame, Source, disk::shipped, scenario_reader::RawScenario, source::Kind,
    terrain_reader::SHIPPED_TERRAIN,
};
use crate::turns::Game;

/// A game as a file sets it up.
///
/// ```
/// let scenario = marchland::Scenario::from_ron(r#"(
///     version: 1,
///     name: "The marsh",
///     map: ["..~..", "..~.."],
///     units: [(name: "Scout", at: (0, 0))],
/// )"#)?;
/// let game = scenario.into_game();
/// assert_eq!(game.units().count(), 1);
/// # Ok::<(), marchland::FileError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) briefing: String,
    pub(crate) par: Option<u64>,
    pub(crate) terrain_file: PathBuf,
    pub(crate) game: Game,
}

impl Scenario {
    /// A scenario on the shipped terrain.
    pub(crate) fn new(name: impl Into<String>, game: Game) -> Self {
        let terrain_file = Self::shipped_terrain_file();
        Self { name: name.into(), briefing: String::new(), par: None, terrain_file, game }
    }

    pub(crate) fn shipped_terrain_file() -> PathBuf {
        shipped(SHIPPED_TERRAIN)
    }

    /// Reads a scenario file, a Moving AI `.map` or a saved game.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Ok(Source::read(path.as_ref())?.playable()?.resumed())
    }

    /// Reads the text of a scenario file. A terrain file that it names is sought from the working
    /// directory.
    pub fn from_ron(text: &str) -> Result<Self, FileError> {
        Ok(Source::new(Path::new("scenario"), text).playable()?.resumed())
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the player is told at the start. It may be empty.
    pub fn briefing(&self) -> &str {
        &self.briefing
    }

    /// The turns that a good player needs.
    pub fn par(&self) -> Option<u64> {
        self.par
    }

    /// The game, ready to play.
    pub fn into_game(self) -> Game {
        self.game
    }
}

impl Source {
    /// Whether a scenario has more comment marks than its names and rows account for.
    pub fn has_comments(&self) -> bool {
        let marks = |text: &str| text.matches("//").count() + text.matches("/*").count();
        let bare =
            self.playable().map_or(0, |saved| marks(&saved.start.to_ron(self.path.parent())));
        marks(&self.text) > bare
    }

    /// The name and par of a scenario, for a list, without the work of setting it up.
    pub fn heading(&self) -> Result<Option<(String, Option<u64>)>, FileError> {
        if self.kind()? != Kind::Scenario {
            return Ok(None);
        }
        let file: RawScenario = self.value(self.whole())?;
        Ok(Some((self.value(file.name)?, self.optional(file.par)?)))
    }

    /// Reads any file that can be played. A scenario is a game saved before its first move.
    pub fn playable(&self) -> Result<SavedGame, FileError> {
        let start = match self.kind()? {
            Kind::SavedGame => return self.saved_game(),
            Kind::Scenario => self.scenario(self.whole(), None)?,
            Kind::MovingAi => self.moving_ai()?,
            Kind::Terrain => {
                let cause = "this is not a scenario: it has no `name`, `map` or `units`";
                return Err(self.fault(self.text.trim_start(), cause));
            }
        };
        Ok(SavedGame::at_start(start, Some(self.path.clone())))
    }
}
