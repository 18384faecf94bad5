//! Who stands where, and what that means to one unit.

use std::collections::HashMap;

use super::{Game, TeamId, UnitId};
use crate::{
    routing::{Presence, Traffic},
    rules::{Grid, OtherUnits, Tile},
};

/// An index of the units by tile.
#[derive(Clone)]
pub(super) struct Crowd {
    grid: Grid,
    standing: HashMap<Tile, Vec<UnitId>>,
    /// How many units are within two columns and rows of each tile, so that most tiles need no look-up.
    near: Vec<u16>,
}

impl Crowd {
    pub fn new(grid: Grid) -> Self {
        Self { grid, standing: HashMap::new(), near: vec![0; grid.area()] }
    }

    pub fn add(&mut self, id: UnitId, tile: Tile) {
        let here = self.standing.entry(tile).or_default();
        here.insert(here.partition_point(|&other| other < id), id);
        for near in self.grid.block(tile, 2) {
            self.near[self.grid.index(near)] += 1;
        }
    }

    pub fn remove(&mut self, id: UnitId, tile: Tile) {
        let here = self.standing.entry(tile).or_default();
        here.retain(|&other| other != id);
        if here.is_empty() {
            self.standing.remove(&tile);
        }
        for near in self.grid.block(tile, 2) {
            self.near[self.grid.index(near)] -= 1;
        }
    }

    #[inline]
    fn is_quiet(&self, tile: Tile) -> bool {
        self.near[self.grid.index(tile)] == 0
    }

    /// The units on a tile of the map, in the order of their ids.
    #[inline]
    pub fn at(&self, tile: Tile) -> &[UnitId] {
        if self.is_quiet(tile) { &[] } else { self.standing.get(&tile).map_or(&[], Vec::as_slice) }
    }
}

/// The other units, as they bear on one unit's way.
pub(super) struct Others<'a> {
    game: &'a Game,
    me: UnitId,
    team: TeamId,
    /// The friends on the march who count all the same, or `None` for all of them.
    counted: Option<&'a [UnitId]>,
}

impl Game {
    /// The units that a plan must allow for: friends on the march will have moved on.
    pub(super) fn obstacles(&self, me: UnitId) -> Others<'_> {
        self.obstacles_and(me, &[])
    }

    pub(super) fn obstacles_and<'a>(&'a self, me: UnitId, friends: &'a [UnitId]) -> Others<'a> {
        Others { game: self, me, team: self.piece(me).team, counted: Some(friends) }
    }

    /// Every other unit, where it stands now.
    pub(super) fn everyone_but(&self, me: UnitId) -> Others<'_> {
        Others { counted: None, ..self.obstacles(me) }
    }

    /// Whether entering `tile` would end the turn of `unit`, under zones of control.
    pub fn in_enemy_zone(&self, unit: UnitId, tile: Tile) -> bool {
        self.unit(unit).is_some()
            && self.map().grid().contains(tile)
            && self.obstacles(unit).in_zone(tile)
    }
}

impl Traffic for Others<'_> {
    #[inline]
    fn presence(&self, tile: Tile) -> Presence {
        let Some(&id) = self.game.crowd.at(tile).first().filter(|&&id| id != self.me) else {
            return Presence::Free;
        };
        let other = self.game.piece(id);
        let moves_on = other.is_marching() && self.counted.is_some_and(|ids| !ids.contains(&id));
        let friend = other.team == self.team;
        match self.game.rules.other_units {
            OtherUnits::Stack => Presence::Free,
            _ if friend && moves_on => Presence::Free,
            OtherUnits::PassAll => Presence::Passable,
            OtherUnits::PassFriends if friend => Presence::Passable,
            OtherUnits::PassFriends | OtherUnits::Block => Presence::Shut,
        }
    }

    #[inline(always)]
    fn is_clear_round(&self, tile: Tile) -> bool {
        self.game.crowd.is_quiet(tile)
    }

    #[inline]
    fn in_zone(&self, tile: Tile) -> bool {
        let crowd = &self.game.crowd;
        let is_enemy = |&other: &UnitId| self.game.piece(other).team != self.team;
        self.game.rules.zone_of_control
            && !crowd.is_quiet(tile)
            && crowd.grid.neighbours(tile).any(|near| crowd.at(near).iter().any(is_enemy))
    }
}
