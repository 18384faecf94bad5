//! Looking at one of the computer's units, or at the memory of a rival.

use bevy::prelude::*;

use super::{
    Selected, TileClick,
    intent::{ClickOrders, Intent},
};
use crate::{
    UnitId,
    plugins::{Board, Request},
};

/// Add this resource, and a selecting click on one of the computer's units, or on a rival that is
/// remembered in fog, picks it out in place of sending anybody there. Its whole route is then drawn.
/// The next click, request or selection ends that.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inspected(pub Option<UnitId>);

pub(super) fn inspect(
    board: Res<Board>,
    selected: Res<Selected>,
    mut clicks: MessageReader<TileClick>,
    mut requests: MessageReader<Request>,
    mut last_selected: Local<Selected>,
    mut parts: ParamSet<(ClickOrders, ResMut<Inspected>)>,
) {
    let is_known =
        |&id: &UnitId| board.unit(id).is_some() || board.remembered_rivals().any(|it| it.0 == id);
    let mut inspected = parts.p1().0.filter(is_known);
    let is_new_selection = std::mem::replace(&mut *last_selected, *selected) != *selected;
    if requests.read().count() > 0 || is_new_selection {
        inspected = None;
    }
    for click in clicks.read() {
        inspected = match parts.p0().intent(click.pointing) {
            Some(Intent::Inspect(id)) if inspected != Some(id) && !click.is_taken => Some(id),
            _ => None,
        };
    }
    parts.p1().set_if_neq(Inspected(inspected));
}
