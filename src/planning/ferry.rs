//! Finds a crossing: which carrier takes a unit to where it cannot walk, and where it boards and lands.
//!
//! A passenger may walk, board, ride and land in one turn, since each of the two units spends only its
//! own points. Other units count where they stand.

use std::collections::{BTreeMap, BTreeSet};

use super::{ferrying::Crossing, obstacles::Counted, planner::Planner, tuning::MOST_COAST_TILES};
use crate::{
    routing::{Found, Nobody, Start},
    rules::{Clock, Tile},
    state::{Room, UnitId},
};

/// A crossing for one unit, and when it gets there.
pub(super) struct Passage {
    pub crossing: Crossing,
    pub turns: u64,
    arrival: Clock,
}

/// A carrier and a passenger who have met, each on its own clock.
struct Departure {
    shore: Tile,
    berth: Tile,
    boarded: Clock,
    sails: Start,
}

impl Planner<'_> {
    /// Crossings for those of the `units` that cannot walk to a tile, the nearest first and as far as
    /// there is room. A loaded carrier among them that cannot go there takes its passengers.
    pub fn crossings(&self, units: &[UnitId], to: Tile) -> Vec<Crossing> {
        let view = self.view;
        let mut waiting = BTreeSet::new();
        for &unit in units {
            if view.router(unit).ground.has_footing(to) {
                waiting.extend(self.needs_carrier(unit, to).then_some(unit));
            } else {
                waiting.extend(view.cargo(unit).iter().filter(|&&id| view.has_footing(id, to)));
            }
        }
        let sent: BTreeSet<_> = units.iter().chain(&waiting).copied().collect();
        let mut waiting = Vec::from_iter(waiting);
        waiting.sort_by_key(|&unit| {
            (view.friend(unit).aboard.is_none(), view.grid().distance(self.at(unit), to))
        });

        let mut crossings: Vec<Crossing> = Vec::new();
        // A unit that has no crossing spares the search to those of its kind on the same land.
        let mut stranded: Vec<UnitId> = Vec::new();
        for unit in waiting {
            let is_alike = |&other: &UnitId| {
                let [a, b] = [unit, other].map(|id| view.friend(id));
                a.movement == b.movement
                    && b.aboard.is_none()
                    && view.router(unit).may_reach(a.unit.at, b.unit.at)
            };
            if let Some(crossing) = crossings.iter_mut().find(|it| self.may_join(unit, it, &sent)) {
                crossing.passengers.push(unit);
            } else if stranded.iter().any(is_alike) {
                continue;
            } else if let Some(passage) = self.passage(unit, to, &sent, &crossings) {
                crossings.push(passage.crossing);
            } else {
                stranded.push(unit);
            }
        }
        crossings
    }

    /// Whether the terrain leaves a unit no way to a tile, where it would board no carrier either.
    pub(super) fn needs_carrier(&self, unit: UnitId, to: Tile) -> bool {
        let router = self.view.router(unit).without_extra_costs();
        let start = self.view.friend(unit).start();
        let is_found = || matches!(router.find(&start, &Nobody, to), Found::Way { .. });
        let can_walk = router.may_reach(start.at, to) && (router.is_two_way() || is_found());
        !can_walk && self.leg_to(unit, to).carrier().is_none()
    }

    /// The places on a carrier that are promised to others than those who are being `sent`.
    fn places_promised(&self, carrier: UnitId, sent: &BTreeSet<UnitId>) -> usize {
        self.expected_aboard(carrier).iter().filter(|unit| !sent.contains(unit)).count()
    }

    fn may_join(&self, unit: UnitId, crossing: &Crossing, sent: &BTreeSet<UnitId>) -> bool {
        let view = self.view;
        let carrier = crossing.carrier;
        let router = view.router(unit);
        let coming =
            crossing.passengers.iter().filter(|&&id| view.friend(id).aboard != Some(carrier));
        let promised = coming.count() + self.places_promised(carrier, sent);
        let gets_aboard = match view.friend(unit).aboard {
            Some(own) => own == carrier,
            None => router.may_reach(self.at(unit), crossing.shore),
        };
        gets_aboard
            && view.room_aboard(carrier, promised, unit) == Room::Free
            && router.aboard_at(crossing.landing).may_reach(crossing.landing, crossing.to)
    }

    /// The soonest crossing of a unit, by a carrier and on tiles that the `others` leave to it.
    pub(super) fn passage(
        &self,
        unit: UnitId,
        to: Tile,
        sent: &BTreeSet<UnitId>,
        others: &[Crossing],
    ) -> Option<Passage> {
        let view = self.view;
        let mover = view.friend(unit);
        let carriers = view.units(mover.team).iter().copied().filter(|&carrier| {
            mover.aboard.is_none_or(|own| own == carrier)
                && view.may_carry(carrier, unit)
                && view.friend(carrier).aboard.is_none()
                && others.iter().all(|other| other.carrier != carrier)
                && view.room_aboard(carrier, self.places_promised(carrier, sent), unit)
                    == Room::Free
        });
        let by = |carrier| {
            let is_taken = |tile| others.iter().any(|it| it.berth == tile || it.landing == tile);
            let (mut berths, mut landings) = self.stops(carrier, unit, sent)?;
            berths.retain(|&(tile, _)| !is_taken(tile));
            landings.retain(|&tile| !is_taken(tile));
            self.passage_by(carrier, unit, to, &berths, &landings)
        };
        carriers.filter_map(by).min_by_key(|passage| passage.arrival)
    }

    /// Where and when a carrier could take a unit aboard, and where it could set it down. One that has
    /// an order for other units keeps to it.
    fn stops(
        &self,
        carrier: UnitId,
        unit: UnitId,
        sent: &BTreeSet<UnitId>,
    ) -> Option<(Vec<(Tile, Clock)>, Vec<Tile>)> {
        let view = self.view;
        let ship = view.friend(carrier);
        let start = ship.start();
        let is_aboard = view.friend(unit).aboard.is_some();
        let mut served = self.expected_aboard(carrier);
        served.extend(view.cargo(carrier));
        served.retain(|&id| self.order(id).is_some_and(|order| order.is_crossing()));
        let serves_only_these = !served.is_empty() && served.iter().all(|id| sent.contains(id));
        let order = self.order(carrier).filter(|_| !serves_only_these && !sent.contains(&carrier));

        if let Some(order) = order {
            let at_berth = order.schedule.end(view.turns_played()).max(start.time);
            return Some((vec![(order.berth()?, at_berth)], vec![order.destination()]));
        }
        if ship.duty.is_some() && !sent.contains(&carrier) {
            return None;
        }
        let obstacles = self.obstacles(carrier, Counted::Standing);
        let mut sea = view.router(carrier).within(&start, &obstacles, u64::MAX >> 32);
        sea.retain(|&(tile, _)| self.bound_for(carrier, tile).is_none());
        sea.push((start.at, start.time));
        let landings = sea.iter().map(|&(tile, _)| tile).collect();
        Some((if is_aboard { vec![(start.at, start.time)] } else { sea }, landings))
    }

    fn passage_by(
        &self,
        carrier: UnitId,
        unit: UnitId,
        to: Tile,
        berths: &[(Tile, Clock)],
        landings: &[Tile],
    ) -> Option<Passage> {
        let grid = self.view.grid();
        let walker = self.view.router(unit);
        let sailor = self.view.router(carrier);
        let [walk, sail] = [&walker, &sailor].map(|router| router.ground.pace);
        let on_foot = self.obstacles(unit, Counted::Standing);
        let at_sea = self.obstacles(carrier, Counted::Standing);

        let leads_there =
            |&near: &Tile| walker.ground.has_footing(near) && walker.may_reach(near, to);
        let mut landings = landings.to_vec();
        landings.retain(|&tile| tile != to && grid.neighbours(tile).any(|near| leads_there(&near)));
        // The turns, times both speeds, if every step cost one point.
        let at = self.at(unit);
        landings.sort_by_key(|&tile| {
            u64::from(grid.distance(at, tile)) * walk.speed.0
                + u64::from(grid.distance(tile, to)) * sail.speed.0
        });
        landings.truncate(MOST_COAST_TILES);
        let &likeliest = landings.first()?;

        // Every turn begins alike, so the walk from a landing is searched once for each point in a turn.
        let mut walks = BTreeMap::new();
        let mut walk_on = |landing: Tile, time: Clock| {
            let spent = Clock(time.0 % walk.speed.0);
            let search = || {
                let start = Start { time: spent, ..Start::fresh(landing) };
                let router = walker.aboard_at(landing);
                let arrival = |found| {
                    if let Found::Way { arrival, .. } = found { Some(arrival) } else { None }
                };
                arrival(router.find(&start, &on_foot, to))
            };
            let arrival = (*walks.entry((landing, spent)).or_insert_with(search))?;
            Some(Clock(time.0 - spent.0 + arrival.0))
        };

        let mut best: Option<Passage> = None;
        for Departure { shore, berth, boarded, sails } in
            self.departures(carrier, unit, berths, likeliest)
        {
            let last_turn = best.as_ref().map_or(u64::MAX, |best| best.turns);
            if walk.turn_of(boarded) > last_turn {
                continue;
            }
            let limit = sail.end_of_turn(last_turn).min(Clock::NEVER);
            let (times, _) = sailor.arrivals(&sails, &at_sea, landings.iter().copied(), limit);
            for (&landing, time) in landings.iter().zip(times) {
                let Some(time) = time.or((landing == berth).then_some(sails.time)) else {
                    continue;
                };
                let ashore = boarded.max(walk.end_of_turn(sail.turn_of(time).saturating_sub(1)));
                let Some(arrival) = walk_on(landing, ashore) else { continue };
                if best.as_ref().is_none_or(|best| arrival < best.arrival) {
                    let crossing =
                        Crossing { carrier, passengers: vec![unit], shore, berth, landing, to };
                    best = Some(Passage { crossing, turns: walk.turn_of(arrival), arrival });
                }
            }
        }
        best
    }

    /// The soonest meeting at each berth, those that promise most for a `landing` first.
    fn departures(
        &self,
        carrier: UnitId,
        unit: UnitId,
        berths: &[(Tile, Clock)],
        landing: Tile,
    ) -> Vec<Departure> {
        let grid = self.view.grid();
        let start = self.view.friend(unit).start();
        let walker = self.view.router(unit);
        let sailor = self.view.router(carrier);
        let [walk, sail] = [&walker, &sailor].map(|router| router.ground.pace);
        let sailing = |berth, ready: Clock, boarded: Clock| Start {
            time: ready.max(sail.end_of_turn(walk.turn_of(boarded).saturating_sub(1))),
            ..Start::fresh(berth)
        };
        if self.view.friend(unit).aboard.is_some() {
            let stay = |&(berth, ready): &(Tile, Clock)| Departure {
                shore: berth,
                berth,
                boarded: start.time,
                sails: sailing(berth, ready, Clock::START),
            };
            return berths.iter().map(stay).collect();
        }

        let is_shore =
            |&tile: &Tile| walker.ground.has_footing(tile) && walker.may_reach(start.at, tile);
        let shores: BTreeSet<_> =
            berths.iter().flat_map(|it| grid.neighbours(it.0)).filter(is_shore).collect();
        // A friend who waits on the shore for the same carrier will have left it.
        let obstacles = self.obstacles(unit, Counted::Idle);
        let (times, _) = walker.arrivals(&start, &obstacles, shores.iter().copied(), Clock::NEVER);
        let on_shore: BTreeMap<_, _> =
            shores.into_iter().zip(times).filter_map(|(tile, time)| Some((tile, time?))).collect();

        let meet = |&(berth, ready): &(Tile, Clock)| {
            let has_come = walk.end_of_turn(sail.turn_of(ready).saturating_sub(1));
            let board_from = |shore| {
                let there = *on_shore.get(&shore)?;
                let boarded =
                    walk.after(there.max(has_come), walker.ground.price_aboard(shore, berth)?);
                (boarded < Clock::NEVER).then_some((boarded, there, shore))
            };
            let (boarded, _, shore) = grid.neighbours(berth).filter_map(board_from).min()?;
            Some(Departure { shore, berth, boarded, sails: sailing(berth, ready, boarded) })
        };
        let mut departures: Vec<_> = berths.iter().filter_map(meet).collect();
        departures.sort_by_key(|it| sailor.least_time(&it.sails, landing, 0));
        departures.truncate(MOST_COAST_TILES);
        departures
    }
}
