//! What a unit will do, and when.

use std::{fmt, ops::Deref, sync::Arc};

use crate::rules::{Clock, Points, Tile};

/// The `leaves` turn of a visit that never ends.
pub(crate) const FOR_GOOD: u64 = u64::MAX;

/// A list that is used up from the front. Clones share it, so undo does not copy it each turn.
#[derive(Clone)]
pub(crate) struct Remaining<T> {
    all: Arc<[T]>,
    done: usize,
}

impl<T> Remaining<T> {
    pub fn skip(&mut self, count: usize) {
        self.done += count;
    }
}

impl<T> Default for Remaining<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Remaining<T> {
    fn from(items: Vec<T>) -> Self {
        Self { all: items.into(), done: 0 }
    }
}

impl<T> Deref for Remaining<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.all[self.done..]
    }
}

impl<T: PartialEq> PartialEq for Remaining<T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(&**self, &**other) || **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for Remaining<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// A step to a neighbour, or, if the unit is on `to` already, a wait until the turn is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub to: Tile,
    pub ends: Clock,
}

/// A unit's time on one tile, in turns of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    pub tile: Tile,
    /// 0 for the tile on which it stands.
    pub enters: u64,
    pub leaves: u64,
}

/// The moves that a unit has still to make.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    moves: Remaining<Move>,
    /// The turns that had been played when the clock of the moves stood at zero.
    origin: u64,
    speed: Points,
}

impl PartialEq for Schedule {
    fn eq(&self, other: &Self) -> bool {
        let origin = self.origin.max(other.origin);
        let is_same = self.origin == other.origin && self.moves == other.moves;
        is_same || self.moves_after(origin).eq(other.moves_after(origin))
    }
}

impl Schedule {
    pub fn new(moves: Vec<Move>, turns_played: u64, speed: Points) -> Self {
        Self { moves: moves.into(), origin: turns_played, speed }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// The moves, on a clock that starts when so many turns have been played.
    pub fn moves_after(&self, turns_played: u64) -> impl Iterator<Item = Move> + Clone {
        let gone = (turns_played - self.origin).saturating_mul(self.speed.0);
        self.moves.iter().map(move |m| Move { ends: Clock(m.ends.0.saturating_sub(gone)), ..*m })
    }

    /// When the last move ends, on the clock of [`Self::moves_after`].
    pub fn end(&self, turns_played: u64) -> Clock {
        self.moves_after(turns_played).last().map_or(Clock::START, |last| last.ends)
    }

    fn turn_of(&self, step: &Move) -> u64 {
        self.origin + step.ends.0.div_ceil(self.speed.0)
    }

    /// The turn of the game in which the last move ends.
    pub fn last_turn(&self) -> Option<u64> {
        self.moves.last().map(|last| self.turn_of(last))
    }

    /// The tiles of the moves that end in one turn of the game.
    pub fn tiles_in(&self, turn: u64) -> impl DoubleEndedIterator<Item = Tile> + Clone {
        // The moves that end before a turn. This is asked so often that it is worth sparing a division.
        let before = |turn: u64| {
            let Some(turns) = turn.checked_sub(self.origin + 1) else { return 0 };
            self.moves.partition_point(|step| step.ends.0 <= turns.saturating_mul(self.speed.0))
        };
        self.moves[before(turn)..before(turn + 1)].iter().map(|step| step.to)
    }

    /// The tiles that a unit on `from` enters.
    pub fn way(&self, from: Tile) -> Vec<Tile> {
        self.visits(from).skip(1).map(|visit| visit.tile).collect()
    }

    /// Where a unit on `from` will be, in order of time. A unit with nothing to do has no visits.
    pub fn visits(&self, from: Tile) -> impl Iterator<Item = Visit> {
        let mut moves = self.moves.iter();
        let mut current = (!self.is_empty()).then_some((from, 0));
        std::iter::from_fn(move || {
            let (tile, enters) = current?;
            current = moves.find(|step| step.to != tile).map(|step| (step.to, self.turn_of(step)));
            Some(Visit { tile, enters, leaves: current.map_or(FOR_GOOD, |(_, turn)| turn) })
        })
    }

    pub fn skip(&mut self, count: usize) {
        self.moves.skip(count);
    }

    pub fn postpone(&mut self) {
        self.origin += 1;
    }
}
