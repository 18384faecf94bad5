//! Lets a unit go first, and plans the friends in its way again after it.

use rustc_hash::FxHashSet;

use super::{
    draft::{Counted, Draft},
    fit::Effort,
    plan::{OrderRequest, Planned},
    view::Occupant,
    way::timed,
};
use crate::{
    routing::Nobody,
    rules::{OtherUnits, Tile},
    state::{FOR_GOOD, Order, Schedule, Status, UnitId, needs_reservation},
};

/// How many units are planned again together, and in how many different orders.
const MOST_INVOLVED: usize = 12;
const MOST_ATTEMPTS: usize = 12;

/// The friends who may be planned again for another's sake.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Movable {
    Nobody,
    /// Those to whom nothing is promised.
    Blocked,
    /// All who have an order.
    Ordered,
    /// Blocked and idle ones. The computer would rather take a flag than keep a unit where it is.
    Unpromised,
}

/// One of the units that are planned again.
#[derive(Clone)]
struct Involved {
    unit: UnitId,
    /// `None` if it is idle.
    request: Option<OrderRequest>,
    /// Its status, if it need only get out of the way.
    unpromised: Option<Status>,
    /// What it would do if its friends let it.
    ideal: Option<Schedule>,
}

impl Draft<'_> {
    /// For a pending unit that `order` would make late: tries for an earlier turn at no friend's cost.
    pub(super) fn go_first_for_free(
        &mut self,
        unit: UnitId,
        order: &Order,
        movable: Movable,
    ) -> bool {
        let now = self.view.turns_played();
        if !(self.has_reservations() || movable == Movable::Unpromised) {
            return false;
        }
        let (request, due) = (OrderRequest::again(order), order.due(now).unwrap_or(now));
        let ideal = if movable == Movable::Unpromised
            && self.effort(unit, &request.stops) == Effort::Thorough
        {
            self.ideal(unit, &request, Counted::None)
        } else {
            let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
            Some(self.schedule(unit, timed(&router, &start, &Nobody, &order.way).0))
        };
        // A long march is not planned twice for the sake of a turn or two.
        let is_sooner = |turn: u64| turn + (turn - now) / 8 < due;
        let Some(ideal) = ideal.filter(|ideal| is_sooner(ideal.last_turn().unwrap_or(now))) else {
            return false;
        };
        let at_destination =
            self.reserved(unit, order.destination, ideal.last_turn().unwrap_or(now), FOR_GOOD);
        let mut choices = vec![at_destination.map(|held| held.unit).collect::<Vec<_>>()];
        if self.effort(unit, &request.stops) == Effort::Thorough {
            choices.push(self.in_the_way(unit, &ideal, false));
        }
        choices.iter_mut().for_each(|friends| {
            friends.retain(|&id| self.may_move(id, movable) || self.may_move(id, Movable::Ordered));
            friends.sort_unstable();
            friends.dedup();
        });
        choices.dedup();
        choices.retain(|friends| (1..MOST_INVOLVED).contains(&friends.len()));
        choices.into_iter().any(|friends| {
            let checkpoint = self.checkpoint();
            let mut limits = vec![(unit, due - 1)];
            limits.extend(friends.iter().filter_map(|&id| Some((id, self.order(id)?.due(now)?))));
            let me =
                Involved { unit, request: Some(request.clone()), unpromised: None, ideal: None };
            let queue: Vec<_> =
                [me].into_iter().chain(friends.iter().map(|&id| self.involve(id))).collect();
            let in_time = self.plan_in_turn(&queue).is_ok()
                && limits.iter().all(|&(id, limit)| {
                    self.order(id).and_then(|order| order.due(now)).is_some_and(|due| due <= limit)
                });
            if !in_time {
                self.roll_back(checkpoint);
            }
            in_time
        })
    }

    /// For a pending unit that has no other way: tries its friends in one order after another, each
    /// time with the unit that found no way put first.
    pub(super) fn go_first(
        &mut self,
        unit: UnitId,
        request: &OrderRequest,
        movable: Movable,
    ) -> bool {
        let counted = if movable == Movable::Unpromised { Counted::None } else { Counted::Idle };
        let checkpoint = self.checkpoint();
        let mut queue =
            vec![Involved { unit, request: Some(request.clone()), unpromised: None, ideal: None }];
        let mut tried = FxHashSet::default();
        for _ in 0..MOST_ATTEMPTS {
            let is_repeat = !tried.insert(queue.iter().map(|one| one.unit).collect::<Vec<_>>());
            let first = &mut queue[0];
            if first.ideal.is_none() && first.unpromised.is_none() {
                first.ideal =
                    first.request.as_ref().and_then(|it| self.ideal(first.unit, it, counted));
                if first.ideal.is_none() {
                    return false;
                }
            }
            let (ideal, known) = (first.ideal.clone().unwrap_or_default(), queue.len());
            for friend in self.in_the_way(queue[0].unit, &ideal, is_repeat) {
                if self.may_move(friend, movable) && queue.iter().all(|one| one.unit != friend) {
                    queue.push(self.involve(friend));
                }
            }
            if queue.len() > MOST_INVOLVED || is_repeat && queue.len() == known && known <= 2 {
                return false;
            }
            if is_repeat && queue.len() == known {
                queue[1..].rotate_left(1);
            }
            let Err(stuck) = self.plan_in_turn(&queue) else { return true };
            self.roll_back(checkpoint);
            queue[..=stuck].rotate_right(1);
        }
        false
    }

    fn may_move(&self, friend: UnitId, movable: Movable) -> bool {
        match self.order(friend).map(|order| order.status) {
            Some(Status::Promised { .. }) => movable == Movable::Ordered,
            Some(_) => movable != Movable::Nobody,
            None => movable == Movable::Unpromised && self.is_idle(friend),
        }
    }

    fn involve(&self, unit: UnitId) -> Involved {
        let order = self.order(unit);
        let unpromised = match order {
            Some(order) if order.is_promised() => None,
            Some(order) => Some(order.status),
            None => Some(Status::Promised { hindered: false }),
        };
        Involved { unit, request: order.map(OrderRequest::again), unpromised, ideal: None }
    }

    fn ideal(&self, unit: UnitId, request: &OrderRequest, counted: Counted) -> Option<Schedule> {
        let way = self.seek_past(unit, &request.stops, counted)?.way?;
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        Some(self.schedule(unit, timed(&router, &start, &self.obstacles(unit, counted), &way).0))
    }

    /// The friends whom a schedule would run into, or who use its tiles `at_any_time`.
    fn in_the_way(&self, unit: UnitId, ideal: &Schedule, at_any_time: bool) -> Vec<UnitId> {
        let (rule, at) = (self.view.rules().other_units, self.at(unit));
        let mut friends: Vec<_> = self
            .reserved(unit, at, 0, FOR_GOOD)
            .filter(|_| ideal.is_empty())
            .map(|held| held.unit)
            .collect();
        for visit in ideal.visits(at) {
            let meets = |enters, leaves| match rule {
                OtherUnits::Block => enters <= visit.leaves && visit.enters <= leaves,
                _ => enters < visit.leaves && visit.enters < leaves,
            };
            if !(at_any_time || needs_reservation(rule, &visit)) {
                continue;
            }
            let all = self.reserved(unit, visit.tile, 0, FOR_GOOD);
            let met = all.filter(|held| at_any_time || meets(held.enters, held.leaves));
            friends.extend(met.map(|held| held.unit));
            if let Some(Occupant::Friend(id)) = self.view.occupant(visit.tile)
                && id != unit
                && self.order(id).is_none_or(|order| order.schedule.is_empty())
            {
                friends.push(id);
            }
        }
        friends
    }

    /// Plans the units one after another, or says which of them found no way.
    fn plan_in_turn(&mut self, queue: &[Involved]) -> Result<(), usize> {
        let before: Vec<_> = queue.iter().map(|one| self.order(one.unit).cloned()).collect();
        queue.iter().for_each(|one| self.set_pending(one.unit));
        for ((index, one), before) in queue.iter().enumerate().zip(before) {
            let wants_to_arrive = matches!(one.unpromised, None | Some(Status::Blocked(_)));
            let request = one.request.as_ref().filter(|_| wants_to_arrive);
            // Put first, it would only stand in the way again.
            let request = request.filter(|_| index > 0 || one.unpromised.is_none());
            let order = match (request.map(|request| self.plan(one.unit, request)), one.unpromised)
            {
                (Some(Planned::Promised(order)), _) => Some(order),
                (_, Some(status)) => {
                    let needed = queue[index + 1..].iter().flat_map(|later| {
                        later.ideal.iter().flat_map(|ideal| ideal.visits(self.at(later.unit)))
                    });
                    let needed = needed.map(|visit| visit.tile).collect();
                    self.make_way(one.unit, before, status, &needed).ok_or(index)?
                }
                _ => return Err(index),
            };
            self.set(one.unit, order);
        }
        Ok(())
    }

    /// A unit's order with a schedule that takes it aside. An idle unit gets one if it must move.
    fn make_way(
        &self,
        unit: UnitId,
        order: Option<Order>,
        status: Status,
        needed: &FxHashSet<Tile>,
    ) -> Option<Option<Order>> {
        let moves = self.step_aside(unit, needed)?;
        let order = order.or_else(|| Order::new(&[moves.last()?.to], status));
        Some(order.map(|order| Order { schedule: self.schedule(unit, moves), ..order }))
    }
}
