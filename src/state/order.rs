//! A standing order: where it leads, and how it is getting on.

use super::{
    schedule::{Remaining, Schedule},
    unit::UnitId,
};
use crate::rules::{MAX_SIDE, Tile};

/// What held a unit up or ended its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The terrain allows no route.
    Terrain,
    /// A unit stands on the destination, or a friend is bound for it.
    DestinationTaken,
    /// Units stand in the way.
    UnitsInTheWay,
    /// Friends on the march need the way.
    Traffic,
    /// Ground that has come out of the fog is worse than was assumed.
    Discovery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// The schedule leads to the destination. Unless other units have `hindered` it, their
    /// leaving cannot make it faster.
    Promised { hindered: bool },
    /// Units allow no route. The schedule closes up to them, or makes way for a friend.
    Blocked(Cause),
    /// Under `Halt`: a unit stands on the way, and the schedule leads up to it.
    Obstructed,
    /// The unit gives a tile toward which it has carried points one turn to clear.
    Waiting,
    /// The unit stands still until this many turns have been played, so that a rival can get by.
    GivingWay { until: u64 },
}

/// The ground on which an order may end. Its destination is the tile there that is reached soonest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Near {
    pub centre: Tile,
    pub radius: u32,
    /// The unit that the centre follows.
    pub unit: Option<UnitId>,
}

impl Near {
    /// A radius that covers any map.
    pub const WIDEST: u32 = 2 * MAX_SIDE as u32;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    pub near: Option<Near>,
    pub waypoints: Vec<Tile>,
    pub destination: Tile,
    pub status: Status,
    pub schedule: Schedule,
    /// The way that the unit would take but for the units that its schedule goes round or stops
    /// at. It is empty once the unit has left it.
    pub way: Remaining<Tile>,
    pub setbacks: Setbacks,
}

impl Order {
    /// An order with nothing scheduled. `stops` are the waypoints and then the destination.
    pub fn new(stops: &[Tile], status: Status) -> Option<Self> {
        let (&destination, waypoints) = stops.split_last()?;
        let (near, schedule, way, setbacks) = Default::default();
        Some(Self {
            near,
            waypoints: waypoints.to_vec(),
            destination,
            status,
            schedule,
            way,
            setbacks,
        })
    }

    pub fn stops(&self) -> Vec<Tile> {
        self.waypoints.iter().copied().chain([self.destination]).collect()
    }

    pub fn next_stop(&self) -> Tile {
        self.waypoints.first().copied().unwrap_or(self.destination)
    }

    pub fn is_promised(&self) -> bool {
        matches!(self.status, Status::Promised { .. })
    }

    /// The turn in which it will be done, if that is promised.
    pub fn due(&self, turns_played: u64) -> Option<u64> {
        self.is_promised().then(|| self.schedule.last_turn().unwrap_or(turns_played))
    }

    /// Puts everything off, for a turn that the unit's team sits out.
    pub fn postpone(&mut self) {
        self.schedule.postpone();
        if let Status::GivingWay { until } = &mut self.status {
            *until += 1;
        }
    }

    /// Notes that the unit has entered a tile.
    pub fn enter(&mut self, tile: Tile) {
        if self.waypoints.first() == Some(&tile) {
            self.waypoints.remove(0);
        }
        match self.way.first() {
            Some(&next) if next == tile => self.way.skip(1),
            Some(_) => self.way = Remaining::default(),
            None => {}
        }
        self.setbacks.is_recent = false;
    }
}

/// Notices, by Brent's method, a unit that rivals turn back on the same tile again and again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Setbacks {
    pub count: u32,
    /// Where the unit stood when the count was last a power of two.
    pub mark: Tile,
    /// Whether it has yet to move since the last one.
    pub is_recent: bool,
}

impl Setbacks {
    /// Counts a setback, and says whether the unit has gone round in a circle.
    pub fn add(&mut self, at: Tile) -> bool {
        if std::mem::replace(&mut self.is_recent, true) {
            return false;
        }
        let circled = self.count > 0 && at == self.mark;
        self.count = self.count.saturating_add(1);
        if self.count.is_power_of_two() {
            self.mark = at;
        }
        circled
    }
}
