//! Level codes: a scenario's RON, packed into one word that can be pasted or put in an address.

use std::{io, path::Path};

use super::{
    FileError, Scenario, Source,
    disk::is_built_in,
    packed::{pack, unpack},
    ron::scenario::RawScenario,
    source::Kind,
};

const PREFIX: &str = "mlevel-";
/// Stands in for the file's name in messages.
const PATH: &str = "level code";

fn error(cause: &str) -> FileError {
    FileError::new(Path::new(PATH), cause)
}

impl Scenario {
    /// The code of a level on the shipped terrain.
    pub(crate) fn to_code(&self) -> Result<String, FileError> {
        let level = Self { terrain_file: Self::shipped_terrain_file(), ..self.clone() };
        let art = level.game.map().artwork.as_ref();
        if !level.has_terrain_on_file() || art.is_some_and(|art| !is_built_in(&art.file)) {
            return Err(error(
                "this level has a terrain or pictures of its own, so it has no code; send its files",
            ));
        }

        let code = format!("{PREFIX}{}", pack(&level.to_ron(None)));
        Source::from_code(&code)?.playable()?;
        Ok(code)
    }
}

impl Source {
    /// Whether a text is a code, or a link that ends in one.
    pub fn looks_like_code(text: &str) -> bool {
        text.rsplit('#').next().is_some_and(|code| code.starts_with(PREFIX))
    }

    pub fn is_code(&self) -> bool {
        self.path == Path::new(PATH)
    }

    /// The level of the first code in a text, which may be a link or a whole message.
    pub fn from_code(text: &str) -> Result<Self, FileError> {
        let missing = || error(&format!("there is none here; a code begins with {PREFIX}"));
        let (_, rest) = text.split_once(PREFIX).ok_or_else(missing)?;
        // Mail breaks long lines. Words after the code do no harm, since packed text marks its own end.
        let letters = rest.chars().filter(|letter| !letter.is_whitespace());
        let is_of_code = |letter: &char| letter.is_ascii_alphanumeric() || "-_".contains(*letter);
        let bytes = unpack(&letters.take_while(is_of_code).collect::<String>()).map_err(
            |cause| match cause.kind() {
                io::ErrorKind::FileTooLarge => error("it unpacks to more than the limit of 64 MB"),
                _ => error("it is cut short or damaged; ask for the whole of it again"),
            },
        )?;
        let source = Self::decode(Path::new(PATH), Ok(bytes))?;
        source.check_is_self_contained()?;
        Ok(source)
    }

    /// A code comes from a stranger, so it must not make the game read the player's files.
    fn check_is_self_contained(&self) -> Result<(), FileError> {
        if self.kind()? != Kind::Scenario {
            return Err(error("it holds no scenario"));
        }
        let file: RawScenario = self.value(self.whole())?;
        let terrain: Option<String> = self.optional(file.terrain)?;
        if !terrain.iter().chain(&file.art).all(|name| is_built_in(Path::new(name))) {
            return Err(error("it names a file that is not one of the game's own"));
        }
        Ok(())
    }
}
