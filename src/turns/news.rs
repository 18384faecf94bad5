//! Events in words, for those that a player must be told of.

use super::{Cause, Event, Game, UnitId};
use crate::rules::{Clock, Tile};

impl Game {
    /// A sentence about an order that is held up or lost, or a flag that is taken.
    pub(crate) fn news(&self, event: &Event) -> Option<String> {
        let name = |id| Some(self.unit(id)?.name());
        Some(match *event {
            Event::Delayed { unit, cause } => {
                format!("{} is delayed: {}.", name(unit)?, reason(cause))
            }
            Event::Blocked { unit, cause } => {
                format!("{} is blocked: {}.", name(unit)?, reason(cause))
            }
            Event::Dropped { unit, destination, cause: Cause::Terrain } => {
                self.why_no_route(unit, destination)?
            }
            Event::Dropped { unit, cause, .. } => {
                format!("{} has halted: {}.", name(unit)?, reason(cause))
            }
            Event::FlagTaken { unit, .. } => {
                format!("{} takes a flag for {}.", name(unit)?, self.unit(unit)?.team())
            }
            _ => return None,
        })
    }

    pub(crate) fn why_no_route(&self, id: UnitId, to: Tile) -> Option<String> {
        let (piece, ground) = (self.known(id).ok()?, self.map.tile_type(to)?.name());
        let name = piece.unit.name();
        Some(match self.entry_cost(id, to) {
            None => format!("{name} cannot enter {ground}."),
            Some(cost) if self.planner(id).pace.after(Clock::START, cost) >= Clock::NEVER => {
                format!("{ground} costs {cost}, more than {name} has in a turn.")
            }
            Some(_) => format!("{name} has no route there: the terrain cuts it off."),
        })
    }
}

fn reason(cause: Cause) -> &'static str {
    match cause {
        Cause::Terrain => "the terrain allows no route",
        Cause::DestinationTaken => "another unit stands on its destination",
        Cause::UnitsInTheWay => "other units are in the way",
        Cause::Traffic => "a friend has yet to move on",
    }
}
