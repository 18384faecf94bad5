//! The player's own files: in the platform's data folder, or in a browser's storage.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod folder;
#[cfg(target_family = "wasm")]
mod packed;

use std::path::PathBuf;

use bevy::prelude::*;

use crate::paths::shipped;

#[derive(Resource, Clone)]
pub(crate) struct Storage {
    pub folder: PathBuf,
}

impl Storage {
    /// Where the player's own scenarios are.
    pub fn scenarios(&self) -> PathBuf {
        self.folder.join("scenarios")
    }

    /// The folders whose levels the menu lists: the campaign's, and the player's own.
    pub fn level_folders(&self) -> [PathBuf; 2] {
        [shipped("scenarios"), self.scenarios()]
    }
}
