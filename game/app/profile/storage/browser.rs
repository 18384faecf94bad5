//! The storage of a browser, which holds only a few megabytes.
//!
//! A file is stored as its first line, a NUL, and its whole text packed. Until version 4 it was
//! stored as its plain text, which has no NUL.

use std::io;

use marchland::{FileError, files::Source};

use super::Storage;
use super::packed;

fn local() -> Option<web_sys::Storage> {
    web_sys::window()?.local_storage().ok()?
}

impl Storage {
    pub fn of_user() -> Self {
        Self { folder: "marchland".into() }
    }

    fn key(&self, name: &str) -> String {
        format!("{}/{name}", self.folder.display())
    }

    fn get(&self, name: &str) -> Option<String> {
        local()?.get_item(&self.key(name)).ok()?
    }

    fn set(&self, name: &str, value: &str) -> Result<(), FileError> {
        let local =
            local().ok_or_else(|| self.error(name, "the browser's storage is turned off"))?;
        // Storage that is there refuses a write only when it is full.
        local.set_item(&self.key(name), value).map_err(|_| {
            let cause = io::Error::new(io::ErrorKind::StorageFull, "the browser's storage is full");
            FileError::of_writing(&self.folder.join(name), &cause)
        })
    }

    fn error(&self, name: &str, cause: &str) -> FileError {
        FileError::new(&self.folder.join(name), cause)
    }

    /// The names that begin with `prefix`.
    pub fn files(&self, prefix: &str) -> Vec<String> {
        let Some(local) = local() else { return Vec::new() };
        let keys = (0..local.length().unwrap_or(0)).filter_map(|index| local.key(index).ok()?);
        let folder = self.key("");
        let names = keys.filter_map(|key| Some(key.strip_prefix(&folder)?.to_owned()));
        names.filter(|name| name.starts_with(prefix)).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.files(name).iter().any(|file| file == name)
    }

    pub fn read(&self, name: &str) -> Result<Source, FileError> {
        let path = self.folder.join(name);
        let value = self.get(name).ok_or_else(|| self.error(name, "it is not there"))?;
        match value.split_once('\0') {
            Some((_, text)) => Source::decode(&path, packed::unpack(text)),
            None => Ok(Source::new(&path, &value)),
        }
    }

    /// A file's first line, for which nothing is unpacked.
    pub fn first_line(&self, name: &str) -> Option<String> {
        Some(self.get(name)?.split(['\0', '\n']).next()?.to_owned())
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        let first_line = text.lines().next().unwrap_or_default();
        let packed = packed::pack(text).map_err(|cause| self.error(name, &cause.to_string()))?;
        self.set(name, &format!("{first_line}\0{packed}"))
    }

    pub fn remove(&self, name: &str) -> Result<(), FileError> {
        let removed = local().and_then(|local| local.remove_item(&self.key(name)).ok());
        removed.ok_or_else(|| self.error(name, "the browser's storage is turned off"))
    }

    pub fn rename(&self, old: &str, new: &str) -> Result<(), FileError> {
        self.set(new, &self.get(old).unwrap_or_default())?;
        self.remove(old)
    }

    /// The storage has no lock, and needs none for work that is over within a frame: only the tab
    /// that the player is using writes.
    pub fn locked<T>(&self, work: impl FnOnce() -> Result<T, FileError>) -> Result<T, FileError> {
        work()
    }
}
