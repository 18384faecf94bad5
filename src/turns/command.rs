//! What can be asked of a game, and what it reports back.

use serde::{Deserialize, Serialize};

use super::route::Outcome;
use crate::{
    planning::Crossing,
    rules::{Points, Tile},
    state::{Cause, MeetingRule, UnitId},
};

/// Something for [`Game::apply`](crate::Game::apply) to do. `U` is how units are named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command<U = UnitId> {
    // Orders.
    /// Send a unit to a tile, in place of any order that it had. It moves on Next Turn. If a friend
    /// there is a carrier for it, it goes aboard, and waits while that is full or out of its reach.
    Go(U, Tile),
    /// Send a unit to within so many steps of a target. It follows a target that moves, and
    /// arrives on the first tile that is near enough.
    GoNear(U, Target<U>, u32),
    /// Send a unit on to a tile after its destination, which becomes a waypoint. If the terrain
    /// allows no route on, that is reported as [`Outcome::NoRoute`] and the order stays as it was.
    GoOn(U, Tile),
    /// [`Self::GoOn`], but the unit ends its turn on the waypoint, as it must to take a flag there.
    GoOnNextTurn(U, Tile),
    /// Have a unit walk exactly these steps, of which the first leaves its tile. It may wait for
    /// friends, but never goes round: where the path is barred it halts, and the order is dropped.
    /// [`Game::steps`](crate::Game::steps) lists the steps that a path may take. With no steps it is
    /// [`Self::Stop`].
    Follow(U, Vec<Tile>),
    /// Send several units to a tile and those round it, one each, so that the last arrives soon.
    GoTogether(Vec<U>, Tile),
    /// [`Self::GoOn`] for a group, which shares out the tiles round each of its stops.
    GoOnTogether(Vec<U>, Tile),
    /// [`Self::GoOnNextTurn`] for a group.
    GoOnTogetherNextTurn(Vec<U>, Tile),
    /// Send units to a tile by carrier, as [`Game::crossings`](crate::Game::crossings) has found. It
    /// gives an order to each of them and one to the carrier, in which they wait for each other.
    Cross(Crossing<U>),
    /// Clear a unit's order.
    Stop(U),
    /// Clear a unit's order, and mark it as one that needs none: see [`Game::is_holding`](crate::Game::is_holding).
    Hold(U),
    /// In fog: send a unit to the nearest unknown ground, again and again, until it can reach none.
    Explore(U),

    // Turns.
    /// Move every unit by one turn.
    NextTurn,
    /// Play a turn in which only the named team moves, takes flags and gets its points back.
    TeamTurn(String),
    /// Walk this turn's part of a unit's order at once. It keeps the points that are left, and
    /// any friend who is to make way for it in this turn does so first.
    MoveNow(U),
    /// Apply these commands as one: all or none, with one report and one undo. The report leaves
    /// out warnings about an order that the batch itself goes on to replace.
    Batch(Vec<Self>),
    /// Take back the last order or turn. It needs [`Game::keep_history`](crate::Game::keep_history).
    Undo,
    /// Do again what was last undone.
    Redo,

    // What a game does to units and teams.
    /// Take away some of the points that a unit has left in this turn, or all if it has fewer.
    Spend(U, Points),
    /// Give a unit back some of the points that it has spent in this turn, or all if it has spent fewer.
    Refund(U, Points),
    /// Hold a unit still for so many of its turns, from this one on; 0 frees it. It keeps its
    /// order, whose turns count the wait. The most is 1,000.
    Stun(U, u32),
    /// Put units on tiles by force, all at once, so that two can swap or a row be pushed.
    Place(Vec<(U, Tile)>),
    /// Give a unit or a team these extra costs for entering tiles, in place of those it had.
    ///
    /// `None` shuts a tile, though a unit that is on it may stay. Costs for the same tile add up,
    /// and a unit pays both its own and its team's. Orders follow the change.
    SetExtraCosts(Whom<U>, Vec<(Tile, Option<Points>)>),
    /// Replace the exceptions to the rules of who may pass whom, of which the first that matches
    /// counts. Orders follow the change. It is refused while two units share a tile that it forbids them,
    /// and for a name that is neither a team's nor a layer's: see [`Game::add_team`](crate::Game::add_team)
    /// and [`Game::add_layer`](crate::Game::add_layer).
    SetMeetings(Vec<MeetingRule>),
    /// In fog: make the named team and its allies forget where they last saw a rival, as when it
    /// has died. The id is the one from [`Game::remembered_units`](crate::Game::remembered_units),
    /// since the unit may be gone.
    Forget(String, UnitId),

    // Edits of the map.
    /// Give these tiles the named tile type. Orders follow the change.
    SetTiles(Vec<Tile>, String),
    /// Lay the named edge type between two tiles, or clear the edge. Orders follow the change.
    SetEdge(Tile, Tile, Option<String>),
    /// Link one tile to another at a price, or unlink it: see [`Map::set_link`](crate::Map::set_link).
    SetLink(Tile, Tile, Option<Points>),
    /// Open a link only to one team, and only to some movement types: see
    /// [`Map::limit_link`](crate::Map::limit_link). Orders follow the change.
    LimitLink(Tile, Tile, Option<String>, Vec<String>),
}

/// What a unit can be sent near.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target<U = UnitId> {
    /// A tile, which it need not be able to enter.
    Tile(Tile),
    /// Another unit.
    Unit(U),
}

/// One unit, or all of a team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Whom<U = UnitId> {
    /// The unit.
    Unit(U),
    /// The team of this name.
    Team(String),
}

impl<U> Command<U> {
    /// The units whose orders it gives, extends or clears. A batch has none of its own.
    pub(super) fn ordered_units(&self) -> Vec<&U> {
        match self {
            Self::Go(unit, _)
            | Self::GoNear(unit, ..)
            | Self::GoOn(unit, _)
            | Self::GoOnNextTurn(unit, _)
            | Self::Follow(unit, _)
            | Self::Stop(unit)
            | Self::Hold(unit)
            | Self::Explore(unit) => vec![unit],
            Self::GoTogether(units, _)
            | Self::GoOnTogether(units, _)
            | Self::GoOnTogetherNextTurn(units, _) => units.iter().collect(),
            Self::Cross(crossing) => {
                crossing.passengers.iter().chain([&crossing.carrier]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The command with its orders only to the units that are `wanted`. `None` if none is left.
    pub(super) fn for_only(mut self, wanted: impl Fn(&U) -> bool) -> Option<Self> {
        if let Self::GoTogether(units, _)
        | Self::GoOnTogether(units, _)
        | Self::GoOnTogetherNextTurn(units, _) = &mut self
        {
            units.retain(&wanted);
        }
        self.ordered_units().into_iter().all(wanted).then_some(self)
    }

    /// The same command with its units named another way, or `None` if `rename` gives none for one.
    pub fn map_units<V>(self, mut rename: impl FnMut(U) -> Option<V>) -> Option<Command<V>> {
        self.renamed(&mut rename)
    }

    fn renamed<V>(self, rename: &mut dyn FnMut(U) -> Option<V>) -> Option<Command<V>> {
        let mut rename_all =
            |units: Vec<U>| units.into_iter().map(&mut *rename).collect::<Option<_>>();
        Some(match self {
            Self::Go(unit, to) => Command::Go(rename(unit)?, to),
            Self::GoOn(unit, to) => Command::GoOn(rename(unit)?, to),
            Self::GoTogether(units, to) => Command::GoTogether(rename_all(units)?, to),
            Self::GoOnTogether(units, to) => Command::GoOnTogether(rename_all(units)?, to),
            Self::GoOnTogetherNextTurn(units, to) => {
                Command::GoOnTogetherNextTurn(rename_all(units)?, to)
            }
            Self::Cross(crossing) => Command::Cross(crossing.renamed(rename)?),
            Self::Stop(unit) => Command::Stop(rename(unit)?),
            Self::GoNear(unit, Target::Tile(tile), steps) => {
                Command::GoNear(rename(unit)?, Target::Tile(tile), steps)
            }
            Self::GoNear(unit, Target::Unit(other), steps) => {
                Command::GoNear(rename(unit)?, Target::Unit(rename(other)?), steps)
            }
            Self::GoOnNextTurn(unit, to) => Command::GoOnNextTurn(rename(unit)?, to),
            Self::Hold(unit) => Command::Hold(rename(unit)?),
            Self::Explore(unit) => Command::Explore(rename(unit)?),
            Self::MoveNow(unit) => Command::MoveNow(rename(unit)?),
            Self::Spend(unit, points) => Command::Spend(rename(unit)?, points),
            Self::Stun(unit, turns) => Command::Stun(rename(unit)?, turns),
            Self::Place(places) => {
                let places = places.into_iter().map(|(unit, tile)| Some((rename(unit)?, tile)));
                Command::Place(places.collect::<Option<_>>()?)
            }
            Self::SetExtraCosts(Whom::Unit(unit), costs) => {
                Command::SetExtraCosts(Whom::Unit(rename(unit)?), costs)
            }
            Self::SetExtraCosts(Whom::Team(team), costs) => {
                Command::SetExtraCosts(Whom::Team(team), costs)
            }
            Self::SetLink(from, to, price) => Command::SetLink(from, to, price),
            Self::LimitLink(from, to, team, movement) => {
                Command::LimitLink(from, to, team, movement)
            }
            Self::TeamTurn(team) => Command::TeamTurn(team),
            Self::Forget(team, rival) => Command::Forget(team, rival),
            Self::Follow(unit, path) => Command::Follow(rename(unit)?, path),
            Self::Refund(unit, points) => Command::Refund(rename(unit)?, points),
            Self::SetMeetings(meetings) => Command::SetMeetings(meetings),
            Self::Batch(commands) => Command::Batch(
                commands.into_iter().map(|it| it.renamed(rename)).collect::<Option<_>>()?,
            ),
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Event<U = UnitId> {
    /// `unit` was given an order, which ends at `destination`. With [`Outcome::NoRoute`] that was
    /// a waypoint that it cannot get to, and its order is as it was.
    #[non_exhaustive]
    Ordered { unit: U, destination: Tile, outcome: Outcome },
    /// `unit` went `from` one tile `to` the next, which took `spent` of this turn's points.
    #[non_exhaustive]
    Stepped { unit: U, from: Tile, to: Tile, spent: Points },
    /// `unit` put `spent` more toward entering a tile, and has now `paid` this much of its `cost`.
    #[non_exhaustive]
    Paid { unit: U, toward: Tile, spent: Points, paid: Points, cost: Points },
    /// `unit` finished its order `at` the destination, near its target, or beside the friend who
    /// holds its destination.
    #[non_exhaustive]
    Arrived { unit: U, at: Tile },
    /// `unit` will arrive later than it was going to. A turn reports it once at most.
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
    /// The flags have decided the game. See [`Game::winner`](crate::Game::winner).
    GameOver,
    /// Undo or redo put the units back to another position.
    Restored,
    /// `unit` was moved by force `from` one tile `to` another.
    #[non_exhaustive]
    Placed { unit: U, from: Tile, to: Tile },
    /// In fog: another team's `unit` has come into the sight of the team `by`, `at` a tile.
    #[non_exhaustive]
    Sighted { unit: U, at: Tile, by: String },
    /// In fog: another team's `unit` has gone out of the sight of the team `by`.
    #[non_exhaustive]
    LostFromSight { unit: U, by: String },
    /// In fog: what has been found makes `unit` take another way, on which it is no later, or
    /// makes an explorer turn to other ground. A turn reports it once at most, and not beside a delay.
    #[non_exhaustive]
    Rerouted { unit: U },
    /// `unit` has stopped exploring, as it can reach no unknown ground.
    #[non_exhaustive]
    Explored { unit: U },
    /// `unit` has gone aboard the carrier `at` a tile: see [`Game::carrier`](crate::Game::carrier).
    #[non_exhaustive]
    Boarded { unit: U, at: Tile },
    /// `unit`, of the named `team`, has been removed with the carrier that it was aboard.
    #[non_exhaustive]
    LostWithCarrier { unit: U, team: String },
}

impl Event {
    /// Whether it says that a unit keeps its order, for want of a route to a new waypoint.
    pub(super) fn is_no_route_for(&self, id: UnitId) -> bool {
        matches!(*self, Self::Ordered { unit, outcome: Outcome::NoRoute, .. } if unit == id)
    }
}

impl<U: Clone> Event<U> {
    /// The unit that it tells of, if any.
    pub fn unit(&self) -> Option<U> {
        let mut subject = None;
        self.clone().map_unit(|unit| subject.replace(unit));
        subject
    }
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
            Self::Sighted { unit, at, by } => Event::Sighted { unit: rename(unit)?, at, by },
            Self::LostFromSight { unit, by } => Event::LostFromSight { unit: rename(unit)?, by },
            Self::Rerouted { unit } => Event::Rerouted { unit: rename(unit)? },
            Self::Explored { unit } => Event::Explored { unit: rename(unit)? },
            Self::Boarded { unit, at } => Event::Boarded { unit: rename(unit)?, at },
            Self::LostWithCarrier { unit, team } => {
                Event::LostWithCarrier { unit: rename(unit)?, team }
            }
            Self::GameOver => Event::GameOver,
            Self::Restored => Event::Restored,
            Self::Placed { unit, from, to } => Event::Placed { unit: rename(unit)?, from, to },
        })
    }
}
