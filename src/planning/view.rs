//! What one alliance knows of the board.

use std::{cell::RefCell, collections::BTreeSet, sync::Arc};

use crate::{
    routing::Router,
    rules::{Grid, Map, Points, Rules, Tile},
    state::{Aim, Crowd, Leg, Meeting, Mover, Reservations, Room, State, TeamId, Unit, UnitId},
};

/// A rival on a tile.
pub(super) struct Rival<'a> {
    pub id: UnitId,
    pub team: TeamId,
    pub unit: &'a Unit,
    /// For one that is only remembered: the turns that had been played when it was last seen.
    pub last_seen: Option<u64>,
}

/// The exceptions that have been looked up for one unit: for each team and layer that it has met, the
/// place among the game's meetings of the one that holds.
#[derive(Default)]
pub(super) struct Exceptions(RefCell<Vec<(TeamId, Arc<str>, Option<usize>)>>);

/// The map, the friends and their orders, and where the rivals stand. Never their orders.
/// In fog the map is the one that is remembered, and rivals stand where they were last seen.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    state: &'a State,
    alliance: TeamId,
    map: &'a Map,
    crowd: &'a Crowd,
}

impl<'a> View<'a> {
    pub fn new(state: &'a State, team: TeamId) -> Self {
        let known = state.knowledge(team).map(|it| (&*it.map, &it.crowd));
        let (map, crowd) = known.unwrap_or((&state.map, &state.crowd));
        Self { state, alliance: state.alliance(team), map, crowd }
    }

    /// The board as it is, whatever the team knows. It is for playing moves, and never for planning.
    pub fn without_fog(state: &'a State, team: TeamId) -> Self {
        Self { state, alliance: state.alliance(team), map: &state.map, crowd: &state.crowd }
    }

    pub fn map(&self) -> &'a Map {
        self.map
    }

    pub(super) fn grid(&self) -> &'a Grid {
        self.map.grid()
    }

    pub fn rules(&self) -> &'a Rules {
        &self.state.rules
    }

    pub(super) fn free_flags(&self) -> impl Iterator<Item = Tile> + use<'a> {
        self.state.free_flags()
    }

    pub(super) fn has_flag(&self, tile: Tile) -> bool {
        self.state.flagged.contains(&tile)
    }

    pub fn turns_played(&self) -> u64 {
        self.state.position.turns_played
    }

    /// Whether there is only one unit on the map.
    pub(super) fn is_deserted(&self) -> bool {
        !self.state.has_carriers()
            && self.crowd.tile_count() == 1
            && self.crowd.tiles().all(|at| self.crowd.at(at).len() == 1)
    }

    pub(super) fn units(&self, team: TeamId) -> &'a BTreeSet<UnitId> {
        &self.state.teams[team.0].units
    }

    /// The friends who have an order.
    pub fn ordered(&self) -> &'a BTreeSet<UnitId> {
        &self.state.teams[self.alliance.0].ordered
    }

    /// Those of them that are promised nothing, or have no move scheduled.
    pub(super) fn waiting(&self) -> &'a BTreeSet<UnitId> {
        &self.state.teams[self.alliance.0].waiting
    }

    pub(super) fn reservations(&self) -> &'a Reservations {
        &self.state.teams[self.alliance.0].reservations
    }

    #[inline]
    pub fn friend(&self, id: UnitId) -> &'a Mover {
        let mover = self.state.mover(id);
        debug_assert_eq!(self.state.alliance(mover.team), self.alliance);
        mover
    }

    pub(super) fn is_computer(&self, id: UnitId) -> bool {
        self.state.teams[self.friend(id).team.0].computer
    }

    pub(super) fn are_teammates(&self, a: UnitId, b: UnitId) -> bool {
        self.friend(a).team == self.friend(b).team
    }

    pub fn router(&self, id: UnitId) -> Router<'a> {
        self.state.router(id)
    }

    pub fn router_at_speed(&self, id: UnitId, speed: Points) -> Router<'a> {
        self.state.router_at_speed(id, speed)
    }

    /// The friends who stand on a tile.
    #[inline]
    pub(super) fn friends_at(&self, tile: Tile) -> impl Iterator<Item = UnitId> {
        self.crowd.at(tile).iter().copied().filter(|&id| !self.is_rival(self.state.mover(id).team))
    }

    /// The friend on a tile who takes up the room that `me` would. Where units stack it does not
    /// matter which.
    #[inline]
    pub(super) fn friend_at(&self, me: UnitId, tile: Tile) -> Option<UnitId> {
        self.friends_at(tile).find(|&id| self.friend(id).layer == self.friend(me).layer)
    }

    #[inline]
    fn is_rival(&self, team: TeamId) -> bool {
        self.state.alliance(team) != self.alliance
    }

    /// Whether a rival that `counts` stands on the tile, or is remembered there.
    #[inline]
    pub(super) fn has_rival_who(&self, tile: Tile, counts: impl Fn(Rival) -> bool) -> bool {
        if !self.crowd.is_occupied(tile) {
            return false;
        }
        let in_sight = |&id: &UnitId| {
            let mover = self.state.mover(id);
            self.is_rival(mover.team)
                && counts(Rival { id, team: mover.team, unit: &mover.unit, last_seen: None })
        };
        let remembered = |&id: &UnitId| {
            let seen = &self.crowd.remembered()[&id];
            let last_seen = Some(seen.turn);
            self.is_rival(seen.team)
                && counts(Rival { id, team: seen.team, unit: &seen.unit, last_seen })
        };
        self.crowd.at(tile).iter().any(in_sight)
            || !self.crowd.remembered().is_empty()
                && self.crowd.remembered_at(tile).iter().any(remembered)
    }

    #[inline]
    pub(super) fn has_rival(&self, tile: Tile) -> bool {
        self.has_rival_who(tile, |_| true)
    }

    pub(super) fn is_marching(&self, rival: UnitId) -> bool {
        self.state.position.marching.contains_key(&(self.state.witness(self.alliance), rival))
    }

    pub(super) fn remembers_rival_from_before(&self, turn: u64) -> bool {
        self.crowd.remembered().values().any(|seen| seen.turn < turn)
    }

    /// Whether a unit that passes the tile cannot stop on it, since another is there now.
    pub fn is_occupied(&self, me: UnitId, tile: Tile) -> bool {
        let has_rival = self.has_rival_who(tile, |rival| {
            !self.state.meeting(&self.friend(me).unit, rival.unit, false).stop
        });
        has_rival || !self.rules().among_friends().stop && self.friend_at(me, tile).is_some()
    }

    /// What a unit may do about a rival. The `exceptions` are that unit's own.
    #[inline]
    pub(super) fn meeting(&self, me: &Unit, rival: &Rival, exceptions: &Exceptions) -> Meeting {
        let state = self.state;
        if state.position.meetings.is_empty() {
            return state.meeting_under(None, me, rival.unit);
        }
        let layer = &rival.unit.layer;
        let mut known = exceptions.0.borrow_mut();
        let found = known
            .iter()
            .find(|it| {
                it.0 == rival.team && (layer.is_empty() && it.1.is_empty() || it.1 == *layer)
            })
            .map(|it| it.2);
        let exception = found.unwrap_or_else(|| {
            let exception = state.exception(me, rival.unit);
            known.push((rival.team, layer.clone(), exception));
            exception
        });
        state.meeting_under(exception, me, rival.unit)
    }

    /// Whether any unit stands on a tile, or is remembered there.
    #[inline]
    pub(super) fn has_anybody(&self, tile: Tile) -> bool {
        self.crowd.is_occupied(tile)
    }

    #[inline]
    pub(super) fn occupied_beside(&self, tile: Tile) -> impl Iterator<Item = Tile> + use<'a> {
        self.crowd.occupied_beside(tile)
    }

    pub(super) fn has_carriers(&self) -> bool {
        self.state.has_carriers()
    }

    pub(super) fn carriers_for(
        &self,
        unit: UnitId,
        tile: Tile,
    ) -> impl Iterator<Item = UnitId> + use<'a> {
        self.state.carriers_for(unit, tile)
    }

    pub(super) fn room_aboard(&self, carrier: UnitId, promised: usize, unit: UnitId) -> Room {
        self.state.room_aboard(carrier, promised, unit)
    }

    /// Whether a carrier takes a unit's kind, with room or without.
    pub(super) fn may_carry(&self, carrier: UnitId, unit: UnitId) -> bool {
        self.room_aboard(carrier, 0, unit) != Room::Unfit
    }

    pub(super) fn has_room_for(&self, carrier: UnitId, unit: UnitId) -> bool {
        self.room_aboard(carrier, 0, unit) == Room::Free
    }

    pub(super) fn cargo(&self, carrier: UnitId) -> &'a [UnitId] {
        self.state.cargo(carrier)
    }

    pub(super) fn boarders(&self, carrier: UnitId) -> &'a [UnitId] {
        self.state.boarders(carrier)
    }

    pub(super) fn outermost(&self, unit: UnitId) -> UnitId {
        self.state.outermost(unit)
    }

    /// Whether a unit can be on a tile's ground without a carrier.
    pub(super) fn has_footing(&self, unit: UnitId, tile: Tile) -> bool {
        self.map.terrain().tile_cost(self.friend(unit).movement, self.map.id_at(tile)).is_some()
    }

    /// Where the target of a unit's leg is now. That of a leg which follows nobody in sight stays.
    pub(super) fn target(&self, unit: UnitId, leg: &Leg) -> Tile {
        let followed = match leg.aim {
            Aim::Within { unit, .. } => unit.filter(|&id| self.state.sees(self.alliance, id)),
            Aim::Board(carrier) => {
                Some(carrier).filter(|&id| self.room_aboard(id, 0, unit) != Room::Unfit)
            }
            Aim::Exact | Aim::Shared | Aim::Path { .. } => None,
        };
        followed.map_or(leg.target, |id| self.state.mover(id).unit.at)
    }

    /// Whether no unit bears on a step from the tile.
    #[inline(always)]
    pub(super) fn is_quiet(&self, tile: Tile) -> bool {
        self.crowd.is_quiet(tile)
    }

    /// The tiles that have a unit, unless there are more than `most`.
    pub(super) fn occupied(&self, most: usize) -> Option<impl Iterator<Item = Tile> + use<'a>> {
        (self.crowd.tile_count() <= most).then(|| self.crowd.tiles())
    }

    pub(super) fn has_zones(&self) -> bool {
        self.state.has_zones()
    }
}
