//! Keeps one of the player's units selected, and steps to the next that needs an order.

use bevy::prelude::*;

use super::{
    actions::{Action, selected_unit},
    camera::CameraRig,
    states::Screen,
};
use crate::plugins::{Board, Group, Selected, screen::Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(next_unit).add_systems(Update, keep_one_selected.in_set(Stage::React));
}

fn keep_one_selected(
    board: Res<Board>,
    screen: Res<State<Screen>>,
    mut selected: ResMut<Selected>,
) {
    let allowed = |id| *screen == Screen::Editing || !board.is_computer(id);
    if !selected_unit(&board, &selected).is_some_and(allowed) {
        let first = board.units().find(|&(id, _)| allowed(id));
        selected.set_if_neq(Selected(first.and_then(|(id, _)| board.entity(id))));
    }
}

fn next_unit(
    action: On<Action>,
    board: Res<Board>,
    (mut selected, mut group): (ResMut<Selected>, ResMut<Group>),
    mut rig: ResMut<CameraRig>,
) {
    let current = selected_unit(&board, &selected);
    let own = board.units().filter(|&(id, _)| !board.is_computer(id));
    let rank = |id| (board.destination(id).is_some(), Some(id) <= current, id);
    if *action == Action::NextUnit
        && let Some((id, unit)) = own.min_by_key(|&(id, _)| rank(id))
    {
        group.set(Vec::from_iter(board.entity(id)), &mut selected);
        rig.bring_into_view(&board, board.tile_to_world(unit.at()));
    }
}
