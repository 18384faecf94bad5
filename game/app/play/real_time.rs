//! Lets the turns pass by the clock, until the player is needed.

use bevy::{prelude::*, window::RequestRedraw};
use marchland::{
    Game,
    plugins::{Board, BoardSystems, Gliding, Report, Request, RequestQueue},
};

use super::selection::needs_orders;
use crate::app::{
    input::{Action, Place, Switches, buttons},
    scenario::ScenarioOpened,
    states::{Overlay, Screen},
    ui::{Panels, row},
};

const TURN_SECONDS: [f32; 3] = [2.0, 1.0, 0.4];

/// Real time is offered where so many turns would pass with nothing to decide.
const WORTH_OFFERING: u64 = 3;

#[derive(Resource, Default)]
pub(crate) struct RealTime {
    pub on: bool,
    pub paused: bool,
    /// The turns until the player is needed, if they are enough to offer real time for.
    pub quiet_turns: Option<u64>,
    speed: usize,
    until_turn: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(RealTime { speed: 1, ..default() })
        .add_systems(OnEnter(Screen::Playing), spawn_buttons)
        .add_systems(
            Update,
            (
                tick.in_set(BoardSystems::Act),
                pause_when_needed.in_set(BoardSystems::React),
                set_switches.in_set(BoardSystems::Think),
            ),
        )
        .add_observer(obey)
        .add_observer(|_: On<ScenarioOpened>, mut clock: ResMut<RealTime>| clock.paused = true);
}

fn spawn_buttons(mut commands: Commands, panels: Res<Panels>) {
    let clock =
        commands.spawn((row(4.0), buttons(Place::Clock), DespawnOnExit(Screen::Playing))).id();
    commands.entity(panels.corner).insert_child(0, clock);
}

fn set_switches(clock: Res<RealTime>, mut switches: ResMut<Switches>) {
    switches.set(Action::RealTime, clock.on);
    for speed in 0..TURN_SECONDS.len() {
        switches.set(Action::Speed(speed), clock.speed == speed);
    }
}

fn obey(action: On<Action>, mut clock: ResMut<RealTime>) {
    match *action {
        Action::Pause => clock.paused ^= true,
        Action::RealTime => {
            clock.on ^= true;
            clock.paused = clock.quiet_turns.is_none();
            clock.until_turn = 0.0;
        }
        Action::Speed(speed) => clock.speed = speed,
        // The clock pauses, since the next turn would drop the redo history.
        Action::Undo | Action::Redo => clock.paused = true,
        _ => {}
    }
}

/// The turns until the first of the player's orders ends, if no unit lacks one.
fn quiet_turns(game: &Game) -> Option<u64> {
    let own = || game.units().filter(|&(id, _)| !game.is_computer(id));
    if own().any(|(id, _)| needs_orders(game, id)) {
        return None;
    }
    let marching =
        own().filter(|&(id, unit)| unit.capacity() == 0 && game.destination(id).is_some());
    marching.map(|(id, _)| game.turns_to_go(id).unwrap_or(0)).min()
}

fn pause_when_needed(
    board: Res<Board>,
    mut reports: MessageReader<Report>,
    mut clock: ResMut<RealTime>,
) {
    for report in reports.read() {
        let Some(id) = report.unit().and_then(|piece| board.id(piece)) else { continue };
        clock.paused |= match report {
            Report::Arrived { .. } | Report::Dropped { .. } | Report::Explored { .. } => {
                needs_orders(&board, id)
            }
            Report::Blocked { .. } => !board.is_computer(id),
            Report::Sighted { by, .. } => !board.is_computer_team(by),
            _ => false,
        };
    }
    if board.is_changed() {
        clock.quiet_turns = quiet_turns(&board).filter(|&turns| turns >= WORTH_OFFERING);
    }
}

fn tick(
    time: Res<Time>,
    board: Res<Board>,
    screen: Res<State<Screen>>,
    overlay: Res<State<Overlay>>,
    queue: Res<RequestQueue>,
    mut clock: ResMut<RealTime>,
    mut gliding: ResMut<Gliding>,
    mut requests: MessageWriter<Request>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let seconds = TURN_SECONDS[clock.speed];
    gliding.0 = clock.on.then_some(seconds);
    if !clock.on
        || clock.paused
        || board.is_over()
        || queue.running().is_some()
        || *overlay != Overlay::None
        || *screen != Screen::Playing
    {
        clock.until_turn = (clock.until_turn - time.delta_secs()).max(0.0);
        return;
    }
    clock.until_turn = clock.until_turn.min(seconds) - time.delta_secs();
    if clock.until_turn <= 0.0 {
        clock.until_turn += seconds;
        requests.write(Request::NextTurn);
    }
    redraw.write(RequestRedraw);
}
