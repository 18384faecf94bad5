//! The ways of many units to one tile, from a single flood backward from it.
//!
//! The flood says of each tile how long before the end of a turn a unit must stand there to arrive
//! by then. A unit that keeps to steps which leave it that long arrives in the fewest turns.

use super::{
    router::Router,
    search::{Guide, Search},
    traffic::{Nobody, Start},
};
use crate::rules::{Clock, Tile};

struct Backward;

impl Guide for Backward {
    const BACKWARD: bool = true;

    #[inline(always)]
    fn is_goal(&self, _: Tile) -> bool {
        false
    }
}

impl Router<'_> {
    /// For each start, a way of the fewest turns on an empty map and its arrival, if there is one.
    pub fn converge(&self, starts: &[Start], target: Tile) -> Vec<Option<(Vec<Tile>, Clock)>> {
        let ground = &self.ground;
        let grid = self.ground.map.grid();
        self.scratch.with(|scratch| {
            let mut flood = Search::new(ground, scratch, Start::fresh(target), &Nobody, &Backward);
            flood.set_out(&[target]);
            let way_from = |start: &Start| {
                self.may_reach(start.at, target).then_some(())?;
                let mut at = start.at;
                let mut now = start.time;
                let mut way = Vec::new();
                while at != target {
                    let steps = ground.steps(at).map(|(to, price)| {
                        let time = ground.enter(start, &Nobody, now, [at, to], price);
                        let (dx, dy) = grid.offset(to, target);
                        (time.0 + flood.run_to(to).0, price, dx * dx + dy * dy, to, time)
                    });
                    (_, _, _, at, now) = steps.min().filter(|step| step.0 < Clock::NEVER.0)?;
                    way.push(at);
                }
                Some((way, now))
            };
            starts.iter().map(way_from).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Diagonal, Grid, Layout, Points, Rules, Scenario, Shortfall, Wrap,
        routing::{Found, Tables},
    };

    /// Through a group order, the units' waiting for each other would hide a slower way.
    #[test]
    fn each_way_takes_as_few_turns_as_a_search_of_its_own() {
        for seed in 0..72 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let grid = Grid::new(32, 24, Layout::ALL[seed as usize % 6], Wrap::ALL[rng.usize(..4)])
                .unwrap();
            let world = Scenario::generate(grid, seed).unwrap().game;
            let mut map = world.map().clone();
            let target = world.flags()[0].at();
            let mut any_tile = || Tile::new(rng.i32(0..32), rng.i32(0..24));
            for _ in 0..seed % 5 {
                let a = any_tile();
                let b = any_tile();
                map.set_link(a, b, Some(Points::whole(1))).ok();
                map.set_edge(a, Tile::new(a.x + 1, a.y), Some("Cliff")).ok();
            }
            let shortfall =
                [Shortfall::Enter, Shortfall::Carry, Shortfall::Wait][seed as usize / 6 % 3];
            let rules = Rules {
                shortfall,
                diagonal: [Diagonal::One, Diagonal::Euclidean][rng.usize(..2)],
                ..Rules::default()
            };
            let tables = Tables::default();
            let speed = Points::whole(rng.u32(1..4));
            let router = tables.router(&map, &rules, Default::default(), speed);
            let open =
                grid.tiles().step_by(3).filter(|&at| map.tile_type(at).unwrap().cost.is_some());
            let starts: Vec<_> = open
                .map(|at| Start { time: Clock(rng.u64(..3) * speed.0 / 3), ..Start::fresh(at) })
                .collect();
            for (start, found) in starts.iter().zip(router.converge(&starts, target)) {
                let turns = |arrival| router.ground.pace.turn_of(arrival);
                let walked = found.map(|(way, _)| {
                    turns(router.ground.timetable(start, &Nobody, &way).arrival.unwrap())
                });
                let own = match router.find(start, &Nobody, target) {
                    Found::Way { arrival, .. } => Some(turns(arrival)),
                    _ => None,
                };
                assert_eq!(walked, own, "seed {seed}, from {start:?}");
            }
        }
    }
}
