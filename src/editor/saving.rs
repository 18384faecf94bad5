//! Writes the scenario, and asks first wherever that would lose something.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::history::History;
use crate::{
    FileError,
    app::{
        Mode, Session, Storage,
        ui::{Dialog, Does, Notices, Page, describe},
    },
    files::{Source, on_disk, write_atomically},
};

/// The file that the scenario came from, if it is one that can be written back.
fn own_file(session: &Session) -> Option<PathBuf> {
    let is_map =
        |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("map"));
    session
        .origin
        .clone()
        .filter(|path| session.text_on_disk.is_some() && on_disk(path).is_some() && !is_map(path))
}

pub(super) fn save() -> Does {
    Does::new("save", |world| {
        let session = world.resource::<Session>();
        let Some(path) = own_file(session) else { return save_copy().run(world) };
        let loss = match Source::read(&path) {
            Err(_) if on_disk(&path).is_some_and(|file| !file.exists()) => None,
            Ok(now) if Some(&now.text) == session.text_on_disk.as_ref() => now
                .has_comments()
                .then_some("This file has comments in it, and saving over it would lose them."),
            _ => Some(
                "This file has changed on disk since it was opened. Saving over it would lose that change.",
            ),
        };
        write_unless(world, path, loss);
    })
}

pub(super) fn save_copy() -> Does {
    Does::new("save a copy", |world| {
        let session = world.resource::<Session>();
        let beside = session
            .origin
            .as_deref()
            .filter(|_| session.text_on_disk.is_some())
            .and_then(|path| Some(on_disk(path)?.parent()?.to_owned()));
        let folder = beside.unwrap_or_else(|| world.resource::<Storage>().scenarios());
        let suggestion = session
            .start
            .name()
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "-");
        let shown = std::path::absolute(Path::new(".").join(&folder)).unwrap_or_default();
        let done = Does::new("", move |world| {
            let name = world.resource::<Dialog>().typed.trim().trim_end_matches(".ron").to_owned();
            let path =
                folder.join(format!("{}.ron", if name.is_empty() { "untitled" } else { &name }));
            let loss = path
                .exists()
                .then_some("There is a file of this name already, and it would be lost.");
            write_unless(world, path, loss);
        });
        let page = Page::new("Save as").say(format!("A name for the file, in {}", shown.display()));
        world
            .resource_mut::<Dialog>()
            .ask(page.choice("Save", done).noted("Cancel", "Esc", Does::nothing()), &suggestion);
    })
}

fn write_unless(world: &mut World, path: PathBuf, loss: Option<&str>) {
    let write = Does::new("", move |world| match write(world, &path) {
        Ok(file) => world.resource_mut::<Notices>().tell(format!("Saved to {}", file.display())),
        Err(error) => {
            let page =
                Page::new("Not saved").say(describe(&error)).choice("Save a copy", save_copy());
            world.resource_mut::<Dialog>().open(page.noted("Cancel", "Esc", Does::nothing()));
        }
    });
    let Some(loss) = loss else { return write.run(world) };
    let page = Page::new("Save over the file?").say(loss).choice("Save a copy", save_copy());
    world.resource_mut::<Dialog>().open(page.choice("Save over it", write).noted(
        "Cancel",
        "Esc",
        Does::nothing(),
    ));
}

fn write(world: &mut World, path: &Path) -> Result<PathBuf, FileError> {
    let editing =
        world.get_resource::<History>().filter(|_| *world.resource::<Mode>() == Mode::Tool);
    let scenario =
        editing.map_or(&world.resource::<Session>().start, |history| &history.current).clone();
    let file = on_disk(path).unwrap_or_else(|| path.to_owned());
    let text = scenario.to_ron(file.parent());
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder).map_err(|cause| FileError::new(folder, cause))?;
    }
    // The terrain file may have changed so that this no longer fits it.
    Source::new(path, &text).playable()?;
    write_atomically(&file, &text)?;
    world.insert_resource(Session {
        start: scenario,
        origin: Some(path.to_owned()),
        text_on_disk: Some(text),
        unsaved: None,
    });
    world.resource_mut::<Notices>().problem = None;
    Ok(file)
}
