//! What a search is told about the unit that moves and the units in its way.

use crate::rules::{Clock, Points, Tile};

/// What other units make of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Free,
    /// It may be crossed, but no turn may end on it.
    Passable,
    Shut,
}

/// What zones of control do to a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ZoneEffect {
    None,
    EndsTurn,
    Shuts,
}

/// Each tile on which somebody bears on a search: its presence, whether it exerts a zone of control,
/// and whether it opens a way into one.
pub(crate) type Standing = Vec<(Tile, Presence, bool, bool)>;

/// Among more units than this, a [`Standing`] takes longer to list than a kept search saves.
pub(crate) const MOST_LISTED: usize = 500;

/// The other units, as one unit sees them.
pub(crate) trait Traffic {
    /// Lets the search leave out every check of other units.
    const NOBODY: bool = false;

    fn presence(&self, tile: Tile) -> Presence;

    fn zone(&self, from: Tile, to: Tile) -> ZoneEffect;

    /// [`Self::zone`], if that is the same wherever the step comes from.
    fn zone_from_anywhere(&self, to: Tile) -> Option<ZoneEffect>;

    /// Whether it is certain that no unit bears on a step to any neighbour of the tile.
    fn is_clear_round(&self, tile: Tile) -> bool;

    /// Equal only for traffic that answers every question alike. `None` if that takes long to list.
    fn standing(&self) -> Option<Standing>;

    /// Whether a way may end on the tile aboard a carrier, whatever its presence.
    fn takes_aboard(&self, _: Tile) -> bool {
        false
    }

    fn is_free(&self, tile: Tile) -> bool {
        self.presence(tile) == Presence::Free
    }
}

/// An empty map.
pub(crate) struct Nobody;

impl Traffic for Nobody {
    const NOBODY: bool = true;

    fn presence(&self, _: Tile) -> Presence {
        Presence::Free
    }

    fn zone(&self, _: Tile, _: Tile) -> ZoneEffect {
        ZoneEffect::None
    }

    fn zone_from_anywhere(&self, _: Tile) -> Option<ZoneEffect> {
        Some(ZoneEffect::None)
    }

    #[inline(always)]
    fn is_clear_round(&self, _: Tile) -> bool {
        true
    }

    fn standing(&self) -> Option<Standing> {
        Some(Vec::new())
    }
}

/// The same units, but with one tile free.
pub(crate) struct Vacated<'a, T>(pub &'a T, pub Tile);

impl<T: Traffic> Traffic for Vacated<'_, T> {
    fn presence(&self, tile: Tile) -> Presence {
        if tile == self.1 { Presence::Free } else { self.0.presence(tile) }
    }

    fn zone(&self, from: Tile, to: Tile) -> ZoneEffect {
        self.0.zone(from, to)
    }

    fn zone_from_anywhere(&self, to: Tile) -> Option<ZoneEffect> {
        self.0.zone_from_anywhere(to)
    }

    fn is_clear_round(&self, tile: Tile) -> bool {
        self.0.is_clear_round(tile)
    }

    fn standing(&self) -> Option<Standing> {
        None
    }
}

impl<T: Traffic> Traffic for &T {
    const NOBODY: bool = T::NOBODY;

    #[inline(always)]
    fn presence(&self, tile: Tile) -> Presence {
        T::presence(self, tile)
    }

    #[inline(always)]
    fn zone(&self, from: Tile, to: Tile) -> ZoneEffect {
        T::zone(self, from, to)
    }

    #[inline(always)]
    fn zone_from_anywhere(&self, to: Tile) -> Option<ZoneEffect> {
        T::zone_from_anywhere(self, to)
    }

    #[inline(always)]
    fn is_clear_round(&self, tile: Tile) -> bool {
        T::is_clear_round(self, tile)
    }

    fn standing(&self) -> Option<Standing> {
        T::standing(self)
    }

    fn takes_aboard(&self, tile: Tile) -> bool {
        T::takes_aboard(self, tile)
    }
}

/// Points paid on earlier turns toward one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Carried {
    pub toward: Tile,
    pub paid: Points,
}

/// Where and when a route begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Start {
    pub at: Tile,
    pub time: Clock,
    pub carried: Option<Carried>,
}

impl Start {
    pub fn fresh(at: Tile) -> Self {
        Self { at, time: Clock::START, carried: None }
    }

    /// What is still to pay for a step begun at `now`. Only a first step can be part paid.
    #[inline]
    pub fn due(&self, now: Clock, to: Tile, cost: Points) -> Points {
        match self.carried {
            Some(Carried { toward, paid })
                if now == self.time && toward == to && !cost.is_turn() =>
            {
                Points(cost.0.saturating_sub(paid.0).max(1))
            }
            _ => cost,
        }
    }
}
