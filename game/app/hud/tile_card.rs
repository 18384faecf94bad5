//! The card of the tile under the pointer.

use bevy::prelude::*;
use marchland::{
    Outcome, Points, StepPrice, StepRule, Tile, UnitId,
    plugins::{Board, BoardSystems, HoveredTile, Selected, TileArt},
};

use super::legend::{edge_price, movement, step_price};
use crate::{
    app::{
        assist::Forecast,
        lookups::type_index,
        ui::{ByTouch, clipped, column, count, growing, icon, row, theme},
    },
    words::rounded,
};

#[derive(Component)]
struct GroundCard;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_ground.in_set(BoardSystems::Draw));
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
    mut shown: Local<(String, Option<String>)>,
) {
    let map = board.map();
    let movement = movement(&board, &selected);
    let remark = hovered.tile().map_or(String::new(), |tile| who_or_when(&board, tile, &hovered));
    let fate = hovered.tile().and_then(|tile| forecast.fate(tile));
    let words = (remark.clone(), fate.clone());
    let is_stale =
        board.is_changed() || selected.is_changed() || hovered.is_changed() || art.is_changed();
    if !(is_stale || card.1.is_added() || by_touch.is_changed() || *shown != words) {
        return;
    }
    *shown = words;
    let mut card = commands.entity(card.0);
    card.despawn_children();
    let Some((tile, ground)) = hovered.tile().and_then(|tile| Some((tile, map.tile_type(tile)?)))
    else {
        let point = if by_touch.0 { "Touch and hold" } else { "Point at" };
        card.with_child(theme::FAINT.text(format!("{point} a tile to see its cost.")));
        return;
    };
    let extra = selected.unit(&board).map_or(Some(Points::ZERO), |id| board.extra_cost(id, tile));
    let cost = map.terrain().cost(movement, ground.name()).ok().flatten().zip(extra);
    let mut cost = cost.map_or("Cannot be entered".into(), |(cost, extra)| {
        format!("Costs {}", rounded(cost + extra))
    });
    if !map.is_known(tile) {
        cost = "Taken to be open ground".into();
    } else if let Some(rule) = last_rule(&board, &hovered, tile) {
        cost = match rule.price() {
            StepPrice::Turn => format!("Ends turn: {rule}"),
            price => format!("Costs {}: {rule}", step_price(price)),
        };
    } else if let Some((.., price)) = map.links().find(|link| link.0 == tile) {
        cost += &format!(" · Link {}", rounded(price));
    } else if let Some(edge) =
        map.grid().neighbours(tile).find_map(|near| map.edge_type(tile, near))
    {
        let extra = edge_price(map.terrain(), movement, edge.name());
        cost += &format!(" · {} {extra}", edge.name());
    }
    if let Some(fate) = fate {
        cost = fate;
    }
    if let Some(image) = type_index(map, tile).and_then(|index| art.icons.get(index)) {
        card.with_child(icon(image, 42.0, Color::WHITE));
    }
    let name = clipped(theme::STRONG.line(ground.name().to_owned()));
    let heading = (row(6.0), children![name, theme::FAINT.line(format!("{}, {}", tile.x, tile.y))]);
    let remark = (Node { height: px(14), ..default() }, children![theme::SMALL.line(remark)]);
    card.with_child((lines(), children![heading, theme::FAINT.line(cost), remark]));
}

/// The rule that prices the step by which a route ends on a tile, if one does.
fn last_rule<'a>(board: &'a Board, hovered: &HoveredTile, to: Tile) -> Option<&'a StepRule> {
    let (unit, route) = hovered.routes().first()?;
    let mut back = route.steps().iter().rev().map(|step| step.at).chain([route.start()]);
    if back.next() != Some(to) {
        return None;
    }
    board.step_rule(*unit, back.next()?, to)
}

/// The unit on a tile, or else when the last of the selection would arrive there.
fn who_or_when(board: &Board, tile: Tile, hovered: &HoveredTile) -> String {
    let standing = board.units_at(tile).first().and_then(|&id| Some((id, board.unit(id)?)));
    let previews = hovered.routes().iter().map(|(_, route)| (route.outcome(), route.turns()));
    let is_guess = hovered.routes().iter().any(|(_, it)| it.known_steps() < it.steps().len());
    match (standing, previews.max_by_key(|(_, turns)| turns.unwrap_or(u64::MAX))) {
        (Some((id, unit)), _) if let Some(load) = load(board, id) => {
            format!("{}, {load}", unit.name())
        }
        (Some((_, unit)), _) => format!("{}, speed {}", unit.name(), rounded(unit.speed())),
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

/// "1 of 2 aboard", for a carrier. Fog hides a rival's cargo.
pub(super) fn load(board: &Board, id: UnitId) -> Option<String> {
    let capacity = board.unit(id).map(|unit| unit.capacity()).filter(|&it| it > 0)?;
    Some(match board.viewer().is_some() && board.is_computer(id) {
        true => format!("room for {capacity}"),
        false => format!("{} of {capacity} aboard", board.cargo(id).count()),
    })
}
