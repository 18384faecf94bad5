//! The scenarios on offer.

use std::path::{Path, PathBuf};

use marchland::{
    FileError, Scenario,
    files::{Source, level_files},
};

use crate::{
    app::{
        profile::{Record, Records, Storage},
        scenario::OpenScenario,
    },
    paths::shipped,
};

pub(super) struct Listing {
    pub path: PathBuf,
    pub name: String,
    pub par: Option<u64>,
}

impl Listing {
    /// The record of the level as its file has it now. Only a level whose name has one is loaded.
    pub fn record(&self, records: &Records) -> Option<Record> {
        records.named(&self.name)?;
        records.of(&Scenario::load(&self.path).ok()?)
    }

    pub fn has_star(&self, records: &Records) -> bool {
        self.record(records).is_some_and(|record| record.has_star(self.par))
    }
}

/// The chapters, each with the number of its first level.
pub(super) const CHAPTERS: [(usize, &str); 4] = [
    (1, "I. Reading the ground"),
    (5, "II. Outrunning a rival"),
    (9, "III. Groups, cliffs and fog"),
    (13, "IV. Crossing and blocking"),
];

/// The levels in a folder. A broken file is listed too, so that opening it can say what is wrong.
pub(super) fn listings(folder: &Path) -> impl Iterator<Item = Listing> + use<> {
    let entry = |path: PathBuf| {
        let (name, par) = match Source::read(&path).and_then(|source| source.heading()) {
            Ok(heading) => heading.filter(|it| it.notes.is_none()).map(|it| (it.name, it.par))?,
            Err(_) => (path.file_name()?.to_string_lossy().into_owned(), None),
        };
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
    let mut records = Records::default();
    records.refresh(storage);
    let first = || {
        let unstarred = listings(&folder).find(|level| !level.has_star(&records));
        unstarred.or_else(|| listings(&folder).next()).map(|level| level.path)
    };
    let path = file.map(Path::to_owned).or_else(first);
    let path = path.ok_or_else(|| FileError::new(&folder, "there is no scenario here"))?;
    OpenScenario::from_source(Source::read_given(&path)?)
}
