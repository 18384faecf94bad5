//! Undo and redo, which say what they have done or why they cannot.

use bevy::prelude::*;
use marchland::{
    Command, Game,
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
        notices.tell(format!("{verb} {}.", difference(now, &then)));
    } else if *action == Action::Undo && now.rules().fog {
        return notices
            .warn("Nothing can be undone. In fog, a move that shows you something new is final.");
    }
    requests.write(request);
}

fn difference(a: &Game, b: &Game) -> String {
    if a.turns_played() != b.turns_played() {
        return format!("turn {}", a.turns_played().max(b.turns_played()));
    }
    let mut moved = Vec::new();
    let mut ordered = Vec::new();
    for ((id, before), (_, after)) in a.units().zip(b.units()) {
        let asked = |game: &Game| {
            let stops = game.route(id).map(|route| (route.destination(), route.waypoints().len()));
            (stops, game.is_holding(id), game.is_exploring(id))
        };
        if before.at() != after.at() {
            moved.push(before.name());
        } else if asked(a) != asked(b) {
            ordered.push(before.name());
        }
    }
    match (&moved[..], &ordered[..]) {
        ([name], _) => format!("the move of {}", shown(name)),
        ([_, ..], _) => format!("the moves of {} units", moved.len()),
        (_, [name]) => format!("the order of {}", shown(name)),
        (_, [_, ..]) => format!("the orders of {} units", ordered.len()),
        _ => "an order that changed nothing".into(),
    }
}
