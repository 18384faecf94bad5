//! What one team knows of the board.

use std::collections::BTreeSet;

use crate::{
    routing::Router,
    rules::{Grid, Map, Rules, Tile},
    state::{Crowd, Flag, Mover, Near, Reservations, State, Team, TeamId, UnitId},
};

/// The map, the team's own units and their orders, and where the others stand. Never their orders.
/// In fog the map is the one that it remembers, and the others are those that it sees.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    state: &'a State,
    team: TeamId,
    map: &'a Map,
    crowd: &'a Crowd,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occupant {
    Friend(UnitId),
    /// Of an allied team, whose orders are as unknown as a rival's.
    Ally,
    Rival,
}

impl<'a> View<'a> {
    pub fn new(state: &'a State, team: TeamId) -> Self {
        let known = state.knowledge(team).map(|it| (&*it.map, &it.crowd));
        let (map, crowd) = known.unwrap_or((&state.map, &state.crowd));
        Self { state, team, map, crowd }
    }

    fn team(&self) -> &'a Team {
        &self.state.teams[self.team.0]
    }

    pub(super) fn team_id(&self) -> TeamId {
        self.team
    }

    pub(super) fn is_computer(&self) -> bool {
        self.team().computer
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

    pub(super) fn flags(&self) -> &'a [Flag] {
        &self.state.position.flags
    }

    pub(super) fn turns_played(&self) -> u64 {
        self.state.position.turns_played
    }

    /// Whether there is but one unit on the board.
    pub(super) fn is_deserted(&self) -> bool {
        self.state.knowledge(self.team).map_or(self.state.unit_count(), |it| it.seen.len()) == 1
    }

    pub(super) fn units(&self) -> &'a BTreeSet<UnitId> {
        &self.team().units
    }

    /// The team's units that have an order.
    pub(super) fn ordered(&self) -> &'a BTreeSet<UnitId> {
        &self.team().ordered
    }

    pub(super) fn reservations(&self) -> &'a Reservations {
        &self.team().reservations
    }

    #[inline]
    pub(super) fn friend(&self, id: UnitId) -> &'a Mover {
        let mover = self.state.mover(id);
        debug_assert_eq!(mover.team, self.team);
        mover
    }

    pub(super) fn router(&self, id: UnitId) -> Router<'a> {
        self.state.router(id)
    }

    /// Who stands on a tile. Where units stack it does not matter who.
    #[inline]
    pub(super) fn occupant(&self, tile: Tile) -> Option<Occupant> {
        let &id = self.crowd.at(tile).first()?;
        Some(match self.state.mover(id).team {
            team if team == self.team => Occupant::Friend(id),
            _ if self.is_rival(id) => Occupant::Rival,
            _ => Occupant::Ally,
        })
    }

    #[inline]
    fn is_rival(&self, id: UnitId) -> bool {
        self.state.teams[self.state.mover(id).team.0].alliance != self.team().alliance
    }

    /// Whether a unit is known to stand on the tile.
    pub fn is_occupied(&self, tile: Tile) -> bool {
        !self.crowd.at(tile).is_empty()
    }

    /// The same ground, round its unit as that stands now.
    pub fn followed(&self, near: Near) -> Near {
        let followed =
            near.unit.filter(|&id| self.state.sees(self.team, id)).map(|id| self.state.mover(id));
        Near { centre: followed.map_or(near.centre, |it| it.unit.at), ..near }
    }

    /// Whether no unit bears on a step from the tile.
    #[inline(always)]
    pub(super) fn is_quiet(&self, tile: Tile) -> bool {
        self.crowd.is_quiet(tile)
    }

    pub(super) fn occupied(&self) -> impl ExactSizeIterator<Item = Tile> + use<'a> {
        self.crowd.tiles()
    }

    #[inline]
    pub(super) fn has_rival(&self, tile: Tile) -> bool {
        self.crowd.at(tile).iter().any(|&id| self.is_rival(id))
    }

    /// Whether entering the tile ends a turn.
    #[inline]
    pub fn in_zone(&self, tile: Tile) -> bool {
        self.rules().zone_of_control
            && !self.is_quiet(tile)
            && self.grid().neighbours(tile).any(|near| self.has_rival(near))
    }
}
