//! Which scenario is being played, and how one gives way to another.

use std::path::{Path, PathBuf};

use bevy::{prelude::*, window::WindowCloseRequested};

use super::{
    Action,
    actions::Perform,
    ui::{Dialog, Does, Notices, Page},
};
use crate::{
    FileError, Game, Scenario,
    files::{SavedGame, Source},
    plugins::Board,
};

/// While a tool such as the editor has the board, the game's own panels and keys stand aside.
#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Playing,
    Tool,
}

#[derive(Resource)]
pub(crate) struct Session {
    pub start: Scenario,
    pub origin: Option<PathBuf>,
    /// The origin's text when it was last read or written. A saved game follows no file.
    pub text_on_disk: Option<String>,
    /// While `start` has edits that are in no file: how to save them.
    pub unsaved: Option<Does>,
}

/// A new board has been laid out.
#[derive(Message)]
pub(crate) struct Started {
    pub keep_view: bool,
}

/// A game that is ready to take the board.
#[derive(Clone)]
pub(crate) struct Opened {
    pub saved: SavedGame,
    pub text_on_disk: Option<String>,
}

impl Opened {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_source(Source::read(path)?)
    }

    pub fn from_source(source: Source) -> Result<Self, FileError> {
        let saved = source.playable()?;
        let text_on_disk = (saved.origin.as_ref() == Some(&source.path)).then_some(source.text);
        Ok(Self { saved, text_on_disk })
    }

    pub fn start(self, world: &mut World, keep_view: bool) {
        let Self { saved: SavedGame { start, origin, game }, text_on_disk } = self;
        world.insert_resource(Session { start, origin, text_on_disk, unsaved: None });
        Session::play(world, game);
        world.write_message(Started { keep_view });
    }
}

impl Session {
    /// Puts a game of this scenario on the board.
    pub fn play(world: &mut World, mut game: Game) {
        game.keep_history();
        world.insert_resource(Board::new(game));
        world.resource_mut::<Notices>().clear();
    }

    pub(super) fn saved(&self, game: &Game) -> SavedGame {
        SavedGame { start: self.start.clone(), origin: self.origin.clone(), game: game.clone() }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Mode>()
        .add_message::<Started>()
        .add_systems(Update, change_game.in_set(Perform));
}

/// Does something that would drop unsaved edits, after asking if there are any.
pub(crate) fn unless_unsaved(world: &mut World, question: &str, proceed: Does) {
    let Some(save) = world.resource::<Session>().unsaved.clone() else { return proceed.run(world) };
    let page = Page::new("Unsaved edits")
        .say(question)
        .choice("Cancel", Does::nothing())
        .choice("Save the edits", save)
        .choice("Discard the edits", proceed);
    world.resource_mut::<Dialog>().open(page);
}

/// Starts the game that `read` gives, or says why not and leaves the running one as it was.
pub(super) fn open(
    commands: &mut Commands,
    read: impl Fn(&World) -> Result<Opened, String> + Send + Sync + 'static,
) {
    let proceed = Does::new("open", move |world| match read(world) {
        Ok(opened) => opened.start(world, false),
        Err(cause) => {
            let page = Page::new("That cannot be opened")
                .say(cause)
                .choice("Back to the game", Does::nothing());
            world.resource_mut::<Dialog>().open(page);
        }
    });
    commands.queue(move |world: &mut World| {
        unless_unsaved(world, "Opening another game would lose them.", proceed)
    });
}

fn change_game(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    mut closings: MessageReader<WindowCloseRequested>,
) {
    for action in actions.read().cloned().chain(closings.read().map(|_| Action::Quit)) {
        match action {
            Action::Open(path) => open(&mut commands, move |_| {
                Opened::read(&path).map_err(|error| super::ui::describe(&error))
            }),
            Action::Restart => commands.queue(|world: &mut World| {
                Session::play(world, world.resource::<Session>().start.game.clone());
                world.write_message(Started { keep_view: true });
            }),
            Action::Quit => commands.queue(|world: &mut World| {
                unless_unsaved(world, "Quitting would lose them.", Does::send(AppExit::Success));
            }),
            _ => {}
        }
    }
}
