//! How the open scenario gives way: to another, to a restart, or to the end of the program.

use bevy::{prelude::*, window::WindowCloseRequested};

use super::current::{OpenScenario, ScenarioOpened};
use crate::{
    app::{
        input::Action,
        ui::{Dialog, describe},
    },
    plugins::Board,
};

/// Gives up the open scenario, after asking if that would lose anything.
#[derive(Event, Clone)]
pub(crate) enum Leave {
    Open(Box<OpenScenario>),
    /// Opens the new contents of the scenario's file.
    Reload(Box<OpenScenario>),
    Quit,
}

#[derive(Event, Clone)]
struct Confirmed(Leave);

/// Whether the last write to the player's storage failed, so that leaving would lose the game.
#[derive(Resource, Default)]
pub(crate) struct StorageFailed(pub bool);

pub(super) fn plugin(app: &mut App) {
    let quit = |mut commands: Commands| commands.trigger(Leave::Quit);
    app.init_resource::<StorageFailed>()
        .add_observer(follow_actions)
        .add_observer(ask_before_leaving)
        .add_observer(leave)
        .add_systems(PreUpdate, quit.run_if(on_message::<WindowCloseRequested>));
}

/// Opens what was read, or says why not and leaves the running game as it was.
pub(crate) fn open(commands: &mut Commands, read: Result<OpenScenario, String>) {
    match read {
        Ok(scenario) => commands.trigger(Leave::Open(Box::new(scenario))),
        Err(cause) => Dialog::question(commands, "That cannot be opened")
            .say(cause)
            .cancel("Back to the game"),
    }
}

fn follow_actions(action: On<Action>, scenario: Res<OpenScenario>, mut commands: Commands) {
    match &*action {
        Action::Open(path) => {
            open(&mut commands, OpenScenario::read(path).map_err(|error| describe(&error)))
        }
        Action::Restart => {
            let same = scenario.clone();
            commands.queue(|world: &mut World| {
                same.lay_out(world, ScenarioOpened { keep_view: true, is_restart: true })
            });
        }
        Action::Quit => commands.trigger(Leave::Quit),
        _ => {}
    }
}

fn ask_before_leaving(
    leave: On<Leave>,
    scenario: Res<OpenScenario>,
    board: Res<Board>,
    storage_failed: Res<StorageFailed>,
    mut commands: Commands,
) {
    let confirmed = Confirmed(leave.clone());
    if !scenario.has_unsaved_edits {
        // The autosave has the game, unless that cannot be written.
        let game = scenario.set_aside.as_ref().unwrap_or(board.whole());
        if !storage_failed.0 || game.turns_played() == 0 || game.is_over() {
            return commands.trigger(confirmed);
        }
        return Dialog::question(&mut commands, "Leave this game?")
            .say(format!(
                "{} is in turn {}, and the autosave has failed.",
                scenario.start.name(),
                game.turns_played() + 1
            ))
            .choice("Leave it", "", confirmed)
            .cancel("Cancel");
    }
    let mut dialog = Dialog::question(&mut commands, "Unsaved edits");
    dialog.say(match *leave {
        Leave::Open(_) => "Opening another game or map would lose them.",
        Leave::Reload(_) => "The file has changed on disk, and reloading it would lose them.",
        Leave::Quit => "Quitting would lose them.",
    });
    dialog.cancel("Cancel");
    dialog.choice("Save the edits", "", Action::SaveEdits).choice(
        "Discard the edits",
        "",
        confirmed,
    );
}

fn leave(confirmed: On<Confirmed>, mut commands: Commands) {
    match confirmed.0.clone() {
        Leave::Open(new) => commands.queue(|world: &mut World| new.lay_out(world, default())),
        Leave::Reload(new) => commands.queue(|world: &mut World| {
            new.lay_out(world, ScenarioOpened { keep_view: true, is_restart: false })
        }),
        Leave::Quit => {
            // The player has discarded the edits, so no draft of them is kept.
            commands.queue(|world: &mut World| {
                world.resource_mut::<OpenScenario>().has_unsaved_edits = false
            });
            commands.write_message(AppExit::Success);
        }
    }
}
