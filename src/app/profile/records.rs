//! The player's wins, by the name of the level.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::storage::Storage;
use crate::{FileError, app::ui::count};

const RESULTS: &str = "results.ron";
const MARKS: &str = "marks.ron";

/// What the turns alone do not tell. A puzzle's par is known only while it is played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Mark {
    Hinted,
    Star,
}

#[derive(Default)]
pub(crate) struct Records {
    /// The fewest turns of a win with no hint.
    best: BTreeMap<String, u64>,
    marks: BTreeMap<String, Mark>,
}

impl Records {
    pub fn read(storage: &Storage) -> Result<Self, FileError> {
        Ok(Self { best: read(storage, RESULTS)?, marks: read(storage, MARKS)? })
    }

    pub fn is_won(&self, name: &str) -> bool {
        self.best.contains_key(name) || self.marks.contains_key(name)
    }

    pub fn has_star(&self, name: &str, par: Option<u64>) -> bool {
        self.marks.get(name) == Some(&Mark::Star)
            || self.best.get(name).zip(par).is_some_and(|(&best, par)| best <= par)
    }

    /// Of these levels, and of all others.
    pub fn stars<'a>(&self, listed: impl Iterator<Item = (&'a str, Option<u64>)>) -> usize {
        let listed =
            listed.filter(|&(name, par)| self.has_star(name, par) && !self.has_star(name, None));
        listed.count() + self.marks.values().filter(|&&mark| mark == Mark::Star).count()
    }

    /// As the menu says it.
    pub fn note(&self, name: &str, par: Option<u64>) -> String {
        let sign = if self.has_star(name, par) { "★" } else { "✓" };
        match (self.best.get(name), par) {
            (Some(best), Some(par)) => format!("{sign} best {best}, par {par}"),
            (Some(&best), None) => format!("{sign} {}", count(best, "turn")),
            (None, _) if self.is_won(name) => "✓ with a hint".into(),
            (None, Some(par)) => format!("par {par}"),
            (None, None) => " ".into(),
        }
    }

    /// Returns the best before it.
    pub fn add_win(
        storage: &Storage,
        name: &str,
        turns: u64,
        par: Option<u64>,
        is_hinted: bool,
    ) -> Result<Option<u64>, FileError> {
        let Self { mut best, mut marks } = Self::read(storage)?;
        let before = best.get(name).copied();
        if !is_hinted && before.is_none_or(|before| turns < before) {
            best.insert(name.into(), turns);
            write(storage, RESULTS, &best)?;
        }
        let mark = if is_hinted {
            Some(Mark::Hinted)
        } else {
            par.is_some_and(|par| turns <= par).then_some(Mark::Star)
        };
        if let Some(mark) = mark
            && Some(&mark) > marks.get(name)
        {
            marks.insert(name.into(), mark);
            write(storage, MARKS, &marks)?;
        }
        Ok(before)
    }
}

fn read<T: DeserializeOwned + Default>(storage: &Storage, file: &str) -> Result<T, FileError> {
    if !storage.has(file) {
        return Ok(T::default());
    }
    let source = storage.read(file)?;
    ron::from_str(&source.text).map_err(|error| FileError::new(&source.path, error))
}

fn write(storage: &Storage, file: &str, value: &impl Serialize) -> Result<(), FileError> {
    let text = ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::default());
    storage.write(file, &text.map_err(|error| FileError::new(Path::new(file), error))?)
}
