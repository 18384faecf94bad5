//! The player's units, each with the turns that it has to go. A click selects one.

use bevy::{prelude::*, ui_widgets::ScrollArea};

use crate::{
    Game, UnitId,
    app::{
        next_unit::Select,
        states::Screen,
        ui::{
            Lit, Panels, clipped, column, count, padded, pressable, row, sends, set_shown, theme,
        },
    },
    plugins::{Board, Group, Selected, screen::Stage},
};

const ROW: f32 = 21.0;
const MOST_LISTED: usize = 60;

#[derive(Component)]
struct Roster;

#[derive(Component)]
struct Entry(Entity);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (list, light).chain().in_set(Stage::Draw));
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    // Half a row shows that there is more to scroll to.
    let list =
        Node { max_height: px(4.6 * (ROW + 1.0)), overflow: Overflow::scroll_y(), ..column(1.0) };
    commands.spawn((
        Roster,
        list,
        ScrollArea,
        ChildOf(panels.roster),
        DespawnOnExit(Screen::Playing),
    ));
}

/// What a unit is doing, in a word or two.
pub(super) fn status(game: &Game, id: UnitId) -> String {
    match (game.destination(id), game.turns_to_go(id)) {
        _ if game.is_holding(id) => "Holding".into(),
        _ if game.is_exploring(id) => "Exploring".into(),
        (None, _) => "No orders".into(),
        (_, None) => "Blocked by units".into(),
        (_, Some(0)) => "Staying here".into(),
        (_, Some(turns)) => format!("{} to go", count(turns, "turn")),
    }
}

fn list(
    mut commands: Commands,
    board: Res<Board>,
    roster: Single<(Entity, &mut Node), With<Roster>>,
) {
    if !board.is_changed() {
        return;
    }
    let own: Vec<_> = board.units().filter(|&(id, _)| !board.is_computer(id)).collect();
    let (roster, node) = roster.into_inner();
    set_shown(node, own.len() > 1);
    commands.entity(roster).despawn_children().with_children(|list| {
        for &(id, unit) in own.iter().take(MOST_LISTED) {
            let Some(piece) = board.entity(id) else { continue };
            let words = children![
                clipped(theme::SMALL.line(unit.name().to_owned())),
                theme::FAINT.line(status(&board, id))
            ];
            let node = Node { height: px(ROW), ..padded(row(6.0), 6.0, 0.0) };
            list.spawn((Entry(piece), pressable(node), words, sends(Select(piece))));
        }
        if own.len() > MOST_LISTED {
            list.spawn(theme::FAINT.line(format!("and {} more", own.len() - MOST_LISTED)));
        }
    });
}

fn light(
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<Group>,
    mut entries: Query<(&Entry, &mut Lit)>,
) {
    let members = group.with(*selected, &board);
    entries.iter_mut().for_each(|(entry, mut lit)| lit.0 = members.contains(&entry.0));
}
