//! A standing order: what was asked, and how it is getting on.

use super::{
    ids::UnitId,
    leg::Leg,
    schedule::{Remaining, Schedule},
};
use crate::rules::Tile;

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
    /// The carrier that the unit is to board has no room for it.
    CarrierFull,
    /// The carrier that the unit is to board is where the unit cannot get to it, or is gone.
    CarrierAway,
    /// The unit depends on its carrier, which has yet to bring it to where it has a way.
    Aboard,
    /// The unit has stopped because it sighted a rival, under `stop_on_sighting`.
    Sighting,
    /// The unit has been moved off the path that it was given.
    OffPath,
}

impl Cause {
    /// Whether the order waits for a carrier, as even a path does.
    pub(crate) fn is_of_a_carrier(self) -> bool {
        matches!(self, Self::CarrierFull | Self::CarrierAway | Self::Aboard)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// The schedule leads to the end of the planned legs. It is a `detour` if the units that it goes round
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

/// A list of legs. It is planned only as far as the first carrier that the unit boards or the first
/// wait for another unit, since that decides where and when the rest begins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Order {
    /// The legs that are still to do. It is never empty.
    pub legs: Vec<Leg>,
    pub status: Status,
    pub schedule: Schedule,
    /// The way that an order without a promise would take but for other units. It is empty once
    /// the unit has left it. An order that is about to be planned keeps as much of it as is open.
    pub way: Remaining<Tile>,
    pub avoids: Avoids,
    pub setbacks: Setbacks,
}

impl Order {
    /// An order of one leg, which is yet to be planned.
    pub fn new(leg: Leg) -> Self {
        Self::of(vec![leg])
    }

    /// The same for several legs. There must be one at least.
    pub fn of(legs: Vec<Leg>) -> Self {
        Self {
            legs,
            status: Status::Blocked(Cause::Traffic),
            schedule: Schedule::default(),
            way: Remaining::default(),
            avoids: Avoids::All,
            setbacks: Setbacks::default(),
        }
    }

    /// The same order, to be planned again.
    pub fn unplanned(&self) -> Self {
        Self {
            avoids: self.avoids.min(Avoids::Likely),
            setbacks: self.setbacks,
            ..Self::of(self.legs.clone())
        }
    }

    /// The legs that the schedule is for.
    pub fn planned_legs(&self) -> &[Leg] {
        let boarding = self.legs.iter().position(|leg| leg.waits || leg.carrier().is_some());
        &self.legs[..boarding.map_or(self.legs.len(), |index| index + 1)]
    }

    /// The legs that follow boarding or waiting.
    pub fn later_legs(&self) -> &[Leg] {
        &self.legs[self.planned_legs().len()..]
    }

    /// Whether some of it can be planned only once a carrier has taken the unit somewhere.
    pub fn depends_on_carrier(&self) -> bool {
        self.status == Status::Blocked(Cause::Aboard) || !self.later_legs().is_empty()
    }

    /// Whether the unit has yet to wait for others in a crossing.
    pub fn is_crossing(&self) -> bool {
        self.legs.iter().any(|leg| leg.waits)
    }

    /// Whether any of its legs leads aboard this carrier.
    pub fn leads_aboard(&self, carrier: UnitId) -> bool {
        self.legs.iter().any(|leg| leg.carrier() == Some(carrier))
    }

    /// For a carrier: the tile on which it is to wait for its passengers.
    pub fn berth(&self) -> Option<Tile> {
        let is_passengers = self.legs.iter().any(|leg| leg.carrier().is_some());
        self.legs.iter().find(|leg| leg.waits && !is_passengers).map(|leg| leg.end)
    }

    /// The last of the [`Self::planned_legs`].
    pub fn end_leg(&self) -> &Leg {
        &self.legs[self.planned_legs().len() - 1]
    }

    /// The tile on which a promised schedule ends.
    pub fn end(&self) -> Tile {
        self.end_leg().end
    }

    /// The tile on which the whole order ends.
    pub fn destination(&self) -> Tile {
        self.legs[self.legs.len() - 1].end
    }

    /// The ends of the other legs, but for those on which it only waits in a crossing.
    pub fn waypoints(&self) -> impl Iterator<Item = Tile> {
        self.legs[..self.legs.len() - 1].iter().filter(|leg| !leg.waits).map(|leg| leg.end)
    }

    /// The tile on which the leg that the unit is on ends.
    pub fn next_end(&self) -> Tile {
        self.legs[0].end
    }

    /// The steps that the unit must make next, if the leg that it is on is a path.
    pub fn path(&self) -> Option<&[Tile]> {
        self.legs[0].path()
    }

    /// The carrier that the schedule leads aboard, and the tile on which it expects that.
    pub fn boards(&self) -> Option<(UnitId, Tile)> {
        let leg = self.end_leg();
        Some((leg.carrier()?, leg.target))
    }

    /// Every tile that its legs name.
    pub fn named_tiles(&self) -> impl Iterator<Item = Tile> {
        let steps = self.legs.iter().filter_map(Leg::path).flatten().copied();
        self.legs.iter().flat_map(|leg| [leg.target, leg.end]).chain(steps)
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

    /// Notes that the unit has entered a tile. Returns the leg that this ends, if another is planned
    /// after it.
    pub fn enter(&mut self, tile: Tile) -> Option<Leg> {
        let is_done = self.legs[0].enter(tile) && self.planned_legs().len() > 1;
        match self.way.first() {
            Some(&next) if next == tile => self.way.skip(1),
            Some(_) => self.way = Remaining::default(),
            None => {}
        }
        self.setbacks.is_recent = false;
        is_done.then(|| self.legs.remove(0))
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
