//! The routes that are on show, each either right for the board as it is now, or absent.

use std::sync::Arc;

use bevy::{platform::collections::HashSet, prelude::*, window::RequestRedraw};

use crate::{
    Game, Route, Tile, Unit, UnitId,
    plugins::{Board, Selected, SelectedGroup, background::BoardQuestion},
};

/// More lines than this would hide the map.
const MOST_ROUTES: usize = 200;

type Routes = Vec<(UnitId, Route)>;

#[derive(Resource, Default)]
pub(crate) struct ShownRoutes {
    /// The foremost first.
    pub selected: Vec<UnitId>,
    /// The foremost selected unit's order.
    pub route: Arc<Option<Route>>,
    /// The tiles that it can reach this turn, with its own if there are any.
    pub reach: Arc<HashSet<Tile>>,
    pub all_routes: Arc<Routes>,
    /// What the computer is about to order.
    pub forecast: Arc<Routes>,
}

#[derive(Default)]
pub(super) struct Questions {
    route: BoardQuestion<UnitId, Option<Route>>,
    reach: BoardQuestion<UnitId, HashSet<Tile>>,
    all_routes: BoardQuestion<(), Routes>,
    forecast: BoardQuestion<(), Routes>,
}

/// An answer that was not asked for, or is not ready, is empty.
fn settle<A: Default>(answer: Option<Option<Arc<A>>>, waiting: &mut bool) -> Arc<A> {
    *waiting |= matches!(answer, Some(None));
    answer.flatten().unwrap_or_default()
}

fn reach_and_home(game: &Game, id: UnitId) -> HashSet<Tile> {
    let reach = game.reach(id);
    let home = if reach.is_empty() { None } else { game.unit(id).map(Unit::at) };
    reach.into_iter().chain(home).collect()
}

pub(super) fn work_out(
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<SelectedGroup>,
    mut shown: ResMut<ShownRoutes>,
    mut questions: Local<Questions>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Questions { route, reach, all_routes, forecast } = &mut *questions;
    let id = if board.is_over() { None } else { selected.0.and_then(|piece| board.id(piece)) };
    let ids = group.units(*selected, &board);

    let route = id.map(|id| route.ask(&board, id, |game, id| game.route(id)));
    let reach = id.map(|id| reach.ask(&board, id, reach_and_home));
    let all_routes = (!board.is_over()).then(|| {
        all_routes.ask(&board, (), |game, ()| {
            let ordered = game.units().filter(|&(id, _)| !game.is_computer(id));
            ordered.filter_map(|(id, _)| Some((id, game.route(id)?))).take(MOST_ROUTES).collect()
        })
    });
    // A view has rivals without their orders, and must not be given any.
    let is_foreseen = !board.is_over() && board.viewer().is_none();
    let forecast =
        is_foreseen.then(|| forecast.ask(&board, (), |game, ()| game.forecast(MOST_ROUTES)));
    let mut waiting = false;
    *shown = ShownRoutes {
        selected: ids,
        route: settle(route, &mut waiting),
        reach: settle(reach, &mut waiting),
        all_routes: settle(all_routes, &mut waiting),
        forecast: settle(forecast, &mut waiting),
    };
    if waiting {
        redraw.write(RequestRedraw);
    }
}
