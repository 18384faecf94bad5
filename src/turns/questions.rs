//! Where a unit can go, and how soon: for an AI, and for what the game marks on the board.

use std::collections::{BTreeMap, BTreeSet};

use super::game::Game;
use crate::{
    planning::{Arrivals, Counted, View},
    rules::{Clock, Map, Points, Refusal, Tile},
    state::{Aim, Mover, UnitId},
};

impl Game {
    /// Reads the flood of a unit, in which friends who stand still are in its way. `None` if it is gone.
    fn flood<T>(&self, unit: UnitId, read: impl FnOnce(Arrivals) -> T) -> Option<T> {
        let planner = self.planner(unit)?;
        Some(read(Arrivals::new(&planner, unit, self.state.mover(unit).start(), Counted::Standing)))
    }

    /// Each tile that a unit can get to within so many `turns`, with the fewest turns and the
    /// points that it would have left. Its own tile takes 0.
    ///
    /// It is what [`Self::preview`] says while no friend has an order. Friends on the march are not
    /// in its way.
    pub fn arrivals(&self, unit: UnitId, turns: u64) -> BTreeMap<Tile, (u64, Points)> {
        let Some(within) = self.flood(unit, |flood| flood.within(turns)) else {
            return BTreeMap::new();
        };
        let pace = self.state.router(unit).ground.pace;
        let arrival = |(tile, time)| (tile, (pace.turn_of(time), pace.left_at(time)));
        let mut arrivals: BTreeMap<_, _> = within.into_iter().map(arrival).collect();
        arrivals.insert(self.state.mover(unit).unit.at, (0, self.points_left(unit)));
        arrivals
    }

    /// The turns that a unit needs to get within `radius` steps of each of the `targets`, or `None`
    /// where it cannot. It floods only until it has them all. Units count as in [`Self::arrivals`].
    ///
    /// ```
    /// # use marchland::*;
    /// # let map = Map::from_rows(Terrain::shipped(), Layout::Square4, Wrap::Off, &["......^."])?;
    /// # let mut game = Game::new(map, Rules::default());
    /// let scout = game.add_unit(Unit::new("Scout", (0, 0)))?;
    /// let towns = [Tile::new(5, 0), Tile::new(1, 0), Tile::new(7, 0)];
    /// assert_eq!(game.turns_to(scout, &towns, 0), [Some(3), Some(1), None]);
    /// # Ok::<(), Refusal>(())
    /// ```
    pub fn turns_to(&self, unit: UnitId, targets: &[Tile], radius: u32) -> Vec<Option<u64>> {
        let read = |mut flood: Arrivals| {
            let turns = |&target: &Tile| {
                let target = self.map().grid().check(target).ok()?;
                let time = flood.time_near(target, radius.min(Aim::WIDEST), Clock::NEVER)?;
                Some(flood.turns(time))
            };
            targets.iter().map(turns).collect()
        };
        self.flood(unit, read).unwrap_or_else(|| vec![None; targets.len()])
    }

    /// Which of the `targets` a unit can get within `radius` steps of soonest, by its index, and in
    /// how many turns. Of equals it is the first. Units count as in [`Self::arrivals`].
    pub fn nearest(&self, unit: UnitId, targets: &[Tile], radius: u32) -> Option<(usize, u64)> {
        self.flood(unit, |mut flood| {
            let (index, time) = flood.nearest(targets, radius.min(Aim::WIDEST))?;
            Some((index, flood.turns(time)))
        })?
    }

    /// [`Self::arrivals`] for the whole map: the turns to each tile, in the order of
    /// [`Grid::tiles`](crate::Grid::tiles), and at most 65,535. It suits a heat map.
    pub fn turns_to_all(&self, unit: UnitId) -> Vec<Option<u16>> {
        let read = |mut flood: Arrivals| {
            let times = flood.everywhere().into_iter();
            times.map(|time| Some(u16::try_from(flood.turns(time?)).unwrap_or(u16::MAX))).collect()
        };
        self.flood(unit, read).unwrap_or_default()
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
        let start = Mover { spent: Points::ZERO, ..self.state.mover(unit).clone() }.start();
        let within = Arrivals::new(&planner, unit, start, Counted::Allies).within(1);
        within.into_iter().map(|(tile, _)| tile).chain([start.at]).collect()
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

    /// Whether the terrain would let an order to a tile stand. It is much quicker than a preview.
    pub fn may_be_sent(&self, unit: UnitId, to: Tile) -> bool {
        let planner = self.planner(unit).filter(|_| self.map().grid().contains(to));
        planner.is_some_and(|planner| planner.may_be_sent(unit, None, to))
    }
}
