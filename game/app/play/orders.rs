//! The orders that buttons and keys give to the selection, and the clicks that are refused.

use std::time::Duration;

use bevy::prelude::*;
use marchland::{
    Command, Tile, UnitId,
    plugins::{Board, ClickMode, ClickOrders, ClickRule, ClickSystems, Report, Request, TileClick},
};

use super::{
    selection::Selection,
    sending::{order_aboard, order_in_play, order_on_foot, units_of, why_left},
};
use crate::app::{
    board::SignTaps,
    input::{Action, DOUBLE_CLICK},
    scenario::ScenarioOpened,
    states::Screen,
    ui::Notices,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), |mut commands: Commands| {
        commands.insert_resource(ClickRule(order_in_play))
    })
    // A scenario file cannot hold a crossing.
    .add_systems(OnEnter(Screen::Editing), |mut commands: Commands| {
        commands.insert_resource(ClickRule(order_on_foot))
    })
    .add_observer(perform)
    .add_observer(|_: On<ScenarioOpened>, mut mode: ResMut<ClickMode>| *mode = ClickMode::Plain)
    .add_systems(
        Update,
        (drop_double_clicks, refuse_impossible_orders)
            .chain()
            .after(SignTaps)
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
        Action::Board => {
            let order = order_aboard(&board, &selection.members);
            requests.write_batch(order.and_then(|order| order.map_units(|id| board.entity(id))));
        }
        Action::AddWaypoint => switch(ClickMode::AddWaypoint),
        Action::SelectSeveral => switch(ClickMode::SelectSeveral),
        _ => {}
    }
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
        let Some(units) = orders.of(click).as_ref().map(units_of) else { continue };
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

/// Says why a unit is left out of an order, and keeps a stray click from clearing the orders of all.
fn refuse_impossible_orders(
    board: Res<Board>,
    orders: ClickOrders,
    rule: Res<ClickRule>,
    mut clicks: MessageMutator<TileClick>,
    mut notices: ResMut<Notices>,
) {
    for click in clicks.read() {
        let Some(asked @ (Command::Go(..) | Command::GoTogether(..))) = orders.of(click) else {
            continue;
        };
        let to = click.tile;
        let (mut unable, given) = (units_of(&asked), rule.0(&board, asked));
        let mut sent = units_of(&given);
        if !matches!(given, Command::Batch(_)) {
            sent.retain(|&unit| board.may_be_sent(unit, to));
        }
        sent.sort_unstable();
        unable.retain(|unit| sent.binary_search(unit).is_err());
        if let Some(text) = unable.first().and_then(|&unit| why_left(&board, unit, to)) {
            notices.warn(text);
        }
        if sent.is_empty() {
            click.take();
        }
    }
}
