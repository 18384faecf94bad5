//! The routes that are on show, each either right for the board as it is now, or absent.

use std::sync::Arc;

use bevy::{platform::collections::HashSet, prelude::*, window::RequestRedraw};

use super::{Background, Board, Group, HoveredTile, Selected};
use crate::{Route, Tile, UnitId};

/// More lines than this would hide the map.
const MOST_ROUTES: usize = 200;

type Routes = Vec<(UnitId, Route)>;

#[derive(Resource, Default)]
pub(crate) struct ShownRoutes {
    pub selected: Vec<UnitId>,
    /// The foremost selected unit's order.
    pub route: Arc<Option<Route>>,
    /// The tiles that it can reach this turn.
    pub reach: Arc<HashSet<Tile>>,
    /// What a click would give each selected unit.
    pub previews: Arc<Vec<(UnitId, Route)>>,
    pub all_routes: Arc<Vec<(UnitId, Route)>>,
}

#[derive(Default)]
pub(super) struct Questions {
    route: Background<UnitId, Option<Route>>,
    reach: Background<UnitId, HashSet<Tile>>,
    preview: Background<(Vec<UnitId>, (Tile, bool)), Routes>,
    all_routes: Background<(), Vec<(UnitId, Route)>>,
}

/// An answer that was not asked for, or is not ready, is empty.
fn settle<A: Default>(answer: Option<Option<Arc<A>>>, waiting: &mut bool) -> Arc<A> {
    *waiting |= matches!(answer, Some(None));
    answer.flatten().unwrap_or_default()
}

pub(super) fn work_out(
    board: Res<Board>,
    (selected, group): (Res<Selected>, Res<Group>),
    hovered: Res<HoveredTile>,
    mut shown: ResMut<ShownRoutes>,
    mut questions: Local<Questions>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Questions { route, reach, preview, all_routes } = &mut *questions;
    let id = selected.0.and_then(|piece| board.id(piece)).filter(|_| !board.is_over());
    let ids: Vec<_> =
        group.with(*selected, &board).into_iter().filter_map(|piece| board.id(piece)).collect();
    let click = id
        .zip(hovered.order)
        .filter(|&(id, (to, _))| ids.len() > 1 || board.destination(id) != Some(to));

    let route = id.map(|id| route.ask(&board, id, |game, id| game.route(id)));
    let reach = id.map(|id| reach.ask(&board, id, |game, id| game.reach(id).into_iter().collect()));
    let preview = click.map(|(_, click)| {
        preview.ask(&board, (ids.clone(), click), |game, (ids, (to, onward))| match *ids {
            [id] if onward => game.preview_onward(id, to).unwrap_or_default(),
            _ => game.preview_together(&ids, to).unwrap_or_default(),
        })
    });
    let all_routes = (!board.is_over()).then(|| {
        all_routes.ask(&board, (), |game, ()| {
            game.units()
                .filter_map(|(id, _)| Some((id, game.route(id)?)))
                .take(MOST_ROUTES)
                .collect()
        })
    });
    let mut waiting = false;
    *shown = ShownRoutes {
        selected: ids,
        route: settle(route, &mut waiting),
        reach: settle(reach, &mut waiting),
        previews: settle(preview, &mut waiting),
        all_routes: settle(all_routes, &mut waiting),
    };
    if waiting {
        redraw.write(RequestRedraw);
    }
}
