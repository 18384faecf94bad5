//! What an order needs once a rival has moved, ground has come to light, or a turn has passed.
//! Nothing here changes the planner.

use super::{
    planner::Planner, repair::Displaces, shortcut::Opened, targets::explorer, walker::Walker,
};
use crate::{
    routing::{Nobody, Presence, Start, Traffic},
    rules::{Tile, next_to},
    state::{Avoids, Cause, Duty, Order, Status, UnitId},
};

/// What an alliance has seen since an order was last reviewed.
#[derive(Clone, Copy)]
pub(crate) struct Changes<'a> {
    /// Whether a rival or the ground has changed at all.
    pub any: bool,
    pub opened: Opened<'a>,
    /// Whether the units that queue behind their friends try for a line. They do so once a turn.
    pub serves_queue: bool,
}

impl<'a> Changes<'a> {
    /// A change to the map or the units that is no part of a turn.
    pub fn outside_turn(opened: Opened<'a>) -> Self {
        Self { any: true, opened, serves_queue: true }
    }
}

pub(super) enum Remedy {
    /// Keep the line, which is a guess from a marching rival onward.
    Guess,
    /// Look for a faster line over the tiles that have opened.
    Shortcut,
    /// Bend the line round the units that spoil it, or else search it whole.
    Mend,
    /// Under `Halt`: schedule as much of the way as is open.
    KeepWay(Displaces),
    PlanAgain(Displaces),
    /// Give this order in its place.
    Replace(Order),
    /// Choose other unknown ground.
    Explore,
    /// Go on standing, but out of the way of friends.
    Stand,
    /// Try for a promise.
    Retry,
}

impl Planner<'_> {
    /// Whether [`Self::diagnose`] can find anything to do.
    pub fn needs_review(&self, unit: UnitId, changes: Changes) -> bool {
        let Some(order) = self.order(unit) else { return false };
        let is_sure = order.is_promised() && order.avoids == Avoids::All;
        changes.any || !is_sure || self.has_lost_track(unit)
    }

    /// What is to be done about an order, and what is to blame if that makes it worse.
    pub(super) fn diagnose(&self, unit: UnitId, changes: Changes) -> Option<(Remedy, Cause)> {
        let order = self.order(unit)?;
        let mut fault = self.fault(unit, order);
        let mut is_guess = false;
        if fault.is_some() && order.is_promised() && order.avoids == Avoids::All {
            fault = self.fault(unit, &Order { avoids: Avoids::Likely, ..order.clone() });
            is_guess = fault.is_none();
        }
        let has_lost_track = self.has_lost_track(unit);
        let remedy = if has_lost_track && fault.is_none() {
            Remedy::PlanAgain(Displaces::Unpromised)
        } else if let Some(order) = explorer::before_one_way_step(self, unit, order) {
            Remedy::Replace(order)
        } else if fault.is_some() && self.view.friend(unit).duty == Some(Duty::Explore) {
            Remedy::Explore
        } else if has_lost_track || fault == Some(Cause::Discovery) {
            Remedy::PlanAgain(Displaces::Anybody)
        } else if is_guess {
            Remedy::Guess
        } else {
            self.remedy_by_status(unit, order, fault.is_some(), changes)?
        };
        Some((remedy, fault.unwrap_or(Cause::UnitsInTheWay)))
    }

    fn remedy_by_status(
        &self,
        unit: UnitId,
        order: &Order,
        is_spoilt: bool,
        changes: Changes,
    ) -> Option<Remedy> {
        match order.status {
            Status::Promised { .. } if is_spoilt && order.path().is_some() => {
                Some(Remedy::PlanAgain(Displaces::Anybody))
            }
            Status::Promised { .. } if !is_spoilt => {
                changes.opened.may_help(self, unit, order).then_some(Remedy::Shortcut)
            }
            Status::Promised { .. } if self.halts() => Some(Remedy::KeepWay(Displaces::Anybody)),
            Status::Promised { .. } => Some(Remedy::Mend),
            Status::GivingWay { until } if until > self.view.turns_played() => Some(Remedy::Stand),
            Status::Obstructed if self.halts() => Some(Remedy::KeepWay(Displaces::Unpromised)),
            Status::Blocked(Cause::Traffic) if !is_spoilt && !changes.serves_queue => None,
            Status::Blocked(_) | Status::Obstructed | Status::GivingWay { .. } => {
                Some(Remedy::Retry)
            }
        }
    }

    /// What keeps an order's moves from ending when they are meant to, if anything does.
    pub(super) fn fault(&self, unit: UnitId, order: &Order) -> Option<Cause> {
        let mut walker = Walker::new(self, unit, order);
        walker.obstacles.allies_stand = false;
        walker.checks_reservations = false;
        let at = walker.start.at;
        let is_shut = |way: &[Tile]| {
            walker.router.ground.timetable(&Start::fresh(at), &Nobody, way).arrival.is_none()
        };
        let meets_unit = |tile| {
            !walker.obstacles.is_free(tile)
                || next_to(self.view.map(), tile).any(|near| self.view.has_rival(near))
        };
        match walker.replay(order.schedule.moves_after(self.view.turns_played())) {
            // What follows a lost carrier says nothing about the ground.
            _ if let Some(cause) = self.why_line_cannot_board(unit, order) => Some(cause),
            _ if is_shut(&order.way) => Some(Cause::Discovery),
            Ok(_) => None,
            Err(_) if is_shut(&order.schedule.way(at)) => Some(Cause::Discovery),
            Err(tile) if self.view.rules().fog && !meets_unit(tile) => Some(Cause::Discovery),
            Err(_) => Some(Cause::UnitsInTheWay),
        }
    }

    /// Why a promised line no longer ends aboard its carrier.
    fn why_line_cannot_board(&self, unit: UnitId, order: &Order) -> Option<Cause> {
        order.is_promised().then(|| self.why_not_board(unit, order.end_leg()))?
    }

    /// Whether a unit that this one follows or is to board is not as it was when the order was planned.
    pub fn has_lost_track(&self, unit: UnitId) -> bool {
        let Some(order) = self.order(unit) else { return false };
        order.planned_legs().iter().any(|leg| self.view.target(unit, leg) != leg.target)
            || self.why_line_cannot_board(unit, order).is_some()
    }

    /// The order with each target where the unit that it follows stands now.
    pub(super) fn with_targets_followed(&self, unit: UnitId, order: &Order) -> Order {
        let mut order = order.clone();
        for leg in &mut order.legs {
            leg.target = self.view.target(unit, leg);
        }
        order
    }

    /// How many steps of a promised line hold if no rival moves. `None` if all do.
    pub fn steps_before_rival(&self, unit: UnitId) -> Option<usize> {
        let order = self.order(unit).filter(|it| it.is_promised() && it.avoids != Avoids::All)?;
        let strict = Order { avoids: Avoids::All, ..order.clone() };
        let mut walker = Walker::new(self, unit, &strict);
        walker.checks_reservations = false;
        let moves = order.schedule.moves_after(self.view.turns_played());
        let mut walk = walker.follow(moves.clone().map(|step| step.to));
        let mut at = walker.start.at;
        let mut steps = 0;
        for step in moves {
            if walk.next().is_none_or(|next| next.time != step.ends) {
                return Some(steps);
            }
            steps += usize::from(step.to != at);
            at = step.to;
        }
        let ends_on_rival = walker.end_site(at).presence != Presence::Free;
        ends_on_rival.then_some(steps.saturating_sub(1))
    }
}
