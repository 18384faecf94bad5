//! What becomes of an order once a rival has moved, ground has come to light, or a turn has passed.

use rustc_hash::FxHashSet;

use super::{
    draft::Draft,
    explorer,
    obstacles::Counted,
    plan::Failure,
    repair::{Displaces, Repair, better, improve, seeded},
    tuning::{BOTHER_SHARE, LOOK_AHEAD},
    walker::{WalkState, Walker},
    way::open_moves,
};
use crate::{
    routing::{Nobody, Start, Traffic},
    rules::{Tile, WhenBlocked, next_to},
    state::{Cause, Duty, Move, Order, Status, Stop, UnitId},
};

/// What an alliance has seen since an order was last reviewed.
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    /// Whether a rival or the ground has changed at all.
    pub any: bool,
    /// Which tiles units have left, if any have. In fog none count, as a line that holds is kept.
    pub vacated: Option<&'a dyn Fn(Tile) -> bool>,
}

impl Draft<'_> {
    fn halts(&self) -> bool {
        self.view.rules().when_blocked == WhenBlocked::Halt
    }

    /// Reviews every order: first those that are promised, and then the others, foremost first.
    pub fn review_all(&mut self, changes: Changes) {
        let ordered = self.view.ordered().iter().copied();
        let (promised, mut others): (Vec<_>, Vec<_>) =
            ordered.partition(|&id| self.is_promised(id));
        self.sort_foremost_first(&mut others);
        promised.into_iter().chain(others).for_each(|unit| self.review(unit, changes));
    }

    /// Whether [`Self::review`] can find anything to do.
    pub fn needs_review(&self, unit: UnitId, changes: Changes) -> bool {
        let is_unsure = |order: &Order| !order.is_promised() || self.has_lost_track(unit);
        self.order(unit).is_some_and(|order| changes.any || is_unsure(order))
    }

    /// Whether a promised order is a long one, which holds for as far as a unit looks before it moves.
    pub fn holds_for_now(&self, unit: UnitId) -> bool {
        let now = self.view.turns_played();
        let is_long = |order: &&Order| order.due(now).is_some_and(|due| due > now + BOTHER_SHARE);
        let Some(order) = self.order(unit).filter(is_long) else { return false };
        let walker = Walker::new(self, unit, order.waypoints());
        let limit = walker.pace().end_of_turn(LOOK_AHEAD);
        let near = order.schedule.moves_after(now).take_while(|step| step.ends <= limit);
        let mut walk = walker.follow(near.clone().map(|step| step.to));
        let is_on_time = |step: Move| {
            walk.next().is_some_and(|next| next.time == step.ends && next.crossed.is_empty())
        };
        !self.view.rules().fog && !self.has_lost_track(unit) && near.clone().all(is_on_time)
    }

    /// Brings an order up to date.
    pub fn review(&mut self, unit: UnitId, changes: Changes) {
        if !self.needs_review(unit, changes) {
            return;
        }
        let Some(order) = self.order(unit).cloned() else { return };
        let fault = self.fault(unit, &order);
        self.causes.insert(unit, fault.unwrap_or(Cause::UnitsInTheWay));
        match (order.status, fault) {
            (_, None) if self.has_lost_track(unit) => self.plan_again(unit, Displaces::Unpromised),
            _ if let Some(target) = explorer::before_one_way_step(self, unit, &order) => {
                self.give(vec![(unit, target)], Displaces::Anybody);
            }
            (_, Some(_)) if self.view.friend(unit).duty == Some(Duty::Explore) => {
                self.explore(&[unit], Displaces::Anybody);
            }
            (_, Some(Cause::Discovery)) => self.plan_again(unit, Displaces::Anybody),
            (_, Some(_)) if self.has_lost_track(unit) => self.plan_again(unit, Displaces::Anybody),
            (Status::Promised { .. }, Some(_)) => self.mend(unit, order),
            (Status::Promised { .. }, None) => {
                let (Some(is_vacated), false) = (changes.vacated, self.halts()) else { return };
                let (grid, at) = (self.view.grid(), self.at(unit));
                let is_freed = |tile| grid.around(tile, 1).any(is_vacated);
                improve(self, unit, |new| new.schedule.way(at).into_iter().any(is_freed));
            }
            (Status::Waiting, _) if self.would_lose_points(unit, &order.way) => {
                self.hold(unit, Some(order));
            }
            (Status::GivingWay { until }, _) if until > self.view.turns_played() => {
                self.hold(unit, Some(order));
            }
            _ => self.retry(unit, Displaces::Unpromised),
        }
    }

    /// What keeps an order's moves from ending when they are meant to, if anything does.
    pub fn fault(&self, unit: UnitId, order: &Order) -> Option<Cause> {
        let mut walker = Walker::new(self, unit, order.waypoints());
        walker.obstacles.allies_stand = false;
        let (ground, at) = (&walker.router.ground, walker.start.at);
        let is_shut =
            |way: &[Tile]| ground.timetable(&Start::fresh(at), &Nobody, way).arrival.is_none();
        let meets_unit = |tile| {
            !walker.obstacles.is_free(tile)
                || next_to(self.view.map(), tile).any(|near| self.view.has_rival(near))
        };
        match walker.replay(order.schedule.moves_after(self.view.turns_played())) {
            _ if is_shut(&order.way) => Some(Cause::Discovery),
            Ok(end) => (!end.crossed.is_empty()).then_some(Cause::Traffic),
            Err(_) if is_shut(&order.schedule.way(at)) => Some(Cause::Discovery),
            Err(tile) if self.view.rules().fog && !meets_unit(tile) => Some(Cause::Discovery),
            Err(_) => Some(Cause::UnitsInTheWay),
        }
    }

    /// After an edit that has made steps round these tiles cheaper: gives a unit the route that
    /// passes one of them, if that is faster. An order that is not promised is tried again.
    pub fn take_short_cut(&mut self, unit: UnitId, cheaper: &[Tile]) {
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        let (grid, now) = (self.view.grid(), self.view.turns_played());
        let Some(order) = self.order(unit) else { return };
        let round = cheaper.iter().flat_map(|&tile| grid.around(tile, 1));
        let round: FxHashSet<_> = round.filter(|&tile| router.may_reach(start.at, tile)).collect();
        let stop = *order.last_stop();
        match order.due(now) {
            _ if round.is_empty() => {}
            Some(due) if order.stops == [Stop::at(stop.tile)] => {
                // The two parts may share a turn.
                let turns_by = |&tile: &Tile| {
                    let onward = router.fewest_turns(&Start::fresh(tile), stop.tile);
                    (router.fewest_turns(&start, tile) + onward).saturating_sub(1)
                };
                if round.iter().any(|tile| now + turns_by(tile) <= due) {
                    let passes = |new: &Order| {
                        let way = new.schedule.way(start.at);
                        way.iter().chain([&start.at]).any(|tile| round.contains(tile))
                    };
                    better(self, unit, passes);
                }
            }
            _ => self.plan_again(unit, Displaces::Anybody),
        }
    }

    pub fn plan_again(&mut self, unit: UnitId, displaces: Displaces) {
        let order = self.order(unit).map(|order| (unit, order.unplanned()));
        self.give(order.into_iter().collect(), displaces);
    }

    /// Whether a unit that this one follows has moved since its order was planned.
    pub fn has_lost_track(&self, unit: UnitId) -> bool {
        let has_moved = |&stop| self.view.followed(stop) != stop;
        self.order(unit).is_some_and(|order| order.stops.iter().any(has_moved))
    }

    /// Takes over schedules that were made with no thought of the others in the draft, and plans
    /// again the orders for which they do not hold.
    pub fn admit(&mut self, orders: Vec<(UnitId, Order)>) {
        orders.iter().for_each(|&(unit, _)| _ = self.withdraw(unit));
        let mut spoilt = Vec::new();
        for (unit, order) in orders {
            if self.fault(unit, &order).is_none() {
                self.set(unit, Some(order));
            } else {
                spoilt.push((unit, order.unplanned()));
            }
        }
        self.give(spoilt, Displaces::Anybody);
    }

    /// Admits the orders of a saved game, with their moves to these tiles, or names a unit that
    /// could not make them.
    pub fn restore(&mut self, saved: Vec<(UnitId, Order, Vec<Tile>)>) -> Result<(), UnitId> {
        saved.iter().for_each(|&(unit, ..)| _ = self.withdraw(unit));
        let mut orders = Vec::new();
        for (unit, order, tiles) in saved {
            let walker = Walker::new(self, unit, order.waypoints());
            let walk: Vec<_> = walker.follow(tiles.iter().copied()).collect();
            let end = walk.last().map_or((walker.start.at, 0), |it| (it.at, it.waypoints_passed));
            let arrives = end == (order.destination(), order.waypoints().len());
            if walk.len() < tiles.len() || order.is_promised() && !arrives {
                return Err(unit);
            }
            let schedule = self.schedule(unit, walk.iter().map(WalkState::as_move).collect());
            orders.push((unit, Order { schedule, ..order }));
        }
        self.admit(orders);
        Ok(())
    }

    /// For a promised order whose schedule other units have spoilt.
    fn mend(&mut self, unit: UnitId, order: Order) {
        let (at, now) = (self.at(unit), self.view.turns_played());
        let mut kept = Order { way: order.schedule.way(at).into(), ..order.unplanned() };
        if self.would_lose_points(unit, &kept.way) {
            return self.hold(unit, Some(Order { status: Status::Waiting, ..kept }));
        }
        if self.halts() {
            return self.keep_way(unit, kept, Displaces::Anybody);
        }
        let checkpoint = self.checkpoint();
        let has_circled = kept.setbacks.add(at);
        self.give(vec![(unit, kept.unplanned())], Displaces::Anybody);
        let Some(new) = self.order(unit) else { return };
        if new.due(now).is_some_and(|due| Some(due) <= order.due(now)) {
            self.set(unit, Some(Order { setbacks: order.setbacks, ..new.clone() }));
        } else if has_circled {
            // Two who dodge each other both stop, but seldom for the same number of turns.
            let count = kept.setbacks.count;
            let until = now + seeded(at, count).u64(1..=u64::from(count));
            self.roll_back(checkpoint);
            self.hold(unit, Some(Order { status: Status::GivingWay { until }, ..kept }));
        }
    }

    fn would_lose_points(&self, unit: UnitId, way: &[Tile]) -> bool {
        let toward = self.view.friend(unit).carried.map(|carried| carried.toward);
        toward.is_some_and(|tile| way.first() == Some(&tile) && self.view.has_rival(tile))
    }

    /// Takes up an order that promises nothing. If it is still blocked, it closes up.
    pub fn retry(&mut self, unit: UnitId, displaces: Displaces) {
        let Some(order) = self.order(unit).filter(|it| !it.is_promised()).cloned() else { return };
        if self.halts() && !matches!(order.status, Status::Blocked(_)) {
            self.keep_way(unit, order, displaces);
        } else {
            self.take_up(unit, &order.unplanned(), displaces);
        }
    }

    /// Tries for a promise. Without one, the unit keeps any schedule by which it makes way.
    fn take_up(&mut self, unit: UnitId, order: &Order, displaces: Displaces) {
        let old = self.withdraw(unit).filter(|old| !old.is_promised());
        match Repair::new(self, displaces).promise(unit, order) {
            Ok(()) => {}
            Err(Failure::NoRoute) => self.hold(unit, None),
            Err(Failure::Blocked(new)) => {
                let schedule = old.map(|old| old.schedule).unwrap_or_default();
                self.hold(unit, Some(Order { schedule, ..*new }));
            }
        }
    }

    pub fn skip_waypoint(&mut self, unit: UnitId) {
        let Some(mut order) = self.order(unit).map(Order::unplanned) else { return };
        order.stops.remove(0);
        self.take_up(unit, &order, Displaces::Unpromised);
    }

    /// Under `Halt`: schedules as much of the order's way as is open.
    fn keep_way(&mut self, unit: UnitId, order: Order, displaces: Displaces) {
        if order.way.is_empty() || self.is_held_by_friend(unit, order.next_stop()) {
            return self.take_up(unit, &order.unplanned(), displaces);
        }
        let (walker, standing) =
            (Walker::new(self, unit, order.waypoints()), self.obstacles(unit, Counted::Standing));
        let (open, is_whole) = open_moves(&walker.router, &walker.start, &standing, &order.way);
        if is_whole {
            let kept = Order { way: order.way.clone(), ..order.unplanned() };
            return self.take_up(unit, &kept, displaces);
        }
        let mut moves: Vec<_> = walker.follow(open.iter().map(|step| step.to)).collect();
        let sets_out = standing.is_free(order.destination());
        while moves.pop_if(|last| !(sets_out && walker.may_stay(last))).is_some() {}
        let mut schedule = self.schedule(unit, moves.iter().map(WalkState::as_move).collect());
        if moves.is_empty() && !walker.may_stay(&walker.outset(&walker.site(walker.start.at))) {
            schedule = order.schedule.clone();
        }
        self.hold(unit, Some(Order { status: Status::Obstructed, schedule, ..order }));
    }

    /// Under `Halt`, once a unit has made its move: why its order is to be dropped, if it is.
    pub fn halted_by(&self, unit: UnitId, could_step: bool) -> Option<Cause> {
        let order = self.order(unit).filter(|order| order.status == Status::Obstructed)?;
        let (router, start) = (self.view.router(unit), Start::fresh(self.at(unit)));
        let obstacles = self.obstacles(unit, Counted::Standing);
        let is_barred = || {
            !order.way.is_empty()
                && open_moves(&router, &start, &obstacles, &order.way).0.is_empty()
        };
        if !order.schedule.is_empty() {
            return None;
        }
        let cause = self.blocked_by(unit)?;
        (cause == Cause::DestinationTaken || could_step && is_barred()).then_some(cause)
    }
}
