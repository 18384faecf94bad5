//! Routes as players and programs see them, and the other questions that change nothing.

use super::{Course, Game, Order, UnitId};
use crate::{
    routing::{Found, Nobody},
    rules::{Clock, Points, Refusal, Tile},
};

/// What an order comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A route exists.
    Reached,
    /// One would exist but for other units.
    Blocked,
    /// The terrain allows none.
    NoRoute,
    /// The terrain allows none, and the route goes to the nearest tile that it does allow.
    Nearest,
}

/// One tile of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The tile entered.
    pub at: Tile,
    /// The press of Next Turn in which it is entered, from 1, or `None` where nothing is promised.
    pub turn: Option<u64>,
}

/// The way that a unit takes, or would take: in the fewest turns and then with most points left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    outcome: Outcome,
    from: Tile,
    stops: Vec<Tile>,
    steps: Vec<Step>,
    /// Turns, and points left.
    arrival: Option<(u64, Points)>,
    cost: Points,
}

impl Route {
    /// Whether it gets there.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The tile from which it leaves, which is not one of its steps.
    pub fn start(&self) -> Tile {
        self.from
    }

    /// Where it ends: the tile asked for, unless the outcome is [`Outcome::Nearest`].
    pub fn destination(&self) -> Tile {
        self.stops.last().copied().unwrap_or(self.from)
    }

    /// The waypoints still to pass.
    pub fn waypoints(&self) -> &[Tile] {
        &self.stops[..self.stops.len() - 1]
    }

    /// The tiles entered, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The steps on which a turn's march ends.
    pub fn turn_ends(&self) -> impl Iterator<Item = Step> {
        let turns = self.steps.chunk_by(|a, b| a.turn == b.turn);
        turns.filter_map(|steps| steps.last().copied()).filter(|step| step.turn.is_some())
    }

    /// How many presses of Next Turn it takes, if it gets there.
    pub fn turns(&self) -> Option<u64> {
        self.arrival.map(|(turns, _)| turns)
    }

    /// What the unit has left on arrival, if it gets there.
    pub fn points_left(&self) -> Option<Points> {
        self.arrival.map(|(_, left)| left)
    }

    /// The listed costs of its steps added up, if it gets there.
    pub fn cost(&self) -> Option<Points> {
        self.arrival.map(|_| self.cost)
    }
}

impl Game {
    /// The route that [`Command::Go`](crate::Command::Go) would give. A blocked one has no steps.
    pub fn preview(&self, unit: UnitId, to: Tile) -> Result<Route, Refusal> {
        let (outcome, order) = self.plan(unit, self.stops_for(unit, to, false)?);
        Ok(self.timed(unit, to, outcome, order))
    }

    /// The route that a click would leave on the board, where a blocked one shows its way too.
    pub(crate) fn preview_click(
        &self,
        unit: UnitId,
        to: Tile,
        onward: bool,
    ) -> Result<Route, Refusal> {
        let (outcome, order) = self.plan(unit, self.stops_for(unit, to, onward)?);
        Ok(self.timed(unit, to, outcome, order.map(|order| self.with_a_way(unit, order))))
    }

    /// The route of a unit's standing order. If no other unit moves and the map stays as it is,
    /// the unit keeps to it exactly.
    pub fn route(&self, unit: UnitId) -> Option<Route> {
        self.known(unit).ok()?;
        let order = self.reviewed(unit)?;
        let promised = matches!(order.course, Course::Promised { .. });
        let outcome = if promised { Outcome::Reached } else { Outcome::Blocked };
        Some(self.timed(unit, order.destination, outcome, Some(order)))
    }

    fn timed(&self, id: UnitId, asked: Tile, outcome: Outcome, order: Option<Order>) -> Route {
        let start = self.piece(id).start();
        let (from, steps, cost) = (start.at, Vec::new(), Points::ZERO);
        let mut route = Route { outcome, from, stops: vec![asked], steps, arrival: None, cost };
        let Some(order) = order else { return route };
        let mut times = Vec::new();
        let planner = self.planner(id);
        if outcome != Outcome::Blocked {
            let table = planner.timetable(&start, &self.obstacles(id), order.way(), Clock::NEVER);
            let arrival = |time| (planner.pace.turn_of(time), planner.pace.left_at(time));
            (route.arrival, route.cost, times) =
                (table.arrival.map(arrival), table.cost, table.times);
        }
        let turn = |index| times.get(index).map(|&time| planner.pace.turn_of(time));
        route.steps =
            order.way().iter().enumerate().map(|(i, &at)| Step { at, turn: turn(i) }).collect();
        route.stops = order.stops();
        route
    }

    /// The other tiles to which a unit has a route of one turn.
    pub fn reach(&self, unit: UnitId) -> Vec<Tile> {
        let reach =
            |piece: &super::Piece| self.planner(unit).reach(&piece.start(), &self.obstacles(unit));
        self.known(unit).map_or(Vec::new(), reach)
    }

    /// The tile toward which a unit has carried points, what it has paid, and the step's cost.
    pub fn carried(&self, unit: UnitId) -> Option<(Tile, Points, Points)> {
        let piece = self.known(unit).ok()?;
        let carried = piece.carried?;
        Some((
            carried.toward,
            carried.paid,
            self.planner(unit).price(piece.unit.at, carried.toward)?,
        ))
    }

    /// What a unit pays for the ground of a tile of the map, if it can enter it.
    pub(crate) fn entry_cost(&self, unit: UnitId, tile: Tile) -> Option<Points> {
        self.map.terrain().tile_cost(self.known(unit).ok()?.movement, self.map.id_at(tile))
    }

    /// The turns that a unit needs to reach each tile, by index.
    pub(crate) fn turns_to_all(&self, unit: UnitId) -> Vec<Option<u16>> {
        self.planner(unit).turns_to_all(&self.piece(unit).start(), &self.obstacles(unit))
    }

    /// Whether a unit alone on the map could reach a tile within so many turns.
    pub(crate) fn can_reach_alone(&self, unit: UnitId, to: Tile, turns: u64) -> bool {
        let (planner, start) = (self.planner(unit), self.piece(unit).start());
        let in_time = |found| matches!(found, Found::Way { arrival, .. } if planner.pace.turn_of(arrival) <= turns);
        planner.may_reach(start.at, to)
            && planner.fewest_turns(&start, to) <= turns
            && in_time(planner.find(&start, &Nobody, to))
    }
}
