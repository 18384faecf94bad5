//! Standing orders: how one is planned, and how it is kept up to date as other units move.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, Event, Game, Outcome, UnitId};
use crate::{
    routing::{Found, Nobody, Planner, Start, Traffic},
    rules::{Clock, Refusal, Tile, Unreachable, WhenBlocked},
};

/// How an order is getting on. Saved games hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Course {
    /// It will arrive in the turn `due`. An `unhindered` way needs no new search while no unit
    /// slows it down.
    Promised { due: u64, unhindered: bool },
    /// Under `Halt`: a unit stands somewhere on the way.
    Obstructed,
    /// It is giving a tile toward which it has carried points one turn to clear.
    Waiting,
    /// Units allow no route. This turn it can make `advance` steps of the way.
    Blocked { advance: usize },
}

#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub waypoints: Vec<Tile>,
    pub destination: Tile,
    pub course: Course,
    /// Shared with the history, so a turn does not copy it.
    tiles: Arc<[Tile]>,
    steps_done: usize,
}

impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        (self.stops(), self.course, self.way()) == (other.stops(), other.course, other.way())
    }
}

impl Order {
    /// `stops` are the waypoints and then the destination.
    pub fn new(mut stops: Vec<Tile>, way: Vec<Tile>, course: Course) -> Option<Self> {
        let destination = stops.pop()?;
        Some(Self { waypoints: stops, destination, course, tiles: way.into(), steps_done: 0 })
    }

    pub fn stops(&self) -> Vec<Tile> {
        self.waypoints.iter().copied().chain([self.destination]).collect()
    }

    pub fn next_stop(&self) -> Tile {
        self.waypoints.first().copied().unwrap_or(self.destination)
    }

    /// The tiles still to enter.
    pub fn way(&self) -> &[Tile] {
        &self.tiles[self.steps_done..]
    }

    /// The part of the way that the unit may try this turn.
    pub fn open_way(&self) -> &[Tile] {
        match self.course {
            Course::Promised { .. } | Course::Obstructed => self.way(),
            Course::Waiting => &[],
            Course::Blocked { advance } => &self.way()[..advance.min(self.way().len())],
        }
    }

    pub fn is_under_way(&self) -> bool {
        self.course != Course::Blocked { advance: 0 }
    }

    pub fn take_step(&mut self) {
        if self.waypoints.first() == self.way().first() {
            self.waypoints.remove(0);
        }
        self.steps_done += 1;
    }

    fn on_course(&self, course: Course) -> Self {
        Self { course, ..self.clone() }
    }
}

impl Game {
    /// The stops of an order to go to `to`: from where the unit is, or `onward` from its order.
    pub(super) fn stops_for(
        &self,
        id: UnitId,
        to: Tile,
        onward: bool,
    ) -> Result<Vec<Tile>, Refusal> {
        let standing = self.known(id)?.order.as_ref().filter(|_| onward);
        let mut stops = standing.map_or(Vec::new(), Order::stops);
        stops.push(self.map.grid().check(to)?);
        stops.dedup();
        Ok(stops)
    }

    pub(super) fn give_order(&mut self, unit: UnitId, stops: Vec<Tile>, events: &mut Vec<Event>) {
        let Some(&asked) = stops.last() else { return };
        let (outcome, order) = self.plan(unit, stops);
        events.push(match &order {
            Some(order) => Event::Ordered { unit, destination: order.destination, outcome },
            None => Event::Dropped { unit, destination: asked, cause: Cause::Terrain },
        });
        self.piece_mut(unit).order = order.map(|order| self.with_a_way(unit, order));
    }

    /// Gives several orders at once, so that each unit counts all the others as on the march.
    /// Reports the orders that are dropped.
    pub(crate) fn plan_afresh(&mut self, orders: Vec<(UnitId, Vec<Tile>)>) -> Vec<Event> {
        for (id, stops) in &orders {
            self.piece_mut(*id).order = Order::new(stops.clone(), Vec::new(), Course::Waiting);
        }
        let mut events = Vec::new();
        for (id, stops) in orders {
            self.give_order(id, stops, &mut events);
        }
        events.retain(|event| matches!(event, Event::Dropped { .. }));
        events
    }

    /// The order that takes a unit through `stops`, unless the terrain allows none.
    pub(super) fn plan(&self, id: UnitId, stops: Vec<Tile>) -> (Outcome, Option<Order>) {
        if self.unit_count == 1 {
            self.plan_among(id, stops, &Nobody)
        } else {
            self.plan_among(id, stops, &self.obstacles(id))
        }
    }

    pub(super) fn plan_among(
        &self,
        id: UnitId,
        mut stops: Vec<Tile>,
        traffic: &impl Traffic,
    ) -> (Outcome, Option<Order>) {
        let (planner, first) = (self.planner(id), self.piece(id).start());
        let (mut start, mut way, mut turns) = (first, Vec::new(), 0);
        let (mut outcome, mut all_unhindered) = (Outcome::Reached, true);
        for stop in &mut stops {
            let mut found = planner.find(&start, traffic, *stop);
            if matches!(found, Found::NoRoute) && self.rules.unreachable == Unreachable::Approach {
                found = planner.approach(&start, traffic, *stop);
                let nearest = match &found {
                    Found::Blocked => planner.approach(&start, &Nobody, *stop).last_tile(),
                    found => found.last_tile(),
                };
                *stop = nearest.unwrap_or(start.at);
                outcome = if outcome == Outcome::Blocked { outcome } else { Outcome::Nearest };
            }
            match found {
                Found::NoRoute => return (Outcome::NoRoute, None),
                Found::Blocked => (outcome, start) = (Outcome::Blocked, Start::fresh(*stop)),
                Found::Way { tiles, .. } if tiles.is_empty() => {}
                Found::Way { tiles, arrival, unhindered } => {
                    // Each leg counts from the start of the turn in which it begins.
                    let speed = planner.pace.speed.0;
                    turns += arrival.0 / speed;
                    start = Start { time: Clock(arrival.0 % speed), ..Start::fresh(*stop) };
                    all_unhindered &= unhindered;
                    way = if way.is_empty() { tiles } else { [way, tiles].concat() };
                }
            }
        }
        stops.dedup();
        if stops.len() > 1 && stops[0] == first.at {
            stops.remove(0);
        }
        if outcome == Outcome::Blocked {
            return (outcome, Order::new(stops, Vec::new(), Course::Blocked { advance: 0 }));
        }
        let due = self.turns_played() + turns + planner.pace.turn_of(start.time);
        (outcome, Order::new(stops, way, Course::Promised { due, unhindered: all_unhindered }))
    }

    /// A unit's order as it should be, given where the others stand now.
    ///
    /// Next Turn moves by this and the path is drawn from this, so the two cannot differ.
    pub(super) fn reviewed(&self, id: UnitId) -> Option<Order> {
        let piece = self.piece(id);
        let (order, start) = (piece.order.as_ref()?, piece.start());
        let (planner, obstacles) = (self.planner(id), self.obstacles(id));
        if matches!(order.course, Course::Blocked { .. }) {
            return Some(self.with_a_way(id, self.plan(id, order.stops()).1?));
        }
        let promise = |arrival, unhindered| {
            let due = self.turns_played() + planner.pace.turn_of(arrival);
            order.on_course(Course::Promised { due, unhindered })
        };
        let arrival = planner.timetable(&start, &obstacles, order.way(), Clock::NEVER).arrival;
        let carried_toward = piece.carried.map(|carried| carried.toward);
        let would_lose_points = order.way().first().is_some_and(|&next| {
            carried_toward == Some(next)
                && !obstacles.is_free(next)
                && order.course != Course::Waiting
        });
        let was_unhindered = matches!(order.course, Course::Promised { unhindered: true, .. });
        let halts = self.rules.when_blocked == WhenBlocked::Halt;
        match arrival {
            None if would_lose_points => return Some(order.on_course(Course::Waiting)),
            None if halts && !self.friend_holds(id, order.next_stop()) => {
                return Some(order.on_course(Course::Obstructed));
            }
            Some(arrival) if halts => return Some(promise(arrival, false)),
            Some(arrival) if was_unhindered && self.is_unhindered(&planner, id, order, arrival) => {
                return Some(promise(arrival, true));
            }
            _ => {}
        }
        let fresh = self.plan(id, order.stops()).1?;
        // Of two routes that tie, the one already shown is kept.
        if let (Some(arrival), Course::Promised { unhindered, .. }) = (arrival, fresh.course)
            && planner.timetable(&start, &obstacles, fresh.way(), Clock::NEVER).arrival
                >= Some(arrival)
        {
            return Some(promise(arrival, unhindered));
        }
        Some(self.with_a_way(id, fresh))
    }

    fn is_unhindered(&self, planner: &Planner, id: UnitId, order: &Order, arrival: Clock) -> bool {
        let obstacles = self.obstacles(id);
        let start = self.piece(id).start();
        order.way().iter().all(|&tile| obstacles.is_free(tile) && !obstacles.in_zone(tile))
            || planner.timetable(&start, &Nobody, order.way(), Clock::NEVER).arrival
                == Some(arrival)
    }

    /// Works out how near a blocked order can get this turn. Any other has its way already.
    pub(super) fn with_a_way(&self, id: UnitId, order: Order) -> Order {
        if !matches!(order.course, Course::Blocked { .. }) {
            return order;
        }
        let (planner, start) = (self.planner(id), self.piece(id).start());
        let (mut way, advance) =
            planner.edge_closer(&start, &self.obstacles(id), order.next_stop());
        for leg in order.stops().windows(2) {
            if let Found::Way { tiles, .. } = planner.find(&Start::fresh(leg[0]), &Nobody, leg[1]) {
                way.extend(tiles);
            }
        }
        Order { course: Course::Blocked { advance }, tiles: way.into(), steps_done: 0, ..order }
    }

    /// Whether a friend who is going nowhere stands on the tile.
    pub(super) fn friend_holds(&self, id: UnitId, tile: Tile) -> bool {
        let is_friend = |&other: &UnitId| self.piece(other).team == self.piece(id).team;
        !self.obstacles(id).is_free(tile) && self.crowd.at(tile).iter().any(is_friend)
    }

    /// Whether an order from outside keeps to the map and to steps that the unit can take.
    pub(super) fn is_sound(&self, id: UnitId, order: &Order) -> bool {
        let (at, way) = (self.piece(id).unit.at, order.way());
        let ends_there = matches!(order.course, Course::Blocked { .. })
            || *way.last().unwrap_or(&at) == order.destination;
        ends_there
            && order.stops().iter().chain(way).all(|&tile| self.map.grid().contains(tile))
            && self
                .planner(id)
                .timetable(&Start::fresh(at), &Nobody, way, Clock::NEVER)
                .arrival
                .is_some()
    }
}
