//! The fastest way along an order's legs, among units that are taken to stay where they are.

use super::{obstacles::Counted, places::find_place, planner::Planner, tuning::LATE_SHARE};
use crate::{
    routing::{Found, Nobody, Presence, Router, Start, Traffic, Vacated},
    rules::{Clock, Pace, Tile, Unreachable, next_to},
    state::{Aim, Cause, Leg, Move, Order, UnitId},
};

pub(super) struct Way {
    /// The order's legs, each with the end that is chosen for it. Legs that need no walk are left
    /// out.
    pub legs: Vec<Leg>,
    /// `None` if units bar it.
    pub moves: Option<Vec<Move>>,
    /// Whether it may be late, compared with the way on an empty map.
    pub is_detour: bool,
}

/// A leg that has no way even on an empty map.
pub(super) enum NoWay {
    /// It never will, and the order ends.
    Ever,
    /// The order stands, and waits.
    Now(Cause),
}

/// The way past the rivals that an order avoids and the `counted` friends, in which each leg is the
/// fastest to its own end.
pub(super) fn find_way(
    planner: &Planner,
    unit: UnitId,
    order: &Order,
    counted: Counted,
) -> Result<Way, NoWay> {
    let finder = WayFinder { planner, unit, router: planner.view.router(unit) };
    let start = planner.view.friend(unit).start();
    if planner.view.is_deserted() {
        return finder.join_legs(start, order, &Nobody);
    }
    finder.join_legs(start, order, &planner.obstacles(unit, counted).for_order(order))
}

/// Whether a unit loses more than one turn in [`LATE_SHARE`].
pub(super) fn is_late(pace: Pace, arrival: Clock, soonest: Clock) -> bool {
    arrival.0 > soonest.0 + pace.turn_of(soonest) / LATE_SHARE * pace.speed.0
}

pub(super) struct WayFinder<'a> {
    pub planner: &'a Planner<'a>,
    pub unit: UnitId,
    pub router: Router<'a>,
}

impl WayFinder<'_> {
    pub fn join_legs(
        &self,
        mut start: Start,
        order: &Order,
        traffic: &impl Traffic,
    ) -> Result<Way, NoWay> {
        let router = &self.router;
        let pace = router.ground.pace;
        let mut way = Way { legs: Vec::new(), moves: Some(Vec::new()), is_detour: false };
        let mut kept = &*order.way;
        // A unit passes a waypoint that another stands on, so those steps are timed with the next leg's.
        let mut timed_to = start;
        let mut untimed = Vec::new();
        // When the last step ends, before any pause.
        let mut arrival = start.time;
        let planned = order.planned_legs();
        for (index, mut leg) in planned.iter().cloned().enumerate() {
            let is_last = index + 1 == planned.len();
            let is_passed = matches!(leg.aim, Aim::Exact | Aim::Path { .. })
                && !(is_last || leg.pause)
                && traffic.presence(leg.target) == Presence::Passable;
            let is_aboard = is_last && traffic.takes_aboard(leg.target);

            let mut tiles = kept_steps(kept, &leg).map(<[Tile]>::to_vec);
            tiles.take_if(|tiles| is_passed || timed(router, &start, traffic, tiles).is_none());
            kept = tiles.as_ref().map_or(&[], |tiles| &kept[tiles.len()..]);
            way.is_detour |= tiles.is_some();
            if tiles.is_none() {
                let from = if index == 0 { start } else { next_leg(router, start.at, start.time) };
                let found = if is_passed || is_aboard {
                    self.find_leg(&from, &Vacated(traffic, leg.target), &mut leg)
                } else {
                    self.find_leg(&from, traffic, &mut leg)
                };
                match found? {
                    Found::NoRoute => return Err(NoWay::Ever),
                    Found::Blocked => way.moves = None,
                    Found::Way { tiles: found, arrival, soonest } => {
                        way.is_detour |= is_late(pace, arrival, soonest);
                        tiles = Some(found);
                    }
                }
            }
            let needs_no_walk = leg.end == start.at && tiles.as_ref().is_none_or(Vec::is_empty);
            if needs_no_walk {
                match way.legs.pop() {
                    Some(earlier) => leg = merged(earlier, leg),
                    None if !is_last => continue,
                    None => {}
                }
            }
            let pauses = leg.pause && !is_last;
            let end = leg.end;
            way.legs.push(Leg { pause: leg.pause && index + 1 < order.legs.len(), ..leg });

            untimed.extend(tiles.unwrap_or_default());
            if is_passed {
                let table = router.ground.timetable(&timed_to, &Vacated(traffic, end), &untimed);
                start = Start { time: table.arrival.unwrap_or(start.time), ..Start::fresh(end) };
                continue;
            }
            let moves = timed(router, &timed_to, traffic, &std::mem::take(&mut untimed));
            arrival = moves.iter().flatten().last().map_or(arrival, |last| last.ends);
            way.moves = way.moves.zip(moves).map(|(earlier, moves)| [earlier, moves].concat());
            let time = if pauses { pace.rested(arrival) } else { arrival };
            if let Some(last) = way.moves.as_mut().and_then(|moves| moves.last_mut()) {
                last.ends = time;
            }
            start = Start { time, ..Start::fresh(end) };
            timed_to = start;
        }
        way.legs.extend_from_slice(order.later_legs());
        Ok(way)
    }

    /// The fastest way along a leg, whose end it chooses.
    fn find_leg<T: Traffic>(
        &self,
        start: &Start,
        traffic: &T,
        leg: &mut Leg,
    ) -> Result<Found, NoWay> {
        let mut found = self.search(&self.router, start, traffic, leg);
        let approaches = matches!(found, Found::NoRoute);
        if approaches {
            if let Some(cause) = self.why_it_waits(start, leg) {
                return Err(NoWay::Now(cause));
            }
            if self.planner.view.rules().unreachable == Unreachable::Cancel {
                return Err(NoWay::Ever);
            }
            found = self.router.approach(start, traffic, leg.target);
        }
        match found {
            Found::Way { .. } => leg.end = found.last_tile().unwrap_or(start.at),
            Found::Blocked
                if !T::NOBODY && (approaches || matches!(leg.aim, Aim::Within { .. })) =>
            {
                self.find_leg(start, &Nobody, leg)?;
            }
            _ if matches!(leg.aim, Aim::Exact | Aim::Board(_)) => leg.end = leg.target,
            _ => {}
        }
        Ok(found)
    }

    fn search(&self, router: &Router, start: &Start, traffic: &impl Traffic, leg: &Leg) -> Found {
        match &leg.aim {
            Aim::Exact | Aim::Board(_) => router.find(start, traffic, leg.target),
            Aim::Shared => find_place(self.planner, self.unit, router, start, traffic, leg),
            Aim::Within { radius, .. } => router.find_near(start, traffic, leg.target, *radius),
            // The units on a path are left to the timing, since there is no other way to look for.
            Aim::Path { steps, .. } => match router.ground.timetable(start, &Nobody, steps).arrival
            {
                Some(arrival) if *steps.last().unwrap_or(&start.at) == leg.target => {
                    Found::Way { tiles: steps.to_vec(), arrival, soonest: arrival }
                }
                _ => Found::NoRoute,
            },
        }
    }

    /// Why a leg that has no way may have one later, if it may.
    fn why_it_waits(&self, start: &Start, leg: &Leg) -> Option<Cause> {
        let view = self.planner.view;
        let router = &self.router;
        if router.ground.extra_costs().next().is_some() {
            let open = router.clone().without_extra_costs();
            if matches!(
                self.search(&open, &Start::fresh(start.at), &Nobody, leg),
                Found::Way { .. }
            ) {
                return Some(Cause::Closed);
            }
        }
        if router.is_aboard_at(start.at) && could_end(router, leg) {
            return Some(Cause::Aboard);
        }
        let Some(steps) = leg.path() else { return leg.carrier().map(|_| Cause::CarrierAway) };
        let is_first_step = |tile| tile != start.at && steps.first() == Some(&tile);
        Some(if !next_to(view.map(), start.at).any(is_first_step) {
            Cause::OffPath
        } else if self.planner.why_not_board(self.unit, leg) == Some(Cause::CarrierAway) {
            Cause::CarrierAway
        } else if view.map().terrain().unknown().is_some() {
            // Only the terrain of a view in fog has a type for unknown tiles.
            Cause::Discovery
        } else {
            Cause::Terrain
        })
    }
}

/// Whether a leg has an end that the unit could be on, wherever a carrier might set it down.
pub(super) fn could_end(router: &Router, leg: &Leg) -> bool {
    let ground = &router.ground;
    let mut ends = ground.grid().around(leg.target, leg.radius());
    leg.carrier().is_some() || ends.any(|tile| ground.has_footing(tile))
}

/// The steps of a leg in a way that was found for it earlier.
fn kept_steps<'a>(way: &'a [Tile], leg: &Leg) -> Option<&'a [Tile]> {
    match leg.path() {
        Some(steps) => way.get(..steps.len()).filter(|kept| !kept.is_empty() && *kept == steps),
        None => way.iter().position(|&tile| tile == leg.end).map(|last| &way[..=last]),
    }
}

/// One leg for two that end on the same tile.
fn merged(earlier: Leg, later: Leg) -> Leg {
    let pause = earlier.pause || later.pause;
    match earlier.aim {
        Aim::Path { steps, .. } => Leg {
            aim: Aim::Path { steps, onto: later.carrier() },
            pause,
            waits: later.waits,
            ..earlier
        },
        _ => Leg { pause, ..later },
    }
}

/// A leg is searched from the start of the turn in which it begins.
pub(super) fn next_leg(router: &Router, from: Tile, arrival: Clock) -> Start {
    Start { time: Clock(arrival.0 % router.ground.pace.speed.0), ..Start::fresh(from) }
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
