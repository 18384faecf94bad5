//! The briefing, and the line that says what to do next.

use bevy::prelude::*;

use crate::{
    Route,
    app::{
        actions::selected_unit,
        real_time::RealTime,
        scenario::OpenScenario,
        states::Screen,
        ui::{Panels, column, theme},
    },
    plugins::{
        Board, Group, Selected, ShownRoutes,
        screen::{CameraView, Stage},
    },
    turns::{delays, reason},
};

#[derive(Component)]
struct Briefing;

#[derive(Component)]
struct Hint;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (brief, hint).in_set(Stage::Draw));
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let briefing = Node { max_height: vh(20), overflow: Overflow::clip(), ..default() };
    let lines = children![
        (briefing, children![(Briefing, theme::PLAIN.text(""))]),
        (Hint, theme::PLAIN.colored(theme::GOLD).line("")),
    ];
    let both = Node { overflow: Overflow::clip(), ..column(3.0) };
    commands.spawn((both, lines, ChildOf(panels.bottom), DespawnOnExit(Screen::Playing)));
}

fn brief(scenario: Res<OpenScenario>, mut text: Single<&mut Text, With<Briefing>>) {
    text.set_if_neq(Text::new(scenario.start.briefing()));
}

fn hint(
    (board, selected, group): (Res<Board>, Res<Selected>, Res<Group>),
    (clock, view, routes): (Res<RealTime>, Res<CameraView>, Res<ShownRoutes>),
    mut text: Single<&mut Text, With<Hint>>,
) {
    let unit = selected_unit(&board, &selected).and_then(|id| Some((id, board.unit(id)?.name())));
    let is_idle = |id| !board.is_computer(id) && board.destination(id).is_none();
    let delays = routes.previews.first().and_then(|(_, route)| delays(&board, route));
    let cause = Option::as_ref(&routes.route).and_then(Route::blocked_by);
    let members = group.with(*selected, &board).len();
    text.set_if_neq(Text(match unit {
        _ if board.is_over() => "The last flag has been taken.".into(),
        _ if let Some(delays) = delays => delays,
        None => "You have no units here. Press Next Turn to watch.".into(),
        Some((_, name)) if let Some(cause) = cause => {
            format!("{name} is blocked: {}.", reason(cause))
        }
        Some((id, _)) if members > 1 && is_idle(id) => {
            format!("Click a tile to send these {members} units there.")
        }
        Some((_, name)) if !view.is_near() => {
            format!("Click a tile to send {name} there, or press C to zoom in on it.")
        }
        Some((id, name)) if is_idle(id) => format!("Click a tile to send {name} there."),
        Some(_) if clock.on && clock.paused => "The game is paused. Press Resume to march.".into(),
        Some(_) if clock.on => {
            "Turns pass by themselves. New orders count from the next one.".into()
        }
        Some(_) if board.units().any(|(id, _)| is_idle(id)) => {
            "Click another unit or press Tab to give it orders, then Next Turn.".into()
        }
        Some(_) => "Press Next Turn to march.".into(),
    }));
}
