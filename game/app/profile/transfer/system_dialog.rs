//! The desktop's own dialog for choosing a file, where there is one.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    tasks::IoTaskPool,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use rfd::AsyncFileDialog;

/// `rfd` gives no file both when the player cancels and when it finds no dialog. Nobody cancels this soon.
const TOO_SOON_FOR_A_PERSON: Duration = Duration::from_millis(600);

#[derive(Clone)]
pub(crate) enum Answer {
    Chosen(PathBuf),
    /// The system has no dialog, so the game must ask by itself.
    NoDialog,
}

type Reply = Box<dyn Fn(&mut Commands, Answer) + Send + Sync>;

/// A dialog that is open. Its answer is `None` if it has been cancelled.
#[derive(Component)]
struct Asking {
    answer: Arc<OnceLock<Option<Answer>>>,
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
        world.spawn(Asking { answer: answer.clone(), reply: Box::new(reply) });
        let ask = async move {
            let began = Instant::now();
            let dialog = AsyncFileDialog::new().set_directory(folder);
            let file = match name {
                Some(name) => dialog.set_file_name(name).save_file().await,
                None => dialog.pick_file().await,
            };
            let is_missing = began.elapsed() < TOO_SOON_FOR_A_PERSON;
            let chosen = file.map(|file| Answer::Chosen(file.into()));
            answer.get_or_init(|| chosen.or(is_missing.then_some(Answer::NoDialog)));
            // A resting game runs no frames until it is woken.
            event_loop.send_event(WinitUserEvent::WakeUp).ok();
        };
        IoTaskPool::get().spawn(ask).detach();
    });
}

fn await_answers(dialogs: Query<(Entity, &Asking)>, mut commands: Commands) {
    for (entity, asking) in &dialogs {
        let Some(answer) = asking.answer.get() else { continue };
        commands.entity(entity).despawn();
        commands.write_message(bevy::window::RequestRedraw);
        answer.clone().into_iter().for_each(|answer| (asking.reply)(&mut commands, answer));
    }
}
