//! The tiles round a target that the units of a group share.

use rustc_hash::FxHashSet;

use super::{obstacles::Counted, planner::Planner};
use crate::{
    routing::{Found, Router, Start, Traffic},
    rules::{Clock, Tile},
    state::{Aim, Leg, Order, UnitId},
};

/// The way to the place that a unit of a group has. If that is shut for good, it takes a free
/// tile among or beside the friends who gather round the target.
pub(super) fn find_place(
    planner: &Planner,
    unit: UnitId,
    router: &Router,
    start: &Start,
    traffic: &impl Traffic,
    leg: &Leg,
) -> Found {
    let own = router.find(start, traffic, leg.end);
    if matches!(own, Found::Way { .. }) {
        return own;
    }
    let lasting = planner.obstacles(unit, Counted::Idle).lasting();
    let waits_for_friends = planner.has_standing_order_besides(unit)
        && matches!(router.find(start, &lasting, leg.end), Found::Way { .. });
    let is_taken_by_rival = planner.view.has_rival(leg.end) && !traffic.is_free(leg.end);
    if waits_for_friends && !is_taken_by_rival {
        return own;
    }
    // Each free tile that the terrain lets it get to, with the number of its ring.
    let mut places = Vec::new();
    for (number, ring) in (0..).zip(rings_of_team(planner, unit, leg.target)) {
        let free = ring.iter().filter(|&&tile| is_free_place(planner, unit, tile));
        let is_outside = free.clone().count() == ring.len() && ring != [leg.target];
        let in_reach = free.filter(|&&tile| router.may_reach(start.at, tile));
        places.extend(in_reach.map(|&tile| (tile, number)));
        if is_outside {
            break;
        }
    }
    let Some(&(_, rings)) = places.last() else { return own };
    let tiles: FxHashSet<_> = places.iter().map(|&(tile, _)| tile).collect();
    let (soonest, time) = router.soonest(start, traffic, |tile| tiles.contains(&tile));
    if soonest.is_empty() {
        return if matches!(own, Found::NoRoute) {
            router.find(start, traffic, leg.target)
        } else {
            own
        };
    }

    // The soonest tile may be a doorway, so the unit goes as far in as it can, and off the ways of
    // those who queue behind it.
    let needed = ways_of_queue(planner, unit, leg.target);
    let limit = Clock(time.0 + router.ground.pace.end_of_turn(2 * rings).0);
    let (times, _) = router.arrivals(start, traffic, places.iter().map(|it| it.0), limit);
    let rank = |(&(tile, ring), time): (&(Tile, u64), Option<Clock>)| {
        Some((needed.contains(&tile), ring, time?, tile))
    };
    match places.iter().zip(times).filter_map(rank).min() {
        Some((.., tile)) => router.find(start, traffic, tile),
        None => own,
    }
}

/// The tiles that the blocked units of a group have yet to pass.
fn ways_of_queue(planner: &Planner, unit: UnitId, target: Tile) -> FxHashSet<Tile> {
    let others = planner.view.ordered().iter().filter(|&&id| id != unit);
    let orders = others.filter_map(|&id| planner.order(id));
    let queued = orders.filter(|order| order.is_blocked() && order.legs[0].target == target);
    queued.flat_map(|order| order.way.iter().copied()).collect()
}

/// At least so many free tiles, in rings by their steps from `target`.
pub(super) fn places_round(
    planner: &Planner,
    unit: UnitId,
    target: Tile,
    count: usize,
) -> Vec<Vec<Tile>> {
    let mut places = Vec::new();
    let mut found = 0;
    for mut ring in rings_round(planner, unit, target) {
        ring.retain(|&tile| is_free_place(planner, unit, tile));
        found += ring.len();
        places.push(ring);
        if found >= count {
            break;
        }
    }
    places
}

fn is_free_place(planner: &Planner, unit: UnitId, tile: Tile) -> bool {
    planner.obstacles(unit, Counted::Standing).is_free(tile)
        && planner.bound_for(unit, tile).is_none()
}

/// The rings that the unit's whole team would fill, and one more. No place lies beyond them.
fn rings_of_team(planner: &Planner, unit: UnitId, target: Tile) -> impl Iterator<Item = Vec<Tile>> {
    let team_size = planner.view.units(planner.view.friend(unit).team).len();
    let mut tiles = 0;
    let mut is_done = false;
    rings_round(planner, unit, target).take_while(move |ring| {
        let goes_on = !is_done;
        is_done = tiles >= team_size;
        tiles += ring.len();
        goes_on
    })
}

/// The target, the tiles one step from it, and so on, but never across a wall.
fn rings_round(planner: &Planner, unit: UnitId, target: Tile) -> impl Iterator<Item = Vec<Tile>> {
    let ground = planner.view.router(unit).ground;
    let grid = planner.view.grid();
    let mut seen = FxHashSet::from_iter([target]);
    std::iter::successors(Some(vec![target]), move |ring| {
        let mut next = Vec::new();
        for &inner in ring {
            for outer in grid.neighbours(inner) {
                if ground.can_step(outer, inner)
                    && ground.can_step(inner, outer)
                    && seen.insert(outer)
                {
                    next.push(outer);
                }
            }
        }
        (!next.is_empty()).then_some(next)
    })
}

impl Planner<'_> {
    /// Whether a unit of a group has come up to the friends who have gathered round its target,
    /// and these shut it out of its own place.
    pub(super) fn has_joined_group(&self, unit: UnitId, order: &Order) -> bool {
        let leg = &order.legs[0];
        let next = order.way.first().filter(|&&next| self.has_idle_teammate(unit, next));
        let Some(&next) = next.filter(|_| leg.aim == Aim::Shared) else { return false };
        // The gathering may have spilt out of its rings, as through a doorway.
        let mut crowd = FxHashSet::default();
        self.view.grid().flood(vec![next], usize::MAX, |tile| {
            self.has_idle_teammate(unit, tile) && crowd.insert(tile)
        });
        rings_of_team(self, unit, leg.target).flatten().any(|tile| crowd.contains(&tile))
    }

    /// Lets a unit that queues with its group change places with any other of the queue whose way
    /// leads over its own. So the far places are filled first, and nobody is shut out.
    pub(super) fn take_farther_place(&mut self, unit: UnitId) {
        let queued = |id| self.order(id).filter(|it| it.is_blocked() && it.legs.len() == 1);
        let Some(own) = queued(unit).filter(|it| it.end_leg().aim == Aim::Shared) else { return };
        let mut own = own.clone();
        let me = self.view.friend(unit);
        let is_mate = |&id: &UnitId| {
            let mate = self.view.friend(id);
            let leg = queued(id).map(Order::end_leg);
            id != unit
                && (mate.movement, mate.layer) == (me.movement, me.layer)
                && leg.is_some_and(|it| Leg { end: own.end(), ..it.clone() } == own.legs[0])
        };
        let mut mates: Vec<_> = self.view.ordered().iter().copied().filter(is_mate).collect();
        loop {
            let passes = |&id: &UnitId| {
                let way = self.order(id).map_or(&[][..], |order| &order.way);
                way.iter()
                    .position(|&tile| tile == own.end())
                    .map(|index| (way.len() - index, index, id))
            };
            let Some((_, index, mate)) = mates.iter().filter_map(passes).max() else { break };
            mates.retain(|&id| id != mate);
            let Some(mut other) = self.order(mate).cloned() else { break };
            std::mem::swap(&mut own.legs, &mut other.legs);
            other.way = other.way[..=index].to_vec().into();
            self.set(mate, Some(other));
            own.way = Default::default();
        }
        self.set(unit, Some(own));
    }
}
