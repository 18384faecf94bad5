//! What can be asked of a game, and what it reports back.

use super::route::Outcome;
use crate::{
    rules::{Points, Tile},
    state::{Cause, UnitId},
};

/// Something for [`Game::apply`](crate::Game::apply) to do. `U` is how units are named.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command<U = UnitId> {
    /// Send a unit to a tile, in place of any order that it had. It moves on Next Turn.
    Go(U, Tile),
    /// Send a unit on to a tile after its destination, which becomes a waypoint.
    GoOn(U, Tile),
    /// Clear a unit's order.
    Stop(U),
    /// Move every unit by one turn.
    NextTurn,
    /// Give these tiles the named tile type. Orders follow the change.
    SetTiles(Vec<Tile>, String),
    /// Lay the named edge type between two tiles, or clear the edge. Orders follow the change.
    SetEdge(Tile, Tile, Option<String>),
    /// Take back the last order or turn. It needs [`Game::keep_history`](crate::Game::keep_history).
    Undo,
    /// Do again what was last undone.
    Redo,
    /// Send several units to a tile and those round it, one each, so that the last arrives soon.
    GoTogether(Vec<U>, Tile),
}

impl<U> Command<U> {
    /// [`Self::map_units`] for a `rename` that can be called only once. A command for several
    /// units gives `None`.
    pub fn map_unit<V>(self, rename: impl FnOnce(U) -> Option<V>) -> Option<Command<V>> {
        let mut rename = Some(rename);
        self.map_units(|unit| rename.take()?(unit))
    }

    /// The same command with its units named another way, or `None` if `rename` gives none for one.
    pub fn map_units<V>(self, mut rename: impl FnMut(U) -> Option<V>) -> Option<Command<V>> {
        Some(match self {
            Self::Go(unit, to) => Command::Go(rename(unit)?, to),
            Self::GoOn(unit, to) => Command::GoOn(rename(unit)?, to),
            Self::GoTogether(units, to) => {
                Command::GoTogether(units.into_iter().map(rename).collect::<Option<_>>()?, to)
            }
            Self::Stop(unit) => Command::Stop(rename(unit)?),
            Self::NextTurn => Command::NextTurn,
            Self::SetTiles(tiles, name) => Command::SetTiles(tiles, name),
            Self::SetEdge(a, b, name) => Command::SetEdge(a, b, name),
            Self::Undo => Command::Undo,
            Self::Redo => Command::Redo,
        })
    }
}

/// Something that happened. `U` is how units are named.
///
/// Variants may gain fields, so match them with `..`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Event<U = UnitId> {
    /// `unit` was given an order, which ends at `destination`.
    #[non_exhaustive]
    Ordered { unit: U, destination: Tile, outcome: Outcome },
    /// `unit` went `from` one tile `to` the next, which took `spent` of this turn's points.
    #[non_exhaustive]
    Stepped { unit: U, from: Tile, to: Tile, spent: Points },
    /// `unit` put `spent` more toward entering a tile, and has now `paid` this much of its `cost`.
    #[non_exhaustive]
    Paid { unit: U, toward: Tile, spent: Points, paid: Points, cost: Points },
    /// `unit` finished its order `at` the destination, or beside the friend who holds it.
    #[non_exhaustive]
    Arrived { unit: U, at: Tile },
    /// `unit` will arrive later than it was going to.
    #[non_exhaustive]
    Delayed { unit: U, cause: Cause },
    /// `unit` keeps its order, but with no promise of a turn.
    #[non_exhaustive]
    Blocked { unit: U, cause: Cause },
    /// `unit` has lost its order for `destination`.
    #[non_exhaustive]
    Dropped { unit: U, destination: Tile, cause: Cause },
    /// `unit` took the flag `at` a tile.
    #[non_exhaustive]
    FlagTaken { unit: U, at: Tile },
    /// This `turn` has been played; the first is 1.
    #[non_exhaustive]
    TurnEnded { turn: u64 },
    /// The last flag has been taken. See [`Game::winner`](crate::Game::winner).
    GameOver,
    /// Undo or redo put the units back to another position.
    Restored,
}

impl<U> Event<U> {
    /// The same event with its unit named another way, or `None` if `rename` gives none.
    pub fn map_unit<V>(self, rename: impl FnOnce(U) -> Option<V>) -> Option<Event<V>> {
        Some(match self {
            Self::Ordered { unit, destination, outcome } => {
                Event::Ordered { unit: rename(unit)?, destination, outcome }
            }
            Self::Stepped { unit, from, to, spent } => {
                Event::Stepped { unit: rename(unit)?, from, to, spent }
            }
            Self::Paid { unit, toward, spent, paid, cost } => {
                Event::Paid { unit: rename(unit)?, toward, spent, paid, cost }
            }
            Self::Arrived { unit, at } => Event::Arrived { unit: rename(unit)?, at },
            Self::Delayed { unit, cause } => Event::Delayed { unit: rename(unit)?, cause },
            Self::Blocked { unit, cause } => Event::Blocked { unit: rename(unit)?, cause },
            Self::Dropped { unit, destination, cause } => {
                Event::Dropped { unit: rename(unit)?, destination, cause }
            }
            Self::FlagTaken { unit, at } => Event::FlagTaken { unit: rename(unit)?, at },
            Self::TurnEnded { turn } => Event::TurnEnded { turn },
            Self::GameOver => Event::GameOver,
            Self::Restored => Event::Restored,
        })
    }
}
