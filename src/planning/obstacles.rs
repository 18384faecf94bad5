//! The units that one unit's way must pass or go round, whenever it gets there.

use super::{draft::Draft, tuning::MOST_LISTED};
use crate::{
    routing::{Presence, Standing, Traffic, ZoneEffect},
    rules::{OtherUnits, Tile, Zones},
    state::UnitId,
};

/// The friends who count as obstacles. Rivals always do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    /// Those of other teams.
    Allies,
    /// Those who will not make way: they have no order, and the computer gives them none.
    Idle,
    /// Those with no move scheduled.
    Standing,
    /// Those too who will come to a stand, on the tile where they will.
    Arriving,
}

pub(crate) struct Obstacles<'a> {
    draft: &'a Draft<'a>,
    me: UnitId,
    counted: Counted,
    heeds_zones: bool,
    pub(super) allies_stand: bool,
}

impl Draft<'_> {
    pub fn obstacles(&self, me: UnitId, counted: Counted) -> Obstacles<'_> {
        let allies_stand = self.allies_stand || counted == Counted::Allies;
        Obstacles { draft: self, me, counted, heeds_zones: self.view.heeds_zones(me), allies_stand }
    }
}

impl Obstacles<'_> {
    fn counts(&self, friend: UnitId) -> bool {
        let (draft, view) = (self.draft, self.draft.view);
        match self.counted {
            _ if friend == self.me => false,
            _ if self.allies_stand && !view.are_teammates(self.me, friend) => true,
            Counted::Allies => false,
            Counted::Idle => {
                draft.is_idle(friend)
                    && !(view.is_computer(friend) && view.are_teammates(self.me, friend))
            }
            Counted::Standing | Counted::Arriving => draft.is_standing(friend),
        }
    }

    /// Whether a friend is there who can be relied on to stay, and so opens a way into a zone.
    fn has_idle_friend(&self, tile: Tile) -> bool {
        let (draft, view) = (self.draft, self.draft.view);
        view.friends_at(tile).any(|id| id != self.me && draft.is_idle(id))
    }

    fn has_friend(&self, tile: Tile) -> bool {
        let is_bound_for =
            || tile != self.draft.at(self.me) && self.draft.bound_for(self.me, tile).is_some();
        self.draft.view.friend_at(self.me, tile).is_some_and(|friend| self.counts(friend))
            || self.counted == Counted::Arriving && is_bound_for()
    }
}

impl Traffic for Obstacles<'_> {
    #[inline]
    fn presence(&self, tile: Tile) -> Presence {
        let is_rival = self.draft.view.has_rival(tile);
        if !is_rival && !self.has_friend(tile) {
            return Presence::Free;
        }
        match self.draft.view.rules().other_units {
            OtherUnits::Stack => Presence::Free,
            OtherUnits::PassAll => Presence::Passable,
            OtherUnits::PassFriends if !is_rival => Presence::Passable,
            OtherUnits::StackFriends if !is_rival => Presence::Free,
            OtherUnits::PassFriends | OtherUnits::StackFriends | OtherUnits::Block => {
                Presence::Shut
            }
        }
    }

    #[inline(always)]
    fn is_clear_round(&self, tile: Tile) -> bool {
        self.counted != Counted::Arriving && self.draft.view.is_quiet(tile)
    }

    #[inline]
    fn zone(&self, from: Tile, to: Tile) -> ZoneEffect {
        let view = self.draft.view;
        if !(self.heeds_zones && view.is_beside_zone_holder(to)) {
            return ZoneEffect::None;
        }
        let is_beside_both = |tile| view.grid().distance(tile, from) == 1 && view.exerts_zone(tile);
        match view.rules().zones {
            Zones::StopOnEntry => ZoneEffect::EndsTurn,
            Zones::StopAlongside if view.grid().neighbours(to).any(is_beside_both) => {
                ZoneEffect::EndsTurn
            }
            Zones::NoStepBetween
                if view.is_beside_zone_holder(from) && !self.has_idle_friend(to) =>
            {
                ZoneEffect::Shuts
            }
            Zones::StopAlongside | Zones::NoStepBetween => ZoneEffect::None,
        }
    }

    fn standing(&self) -> Option<Standing> {
        if self.counted == Counted::Arriving {
            return None;
        }
        let (view, occupied) = (self.draft.view, self.draft.view.occupied(MOST_LISTED)?);
        let bearing = |tile| {
            let exerts_zone = self.heeds_zones && view.exerts_zone(tile);
            (tile, self.presence(tile), exerts_zone, self.heeds_zones && self.has_idle_friend(tile))
        };
        Some(occupied.map(bearing).collect())
    }
}
