//! The fastest way through a unit's stops, among units that are taken to stay where they are.

use crate::{
    routing::{Found, Nobody, Router, Start, Traffic},
    rules::{Clock, Tile, Unreachable},
    state::Move,
};

pub(super) struct Sought {
    /// As asked, unless `Approach` has moved some.
    pub stops: Vec<Tile>,
    /// `None` if units bar it.
    pub way: Option<Vec<Tile>>,
    /// Whether it is slower than on an empty map.
    pub hindered: bool,
}

/// The stops without those that a unit on `at` has no need to walk to.
pub(crate) fn tidied(at: Tile, mut stops: Vec<Tile>) -> Vec<Tile> {
    stops.dedup();
    if stops.len() > 1 && stops[0] == at {
        stops.remove(0);
    }
    stops
}

/// Each leg is the fastest to its own end. `None` if the terrain allows no way.
pub(super) fn seek(
    router: &Router,
    first: Start,
    traffic: &impl Traffic,
    stops: &[Tile],
    unreachable: Unreachable,
) -> Option<Sought> {
    let (mut start, mut stops) = (first, stops.to_vec());
    let (mut way, mut hindered) = (Some(Vec::new()), false);
    for stop in &mut stops {
        let mut found = router.find(&start, traffic, *stop);
        if matches!(found, Found::NoRoute) && unreachable == Unreachable::Approach {
            found = router.approach(&start, traffic, *stop);
            let nearest = match &found {
                Found::Blocked => router.approach(&start, &Nobody, *stop).last_tile(),
                found => found.last_tile(),
            };
            *stop = nearest.unwrap_or(start.at);
        }
        match found {
            Found::NoRoute => return None,
            Found::Blocked => (way, start) = (None, Start::fresh(*stop)),
            Found::Way { tiles, .. } if tiles.is_empty() => {}
            Found::Way { tiles, arrival, unhindered } => {
                start = next_leg(router, *stop, arrival);
                hindered |= !unhindered;
                way.iter_mut().for_each(|way| way.extend(&tiles));
            }
        }
    }
    Some(Sought { stops: tidied(first.at, stops), way, hindered })
}

/// A leg counts from the start of the turn in which it begins.
pub(super) fn next_leg(router: &Router, stop: Tile, arrival: Clock) -> Start {
    Start { time: Clock(arrival.0 % router.ground.pace.speed.0), ..Start::fresh(stop) }
}

/// The moves along a way as far as it is open, and whether that is to its end.
pub(super) fn timed(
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
        let at_once = |price| ground.enter(start, traffic, last.ends, to, price) == ends;
        if !traffic.is_free(to) && !ground.price(last.to, to).is_some_and(at_once) {
            moves.push(Move { ends: ground.pace.rested(last.ends), ..last });
        }
        last = Move { to, ends };
        moves.push(last);
    }
    (moves, table.arrival.is_some())
}

/// A way with the stretch round each affected tile searched again: so many steps either side as
/// the first of the `margins` that loses little time. `None` if none does.
pub(super) fn mended(
    router: &Router,
    mut start: Start,
    traffic: &impl Traffic,
    mut way: &[Tile],
    waypoints: &[Tile],
    is_affected: impl Fn(Tile) -> bool,
    margins: &[usize],
) -> Option<Vec<Tile>> {
    let (ground, mut mended) = (&router.ground, Vec::with_capacity(way.len()));
    let is_waypoint = |tile| waypoints.contains(tile);
    while let Some(affected) = way.iter().position(|&tile| is_affected(tile)) {
        let leg_begins = way[..affected].iter().rposition(is_waypoint).map_or(0, |stop| stop + 1);
        let leg_ends =
            way[affected..].iter().position(is_waypoint).map_or(way.len() - 1, |n| affected + n);
        let (first, last, tiles, arrival) = margins.iter().find_map(|&margin| {
            let first = affected.saturating_sub(margin).max(leg_begins);
            let is_clear =
                |&last: &usize| !way[last + 1 - margin..=last].iter().any(|&t| is_affected(t));
            let last = (affected + margin..leg_ends).find(is_clear).unwrap_or(leg_ends);
            let from = match first {
                0 => start,
                _ => next_leg(
                    router,
                    way[first - 1],
                    ground.timetable(&start, &Nobody, &way[..first]).arrival?,
                ),
            };
            let stretch = ground.timetable(&from, &Nobody, &way[first..=last]).arrival;
            // What an edit has shut has no time to compare with, so each step is allowed a turn.
            let usual = stretch.unwrap_or(ground.pace.end_of_turn((last - first + 2) as u64));
            let limit = Clock(usual.0 + ground.pace.end_of_turn(margin.div_ceil(4) as u64).0);
            let (tiles, arrival) = router.find_by(&from, traffic, way[last], limit)?;
            Some((first, last, tiles, arrival))
        })?;
        mended.extend(way[..first].iter().chain(&tiles));
        (start, way) = (next_leg(router, way[last], arrival), &way[last + 1..]);
    }
    mended.extend(way);
    Some(mended)
}
