//! Lets the turns pass by the clock.

use bevy::{prelude::*, window::RequestRedraw};
use marchland::plugins::{Board, BoardSystems, Gliding, Request, RequestQueue};

use crate::app::{
    input::{Action, Place, Switches, buttons},
    scenario::ScenarioOpened,
    states::{Overlay, Screen},
    ui::{Panels, row},
};

const TURN_SECONDS: [f32; 3] = [2.0, 1.0, 0.4];

#[derive(Resource, Default)]
pub(crate) struct RealTime {
    pub on: bool,
    pub paused: bool,
    speed: usize,
    until_turn: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(RealTime { speed: 1, ..default() })
        .add_systems(OnEnter(Screen::Playing), spawn_buttons)
        .add_systems(
            Update,
            (tick.in_set(BoardSystems::Act), set_switches.in_set(BoardSystems::Think)),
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
            *clock = RealTime { on: !clock.on, paused: true, speed: clock.speed, ..default() }
        }
        Action::Speed(speed) => clock.speed = speed,
        // The clock pauses, since the next turn would drop the redo history.
        Action::Undo | Action::Redo => clock.paused = true,
        _ => {}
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
