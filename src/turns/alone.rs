//! How soon a unit could end a turn on a tile with nobody in its way. No play is quicker.

use super::game::Game;
use crate::{
    routing::{Found, Nobody, Start},
    rules::{Clock, Shortfall, Tile},
    state::UnitId,
};

impl Game {
    pub(super) fn has_unit_and_tiles(
        &self,
        unit: UnitId,
        tiles: impl IntoIterator<Item = Tile>,
    ) -> bool {
        self.unit(unit).is_some() && tiles.into_iter().all(|tile| self.map().grid().contains(tile))
    }

    /// The start of a search from where a unit stands, or from a tile on which it has just ended a
    /// turn. The number is how many turns are over when its clock begins.
    fn setting_out(&self, unit: UnitId, from: Option<Tile>) -> (Start, u64) {
        let mover = self.state.mover(unit);
        let ground = self.state.router(unit).ground;
        let Some(at) = from else { return (mover.start(), 0) };
        if self.rules().shortfall != Shortfall::Carry {
            return (Start::fresh(at), 0);
        }
        // Under `Carry` the unit may have paid nearly all of its first step already.
        let next = self.map().grid().neighbours(at).chain(self.map().link_table().exits(at));
        let dearest = next.filter_map(|to| ground.price(at, to)).max().unwrap_or_default();
        let time = Clock(mover.unit.speed.0.saturating_sub(dearest.0));
        (Start { time: Clock(time.0 + 1), ..Start::fresh(at) }, 1)
    }

    /// The turns that a unit needs to end one on each tile of `to`, with nobody in its way. No play is
    /// quicker, so an AI can prune by it. The unit sets out from where it stands, or `from` a tile on
    /// which it has just ended a turn. Each is at least 1.
    pub fn turns_alone(&self, unit: UnitId, from: Option<Tile>, to: &[Tile]) -> Vec<Option<u64>> {
        if !self.has_unit_and_tiles(unit, to.iter().copied().chain(from)) {
            return vec![None; to.len()];
        }
        let router = self.state.router(unit);
        let (start, over) = self.setting_out(unit, from);
        let pace = router.ground.pace;
        let mut turns = pace.turn_of(start.time) + 8;
        loop {
            let limit = pace.end_of_turn(turns).min(Clock::NEVER);
            let (times, more) = router.arrivals(&start, &Nobody, to.iter().copied(), limit);
            let is_missed =
                |(time, &tile): (&Option<_>, _)| time.is_none() && router.may_reach(start.at, tile);
            if !more || limit == Clock::NEVER || !times.iter().zip(to).any(is_missed) {
                let turns = |(time, &tile): (Option<_>, &Tile)| {
                    if tile == start.at {
                        Some(1)
                    } else {
                        Some((pace.turn_of(time?) - over).max(1))
                    }
                };
                return times.into_iter().zip(to).map(turns).collect();
            }
            turns *= 2;
        }
    }

    /// Each tile that is at `most` so many [turns away](Self::turns_alone), with its turns.
    pub fn tiles_alone(&self, unit: UnitId, from: Option<Tile>, most: u64) -> Vec<(Tile, u64)> {
        if most == 0 || !self.has_unit_and_tiles(unit, from) {
            return Vec::new();
        }
        let router = self.state.router(unit);
        let (start, over) = self.setting_out(unit, from);
        let turns = |(tile, time)| (tile, (router.ground.pace.turn_of(time) - over).max(1));
        router
            .within(&start, &Nobody, most.saturating_add(over))
            .into_iter()
            .map(turns)
            .chain([(start.at, 1)])
            .collect()
    }

    /// Whether a unit alone on the map could reach a tile within so many turns. With `u64::MAX` for
    /// any number, it seldom needs a search.
    pub fn can_reach_alone(&self, unit: UnitId, to: Tile, turns: u64) -> bool {
        if !self.has_unit_and_tiles(unit, [to]) {
            return false;
        }
        let router = self.state.router(unit);
        let start = self.state.mover(unit).start();
        if start.at == to {
            return true;
        }
        if turns == u64::MAX && router.is_two_way() {
            return router.may_reach(start.at, to);
        }
        let in_time = |time| router.ground.pace.turn_of(time) <= turns;
        router.may_reach(start.at, to)
            && router.fewest_turns(&start, to) <= turns
            && matches!(router.find(&start, &Nobody, to), Found::Way { arrival, .. } if in_time(arrival))
    }
}
