//! The scenarios on offer.

use std::path::{Path, PathBuf};

use crate::{
    FileError, Scenario,
    app::{
        profile::{Records, Storage},
        scenario::{OpenScenario, differ},
    },
    files::{Source, level_files, shipped},
};

pub(super) struct Listing {
    pub path: PathBuf,
    pub name: String,
    pub par: Option<u64>,
}

/// Where the campaign is, and the player's own levels.
pub(crate) fn folders(storage: &Storage) -> [PathBuf; 2] {
    [shipped("scenarios"), storage.scenarios()]
}

pub(crate) fn scenarios(storage: &Storage) -> Vec<Listing> {
    folders(storage).iter().flat_map(|folder| listings(folder)).collect()
}

/// The levels in a folder. A broken file is listed too, so that opening it can say what is wrong.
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

/// The file, or else the first scenario of the campaign that has no star yet.
pub(crate) fn first_game(
    file: Option<&Path>,
    storage: &Storage,
) -> Result<OpenScenario, FileError> {
    let folder = shipped("scenarios");
    let records = Records::read(storage).unwrap_or_default();
    let first =
        || listings(&folder).min_by_key(|it| records.has_star(&it.name, it.par)).map(|it| it.path);
    let path = file.map(Path::to_owned).or_else(first);
    let path = path.ok_or_else(|| FileError::new(&folder, "there is no scenario here"))?;
    OpenScenario::from_source(Source::read_given(&path)?)
}

/// Whether a scenario differs from the one that the menu lists under its name.
pub(super) fn is_altered(storage: &Storage, played: &Scenario) -> bool {
    let listed = scenarios(storage).into_iter().find(|entry| entry.name == played.name);
    listed.and_then(|entry| Scenario::load(entry.path).ok()).is_some_and(|listed| {
        differ(&listed.game, &played.game)
            || listed.game.map().terrain() != played.game.map().terrain()
    })
}
