//! Shares the tiles round a target out among a group, so that its last unit arrives soon.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;

use crate::{
    planning::{
        places::places_round,
        planner::Planner,
        way::{next_leg, open_moves},
    },
    routing::{Nobody, Start},
    rules::Tile,
    state::{Aim, Leg, UnitId},
};

/// A unit that can get to the target, and how it would with nobody about.
struct Approach {
    unit: UnitId,
    start: Start,
    way: Vec<Tile>,
    /// In thousandths of a turn, so that units of different speeds compare.
    time: u128,
}

impl Planner<'_> {
    /// A leg for each unit at or near `target`, in the order to plan them. Each sets out from its
    /// `start`. The units must have been withdrawn.
    pub fn share_places(
        &mut self,
        starts: &[(UnitId, Start)],
        target: Tile,
        is_group: bool,
    ) -> Vec<(UnitId, Leg)> {
        let exact = |&(unit, _): &(UnitId, Start)| (unit, Leg::to(target));
        if !is_group || self.view.rules().among_friends().stop {
            return starts.iter().map(exact).collect();
        }
        let mut approaches = approaches(self, starts, target);
        let able: FxHashSet<_> = approaches.iter().map(|approach| approach.unit).collect();
        let mut legs: Vec<_> =
            starts.iter().filter(|it| !able.contains(&it.0)).map(exact).collect();
        // The slowest choose first, so they get the near side.
        approaches.sort_by_key(|approach| Reverse((approach.time, approach.unit)));
        let mut places = BTreeMap::new();
        let mut taken = FxHashSet::default();
        for (index, approach) in approaches.iter().enumerate() {
            let unit = approach.unit;
            let mover = self.view.friend(approach.unit);
            let places = places
                .entry((mover.movement, mover.unit.speed, mover.layer))
                .or_insert_with(|| places_round(self, unit, target, approaches.len()));
            // Whole rings, but no more of them than those who are left will fill.
            let mut free = Vec::new();
            for ring in places {
                if free.len() < approaches.len() - index {
                    free.extend(ring.iter().filter(|&tile| !taken.contains(&(*tile, mover.layer))));
                }
            }
            let tile = soonest_of(self, approach, &free, target)
                .or(free.first().copied())
                .unwrap_or(target);
            taken.insert((tile, mover.layer));
            legs.push((unit, Leg { end: tile, ..Leg::new(target, Aim::Shared) }));
        }
        // Those in front are planned first, and the others fall in behind them.
        legs.reverse();
        legs
    }
}

/// How each unit would get to the target. Units that move alike share one search.
fn approaches(planner: &Planner, starts: &[(UnitId, Start)], target: Tile) -> Vec<Approach> {
    let mut kinds = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for &(unit, start) in starts {
        let mover = planner.view.friend(unit);
        let own_costs = (mover.extra_costs.is_some() || mover.aboard.is_some()).then_some(unit);
        let kind = kinds.entry((mover.team, mover.movement, mover.unit.speed, own_costs));
        kind.or_default().extend([(unit, start)]);
    }
    let mut approaches = Vec::new();
    for (units, starts) in kinds.into_values() {
        let router = planner.view.router(units[0]);
        let ways = router.converge(&starts, target);
        for ((unit, start), found) in units.into_iter().zip(starts).zip(ways) {
            // A passenger with no way yet takes a place too, for when it has landed.
            let is_aboard = router.is_aboard_at(start.at) || !router.ground.has_footing(start.at);
            let may_land = is_aboard && router.ground.has_footing(target);
            let Some((way, arrival)) = found.or(may_land.then(Default::default)) else { continue };
            let time = u128::from(arrival.0) * 1000 / u128::from(router.ground.pace.speed.0);
            approaches.push(Approach { unit, start, way, time });
        }
    }
    approaches
}

/// The place that a unit gets to first. It then passes none of the others, which those who are
/// there before it will have filled.
fn soonest_of(
    planner: &Planner,
    approach: &Approach,
    places: &[Tile],
    target: Tile,
) -> Option<Tile> {
    let router = planner.view.router(approach.unit);
    let grid = planner.view.grid();
    // Only the end of the march is searched again.
    let radius = places.iter().map(|&tile| grid.distance(tile, target)).max()? + 2;
    let (moves, _) = open_moves(&router, &approach.start, &Nobody, &approach.way);
    let outside = moves.iter().rfind(|step| grid.distance(step.to, target) > radius);
    let start = outside.map_or(approach.start, |step| next_leg(&router, step.to, step.ends));
    let places: FxHashSet<_> = places.iter().collect();
    let (soonest, _) = router.soonest(&start, &Nobody, |tile| places.contains(&tile));
    soonest.into_iter().min_by_key(|&tile| (grid.distance(tile, target), tile))
}
