//! The units that one unit's way must pass or go round, whenever it gets there.

use std::{cell::Cell, rc::Rc};

use rustc_hash::FxHashSet;

use super::{
    planner::Planner,
    view::{Exceptions, Rival},
};
use crate::{
    routing::{MOST_LISTED, Presence, Standing, Traffic, ZoneEffect},
    rules::{Tile, Zones},
    state::{Avoids, Meeting, Order, Unit, UnitId},
};

/// The friends who count as obstacles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    /// Only allies of other teams.
    Allies,
    /// Friends who will not make way: they have no order, and the computer gives them none.
    Idle,
    /// Friends with no move scheduled.
    Standing,
}

pub(crate) struct Obstacles<'a> {
    planner: &'a Planner<'a>,
    me: UnitId,
    unit: &'a Unit,
    counted: Counted,
    has_zones: bool,
    exceptions: Exceptions,
    /// The latest answers of [`Self::exerts_zone`], which each neighbour of a rival asks for again.
    zones_seen: [Cell<Option<(Tile, bool)>>; 32],
    /// The tile of the carrier that the unit is to board, if that is there and has room.
    pub(super) boards: Option<Tile>,
    pub(super) allies_stand: bool,
    /// The only tiles on which a marching rival counts. `None` if it counts on any.
    horizon: Option<Rc<FxHashSet<Tile>>>,
    /// A rival that was last seen before this turn does not count.
    looks_before: u64,
}

impl Planner<'_> {
    /// Every rival, and the `counted` friends.
    pub fn obstacles(&self, me: UnitId, counted: Counted) -> Obstacles<'_> {
        Obstacles {
            planner: self,
            me,
            counted,
            unit: &self.view.friend(me).unit,
            has_zones: self.view.has_zones(),
            exceptions: Exceptions::default(),
            zones_seen: Default::default(),
            boards: None,
            allies_stand: self.allies_stand || counted == Counted::Allies,
            horizon: None,
            looks_before: 0,
        }
    }
}

impl Obstacles<'_> {
    /// Leaves out the rivals that an order need not avoid, and lets it end aboard its carrier.
    pub(super) fn for_order(self, order: &Order) -> Self {
        let looks_before = self.planner.looks_before(self.me);
        self.avoiding(order.avoids, looks_before).boarding(order)
    }

    /// Leaves out the rivals that need not be avoided, by a unit that would go to look at those last
    /// seen before a turn.
    pub(super) fn avoiding(mut self, avoids: Avoids, looks_before: u64) -> Self {
        if avoids >= Avoids::Likely {
            self.horizon = Some(self.planner.within_horizon(self.me));
        }
        if avoids == Avoids::Seen {
            self.looks_before = looks_before;
        }
        self
    }

    /// Only lets an order end aboard its carrier.
    pub(super) fn boarding(self, order: &Order) -> Self {
        let has_place = |_: &_| self.planner.why_not_board(self.me, order.end_leg()).is_none();
        Self { boards: order.boards().filter(has_place).map(|(_, tile)| tile), ..self }
    }

    pub(super) fn may_end_on(&self, tile: Tile) -> bool {
        self.is_free(tile) || self.takes_aboard(tile)
    }

    /// Leaves out every rival that may have gone by the time the unit gets there.
    pub(super) fn lasting(self) -> Self {
        let looks_before = self.planner.looks_before(self.me);
        Self { horizon: Some(Rc::default()), looks_before, ..self }
    }

    #[inline]
    fn counts_rival(&self, rival: &Rival) -> bool {
        if rival.last_seen.is_some_and(|turn| turn < self.looks_before) {
            return false;
        }
        let Some(horizon) = &self.horizon else { return true };
        horizon.contains(&rival.unit.at) || !self.planner.view.is_marching(rival.id)
    }

    /// Whether a rival that counts is on the tile, and meets the unit in such a way.
    #[inline]
    fn has_rival(&self, tile: Tile, is_such: impl Fn(Meeting) -> bool) -> bool {
        let view = self.planner.view;
        view.has_rival_who(tile, |rival| {
            is_such(view.meeting(self.unit, &rival, &self.exceptions)) && self.counts_rival(&rival)
        })
    }

    pub(super) fn may_share_with_rivals(&self, tile: Tile) -> bool {
        !self.has_rival(tile, |meeting| !meeting.stop)
    }

    fn exerts_zone(&self, tile: Tile) -> bool {
        let slot = &self.zones_seen[(tile.x + 7 * tile.y) as usize % self.zones_seen.len()];
        let known = slot.get().filter(|&(seen, _)| seen == tile);
        let answer = known.unwrap_or_else(|| (tile, self.has_rival(tile, |meeting| meeting.zone)));
        slot.set(Some(answer));
        answer.1
    }

    /// What the others make of a tile for a unit that comes from elsewhere.
    #[inline]
    pub(super) fn presence_on_entering(&self, tile: Tile) -> Presence {
        if self.planner.view.has_anybody(tile) {
            self.presence_of_units(tile)
        } else {
            Presence::Free
        }
    }

    #[inline(never)]
    fn presence_of_units(&self, tile: Tile) -> Presence {
        let view = self.planner.view;
        let friends = view.rules().among_friends();
        let by_friend = match () {
            () if view.has_carriers() && !view.has_footing(self.me, tile) => Presence::Shut,
            () if friends.stop || !self.has_friend(tile) => Presence::Free,
            () if friends.pass => Presence::Passable,
            () => Presence::Shut,
        };
        let by_rival = match () {
            () if self.may_share_with_rivals(tile) => Presence::Free,
            () if !self.has_rival(tile, |meeting| !meeting.pass) => Presence::Passable,
            () => Presence::Shut,
        };
        by_friend.max(by_rival)
    }

    /// Whether the tile is in a zone of control that the unit must heed.
    #[inline]
    pub fn in_zone(&self, tile: Tile) -> bool {
        self.has_zones && self.planner.view.occupied_beside(tile).any(|near| self.exerts_zone(near))
    }

    fn counts(&self, friend: UnitId) -> bool {
        let planner = self.planner;
        let view = self.planner.view;
        match self.counted {
            _ if friend == self.me => false,
            _ if self.allies_stand && !view.are_teammates(self.me, friend) => true,
            Counted::Allies => false,
            Counted::Idle => {
                planner.is_idle(friend) && !(view.is_computer(friend) && view.is_computer(self.me))
            }
            Counted::Standing => planner.is_standing(friend),
        }
    }

    /// Whether a friend is there who can be relied on to stay, and so opens a way into a zone.
    fn has_idle_friend(&self, tile: Tile) -> bool {
        let planner = self.planner;
        let view = self.planner.view;
        view.friends_at(tile).any(|id| id != self.me && planner.is_idle(id))
    }

    fn has_friend(&self, tile: Tile) -> bool {
        self.planner.view.friend_at(self.me, tile).is_some_and(|friend| self.counts(friend))
    }
}

impl Traffic for Obstacles<'_> {
    /// The unit may always stay where it is, even if a carrier or a rival shares the tile.
    #[inline]
    fn presence(&self, tile: Tile) -> Presence {
        if tile == self.unit.at { Presence::Free } else { self.presence_on_entering(tile) }
    }

    fn takes_aboard(&self, tile: Tile) -> bool {
        self.boards == Some(tile) && (tile == self.unit.at || self.may_share_with_rivals(tile))
    }

    #[inline(always)]
    fn is_clear_round(&self, tile: Tile) -> bool {
        self.planner.view.is_quiet(tile)
    }

    #[inline]
    fn zone(&self, from: Tile, to: Tile) -> ZoneEffect {
        let view = self.planner.view;
        if !self.in_zone(to) {
            return ZoneEffect::None;
        }
        let is_beside_both = |tile| view.grid().distance(tile, from) == 1 && self.exerts_zone(tile);
        match view.rules().zones {
            Zones::StopOnEntry => ZoneEffect::EndsTurn,
            Zones::StopAlongside if view.occupied_beside(to).any(is_beside_both) => {
                ZoneEffect::EndsTurn
            }
            Zones::NoStepBetween if self.in_zone(from) && !self.has_idle_friend(to) => {
                ZoneEffect::Shuts
            }
            Zones::StopAlongside | Zones::NoStepBetween => ZoneEffect::None,
        }
    }

    #[inline]
    fn zone_from_anywhere(&self, to: Tile) -> Option<ZoneEffect> {
        if !self.in_zone(to) {
            return Some(ZoneEffect::None);
        }
        (self.planner.view.rules().zones == Zones::StopOnEntry).then_some(ZoneEffect::EndsTurn)
    }

    fn standing(&self) -> Option<Standing> {
        let occupied = self.planner.view.occupied(MOST_LISTED)?;
        let bearing = |tile| {
            let exerts_zone = self.has_zones && self.exerts_zone(tile);
            (tile, self.presence(tile), exerts_zone, self.has_zones && self.has_idle_friend(tile))
        };
        Some(occupied.map(bearing).collect())
    }
}
