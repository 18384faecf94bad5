//! The card of the selection, or of the rival that is being looked at, and the buttons under it.

use bevy::prelude::*;
use marchland::{
    UnitId,
    plugins::{Board, BoardSystems, HoveredTile},
};

use super::{
    roster::{is_guess, status, to_go},
    tile_card::{ground_card, lines, load},
};
use crate::{
    app::{
        board::{UnitArt, team_color},
        input::{Action, Place, buttons, labelled},
        lookups::seen_or_remembered,
        play::{Selection, has_rivals},
        states::Screen,
        ui::{
            Panels, Shape, Shaped, column, count, growing, icon, ordinal, padded, pressable, row,
            sends, set_shown, theme,
        },
    },
    news::move_rank,
    words::rounded,
};

#[derive(Component)]
struct UnitCard;

/// The node that holds the tile's card.
#[derive(Component)]
struct TileSlot;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (show_selection, share_room).in_set(BoardSystems::Draw));
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let under = |panel| (ChildOf(panel), DespawnOnExit(Screen::Playing));
    commands.spawn((TileSlot, column(0.0), children![ground_card()], under(panels.card)));
    let card = Node { height: px(54), ..padded(row(6.0), 4.0, 0.0) };
    commands.spawn((
        UnitCard,
        pressable(card),
        sends(Action::FindUnit),
        labelled(Action::FindUnit),
        under(panels.card),
    ));

    // On an upright phone the two rows of orders fit side by side.
    let both = |shape| {
        if shape == Shape::Narrow { Node { min_height: px(40), ..row(4.0) } } else { column(4.0) }
    };
    let part = || Node { flex_basis: auto(), ..growing(row(4.0)) };
    let orders = children![(part(), buttons(Place::Orders)), (part(), buttons(Place::Duties))];
    commands.spawn((Shaped(both), orders, under(panels.details)));
    commands.spawn((row(4.0), buttons(Place::Selecting), under(panels.details)));
}

/// A small screen has room for one card, which is the tile's while one is pointed at.
fn share_room(
    shape: Res<Shape>,
    hovered: Res<HoveredTile>,
    selection: Res<Selection>,
    unit: Single<&mut Node, With<UnitCard>>,
    tile: Single<&mut Node, (With<TileSlot>, Without<UnitCard>)>,
) {
    let is_wide = *shape == Shape::Wide;
    let is_pointing = hovered.tile().is_some();
    let has_unit = !selection.members.is_empty() || selection.inspected.is_some();
    let shows_tile = is_pointing && selection.inspected.is_none() || !has_unit;
    set_shown(unit.into_inner(), has_unit && (is_wide || !shows_tile));
    set_shown(tile.into_inner(), is_wide || shows_tile);
}

fn show_selection(
    mut commands: Commands,
    board: Res<Board>,
    selection: Res<Selection>,
    art: Res<UnitArt>,
    card: Single<Entity, With<UnitCard>>,
) {
    let Some((id, unit)) =
        selection.on_card().and_then(|id| Some((id, seen_or_remembered(&board, id)?)))
    else {
        return;
    };
    if !(board.is_changed() || selection.is_changed()) {
        return;
    }
    let is_in_sight = board.unit(id).is_some();
    // In fog the place would count only the units in sight.
    let pace = if let Some(load) = load(&board, id) {
        load
    } else if has_rivals(&board) && board.viewer().is_none() {
        format!("moves {}", ordinal(move_rank(&board, id)))
    } else {
        unit.movement().into()
    };
    let speed = format!("Speed {} · {pace}", rounded(unit.speed()));
    let (title, condition, detail, status) = match (selection.inspected, &selection.members[..]) {
        (Some(_), _) if !is_in_sight => (unit.name().into(), None, speed, "Last seen here".into()),
        (Some(_), own) => {
            let allows = own.first().and_then(|&own| what_it_allows(&board, own, id));
            (
                unit.name().into(),
                allows.map(String::from),
                speed,
                format!("Of the team {}", unit.team()),
            )
        }
        (_, [_]) => (unit.name().into(), condition(&board, id), speed, status(&board, id)),
        (_, group) => {
            let detail = match selection.ordered {
                0 => "One order sends all".into(),
                some => format!("{some} with orders"),
            };
            (format!("{} units", group.len()), None, detail, group_status(&board, &selection))
        }
    };
    let emblem = children![icon(art.emblem(unit).0, 38.0, Color::WHITE)];
    commands.entity(*card).despawn_children().with_children(|card| {
        card.spawn((icon(&art.token, 38.0, team_color(&board, unit.team())), emblem));
        card.spawn(lines()).with_children(|lines| {
            lines.spawn(theme::TITLE.sized(14.0).line::<String>(title));
            lines.spawn(match condition {
                Some(condition) => theme::SMALL.colored(theme::GOOD).line(condition),
                None => theme::FAINT.line(detail),
            });
            lines.spawn(theme::SMALL.colored(theme::GOLD).line(status));
        });
    });
}

/// What a unit of another team lets one of the player's do, if anything.
fn what_it_allows(board: &Board, own: UnitId, other: UnitId) -> Option<&'static str> {
    let meeting = board.meeting(own, other)?;
    Some(match (meeting.pass, meeting.stop, meeting.zone) {
        _ if board.are_allied(own, other) => "Your ally",
        (false, ..) => return None,
        (_, true, _) => "Lets you pass and stay",
        (_, _, true) => "Lets you pass slowly",
        _ => "Lets you pass",
    })
}

/// A group's status, which is that of its last member to arrive.
fn group_status(board: &Board, selection: &Selection) -> String {
    let members = || selection.members.iter().copied();
    match members().filter_map(|id| board.turns_to_go(id)).max() {
        _ if selection.blocked.is_some() => "Some are blocked".into(),
        Some(turns @ 1..) => to_go(turns, members().any(|id| is_guess(board, id))),
        _ if selection.is_holding() => "Holding".into(),
        _ => "No orders".into(),
    }
}

/// A unit's carried points, spent points or stun, if it has any.
fn condition(board: &Board, id: UnitId) -> Option<String> {
    if let Some((toward, paid, cost)) = board.carried(id) {
        let percent = (100.0 * paid.to_f64() / cost.to_f64()).clamp(1.0, 99.0);
        return Some(format!("{percent:.0}% into {}", board.map().tile_type(toward)?.name()));
    }
    let left = board.points_left(id);
    let speed = board.unit(id)?.speed();
    match board.stunned(id) {
        0 if left < speed => Some(format!("{} of {} points left", rounded(left), rounded(speed))),
        0 => None,
        turns => Some(format!("Stunned for {}", count(turns.into(), "turn"))),
    }
}
