//! Level codes: a scenario's RON, packed into one word that can be pasted or put in an address.

use std::{
    io::{self, Read},
    path::Path,
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{
    Compression,
    read::{ZlibDecoder, ZlibEncoder},
};

use super::{
    FileError, Scenario, Source,
    disk::{ending, is_built_in, is_foreign_map, read_within_limit},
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
    /// The level as one word, to paste or to put in an address. It is refused for a level with a
    /// terrain or pictures of its own.
    pub fn to_code(&self) -> Result<String, FileError> {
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
    /// Whether a text has a code in it, and is no file's name.
    pub(super) fn looks_like_code(text: &str) -> bool {
        let path = Path::new(text);
        unbroken(text).contains(PREFIX) && ending(path) != "ron" && !is_foreign_map(path)
    }

    pub(super) fn is_code(&self) -> bool {
        self.path == Path::new(PATH)
    }

    /// The level of the first code in a text, which may be a link or a whole message.
    pub fn from_code(text: &str) -> Result<Self, FileError> {
        let missing = || error(&format!("there is none here; a code begins with {PREFIX}"));
        let text = unbroken(text);
        let (_, rest) = text.split_once(PREFIX).ok_or_else(missing)?;
        // Words after the code do no harm, since packed text marks its own end.
        let letters = rest.chars();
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

/// A text without what mail and chat put into long words: line breaks, the `>` of a quotation, soft
/// hyphens, and marks of no width.
fn unbroken(text: &str) -> String {
    let is_break = |it: char| {
        it.is_whitespace()
            || matches!(it, '>' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    };
    text.replace(is_break, "")
}

fn pack(text: &str) -> String {
    let mut bytes = Vec::new();
    let mut encoder = ZlibEncoder::new(text.as_bytes(), Compression::default());
    encoder.read_to_end(&mut bytes).expect("memory can always be read");
    URL_SAFE_NO_PAD.encode(bytes)
}

/// The bytes that were packed. It stops as soon as they are more than a file may have.
fn unpack(packed: &str) -> io::Result<Vec<u8>> {
    // Letters go in fours. Those that fill the last four lie past the end, and are never unpacked.
    let filled = packed.to_owned() + &"A".repeat(packed.len().next_multiple_of(4) - packed.len());
    let bytes = URL_SAFE_NO_PAD.decode(filled).map_err(io::Error::other)?;
    read_within_limit(ZlibDecoder::new(&bytes[..]))
}
