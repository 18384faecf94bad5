//! The orders that buttons and keys give to the selection, and the clicks that are refused.

use std::time::Duration;

use bevy::prelude::*;

use super::selection::Selection;
use crate::{
    Tile,
    app::{input::Action, scenario::ScenarioOpened, ui::Notices},
    plugins::{
        Board, ClickMode, ClickSystems, DOUBLE_CLICK, Intent, Intents, RaceClicks, Report, Request,
        TileClick,
    },
    turns::why_no_route,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(RaceClicks)
        .add_observer(perform)
        .add_observer(|_: On<ScenarioOpened>, mut mode: ResMut<ClickMode>| *mode = ClickMode::Plain)
        .add_systems(
            Update,
            (drop_double_clicks, refuse_impossible_orders)
                .chain()
                .before(ClickSystems)
                .run_if(resource_exists::<Board>),
        );
}

fn perform(
    action: On<Action>,
    board: Res<Board>,
    selection: Res<Selection>,
    mut mode: ResMut<ClickMode>,
    mut requests: MessageWriter<Request>,
) {
    if !selection.allows(&action, &board) {
        return;
    }
    let mut tell_each = |request: fn(Entity) -> Request| {
        let pieces = selection.members.iter().filter_map(|&id| board.entity(id));
        requests.write(Request::Batch(pieces.map(request).collect()));
    };
    let mut switch = |to| *mode = if *mode == to { ClickMode::Plain } else { to };
    match *action {
        Action::ClearOrder => tell_each(Request::Stop),
        Action::MoveNow => tell_each(Request::MoveNow),
        Action::Hold if selection.is_holding() => tell_each(Request::Stop),
        Action::Hold => tell_each(Request::Hold),
        Action::Explore if selection.is_exploring() => tell_each(Request::Stop),
        Action::Explore => tell_each(Request::Explore),
        Action::AddWaypoint => switch(ClickMode::AddWaypoint),
        Action::SelectSeveral => switch(ClickMode::SelectSeveral),
        _ => {}
    }
}

/// Makes a double click on a tile one order, so that one undo takes it back.
fn drop_double_clicks(
    time: Res<Time<Real>>,
    board: Res<Board>,
    intents: Intents,
    mut clicks: MessageMutator<TileClick>,
    mut reports: MessageReader<Report>,
    mut last: Local<Option<(Duration, Tile, Vec<Entity>)>>,
) {
    if reports.read().filter(|it| matches!(it, Report::Restored | Report::TurnEnded { .. })).count()
        > 0
    {
        *last = None;
    }
    for click in clicks.read() {
        let Some(Intent::Order(order)) = intents.of(click.pointing) else { continue };
        let is_ordered = order
            .pieces
            .iter()
            .any(|&piece| board.id(piece).and_then(|id| board.destination(id)).is_some());
        let is_repeat = last.take().is_some_and(|(then, to, pieces)| {
            time.elapsed() - then < DOUBLE_CLICK && to == order.to && pieces == order.pieces
        });
        if is_repeat && is_ordered {
            click.take();
        } else {
            *last = Some((time.elapsed(), order.to, order.pieces));
        }
    }
}

/// Keeps a stray click from clearing orders. In the rules an impossible order clears the old one,
/// so only the units that can get to the tile are sent.
fn refuse_impossible_orders(
    board: Res<Board>,
    intents: Intents,
    mut clicks: MessageMutator<TileClick>,
    mut requests: MessageWriter<Request>,
    mut notices: ResMut<Notices>,
) {
    for click in clicks.read().filter(|click| !click.is_taken) {
        let Some(Intent::Order(mut order)) = intents.of(click.pointing) else { continue };
        if !matches!(order.request(), Request::Go(..) | Request::GoTogether(..)) {
            continue;
        }
        let to = order.to;
        let is_unable =
            |piece: &mut _| board.id(*piece).is_some_and(|id| !board.may_be_sent(id, to));
        let unable: Vec<_> = order.pieces.extract_if(.., is_unable).collect();
        if let Some(text) = unable.first().and_then(|&it| why_no_route(&board, board.id(it)?, to)) {
            click.take();
            notices.warn(text);
            if !order.pieces.is_empty() {
                requests.write(order.request());
            }
        }
    }
}
