//! How the open scenario gives way: to another, to a restart, or to the end of the program.

use bevy::{prelude::*, window::WindowCloseRequested};
use marchland::plugins::Board;

use super::current::{OpenScenario, ScenarioOpened};
use crate::app::{input::Action, ui::Dialog};

/// Gives up the open scenario, after asking if that would lose anything.
#[derive(Event, Clone)]
pub(crate) enum Leave {
    Open(Box<OpenScenario>),
    /// Opens the new contents of the scenario's file.
    #[cfg(not(target_family = "wasm"))]
    Reload(Box<OpenScenario>),
    Restart,
    Quit,
}

#[derive(Event, Clone)]
struct Confirmed(Leave);

/// What could not be written, and so may be lost by leaving.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Unstored {
    pub game: bool,
    pub results: bool,
}

pub(super) fn plugin(app: &mut App) {
    let quit = |mut commands: Commands| commands.trigger(Leave::Quit);
    app.init_resource::<Unstored>()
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

fn follow_actions(action: On<Action>, mut commands: Commands) {
    match *action {
        Action::Restart => commands.trigger(Leave::Restart),
        Action::Quit => commands.trigger(Leave::Quit),
        _ => {}
    }
}

fn ask_before_leaving(
    leave: On<Leave>,
    scenario: Res<OpenScenario>,
    board: Res<Board>,
    unstored: Res<Unstored>,
    mut commands: Commands,
) {
    let confirmed = Confirmed(leave.clone());
    let loss = match *leave {
        _ if !scenario.has_unsaved_edits => None,
        Leave::Open(_) => Some("Opening another game or map would lose them."),
        #[cfg(not(target_family = "wasm"))]
        Leave::Reload(_) => Some("The file has changed on disk, and reloading it would lose them."),
        Leave::Quit => Some("Quitting would lose them."),
        Leave::Restart => None,
    };
    let Some(loss) = loss else {
        let game = scenario.set_aside.as_ref().unwrap_or(board.whole());
        let name = scenario.start.name();
        let turn = game.turns_played() + 1;
        let loses_game = unstored.game && scenario.playthrough.has_progress && !game.is_over();
        let warning = match (loses_game, unstored.results) {
(true, _) => format!("{name} is in turn {turn}, and could not be stored."),
(_, true) => "Your latest results could not be stored. The game keeps trying while it is open, but they are lost if it is closed first.".into(),
_ => return commands.trigger(confirmed),
};
        return Dialog::question(&mut commands, "Leave this game?")
            .say(warning)
            .choice("Your games…", "", Action::ShowGames)
            .choice("Export your profile", "", Action::ExportProfile)
            .choice("Leave it", "", confirmed)
            .cancel("Cancel");
    };
    let mut dialog = Dialog::question(&mut commands, "Unsaved edits");
    dialog.say(loss);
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
        #[cfg(not(target_family = "wasm"))]
        Leave::Reload(new) => commands.queue(|world: &mut World| {
            new.lay_out(world, ScenarioOpened { keep_view: true, is_restart: false })
        }),
        Leave::Restart => commands.queue(|world: &mut World| {
            let same = world.resource::<OpenScenario>().clone();
            same.lay_out(world, ScenarioOpened { keep_view: true, is_restart: true })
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
