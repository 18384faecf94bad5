//! Shares the tiles round a target out among a group, so that its last unit arrives soon.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;

use super::{
    draft::{Counted, Draft},
    plan::{FEW_ORDERS, OrderRequest, Way},
    way::{next_leg, timed},
};
use crate::{
    routing::{Found, Nobody, Start, Traffic},
    rules::{Clock, OtherUnits, Tile},
    state::UnitId,
};

/// A unit that can get to the target, and how it would with nobody about.
struct Approach {
    unit: UnitId,
    way: Vec<Tile>,
    /// In thousandths of a turn, so that units of different speeds compare.
    time: u128,
}

impl Draft<'_> {
    /// A tile of its own for each unit, at or near `target`, in the order to plan them.
    pub fn share_places(&mut self, units: &[UnitId], target: Tile) -> Vec<(UnitId, OrderRequest)> {
        if units.len() == 1 || self.view.rules().other_units == OtherUnits::Stack {
            return units.iter().map(|&unit| (unit, OrderRequest::new(vec![target]))).collect();
        }
        self.absent(units.iter().copied());
        let (mut approaches, mut orders) = (Vec::new(), Vec::new());
        for (unit, found) in self.ways_to(units, target) {
            let speed = u128::from(self.view.friend(unit).unit.speed.0);
            match found {
                Some((way, arrival)) => approaches.push(Approach {
                    unit,
                    way,
                    time: u128::from(arrival.0) * 1000 / speed,
                }),
                None => orders.push((unit, OrderRequest::new(vec![target]))),
            }
        }
        // The slowest choose first, so they get the near side.
        approaches.sort_by_key(|approach| Reverse((approach.time, approach.unit)));
        let (mut places, mut taken) = (BTreeMap::new(), FxHashSet::default());
        for approach in &approaches {
            let (unit, mover) = (approach.unit, self.view.friend(approach.unit));
            let places = places
                .entry((mover.movement, mover.unit.speed))
                .or_insert_with(|| self.places_round(unit, target, approaches.len()));
            let free: Vec<_> =
                places.iter().copied().filter(|tile| !taken.contains(tile)).collect();
            let (place, way) =
                self.soonest_of(approach, &free, target).unwrap_or((target, approach.way.clone()));
            taken.insert(place);

            orders.push((
                unit,
                OrderRequest { way: Way::Known(way), ..OrderRequest::new(vec![place]) },
            ));
        }
        // Those in front are planned first, and the others fall in behind them.
        orders.reverse();
        orders
    }

    /// Each unit's way on an empty map. Many that move alike share one search.
    fn ways_to(
        &self,
        units: &[UnitId],
        target: Tile,
    ) -> BTreeMap<UnitId, Option<(Vec<Tile>, Clock)>> {
        let (mut kinds, mut ways) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for &unit in units {
            let mover = self.view.friend(unit);
            kinds
                .entry((mover.movement, mover.unit.speed, mover.extra_costs.as_ref().map(|_| unit)))
                .or_default()
                .push(unit);
        }
        for units in kinds.into_values() {
            let starts: Vec<_> = units.iter().map(|&unit| self.view.friend(unit).start()).collect();
            let router = self.view.router(units[0]);
            let alone = |start| match router.find(start, &Nobody, target) {
                Found::Way { tiles, arrival, .. } => Some((tiles, arrival)),
                _ => None,
            };
            let found = if units.len() > FEW_ORDERS {
                router.converge(&starts, target)
            } else {
                starts.iter().map(alone).collect()
            };
            ways.extend(units.into_iter().zip(found));
        }
        ways
    }

    /// So many free tiles, the fewest steps from `target` first, and never across a wall.
    fn places_round(&self, unit: UnitId, target: Tile, count: usize) -> Vec<Tile> {
        let (router, grid) = (self.view.router(unit), self.view.grid());
        let obstacles = self.obstacles(unit, Counted::Standing);
        let (mut seen, mut ring, mut places) =
            (FxHashSet::from_iter([target]), vec![target], Vec::new());
        while places.len() < count && !ring.is_empty() {
            let is_free =
                |&&tile: &&Tile| obstacles.is_free(tile) && self.bound_for(unit, tile).is_none();
            places.extend(ring.iter().filter(is_free));
            let steps = ring.iter().flat_map(|&to| grid.neighbours(to).map(move |from| (from, to)));
            let two_way = |&(a, b): &(Tile, Tile)| {
                router.ground.can_step(a, b) && router.ground.can_step(b, a)
            };
            ring = steps
                .filter(two_way)
                .map(|(from, _)| from)
                .filter(|&from| seen.insert(from))
                .collect();
        }
        places
    }

    /// The place that a unit gets to in the fewest turns, and of those the nearest to the target.
    /// With the way there.
    fn soonest_of(
        &self,
        approach: &Approach,
        places: &[Tile],
        target: Tile,
    ) -> Option<(Tile, Vec<Tile>)> {
        let (router, grid) = (self.view.router(approach.unit), self.view.grid());
        let (pace, first) = (router.ground.pace, self.view.friend(approach.unit).start());
        // Only the end of the march is searched again.
        let radius = places.iter().map(|&tile| grid.distance(tile, target)).max()? + 2;
        let moves = timed(&router, &first, &Nobody, &approach.way).0;
        let kept = moves
            .iter()
            .rposition(|step| grid.distance(step.to, target) > radius)
            .map_or(0, |last| last + 1);
        let start: Start =
            moves[..kept].last().map_or(first, |step| next_leg(&router, step.to, step.ends));
        let mut turns = 1;
        loop {
            let limit = pace.end_of_turn(turns).min(Clock::NEVER);
            let (times, more) = router.arrivals(&start, &Nobody, places.iter().copied(), limit);
            let reached = times.iter().zip(places).filter_map(|(time, &tile)| {
                Some((pace.turn_of((*time)?), grid.distance(tile, target), *time, tile))
            });
            if let Some((.., tile)) = reached.min() {
                let (rest, _) = router.find_by(&start, &Nobody, tile, limit)?;
                return Some((tile, [&approach.way[..kept], &rest].concat()));
            }
            turns = Some(turns * 2).filter(|_| more && limit < Clock::NEVER)?;
        }
    }
}
