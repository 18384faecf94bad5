//! A scenario: a game ready to play, with its name and briefing.

use std::path::{Path, PathBuf};

use super::{
    FileError, SavedGame, Source,
    disk::{is_foreign_map, read, shipped, write_atomically},
    ron::{terrain::SHIPPED_TERRAIN, writer::terrain_to_ron},
    source::Kind,
};
use crate::{rules::Terrain, turns::Game};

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
#[non_exhaustive]
pub struct Scenario {
    /// Its name.
    pub name: String,
    /// What the player is told at the start. It may be empty.
    pub briefing: String,
    /// The turns that a good player needs.
    pub par: Option<u64>,
    /// The file that its terrain is from.
    pub terrain_file: PathBuf,
    /// The game, ready to play.
    pub game: Game,
}

impl Scenario {
    /// A scenario that begins as this game stands, with no briefing or par.
    pub fn new(name: impl Into<String>, game: Game) -> Self {
        let terrain_file = Self::shipped_terrain_file();
        Self { name: name.into(), briefing: String::new(), par: None, terrain_file, game }
    }

    /// Sets what the player is told at the start.
    #[must_use]
    pub fn with_briefing(self, briefing: impl Into<String>) -> Self {
        Self { briefing: briefing.into(), ..self }
    }

    /// Sets the turns that a good player needs.
    #[must_use]
    pub fn with_par(self, par: u64) -> Self {
        Self { par: Some(par), ..self }
    }

    /// Writes a scenario file, and beside it a terrain file if no file has this terrain.
    ///
    /// It is a first turn: flags are free, and an order keeps only its destination. For a game in
    /// progress there is [`Game::to_ron`]. What could not be read back, such as two units of one
    /// name, is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let file = path.as_ref();
        if is_foreign_map(file) {
            return Err(FileError::new(
                file,
                "a scenario is written as RON; give it a name that ends in .ron",
            ));
        }
        let mut saved = self.clone();
        if !self.has_terrain_on_file() {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let text = terrain_to_ron(self.game.map().terrain()) + "\n";
            let names =
                (1..).map(|number| file.with_file_name(format!("{stem}-terrain-{number}.ron")));
            let is_usable = |name: &PathBuf| {
                !name.exists() || read(name).is_ok_and(|old| *old == *text.as_bytes())
            };
            saved.terrain_file = names.into_iter().find(is_usable).unwrap_or_default();
            write_atomically(&saved.terrain_file, &text)?;
        }
        let source = Source::new(file, &saved.to_ron(file.parent()));
        source.playable()?;
        source.write()
    }

    pub(super) fn has_terrain_on_file(&self) -> bool {
        Terrain::read(&self.terrain_file).is_ok_and(|on_file| on_file == *self.game.map().terrain())
    }

    pub(crate) fn shipped_terrain_file() -> PathBuf {
        shipped(SHIPPED_TERRAIN)
    }

    /// Reads a scenario file, a level code, a saved game, a Moving AI `.map` or, with the feature `tiled`, a Tiled `.tmx`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Ok(Source::read_given(path.as_ref())?.playable()?.resumed())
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
    #[cfg(not(feature = "tiled"))]
    pub(super) fn tiled(&self) -> Result<(Scenario, Vec<FileError>), FileError> {
        Err(FileError::new(
            &self.path,
            "this build reads no Tiled maps; build it with the feature `tiled`",
        ))
    }

    #[cfg(not(feature = "tiled"))]
    pub(super) fn tiled_heading(&self) -> Result<(String, Option<u64>), FileError> {
        self.tiled().map(|(scenario, _)| (scenario.name, scenario.par))
    }

    /// Reads any file that can be played. A scenario is a game saved before its first move.
    pub fn playable(&self) -> Result<SavedGame, FileError> {
        let start = match self.kind()? {
            Kind::SavedGame => return self.saved_game(),
            Kind::Scenario => self.scenario(self.whole(), None)?,
            Kind::MovingAi => self.moving_ai()?,
            Kind::Tiled => self.tiled()?.0,
            Kind::Terrain => {
                let cause = "this is not a scenario: it has no `name`, `map` or `units`";
                return Err(self.fault(self.text.trim_start(), cause));
            }
        };
        Ok(SavedGame::new(start, (!self.is_code()).then(|| self.path.clone())))
    }
}
