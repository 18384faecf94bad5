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
        let level = records.has_any_named(&self.name).then(|| Scenario::load(&self.path))?;
        records.of(&level.ok()?)
    }

    pub fn has_star(&self, records: &Records) -> bool {
        self.record(records).is_some_and(|record| record.has_star(self.par))
    }
}

/// The chapters and the files of their levels. A file keeps its name when its level moves, since
/// scripts may use it.
#[rustfmt::skip]
const CHAPTERS: [(&str, [&str; 4]); 5] = [
    ("I. Reading the ground", ["01-the-marches", "02-the-kings-road", "the-footbridge", "09-the-muster"]),
    ("II. Outrunning a rival", ["03-the-undercroft", "04-the-six-ways", "05-the-skerries", "06-the-long-haul"]),
    ("III. Passes and borders", ["07-the-narrows", "08-round-the-world", "10-the-terraces", "the-abbey-lands"]),
    ("IV. Fog and ambush", ["11-the-mistwood", "12-the-blind-moor", "the-hollow-way", "13-the-water-meadows"]),
    ("V. Over the water", ["the-ferryman", "14-the-landing", "the-sound", "15-the-last-march"]),
];

fn place_in_campaign(path: &Path) -> Option<usize> {
    let stem = path.file_stem().filter(|_| path.starts_with(shipped("scenarios")))?;
    CHAPTERS.iter().flat_map(|chapter| chapter.1).position(|name| stem == name)
}

pub(super) fn chapter_begun_by(level: &Listing) -> Option<&'static str> {
    let stem = level.path.file_stem()?;
    CHAPTERS.iter().find(|(_, levels)| stem == levels[0]).map(|chapter| chapter.0)
}

/// The levels in a folder. A broken file is listed too, so that opening it can say what is wrong.
pub(super) fn listings(folder: &Path) -> impl Iterator<Item = Listing> + use<> {
    let entry = |path: PathBuf| {
        let (name, par) = match Source::read(&path).and_then(|source| source.heading()) {
            Ok(heading) => heading.filter(|it| it.notes.is_none()).map(|it| (it.name, it.par))?,
            Err(_) => (path.file_name()?.to_string_lossy().into_owned(), None),
        };
        Some(Listing { path, name, par })
    };
    let mut files = level_files(folder);
    files.sort_by_key(|path| place_in_campaign(path).unwrap_or(usize::MAX));
    files.into_iter().filter_map(entry)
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
