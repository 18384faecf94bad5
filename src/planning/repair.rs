//! The one repair: a unit that must cross friends' schedules displaces them, and they are planned
//! again in their turn, until none is left over.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{
    draft::Draft,
    held,
    plan::{Failure, Leeway, Plan, blocked, plan_alone, plan_round, step_aside},
    search::{NO_CROSSING, Timed},
    tuning::{MOST_BENT, MOST_DISPLACEMENTS, REPAIR_WORK},
    way::is_worth_bettering,
};
use crate::{
    rules::Tile,
    state::{Cause, Order, Status, Stop, UnitId},
};

/// Whose schedules an order may displace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Displaces {
    Anybody,
    /// Those who have been promised nothing. Nothing has happened that would excuse a false line.
    Unpromised,
}

/// A unit that is part of a repair.
struct Involved {
    /// `None` for an idle unit of the computer's.
    order: Option<Order>,
    /// If not, it is enough that it gets out of the way.
    must_arrive: bool,
    times_displaced: u32,
}

pub(super) struct Repair<'d, 'a> {
    draft: &'d mut Draft<'a>,
    displaces: Displaces,
    /// Those who have been made to stand, and are not moved again. So it all comes to an end.
    standing: BTreeSet<UnitId>,
}

impl<'d, 'a> Repair<'d, 'a> {
    pub fn new(draft: &'d mut Draft<'a>, displaces: Displaces) -> Self {
        Self { draft, displaces, standing: BTreeSet::new() }
    }

    /// Plans these orders in turn. Returns the units that are left blocked, and have yet to close up.
    pub fn plan(&mut self, orders: Vec<(UnitId, Order)>) -> Vec<UnitId> {
        orders.iter().for_each(|&(unit, _)| _ = self.draft.withdraw(unit));
        self.settle(orders.into(), VecDeque::new())
    }

    /// Gives a unit an order that promises nothing, or none. Returns as [`Self::plan`] does.
    pub fn hold(&mut self, unit: UnitId, order: Option<Order>) -> Vec<UnitId> {
        self.settle(VecDeque::new(), [(unit, order)].into())
    }

    fn settle(
        &mut self,
        mut to_plan: VecDeque<(UnitId, Order)>,
        mut to_hold: VecDeque<(UnitId, Option<Order>)>,
    ) -> Vec<UnitId> {
        loop {
            if let Some((unit, order)) = to_plan.pop_front() {
                match self.promise(unit, &order) {
                    Ok(()) => {}
                    Err(Failure::Blocked(order)) => to_hold.push_back((unit, Some(*order))),
                    Err(Failure::NoRoute) => to_hold.push_front((unit, None)),
                }
            } else if let Some((unit, order)) = to_hold.pop_front() {
                self.standing.insert(unit);
                for friend in held::stand(self.draft, unit, order) {
                    let Some(order) = self.draft.withdraw(friend) else { continue };
                    if order.is_promised() {
                        to_plan.push_back((friend, order.unplanned()));
                    } else {
                        to_hold.push_back((friend, Some(order)));
                    }
                }
            } else {
                return self.standing.iter().copied().collect();
            }
        }
    }

    /// Gives a withdrawn unit a schedule to its destination, or else changes nothing.
    pub fn promise(&mut self, unit: UnitId, order: &Order) -> Result<(), Failure> {
        let alone = plan_alone(self.draft, unit, order)?;
        let (checkpoint, budget) = (self.draft.checkpoint(), self.draft.work.get() + REPAIR_WORK);
        let order = Some(alone.order.clone());
        let mut involved =
            BTreeMap::from([(unit, Involved { order, must_arrive: true, times_displaced: 0 })]);
        let mut queue = VecDeque::from([unit]);
        while let Some(next) = queue.pop_front() {
            let has_work_left = self.draft.work.get() < budget;
            let first_try = (involved.len() == 1).then_some(&alone);
            let Some(Plan { order, crossed }) =
                has_work_left.then(|| self.plan_one(next, &involved, first_try)).flatten()
            else {
                self.draft.roll_back(checkpoint);
                return Err(blocked(&alone.order, Cause::Traffic));
            };
            for friend in crossed {
                let order = self.draft.withdraw(friend);
                let must_arrive = order.as_ref().is_some_and(Order::is_promised);
                let new = Involved { order, must_arrive, times_displaced: 0 };
                involved.entry(friend).or_insert(new).times_displaced += 1;
                queue.push_back(friend);
            }
            self.draft.set(next, Some(order));
        }
        if involved.len() > 1 {
            involved.keys().for_each(|&unit| improve(self.draft, unit, |_| true));
        } else if self.displaces == Displaces::Anybody {
            go_first_for_free(self.draft, unit, alone);
        }
        Ok(())
    }

    fn plan_one(
        &self,
        unit: UnitId,
        involved: &BTreeMap<UnitId, Involved>,
        alone: Option<&Plan>,
    ) -> Option<Plan> {
        let (draft, me) = (&*self.draft, &involved[&unit]);
        // Each time that a friend is displaced it gets dearer, so that another is tried.
        let tolls = |friend| match involved.get(&friend) {
            Some(it) => (it.times_displaced < MOST_DISPLACEMENTS).then_some(it.times_displaced + 1),
            None => self.may_displace(unit, friend).then_some(1),
        };
        let arrive = |leeway| match alone {
            Some(alone) => plan_round(draft, unit, alone, leeway),
            None => {
                let alone = plan_alone(draft, unit, &me.order.as_ref()?.unplanned()).ok()?;
                plan_round(draft, unit, &alone, leeway)
            }
        };
        if me.must_arrive {
            // Two who keep displacing each other may only need one to give the other a start.
            let longest = (1 << me.times_displaced) / 2;
            let head_start = seeded(draft.at(unit), me.times_displaced).u64(..longest.max(1));
            return arrive(Leeway { head_start, ..Leeway::new(&tolls) });
        }
        let is_blocked = |order: &Order| matches!(order.status, Status::Blocked(_));
        if me.order.as_ref().is_some_and(is_blocked)
            && let Some(plan) = arrive(Leeway::new(NO_CROSSING))
        {
            return Some(plan);
        }
        let Timed { moves, crossed, .. } = step_aside(draft, unit, &tolls)?;
        let end = Stop::at(moves.last().map_or(draft.at(unit), |last| last.to));
        let aside = || Order { status: Status::Promised { hindered: false }, ..Order::new(end) };
        let order = me.order.clone().unwrap_or_else(aside);
        Some(Plan { order: Order { schedule: draft.schedule(unit, moves), ..order }, crossed })
    }

    fn may_displace(&self, unit: UnitId, friend: UnitId) -> bool {
        let draft = &*self.draft;
        !self.standing.contains(&friend)
            && (self.displaces == Displaces::Anybody || !draft.is_promised(friend))
            && (!draft.allies_stand || draft.view.are_teammates(unit, friend))
    }
}

/// Chance that depends on nothing but where a unit is and how often it has tried.
pub(super) fn seeded(at: Tile, tries: u32) -> fastrand::Rng {
    fastrand::Rng::with_seed((at.x as u64) << 48 | (at.y as u64) << 32 | u64::from(tries))
}

/// Gives a unit that is late the schedule that it would have `alone`, if the friends whom that
/// crosses can go round it and be no later.
fn go_first_for_free(draft: &mut Draft, unit: UnitId, alone: Plan) {
    let now = draft.view.turns_played();
    let Some(order) = draft.order(unit) else { return };
    let (arrival, soonest) = (order.schedule.end(now), alone.order.schedule.end(now));
    let is_late = order.due(now) > alone.order.due(now)
        && is_worth_bettering(draft.view.router(unit).ground.pace, arrival, soonest);
    let may_bend = |&id: &UnitId| draft.is_promised(id) && draft.view.are_teammates(unit, id);
    if !is_late || alone.crossed.len() > MOST_BENT || !alone.crossed.iter().all(may_bend) {
        return;
    }
    let checkpoint = draft.checkpoint();
    let friends: Vec<_> = alone.crossed.iter().map(|&id| (id, draft.withdraw(id))).collect();
    draft.set(unit, Some(alone.order));
    for (friend, old) in friends {
        match old.and_then(|old| plan_by(draft, friend, &old, |_| true)) {
            Some(new) => draft.set(friend, Some(new)),
            None => return draft.roll_back(checkpoint),
        }
    }
}

/// The order planned again round every friend, if its way is `wanted` and it is no turn later.
fn plan_by(
    draft: &Draft,
    unit: UnitId,
    old: &Order,
    wanted: impl Fn(&Order) -> bool,
) -> Option<Order> {
    let (now, last_turn) = (draft.view.turns_played(), old.due(draft.view.turns_played())?);
    let alone = plan_alone(draft, unit, &old.unplanned()).ok().filter(|it| wanted(&it.order))?;
    let new = plan_round(
        draft,
        unit,
        &alone,
        Leeway { last_turn, effort: 1, ..Leeway::new(NO_CROSSING) },
    )?;
    (new.order.due(now)? <= last_turn).then_some(new.order)
}

/// [`better`], for an order that other units have hindered.
pub(super) fn improve(draft: &mut Draft, unit: UnitId, wanted: impl Fn(&Order) -> bool) {
    if draft.order(unit).is_some_and(|order| order.status == Status::Promised { hindered: true }) {
        better(draft, unit, wanted);
    }
}

/// Plans a promised order again with every friend's left as it is, and keeps the faster.
pub(super) fn better(draft: &mut Draft, unit: UnitId, wanted: impl Fn(&Order) -> bool) {
    let Some(old) = draft.order(unit) else { return };
    let Some(new) = plan_by(draft, unit, old, wanted) else { return };
    let arrival = |order: &Order| order.schedule.end(draft.view.turns_played());
    if arrival(&new) < arrival(old) {
        draft.set(unit, Some(new));
    } else if arrival(&new) == arrival(old) {
        // Of two routes that tie, the one already shown is kept.
        draft.set(unit, Some(Order { status: new.status, behind: new.behind, ..old.clone() }));
    }
}
