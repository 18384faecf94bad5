//! Keeps one of the player's units selected, and steps to the next that needs an order. In fog the
//! board is shown as that unit's team knows it.

use bevy::prelude::*;
use marchland::{
    Game,
    plugins::{Board, BoardSystems, ClickMode, Inspected, Selected, SelectedGroup},
};

use super::selection::needs_orders;
use crate::{
    app::{
        board::CameraRig,
        input::{Action, Modifiers},
        states::Screen,
    },
    questions::GameExt,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(next_unit)
        .add_observer(select)
        .add_observer(select_all)
        .add_systems(
            Update,
            follow_selection.in_set(BoardSystems::Act).run_if(in_state(Screen::Playing)),
        )
        .add_systems(Update, keep_one_selected.in_set(BoardSystems::React));
}

/// Selects a piece, and brings it into view.
#[derive(Event, Clone)]
pub(crate) struct Select {
    piece: Entity,
    may_add: bool,
}

impl Select {
    /// A selection by the player, which with Ctrl or in *Several* adds the piece to the group or
    /// takes it out.
    pub fn by_hand(piece: Entity) -> Self {
        Self { piece, may_add: true }
    }
}

fn follow_selection(mut board: ResMut<Board>, selected: Res<Selected>) {
    let game = board.whole();
    let id = selected.unit(&board);
    let unit = id.filter(|&id| !game.is_computer(id)).and_then(|id| game.unit(id));
    let is_foggy = game.rules().fog && !game.is_over();
    let team = if is_foggy { unit.map(|unit| unit.team()).or(game.players_team()) } else { None };
    if team != board.viewer() {
        let team = team.map(String::from);
        board.set_viewer(team.as_deref());
        // The fog lifts when the game ends, so undo must not lead back into the game.
        if board.is_over() {
            board.edit(Game::drop_history);
        }
    }
}

fn keep_one_selected(
    board: Res<Board>,
    screen: Res<State<Screen>>,
    mut selected: ResMut<Selected>,
) {
    let allowed = |id| *screen == Screen::Editing || !board.whole().is_computer(id);
    if !selected.unit(&board).is_some_and(allowed) {
        let first = board.whole().units().find(|&(id, _)| allowed(id));
        selected.set_if_neq(Selected(first.and_then(|(id, _)| board.entity(id))));
    }
}

fn next_unit(
    action: On<Action>,
    board: Res<Board>,
    selected: Res<Selected>,
    mut commands: Commands,
) {
    let game = board.whole();
    let current = selected.unit(&board);
    let own = game.units().map(|(id, _)| id).filter(|&id| !game.is_computer(id));
    let rank = |&id: &_| (!needs_orders(game, id), game.is_holding(id), Some(id) <= current, id);
    if *action == Action::NextUnit
        && let Some(piece) = own.min_by_key(rank).and_then(|id| board.entity(id))
    {
        commands.trigger(Select { piece, may_add: false });
    }
}

/// Selects every unit of the team that is being played.
fn select_all(
    action: On<Action>,
    board: Res<Board>,
    mut selected: ResMut<Selected>,
    mut group: ResMut<SelectedGroup>,
) {
    let team = selected.unit(&board).and_then(|id| board.unit(id)).map(|unit| unit.team());
    if *action == Action::SelectAll {
        let own = board.units().filter(|(_, unit)| Some(unit.team()) == team);
        group.set(own.filter_map(|(id, _)| board.entity(id)).collect(), &mut selected);
    }
}

fn select(
    select: On<Select>,
    keys: Modifiers,
    mode: Res<ClickMode>,
    board: Res<Board>,
    mut selected: ResMut<Selected>,
    mut group: ResMut<SelectedGroup>,
    mut rig: ResMut<CameraRig>,
    mut inspected: ResMut<Inspected>,
) {
    inspected.0 = None;
    if let Some(unit) = board.id(select.piece).and_then(|id| board.whole().unit(id)) {
        let adds = select.may_add && (keys.control() || *mode == ClickMode::SelectSeveral);
        let mut pieces = if adds { group.pieces(*selected, &board) } else { Vec::new() };
        if pieces.contains(&select.piece) {
            pieces.retain(|&piece| piece != select.piece);
        } else {
            pieces.push(select.piece);
        }
        group.set(pieces, &mut selected);
        rig.bring_into_view(&board, board.tile_to_world(unit.at()));
    }
}
