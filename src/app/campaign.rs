//! The scenarios on offer, and the player's best results in them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    scenario::{OpenScenario, differ},
    storage::Storage,
};
use crate::{
    FileError, Scenario,
    files::{Source, level_files, shipped},
};

const RESULTS: &str = "results.ron";

pub(super) struct Listing {
    pub path: PathBuf,
    pub name: String,
    pub par: Option<u64>,
}

/// Where the campaign is, and the player's own levels.
pub(super) fn folders(storage: &Storage) -> [PathBuf; 2] {
    [shipped("scenarios"), storage.scenarios()]
}

pub(super) fn scenarios(storage: &Storage) -> Vec<Listing> {
    folders(storage).iter().flat_map(|folder| listings(folder)).collect()
}

/// A broken file is listed too, so that opening it can say what is wrong.
pub(super) fn listings(folder: &Path) -> impl Iterator<Item = Listing> + use<> {
    let entry = |path: PathBuf| {
        let by_file = || Some((path.file_name()?.to_string_lossy().into_owned(), None));
        let (name, par) = Source::read(&path)
            .and_then(|source| source.heading())
            .unwrap_or_else(|_| by_file())?;
        Some(Listing { path, name, par })
    };
    level_files(folder).into_iter().filter_map(entry)
}

pub(crate) fn first_game(file: Option<&Path>) -> Result<OpenScenario, FileError> {
    let folder = shipped("scenarios");
    let first = || listings(&folder).next().map(|entry| entry.path);
    let path = file.map(Path::to_owned).or_else(first);
    let path = path.ok_or_else(|| FileError::new(&folder, "there is no scenario here"))?;
    OpenScenario::from_source(Source::read_given(&path)?)
}

/// The fewest turns in which each scenario has been won, by name.
pub(super) fn best_results(storage: &Storage) -> Result<BTreeMap<String, u64>, FileError> {
    if !storage.has(RESULTS) {
        return Ok(BTreeMap::new());
    }
    let source = storage.read(RESULTS)?;
    ron::from_str(&source.text).map_err(|error| FileError::new(&source.path, error))
}

/// Whether a scenario differs from the one that the menu lists under its name.
pub(super) fn is_altered(storage: &Storage, played: &Scenario) -> bool {
    let listed = scenarios(storage).into_iter().find(|entry| entry.name == played.name);
    listed.and_then(|entry| Scenario::load(entry.path).ok()).is_some_and(|listed| {
        differ(&listed.game, &played.game)
            || listed.game.map().terrain() != played.game.map().terrain()
    })
}

/// Records a win, and returns the best before it.
pub(super) fn record_win(
    storage: &Storage,
    name: &str,
    turns: u64,
) -> Result<Option<u64>, FileError> {
    let mut results = best_results(storage)?;
    let before = results.get(name).copied();
    if before.is_none_or(|best| turns < best) {
        results.insert(name.to_owned(), turns);
        let text = ron::ser::to_string_pretty(&results, ron::ser::PrettyConfig::default());
        storage
            .write(RESULTS, &text.map_err(|error| FileError::new(Path::new(RESULTS), error))?)?;
    }
    Ok(before)
}
