//! The selected unit, the tile under the pointer, and the legend.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;

use crate::{
    Outcome, Points, Route, Tile, UnitId,
    app::{
        Action,
        pieces::{PieceArt, team_color},
        ui::{Does, Panels, Slot, Widget, count, theme},
    },
    plugins::{Board, Hovered, Outlook, Selected, TileArt, TileTypes},
    rules::{EdgeId, MovementId, TileId},
};

fn movement(board: &Board, selected: Selected) -> MovementId {
    selected
        .0
        .and_then(|piece| board.known(board.id(piece)?).ok())
        .map_or(default(), |piece| piece.movement)
}

fn price(cost: Option<Points>, sign: &str) -> String {
    cost.map_or("shut".into(), |cost| format!("{sign}{}", cost.rounded()))
}

pub(super) fn details(
    (board, selected, hovered, outlook): (Res<Board>, Res<Selected>, Res<Hovered>, Res<Outlook>),
    (pieces, tiles): (Res<PieceArt>, Res<TileArt>),
    mut panels: ResMut<Panels>,
) {
    let unit = selected
        .0
        .and_then(|piece| unit_card(&board, board.id(piece)?, (*outlook.route).as_ref(), &pieces));
    let ground = hovered_ground(&board, *selected, hovered.tile, &outlook, &tiles);
    panels.show(Slot::Details, unit.into_iter().chain([ground]));
}

fn unit_card(board: &Board, id: UnitId, route: Option<&Route>, art: &PieceArt) -> Option<Widget> {
    let unit = board.unit(id)?;
    let token = Widget::image(&art.token, 38.0)
        .color(team_color(board, unit.team()))
        .over([Widget::image(art.emblem(unit).0, 38.0)]);
    let status = match (board.destination(id), route.map(Route::turns)) {
        (None, _) => "No orders".into(),
        (_, None) => "On the march".into(),
        (_, Some(Some(0))) => "Holding here".into(),
        (_, Some(Some(turns))) => format!("{} to go", count(turns, "turn")),
        (_, Some(None)) => "Blocked by units".into(),
    };
    let paid = board.carried(id).map(|(_, paid, cost)| {
        Widget::line(format!("Paid {} of {}", paid.rounded(), cost.rounded()))
            .size(12.0)
            .color(theme::GOOD)
    });
    let words = [
        Widget::line(unit.name()).bold().size(14.0),
        Widget::line(format!("Speed {} · {}", unit.speed().rounded(), unit.movement())).faint(),
        Widget::line(status).size(12.0).color(theme::GOLD),
    ];
    Some(
        Widget::row([token, Widget::column(words.into_iter().chain(paid)).gap(1.0).grow()])
            .pressable(Does::send(Action::FindUnit))
            .card(theme::BUTTON, 5.0, 5.0),
    )
}

/// The tile under the pointer: its type and cost, and who is on it or what a click would come to.
pub(crate) fn hovered_ground(
    board: &Board,
    selected: Selected,
    tile: Option<Tile>,
    outlook: &Outlook,
    art: &TileArt,
) -> Widget {
    let Some((tile, ground)) = tile.and_then(|tile| Some((tile, board.map().tile_type(tile)?)))
    else {
        return Widget::row([Widget::text("Point at a tile to see its cost.").faint()])
            .height(48.0);
    };
    let (map, movement) = (board.map(), movement(board, selected));
    let cost = map.terrain().tile_cost(movement, map.id_at(tile));
    let cost = cost.map_or("Cannot be entered".into(), |cost| format!("Costs {}", cost.rounded()));
    let edge = map.grid().layout().sides().find_map(|side| map.edge_at(tile, side));
    let edge = edge.map(|id| {
        format!(
            " · {} {}",
            map.terrain().edge_type(id).name(),
            price(map.terrain().edge_cost(movement, id), "+")
        )
    });
    let standing = board.units_at(tile).first().and_then(|&id| board.unit(id));
    let last = match (
        standing,
        outlook
            .previews
            .iter()
            .map(|(_, route)| route)
            .max_by_key(|route| route.turns().unwrap_or(u64::MAX))
            .map(|route| (route.outcome(), route.turns())),
    ) {
        (Some(unit), _) => format!("{}, speed {}", unit.name(), unit.speed().rounded()),
        (_, Some((Outcome::Nearest, Some(turns)))) => {
            format!("Near it in {}", count(turns, "turn"))
        }
        (_, Some((_, Some(turns)))) => format!("{} away", count(turns, "turn")),
        (_, Some((Outcome::Blocked, _))) => "Blocked by units".into(),
        (_, Some(_)) => "No route".into(),
        (_, None) => String::new(),
    };
    let name = Widget::row([
        Widget::line(ground.name()).bold().grow(),
        Widget::line(format!("{}, {}", tile.x, tile.y)).faint(),
    ]);
    let words = [
        name,
        Widget::line(cost + &edge.unwrap_or_default()).faint(),
        Widget::line(last).size(12.0).height(14.0),
    ];
    let icon = art.icons.get(usize::from(map.id_at(tile).0)).map(|icon| Widget::image(icon, 42.0));
    Widget::row(icon.into_iter().chain([Widget::column(words).gap(1.0).grow()])).height(48.0)
}

pub(super) fn legend(
    (board, selected, types, art): (Res<Board>, Res<Selected>, Res<TileTypes>, Res<TileArt>),
    mut panels: ResMut<Panels>,
    mut on_map: Local<OnMap>,
) {
    on_map.count(&board);
    let movement = movement(&board, *selected);
    let row = |used: bool, icon: Widget, name: &str, cost: String| {
        let color = if used { theme::TEXT } else { theme::FAINT.with_alpha(0.55) };
        let words =
            [Widget::line(name).color(color).grow(), Widget::line(cost).bold().color(color)];
        (
            !used,
            Widget::row([icon].into_iter().chain(words))
                .gap(8.0)
                .height(23.0)
                .styled(|node| node.flex_shrink = 0.0),
        )
    };
    let tiles = (0..=u8::MAX).zip(types.tile_types()).zip(&art.icons).map(|((id, tile), icon)| {
        row(
            on_map.tiles.contains(&TileId(id)),
            Widget::image(icon, 21.0),
            tile.name(),
            price(types.tile_cost(movement, TileId(id)), ""),
        )
    });
    let edges = (0..=u8::MAX).zip(types.edge_types()).map(|(id, edge)| {
        row(
            on_map.edges.contains(&EdgeId(id)),
            Widget::swatch(edge.color()),
            edge.name(),
            price(types.edge_cost(movement, EdgeId(id)), "+"),
        )
    });
    let mut rows: Vec<_> = tiles.chain(edges).collect();
    rows.sort_by_key(|&(absent, _)| absent);
    let heading = Widget::heading(format!("Costs to {}", types.movement_name(movement)))
        .height(16.0)
        .styled(|node| node.flex_shrink = 0.0);
    panels.show(Slot::List, [heading].into_iter().chain(rows.into_iter().map(|(_, row)| row)));
}

/// The types that the map uses, which the legend lists first.
#[derive(Default)]
pub(super) struct OnMap {
    map: Option<Arc<crate::Map>>,
    tiles: Vec<TileId>,
    edges: BTreeSet<EdgeId>,
}

impl OnMap {
    fn count(&mut self, board: &Board) {
        let map = board.shared_map();
        if !self.map.as_ref().is_some_and(|counted| Arc::ptr_eq(counted, &map)) {
            let mut used = [false; 256];
            map.ids().iter().for_each(|id| used[usize::from(id.0)] = true);
            let tiles = (0..=u8::MAX).filter(|&id| used[usize::from(id)]).map(TileId).collect();
            *self = Self { tiles, edges: map.edges().map(|(.., id)| id).collect(), map: Some(map) };
        }
    }
}
