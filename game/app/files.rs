//! Reading and writing the files of a desktop.

use std::path::Path;

use marchland::{FileError, Terrain, files::Source};

/// A file's extension, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Replaces a file whole or not at all.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<(), FileError> {
    Source { path: path.to_owned(), text: text.to_owned() }.write()
}

/// Unlike [`Terrain::load`], this never waits for a pipe.
pub(crate) fn read_terrain(path: &Path) -> Result<Terrain, FileError> {
    Source::read(path)?.terrain_file()
}
