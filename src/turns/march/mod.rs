//! Next Turn and Go now, which play the schedules. First the computer and the explorers give their
//! orders. Each order is reviewed before its unit moves and when the turn ends, which plans again only
//! a line that is broken or blocked, or that opened ground could make faster.

use std::{cmp::Reverse, collections::BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    command::Event,
    commit::{replan, vacated},
    sightings::{changes_seen, keep_exploring},
};
use crate::{
    planning::{Changes, Opened, Planner, View},
    rules::{Points, Tile},
    state::{Cause, Duty, Mover, Order, State, Status, TeamId, Unit, UnitId},
};

mod ending;
mod queue;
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
    /// Those of them that wait in a crossing. They keep their points, and go on if the wait ends.
    waiting: BTreeSet<UnitId>,
    /// How many units have changed tile in this turn: in all, and by alliance.
    moved: usize,
    moved_by_alliance: Vec<usize>,
    /// Without fog: the tiles that units have left in this turn, with those units' alliances.
    vacated: FxHashMap<Tile, Vec<TeamId>>,
    /// In fog: how many changes each team had seen before.
    seen_before: Vec<usize>,
    /// In fog: the tiles that a unit sees past the units that it is passing, until its move is
    /// over.
    glimpsed: FxHashMap<UnitId, Vec<Tile>>,
    /// The units that a sighting has stopped, until the delay is reported.
    stopped: FxHashSet<UnitId>,
    /// Whether a unit has stopped for a sighting in the middle of a turn.
    is_interrupted: bool,
}

/// Plays a turn for one `side`, or with `None` for all.
pub(super) fn play_turn(state: &mut State, side: Option<TeamId>) -> Vec<Event> {
    let mut march = March::new(state, side, true);
    march.order_computer_teams();
    march.order_explorers();
    march.move_everybody();
    march.end_glimpses();
    march.end_turn();
    march.report()
}

pub(super) fn move_now(state: &mut State, unit: UnitId) -> Vec<Event> {
    let team = state.mover(unit).team;
    let mut march = March::new(state, None, false);
    march.move_in_turn(unit);
    march.end_glimpses();
    march.review_everybody();
    march.events.extend(keep_exploring(march.state, march.state.alliance(team)));
    march.report()
}

/// The fastest moves first, and equals in the order that they were added.
pub(super) fn initiative(state: &State, id: UnitId) -> impl Ord + use<> {
    (Reverse(state.mover(id).unit.speed), id)
}

impl<'a> March<'a> {
    fn new(state: &'a mut State, side: Option<TeamId>, ends_turn: bool) -> Self {
        let moved_by_alliance = vec![0; state.teams.len()];
        let seen_before = changes_seen(state);
        let (events, done, moved, vacated, glimpsed, stopped) = Default::default();
        Self {
            state,
            side,
            ends_turn,
            events,
            done,
            waiting: BTreeSet::new(),
            moved,
            moved_by_alliance,
            vacated,
            seen_before,
            glimpsed,
            stopped,
            is_interrupted: false,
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
            let first = self.events.len();
            self.events.extend(replan(self.state, team, |planner| planner.play_computer(team)));
            // The computer clearing its own orders is not reported.
            let is_own = |unit| self.state.mover(unit).team == team;
            let is_cleared =
                |it: &mut Event| matches!(*it, Event::Dropped { unit, .. } if is_own(unit));
            self.events.extract_if(first.., is_cleared).for_each(drop);
        }
    }

    /// Gives a target to each explorer that has no line to keep to.
    fn order_explorers(&mut self) {
        for alliance in self.state.alliances() {
            self.events.extend(keep_exploring(self.state, alliance));
        }
    }

    fn move_everybody(&mut self) {
        // An idle unit of the computer's may be told to make way while the turn is played.
        loop {
            let mut queue = self.state.ordered();
            queue.retain(|&id| !self.done.contains(&id) && self.plays(self.team(id)));
            if queue.is_empty() && !self.wake_one() {
                return;
            }
            queue.sort_by_key(|&id| initiative(self.state, id));
            queue.into_iter().for_each(|id| self.move_in_turn(id));
        }
    }

    /// Lets one waiting unit move again, if any has something to do. One goes at a time, since its move
    /// decides whether the others wait on.
    fn wake_one(&mut self) -> bool {
        let turn = self.state.position.turns_played + 1;
        let is_ready = |&id: &UnitId| {
            let has_moves =
                self.order(id).is_some_and(|it| it.schedule.tiles_in(turn).next().is_some());
            has_moves || !self.planner(id).is_kept_waiting(id)
        };
        let Some(unit) = self.waiting.iter().copied().find(is_ready) else { return false };
        self.waiting.remove(&unit);
        self.done.remove(&unit);
        true
    }

    /// The events, with one at most for each unit whose line has changed: that it is late, if it is.
    fn report(self) -> Vec<Event> {
        let mut events = Vec::new();
        let mut places = FxHashMap::default();
        for event in self.events {
            let (Event::Delayed { unit, .. } | Event::Rerouted { unit }) = event else {
                events.push(event);
                continue;
            };
            match places.get(&unit).map(|&place| &mut events[place]) {
                Some(first @ Event::Rerouted { .. }) => *first = event,
                Some(_) => {}
                None => {
                    places.insert(unit, events.len());
                    events.push(event);
                }
            }
        }
        events
    }

    fn order(&self, id: UnitId) -> Option<&Order> {
        self.state.mover(id).order.as_ref()
    }

    fn team(&self, id: UnitId) -> TeamId {
        self.state.mover(id).team
    }

    fn planner(&self, id: UnitId) -> Planner<'_> {
        Planner::new(View::new(self.state, self.team(id)))
    }

    /// How often a team has seen a rival move, or in fog anything change.
    fn changes(&self, team: TeamId) -> usize {
        let in_fog = self.state.knowledge(team).map(|it| it.changes - self.seen_before[team.0]);
        in_fog.unwrap_or(self.moved - self.moved_by_alliance[self.state.alliance(team).0])
    }

    /// Plans for a team and its allies, in the light of what they have seen in this turn.
    fn replan(&mut self, team: TeamId, plan: impl FnOnce(&mut Planner, Changes)) {
        let alliance = self.state.alliance(team);
        let is_vacated =
            |tile| self.vacated.get(&tile).is_some_and(|by| by.iter().any(|&it| it != alliance));
        let any = self.changes(team) > 0;
        let opened = if any { vacated(&self.state.rules, &is_vacated) } else { Opened::Nothing };
        let changes = Changes { any, opened, serves_queue: self.ends_turn };
        let mut events = replan(self.state, team, |planner| {
            planner.allies_stand = self.side.is_some();
            plan(planner, changes);
        });
        for event in &mut events {
            if let Event::Delayed { unit, cause } = event
                && self.stopped.remove(unit)
            {
                *cause = Cause::Sighting;
            }
        }
        self.events.extend(events);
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
        if self.planner(unit).has_lost_track(unit) {
            self.review(unit);
        }
        let mover = self.state.mover(unit);
        let Some(order) = &mover.order else { return };
        if order.is_promised() && order.schedule.is_empty() {
            self.arrive(unit, order.clone());
        } else if let Some(cause) = self.planner(unit).halted_by(unit, spent < mover.unit.speed) {
            self.end_order(unit, Event::Dropped { unit, destination: order.destination(), cause });
        }
    }

    /// Ends the planned legs of a unit's order. Any others begin aboard the carrier, or after a wait.
    fn arrive(&mut self, unit: UnitId, order: Order) {
        let Mover { unit: Unit { at, .. }, aboard, .. } = *self.state.mover(unit);
        // A unit that shared its carrier's tile already boards with no step.
        if let Some((carrier, _)) = order.boards().filter(|&(carrier, _)| aboard != Some(carrier)) {
            self.state.update(unit, |mover| mover.aboard = Some(carrier));
            self.events.push(Event::Boarded { unit, at });
            self.look(unit);
        }
        if order.later_legs().is_empty() {
            return self.end_order(unit, Event::Arrived { unit, at });
        }
        if self.planner(unit).is_kept_waiting(unit) {
            self.done.insert(unit);
            self.waiting.insert(unit);
            return;
        }
        let onward = Order::of(order.later_legs().to_vec());
        self.state.update(unit, |mover| {
            mover.order = Some(Order { status: Status::Blocked(Cause::Aboard), ..onward });
            if order.end_leg().pause {
                mover.spent = mover.unit.speed;
            }
        });
    }

    fn end_order(&mut self, unit: UnitId, event: Event) {
        self.state.update(unit, |mover| {
            mover.order = None;
            mover.looking_since = None;
        });
        self.events.extend((self.state.mover(unit).duty != Some(Duty::Explore)).then_some(event));
    }
}
