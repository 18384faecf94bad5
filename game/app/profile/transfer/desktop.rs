//! Choosing a file on a desktop.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::system_dialog::{self, Answer, ask_for_path};
use crate::app::{
    files::write_atomically,
    input::Action,
    profile::{recent, storage::Storage},
    ui::{Dialog, Notices, describe, theme},
};

#[derive(Event, Clone)]
struct Export {
    file: PathBuf,
    text: String,
    may_replace: bool,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(system_dialog::plugin).add_observer(write);
}

/// The folder to which a typed name is relative.
fn folder() -> PathBuf {
    let folders = directories::UserDirs::new();
    folders.map(|it| it.download_dir().unwrap_or(it.home_dir()).to_owned()).unwrap_or_default()
}

pub fn export(commands: &mut Commands, name: String, text: String) {
    ask_for_path(commands, folder(), Some(name.clone()), move |commands, answer| match answer {
        Answer::Chosen(file) => {
            commands.trigger(Export { file, text: text.clone(), may_replace: true })
        }
        Answer::NoDialog => ask_for_name(commands, &name, text.clone()),
    });
}

fn ask_for_name(commands: &mut Commands, name: &str, text: String) {
    let export =
        move |name| Export { file: folder().join(name), text: text.clone(), may_replace: false };
    Dialog::question(commands, "Save to a file")
        .say(format!("A name for the file, in {}, or its whole path.", folder().display()))
        .ask(name, "Save", export)
        .cancel("Cancel");
}

fn write(export: On<Export>, mut commands: Commands, mut notices: ResMut<Notices>) {
    if export.file.exists() && !export.may_replace {
        return Dialog::question(&mut commands, "Save over the file?")
            .say("There is a file of this name already, and it would be lost.")
            .choice("Save over it", "", Export { may_replace: true, ..export.clone() })
            .cancel("Cancel");
    }
    match write_atomically(&export.file, &export.text) {
        Ok(()) => notices.tell(format!("Saved to {}", export.file.display())),
        Err(error) => notices.warn(format!("Not saved. {}", describe(&error))),
    }
}

pub fn choose_file(commands: &mut Commands) {
    ask_for_path(commands, folder(), None, |commands, answer| match answer {
        Answer::Chosen(file) => commands.trigger(Action::Open(file)),
        Answer::NoDialog => commands.run_system_cached(ask_for_file),
    });
}

fn ask_for_file(storage: Res<Storage>, mut commands: Commands) {
    let place = folder().display().to_string();
    let mut dialog = Dialog::question(&mut commands, "Open a file");
    dialog
        .say(format!(
            "A saved game, scenario or Tiled map: its name in {place}, or its whole path."
        ))
        .ask("", "Open", |name| Action::Open(folder().join(name)))
        .cancel("Cancel");
    for (index, file) in recent::files(&storage).into_iter().enumerate() {
        if index == 0 {
            dialog.line(theme::HEADING.line("RECENT"));
        }
        let [name, folder] = [Some(&*file), file.parent()]
            .map(|path| path.and_then(Path::file_name).unwrap_or_default().to_string_lossy());
        dialog.choice(&format!("{name}, in {folder}"), "", Action::Open(file.clone()));
    }
}
