//! What a unit does while it cannot arrive: it stays, makes way for its friends, or closes up.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    corridor::Corridor,
    obstacles::Counted,
    plan::step_aside,
    planner::Planner,
    search::{NO_CROSSING, ScheduleSearch},
    walker::{WalkState, Walker},
    way::open_moves,
};
use crate::{
    routing::{Found, Nobody, Start, Traffic},
    rules::Tile,
    state::{Aim, Cause, FOR_GOOD, Move, Order, Status, UnitId},
};

/// Gives a unit an unpromised order, or none. If its schedule conflicts with a friend's, the unit
/// steps aside. Returns the friends who still need its tile.
pub(super) fn stand(planner: &mut Planner, unit: UnitId, mut order: Option<Order>) -> Vec<UnitId> {
    if let Some(order) = &mut order {
        let moves = order.schedule.moves_after(planner.view.turns_played());
        let walker = Walker::new(planner, unit, order);
        if !walker.replay(moves).is_ok_and(|end| end.crossed.is_empty()) {
            let aside = step_aside(&walker, NO_CROSSING);
            order.schedule = planner.schedule(unit, aside.map_or(Vec::new(), |aside| aside.moves));
        }
    }
    planner.set(unit, order);
    if !planner.is_standing(unit) || planner.view.friend(unit).aboard.is_some() {
        return Vec::new();
    }
    planner
        .reserved(unit, planner.at(unit), 0, FOR_GOOD)
        .map(|reservation| reservation.unit)
        .collect()
}

/// The tiles on which a unit can come to stay in this turn, with the moves that lead there.
pub(super) fn places_in_reach(walker: &Walker) -> BTreeMap<Tile, Vec<Move>> {
    let within = walker.router.within(&walker.start, &Nobody, 1).into_iter();
    let corridor = Corridor::new(walker, within.map(|(tile, _)| tile), 0, |_, _| true);
    let mut search = ScheduleSearch::new(&corridor, walker.outset(corridor.site(0)), NO_CROSSING);
    search.last_turn = walker.planner.view.turns_played() + 1;
    let mut places = BTreeMap::new();
    for found in search {
        let end = found.moves.last().map_or(walker.start.at, |last| last.to);
        places.entry(end).or_insert(found.moves);
    }
    places
}

impl Planner<'_> {
    /// Lets those of these units that are blocked close up, the foremost first.
    pub fn close_up(&mut self, mut units: Vec<UnitId>) {
        self.sort_foremost_first(&mut units);
        for unit in units {
            let may_close_up = |order: &&Order| {
                order.is_blocked() && order.status != Status::Blocked(Cause::Aboard)
            };
            let order = self.order(unit).filter(may_close_up);
            if let Some(order) = order.and_then(|order| closed_up(self, unit, order)) {
                self.set(unit, Some(order));
            }
        }
    }

    pub(super) fn sort_foremost_first(&self, units: &mut [UnitId]) {
        let to_go = |id| Some(self.view.grid().distance(self.at(id), self.order(id)?.next_end()));
        units.sort_by_cached_key(|&id| to_go(id));
    }

    /// Why an order promises nothing.
    pub fn blocked_by(&self, unit: UnitId) -> Option<Cause> {
        let order = self.order(unit)?;
        match order.status {
            Status::Promised { .. } => None,
            Status::Blocked(cause) => Some(cause),
            _ if self
                .obstacles(unit, Counted::Standing)
                .boarding(order)
                .may_end_on(order.end()) =>
            {
                Some(Cause::UnitsInTheWay)
            }
            _ => Some(Cause::DestinationTaken),
        }
    }

    /// Whether a unit of the same team with no order has the tile.
    pub(super) fn has_idle_teammate(&self, unit: UnitId, tile: Tile) -> bool {
        let holds = |id| self.is_idle(id) && self.view.are_teammates(unit, id);
        self.view.friend_at(unit, tile).is_some_and(holds)
            && !self.obstacles(unit, Counted::Standing).is_free(tile)
    }

    /// For a blocked unit that can get no nearer: how many idle friends, each a step from the
    /// next, lead from it to its next stop. `None` if there is no such chain.
    pub fn gathered(&self, unit: UnitId) -> Option<usize> {
        let order = self.order(unit)?;
        let is_stuck = order.is_blocked() && order.schedule.is_empty();
        if !is_stuck || !matches!(order.legs[0].aim, Aim::Exact | Aim::Shared) {
            return None;
        }
        if self.has_joined_group(unit, order) {
            return Some(1);
        }
        let ground = self.view.router(unit).ground;
        let at = self.at(unit);
        let centre = order.next_end();
        let mut seen = FxHashSet::from_iter([centre]);
        let mut ring = vec![centre];
        for count in 1.. {
            ring.retain(|&tile| self.has_idle_teammate(unit, tile));
            let steps = ring.iter().flat_map(|&to| ground.steps_into(to).map(move |it| (it.0, to)));
            let new = steps.filter(|&(from, to)| ground.can_step(from, to) && seen.insert(from));
            ring = new.map(|(from, _)| from).collect();
            if ring.contains(&at) || ring.is_empty() {
                return (!ring.is_empty()).then_some(count);
            }
        }
        None
    }
}

/// The order with this turn's moves toward the end of its first leg, and the way on from there with
/// units ignored.
fn closed_up(planner: &Planner, unit: UnitId, order: &Order) -> Option<Order> {
    let walker = Walker::new(planner, unit, order);
    let (moves, mut way) = match order.path() {
        Some(path) => (up_to_the_bar(&walker, order, path)?, path.to_vec()),
        None => toward(&walker, order)?,
    };
    for legs in order.planned_legs().windows(2) {
        match walker.router.find(&Start::fresh(legs[0].end), &Nobody, legs[1].end) {
            Found::Way { tiles, .. } => way.extend(tiles),
            Found::Blocked | Found::NoRoute => break,
        }
    }
    Some(Order { schedule: planner.schedule(unit, moves), way: way.into(), ..order.clone() })
}

/// The moves along a path as far as that is open, and crosses no friend. `None` if the unit may
/// stop nowhere on that stretch, and so must go on making way.
fn up_to_the_bar(walker: &Walker, order: &Order, path: &[Tile]) -> Option<Vec<Move>> {
    let standing = walker.planner.obstacles(walker.unit, Counted::Standing).for_order(order);
    let (open, _) = open_moves(&walker.router, &walker.start, &standing, path);
    let mut moves: Vec<_> = walker.follow(open.iter().map(|step| step.to)).collect();
    while moves.pop_if(|last| !walker.may_stay(last)).is_some() {}
    let may_stop = !moves.is_empty() || walker.may_stay(&walker.outset(&walker.start_site()));
    may_stop.then(|| moves.iter().map(WalkState::as_move).collect())
}

/// The moves to the tile in this turn's reach from which least time remains to the end of the
/// first leg, and the whole way there.
fn toward(walker: &Walker, order: &Order) -> Option<(Vec<Move>, Vec<Tile>)> {
    let planner = walker.planner;
    let router = &walker.router;
    let at = walker.start.at;
    let stop = order.next_end();
    let (_, own_way, own_time) = router.closest(&[at], stop)?;
    let mut places = places_in_reach(walker);
    let may_stay = places.remove(&at).is_some();
    let others: Vec<_> = places.keys().copied().collect();

    let remaining = |time, tile| (time, planner.view.grid().distance(tile, stop));
    let (moves, onward) = match router.closest(&others, stop) {
        Some((best, onward, time))
            if !may_stay || remaining(time, best) < remaining(own_time, at) =>
        {
            (places.remove(&best)?, onward)
        }
        // A free step that is beyond one turn's points is still worth paying toward.
        _ => match walker.follow(own_way.first().copied().into_iter()).next() {
            Some(first) if !places.contains_key(&first.at) && walker.may_stay(&first) => {
                (vec![first.as_move()], own_way[1..].to_vec())
            }
            _ if may_stay => (Vec::new(), own_way),
            _ => {
                let aside: Vec<_> =
                    order.schedule.moves_after(planner.view.turns_played()).collect();
                let end = aside.last().map_or(at, |last| last.to);
                (aside, router.closest(&[end], stop)?.1)
            }
        },
    };
    let way = planner.schedule(walker.unit, moves.clone()).way(at);
    Some((moves, [way, onward].concat()))
}
