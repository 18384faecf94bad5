//! A file's text, and RON values read from it with their places kept for messages.

mod limits;
mod typos;

use std::{
    fmt, io,
    marker::PhantomData,
    path::{Path, PathBuf},
};

use ron::{error::Position, extensions::Extensions, value::RawValue};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed},
};

use super::{FileError, disk};
use crate::rules::{LONGEST_NAME, Points, Refusal};

/// The version of the files that this release writes. It reads all earlier ones too.
pub const VERSION: u64 = 5;

/// The text of a file of any kind, and where it came from.
#[derive(Clone, Debug)]
pub struct Source {
    /// Messages name it, and the files that the text names are sought beside it.
    pub path: PathBuf,
    /// The text, with `\n` for its line ends.
    pub text: String,
}

/// The text of one value, not yet read: a slice of the source, so its place is known.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a>(pub &'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(raw.trim().get_ron()))
    }
}

/// The entries of a map or struct, with any that is given twice kept.
pub(super) struct Entries<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Entries<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<K, V>(PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> de::Visitor<'de> for EntriesVisitor<K, V> {
    type Value = Entries<K, V>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields in brackets, like `(version: 1, …)`")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
    }
}

/// The top-level fields of a file of any kind or version.
struct Outline<'a>(Entries<String, Raw<'a>>);

impl<'de> Deserialize<'de> for Outline<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntriesVisitor(PhantomData)).map(Self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Terrain,
    Scenario,
    SavedGame,
    MovingAi,
    Tiled,
}

impl Source {
    /// Reads a file of up to 64 MB. It refuses a pipe or a device, which could keep it waiting.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::decode(path, disk::read(path))
    }

    /// The same for a path that a user has given, which may be a pipe or a level code.
    pub fn read_given(path: &Path) -> Result<Self, FileError> {
        if let Some(code) =
            path.to_str().filter(|text| Self::looks_like_code(text) && !path.exists())
        {
            return Self::from_code(code);
        }
        Self::decode(path, disk::read_given(path))
    }

    /// The text of bytes that were read some other way.
    pub fn decode(path: &Path, read: io::Result<impl AsRef<[u8]>>) -> Result<Self, FileError> {
        let unreadable = |cause| FileError::new(path, format!("cannot read this file: {cause}"));
        let bytes = read.map_err(unreadable)?;
        let (text, _, garbled) = encoding_rs::UTF_8.decode(bytes.as_ref());
        let source = Self::new(path, &text);
        match source.text.matches(char::REPLACEMENT_CHARACTER).next() {
            Some(_) if garbled && source.text.contains('\0') => Err(FileError::new(
                path,
                "this is no level or saved game, since it is not UTF-8 text; it may be a picture",
            )),
            Some(at) if garbled => {
                Err(source.fault(at, "this is not UTF-8 text; save the file as UTF-8"))
            }
            _ => Ok(source),
        }
    }

    /// A text that stands for the file at a path.
    pub fn new(path: &Path, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Self { path: path.to_owned(), text }
    }

    /// Replaces the file with the text, whole or not at all.
    pub fn write(&self) -> Result<(), FileError> {
        disk::write_atomically(&self.path, &self.text)
    }

    /// An error at `part`, which is a slice of the text. With any other it is about the whole file.
    pub fn fault(&self, part: &str, cause: impl ToString) -> FileError {
        let error = FileError::new(&self.path, cause);
        match part.as_ptr().addr().checked_sub(self.text.as_ptr().addr()) {
            Some(start) if start + part.len() <= self.text.len() => {
                error.at(&self.text, start..start + part.len())
            }
            _ => error,
        }
    }

    pub(super) fn blame<T>(&self, raw: Raw, result: Result<T, Refusal>) -> Result<T, FileError> {
        result.map_err(|refusal| self.fault(raw.0, refusal))
    }

    pub(super) fn whole(&self) -> Raw<'_> {
        Raw(&self.text)
    }

    /// What kind of file this is, once its version is known to be one that can be read.
    pub(super) fn kind(&self) -> Result<Kind, FileError> {
        match &*disk::ending(&self.path) {
            "map" => return Ok(Kind::MovingAi),
            "tmx" => return Ok(Kind::Tiled),
            "tsx" | "tsj" => {
                return Err(FileError::new(
                    &self.path,
                    "this is a Tiled tileset; open a map that uses it",
                ));
            }
            "tmj" | "json" if self.text.contains("\"tilewidth\"") => return Ok(Kind::Tiled),
            _ => {}
        }
        if self.text.trim().is_empty() {
            return Err(self.fault(&self.text, "the file is empty"));
        }
        if let Some((line, cause)) = typos::at_start(&self.text) {
            return Err(self.fault(line, cause));
        }
        self.check_limits()?;
        let fields = self.outline()?;
        let field = |name: &str| fields.iter().find(|field| field.0 == name);
        if self.text.trim_start().starts_with("Profile(") {
            let cause = "this is a player's profile; in the game's menu choose Open a file";
            return Err(FileError::new(&self.path, cause));
        }
        Ok(if field("progress").is_some() {
            Kind::SavedGame
        } else if ["name", "map", "units"].into_iter().any(|name| field(name).is_some()) {
            Kind::Scenario
        } else {
            Kind::Terrain
        })
    }

    /// The top-level fields, once the version is known to be one that can be read.
    fn outline(&self) -> Result<Vec<(String, Raw<'_>)>, FileError> {
        let Outline(Entries(fields)) = self.value(self.whole())?;
        if let Some((_, version)) = fields.iter().find(|field| field.0 == "version") {
            self.check_version(*version)?;
        }
        Ok(fields)
    }

    pub(super) fn check_version(&self, raw: Raw) -> Result<u64, FileError> {
        let cause = match self.value::<u64>(raw) {
            Ok(version @ 1..=VERSION) => return Ok(version),
            Ok(newer) if newer > VERSION => format!(
                "this file is version {newer}, newer than this program reads (version {VERSION}); \
                 update Marchland"
            ),
            _ => format!("there is no version {}; write `version: {VERSION}`", raw.0),
        };
        Err(self.fault(raw.0, cause))
    }

    pub(super) fn value<'a, T: Deserialize<'a>>(&self, raw: Raw<'a>) -> Result<T, FileError> {
        self.seeded(raw, PhantomData)
    }

    fn seeded<'a, S: DeserializeSeed<'a>>(
        &self,
        raw: Raw<'a>,
        seed: S,
    ) -> Result<S::Value, FileError> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str_seed(raw.0, seed).map_err(|error| {
            let [start, end] = [error.span.start, error.span.end].map(|at| offset(raw.0, at));
            let part = raw.0.get(start..end).unwrap_or(&raw.0[end..end]);
            let part = match error.code {
                ron::Error::MissingStructField { .. } if raw.0.len() < self.text.len() => raw.0,
                _ => part.trim_start(),
            };
            let is_syntax = !matches!(
                error.code,
                ron::Error::NoSuchStructField { .. }
                    | ron::Error::MissingStructField { .. }
                    | ron::Error::Message(_)
            );
            match typos::at(raw.0, start.min(end)).or_else(|| typos::at(raw.0, end)) {
                Some((typo, cause)) if is_syntax => self.fault(typo, cause),
                _ => self.fault(part, typos::explain(&error.code)),
            }
        })
    }

    pub(super) fn optional<'a, T: Deserialize<'a>>(
        &self,
        raw: Option<Raw<'a>>,
    ) -> Result<Option<T>, FileError> {
        raw.map(|raw| self.value(raw)).transpose()
    }

    /// Refuses a name that is too long. Version 1 had no limit, so its files and their saves are
    /// exempt.
    pub(super) fn check_name(&self, raw: Raw, version: u64) -> Result<(), FileError> {
        match self.value::<String>(raw).map_or(0, |name| name.chars().count()) {
            length if version > 1 && length > LONGEST_NAME => Err(self.fault(
                raw.0,
                format!("this name has {length} characters, and the limit is {LONGEST_NAME}"),
            )),
            _ => Ok(()),
        }
    }

    /// Reads `2`, `1.5` or `"1/3"`, and holds it to the range that `check` allows.
    pub(super) fn points(
        &self,
        raw: Raw,
        check: impl FnOnce(Points) -> Result<Points, Refusal>,
    ) -> Result<Points, FileError> {
        // Not `self.value`, whose error would count the lines of the whole file.
        let points = match (ron::from_str::<f64>(raw.0), ron::from_str::<String>(raw.0)) {
            (Ok(number), _) => Points::from_f64(number),
            (_, Ok(text)) => text.parse(),
            _ => Err(Refusal::NotPoints(raw.0.to_owned())),
        };
        self.blame(raw, points.and_then(check))
    }
}

fn offset(text: &str, at: Position) -> usize {
    let line: usize = text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
    line + text[line..].chars().take(at.col - 1).map(char::len_utf8).sum::<usize>()
}
