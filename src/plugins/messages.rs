//! What goes into `MovementPlugin` and what comes out, and when.

use bevy::prelude::*;

use super::Board;
use crate::Refusal;

/// Where, in `Update`, pieces join and leave the board and [`Request`]s are carried out.
///
/// Send requests before it and read [`Report`]s after it, and both happen in the same frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MovementSystems;

/// A message that asks for a [`Command`](crate::Command), with units named by entity.
pub type Request = crate::Command<Entity>;
impl Message for Request {}

/// A message that tells of an [`Event`](crate::Event), with units named by entity.
pub type Report = crate::Event<Entity>;
impl Message for Report {}

/// A message that a [`Request`], a new [`Piece`](super::Piece) or a reloaded terrain file was refused, and has
/// changed nothing.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The piece concerned, if one was.
    pub piece: Option<Entity>,
    /// Why.
    pub refusal: Refusal,
    /// The request that it answers, if it answers one.
    pub request: Option<Request>,
}

/// Reports those of the events that the viewer would hear of.
pub(super) fn report(
    board: &Board,
    events: Vec<crate::Event>,
    reports: &mut MessageWriter<Report>,
) {
    let heard = |team| board.whole().events_seen_by(team, &events).unwrap_or_default();
    let events = board.viewer().map(heard).unwrap_or(events);
    reports
        .write_batch(events.into_iter().filter_map(|event| event.map_unit(|id| board.entity(id))));
}
