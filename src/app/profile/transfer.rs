//! A saved game as a file of the player's own, which outlasts a browser's storage and goes from one
//! device to another.

use bevy::prelude::*;

use crate::{
    app::{input::Action, scenario::OpenScenario},
    plugins::Board,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(platform::plugin).add_observer(follow_actions);
}

fn follow_actions(
    action: On<Action>,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut commands: Commands,
) {
    match *action {
        Action::Export => {
            let stem = scenario.start.name().to_lowercase();
            let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "-");
            let name = format!("{stem}-turn-{}.ron", board.turns_played() + 1);
            platform::export(&mut commands, name, scenario.saved(board.whole()).to_ron());
        }
        Action::ChooseFile => platform::choose_file(&mut commands),
        _ => {}
    }
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::path::{Path, PathBuf};

    use bevy::prelude::*;

    use crate::{
        app::{
            input::Action,
            profile::{recent, storage::Storage},
            ui::{Dialog, Notices, describe, theme},
        },
        files::write_atomically,
    };

    #[derive(Event, Clone)]
    struct Export {
        file: PathBuf,
        text: String,
        may_replace: bool,
    }

    pub fn plugin(app: &mut App) {
        app.add_observer(write);
    }

    /// The folder to which a typed name is relative.
    fn folder() -> PathBuf {
        let folders = directories::UserDirs::new();
        folders.map(|it| it.download_dir().unwrap_or(it.home_dir()).to_owned()).unwrap_or_default()
    }

    pub fn export(commands: &mut Commands, name: String, text: String) {
        let export = move |name| Export {
            file: folder().join(name),
            text: text.clone(),
            may_replace: false,
        };
        Dialog::question(commands, "Save to a file")
            .say(format!("A name for the file, in {}, or its whole path.", folder().display()))
            .ask(&name, "Save", export)
            .cancel("Cancel");
    }

    fn write(export: On<Export>, mut commands: Commands, mut notices: ResMut<Notices>) {
        if export.file.exists() && !export.may_replace {
            return Dialog::question(&mut commands, "Save over the file?")
                .say("There is a file of this name already, and it would be lost.")
                .choice("Choose another name", "", Action::Export)
                .choice("Save over it", "", Export { may_replace: true, ..export.clone() })
                .cancel("Cancel");
        }
        match write_atomically(&export.file, &export.text) {
            Ok(()) => notices.tell(format!("Saved to {}", export.file.display())),
            Err(error) => notices.warn(format!("Not saved. {}", describe(&error))),
        }
    }

    pub fn choose_file(commands: &mut Commands) {
        commands.run_system_cached(ask_for_file);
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
}

#[cfg(target_family = "wasm")]
mod platform {
    use std::{
        path::Path,
        sync::{Mutex, PoisonError},
    };

    use bevy::{
        prelude::*,
        tasks::IoTaskPool,
        winit::{EventLoopProxyWrapper, WinitUserEvent},
    };
    use rfd::AsyncFileDialog;

    use crate::{
        app::{
            scenario::{OpenScenario, open},
            ui::describe,
        },
        files::Source,
    };

    /// The name and the bytes of the file that the player has chosen.
    static CHOSEN: Mutex<Option<(String, Vec<u8>)>> = Mutex::new(None);

    pub fn plugin(app: &mut App) {
        app.add_systems(PreUpdate, open_chosen);
    }

    pub fn export(_: &mut Commands, name: String, text: String) {
        let download = async move {
            let file = AsyncFileDialog::new().set_file_name(name).save_file().await?;
            file.write(text.as_bytes()).await.ok()
        };
        IoTaskPool::get().spawn(download).detach();
    }

    pub fn choose_file(commands: &mut Commands) {
        commands.run_system_cached(|event_loop: Res<EventLoopProxyWrapper>| {
            let event_loop = (**event_loop).clone();
            let choose = async move {
                let file = AsyncFileDialog::new().pick_file().await?;
                let chosen = (file.file_name(), file.read().await);
                *CHOSEN.lock().unwrap_or_else(PoisonError::into_inner) = Some(chosen);
                // A resting game runs no frames until it is woken.
                event_loop.send_event(WinitUserEvent::WakeUp).ok()
            };
            IoTaskPool::get().spawn(choose).detach();
        });
    }

    fn open_chosen(mut commands: Commands) {
        if let Some((name, bytes)) = CHOSEN.lock().unwrap_or_else(PoisonError::into_inner).take() {
            let read =
                Source::decode(Path::new(&name), Ok(bytes)).and_then(OpenScenario::from_source);
            open(&mut commands, read.map_err(|error| describe(&error)));
        }
    }
}
