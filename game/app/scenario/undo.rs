//! Undo and redo, which say what they have done or why they cannot.

use bevy::prelude::*;
use marchland::{
    Command, Game, Tile, UnitId,
    plugins::{Board, Request},
};

use crate::{
    app::{input::Action, states::Screen, ui::Notices},
    words::shown,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(undo_or_redo.run_if(in_state(Screen::Playing)));
}

fn undo_or_redo(
    action: On<Action>,
    board: Res<Board>,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<Request>,
) {
    let (command, request, verb) = match *action {
        Action::Undo => (Command::Undo, Request::Undo, "Took back"),
        Action::Redo => (Command::Redo, Request::Redo, "Redid"),
        _ => return,
    };
    let now = board.whole();
    let mut then = board.whole().clone();
    if then.apply(command).is_ok() {
        notices.clear();
        let [earlier, later] = if *action == Action::Undo { [&then, now] } else { [now, &then] };
        notices.tell(format!("{verb} {}.", difference(earlier, later)));
    } else if *action == Action::Undo && now.rules().fog {
        return notices
            .warn("Nothing can be undone. In fog, a move that shows you something new is final.");
    }
    requests.write(request);
}

/// What a unit has been asked to do.
#[derive(PartialEq)]
enum Task {
    None,
    Hold,
    Explore,
    Go(Vec<Tile>),
}

fn task(game: &Game, id: UnitId) -> Task {
    match game.route(id) {
        _ if game.is_holding(id) => Task::Hold,
        _ if game.is_exploring(id) => Task::Explore,
        Some(route) => Task::Go([route.waypoints(), &[route.destination()]].concat()),
        None => Task::None,
    }
}

/// What led from one task to the other, in the words of the buttons.
fn deed(earlier: &Task, later: &Task) -> &'static str {
    match (earlier, later) {
        (Task::Go(old), Task::Go(new)) if new.starts_with(old) => "the waypoint",
        (_, Task::Go(_)) => "the order",
        (_, Task::Hold) => "Hold",
        (_, Task::Explore) => "Explore",
        (Task::Hold, Task::None) => "the end of Hold",
        (_, Task::None) => "Clear",
    }
}

/// What led from game `a` to the later game `b`.
fn difference(a: &Game, b: &Game) -> String {
    if a.turns_played() != b.turns_played() {
        return format!("turn {}", a.turns_played().max(b.turns_played()));
    }
    let mut moved = Vec::new();
    let mut ordered = Vec::new();
    for ((id, before), (_, after)) in a.units().zip(b.units()) {
        let [earlier, later] = [a, b].map(|game| task(game, id));
        if before.at() != after.at() {
            moved.push(before.name());
        } else if earlier != later {
            ordered.push((deed(&earlier, &later), before.name()));
        }
    }
    match (&moved[..], &ordered[..]) {
        ([name], _) => format!("the move of {}", shown(name)),
        ([_, ..], _) => format!("the moves of {} units", moved.len()),
        (_, [(deed, name)]) => format!("{deed} for {}", shown(name)),
        (_, [(deed, _), ..]) => format!("{deed} for {} units", ordered.len()),
        _ => "an order that changed nothing".into(),
    }
}
