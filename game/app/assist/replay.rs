//! "Show me": the level starts again, and the solver's win is played on the board.

use bevy::{prelude::*, window::RequestRedraw};
use marchland::{
    Command,
    plugins::{Board, BoardSystems, Request, RequestQueue, Slide},
};

use super::{hint::Focus, purpose::purpose};
use crate::{
    app::{
        input::Action,
        job::Job,
        scenario::{OpenScenario, ScenarioOpened},
        states::{Overlay, Screen},
        ui::Notices,
    },
    news::order_in_words,
    solver::{Budget, Incremental, Solution, Solver},
};

/// The pause between the replay's orders, so that the player can follow them.
const SECONDS_AN_ORDER: f32 = 1.1;

/// The replay in progress. The player's first own order removes it.
#[derive(Resource)]
pub(crate) struct Replay {
    job: Option<Job<Solution>>,
    /// The commands that are left, in reverse order.
    commands: Vec<Command>,
    wait: f32,
    /// Whether one of this frame's requests is the solver's own.
    has_requested: bool,
    pub text: String,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(begin)
        .add_observer(|_: On<ScenarioOpened>, mut commands: Commands| {
            commands.remove_resource::<Replay>()
        })
        .add_systems(OnExit(Screen::Playing), end.run_if(resource_exists::<Replay>))
        .add_systems(
            Update,
            (play_on.in_set(BoardSystems::Act), give_way.in_set(BoardSystems::React))
                .run_if(resource_exists::<Replay>),
        );
}

fn begin(action: On<Action>, scenario: Res<OpenScenario>, mut commands: Commands) {
    if *action != Action::ShowSolution {
        return;
    }
    let Some(mut solver) = Solver::new(&scenario.start.game, Budget::THOROUGH) else { return };
    commands.trigger(Action::Restart);
    commands.queue(|world: &mut World| {
        let playthrough = &mut world.resource_mut::<OpenScenario>().playthrough;
        playthrough.is_hinted = true;
        playthrough.is_replay = true;
        world.insert_resource(Replay {
            job: Some(Job::in_steps(move || solver.step())),
            commands: Vec::new(),
            wait: SECONDS_AN_ORDER,
            has_requested: false,
            text: "Looking for the quickest win…".into(),
        });
    });
}

fn play_on(
    time: Res<Time>,
    board: Res<Board>,
    overlay: Res<State<Overlay>>,
    queue: Res<RequestQueue>,
    slides: Query<&Slide>,
    mut replay: ResMut<Replay>,
    mut focus: Focus,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<Request>,
    mut commands: Commands,
) {
    if let Some(solution) = Job::poll(&mut replay.job) {
        let Some(win) = solution.win else {
            notices.warn("The solver finds no way to win this level.");
            return commands.run_system_cached(end);
        };
        replay.commands = win.commands(board.turns_played());
        replay.commands.reverse();
    }
    if *overlay != Overlay::None || board.is_over() {
        return;
    }
    commands.write_message(RequestRedraw);
    if queue.running().is_some() || slides.iter().any(Slide::is_moving) {
        return;
    }
    replay.wait -= time.delta_secs();
    if replay.wait > 0.0 {
        return;
    }
    let Some(command) = replay.commands.pop() else { return };
    focus.on(&board, &command);
    replay.text = match command {
        Command::NextTurn => "The solver ends its turn.".into(),
        _ => format!(
            "The solver plays: {} {}",
            order_in_words(&board, &command),
            purpose(&board, &command).remark
        ),
    };
    (replay.wait, replay.has_requested) = (SECONDS_AN_ORDER, true);
    requests.write_batch(command.map_units(|id| board.entity(id)));
}

/// Ends the replay when the player gives an order.
fn give_way(
    board: Res<Board>,
    mut requests: MessageReader<Request>,
    mut replay: ResMut<Replay>,
    mut commands: Commands,
) {
    let own = usize::from(std::mem::take(&mut replay.has_requested));
    if requests.read().count() > own && !board.is_over() {
        commands.run_system_cached(end);
    }
}

/// Hands the game over to the player.
fn end(mut scenario: ResMut<OpenScenario>, mut commands: Commands) {
    scenario.bypass_change_detection().playthrough.is_replay = false;
    commands.remove_resource::<Replay>();
}
