//! Presses Next Turn: when the player asks, or by the clock.

use bevy::{prelude::*, window::RequestRedraw};

use super::{Action, Mode, Started, actions::Perform, ui::Dialog};
use crate::plugins::{Board, Gliding, Request};

const TURN_SECONDS: [f32; 3] = [2.0, 1.0, 0.4];

#[derive(Resource, Default)]
pub(super) struct RealTime {
    pub on: bool,
    pub paused: bool,
    pub speed: usize,
    until_turn: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(RealTime { speed: 1, ..default() })
        .add_systems(Update, (obey, tick).chain().in_set(Perform));
}

fn obey(
    board: Res<Board>,
    mut actions: MessageReader<Action>,
    mut starts: MessageReader<Started>,
    mut clock: ResMut<RealTime>,
    mut requests: MessageWriter<Request>,
) {
    clock.paused |= starts.read().count() > 0;
    for action in actions.read() {
        match *action {
            Action::NextTurn if board.is_over() => {}
            Action::NextTurn if !clock.on => _ = requests.write(Request::NextTurn),
            Action::NextTurn | Action::Pause => clock.paused ^= true,
            Action::RealTime => {
                *clock = RealTime { on: !clock.on, speed: clock.speed, ..default() }
            }
            Action::Speed(speed) => (clock.speed, clock.paused) = (speed, false),
            // The next turn would wipe out what there is to redo.
            Action::Undo | Action::Redo => clock.paused = true,
            _ => {}
        }
    }
}

fn tick(
    (time, board, dialog, mode): (Res<Time>, Res<Board>, Res<Dialog>, Res<Mode>),
    mut clock: ResMut<RealTime>,
    mut gliding: ResMut<Gliding>,
    mut requests: MessageWriter<Request>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let seconds = TURN_SECONDS[clock.speed];
    gliding.0 = clock.on.then_some(seconds);
    if !clock.on || clock.paused || dialog.is_open() || board.is_over() || *mode != Mode::Playing {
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
