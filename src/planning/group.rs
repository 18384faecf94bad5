//! Shares the tiles round a target out among a group, so that its last unit arrives soon.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashSet;

use super::{
    draft::Draft,
    obstacles::Counted,
    tuning::SPARE_PLACES,
    way::{next_leg, open_moves},
};
use crate::{
    routing::{Found, Nobody, Start, Traffic},
    rules::Tile,
    state::{Aim, Stop, UnitId},
};

/// A unit that can get to the target, and how it would with nobody about.
struct Approach {
    unit: UnitId,
    start: Start,
    way: Vec<Tile>,
    /// In thousandths of a turn, so that units of different speeds compare.
    time: u128,
}

impl Draft<'_> {
    /// A stop for each unit at or near `target`, in the order to plan them. Each sets out from its
    /// `start`. The units are withdrawn.
    pub fn share_places(
        &mut self,
        starts: &[(UnitId, Start)],
        target: Tile,
    ) -> Vec<(UnitId, Stop)> {
        starts.iter().for_each(|&(unit, _)| _ = self.withdraw(unit));
        let exact = |&(unit, _): &(UnitId, Start)| (unit, Stop::at(target));
        if starts.len() == 1 || self.view.rules().other_units.stacks_friends() {
            return starts.iter().map(exact).collect();
        }
        let mut approaches = approaches(self, starts, target);
        let able: FxHashSet<_> = approaches.iter().map(|approach| approach.unit).collect();
        let mut stops: Vec<_> =
            starts.iter().filter(|it| !able.contains(&it.0)).map(exact).collect();
        // The slowest choose first, so they get the near side.
        approaches.sort_by_key(|approach| Reverse((approach.time, approach.unit)));
        let (mut places, mut taken) = (BTreeMap::new(), FxHashSet::default());
        for (index, approach) in approaches.iter().enumerate() {
            let (unit, mover) = (approach.unit, self.view.friend(approach.unit));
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
            let tile = soonest_of(self, approach, &free, target).unwrap_or(target);
            taken.insert((tile, mover.layer));
            stops.push((unit, Stop { aim: Aim::Shared, tile, ..Stop::at(target) }));
        }
        // Those in front are planned first, and the others fall in behind them.
        stops.reverse();
        stops
    }
}

/// The way to the place that a unit of a group has, or to another if that one will not do.
pub(super) fn find_place(
    draft: &Draft,
    unit: UnitId,
    start: &Start,
    traffic: &impl Traffic,
    stop: &Stop,
) -> Found {
    let router = draft.view.router(unit);
    let own = router.find(start, traffic, stop.tile);
    if matches!(own, Found::Way { .. }) {
        return own;
    }
    let mut places = places_round(draft, unit, stop.target, SPARE_PLACES).concat();
    places.retain(|&tile| router.may_reach(start.at, tile));
    if places.is_empty() {
        return own;
    }
    let (soonest, _) = router.soonest(start, traffic, |tile| places.contains(&tile));
    match soonest.into_iter().min() {
        Some(tile) => router.find(start, traffic, tile),
        None if matches!(own, Found::NoRoute) => router.find(start, traffic, stop.target),
        None => own,
    }
}

/// Those that move alike share one search.
fn approaches(draft: &Draft, starts: &[(UnitId, Start)], target: Tile) -> Vec<Approach> {
    let mut kinds = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for &(unit, start) in starts {
        let mover = draft.view.friend(unit);
        let own_costs = mover.extra_costs.as_ref().map(|_| unit);
        let kind = kinds.entry((mover.team, mover.movement, mover.unit.speed, own_costs));
        kind.or_default().extend([(unit, start)]);
    }
    let mut approaches = Vec::new();
    for (units, starts) in kinds.into_values() {
        let router = draft.view.router(units[0]);
        let ways = router.converge(&starts, target);
        for ((unit, start), found) in units.into_iter().zip(starts).zip(ways) {
            let Some((way, arrival)) = found else { continue };
            let time = u128::from(arrival.0) * 1000 / u128::from(router.ground.pace.speed.0);
            approaches.push(Approach { unit, start, way, time });
        }
    }
    approaches
}

/// At least so many free tiles, in rings by their steps from `target`, and never across a wall.
fn places_round(draft: &Draft, unit: UnitId, target: Tile, count: usize) -> Vec<Vec<Tile>> {
    let (ground, grid) = (draft.view.router(unit).ground, draft.view.grid());
    let obstacles = draft.obstacles(unit, Counted::Standing);
    let is_free = |&&tile: &&Tile| obstacles.is_free(tile) && draft.bound_for(unit, tile).is_none();
    let is_two_way = |&(a, b): &(Tile, Tile)| ground.can_step(a, b) && ground.can_step(b, a);
    let (mut seen, mut ring) = (FxHashSet::from_iter([target]), vec![target]);
    let mut places: Vec<Vec<_>> = Vec::new();
    while places.iter().map(Vec::len).sum::<usize>() < count && !ring.is_empty() {
        places.push(ring.iter().filter(is_free).copied().collect());
        let steps = ring.iter().flat_map(|&to| grid.neighbours(to).map(move |from| (from, to)));
        let onward = steps.filter(is_two_way).map(|(from, _)| from);
        ring = onward.filter(|&from| seen.insert(from)).collect();
    }
    places
}

/// The place that a unit gets to first. It then passes none of the others, which those who are
/// there before it will have filled.
fn soonest_of(draft: &Draft, approach: &Approach, places: &[Tile], target: Tile) -> Option<Tile> {
    let (router, grid) = (draft.view.router(approach.unit), draft.view.grid());
    // Only the end of the march is searched again.
    let radius = places.iter().map(|&tile| grid.distance(tile, target)).max()? + 2;
    let (moves, _) = open_moves(&router, &approach.start, &Nobody, &approach.way);
    let outside = moves.iter().rfind(|step| grid.distance(step.to, target) > radius);
    let start = outside.map_or(approach.start, |step| next_leg(&router, step.to, step.ends));
    let places: FxHashSet<_> = places.iter().collect();
    let (soonest, _) = router.soonest(&start, &Nobody, |tile| places.contains(&tile));
    soonest.into_iter().min_by_key(|&tile| (grid.distance(tile, target), tile))
}
