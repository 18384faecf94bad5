//! The files that were last opened or saved.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use marchland::FileError;

use super::{
    storage::Storage,
    writer::{Subject, Writer},
};
use crate::{app::scenario::OpenScenario, paths::shipped};

const FILE: &str = "recent.ron";
const MOST_KEPT: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, remember.run_if(resource_changed::<OpenScenario>));
}

/// The recent files that still exist, the latest first.
pub(crate) fn files(storage: &Storage) -> Vec<PathBuf> {
    let listed = storage.read(FILE).ok().and_then(|source| ron::from_str(&source.text).ok());
    let mut files: Vec<PathBuf> = listed.unwrap_or_default();
    files.retain(|file| file.is_file());
    files
}

fn remember(scenario: Res<OpenScenario>, mut last: Local<PathBuf>, mut writer: ResMut<Writer>) {
    if let Some(file) = scenario.file().filter(|&file| !file.starts_with(shipped("")))
        && let Ok(file) = std::path::absolute(file)
        && file != *last
        // RON holds only text.
        && file.to_str().is_some()
    {
        last.clone_from(&file);
        writer.queue(Subject::RecentFiles, move |storage| put_first(storage, &file).map(|()| None));
    }
}

fn put_first(storage: &Storage, file: &Path) -> Result<(), FileError> {
    let others = files(storage).into_iter().filter(|other| other != file);
    let files: Vec<_> = [file.to_owned()].into_iter().chain(others).take(MOST_KEPT).collect();
    storage.write(FILE, &ron::to_string(&files).map_err(|error| FileError::new(file, error))?)
}
