//! One part of an order: where it leads, and how the unit may get there.

use super::{ids::UnitId, schedule::Remaining};
use crate::rules::{Grid, MAX_SIDE, Tile};

/// Which ways and which tiles will do for a leg.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Aim {
    /// Any way to the target.
    Exact,
    /// Any way to a tile of its own, among those that a group shares out round the target.
    Shared,
    /// Any way to within so many steps of the target, which follows the unit if there is one.
    Within { radius: u32, unit: Option<UnitId> },
    /// Only these steps, of which the last may lead `onto` a carrier.
    Path { steps: Remaining<Tile>, onto: Option<UnitId> },
    /// Any way aboard this carrier, which the target follows.
    Board(UnitId),
}

impl Aim {
    /// A radius that covers any map.
    pub const WIDEST: u32 = 2 * MAX_SIDE as u32;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leg {
    pub target: Tile,
    pub aim: Aim,
    /// Whether the unit ends its turn where the leg ends.
    pub pause: bool,
    /// Whether the leg is part of a crossing, and the next begins only when the others are ready: a
    /// carrier waits for its passengers, and they for it to come and then to arrive.
    pub waits: bool,
    /// The tile that planning has chosen for it to end on. The rest is what was asked, and stays.
    pub end: Tile,
}

impl Leg {
    pub fn new(target: Tile, aim: Aim) -> Self {
        Self { target, aim, pause: false, waits: false, end: target }
    }

    pub fn to(target: Tile) -> Self {
        Self::new(target, Aim::Exact)
    }

    pub fn and_wait(self) -> Self {
        Self { waits: true, ..self }
    }

    /// The carrier that the unit is aboard when the leg is done.
    pub fn carrier(&self) -> Option<UnitId> {
        match self.aim {
            Aim::Board(carrier) => Some(carrier),
            Aim::Path { onto, .. } => onto,
            Aim::Exact | Aim::Shared | Aim::Within { .. } => None,
        }
    }

    /// The steps that are still to be made, if they were given.
    pub fn path(&self) -> Option<&[Tile]> {
        if let Aim::Path { steps, .. } = &self.aim { Some(steps) } else { None }
    }

    /// How many steps from the target it may end.
    pub fn radius(&self) -> u32 {
        if let Aim::Within { radius, .. } = self.aim { radius } else { 0 }
    }

    /// Whether its end is only the nearest tile that the terrain allows.
    pub fn falls_short(&self, grid: &Grid) -> bool {
        self.aim != Aim::Shared && grid.distance(self.end, self.target) > self.radius()
    }

    /// Notes that the unit has entered a tile, and says whether that ends the leg.
    pub(super) fn enter(&mut self, tile: Tile) -> bool {
        let Aim::Path { steps, .. } = &mut self.aim else { return tile == self.end };
        if steps.first() == Some(&tile) {
            steps.skip(1);
        }
        steps.is_empty()
    }
}
