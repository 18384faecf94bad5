//! The briefing, and the line that says what to do next.

use bevy::prelude::*;

use crate::{
    Route,
    app::{
        actions::{needs_orders, selected_unit},
        help::goal,
        news::FallingFlags,
        real_time::RealTime,
        scenario::OpenScenario,
        states::Screen,
        ui::{ByTouch, ONLY_WIDE, Panels, Shape, column, theme},
    },
    plugins::{
        Board, ClickMode, Group, HoveredTile, Selected, ShownRoutes,
        screen::{CameraView, Stage},
    },
    turns::{delays, reason},
};

#[derive(Component)]
struct Briefing;

#[derive(Component)]
struct Goal;

#[derive(Component)]
struct Hint;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (brief, hint, wrap_hint).in_set(Stage::Draw));
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let briefing = Node { max_height: vh(20), overflow: Overflow::clip(), ..default() };
    let lines = children![
        (briefing, ONLY_WIDE, children![(Briefing, theme::PLAIN.text(""))]),
        (Goal, ONLY_WIDE, theme::FAINT.text("")),
        (Hint, theme::PLAIN.colored(theme::GOLD).line("")),
    ];
    let both = Node { overflow: Overflow::clip(), ..column(2.0) };
    commands.spawn((both, lines, ChildOf(panels.bottom), DespawnOnExit(Screen::Playing)));
}

fn brief(
    scenario: Res<OpenScenario>,
    mut briefing: Single<&mut Text, With<Briefing>>,
    mut aim: Single<&mut Text, (With<Goal>, Without<Briefing>)>,
) {
    briefing.set_if_neq(Text::new(scenario.start.briefing()));
    aim.set_if_neq(Text(goal(&scenario.start)));
}

/// Elsewhere a second line would make the bar taller, and the board jump.
fn wrap_hint(shape: Res<Shape>, layout: Single<&mut TextLayout, With<Hint>>) {
    let wrap = if *shape == Shape::Narrow { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
    layout.into_inner().map_unchanged(|layout| &mut layout.linebreak).set_if_neq(wrap);
}

fn hint(
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<Group>,
    clock: Res<RealTime>,
    view: Res<CameraView>,
    routes: Res<ShownRoutes>,
    by_touch: Res<ByTouch>,
    mode: Res<ClickMode>,
    falling: Res<FallingFlags>,
    hovered: Res<HoveredTile>,
    shape: Res<Shape>,
    mut text: Single<&mut Text, With<Hint>>,
) {
    let unit = selected_unit(&board, &selected).and_then(|id| Some((id, board.unit(id)?.name())));
    let is_idle = |id| needs_orders(&board, id);
    let delays = hovered.route().and_then(|route| delays(&board, route));
    let cause = Option::as_ref(&routes.route).and_then(Route::blocked_by);
    let members = group.with(*selected, &board).len();
    let click = if by_touch.0 { "Tap" } else { "Click" };
    text.set_if_neq(Text(match unit {
        _ if board.is_over() && !falling.0.is_empty() => String::new(),
        _ if board.is_over() => "The last flag has been taken.".into(),
        Some((_, name)) if *mode == ClickMode::AddWaypoint => {
            format!("{click} the tile to which {name} goes next.")
        }
        _ if let Some(delays) = delays => delays,
        None => "You have no units here. Press Next Turn to watch.".into(),
        Some((_, name)) if let Some(cause) = cause => {
            format!("{name} is blocked: {}.", reason(cause))
        }
        Some((id, _)) if members > 1 && is_idle(id) => {
            format!("{click} a tile to send these {members} units there.")
        }
        Some((_, name)) if !view.is_near() && by_touch.0 => {
            format!("Tap a tile to send {name} there, or pinch to zoom in.")
        }
        Some((_, name)) if !view.is_near() => {
            format!("Click a tile to send {name} there, or press C to zoom in on it.")
        }
        // A small screen has no room for the briefing.
        Some((id, name))
            if is_idle(id)
                && *shape != Shape::Wide
                && !board.whole().can_undo()
                && board.turns_played() == 0 =>
        {
            format!("{click} a tile to send {name} there. The ? button tells how to win.")
        }
        Some((id, name)) if is_idle(id) => format!("{click} a tile to send {name} there."),
        Some(_) if clock.on && clock.paused => "The game is paused. Press Resume to march.".into(),
        Some(_) if clock.on => {
            "Turns pass by themselves. New orders count from the next one.".into()
        }
        Some(_) if board.units().any(|(id, _)| is_idle(id)) => {
            let or_key = if by_touch.0 { "" } else { " or press Tab" };
            format!("{click} another unit{or_key} to give it orders, then Next Turn.")
        }
        Some(_) => "Press Next Turn to march.".into(),
    }));
}
