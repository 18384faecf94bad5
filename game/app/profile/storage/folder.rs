//! The storage of a desktop, which is a folder.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
};

use marchland::{FileError, files::Source};

use super::Storage;
use crate::app::files::write_atomically;

/// In bytes. It is longer than any entry's heading.
const LONGEST_FIRST_LINE: u64 = 4096;

impl Storage {
    pub fn of_user() -> Self {
        let folders = directories::ProjectDirs::from("", "", "Marchland");
        let folder = folders.map_or_else(|| "marchland-data".into(), |it| it.data_dir().to_owned());
        Self { folder }
    }

    /// The names that begin with `prefix`.
    pub fn files(&self, prefix: &str) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| name.starts_with(prefix)).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    pub fn read(&self, name: &str) -> Result<Source, FileError> {
        Source::read(&self.folder.join(name))
    }

    /// Reads no more of a file than its first line.
    pub fn first_line(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        let file = path.is_file().then(|| File::open(path))?.ok()?;
        BufReader::new(file.take(LONGEST_FIRST_LINE)).lines().next()?.ok()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), FileError> {
        self.make_folder()?;
        write_atomically(&self.folder.join(name), text)
    }

    pub fn remove(&self, name: &str) -> Result<(), FileError> {
        let path = self.folder.join(name);
        if !path.exists() {
            return Ok(());
        }
        fs::remove_file(&path).map_err(|cause| FileError::new(&path, cause))
    }

    pub fn rename(&self, old: &str, new: &str) -> Result<(), FileError> {
        let path = self.folder.join(old);
        fs::rename(&path, self.folder.join(new)).map_err(|cause| FileError::new(&path, cause))
    }

    /// Does some work while no other window or thread is in a call of this.
    pub fn locked<T>(&self, work: impl FnOnce() -> Result<T, FileError>) -> Result<T, FileError> {
        self.make_folder()?;
        let path = self.folder.join("profile.lock");
        let lock = File::create(&path).map_err(|cause| FileError::of_writing(&path, &cause))?;
        // Some network folders have no locks. Writing without one loses less than not writing.
        lock.lock().ok();
        work()
    }

    fn make_folder(&self) -> Result<(), FileError> {
        fs::create_dir_all(&self.folder).map_err(|cause| {
            FileError::new(&self.folder, format!("cannot make {}: {cause}", self.folder.display()))
        })
    }
}
