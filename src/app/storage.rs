//! The player's own files: in the platform's data folder, or in a browser's storage.

use std::{collections::BTreeMap, path::PathBuf};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use super::ui::{Notices, describe};
use crate::{FileError, files::Source, plugins::screen::Stage};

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

type Job = Box<dyn FnOnce(&Storage) -> Result<(), FileError> + Send + Sync>;

/// Writes what the game keeps by itself: one thing at a time, off the main thread.
#[derive(Resource, Default)]
pub(crate) struct Writer {
    waiting: BTreeMap<&'static str, Job>,
    writing: Option<(&'static str, Task<Result<(), FileError>>)>,
}

impl Writer {
    /// Takes the place of a job for the same thing that is still waiting.
    pub fn queue(
        &mut self,
        thing: &'static str,
        job: impl FnOnce(&Storage) -> Result<(), FileError> + Send + Sync + 'static,
    ) {
        self.waiting.insert(thing, Box::new(job));
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Writer>().add_systems(Update, write_next.in_set(Stage::Draw));
    #[cfg(not(target_family = "wasm"))]
    app.add_systems(Last, write_all.run_if(on_message::<AppExit>));
}

fn write_next(
    storage: Res<Storage>,
    (mut writer, mut notices): (ResMut<Writer>, ResMut<Notices>),
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if let Some((thing, task)) = &mut writer.writing {
        redraw.write(RequestRedraw);
        let Some(written) = check_ready(task) else { return };
        if let Err(error) = written {
            notices.warn(format!("The {thing} failed. {}", describe(&error)));
        }
    }
    writer.writing = writer.waiting.pop_first().map(|(thing, job)| {
        let storage = storage.clone();
        (thing, IoTaskPool::get().spawn(async move { job(&storage) }))
    });
}

#[cfg(not(target_family = "wasm"))]
fn write_all(storage: Res<Storage>, mut writer: ResMut<Writer>) {
    let begun = writer.writing.take().map(|(thing, task)| (thing, bevy::tasks::block_on(task)));
    let rest = std::mem::take(&mut writer.waiting).into_iter();
    for (thing, written) in begun.into_iter().chain(rest.map(|(thing, job)| (thing, job(&storage))))
    {
        written.unwrap_or_else(|error| error!("the {thing} failed: {error}"));
    }
}
