//! A flag, and who has it.

use std::sync::Arc;

use crate::rules::Tile;

/// A flag belongs to the team of the first unit to end a turn on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub(crate) at: Tile,
    /// The team that took it, and in which turn.
    pub(crate) taken: Option<(Arc<str>, u64)>,
}

impl Flag {
    /// Where it stands.
    pub fn at(&self) -> Tile {
        self.at
    }

    /// The team that has taken it.
    pub fn team(&self) -> Option<&str> {
        self.taken.as_ref().map(|(team, _)| &**team)
    }
}
