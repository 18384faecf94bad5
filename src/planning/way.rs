//! The fastest way through an order's stops, among units that are taken to stay where they are.

use super::{draft::Draft, group, obstacles::Counted, tuning::BOTHER_SHARE};
use crate::{
    routing::{Found, Nobody, Router, Start, Traffic},
    rules::{Clock, Pace, Tile, Unreachable},
    state::{Aim, Move, Order, Stop, UnitId},
};

pub(super) struct Way {
    /// Each with the tile that is chosen for it, and without those that need no walk.
    pub stops: Vec<Stop>,
    /// `None` if units bar it.
    pub moves: Option<Vec<Move>>,
    /// Whether it may be slower than on an empty map.
    pub hindered: bool,
    /// The friends who stand on a faster one.
    pub behind: Vec<UnitId>,
}

/// The way past rivals and the `counted` friends, in which each leg is the fastest to its own end.
/// `None` if the terrain allows none.
pub(super) fn find_way(
    draft: &Draft,
    unit: UnitId,
    order: &Order,
    counted: Counted,
) -> Option<Way> {
    if draft.view.is_deserted() {
        return join_legs(draft, unit, order, &Nobody);
    }
    join_legs(draft, unit, order, &draft.obstacles(unit, counted))
}

fn join_legs(draft: &Draft, unit: UnitId, order: &Order, traffic: &impl Traffic) -> Option<Way> {
    let (router, mut start) = (draft.view.router(unit), draft.view.friend(unit).start());
    let mut way =
        Way { stops: Vec::new(), moves: Some(Vec::new()), hindered: false, behind: Vec::new() };
    let mut kept = &*order.way;
    for (index, &stop) in order.stops.iter().enumerate() {
        let mut stop = draft.view.followed(stop);
        let length = kept.iter().position(|&tile| tile == stop.tile).map(|last| last + 1);
        let mut leg = length.and_then(|length| timed(&router, &start, traffic, &kept[..length]));
        kept = if leg.is_some() { &kept[length.unwrap_or(0)..] } else { &[] };
        way.hindered |= leg.is_some();
        if leg.is_none() {
            let within_turn =
                if index == 0 { start } else { next_leg(&router, start.at, start.time) };
            match find_leg(draft, unit, &within_turn, traffic, &mut stop) {
                Found::NoRoute => return None,
                Found::Blocked => {}
                Found::Way { tiles, arrival, faster } => {
                    way.hindered |= faster.is_some();
                    if let Some((faster, soonest)) = faster
                        && is_worth_bettering(router.ground.pace, arrival, soonest)
                    {
                        let taken = faster.into_iter().filter(|&tile| !traffic.is_free(tile));
                        way.behind
                            .extend(taken.filter_map(|tile| draft.view.friend_at(unit, tile)));
                    }
                    leg = timed(&router, &start, traffic, &tiles);
                }
            }
        }
        let is_last = index + 1 == order.stops.len();
        if stop.tile == start.at {
            match way.stops.pop() {
                Some(same) => stop.pause |= same.pause,
                None if !is_last => continue,
                None => {}
            }
        }
        way.moves = way.moves.zip(leg).map(|(mut moves, leg)| {
            moves.extend(leg);
            moves
        });
        let mut time = start.time;
        if let Some(last) = way.moves.as_mut().and_then(|moves| moves.last_mut()) {
            if stop.pause && !is_last {
                last.ends = router.ground.pace.rested(last.ends);
            }
            time = last.ends;
        }
        start = Start { time, ..Start::fresh(stop.tile) };
        way.stops.push(Stop { pause: stop.pause && !is_last, ..stop });
    }
    Some(way)
}

pub(super) fn is_worth_bettering(pace: Pace, arrival: Clock, soonest: Clock) -> bool {
    arrival.0 > soonest.0 + pace.turn_of(soonest) / BOTHER_SHARE * pace.speed.0
}

/// The fastest way to a stop, whose tile it chooses.
fn find_leg<T: Traffic>(
    draft: &Draft,
    unit: UnitId,
    start: &Start,
    traffic: &T,
    stop: &mut Stop,
) -> Found {
    let router = draft.view.router(unit);
    let mut found = match stop.aim {
        Aim::Exact => router.find(start, traffic, stop.target),
        Aim::Shared => group::find_place(draft, unit, start, traffic, stop),
        Aim::Within { radius, .. } => router.find_near(start, traffic, stop.target, radius),
    };
    let approaches =
        matches!(found, Found::NoRoute) && draft.view.rules().unreachable == Unreachable::Approach;
    if approaches {
        found = router.approach(start, traffic, stop.target);
    }
    match found {
        Found::Way { .. } => stop.tile = found.last_tile().unwrap_or(start.at),
        Found::Blocked if !T::NOBODY && (approaches || matches!(stop.aim, Aim::Within { .. })) => {
            find_leg(draft, unit, start, &Nobody, stop);
        }
        _ if stop.aim == Aim::Exact => stop.tile = stop.target,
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
    let (ground, table) = (&router.ground, router.ground.timetable(start, traffic, way));
    let (mut moves, mut last) =
        (Vec::with_capacity(way.len()), Move { to: start.at, ends: start.time });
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
