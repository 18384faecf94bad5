//! Next Turn and Move now: they play the schedules. Nothing is planned for a unit that no rival has disturbed.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    command::Event,
    orders::{Blame, replan, set_order},
    sightings::{self, changes_seen},
};
use crate::{
    planning::{Ahead, Draft, View, give_orders},
    rules::{Points, Tile},
    state::{Cause, Duty, Mover, Order, State, TeamId, UnitId},
};

mod steps;

struct March<'a> {
    state: &'a mut State,
    /// The only team that moves, if not all do.
    side: Option<TeamId>,
    /// False to make only the steps, and leave the units the rest of their points.
    ends_turn: bool,
    events: Vec<Event>,
    /// The units that have had their move.
    done: BTreeSet<UnitId>,
    /// How many units have changed tile in this turn: in all, and by team.
    moved: usize,
    moved_by_team: Vec<usize>,
    /// In fog: how many changes each team had seen before.
    seen_before: Vec<usize>,
    /// How many changes its team had seen when a unit's order was last reviewed.
    reviewed: FxHashMap<UnitId, usize>,
    /// In fog: what a unit has seen past others, until its move is over.
    glimpsed: FxHashMap<UnitId, Vec<Tile>>,
}

/// For one `side`, or for all.
pub(super) fn play_turn(state: &mut State, side: Option<TeamId>) -> Vec<Event> {
    let mut march = March::new(state, side, true);
    march.order_computer_teams();
    march.move_everybody();
    march.end_turn();
    march.events
}

pub(super) fn move_now(state: &mut State, unit: UnitId) -> Vec<Event> {
    let team = state.mover(unit).team;
    let mut march = March::new(state, Some(team), false);
    march.move_after_leaders(unit);
    let ends = |event: &Event| match *event {
        Event::Stepped { from, to, .. } => Some([from, to]),
        _ => None,
    };
    let tiles: Vec<_> = march.events.iter().filter_map(ends).flatten().collect();
    let near = Some(&*tiles).filter(|_| !march.state.rules.fog);
    for team in march.state.team_ids() {
        if march.changes(team) > 0 {
            let events = replan(march.state, team, Blame::Rivals, |draft| draft.review_near(near));
            march.events.extend(events);
        }
    }
    march.keep_track();
    march.events
}

/// The fastest moves first, and equals in the order that they were added.
fn initiative(state: &State, id: UnitId) -> impl Ord + use<> {
    (Reverse(state.mover(id).unit.speed), id)
}

impl<'a> March<'a> {
    fn new(state: &'a mut State, side: Option<TeamId>, ends_turn: bool) -> Self {
        let (moved_by_team, seen_before) = (vec![0; state.teams.len()], changes_seen(state));
        let (events, done, moved, reviewed, glimpsed) = Default::default();
        Self {
            state,
            side,
            ends_turn,
            events,
            done,
            moved,
            moved_by_team,
            seen_before,
            reviewed,
            glimpsed,
        }
    }

    fn plays(&self, team: TeamId) -> bool {
        self.side.is_none_or(|side| side == team)
    }

    fn order_computer_teams(&mut self) {
        for team in self.state.team_ids() {
            if !(self.state.teams[team.0].computer && self.plays(team)) {
                continue;
            }
            for (unit, order) in give_orders(View::new(self.state, team)).into_changes() {
                let is_cleared = order.is_none();
                let event = set_order(self.state, unit, order, Cause::Traffic);
                self.events.extend(event.filter(|_| !is_cleared));
            }
        }
    }

    fn move_everybody(&mut self) {
        // An idle unit of the computer's may be told to make way while the turn is played.
        loop {
            let ordered = self.state.teams.iter().flat_map(|team| &team.ordered).copied();
            let mut queue: Vec<_> = ordered
                .filter(|&id| !self.done.contains(&id) && self.plays(self.team(id)))
                .collect();
            if queue.is_empty() {
                return;
            }
            queue.sort_by_key(|&id| initiative(self.state, id));
            queue.into_iter().for_each(|id| self.move_after_leaders(id));
        }
    }

    fn team(&self, id: UnitId) -> TeamId {
        self.state.mover(id).team
    }

    fn draft(&self, id: UnitId) -> Draft<'_> {
        Draft::new(View::new(self.state, self.team(id)))
    }

    /// How often a team has seen another's unit move, or in fog anything change.
    fn changes(&self, team: TeamId) -> usize {
        let in_fog = self.state.knowledge(team).map(|it| it.changes - self.seen_before[team.0]);
        in_fog.unwrap_or(self.moved - self.moved_by_team[team.0])
    }

    fn replan(&mut self, id: UnitId, plan: impl FnOnce(&mut Draft)) {
        let events = replan(self.state, self.state.mover(id).team, Blame::RivalsFor(id), plan);
        self.events.extend(events);
    }

    fn move_after_leaders(&mut self, first: UnitId) {
        let turn = self.state.position.turns_played + 1;
        let (mut chain, mut in_chain) = (Vec::new(), FxHashSet::default());
        while !self.done.contains(&first) {
            if chain.is_empty() {
                (chain, in_chain) = (vec![first], FxHashSet::from_iter([first]));
            }
            let (id, changes) = (chain[chain.len() - 1], self.changes(self.team(first)));
            let is_stale = self.reviewed.insert(id, changes).unwrap_or(0) != changes;
            if is_stale || self.draft(id).has_lost_track(id) {
                let before = self.state.mover(id).order.clone();
                self.replan(id, |draft| draft.review(id, Ahead::TwoTurns));
                // Its new plan may have changed who follows whom.
                if self.state.mover(id).order != before {
                    chain.clear();
                    continue;
                }
            }
            let movers = match self.draft(id).leaders(id, turn).first() {
                Some(&leader) if in_chain.insert(leader) => {
                    chain.push(leader);
                    continue;
                }
                // Each of a ring takes the next one's tile, so they go as one.
                Some(leader) => {
                    chain.split_off(chain.iter().position(|id| id == leader).unwrap_or(0))
                }
                None => chain.split_off(chain.len() - 1),
            };
            if !self.make_moves(&movers) || self.changes(self.team(first)) != changes {
                chain.clear();
            }
        }
    }

    /// Moves a unit, or a ring of them. False if something was seen that calls for a review first.
    fn make_moves(&mut self, movers: &[UnitId]) -> bool {
        // No unit of a ring can stop on the way, so they look along all of it first.
        let is_ring = movers.len() > 1;
        if is_ring && movers.iter().any(|&id| self.look_ahead(id, true)) {
            return false;
        }
        let spent: Option<Vec<_>> = movers.iter().map(|&id| self.make_move(id, !is_ring)).collect();
        let Some(spent) = spent else { return false };
        for (&id, spent) in movers.iter().zip(spent) {
            if self.glimpsed.remove(&id).is_some() || is_ring {
                self.look(id);
            }
            self.finish(id, spent);
        }
        true
    }

    /// Ends an order that is done, or that has run into an obstacle under `Halt`.
    fn finish(&mut self, unit: UnitId, spent: Points) {
        if self.draft(unit).has_lost_track(unit) {
            self.replan(unit, |draft| draft.keep_track(unit));
        }
        let mover = self.state.mover(unit);
        let Some(order) = &mover.order else { return };
        if order.is_promised() && order.schedule.is_empty() {
            self.end_order(unit, Event::Arrived { unit, at: mover.unit.at });
        } else if let Some(cause) = self.draft(unit).halted_by(unit, spent < mover.unit.speed) {
            self.end_order(unit, Event::Dropped { unit, destination: order.destination, cause });
        }
    }

    fn end_order(&mut self, unit: UnitId, event: Event) {
        self.state.update(unit, |mover| (mover.order, mover.pauses) = (None, Vec::new()));
        self.events.extend((self.state.mover(unit).duty != Some(Duty::Explore)).then_some(event));
    }

    fn end_turn(&mut self) {
        self.state.position.turns_played += 1;
        let is_worn = |mover: &Mover| mover.spent > Points::ZERO || mover.stunned > 0;
        let worn =
            self.state.movers().filter(|(_, mover)| self.plays(mover.team) && is_worn(mover));
        for id in worn.map(|(id, _)| id).collect::<Vec<_>>() {
            self.state.update(id, |it| {
                (it.spent, it.stunned) = (Points::ZERO, it.stunned.saturating_sub(1))
            });
        }
        let resting = self.state.team_ids().filter(|&team| !self.plays(team));
        for id in
            resting.flat_map(|team| self.state.teams[team.0].ordered.clone()).collect::<Vec<_>>()
        {
            self.state.update(id, |mover| mover.order.iter_mut().for_each(Order::postpone));
        }
        for team in self.state.team_ids() {
            let intervened = self.changes(team) > 0;
            let is_promised = |&id: &UnitId| self.order(id).is_some_and(Order::is_promised);
            let (promised, others): (Vec<_>, Vec<_>) =
                self.state.teams[team.0].ordered.iter().copied().partition(is_promised);
            for id in promised.into_iter().filter(|_| intervened) {
                self.replan(id, |draft| draft.review(id, Ahead::ToTheEnd));
            }
            if self.plays(team) {
                others.iter().for_each(|&id| self.replan(id, |draft| draft.retry(id, intervened)));
                self.gather(others);
            } else if intervened {
                others
                    .iter()
                    .for_each(|&id| self.replan(id, |draft| draft.review(id, Ahead::ToTheEnd)));
            }
        }
        self.keep_track();
        for team in self
            .state
            .team_ids()
            .filter(|&team| self.state.rules.fog && self.plays(team))
            .collect::<Vec<_>>()
        {
            self.events.extend(sightings::explore(self.state, team));
        }
        self.take_flags();
        self.events.push(Event::TurnEnded { turn: self.state.position.turns_played });
        self.events.extend(self.state.position.is_over().then_some(Event::GameOver));
    }

    /// Plans again the orders that follow a friend who has moved.
    fn keep_track(&mut self) {
        let ordered = self.state.teams.iter().flat_map(|team| &team.ordered).copied();
        for id in ordered.filter(|&id| self.draft(id).has_lost_track(id)).collect::<Vec<_>>() {
            self.replan(id, |draft| draft.keep_track(id));
        }
    }

    fn order(&self, id: UnitId) -> Option<&Order> {
        self.state.mover(id).order.as_ref()
    }

    /// Ends the orders of units that have come as near as they can to a tile that a friend holds.
    fn gather(&mut self, mut blocked: Vec<UnitId>) {
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, blocked.len()) != count {
            blocked.retain(|&unit| {
                let (Some(order), Some(friends)) =
                    (self.order(unit), self.draft(unit).gathered(unit))
                else {
                    return true;
                };
                let (at, destination) = (self.state.mover(unit).unit.at, order.destination);
                if !order.waypoints.is_empty() {
                    self.replan(unit, |draft| draft.skip_waypoint(unit));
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
        let (state, side) = (&mut *self.state, self.side);
        for index in 0..state.position.flags.len() {
            let (flag, turn) = (&state.position.flags[index], state.position.turns_played);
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
