//! The button that takes the place of Next Turn: Pause in real time, and Result once the game is over.

use bevy::{prelude::*, ui_widgets::Button};
use marchland::plugins::{Board, BoardSystems};

use super::{next_turn::NextTurnButton, real_time::RealTime};
use crate::app::{
    input::Action,
    states::{Overlay, Screen},
    ui::{Panels, Tooltip, big_button_look, sends, set_shown, theme},
};

#[derive(Component)]
struct StandIn;

#[derive(Component)]
struct StandInLabel;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn_button)
        .add_systems(Update, swap_buttons.in_set(BoardSystems::Draw))
        .add_observer(press);
}

fn spawn_button(mut commands: Commands, panels: Res<Panels>) {
    commands.spawn((
        StandIn,
        Button,
        big_button_look(),
        Tooltip::new("In real time pause, and at the end show the result", "Space"),
        sends(Action::NextTurn),
        children![(StandInLabel, theme::BIG.line(""))],
        ChildOf(panels.corner),
        DespawnOnExit(Screen::Playing),
    ));
}

fn swap_buttons(
    board: Res<Board>,
    clock: Res<RealTime>,
    next_turn: Single<&mut Node, With<NextTurnButton>>,
    stand_in: Single<&mut Node, (With<StandIn>, Without<NextTurnButton>)>,
    mut label: Single<&mut Text, With<StandInLabel>>,
) {
    let stands_in = board.is_over() || clock.on;
    set_shown(next_turn.into_inner(), !stands_in);
    set_shown(stand_in.into_inner(), stands_in);
    label.set_if_neq(Text::new(match (board.is_over(), clock.paused) {
        (true, _) => "Result",
        (false, false) => "Pause",
        (false, true) => "Resume",
    }));
}

fn press(
    action: On<Action>,
    board: Res<Board>,
    mut clock: ResMut<RealTime>,
    mut commands: Commands,
) {
    if *action != Action::NextTurn {
        return;
    }
    if board.is_over() {
        commands.set_state(Overlay::Result);
    } else if clock.on {
        clock.paused ^= true;
    }
}
