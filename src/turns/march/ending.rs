//! The end of a turn: points come back, orders are reviewed, and flags are taken.

use rustc_hash::FxHashSet;

use super::{March, initiative};
use crate::{
    rules::Points,
    state::{Cause, Mover, Order, TeamId, UnitId},
    turns::{command::Event, commit::by_alliance},
};

impl March<'_> {
    pub(super) fn end_turn(&mut self) {
        self.state.position.turns_played += 1;
        let is_worn = |mover: &Mover| mover.spent > Points::ZERO || mover.stunned > 0;
        let worn =
            self.state.movers().filter(|(_, mover)| self.plays(mover.team) && is_worn(mover));
        for id in worn.map(|(id, _)| id).collect::<Vec<_>>() {
            self.state.update(id, |it| {
                (it.spent, it.stunned) = (Points::ZERO, it.stunned.saturating_sub(1))
            });
        }
        let (playing, resting): (Vec<_>, Vec<_>) =
            self.state.ordered().into_iter().partition(|&id| self.plays(self.team(id)));
        for id in resting {
            self.state.update(id, |mover| mover.order.iter_mut().for_each(Order::postpone));
        }
        let side = self.side;
        self.state.age_marches(|team| side.is_none_or(|side| side == team));
        self.review_everybody();
        self.gather(playing);
        self.take_flags();
        self.order_explorers();
        self.events.push(Event::TurnEnded { turn: self.state.position.turns_played });
        self.events.extend(self.state.is_over().then_some(Event::GameOver));
    }

    pub(super) fn review_everybody(&mut self) {
        let ordered = self.state.ordered().into_iter().map(|id| (id, id));
        for (alliance, units) in by_alliance(self.state, ordered) {
            let out_of_step = self.out_of_step(alliance, units).into_iter();
            let orders = out_of_step.filter_map(|id| Some((id, self.order(id)?.clone()))).collect();
            self.replan(alliance, |planner, changes| {
                planner.admit(orders);
                planner.review_all(changes);
            });
        }
    }

    /// After one team's turn, the schedules of its allies are a turn behind, and must be admitted
    /// again. So must those of its own units that only waited, and last, or two allies could each
    /// wait for the other for ever.
    fn out_of_step(&self, alliance: TeamId, units: Vec<UnitId>) -> Vec<UnitId> {
        let (mut playing, resting): (Vec<_>, Vec<_>) =
            units.into_iter().partition(|&id| self.plays(self.team(id)));
        if resting.is_empty() || self.side.is_none_or(|side| self.state.alliance(side) != alliance)
        {
            return Vec::new();
        }
        let advanced = |event: &Event| match *event {
            Event::Stepped { unit, .. } | Event::Paid { unit, .. } => Some(unit),
            _ => None,
        };
        let advanced: FxHashSet<_> = self.events.iter().filter_map(advanced).collect();
        playing.retain(|id| !advanced.contains(id));
        [resting, playing].concat()
    }

    /// Ends the orders of units that have come as near as they can to a tile that a friend holds.
    fn gather(&mut self, mut units: Vec<UnitId>) {
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, units.len()) != count {
            units.retain(|&unit| {
                let Some(order) = self.order(unit) else {
                    return true;
                };
                let Some(friends) = self.planner(unit).gathered(unit) else {
                    return true;
                };
                let at = self.state.mover(unit).unit.at;
                let destination = order.destination();
                if order.legs.len() > 1 {
                    self.replan(self.team(unit), |planner, _| planner.skip_waypoint(unit));
                } else if friends == 1 {
                    self.end_order(unit, Event::Arrived { unit, at });
                } else {
                    let cause = Cause::DestinationTaken;
                    self.end_order(unit, Event::Dropped { unit, destination, cause });
                }
                false
            });
        }
    }

    /// Gives each free flag to the first of the units on it to have moved.
    fn take_flags(&mut self) {
        let state = &mut *self.state;
        let side = self.side;
        for index in 0..state.position.flags.len() {
            let flag = &state.position.flags[index];
            let turn = state.position.turns_played;
            let on_it = state.crowd.at(flag.at).iter().filter(|&&id| {
                flag.taken.is_none() && side.is_none_or(|side| side == state.mover(id).team)
            });
            if let Some(&unit) = on_it.min_by_key(|&&id| initiative(state, id)) {
                self.events.push(Event::FlagTaken { unit, at: flag.at });
                state.position.flags[index].taken =
                    Some((state.mover(unit).unit.team.clone(), turn));
            }
        }
    }
}
