//! The card of the tile under the pointer.

use bevy::prelude::*;

use super::legend::{edge_price, movement, step_price};
use crate::{
    Outcome, Points, Route, StepPrice, StepRule, Tile, UnitId,
    app::assist::Forecast,
    app::ui::{ByTouch, clipped, column, count, growing, icon, row, theme},
    plugins::{Board, HoveredTile, Selected, TileArt, screen::Stage},
    rules::{MovementId, rule_of_step},
};

#[derive(Component)]
struct GroundCard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_ground.in_set(Stage::Draw));
}

pub(crate) fn ground_card() -> impl Bundle {
    (GroundCard, Node { height: px(48), ..row(6.0) })
}

pub(super) fn lines() -> impl Bundle {
    (Node { overflow: Overflow::clip_x(), ..growing(column(1.0)) }, Pickable::IGNORE)
}

fn show_ground(
    mut commands: Commands,
    board: Res<Board>,
    selected: Res<Selected>,
    hovered: Res<HoveredTile>,
    art: Res<TileArt>,
    by_touch: Res<ByTouch>,
    forecast: Res<Forecast>,
    card: Single<(Entity, Ref<GroundCard>)>,
    mut shown: Local<String>,
) {
    let map = board.map();
    let movement = movement(&board, &selected);
    let remark = hovered
        .tile
        .map_or(String::new(), |tile| who_or_when(&board, selected.unit(&board), tile, &hovered));
    let is_stale =
        board.is_changed() || selected.is_changed() || hovered.is_changed() || art.is_changed();
    if !(is_stale || card.1.is_added() || by_touch.is_changed() || *shown != remark) {
        return;
    }
    shown.clone_from(&remark);
    let mut card = commands.entity(card.0);
    card.despawn_children();
    let Some((tile, ground)) = hovered.tile.and_then(|tile| Some((tile, map.tile_type(tile)?)))
    else {
        let point = if by_touch.0 { "Touch and hold" } else { "Point at" };
        card.with_child(theme::FAINT.text(format!("{point} a tile to see its cost.")));
        return;
    };
    let extra = selected.unit(&board).map_or(Some(Points::ZERO), |id| board.extra_cost(id, tile));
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
    if let Some(taking) = forecast.taking(tile) {
        cost = format!("{} takes it in {}", taking.team, count(taking.turns, "turn"));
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

/// The unit on a tile, or else when the last of the selection would arrive there.
fn who_or_when(
    board: &Board,
    selected: Option<UnitId>,
    tile: Tile,
    hovered: &HoveredTile,
) -> String {
    let standing = board.units_at(tile).first().and_then(|&id| board.unit(id));
    let may_board = selected.is_some_and(|id| {
        board.carrier(id).is_none() && board.leg_to(id, tile).carrier().is_some()
    });
    let previews = hovered.previews.iter().map(|(_, route)| (route.outcome(), route.turns()));
    let is_guess = hovered.previews.iter().any(|(_, it)| it.known_steps() < it.steps().len());
    match (standing, previews.max_by_key(|(_, turns)| turns.unwrap_or(u64::MAX))) {
        (Some(unit), _) if may_board => format!("Right-click to board {}", unit.name()),
        (Some(unit), _) => format!("{}, speed {}", unit.name(), unit.speed().rounded()),
        (_, Some((Outcome::Nearest, Some(turns)))) => {
            format!("Near it in {}", count(turns, "turn"))
        }
        (_, Some((_, Some(turns)))) if is_guess => format!("Perhaps {} away", count(turns, "turn")),
        (_, Some((_, Some(turns)))) => format!("{} away", count(turns, "turn")),
        (_, Some((Outcome::Blocked, _))) => "Blocked".into(),
        (_, Some(_)) => "No route".into(),
        (_, None) => String::new(),
    }
}
