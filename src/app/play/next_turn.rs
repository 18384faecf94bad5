//! The Next Turn button.

use bevy::{
    prelude::*,
    ui_widgets::{Activate, Button},
};

use super::real_time::RealTime;
use crate::{
    app::{
        input::Action,
        states::{Overlay, Screen},
        ui::{Panels, Tooltip, big_button_look, theme},
    },
    plugins::{Board, Request, screen::Stage},
};

#[derive(Component)]
struct NextTurnButton;

#[derive(Component)]
struct NextTurnLabel;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn_button)
        .add_systems(Update, relabel.in_set(Stage::Draw))
        .add_observer(press_by_key);
}

fn spawn_button(mut commands: Commands, panels: Res<Panels>) {
    commands
        .spawn((
            NextTurnButton,
            Button,
            big_button_look(),
            Tooltip::new("End the turn, or in real time pause", "Space"),
            children![(NextTurnLabel, theme::BIG.line("Next Turn"))],
            ChildOf(panels.corner),
            DespawnOnExit(Screen::Playing),
        ))
        .observe(next_turn);
}

fn next_turn(
    _: On<Activate>,
    board: Res<Board>,
    mut real_time: ResMut<RealTime>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut requests: MessageWriter<Request>,
) {
    if board.is_over() {
        overlay.set(Overlay::Result);
    } else if real_time.on {
        real_time.paused ^= true;
    } else {
        // `MovementPlugin` spends the points, and `SlidePlugin` shows the steps.
        requests.write(Request::NextTurn);
    }
}

fn press_by_key(
    action: On<Action>,
    button: Single<Entity, With<NextTurnButton>>,
    mut commands: Commands,
) {
    if *action == Action::NextTurn {
        commands.trigger(Activate { entity: *button });
    }
}

fn relabel(
    board: Res<Board>,
    real_time: Res<RealTime>,
    mut label: Single<&mut Text, With<NextTurnLabel>>,
) {
    label.set_if_neq(Text::new(match (board.is_over(), real_time.on, real_time.paused) {
        (true, ..) => "Result",
        (_, false, _) => "Next Turn",
        (.., false) => "Pause",
        (.., true) => "Resume",
    }));
}
