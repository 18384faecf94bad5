//! A standing order: what was asked, and how it is getting on.

use super::{
    ids::UnitId,
    schedule::{Remaining, Schedule},
};
use crate::rules::{Grid, MAX_SIDE, Tile};

/// What held a unit up or ended its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
    /// Extra costs shut a way that the terrain leaves open.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// The schedule leads to the destination. It is a `detour` if the units that it goes round
    /// make it late.
    Promised { detour: bool },
    /// Units allow no route. The schedule closes up to them, or makes way for a friend.
    Blocked(Cause),
    /// Under `Halt`: a unit stands on the way, and the schedule leads up to it.
    Obstructed,
    /// The unit stands still until this many turns have been played, so that a rival can get by.
    GivingWay { until: u64 },
}

/// The rivals that a line keeps clear of. From any other rival onward, the line is a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Avoids {
    /// All, where they stand or were last seen. Every new order begins so.
    #[default]
    All,
    /// All but those that are on the march beyond the horizon.
    Likely,
    /// As `Likely`, but also ignoring rivals that are only remembered, which the unit goes to look
    /// at.
    Seen,
}

/// Which tiles will do for a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Exact,
    /// A tile of its own, among those that a group shares out round the target.
    Shared,
    /// Any within so many steps. The target follows the unit, if there is one.
    Within {
        radius: u32,
        unit: Option<UnitId>,
    },
    /// The tile of this carrier, which the unit boards. The target follows it.
    Board(UnitId),
}

impl Aim {
    /// A radius that covers any map.
    pub const WIDEST: u32 = 2 * MAX_SIDE as u32;
}

/// A waypoint or a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stop {
    pub target: Tile,
    pub aim: Aim,
    /// Whether the unit ends its turn here.
    pub pause: bool,
    /// The tile that planning has chosen for it. The rest is what was asked, and stays.
    pub tile: Tile,
}

impl Stop {
    pub fn at(target: Tile) -> Self {
        Self { target, aim: Aim::Exact, pause: false, tile: target }
    }

    /// Its target, if that is a carrier.
    pub fn boarding_tile(&self) -> Option<Tile> {
        matches!(self.aim, Aim::Board(_)).then_some(self.target)
    }

    /// Whether its tile is only the nearest that the terrain allows.
    pub fn falls_short(&self, grid: &Grid) -> bool {
        match self.aim {
            Aim::Exact | Aim::Board(_) => self.tile != self.target,
            Aim::Shared => false,
            Aim::Within { radius, .. } => grid.distance(self.tile, self.target) > radius,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    /// The waypoints still to pass, and then the destination. It is never empty.
    pub stops: Vec<Stop>,
    pub status: Status,
    pub schedule: Schedule,
    /// The way that an order without a promise would take but for other units. It is empty once
    /// the unit has left it. An order that is about to be planned keeps as much of it as is open.
    pub way: Remaining<Tile>,
    /// Whether `way` is a path that was given step by step. The unit never leaves it, and only
    /// its times are planned.
    pub is_path: bool,
    pub avoids: Avoids,
    pub setbacks: Setbacks,
}

impl Order {
    /// An order that is yet to be planned.
    pub fn new(destination: Stop) -> Self {
        Self {
            stops: vec![destination],
            status: Status::Blocked(Cause::Traffic),
            schedule: Schedule::default(),
            way: Remaining::default(),
            is_path: false,
            avoids: Avoids::All,
            setbacks: Setbacks::default(),
        }
    }

    /// The same order, to be planned again.
    pub fn unplanned(&self) -> Self {
        Self {
            stops: self.stops.clone(),
            avoids: self.avoids.min(Avoids::Likely),
            way: if self.is_path { self.way.clone() } else { Remaining::default() },
            is_path: self.is_path,
            setbacks: self.setbacks,
            ..Self::new(*self.last_stop())
        }
    }

    pub fn last_stop(&self) -> &Stop {
        &self.stops[self.stops.len() - 1]
    }

    pub fn waypoints(&self) -> &[Stop] {
        &self.stops[..self.stops.len() - 1]
    }

    pub fn destination(&self) -> Tile {
        self.last_stop().tile
    }

    pub fn next_stop(&self) -> Tile {
        self.stops[0].tile
    }

    /// The carrier that the unit is to board.
    pub fn carrier(&self) -> Option<UnitId> {
        if let Aim::Board(carrier) = self.last_stop().aim { Some(carrier) } else { None }
    }

    /// The tile on which the order expects that carrier.
    pub fn boarding_tile(&self) -> Option<Tile> {
        self.last_stop().boarding_tile()
    }

    /// Every tile that its stops and its path name.
    pub fn named_tiles(&self) -> impl Iterator<Item = Tile> {
        let path = self.way.iter().copied().filter(|_| self.is_path);
        self.stops.iter().flat_map(|stop| [stop.target, stop.tile]).chain(path)
    }

    pub fn is_promised(&self) -> bool {
        matches!(self.status, Status::Promised { .. })
    }

    pub fn is_blocked(&self) -> bool {
        matches!(self.status, Status::Blocked(_))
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
        if self.waypoints().first().is_some_and(|stop| stop.tile == tile) {
            self.stops.remove(0);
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
