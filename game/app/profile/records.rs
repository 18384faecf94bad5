//! The player's results, one for each level as it was played.
//!
//! Records are only ever merged, so two windows, an import and a migration cannot undo each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use bevy::prelude::*;
use chrono::NaiveDate;
use marchland::{
    FileError, Scenario,
    files::{Source, VERSION, level_files},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::storage::Storage;
use crate::app::{
    scenario::{Fingerprint, GameId, Puzzle},
    ui::count,
};

const FILE: &str = "records.ron";
/// Until version 4 these two held the best turns and the marks, by the level's name.
const OLD_RESULTS: &str = "results.ron";
const OLD_MARKS: &str = "marks.ron";

#[derive(Deserialize, PartialEq)]
enum OldMark {
    Hinted,
    Star,
}

/// Records are kept under this.
pub(crate) fn level_id(level: &Scenario) -> Fingerprint {
    Fingerprint::of(&level.setup_text())
}

/// A level that has been won.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record {
    name: String,
    /// `None` for an old result whose level was not found. It counts for any level of its name.
    level: Option<Fingerprint>,
    /// The fewest turns of a win with no hint.
    pub best: Option<u64>,
    /// Whether that was within the par that the level had.
    star: bool,
    /// Whether it is a daily puzzle that was won only on another day, and so counts for no streak.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_late: bool,
}

impl Record {
    fn merge(&mut self, other: &Self) {
        self.best = self.best.into_iter().chain(other.best).min();
        self.star |= other.star;
        self.is_late &= other.is_late;
    }

    /// Whether it has earned a star, then or under the `par` that the level has now.
    pub fn has_star(&self, par: Option<u64>) -> bool {
        self.star || self.best.zip(par).is_some_and(|(best, par)| best <= par)
    }

    /// As the menu says it.
    pub fn note(&self, par: Option<u64>) -> String {
        let sign = if self.has_star(par) { "★" } else { "✓" };
        match (self.best, par) {
            (Some(best), Some(par)) => format!("{sign} best {best}, par {par}"),
            (Some(best), None) => format!("{sign} {}", count(best, "turn")),
            (None, _) if self.star => sign.into(),
            (None, _) => "✓ with a hint".into(),
        }
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Records {
    #[serde(default)]
    version: u64,
    /// In order of name and level.
    levels: Vec<Record>,
    /// The games in which the player has had a hint. No earlier save of one can earn a star.
    hinted: BTreeSet<GameId>,
    /// For each daily puzzle, by name: the games in which a turn was played, up to the first win.
    #[serde(default)]
    tries: BTreeMap<String, BTreeSet<GameId>>,
}

impl Records {
    /// The record of a level as it is now.
    pub fn of(&self, level: &Scenario) -> Option<Record> {
        self.named(level.name())?;
        let id = level_id(level);
        self.merged(|it| it.name == level.name() && it.level.is_none_or(|other| other == id))
    }

    /// The records of all the levels of a name, as one.
    pub fn named(&self, name: &str) -> Option<Record> {
        self.merged(|record| record.name == name)
    }

    fn merged(&self, is_wanted: impl Fn(&Record) -> bool) -> Option<Record> {
        let mut wanted = self.levels.iter().filter(|record| is_wanted(record));
        let mut merged = wanted.next()?.clone();
        wanted.for_each(|other| merged.merge(other));
        Some(merged)
    }

    /// Levels of one name count once, so that to edit a level and win it again earns no more.
    pub fn star_count(&self) -> usize {
        let starred = self.levels.iter().filter(|record| record.star);
        starred.map(|record| &record.name).collect::<BTreeSet<_>>().len()
    }

    pub(super) fn add_win(&mut self, level: &Scenario, turns: u64, is_hinted: bool, is_late: bool) {
        let best = (!is_hinted).then_some(turns);
        let name = level.name().to_owned();
        let record = Record { name, level: Some(level_id(level)), best, star: false, is_late };
        self.add(&Record { star: record.has_star(level.par()), ..record });
    }

    fn add(&mut self, new: &Record) {
        match self.levels.binary_search_by(|it| (&it.name, it.level).cmp(&(&new.name, new.level))) {
            Ok(index) => self.levels[index].merge(new),
            Err(index) => self.levels.insert(index, new.clone()),
        }
    }

    /// The daily puzzles won on their own days, in a row. Today's being still open does not break it.
    pub fn streak(&self, today: NaiveDate) -> u64 {
        let counts = |date: &NaiveDate| {
            self.named(&Puzzle::Daily(*date).name()).is_some_and(|it| !it.is_late)
        };
        let earlier =
            std::iter::successors(today.pred_opt(), NaiveDate::pred_opt).take_while(counts);
        earlier.count() as u64 + u64::from(counts(&today))
    }

    pub fn tries(&self, name: &str) -> u64 {
        self.tries.get(name).map_or(0, BTreeSet::len) as u64
    }

    /// Returns whether the game is a new try.
    pub(super) fn add_try(&mut self, name: &str, game: GameId) -> bool {
        self.named(name).is_none() && self.tries.entry(name.into()).or_default().insert(game)
    }

    pub(super) fn is_hinted(&self, game: GameId) -> bool {
        self.hinted.contains(&game)
    }

    pub(super) fn add_hint(&mut self, game: GameId) {
        self.hinted.insert(game);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.levels.iter().for_each(|record| self.add(record));
        self.hinted.extend(&other.hinted);
        for (name, games) in &other.tries {
            self.tries.entry(name.clone()).or_default().extend(games);
        }
    }

    /// Takes in all that can be read of what is stored, as by another window.
    pub fn refresh(&mut self, storage: &Storage) {
        self.read(storage);
    }

    /// Whether the storage has files that [`Self::store`] would migrate or set aside.
    pub(super) fn needs_repair(storage: &Storage) -> bool {
        storage.has(OLD_RESULTS)
            || storage.has(OLD_MARKS)
            || !Self::default().read(storage).is_empty()
    }

    /// Merges in the stored records, and returns the files that are damaged.
    fn read(&mut self, storage: &Storage) -> Vec<&'static str> {
        let mut damaged = Vec::new();
        self.merge(&read_file(storage, FILE, &mut damaged));
        if !damaged.is_empty()
            && let Ok(source) = storage.read(FILE)
        {
            // Each record has a line of its own, so those that are whole can be saved.
            let lines = source.text.lines().map(|line| line.trim().trim_end_matches(','));
            lines.filter_map(|line| ron::from_str(line).ok()).for_each(|record| self.add(&record));
        }
        let results = read_file(storage, OLD_RESULTS, &mut damaged);
        let marks = read_file(storage, OLD_MARKS, &mut damaged);
        migrated(storage, results, marks).iter().for_each(|record| self.add(record));
        damaged
    }

    /// Merges these records into the stored ones. Returns a message if a file was set aside.
    pub(super) fn store(mut self, storage: &Storage) -> Result<Option<String>, FileError> {
        storage.locked(|| {
            let mut remarks = Vec::new();
            for file in self.read(storage) {
                let mut names = (1..).map(|number| format!("damaged-{number}-{file}"));
                let aside = names.find(|name| !storage.has(name)).unwrap_or_default();
                storage.rename(file, &aside)?;
                remarks.push(format!("{file} is damaged, and is set aside as {aside}."));
            }
            self.version = VERSION;
            let a_line_each = ron::ser::PrettyConfig::default().depth_limit(2);
            let text = ron::ser::to_string_pretty(&self, a_line_each);
            storage.write(FILE, &text.map_err(|error| FileError::new(Path::new(FILE), error))?)?;
            storage.remove(OLD_RESULTS)?;
            storage.remove(OLD_MARKS)?;
            Ok((!remarks.is_empty()).then(|| remarks.join(" ")))
        })
    }
}

/// A file's value. That of a missing file is empty, and so is that of one that is `damaged`.
fn read_file<T: DeserializeOwned + Default>(
    storage: &Storage,
    file: &'static str,
    damaged: &mut Vec<&'static str>,
) -> T {
    if !storage.has(file) {
        return T::default();
    }
    let value = storage.read(file).ok().and_then(|source| ron::from_str(&source.text).ok());
    value.unwrap_or_else(|| {
        damaged.push(file);
        T::default()
    })
}

/// Old results as records. Each was of the level that the menu lists under its name, if there is one.
fn migrated(
    storage: &Storage,
    results: BTreeMap<String, u64>,
    marks: BTreeMap<String, OldMark>,
) -> Vec<Record> {
    let mut records = BTreeMap::new();
    for name in results.keys().chain(marks.keys()) {
        let best = results.get(name).copied();
        let star = marks.get(name) == Some(&OldMark::Star);
        records
            .insert(name, Record { name: name.clone(), level: None, best, star, is_late: false });
    }
    if records.is_empty() {
        return Vec::new();
    }
    for path in storage.level_folders().iter().flat_map(|folder| level_files(folder)) {
        if let Ok(Some(heading)) = Source::read(&path).and_then(|source| source.heading())
            && let Some(record) = records.get_mut(&heading.name).filter(|it| it.level.is_none())
        {
            record.level = Scenario::load(path).ok().map(|level| level_id(&level));
            record.star = record.has_star(heading.par);
        }
    }
    records.into_values().collect()
}
