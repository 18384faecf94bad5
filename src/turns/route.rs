//! Routes as players and programs see them.

use crate::{
    planning::{Planner, Voyage},
    routing::{Found, Nobody, Router, Start},
    rules::{Map, Points, Shortfall, Tile},
    state::{Cause, Leg, Move, Order, UnitId},
};

/// What an order comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A route exists.
    Reached,
    /// One would exist but for other units or for extra costs that shut the way, or the unit waits
    /// for a carrier.
    Blocked,
    /// The terrain allows none.
    NoRoute,
    /// The terrain allows none, and the route goes to the nearest tile that it does allow.
    Nearest,
}

/// Why the terrain allows no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoRoute {
    /// The unit cannot enter the tile, nor any that would be near enough.
    CannotEnter,
    /// Under [`Shortfall::Wait`](crate::Shortfall::Wait): every way has a step that costs more than
    /// the unit has in a turn.
    TooDear,
    /// Ground that the unit cannot cross cuts the tile off.
    CutOff,
}

impl NoRoute {
    /// Why a unit has no route from a tile to the end of a leg.
    fn of(planner: &Planner, unit: UnitId, from: Tile, leg: &Leg) -> Self {
        let router = planner.view.router(unit);
        let ground = &router.ground;
        let mut ends = ground.grid().around(leg.target, leg.radius());
        if !ends.any(|tile| ground.has_footing(tile)) {
            return Self::CannotEnter;
        }
        if ground.pace.shortfall != Shortfall::Wait {
            return Self::CutOff;
        }
        let tireless = planner.view.router_at_speed(unit, Points::DEAREST_STEP);
        let start = Start::fresh(from);
        let has_way = match leg.radius() {
            0 if tireless.is_two_way() => tireless.may_reach(from, leg.target),
            radius => {
                matches!(tireless.find_near(&start, &Nobody, leg.target, radius), Found::Way { .. })
            }
        };
        if has_way { Self::TooDear } else { Self::CutOff }
    }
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
    /// The outcome of a unit's order in a planner, which has this `voyage`.
    pub(super) fn of(planner: &Planner, unit: UnitId, voyage: Option<&Voyage>) -> Self {
        let Some(order) = planner.order(unit) else { return Self::NoRoute };
        let falls_short = |leg: &Leg| leg.falls_short(planner.view.map().grid());
        let (arrives, falls_short) = match voyage {
            Some(voyage) => (voyage.is_timed, voyage.legs.iter().any(falls_short)),
            None => (order.is_promised(), order.legs.iter().any(falls_short)),
        };
        match (arrives, falls_short) {
            (false, _) => Self::Blocked,
            (true, true) => Self::Nearest,
            (true, false) => Self::Reached,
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
    why_no_route: Option<NoRoute>,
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
            why_no_route,
            delays: _,
        } = self;
        (outcome, from, stops, steps) == (&other.outcome, &other.from, &other.stops, &other.steps)
            && (arrival, cost, waits) == (&other.arrival, &other.cost, &other.waits)
            && (*blocked_by, *known_steps) == (other.blocked_by, other.known_steps)
            && *why_no_route == other.why_no_route
    }
}

impl Route {
    /// The route of a unit that has none along the leg that was `asked` for, which would follow any
    /// order that it has.
    pub(super) fn none(planner: &Planner, unit: UnitId, asked: &Leg) -> Self {
        let at = planner.view.friend(unit).unit.at;
        let from = planner.order(unit).map_or(at, Order::destination);
        Self {
            why_no_route: Some(NoRoute::of(planner, unit, from, asked)),
            ..Self::empty(at, asked.target)
        }
    }

    fn empty(from: Tile, target: Tile) -> Self {
        Self {
            outcome: Outcome::NoRoute,
            from,
            stops: vec![target],
            steps: Vec::new(),
            known_steps: 0,
            arrival: None,
            cost: Points::ZERO,
            waits: Vec::new(),
            blocked_by: None,
            why_no_route: None,
            delays: Vec::new(),
        }
    }

    /// The route of a unit's order in a planner, if it has one.
    pub(super) fn of(planner: &Planner, unit: UnitId) -> Option<Self> {
        let view = planner.view;
        let mover = view.friend(unit);
        let order = planner.order(unit)?;
        let router = view.router(unit);
        let voyage = planner.voyage(unit);
        let mut route = Self {
            outcome: Outcome::of(planner, unit, voyage.as_ref()),
            stops: order.waypoints().chain([order.destination()]).collect(),
            blocked_by: planner.blocked_by(unit),
            ..Self::empty(mover.unit.at, order.destination())
        };
        if order.is_promised() {
            route.arrival = Some((0, mover.points_left()));
            route.add_moves(
                &router,
                mover.start(),
                order.schedule.moves_after(view.turns_played()),
            );
        } else {
            route.add_untimed(order.way.iter().copied());
        }
        let map = view.map();
        let mut at = route.from;
        let is_guess = |step: &Step| {
            !map.knows_step(std::mem::replace(&mut at, step.at), step.at, view.rules().cut_corners)
        };
        let guesses = [
            map.terrain().unknown().and_then(|_| route.steps.iter().position(is_guess)),
            planner.steps_before_rival(unit),
            planner.steps_before_carrier_moves(unit),
        ];
        route.known_steps = guesses.into_iter().flatten().min().unwrap_or(route.steps.len());
        if order.is_crossing() {
            route.arrival = None;
        }
        if let Some(voyage) = voyage {
            let done = if order.is_promised() { order.planned_legs().len() } else { 0 };
            route.stops.truncate(done);
            route.add_voyage(&router, voyage);
        }
        Some(route)
    }

    /// Adds the steps and waits of some moves, and arrives with the last.
    fn add_moves(&mut self, router: &Router, start: Start, moves: impl Iterator<Item = Move>) {
        let ground = &router.ground;
        let pace = ground.pace;
        let Start { mut at, mut time, .. } = start;
        self.steps.reserve(moves.size_hint().0);
        for next in moves {
            let turn = pace.turn_of(next.ends);
            let left = pace.left_at(next.ends);
            let step = Step { at: next.to, turn: Some(turn), points_left: Some(left) };
            if next.to != at {
                let price = ground.price(at, next.to).unwrap_or_default();
                self.cost += if price.is_turn() { pace.in_hand(time) } else { price };
                self.steps.push(step);
            } else if turn > pace.turn_of(time) || time == start.time {
                self.waits.push(step);
            }
            (at, time) = (next.to, next.ends);
            self.arrival = Some((turn, left));
        }
    }

    fn add_untimed(&mut self, tiles: impl Iterator<Item = Tile>) {
        self.steps.extend(tiles.map(|at| Step { at, turn: None, points_left: None }));
    }

    fn add_voyage(
        &mut self,
        router: &Router,
        Voyage { ride, landing, walk, legs, is_timed }: Voyage,
    ) {
        self.stops.extend(legs.iter().map(|leg| leg.end));
        if !is_timed {
            self.arrival = None;
            self.blocked_by = Some(Cause::Aboard);
            let mut tiles: Vec<_> =
                ride.iter().map(|it| it.0).chain(walk.iter().map(|it| it.to)).collect();
            tiles.dedup();
            return self.add_untimed(tiles.into_iter());
        }
        let pace = router.ground.pace;
        let left = pace.in_hand(landing.time);
        let ride = ride.into_iter().map(|(at, turn)| Step {
            at,
            turn: Some(turn),
            points_left: Some(left),
        });
        self.steps.extend(ride);
        self.blocked_by = None;
        self.arrival = Some((self.steps.last().and_then(|last| last.turn).unwrap_or(0), left));
        self.add_moves(&router.aboard_at(landing.at), landing, walk.into_iter());
    }

    /// Forgets its steps, so that those of a crossing can be added as they are played.
    pub(super) fn begin_again(&mut self) {
        *self =
            Self { stops: std::mem::take(&mut self.stops), ..Self::empty(self.from, self.from) };
    }

    pub(super) fn add_step(&mut self, at: Tile, turn: u64, left: Points, cost: Points) {
        self.steps.push(Step { at, turn: Some(turn), points_left: Some(left) });
        self.cost += cost;
    }

    pub(super) fn add_wait_unless_moved(&mut self, at: Tile, turn: u64) {
        if self.steps.last().is_none_or(|last| last.turn != Some(turn)) {
            self.waits.push(Step { at, turn: Some(turn), points_left: Some(Points::ZERO) });
        }
    }

    pub(super) fn arriving(mut self, at: Tile, turn: u64, left: Points, map: &Map) -> Self {
        self.stops.pop();
        self.stops.push(at);
        let first_guess = self.steps.iter().position(|step| !map.is_known(step.at));
        let known_steps = first_guess.unwrap_or(self.steps.len());
        Self { outcome: Outcome::Reached, arrival: Some((turn, left)), known_steps, ..self }
    }

    pub(super) fn blocked(mut self, cause: Option<Cause>) -> Self {
        self.steps.iter_mut().for_each(|step| (step.turn, step.points_left) = (None, None));
        self.waits.clear();
        Self { outcome: Outcome::Blocked, blocked_by: cause.or(Some(Cause::CarrierAway)), ..self }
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

    /// The tiles entered, in order, those aboard a carrier too.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// How many of the steps come before the first that rests on a guess: about ground in the fog,
    /// that a rival who is on the march or only remembered will have gone, or about a carrier.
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

    /// Why there is none, if the outcome is [`Outcome::NoRoute`].
    pub fn why_no_route(&self) -> Option<NoRoute> {
        self.why_no_route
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
