//! The orders that buttons and keys give to the selection, and the clicks that are refused.

use bevy::prelude::*;

use super::selection::Selection;
use crate::{
    app::{input::Action, ui::Notices},
    plugins::{Board, ClickMode, ClickSystems, Intent, Intents, RaceClicks, Request, TileClick},
    turns::why_no_route,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(RaceClicks).add_observer(perform).add_systems(
        Update,
        refuse_impossible_orders.before(ClickSystems).run_if(resource_exists::<Board>),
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
        Action::Explore => tell_each(Request::Explore),
        Action::AddWaypoint => switch(ClickMode::AddWaypoint),
        Action::SelectSeveral => switch(ClickMode::SelectSeveral),
        _ => {}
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
    for click in clicks.read() {
        let Some(Intent::Order(mut order)) = intents.of(click.pointing) else { continue };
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
