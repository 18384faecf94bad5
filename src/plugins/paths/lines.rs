//! Which routes are drawn, in what colour and with how many numbers.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{PathStyle, RouteMarkers, ShownRoutes};
use crate::{
    Route, UnitId,
    plugins::{Board, HoveredTile, Inspected, screen::BoardView},
};

pub(super) struct Line<'a> {
    pub route: &'a Route,
    pub color: Color,
    pub detail: Detail,
    pub is_preview: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    EveryTurn,
    Arrival,
    /// The whole line of one of the computer's units, which promises nothing.
    Forecast,
    /// Only the steps of its next turn, with no numbers.
    NextMove,
}

#[derive(SystemParam)]
pub(super) struct Lines<'w> {
    board: Res<'w, Board>,
    style: Res<'w, PathStyle>,
    routes: Res<'w, ShownRoutes>,
    hovered: Res<'w, HoveredTile>,
    inspected: Option<Res<'w, Inspected>>,
}

impl Lines<'_> {
    /// The foremost come first.
    pub fn all(&self) -> Vec<Line<'_>> {
        let Self { board, style, routes, hovered, inspected } = self;
        let mut lines = Vec::new();
        let mut add = |id: UnitId, route, color: Option<Color>, detail, is_preview| {
            if let Some(color) = color
                && style.shows(board, id)
            {
                lines.push(Line { route, color, detail, is_preview });
            }
        };
        let standing = || routes.all_routes.iter().chain(&*routes.forecast);
        if let Some((&id, route)) = routes.selected.first().zip(Option::as_ref(&routes.route)) {
            add(id, route, style.selected, Detail::EveryTurn, false);
        }
        for (id, route) in standing().filter(|(id, _)| routes.selected.contains(id)) {
            add(*id, route, style.selected, Detail::EveryTurn, false);
        }
        for (id, route) in hovered.previews.iter() {
            add(*id, route, style.preview, Detail::EveryTurn, true);
        }
        for (id, route) in standing().filter(|(id, _)| !routes.selected.contains(id)) {
            if board.is_computer(*id) {
                let is_pointed_at = hovered.tile == Some(route.start())
                    || inspected.as_ref().is_some_and(|it| it.0 == Some(*id));
                add(
                    *id,
                    route,
                    style.computer,
                    if is_pointed_at { Detail::Forecast } else { Detail::NextMove },
                    false,
                );
            } else {
                add(*id, route, style.others, Detail::Arrival, false);
            }
        }
        lines
    }
}

pub(super) fn place_markers(lines: Lines, view: Res<BoardView>, mut markers: ResMut<RouteMarkers>) {
    markers.clear();

    for line in lines.all() {
        let is_numbered = match line.detail {
            Detail::NextMove => false,
            // From afar, a rival's numbers would hide the map.
            Detail::Forecast => view.is_near() && line.route.turns().is_some(),
            Detail::EveryTurn | Detail::Arrival => true,
        };
        if is_numbered {
            let unnumbered = if line.is_preview { &[] } else { &lines.style.unnumbered[..] };
            markers.add(&lines.board, &view, &line, lines.style.blocked, unnumbered);
        }
    }
}
