//! The rules that a scenario chooses between.

use serde::Deserialize;

/// A choice for each movement rule. Start from the default and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    /// What happens when the next step costs more than is left.
    pub shortfall: Shortfall,
    /// What a diagonal step costs on [`Square8`](crate::Layout::Square8).
    pub diagonal: Diagonal,
    /// Whether a diagonal may pass a tile that the unit cannot enter. On by default.
    pub cut_corners: bool,
    /// Whom a unit may pass through and end a turn on.
    pub other_units: OtherUnits,
    /// Whether the tiles next to a rival hinder a unit. Off by default.
    pub zone_of_control: bool,
    /// How they do.
    pub zones: Zones,
    /// What a unit does when others have moved into its way.
    pub when_blocked: WhenBlocked,
    /// What becomes of an order that the terrain makes impossible.
    pub unreachable: Unreachable,
    /// Whether a team knows only what it has seen: see [`Game::view`](crate::Game::view). Off by default.
    pub fog: bool,
    /// In fog: whether all the ground is known, and only units are hidden. Off by default.
    pub map_known: bool,
    /// In fog: whether a unit that sights a rival stops, and keeps its points and its order. Off by default.
    pub stop_on_sighting: bool,
    /// Whether a game of several teams ends as soon as one is certain of the most flags. Off by default.
    pub end_when_certain: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            shortfall: Shortfall::Enter,
            diagonal: Diagonal::One,
            cut_corners: true,
            other_units: OtherUnits::PassFriends,
            zone_of_control: false,
            when_blocked: WhenBlocked::Reroute,
            unreachable: Unreachable::Cancel,
            fog: false,
            map_known: false,
            stop_on_sighting: false,
            end_when_certain: false,
            zones: Zones::StopOnEntry,
        }
    }
}

/// What happens when the next step costs more than is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Shortfall {
    /// The unit enters anyway and has nothing left. The default.
    Enter,
    /// The unit pays what it has toward the step, and the rest on later turns.
    Carry,
    /// The unit waits for next turn's points. A step dearer than its speed is impossible.
    Wait,
}

/// What a diagonal step costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Diagonal {
    /// The same as a straight step. The default.
    One,
    /// The tile's cost times √2.
    Euclidean,
}

/// Whom a unit may pass through. Only the last two let it end a turn on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum OtherUnits {
    /// Its own team. The default.
    PassFriends,
    /// Anybody.
    PassAll,
    /// Nobody.
    Block,
    /// Every tile counts as free.
    Stack,
    /// It stacks with friends, and never passes a rival.
    StackFriends,
}

/// What a zone of control does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Zones {
    /// A step into it ends the turn. The default.
    StopOnEntry,
    /// A step from beside a rival to beside the same rival ends the turn.
    StopAlongside,
    /// There is no step from one tile of a zone to another, unless a friend with no order stands there.
    NoStepBetween,
}

/// What a unit does when others have moved into its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum WhenBlocked {
    /// It takes the way that is now the fastest. The default.
    Reroute,
    /// It keeps to its route, and drops the order at the obstacle.
    Halt,
}

/// What becomes of an order that the terrain makes impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Unreachable {
    /// It is cleared. The default.
    Cancel,
    /// It gets the nearest tile that can be reached as its destination.
    Approach,
}
