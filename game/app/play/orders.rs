//! The orders that buttons and keys give to the selection, and the clicks that are refused.

use std::time::Duration;

use bevy::prelude::*;
use marchland::{
    Command, Game, Tile, UnitId,
    plugins::{Board, ClickMode, ClickOrders, ClickRule, ClickSystems, Report, Request, TileClick},
};

use super::selection::Selection;
use crate::{
    app::{
        input::{Action, DOUBLE_CLICK},
        scenario::ScenarioOpened,
        ui::Notices,
    },
    news::why_no_route,
    questions::GameExt,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ClickRule(our_order))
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

/// What a click orders in our game: a unit that goes on from a free flag first takes it.
fn our_order(game: &Game, command: Command) -> Command {
    let is_bound_for_flag =
        |&unit: &UnitId| game.free_flags().any(|flag| game.destination(unit) == Some(flag));
    match command {
        Command::GoOn(unit, to) if is_bound_for_flag(&unit) => Command::GoOnNextTurn(unit, to),
        Command::GoOnTogether(units, to) if units.iter().any(is_bound_for_flag) => {
            Command::GoOnTogetherNextTurn(units, to)
        }
        other => other,
    }
}

fn units_of(command: Command) -> Vec<UnitId> {
    let mut units = Vec::new();
    command.map_units(|unit| {
        units.push(unit);
        Some(())
    });
    units
}

/// Makes a double click on a tile one order, so that one undo takes it back.
fn drop_double_clicks(
    time: Res<Time<Real>>,
    board: Res<Board>,
    orders: ClickOrders,
    mut clicks: MessageMutator<TileClick>,
    mut reports: MessageReader<Report>,
    mut last: Local<Option<(Duration, Tile, Vec<UnitId>)>>,
) {
    if reports.read().filter(|it| matches!(it, Report::Restored | Report::TurnEnded { .. })).count()
        > 0
    {
        *last = None;
    }
    for click in clicks.read() {
        let Some(units) = orders.of(click).map(units_of) else { continue };
        let is_ordered = units.iter().any(|&unit| board.destination(unit).is_some());
        let is_repeat = last.take().is_some_and(|(then, to, before)| {
            time.elapsed() - then < DOUBLE_CLICK && to == click.tile && before == units
        });
        if is_repeat && is_ordered {
            click.take();
        } else {
            *last = Some((time.elapsed(), click.tile, units));
        }
    }
}

/// Keeps a stray click from clearing orders. In the rules an impossible order clears the old one,
/// so only the units that can get to the tile are sent.
fn refuse_impossible_orders(
    board: Res<Board>,
    orders: ClickOrders,
    mut clicks: MessageMutator<TileClick>,
    mut requests: MessageWriter<Request>,
    mut notices: ResMut<Notices>,
) {
    for click in clicks.read() {
        let Some(command @ (Command::Go(..) | Command::GoTogether(..))) = orders.of(click) else {
            continue;
        };
        let to = click.tile;
        let (able, unable): (Vec<_>, Vec<_>) =
            units_of(command).into_iter().partition(|&unit| board.may_be_sent(unit, to));
        if let Some(text) = unable.first().and_then(|&unit| why_no_route(&board, unit, to)) {
            click.take();
            notices.warn(text);
            if !able.is_empty() {
                requests
                    .write_batch(Command::GoTogether(able, to).map_units(|id| board.entity(id)));
            }
        }
    }
}
