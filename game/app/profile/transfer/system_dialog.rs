//! The desktop's own dialog for choosing a file, where there is one.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use bevy::{
    prelude::*,
    tasks::IoTaskPool,
    window::{PrimaryWindow, WindowFocused},
    winit::{EventLoopProxyWrapper, WINIT_WINDOWS, WinitUserEvent},
};
use rfd::AsyncFileDialog;

use crate::app::ui::Notices;

#[derive(Clone)]
pub(crate) enum Answer {
    Chosen(PathBuf),
    /// The system has no dialog, so the game must ask by itself.
    NoDialog,
}

type Reply = Box<dyn Fn(&mut Commands, Answer) + Send + Sync>;

/// A dialog that has been asked for.
#[derive(Component)]
struct Asking {
    file: Arc<OnceLock<Option<PathBuf>>>,
    /// `rfd` gives no file both when the player cancels and when it finds no dialog, which can happen on Linux.
    /// Only a dialog that has appeared takes the focus from the game.
    has_appeared: bool,
    reply: Reply,
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, await_answers);
}

/// Asks for a file to open, or with a suggested `name` for one to write. The dialog itself asks before
/// it lets a file be replaced.
pub(crate) fn ask_for_path(
    commands: &mut Commands,
    folder: PathBuf,
    name: Option<String>,
    reply: impl Fn(&mut Commands, Answer) + Send + Sync + 'static,
) {
    commands.queue(move |world: &mut World| {
        let Some(event_loop) = world.get_resource::<EventLoopProxyWrapper>() else {
            return reply(&mut world.commands(), Answer::NoDialog);
        };
        let event_loop = (**event_loop).clone();
        let answer = Arc::new(OnceLock::new());
        let has_appeared = !cfg!(target_os = "linux");
        world.spawn(Asking { file: answer.clone(), has_appeared, reply: Box::new(reply) });
        let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world);
        let dialog = AsyncFileDialog::new().set_directory(folder);
        let dialog = WINIT_WINDOWS.with_borrow(|windows| {
            match window.ok().and_then(|it| windows.get_window(it)) {
                Some(parent) => dialog.set_parent(&**parent),
                None => dialog,
            }
        });
        let ask = async move {
            let file = match name {
                Some(name) => dialog.set_file_name(name).save_file().await,
                None => dialog.pick_file().await,
            };
            answer.get_or_init(|| file.map(PathBuf::from));
            // A resting game runs no frames until it is woken.
            event_loop.send_event(WinitUserEvent::WakeUp).ok();
        };
        IoTaskPool::get().spawn(ask).detach();
    });
}

fn await_answers(
    mut dialogs: Query<(Entity, &mut Asking)>,
    mut focus: MessageReader<WindowFocused>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let has_lost_focus = focus.read().filter(|change| !change.focused).count() > 0;
    for (entity, mut asking) in &mut dialogs {
        asking.has_appeared |= has_lost_focus;
        let Some(file) = asking.file.get() else { continue };
        commands.entity(entity).despawn();
        commands.write_message(bevy::window::RequestRedraw);
        match file {
            Some(file) => (asking.reply)(&mut commands, Answer::Chosen(file.clone())),
            None if asking.has_appeared => notices.tell("No file was chosen."),
            None => (asking.reply)(&mut commands, Answer::NoDialog),
        }
    }
}
