//! Routes as players and programs see them.

use crate::{
    planning::{Planner, View},
    rules::{Clock, Grid, Points, Tile},
    state::{Cause, Order, State, UnitId},
};

/// What an order comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A route exists.
    Reached,
    /// One would exist but for other units, or for extra costs that shut the way.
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
    /// What the unit has left of that turn's points once it is there.
    #[serde(skip)]
    pub points_left: Option<Points>,
}

impl Outcome {
    pub(super) fn of(order: &Order, grid: &Grid) -> Self {
        if !order.is_promised() {
            Self::Blocked
        } else if order.stops.iter().any(|stop| stop.falls_short(grid)) {
            Self::Nearest
        } else {
            Self::Reached
        }
    }
}

/// What an order would cost a friend, because there is no other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delay {
    /// The friend.
    pub unit: UnitId,
    /// How many turns later it would arrive, or `None` if it would be blocked.
    pub turns: Option<u64>,
}

/// The way that a unit takes, or would take: in the fewest turns and then with most points left,
/// as far as friends on the march allow.
///
/// Two routes are equal whatever their [`delays`](Self::delays).
#[derive(Clone, Debug, Eq)]
pub struct Route {
    outcome: Outcome,
    from: Tile,
    stops: Vec<Tile>,
    steps: Vec<Step>,
    known_steps: usize,
    /// Turns, and points left.
    arrival: Option<(u64, Points)>,
    cost: Points,
    waits: Vec<Step>,
    blocked_by: Option<Cause>,
    delays: Vec<Delay>,
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            outcome,
            from,
            stops,
            steps,
            known_steps,
            arrival,
            cost,
            waits,
            blocked_by,
            delays: _,
        } = self;
        (outcome, from, stops, steps) == (&other.outcome, &other.from, &other.stops, &other.steps)
            && (arrival, cost, waits) == (&other.arrival, &other.cost, &other.waits)
            && (*blocked_by, *known_steps) == (other.blocked_by, other.known_steps)
    }
}

impl Route {
    /// The route of a unit's order in a planner, which was to lead to or near `target`.
    pub(super) fn of(state: &State, planner: &Planner, unit: UnitId, target: Tile) -> Self {
        let route = Self::as_if_known(state, planner, unit, target);
        let map = View::new(state, state.mover(unit).team).map();
        let mut at = route.from;
        let is_guess = |step: &Step| {
            !map.knows_step(std::mem::replace(&mut at, step.at), step.at, state.rules.cut_corners)
        };
        let first_guess =
            map.terrain().unknown().and_then(|_| route.steps.iter().position(is_guess));
        let guesses = first_guess.into_iter().chain(planner.steps_before_rival(unit));
        Self { known_steps: guesses.min().unwrap_or(route.steps.len()), ..route }
    }

    fn as_if_known(state: &State, planner: &Planner, unit: UnitId, target: Tile) -> Self {
        let order = planner.order(unit);
        let start = state.mover(unit).start();
        let mut route = Self {
            from: start.at,
            stops: order
                .map_or(vec![target], |order| order.stops.iter().map(|stop| stop.tile).collect()),
            outcome: order.map_or(Outcome::NoRoute, |order| Outcome::of(order, state.map.grid())),
            steps: Vec::new(),
            known_steps: 0,
            arrival: None,
            cost: Points::ZERO,
            waits: Vec::new(),
            blocked_by: planner.blocked_by(unit),
            delays: Vec::new(),
        };
        let Some(order) = order else { return route };
        if !order.is_promised() {
            route.steps =
                order.way.iter().map(|&at| Step { at, turn: None, points_left: None }).collect();
            return route;
        }
        let ground = state.router(unit).boarding(order.boarding_tile()).ground;
        let (pace, mut at, mut time): (_, _, Clock) = (ground.pace, start.at, start.time);
        let moves = order.schedule.moves_after(state.position.turns_played);
        route.steps.reserve(moves.size_hint().0);
        for next in moves {
            let step = Step {
                at: next.to,
                turn: Some(pace.turn_of(next.ends)),
                points_left: Some(pace.left_at(next.ends)),
            };
            if next.to != at {
                let price = ground.price(at, next.to).unwrap_or_default();
                route.cost += if price.is_turn() { pace.in_hand(time) } else { price };
                route.steps.push(step);
            } else if pace.turn_of(next.ends) > pace.turn_of(time) || time == start.time {
                route.waits.push(step);
            }
            (at, time) = (next.to, next.ends);
        }
        route.arrival = Some(match order.schedule.is_empty() {
            true => (0, state.mover(unit).points_left()),
            false => (pace.turn_of(time), pace.left_at(time)),
        });
        route
    }

    pub(super) fn with_delays(self, delays: Vec<Delay>) -> Self {
        Self { delays, ..self }
    }

    pub(super) fn without_steps_if_blocked(mut self) -> Self {
        self.steps.retain(|step| step.turn.is_some());
        self.known_steps = self.known_steps.min(self.steps.len());
        self
    }

    /// Whether it gets there.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The tile from which it leaves, which is not one of its steps.
    pub fn start(&self) -> Tile {
        self.from
    }

    /// Where it ends: the tile asked for, unless it was to go near that or the outcome is
    /// [`Outcome::Nearest`].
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

    /// How many of the steps come before the first that rests on a guess: about ground in the fog,
    /// or that a rival who is on the march or only remembered will have gone.
    pub fn known_steps(&self) -> usize {
        self.known_steps
    }

    /// The turns in which the unit stands still to let friends by, and where.
    pub fn waits(&self) -> &[Step] {
        &self.waits
    }

    /// Where each turn's march ends, and each of the [`waits`](Self::waits), in order of time.
    pub fn turn_ends(&self) -> impl Iterator<Item = Step> {
        let turns = self.steps.chunk_by(|a, b| a.turn == b.turn);
        let ends = turns.filter_map(|steps| steps.last()).filter(|step| step.turn.is_some());
        let mut ends: Vec<_> = ends.chain(&self.waits).copied().collect();
        ends.sort_by_key(|step| step.turn);
        ends.into_iter()
    }

    /// Why it promises no turn, if the outcome is [`Outcome::Blocked`].
    pub fn blocked_by(&self) -> Option<Cause> {
        self.blocked_by
    }

    /// In a preview: the friends who would arrive later if the order were given.
    pub fn delays(&self) -> &[Delay] {
        &self.delays
    }

    /// How many presses of Next Turn it takes, if it gets there.
    pub fn turns(&self) -> Option<u64> {
        self.arrival.map(|(turns, _)| turns)
    }

    /// What the unit has left on arrival, if it gets there.
    pub fn points_left(&self) -> Option<Points> {
        self.arrival.map(|(_, left)| left)
    }

    /// The listed costs of its steps added up, if it gets there. A step that takes the rest of a
    /// turn counts for the points that it takes.
    pub fn cost(&self) -> Option<Points> {
        self.arrival.map(|_| self.cost)
    }
}
