//! What a file's path says of it.

use std::path::{Path, PathBuf};

/// One of the assets that the library has built in.
pub(crate) fn shipped(name: impl AsRef<Path>) -> PathBuf {
    Path::new("@shipped").join(name)
}

pub(crate) fn shipped_terrain() -> PathBuf {
    shipped("terrain.ron")
}
