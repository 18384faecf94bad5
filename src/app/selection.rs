//! Keeps one of the player's units selected, and steps to the next that needs an order.

use bevy::prelude::*;

use super::{Action, Mode, actions::Perform, camera::Rig};
use crate::plugins::{Board, Group, Selected, screen::Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (next_unit.in_set(Perform), keep_one_selected.in_set(Stage::React)));
}

fn keep_one_selected(board: Res<Board>, mode: Res<Mode>, mut selected: ResMut<Selected>) {
    let allowed = |id| *mode == Mode::Tool || !board.is_computer(id);
    if !selected.0.and_then(|piece| board.id(piece)).is_some_and(allowed) {
        let first = board.units().find(|&(id, _)| allowed(id));
        selected.set_if_neq(Selected(first.and_then(|(id, _)| board.entity(id))));
    }
}

fn next_unit(
    board: Res<Board>,
    mut actions: MessageReader<Action>,
    mut selected: ResMut<Selected>,
    mut group: ResMut<Group>,
    mut rig: ResMut<Rig>,
) {
    for _ in actions.read().filter(|&action| *action == Action::NextUnit) {
        let current = selected.0.and_then(|piece| board.id(piece));
        let own = board.units().filter(|&(id, _)| !board.is_computer(id));
        let next =
            own.min_by_key(|&(id, _)| (board.destination(id).is_some(), Some(id) <= current, id));
        if let Some((id, unit)) = next {
            group.set(Vec::from_iter(board.entity(id)), &mut selected);
            rig.bring_into_view(&board, board.tile_to_world(unit.at()));
        }
    }
}
