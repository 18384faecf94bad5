//! Where a unit can go, and how soon: for an AI, and for what the game marks on the board.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::game::Game;
use crate::{
    planning::{Counted, View},
    rules::{Map, Points, Refusal, Tile},
    state::{Mover, UnitId},
};

impl Game {
    /// Each tile that a unit can get to within so many `turns`, with the fewest turns and the
    /// points that it would have left. Its own tile takes 0.
    ///
    /// Units that stand still are in its way, and friends on the march are not.
    pub fn arrivals(&self, unit: UnitId, turns: u64) -> BTreeMap<Tile, (u64, Points)> {
        let Some(planner) = self.planner(unit) else { return BTreeMap::new() };
        let router = self.state.router(unit);
        let start = self.state.mover(unit).start();
        let pace = router.ground.pace;
        let own = (start.at, (0, self.points_left(unit)));
        let within = router.within(&start, &planner.obstacles(unit, Counted::Standing), turns);
        let others =
            within.into_iter().map(|(tile, time)| (tile, (pace.turn_of(time), pace.left_at(time))));
        others.chain([own]).collect()
    }

    /// Which of the `targets` a unit can get within `radius` steps of soonest, by its index, and in
    /// how many turns. Of equals it is the first. Units count as in [`Self::arrivals`].
    pub fn nearest(&self, unit: UnitId, targets: &[Tile], radius: u32) -> Option<(usize, u64)> {
        const MOST_LISTED: u32 = 4;
        let planner = self.planner(unit)?;
        let grid = self.map().grid();
        let router = self.state.router(unit);
        let start = self.state.mover(unit).start();
        let on_map = || targets.iter().copied().enumerate().filter(|it| grid.contains(it.1));
        // The tiles round each target are listed, unless there would be too many.
        let mut listed = FxHashMap::default();
        if radius <= MOST_LISTED {
            for (index, target) in on_map().rev() {
                listed.extend(grid.around(target, radius).map(|tile| (tile, index)));
            }
        }
        let served = |tile| match radius {
            ..=MOST_LISTED => listed.get(&tile).copied(),
            _ => on_map().find(|it| grid.distance(tile, it.1) <= radius).map(|it| it.0),
        };
        on_map().next()?;
        let obstacles = planner.obstacles(unit, Counted::Standing);
        let (tiles, time) = router.soonest(&start, &obstacles, |tile| served(tile).is_some());
        let turns = if time == start.time { 0 } else { router.ground.pace.turn_of(time) };
        Some((tiles.into_iter().filter_map(served).min()?, turns))
    }

    /// Every tile on which a unit of the team could end its next turn, if its friends made way.
    pub fn team_reach(&self, team: &str) -> Result<BTreeSet<Tile>, Refusal> {
        let team = self.team_named(team)?;
        Ok(self.state.teams[team.0].units.iter().flat_map(|&unit| self.unit_reach(unit)).collect())
    }

    /// [`Self::team_reach`] for one unit: where it could get to next turn, its own tile included.
    /// It then has all its points, whatever it has spent of this turn's.
    pub fn unit_reach(&self, unit: UnitId) -> Vec<Tile> {
        let Some(planner) = self.planner(unit) else { return Vec::new() };
        let router = self.state.router(unit);
        let start = Mover { spent: Points::ZERO, ..self.state.mover(unit).clone() }.start();
        let within = router.within(&start, &planner.obstacles(unit, Counted::Allies), 1);
        within.into_iter().map(|(tile, _)| tile).chain([start.at]).collect()
    }

    /// A unit's place, from 1, in the order in which units move.
    pub(crate) fn move_rank(&self, unit: UnitId) -> usize {
        let initiative = |id| super::march::initiative(&self.state, id);
        let own = self.unit(unit).map(|_| initiative(unit));
        1 + self.units().filter(|&(id, _)| Some(initiative(id)) < own).count()
    }

    /// The other tiles to which a unit has a route of one turn.
    pub fn reach(&self, unit: UnitId) -> Vec<Tile> {
        self.planner(unit).map_or(Vec::new(), |planner| planner.reach(unit))
    }

    /// Whether `tile` lies in a zone of control that `unit` must heed.
    pub fn in_enemy_zone(&self, unit: UnitId, tile: Tile) -> bool {
        let Some(planner) = self.planner(unit) else { return false };
        self.map().grid().contains(tile) && planner.obstacles(unit, Counted::Idle).in_zone(tile)
    }

    pub(crate) fn map_known_to(&self, unit: UnitId) -> &Map {
        self.state.get(unit).map_or(self.map(), |mover| View::new(&self.state, mover.team).map())
    }

    /// What a unit pays for the ground of a tile of the map, if it can enter it.
    pub(crate) fn entry_cost(&self, unit: UnitId, tile: Tile) -> Option<Points> {
        let mover = self.state.get(unit)?;
        let map = self.map_known_to(unit);
        let ground = map.terrain().tile_cost(mover.movement, map.id_at(tile))?;
        Some(ground + self.extra_cost(unit, tile)?)
    }

    /// The turns that a unit needs to reach each tile, by index, if marching friends let it by.
    pub(crate) fn turns_to_all(&self, unit: UnitId) -> Vec<Option<u16>> {
        let Some(planner) = self.planner(unit) else { return Vec::new() };
        let router = self.state.router(unit);
        let start = self.state.mover(unit).start();
        router.turns_to_all(&start, &planner.obstacles(unit, Counted::Standing))
    }

    /// Whether the terrain would let an order to a tile of the map stand.
    pub(crate) fn may_be_sent(&self, unit: UnitId, to: Tile) -> bool {
        self.planner(unit).is_some_and(|planner| planner.may_be_sent(unit, None, to))
    }
}
