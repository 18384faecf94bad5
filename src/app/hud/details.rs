//! The cards of the selected unit and of the tile under the pointer.

use bevy::prelude::*;

use super::{
    legend::{edge_price, movement, step_price},
    roster::status,
};
use crate::{
    Outcome, Points, Route, StepPrice, StepRule, Tile, UnitId,
    app::{
        actions::{Action, selected_unit},
        rivals::Rivals,
        states::Screen,
        ui::{
            Lit, ONLY_WIDE, Panels, clipped, column, count, growing, icon, padded, pressable, row,
            sends, set_enabled, set_shown, theme, wide_button,
        },
        units::{UnitArt, team_color},
    },
    plugins::{Board, ClickMode, HoveredTile, Selected, ShownRoutes, TileArt, screen::Stage},
    rules::{MovementId, rule_of_step},
};

#[derive(Component)]
struct UnitCard;

#[derive(Component)]
struct GroundCard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (show_unit, update_buttons, show_ground).in_set(Stage::Draw));
}

pub(crate) fn ground_card() -> impl Bundle {
    (GroundCard, Node { height: px(48), ..row(6.0) })
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let unit = Node { height: px(54), ..padded(row(6.0), 4.0, 0.0) };
    let unit = (UnitCard, pressable(unit), sends(Action::FindUnit));
    let order = |label, action: Action| (wide_button(label), sends(action.clone()), action);
    let orders =
        children![order("Go now", Action::MoveNow), order("Waypoint", Action::AddWaypoint)];
    let duties = children![
        order("Hold", Action::Hold),
        order("Explore", Action::Explore),
        order("Clear", Action::ClearOrder)
    ];
    let cards = children![unit, (row(4.0), orders), (row(4.0), duties), (ground_card(), ONLY_WIDE)];
    commands.spawn((column(4.0), cards, ChildOf(panels.details), DespawnOnExit(Screen::Playing)));
}

fn update_buttons(
    board: Res<Board>,
    selected: Res<Selected>,
    mut mode: ResMut<ClickMode>,
    routes: Res<ShownRoutes>,
    rivals: Res<Rivals>,
    mut buttons: Query<(Entity, &Action, &mut Lit, &mut Node)>,
    mut commands: Commands,
) {
    let id = if rivals.inspected.is_some() || board.is_over() {
        None
    } else {
        selected_unit(&board, &selected)
    };
    let has_order = id.is_some_and(|id| board.destination(id).is_some());
    let first_step = Option::as_ref(&routes.route).and_then(|route| route.steps().first());
    let is_holding = id.is_some_and(|id| board.is_holding(id));
    if !has_order {
        *mode = ClickMode::Plain;
    }
    for (button, action, mut lit, node) in &mut buttons {
        let (is_enabled, is_lit) = match action {
            Action::MoveNow => {
                (has_order && first_step.is_some_and(|step| step.turn == Some(1)), false)
            }
            Action::AddWaypoint => (has_order, *mode == ClickMode::AddWaypoint),
            Action::ClearOrder => (has_order || is_holding, false),
            Action::Hold => (id.is_some(), is_holding),
            Action::Explore => {
                set_shown(node, board.viewer().is_some());
                (id.is_some(), id.is_some_and(|id| board.is_exploring(id)))
            }
            _ => continue,
        };
        lit.0 = is_lit;
        set_enabled(&mut commands, button, is_enabled);
    }
}

fn lines() -> impl Bundle {
    (Node { overflow: Overflow::clip_x(), ..growing(column(1.0)) }, Pickable::IGNORE)
}

fn show_unit(
    mut commands: Commands,
    board: Res<Board>,
    selected: Res<Selected>,
    rivals: Res<Rivals>,
    art: Res<UnitArt>,
    card: Single<(Entity, &mut Node), With<UnitCard>>,
) {
    let ((card, node), id) =
        (card.into_inner(), rivals.inspected.or(selected_unit(&board, &selected)));
    set_shown(node, id.is_some());
    let Some((id, unit)) = id.and_then(|id| Some((id, board.unit(id)?))) else { return };
    if !(board.is_changed() || selected.is_changed() || rivals.is_changed()) {
        return;
    }
    let status = if board.is_computer(id) {
        format!("Of the team {}", unit.team())
    } else {
        status(&board, id)
    };
    let emblem = children![icon(art.emblem(unit).0, 38.0, Color::WHITE)];
    commands.entity(card).despawn_children().with_children(|card| {
        card.spawn((icon(&art.token, 38.0, team_color(&board, unit.team())), emblem));
        card.spawn(lines()).with_children(|lines| {
            lines.spawn(theme::TITLE.sized(14.0).line(unit.name().to_owned()));
            let speed = format!("Speed {} · {}", unit.speed().rounded(), unit.movement());
            lines.spawn(match part_way(&board, id).or_else(|| points_left(&board, id)) {
                Some(condition) => theme::SMALL.colored(theme::GOOD).line(condition),
                None => theme::FAINT.line(speed),
            });
            lines.spawn(theme::SMALL.colored(theme::GOLD).line(status));
        });
    });
}

/// How far carried points have brought a unit into its next tile.
fn part_way(board: &Board, id: UnitId) -> Option<String> {
    let (toward, paid, cost) = board.carried(id)?;
    let percent = (100.0 * paid.to_f64() / cost.to_f64()).clamp(1.0, 99.0);
    Some(format!("{percent:.0}% into {}", board.map().tile_type(toward)?.name()))
}

fn points_left(board: &Board, id: UnitId) -> Option<String> {
    let (left, speed) = (board.points_left(id), board.unit(id)?.speed());
    match board.stunned(id) {
        0 => {
            (left < speed).then(|| format!("{} of {} points left", left.rounded(), speed.rounded()))
        }
        turns => Some(format!("Stunned for {}", count(turns.into(), "turn"))),
    }
}

fn show_ground(
    mut commands: Commands,
    board: Res<Board>,
    selected: Res<Selected>,
    hovered: Res<HoveredTile>,
    art: Res<TileArt>,
    card: Single<(Entity, Ref<GroundCard>)>,
    mut shown: Local<String>,
) {
    let (map, movement) = (board.map(), movement(&board, &selected));
    let remark = hovered.tile.map_or(String::new(), |tile| who_or_when(&board, tile, &hovered));
    let is_stale =
        board.is_changed() || selected.is_changed() || hovered.is_changed() || art.is_changed();
    if !(is_stale || card.1.is_added() || *shown != remark) {
        return;
    }
    shown.clone_from(&remark);
    let mut card = commands.entity(card.0);
    card.despawn_children();
    let Some((tile, ground)) = hovered.tile.and_then(|tile| Some((tile, map.tile_type(tile)?)))
    else {
        card.with_child(theme::FAINT.text("Point at a tile to see its cost."));
        return;
    };
    let extra = selected_unit(&board, &selected)
        .map_or(Some(Points::ZERO), |id| board.extra_cost(id, tile));
    let cost = map.terrain().tile_cost(movement, map.id_at(tile)).zip(extra);
    let mut cost = cost.map_or("Cannot be entered".into(), |(cost, extra)| {
        format!("Costs {}", (cost + extra).rounded())
    });
    if !map.is_known(tile) {
        cost = "Taken to be open ground".into();
    } else if let Some(rule) =
        hovered.route().and_then(|route| last_rule(&board, movement, route, tile))
    {
        cost = match rule.price {
            StepPrice::Turn => format!("Ends turn: {}", rule.describe()),
            price => format!("Costs {}: {}", step_price(price), rule.describe()),
        };
    } else if let Some((.., price)) = map.links().find(|link| link.0 == tile) {
        cost += &format!(" · Link {}", price.rounded());
    } else if let Some(edge) = map.grid().layout().sides().find_map(|side| map.edge_at(tile, side))
    {
        let extra = edge_price(map.terrain().edge_costs(movement, edge));
        cost += &format!(" · {} {extra}", map.terrain().edge_type(edge).name());
    }
    if let Some(image) = art.icons.get(usize::from(map.id_at(tile).0)) {
        card.with_child(icon(image, 42.0, Color::WHITE));
    }
    let name = clipped(theme::STRONG.line(ground.name().to_owned()));
    let heading = (row(6.0), children![name, theme::FAINT.line(format!("{}, {}", tile.x, tile.y))]);
    let remark = (Node { height: px(14), ..default() }, children![theme::SMALL.line(remark)]);
    card.with_child((lines(), children![heading, theme::FAINT.line(cost), remark]));
}

/// The rule that prices the step by which a route ends on a tile, if one does.
fn last_rule<'a>(
    board: &'a Board,
    movement: MovementId,
    route: &Route,
    to: Tile,
) -> Option<&'a StepRule> {
    let mut back = route.steps().iter().rev().map(|step| step.at).chain([route.start()]);
    if back.next() != Some(to) {
        return None;
    }
    rule_of_step(board.map(), board.rules(), movement, [back.next()?, to])
}

/// Who is on a tile, or else what a click there would come to for the last unit to arrive.
fn who_or_when(board: &Board, tile: Tile, hovered: &HoveredTile) -> String {
    let standing = board.units_at(tile).first().and_then(|&id| board.unit(id));
    let previews = hovered.previews.iter().map(|(_, route)| (route.outcome(), route.turns()));
    let is_guess = hovered.previews.iter().any(|(_, it)| it.known_steps() < it.steps().len());
    match (standing, previews.max_by_key(|(_, turns)| turns.unwrap_or(u64::MAX))) {
        (Some(unit), _) => format!("{}, speed {}", unit.name(), unit.speed().rounded()),
        (_, Some((Outcome::Nearest, Some(turns)))) => {
            format!("Near it in {}", count(turns, "turn"))
        }
        (_, Some((_, Some(turns)))) if is_guess => format!("Perhaps {} away", count(turns, "turn")),
        (_, Some((_, Some(turns)))) => format!("{} away", count(turns, "turn")),
        (_, Some((Outcome::Blocked, _))) => "Blocked by units".into(),
        (_, Some(_)) => "No route".into(),
        (_, None) => String::new(),
    }
}
