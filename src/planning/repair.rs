//! Resolves conflicts. A unit that must cross friends' schedules displaces them, and they are
//! planned again in their turn, until no conflict is left.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{
    blocked::stand,
    obstacles::Counted,
    plan::{
        Failure, Limits, Proposal, blocked, narrow_size, plan_alone, plan_round, reschedule,
        step_aside,
    },
    planner::Planner,
    search::{NO_CROSSING, Timed},
    shortcut::{drop_idle_turns, improve},
    tuning::{BACK_AWAY_TURNS, MOST_DISPLACEMENTS, MOST_MAKING_WAY},
    walker::Walker,
};
use crate::{
    rules::Tile,
    state::{Aim, Cause, Leg, Order, Status, UnitId},
};

/// Whose schedules an order may displace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Displaces {
    Anybody,
    /// Only units without a promised schedule. Used when no rival has moved and no order has been
    /// given, so every line on screen must still hold.
    Unpromised,
}

/// A unit that is part of a repair.
struct Involved {
    /// `None` for an idle unit of the computer's.
    order: Option<Order>,
    /// False if it is enough that the unit gets out of the way.
    must_arrive: bool,
    times_displaced: u32,
}

pub(super) struct Repair<'d, 'a> {
    planner: &'d mut Planner<'a>,
    displaces: Displaces,
    /// The units that have been made to stand. They are not displaced again, so the repair ends.
    standing: BTreeSet<UnitId>,
    /// The orders that are still to be planned, one after another.
    to_plan: VecDeque<(UnitId, Order)>,
    /// Every unit that has been in `to_plan`.
    listed: BTreeSet<UnitId>,
    /// The latest count of [`Planner::zone_openers_lost`]. When it rises, the steps into zones are checked again.
    zone_openers_lost: usize,
}

impl<'d, 'a> Repair<'d, 'a> {
    pub fn new(planner: &'d mut Planner<'a>, displaces: Displaces) -> Self {
        Self {
            zone_openers_lost: planner.zone_openers_lost(),
            planner,
            displaces,
            standing: BTreeSet::new(),
            to_plan: VecDeque::new(),
            listed: BTreeSet::new(),
        }
    }

    /// Plans these orders in turn. Returns the units that are left blocked, and have yet to close up.
    pub fn plan(&mut self, orders: Vec<(UnitId, Order)>) -> Vec<UnitId> {
        orders.iter().for_each(|&(unit, _)| _ = self.planner.withdraw(unit));
        self.listed = orders.iter().map(|&(unit, _)| unit).collect();
        self.to_plan = orders.into();
        self.settle(VecDeque::new())
    }

    /// Gives a unit an order that promises nothing, or none. Returns as [`Self::plan`] does.
    pub fn set_unpromised(&mut self, unit: UnitId, order: Option<Order>) -> Vec<UnitId> {
        self.settle([(unit, order)].into())
    }

    fn settle(&mut self, mut to_stand: VecDeque<(UnitId, Option<Order>)>) -> Vec<UnitId> {
        let mut has_queue = false;
        loop {
            if let Some((unit, order)) = self.to_plan.pop_front() {
                // A group's later places lie on the way to its earlier ones, so nobody jumps its queue.
                let queues = has_queue && order.end_leg().aim == Aim::Shared;
                let outcome = if queues {
                    Err(blocked(&order, Cause::Traffic))
                } else {
                    self.promise(unit, &order)
                };
                match outcome {
                    Ok(()) => {}
                    Err(Failure::Blocked(order)) => {
                        has_queue |= order.status == Status::Blocked(Cause::Traffic)
                            && self.planner.budget.is_low();
                        to_stand.push_back((unit, Some(*order)));
                    }
                    Err(Failure::Dropped(cause)) => {
                        self.planner.causes.insert(unit, cause);
                        to_stand.push_front((unit, None));
                    }
                }
            } else if let Some((unit, order)) = to_stand.pop_front() {
                has_queue = false;
                self.standing.insert(unit);
                for friend in stand(self.planner, unit, order) {
                    let Some(order) = self.planner.withdraw(friend) else { continue };
                    if order.is_promised() {
                        self.to_plan.push_back((friend, order.unplanned()));
                    } else {
                        to_stand.push_back((friend, Some(order)));
                    }
                }
            } else if self.planner.zone_openers_lost() > self.zone_openers_lost {
                self.zone_openers_lost = self.planner.zone_openers_lost();
                for unit in self.planner.shut_out_of_zones() {
                    self.standing.remove(&unit);
                    self.listed.insert(unit);
                    let order = self.planner.withdraw(unit);
                    self.to_plan.extend(order.map(|order| (unit, order.unplanned())));
                }
            } else {
                return self.standing.iter().copied().collect();
            }
        }
    }

    /// Gives a withdrawn unit a schedule to its destination, or else changes nothing. Returns as
    /// [`Self::plan`] does.
    pub fn try_for_promise(&mut self, unit: UnitId, order: &Order) -> Result<Vec<UnitId>, Failure> {
        self.promise(unit, order)?;
        Ok(self.settle(VecDeque::new()))
    }

    fn promise(&mut self, unit: UnitId, order: &Order) -> Result<(), Failure> {
        match plan_alone(self.planner, unit, order) {
            Ok(alone) => self.schedule_among_friends(unit, &alone),
            Err(Failure::Blocked(order)) if self.takes_destination(unit, &order) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    /// Gives a unit the destination that a friend is bound for, if it would be there in an earlier
    /// turn. The friend is then planned again.
    fn takes_destination(&mut self, unit: UnitId, order: &Order) -> bool {
        let now = self.planner.view.turns_played();
        let is_contested = order.status == Status::Blocked(Cause::DestinationTaken)
            && order.end_leg().aim != Aim::Shared;
        let friend = self.planner.bound_for(unit, order.end()).filter(|_| is_contested);
        let Some(friend) = friend.filter(|&friend| self.may_displace(unit, friend)) else {
            return false;
        };
        let Some(due) = self.planner.order(friend).and_then(|order| order.due(now)) else {
            return false;
        };
        let is_sooner = |order: &Order| order.due(now).is_some_and(|turn| turn < due);
        let checkpoint = self.planner.checkpoint();
        let lost = self.planner.withdraw(friend);
        // No friend is put off until later here, so that all of this can be taken back.
        let mut trial =
            Repair { standing: self.standing.clone(), ..Repair::new(self.planner, self.displaces) };
        let alone =
            plan_alone(trial.planner, unit, order).ok().filter(|alone| is_sooner(&alone.order));
        let arrives = alone.is_some_and(|alone| trial.schedule_among_friends(unit, &alone).is_ok());
        if !arrives || !self.planner.order(unit).is_some_and(is_sooner) {
            self.planner.roll_back(checkpoint);
            return false;
        }
        self.listed.insert(friend);
        self.to_plan.extend(lost.map(|order| (friend, order.unplanned())));
        true
    }

    /// Gives a unit the schedule that it would have `alone`, if each friend whom that crosses can make
    /// way and lose no turn.
    fn is_given_way(&mut self, unit: UnitId, alone: &Proposal) -> bool {
        // The units of a group have been given their places so that they arrive one after another.
        let is_in_group = alone.order.end_leg().aim == Aim::Shared;
        let may_ask = |&friend: &UnitId| {
            self.may_displace(unit, friend) && !(is_in_group && self.listed.contains(&friend))
        };
        if self.planner.budget.is_low()
            || alone.crossed.len() > MOST_MAKING_WAY
            || !alone.crossed.iter().all(may_ask)
        {
            return false;
        }
        let planner = &mut *self.planner;
        let checkpoint = planner.checkpoint();
        let lines: Vec<_> = alone.crossed.iter().map(|&id| (id, planner.withdraw(id))).collect();
        planner.set(unit, Some(alone.order.clone()));
        for (friend, line) in lines {
            let Some(order) = line.and_then(|line| reschedule(planner, friend, &line)) else {
                planner.roll_back(checkpoint);
                return false;
            };
            planner.set(friend, Some(order));
        }
        true
    }

    /// Gives a unit a schedule that is as near to its plan `alone` as its friends allow.
    fn schedule_among_friends(&mut self, unit: UnitId, alone: &Proposal) -> Result<(), Failure> {
        let now = self.planner.view.turns_played();
        let checkpoint = self.planner.checkpoint();
        self.planner.budget.begin_order(narrow_size(&alone.order));
        let order = Some(alone.order.clone());
        let mut involved =
            BTreeMap::from([(unit, Involved { order, must_arrive: true, times_displaced: 0 })]);
        let mut queue = VecDeque::from([unit]);
        let mut put_off = Vec::new();
        while let Some(next) = queue.pop_front() {
            let has_work_left = self.planner.budget.left() > 0;
            let first_try = (involved.len() == 1).then_some(alone);
            let Some(Proposal { order, crossed }) =
                has_work_left.then(|| self.plan_one(next, &involved, first_try)).flatten()
            else {
                self.planner.roll_back(checkpoint);
                return Err(blocked(&alone.order, Cause::Traffic));
            };
            let is_held_up = order.due(now) > alone.order.due(now) || !crossed.is_empty();
            if first_try.is_some() && is_held_up && self.is_given_way(unit, alone) {
                return Ok(());
            }
            for friend in crossed {
                let order = self.planner.withdraw(friend);
                let must_arrive = order.as_ref().is_some_and(Order::is_promised);
                // The rest of a group would displace this friend again, so it is planned after them.
                if must_arrive && !self.to_plan.is_empty() && !self.listed.contains(&friend) {
                    put_off.extend(order.map(|order| (friend, order.unplanned())));
                    continue;
                }
                let new = Involved { order, must_arrive, times_displaced: 0 };
                involved.entry(friend).or_insert(new).times_displaced += 1;
                queue.push_back(friend);
            }
            self.planner.set(next, Some(order));
        }
        self.listed.extend(put_off.iter().map(|&(friend, _)| friend));
        self.to_plan.extend(put_off);
        if involved.len() > 1 {
            drop_idle_turns(self.planner, &Vec::from_iter(involved.keys().copied()));
            for &unit in involved.keys() {
                if let Some(order) = self.planner.order(unit).cloned() {
                    improve(self.planner, unit, order, |_, _| true);
                }
            }
        }
        Ok(())
    }

    fn plan_one(
        &self,
        unit: UnitId,
        involved: &BTreeMap<UnitId, Involved>,
        alone: Option<&Proposal>,
    ) -> Option<Proposal> {
        let planner = &*self.planner;
        let me = &involved[&unit];
        // A friend's toll rises each time that it is displaced, so that another friend is tried.
        let tolls = |friend| match involved.get(&friend) {
            Some(it) => (it.times_displaced < MOST_DISPLACEMENTS).then_some(it.times_displaced + 1),
            None => self.may_displace(unit, friend).then_some(1),
        };
        let arrive = |limits| match alone {
            Some(alone) => plan_round(planner, unit, alone, limits),
            None => {
                let alone = plan_alone(planner, unit, &me.order.as_ref()?.unplanned()).ok()?;
                plan_round(planner, unit, &alone, limits)
            }
        };
        if me.must_arrive {
            // Two who keep displacing each other may only need one to wait, or to back away first.
            let mut rng = seeded(planner.at(unit), me.times_displaced);
            let head_start = rng.u64(..u64::from(me.times_displaced).max(1));
            let limits = Limits { head_start, ..Limits::new(&tolls) };
            let backs_away = me.times_displaced > 1 && rng.bool();
            let order = me.order.as_ref().filter(|order| backs_away && order.path().is_none());
            let plan = order.and_then(|order| back_away(planner, unit, order, limits, &mut rng));
            return plan.or_else(|| arrive(limits));
        }
        // A unit that queues with its group gets its place only when its own turn comes.
        let may_arrive = |order: &Order| order.is_blocked() && order.end_leg().aim != Aim::Shared;
        if me.order.as_ref().is_some_and(may_arrive)
            && let Some(plan) = arrive(Limits::new(NO_CROSSING))
        {
            return Some(plan);
        }
        let walker = match &me.order {
            Some(order) => Walker::new(planner, unit, order),
            None => Walker::without_order(planner, unit),
        };
        let Timed { moves, crossed, .. } = step_aside(&walker, &tolls)?;
        let end = Leg::to(moves.last().map_or(planner.at(unit), |last| last.to));
        let aside = || Order { status: Status::Promised { detour: false }, ..Order::new(end) };
        let order = me.order.clone().unwrap_or_else(aside);
        Some(Proposal {
            order: Order { schedule: planner.schedule(unit, moves), ..order },
            crossed,
        })
    }

    fn may_displace(&self, unit: UnitId, friend: UnitId) -> bool {
        let planner = &*self.planner;
        !self.standing.contains(&friend)
            && (self.displaces == Displaces::Anybody || !planner.is_promised(friend))
            && (!planner.allies_stand || planner.view.are_teammates(unit, friend))
    }
}

/// A plan that first takes the unit to a random tile nearby.
fn back_away(
    planner: &Planner,
    unit: UnitId,
    order: &Order,
    limits: Limits,
    rng: &mut fastrand::Rng,
) -> Option<Proposal> {
    let start = planner.view.friend(unit).start();
    let obstacles = planner.obstacles(unit, Counted::Idle);
    let near = planner.view.router(unit).within(&start, &obstacles, BACK_AWAY_TURNS);
    // A `usize` would be drawn differently in a browser.
    let (bay, _) = *near.get(rng.u32(..near.len().max(1) as u32) as usize)?;
    let mut order = order.unplanned();
    order.legs.insert(0, Leg::to(bay));
    let mut plan = plan_round(planner, unit, &plan_alone(planner, unit, &order).ok()?, limits)?;
    if plan.order.legs.len() < order.legs.len() {
        return None;
    }
    plan.order.legs.remove(0);
    Some(plan)
}

/// Random numbers that depend only on where a unit is and how often it has tried.
pub(super) fn seeded(at: Tile, tries: u32) -> fastrand::Rng {
    fastrand::Rng::with_seed((at.x as u64) << 48 | (at.y as u64) << 32 | u64::from(tries))
}
