//! The fastest way through an order's stops, among units that are taken to stay where they are.

use super::{obstacles::Counted, places::find_place, planner::Planner, tuning::LATE_SHARE};
use crate::{
    routing::{Found, Nobody, Presence, Router, Standing, Start, Traffic, ZoneEffect},
    rules::{Clock, Pace, Tile, Unreachable},
    state::{Aim, Move, Order, Stop, UnitId},
};

pub(super) struct Way {
    /// The order's stops, each with the tile that is chosen for it. Stops that need no walk are
    /// left out.
    pub stops: Vec<Stop>,
    /// `None` if units bar it.
    pub moves: Option<Vec<Move>>,
    /// Whether it may be late, compared with the way on an empty map.
    pub is_detour: bool,
}

/// The way past the rivals that an order avoids and the `counted` friends, in which each leg is the
/// fastest to its own end. `None` if the terrain allows none.
pub(super) fn find_way(
    planner: &Planner,
    unit: UnitId,
    order: &Order,
    counted: Counted,
) -> Option<Way> {
    if order.is_path {
        return time_path(planner, unit, order, counted);
    }
    if planner.view.is_deserted() {
        return join_legs(planner, unit, order, &Nobody);
    }
    join_legs(planner, unit, order, &planner.obstacles(unit, counted).for_order(order))
}

/// [`find_way`] for an order that has its path already.
fn time_path(planner: &Planner, unit: UnitId, order: &Order, counted: Counted) -> Option<Way> {
    let router = planner.view.router(unit).boarding(order.boarding_tile());
    let start = planner.view.friend(unit).start();
    timed(&router, &start, &Nobody, &order.way)?;
    let obstacles = planner.obstacles(unit, counted).for_order(order);
    let moves = timed(&router, &start, &obstacles, &order.way);
    Some(Way { stops: order.stops.clone(), moves, is_detour: false })
}

/// Whether the terrain would allow every leg of an order, if the unit had no extra costs.
pub(super) fn is_closed_by_extra_costs(planner: &Planner, unit: UnitId, order: &Order) -> bool {
    let router = planner.view.router(unit).boarding(order.boarding_tile());
    if router.ground.extra_costs().next().is_none() {
        return false;
    }
    let joins_all = |router: &Router| {
        let mut at = planner.at(unit);
        order.stops.iter().all(|stop| {
            let radius = if let Aim::Within { radius, .. } = stop.aim { radius } else { 0 };
            let found = router.find_near(&Start::fresh(at), &Nobody, stop.target, radius);
            at = found.last_tile().unwrap_or(at);
            matches!(found, Found::Way { .. })
        })
    };
    !joins_all(&router) && joins_all(&router.without_extra_costs())
}

/// Whether a unit loses more than one turn in [`LATE_SHARE`].
pub(super) fn is_late(pace: Pace, arrival: Clock, soonest: Clock) -> bool {
    arrival.0 > soonest.0 + pace.turn_of(soonest) / LATE_SHARE * pace.speed.0
}

fn join_legs(
    planner: &Planner,
    unit: UnitId,
    order: &Order,
    traffic: &impl Traffic,
) -> Option<Way> {
    let router = planner.view.router(unit).boarding(order.boarding_tile());
    let pace = router.ground.pace;
    let mut way = Way { stops: Vec::new(), moves: Some(Vec::new()), is_detour: false };
    let mut kept = &*order.way;
    // Where the next leg begins.
    let mut start = planner.view.friend(unit).start();
    // A unit passes a waypoint that another stands on, so those steps are timed with the next leg's.
    let mut timed_to = start;
    let mut untimed = Vec::new();
    for (index, mut stop) in order.stops.iter().copied().enumerate() {
        let is_last = index + 1 == order.stops.len();
        let is_passed = stop.aim == Aim::Exact
            && !(is_last || stop.pause)
            && traffic.presence(stop.target) == Presence::Passable;

        let length = kept.iter().position(|&tile| tile == stop.tile).map(|last| last + 1);
        let mut leg = length.map(|length| kept[..length].to_vec());
        leg.take_if(|leg| is_passed || timed(&router, &start, traffic, leg).is_none());
        kept = leg.as_ref().map_or(&[], |leg| &kept[leg.len()..]);
        way.is_detour |= leg.is_some();
        if leg.is_none() {
            let from = if index == 0 { start } else { next_leg(&router, start.at, start.time) };
            let found = if is_passed {
                find_leg(planner, unit, &from, &Vacated(traffic, stop.target), &mut stop)
            } else {
                find_leg(planner, unit, &from, traffic, &mut stop)
            };
            match found {
                Found::NoRoute => return None,
                Found::Blocked => way.moves = None,
                Found::Way { tiles, arrival, soonest } => {
                    way.is_detour |= is_late(pace, arrival, soonest);
                    leg = Some(tiles);
                }
            }
        }
        if stop.tile == start.at {
            match way.stops.pop() {
                Some(same) => stop.pause |= same.pause,
                None if !is_last => continue,
                None => {}
            }
        }
        stop.pause &= !is_last;
        way.stops.push(stop);

        untimed.extend(leg.unwrap_or_default());
        if is_passed {
            let table = router.ground.timetable(&timed_to, &Vacated(traffic, stop.tile), &untimed);
            start = Start { time: table.arrival.unwrap_or(start.time), ..Start::fresh(stop.tile) };
            continue;
        }
        let leg = timed(&router, &timed_to, traffic, &std::mem::take(&mut untimed));
        way.moves = way.moves.zip(leg).map(|(mut moves, leg)| {
            moves.extend(leg);
            moves
        });
        let mut time = start.time;
        if let Some(last) = way.moves.as_mut().and_then(|moves| moves.last_mut()) {
            if stop.pause {
                last.ends = pace.rested(last.ends);
            }
            time = last.ends;
        }
        start = Start { time, ..Start::fresh(stop.tile) };
        timed_to = start;
    }
    Some(way)
}

/// The same units, but with one tile free.
struct Vacated<'a, T>(&'a T, Tile);

impl<T: Traffic> Traffic for Vacated<'_, T> {
    fn presence(&self, tile: Tile) -> Presence {
        if tile == self.1 { Presence::Free } else { self.0.presence(tile) }
    }

    fn zone(&self, from: Tile, to: Tile) -> ZoneEffect {
        self.0.zone(from, to)
    }

    fn is_clear_round(&self, tile: Tile) -> bool {
        self.0.is_clear_round(tile)
    }

    fn standing(&self) -> Option<Standing> {
        None
    }
}

/// The fastest way to a stop, whose tile it chooses.
fn find_leg<T: Traffic>(
    planner: &Planner,
    unit: UnitId,
    start: &Start,
    traffic: &T,
    stop: &mut Stop,
) -> Found {
    let router = planner.view.router(unit).boarding(stop.boarding_tile());
    let mut found = match stop.aim {
        Aim::Exact | Aim::Board(_) => router.find(start, traffic, stop.target),
        Aim::Shared => find_place(planner, unit, start, traffic, stop),
        Aim::Within { radius, .. } => router.find_near(start, traffic, stop.target, radius),
    };
    let approaches = matches!(found, Found::NoRoute)
        && planner.view.rules().unreachable == Unreachable::Approach;
    if approaches {
        found = router.approach(start, traffic, stop.target);
    }
    match found {
        Found::Way { .. } => stop.tile = found.last_tile().unwrap_or(start.at),
        Found::Blocked if !T::NOBODY && (approaches || matches!(stop.aim, Aim::Within { .. })) => {
            find_leg(planner, unit, start, &Nobody, stop);
        }
        _ if matches!(stop.aim, Aim::Exact | Aim::Board(_)) => stop.tile = stop.target,
        _ => {}
    }
    found
}

/// A leg is searched from the start of the turn in which it begins.
pub(super) fn next_leg(router: &Router, stop: Tile, arrival: Clock) -> Start {
    Start { time: Clock(arrival.0 % router.ground.pace.speed.0), ..Start::fresh(stop) }
}

fn timed(
    router: &Router,
    start: &Start,
    traffic: &impl Traffic,
    way: &[Tile],
) -> Option<Vec<Move>> {
    let (moves, is_whole) = open_moves(router, start, traffic, way);
    is_whole.then_some(moves)
}

/// The moves along a way as far as it is open, and whether that is to its end.
pub(super) fn open_moves(
    router: &Router,
    start: &Start,
    traffic: &impl Traffic,
    way: &[Tile],
) -> (Vec<Move>, bool) {
    let ground = &router.ground;
    let table = router.ground.timetable(start, traffic, way);
    let mut moves = Vec::with_capacity(way.len());
    let mut last = Move { to: start.at, ends: start.time };
    for (&to, &ends) in way.iter().zip(&table.times) {
        // A crowd that is too deep for the points left is crossed with the next turn's.
        let at_once = |price| ground.enter(start, traffic, last.ends, [last.to, to], price) == ends;
        if !traffic.is_free(to) && !ground.price(last.to, to).is_some_and(at_once) {
            moves.push(Move { ends: ground.pace.rested(last.ends), ..last });
        }
        last = Move { to, ends };
        moves.push(last);
    }
    (moves, table.arrival.is_some())
}
