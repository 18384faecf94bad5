//! Where explorers go in fog. They only choose targets, and keep to a line for as long as it holds.

use rustc_hash::FxHashSet;

use crate::{
    planning::{
        obstacles::{Counted, Obstacles},
        planner::Planner,
        repair::Displaces,
        way::next_leg,
    },
    routing::{Found, Nobody},
    rules::{Map, Tile, next_to},
    state::{Duty, Leg, Order, UnitId},
};

pub(super) fn is_frontier(map: &Map, tile: Tile) -> bool {
    next_to(map, tile).any(|near| !map.is_known(near))
}

impl Planner<'_> {
    /// Sends each of these units to the unknown ground that it can get to soonest. Returns those
    /// that can get to none, and are left without an order.
    pub fn explore(&mut self, units: &[UnitId], displaces: Displaces) -> Vec<UnitId> {
        let mut orders = Vec::new();
        let mut finished = Vec::new();
        units.iter().for_each(|&unit| _ = self.withdraw(unit));
        let is_exploring = |id| self.view.friend(id).duty.is_some() || self.view.is_computer(id);
        let claim = |id, tile| (tile, self.view.friend(id).unit.sight);
        let others = self.view.ordered().iter().copied().filter(|&id| is_exploring(id));
        let mut claims: Vec<_> =
            others.filter_map(|id| Some(claim(id, self.order(id)?.end()))).collect();
        for &unit in units {
            match choose_target(self, unit, &claims) {
                Some(target) => {
                    claims.push(claim(unit, target));
                    orders.push((unit, Order::new(Leg::to(target))));
                }
                None => finished.push(unit),
            }
        }
        finished.iter().for_each(|&unit| self.set_unpromised(unit, None));
        self.give(orders, displaces);
        finished
    }
}

/// `claims` are the tiles that other explorers are bound for, and how far they will see from there.
fn choose_target(planner: &Planner, unit: UnitId, claims: &[(Tile, u32)]) -> Option<Tile> {
    let map = planner.view.map();
    let router = planner.view.router(unit);
    if let Some(flag) = flag_at_hand(planner, unit) {
        return Some(flag);
    }
    // Ground that another explorer is about to see is left to that one, while there is any other.
    let is_unclaimed =
        |tile| claims.iter().all(|&(to, sight)| map.grid().distance(tile, to) > sight);
    let obstacles = planner.obstacles(unit, Counted::Idle);
    let lasting = planner.obstacles(unit, Counted::Idle).lasting();
    let frontier = |tile| is_frontier(map, tile);
    let target = nearest(planner, unit, &obstacles, |tile| frontier(tile) && is_unclaimed(tile))
        .or_else(|| nearest(planner, unit, &obstacles, frontier))
        .or_else(|| nearest(planner, unit, &lasting, frontier))?;
    let start = planner.view.friend(unit).start();
    let Found::Way { tiles, arrival, .. } = router.find(&start, &obstacles, target) else {
        return Some(target);
    };
    if let Some(on_this_side) = work_on_this_side(planner, unit, &tiles) {
        return Some(on_this_side);
    }
    // Points that would be left over in this turn are spent on a step into the unknown.
    let pace = router.ground.pace;
    if pace.turn_of(arrival) > 1 || pace.left_at(arrival).0 == 0 {
        return Some(target);
    }
    let beyond = router.within(&next_leg(&router, target, arrival), &Nobody, 1).into_iter();
    let unknown =
        beyond.map(|(tile, _)| tile).filter(|&tile| !map.is_known(tile) && is_unclaimed(tile));
    unknown.max_by_key(|&tile| (unknown_round(map, tile), tile)).or(Some(target))
}

/// A free flag on ground that an explorer knows, no more than two turns out of its way.
fn flag_at_hand(planner: &Planner, unit: UnitId) -> Option<Tile> {
    let view = planner.view;
    let at = planner.at(unit);
    let is_open =
        |&flag: &Tile| view.map().is_known(flag) && planner.bound_for(unit, flag).is_none();
    let flags: FxHashSet<_> = view.free_flags().filter(is_open).collect();
    if flags.is_empty() || view.friend(unit).duty != Some(Duty::Explore) {
        return None;
    }
    if flags.contains(&at) {
        return Some(at);
    }
    let router = view.router(unit);
    let obstacles = planner.obstacles(unit, Counted::Idle);
    let near = router.within(&view.friend(unit).start(), &obstacles, 2).into_iter();
    near.filter(|(tile, _)| flags.contains(tile))
        .min_by_key(|&(tile, time)| (time, tile))
        .map(|it| it.0)
}

fn unknown_round(map: &Map, tile: Tile) -> usize {
    map.grid().around(tile, 2).filter(|&near| !map.is_known(near)).count()
}

/// Of the tiles that are `wanted`, the one that a unit can get to soonest.
fn nearest(
    planner: &Planner,
    unit: UnitId,
    obstacles: &Obstacles,
    wanted: impl Fn(Tile) -> bool,
) -> Option<Tile> {
    let router = planner.view.router(unit);
    let start = planner.view.friend(unit).start();
    let (tiles, _) = router.soonest(&start, obstacles, wanted);
    // The smallest gap first, which would be a long way to come back to.
    tiles.into_iter().min_by_key(|&tile| (unknown_round(planner.view.map(), tile), tile))
}

/// A target to visit first, if the way has a one-way step from which no known ground leads back.
/// For the computer that is a flag that no friend is bound for, and otherwise unknown ground.
pub(super) fn work_on_this_side(planner: &Planner, unit: UnitId, way: &[Tile]) -> Option<Tile> {
    let view = planner.view;
    let at = planner.at(unit);
    let map = view.map();
    let router = view.router(unit);
    let ground = &router.ground;
    // The tiles that the one-way steps of a way lead to.
    let landings = |way: &[Tile]| -> Vec<Tile> {
        let steps = [at].into_iter().chain(way.iter().copied()).zip(way);
        steps.filter(|&(from, &to)| !ground.can_step(to, from)).map(|(_, &to)| to).collect()
    };
    if landings(way).is_empty() {
        return None;
    }
    let mut this_side = FxHashSet::from_iter([at]);
    let mut pending = vec![at];
    while let Some(to) = pending.pop() {
        let sources = ground.steps_into(to).map(|(from, _)| from);
        let known = sources.filter(|&from| map.is_known(from) && ground.can_step(from, to));
        pending.extend(known.filter(|&from| this_side.insert(from)));
    }
    let leads_back = |way: &[Tile]| landings(way).iter().all(|tile| this_side.contains(tile));
    if leads_back(way) {
        return None;
    }
    let is_explorer = view.friend(unit).duty == Some(Duty::Explore);
    let mut flags: Vec<_> = if is_explorer { Vec::new() } else { view.free_flags().collect() };
    let is_sure_to_finish = way.last().is_some_and(|&last| flags == [last])
        && way.iter().all(|&tile| map.is_known(tile));
    if is_sure_to_finish {
        return None;
    }
    let start = view.friend(unit).start();
    let obstacles = planner.obstacles(unit, Counted::Idle);
    flags.retain(|&flag| match router.find(&start, &obstacles, flag) {
        Found::Way { tiles, .. } => leads_back(&tiles) && planner.bound_for(unit, flag).is_none(),
        Found::Blocked | Found::NoRoute => false,
    });
    if flags.is_empty() {
        nearest(planner, unit, &obstacles, |tile| {
            this_side.contains(&tile) && is_frontier(map, tile)
        })
    } else {
        nearest(planner, unit, &obstacles, |tile| flags.contains(&tile))
    }
}

/// Another order for a unit that chooses its own, if a one-way step has come to light on its line.
pub fn before_one_way_step(planner: &Planner, unit: UnitId, order: &Order) -> Option<Order> {
    let view = planner.view;
    let mover = planner.view.friend(unit);
    let seeks_flag = view.is_computer(unit) && view.free_flags().next().is_some();
    if !view.rules().fog || !(seeks_flag || mover.duty == Some(Duty::Explore)) {
        return None;
    }
    let target = work_on_this_side(planner, unit, &order.schedule.way(mover.unit.at))?;
    (target != order.end()).then(|| Order::new(Leg::to(target)))
}
