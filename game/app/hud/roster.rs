//! The player's units, each with the turns that it has to go: in the sidebar, or as a dialog.

use bevy::prelude::*;
use marchland::{
    Game, UnitId,
    plugins::{Board, BoardSystems, Selected, SelectedGroup},
};

use crate::{
    app::{
        input::{Action, CONTROLS, Place},
        play::{Select, needs_roster},
        states::Screen,
        ui::{
            Dialog, Lit, Panels, Shape, Tooltip, clipped, column, count, padded, pressable, row,
            sends, theme,
        },
    },
    words::shown,
};

const ROW: f32 = 21.0;
const MOST_LISTED: usize = 60;

#[derive(Component)]
struct Roster;

#[derive(Component)]
struct Entry(Entity);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (list, light).chain().in_set(BoardSystems::Draw))
        .add_observer(show_dialog);
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let list = Node { flex_shrink: 0.0, ..column(1.0) };
    commands.spawn((Roster, list, ChildOf(panels.roster), DespawnOnExit(Screen::Playing)));
}

/// What a unit is doing, in a word or two.
pub(super) fn status(game: &Game, id: UnitId) -> String {
    match (game.destination(id), game.turns_to_go(id)) {
        _ if game.is_holding(id) => "Holding".into(),
        _ if game.is_exploring(id) => "Exploring".into(),
        (None, _) if let Some(carrier) = game.carrier(id).and_then(|it| game.unit(it)) => {
            format!("Aboard {}", shown(carrier.name()))
        }
        (None, _) => "No orders".into(),
        (_, None) => "Blocked".into(),
        (_, Some(0)) => "Staying here".into(),
        (_, Some(turns)) => to_go(turns, is_guess(game, id)),
    }
}

/// "3 turns to go". A guess gets a question mark, as on the board.
pub(super) fn to_go(turns: u64, is_guess: bool) -> String {
    format!("{}{} to go", count(turns, "turn"), if is_guess { "?" } else { "" })
}

pub(super) fn is_guess(game: &Game, id: UnitId) -> bool {
    game.route(id).is_some_and(|route| route.known_steps() < route.steps().len())
}

/// Each listed unit's piece, name and status, and a line for any others.
fn entries(board: &Board) -> (Vec<(Entity, String, String)>, Option<String>) {
    let own: Vec<_> = board.units().filter(|&(id, _)| !board.is_computer(id)).collect();
    let entry = |&(id, unit): &(_, &marchland::Unit)| {
        Some((board.entity(id)?, unit.name().into(), status(board, id)))
    };
    let more = own.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
    (
        own.iter().take(MOST_LISTED).filter_map(entry).collect(),
        more.map(|more| format!("and {more} more")),
    )
}

fn list(mut commands: Commands, board: Res<Board>, roster: Single<Entity, With<Roster>>) {
    if !board.is_changed() {
        return;
    }
    let (entries, more) = entries(&board);
    commands.entity(*roster).despawn_children();
    if !needs_roster(&board) {
        return;
    }
    commands.entity(*roster).with_children(|list| {
        for (piece, name, status) in entries {
            let words = children![clipped(theme::SMALL.line(name)), theme::FAINT.line(status)];
            let node = Node { height: px(ROW), ..padded(row(6.0), 6.0, 0.0) };
            let tooltip = Tooltip::new("Select this unit; with Ctrl, add it to the group", "");
            list.spawn((
                Entry(piece),
                pressable(node),
                words,
                tooltip,
                sends(Select::by_hand(piece)),
            ));
        }
        if let Some(more) = more {
            list.spawn(theme::FAINT.line(more));
        }
    });
}

fn show_dialog(action: On<Action>, board: Res<Board>, shape: Res<Shape>, mut commands: Commands) {
    if *action != Action::ShowRoster {
        return;
    }
    let mut dialog = Dialog::question(&mut commands, "Your units");
    dialog.cancel("Close");
    for control in CONTROLS.iter().filter(|control| control.place(*shape) == Place::Roster) {
        dialog.choice(control.effect, &control.key_names(1), control.action.clone());
    }
    let (entries, more) = entries(&board);
    for (piece, name, status) in entries {
        dialog.noted_choice(&name, &status, Select::by_hand(piece));
    }
    if let Some(more) = more {
        dialog.line(theme::FAINT.line(more));
    }
}

fn light(
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<SelectedGroup>,
    mut entries: Query<(&Entry, &mut Lit)>,
) {
    let members = group.pieces(*selected, &board);
    entries.iter_mut().for_each(|(entry, mut lit)| lit.0 = members.contains(&entry.0));
}
