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
    scenario::{DAYS_OF_GRACE, Fingerprint, GameId, Puzzle},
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

/// What a record belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum LevelId {
    Puzzle(Puzzle),
    /// The `setup` is `None` for an old result whose level was not found, which counts for any level of its name.
    Level {
        name: String,
        setup: Option<Fingerprint>,
    },
}

impl LevelId {
    fn of(level: &Scenario) -> Self {
        match Puzzle::of(level) {
            Some(puzzle) => Self::Puzzle(puzzle),
            None => Self::Level {
                name: level.name().into(),
                setup: Some(Fingerprint::of(&level.setup_text())),
            },
        }
    }

    /// The same whatever edits the level has had.
    fn without_setup(&self) -> Self {
        match self {
            Self::Level { name, .. } => Self::Level { name: name.clone(), setup: None },
            puzzle => puzzle.clone(),
        }
    }
}

/// A level that has been won.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Line", into = "Line")]
pub(crate) struct Record {
    id: LevelId,
    /// The fewest turns of a win with no hint.
    pub best: Option<u64>,
    /// Whether that was within the par that the level had.
    star: bool,
    /// Whether it is a daily puzzle that was not won in time, and so counts for no streak.
    is_late: bool,
}

/// A record in the file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    name: String,
    level: Option<Fingerprint>,
    best: Option<u64>,
    star: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_late: bool,
    /// Whether it is of a level that only has a puzzle's name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_namesake: bool,
}

impl From<Line> for Record {
    fn from(Line { name, level, best, star, is_late, is_namesake }: Line) -> Self {
        let id = match Puzzle::named(&name) {
            Some(puzzle) if !is_namesake => LevelId::Puzzle(puzzle),
            _ => LevelId::Level { name, setup: level },
        };
        Self { id, best, star, is_late }
    }
}

impl From<Record> for Line {
    fn from(Record { id, best, star, is_late }: Record) -> Self {
        let (is_namesake, name, level) = match id {
            LevelId::Puzzle(puzzle) => (false, puzzle.name(), None),
            LevelId::Level { name, setup } => (Puzzle::named(&name).is_some(), name, setup),
        };
        Self { name, level, best, star, is_late, is_namesake }
    }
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
    /// In the order of their ids.
    levels: Vec<Record>,
    /// The games in which the player has had a hint. No earlier save of one can earn a star.
    hinted: BTreeSet<GameId>,
    /// For each daily puzzle, by name: the games in which a turn was played.
    #[serde(default)]
    tries: BTreeMap<String, BTreeSet<GameId>>,
    /// Those of the tries in which a turn was taken back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    rewound: BTreeSet<GameId>,
}

impl Records {
    /// The record of a level as it is now.
    pub fn of(&self, level: &Scenario) -> Option<Record> {
        let id = LevelId::of(level);
        let of_any_setup = id.without_setup();
        self.merged(|record| record.id == id || record.id == of_any_setup)
    }

    pub fn of_puzzle(&self, puzzle: Puzzle) -> Option<Record> {
        self.merged(|record| record.id == LevelId::Puzzle(puzzle))
    }

    /// Whether a level of this name has been won. If not, there is no need to load it for its record.
    pub fn has_any_named(&self, wanted: &str) -> bool {
        self.levels
            .iter()
            .any(|record| matches!(&record.id, LevelId::Level { name, .. } if name == wanted))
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
        starred.map(|record| record.id.without_setup()).collect::<BTreeSet<_>>().len()
    }

    pub(super) fn add_win(
        &mut self,
        level: &Scenario,
        turns: u64,
        is_hinted: bool,
        today: NaiveDate,
    ) {
        let id = LevelId::of(level);
        let is_late = matches!(id, LevelId::Puzzle(Puzzle::Daily(date)) if (today - date).num_days().abs() > DAYS_OF_GRACE);
        let record = Record { id, best: (!is_hinted).then_some(turns), star: false, is_late };
        self.add(&Record { star: record.has_star(level.par()), ..record });
    }

    fn add(&mut self, new: &Record) {
        match self.levels.binary_search_by(|it| it.id.cmp(&new.id)) {
            Ok(index) => self.levels[index].merge(new),
            Err(index) => self.levels.insert(index, new.clone()),
        }
    }

    /// The daily puzzles won in time, in a row. Today's being still open does not break it.
    pub fn streak(&self, today: NaiveDate) -> u64 {
        let counts =
            |date: &NaiveDate| self.of_puzzle(Puzzle::Daily(*date)).is_some_and(|it| !it.is_late);
        let earlier =
            std::iter::successors(today.pred_opt(), NaiveDate::pred_opt).take_while(counts);
        earlier.count() as u64 + u64::from(counts(&today))
    }

    pub fn tries(&self, puzzle: Puzzle) -> usize {
        self.tries.get(&puzzle.name()).map_or(0, BTreeSet::len)
    }

    /// Returns whether the game is a new try.
    pub(super) fn add_try(&mut self, puzzle: Puzzle, game: GameId) -> bool {
        self.tries.entry(puzzle.name()).or_default().insert(game)
    }

    pub fn is_rewound(&self, game: GameId) -> bool {
        self.rewound.contains(&game)
    }

    /// Returns whether that is news.
    pub(super) fn add_rewind(&mut self, game: GameId) -> bool {
        self.rewound.insert(game)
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
        self.rewound.extend(&other.rewound);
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

    /// Refuses the records of a newer release, which must be left as they are.
    pub(super) fn check_version(storage: &Storage) -> Result<(), FileError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let stored =
            storage.read(FILE).ok().and_then(|it| ron::from_str::<Versioned>(&it.text).ok());
        if stored.is_some_and(|it| it.version > VERSION) {
            return Err(FileError::new(
                &storage.folder.join(FILE),
                "your stars were stored by a newer release; update Marchland to see and add to them",
            ));
        }
        Ok(())
    }

    /// Merges in the stored records, and returns the files that are damaged.
    fn read(&mut self, storage: &Storage) -> Vec<&'static str> {
        let mut damaged = Vec::new();
        if Self::check_version(storage).is_err() {
            return damaged;
        }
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
            Self::check_version(storage)?;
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
        records.insert(
            name,
            Line {
                name: name.clone(),
                level: None,
                best,
                star,
                is_late: false,
                is_namesake: false,
            },
        );
    }
    if records.is_empty() {
        return Vec::new();
    }
    for path in storage.level_folders().iter().flat_map(|folder| level_files(folder)) {
        if let Ok(Some(heading)) = Source::read(&path).and_then(|source| source.heading())
            && let Some(record) = records.get_mut(&heading.name).filter(|it| it.level.is_none())
        {
            record.level =
                Scenario::load(path).ok().map(|level| Fingerprint::of(&level.setup_text()));
            record.star |= record.best.zip(heading.par).is_some_and(|(best, par)| best <= par);
        }
    }
    records.into_values().map(Record::from).collect()
}
