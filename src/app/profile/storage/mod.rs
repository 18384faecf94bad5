//! The player's own files: in the platform's data folder, or in a browser's storage.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "folder.rs")]
mod platform;

use std::path::PathBuf;

use bevy::prelude::*;

use crate::files::shipped;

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
