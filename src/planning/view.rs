//! What one alliance knows of the board.

use std::collections::BTreeSet;

use crate::{
    routing::Router,
    rules::{Grid, Map, Rules, Tile},
    state::{Aim, Crowd, Flag, Mover, Reservations, State, Stop, TeamId, UnitId},
};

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

    pub fn map(&self) -> &'a Map {
        self.map
    }

    pub(super) fn grid(&self) -> &'a Grid {
        self.map.grid()
    }

    pub(super) fn rules(&self) -> &'a Rules {
        &self.state.rules
    }

    pub(super) fn free_flags(&self) -> impl Iterator<Item = Tile> + use<'a> {
        self.state.position.flags.iter().filter(|flag| flag.team().is_none()).map(Flag::at)
    }

    pub(super) fn has_flag(&self, tile: Tile) -> bool {
        self.state.flagged.contains(&tile)
    }

    pub(super) fn turns_played(&self) -> u64 {
        self.state.position.turns_played
    }

    /// Whether there is but one unit.
    pub(super) fn is_deserted(&self) -> bool {
        self.crowd.tile_count() == 1 && self.crowd.tiles().all(|at| self.crowd.at(at).len() == 1)
    }

    pub(super) fn units(&self, team: TeamId) -> &'a BTreeSet<UnitId> {
        &self.state.teams[team.0].units
    }

    /// The friends who have an order.
    pub fn ordered(&self) -> &'a BTreeSet<UnitId> {
        &self.state.teams[self.alliance.0].ordered
    }

    pub(super) fn reservations(&self) -> &'a Reservations {
        &self.state.teams[self.alliance.0].reservations
    }

    #[inline]
    pub(super) fn friend(&self, id: UnitId) -> &'a Mover {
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

    pub(super) fn router(&self, id: UnitId) -> Router<'a> {
        self.state.router(id)
    }

    /// The friend who stands on a tile. Where units stack it does not matter which.
    #[inline]
    pub(super) fn friend_at(&self, tile: Tile) -> Option<UnitId> {
        let &id = self.crowd.at(tile).first()?;
        (!self.is_rival(self.state.mover(id).team)).then_some(id)
    }

    #[inline]
    fn is_rival(&self, team: TeamId) -> bool {
        self.state.alliance(team) != self.alliance
    }

    #[inline]
    pub(super) fn has_rival(&self, tile: Tile) -> bool {
        if self.is_quiet(tile) {
            return false;
        }
        let standing = self.crowd.at(tile).iter().map(|&id| self.state.mover(id).team);
        let remembered = self.crowd.remembered_at(tile).iter();
        let mut teams = standing.chain(remembered.map(|id| self.crowd.remembered()[id].team));
        teams.any(|team| self.is_rival(team))
    }

    /// Whether a unit is seen to stand on the tile.
    pub fn is_occupied(&self, tile: Tile) -> bool {
        !self.crowd.at(tile).is_empty()
    }

    /// The same stop, with its target where the unit that it follows stands now.
    pub(super) fn followed(&self, stop: Stop) -> Stop {
        match stop.aim {
            Aim::Within { unit: Some(id), .. } if self.state.sees(self.alliance, id) => {
                Stop { target: self.state.mover(id).unit.at, ..stop }
            }
            _ => stop,
        }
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

    /// Whether entering the tile ends a turn.
    #[inline]
    pub fn in_zone(&self, tile: Tile) -> bool {
        self.rules().zone_of_control
            && !self.is_quiet(tile)
            && self.grid().neighbours(tile).any(|near| self.has_rival(near))
    }
}
