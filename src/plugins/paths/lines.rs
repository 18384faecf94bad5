//! Which routes are drawn, in what colour and with how many numbers.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Markers, PathStyle, ShownRoutes};
use crate::{
    Route, UnitId,
    plugins::{Board, HoveredTile, screen::CameraView},
};

pub(super) struct Line<'a> {
    pub route: &'a Route,
    pub color: Color,
    pub detail: Detail,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    EveryTurn,
    Arrival,
    /// The computer's line, which promises nothing.
    Forecast,
}

#[derive(SystemParam)]
pub(super) struct Lines<'w> {
    board: Res<'w, Board>,
    style: Res<'w, PathStyle>,
    routes: Res<'w, ShownRoutes>,
    hovered: Res<'w, HoveredTile>,
}

impl Lines<'_> {
    /// The foremost come first.
    pub fn all(&self) -> Vec<Line<'_>> {
        let Self { board, style, routes, hovered } = self;
        let mut lines = Vec::new();
        let mut add = |id: UnitId, route, color: Option<Color>, detail| {
            if let Some(color) = color
                && style.shows(board, id)
            {
                lines.push(Line { route, color, detail });
            }
        };
        let standing = || routes.all_routes.iter().chain(&*routes.forecast);
        if let Some((&id, route)) = routes.selected.first().zip(Option::as_ref(&routes.route)) {
            add(id, route, style.selected, Detail::EveryTurn);
        }
        for (id, route) in standing().filter(|(id, _)| routes.selected.contains(id)) {
            add(*id, route, style.selected, Detail::EveryTurn);
        }
        for (id, route) in hovered.previews.iter() {
            add(*id, route, style.preview, Detail::EveryTurn);
        }
        for (id, route) in standing().filter(|(id, _)| !routes.selected.contains(id)) {
            if board.is_computer(*id) {
                add(*id, route, style.computer, Detail::Forecast);
            } else {
                add(*id, route, style.others, Detail::Arrival);
            }
        }
        lines
    }
}

pub(super) fn place_markers(lines: Lines, view: Res<CameraView>, mut markers: ResMut<Markers>) {
    markers.clear();
    for Line { route, color, detail } in lines.all() {
        // From afar, rivals' numbers would hide the map.
        if detail != Detail::Forecast || view.is_near() && route.turns().is_some() {
            markers.add(&lines.board, &view, route, [color, lines.style.blocked], detail);
        }
    }
}
