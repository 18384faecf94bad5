//! The player's own files: in the platform's data folder, or in a browser's storage.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::{FileError, files::Source};

#[derive(Resource, Clone)]
pub(crate) struct Storage {
    pub folder: PathBuf,
}

impl Storage {
    /// Where the player's own scenarios are, which the menu lists after the campaign.
    pub fn scenarios(&self) -> PathBuf {
        self.folder.join("scenarios")
    }
}

#[cfg(not(target_family = "wasm"))]
impl Storage {
    pub fn of_user() -> Self {
        let folders = directories::ProjectDirs::from("", "", "Marchland");
        Self {
            folder: folders
                .map_or_else(|| "marchland-data".into(), |folders| folders.data_dir().to_owned()),
        }
    }

    /// The names that begin with `prefix`.
    pub fn files(&self, prefix: &str) -> Vec<String> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.starts_with(prefix)).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    pub fn read(&self, name: &str) -> Result<Source, FileError> {
        Source::read(&self.folder.join(name))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        let path = self.folder.join(name);
        let no_folder = |cause| FileError::new(&path, format!("cannot make its folder: {cause}"));
        std::fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map_err(no_folder)?;
        crate::files::write_atomically(&path, text)
    }

    pub fn remove(&self, name: &str) -> Result<(), FileError> {
        let path = self.folder.join(name);
        let remove = || std::fs::remove_file(&path).map_err(|cause| FileError::new(&path, cause));
        if path.exists() { remove() } else { Ok(()) }
    }
}

#[cfg(target_family = "wasm")]
impl Storage {
    pub fn of_user() -> Self {
        Self { folder: "marchland".into() }
    }

    fn local() -> Option<web_sys::Storage> {
        web_sys::window()?.local_storage().ok()?
    }

    pub fn files(&self, prefix: &str) -> Vec<String> {
        let Some(local) = Self::local() else { return Vec::new() };
        let keys = (0..local.length().unwrap_or(0)).filter_map(|index| local.key(index).ok()?);
        let folder = format!("{}/", self.folder.display());
        let names = keys.filter_map(|key| Some(key.strip_prefix(&folder)?.to_owned()));
        names.filter(|name| name.starts_with(prefix)).collect()
    }

    pub fn remove(&self, name: &str) -> Result<(), FileError> {
        let key = self.folder.join(name);
        let removed =
            Self::local().and_then(|local| local.remove_item(&key.to_string_lossy()).ok());
        removed.ok_or_else(|| FileError::new(&key, "the browser's storage is turned off"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.read(name).is_ok()
    }

    pub fn read(&self, name: &str) -> Result<Source, FileError> {
        let key = self.folder.join(name);
        let text = Self::local().and_then(|local| local.get_item(&key.to_string_lossy()).ok()?);
        text.map(|text| Source::new(&key, &text))
            .ok_or_else(|| FileError::new(&key, "it is not there"))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        let key = self.folder.join(name);
        let written =
            Self::local().and_then(|local| local.set_item(&key.to_string_lossy(), text).ok());
        written.ok_or_else(|| FileError::new(&key, "the browser's storage is full or turned off"))
    }
}
