//! Next Turn and Go now, which play the schedules. Nothing is planned for a unit that no rival has
//! disturbed.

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
    state::{Duty, Order, State, TeamId, UnitId},
};

mod ending;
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
    /// Whether a unit has stopped for a sighting in the middle of a turn.
    is_interrupted: bool,
}

/// Plays a turn for one `side`, or with `None` for all.
pub(super) fn play_turn(state: &mut State, side: Option<TeamId>) -> Vec<Event> {
    let mut march = March::new(state, side, true);
    march.order_computer_teams();
    march.order_explorers();
    march.move_everybody();
    march.end_turn();
    march.events
}

pub(super) fn move_now(state: &mut State, unit: UnitId) -> Vec<Event> {
    let team = state.mover(unit).team;
    let mut march = March::new(state, None, false);
    march.move_after_leaders(unit);
    march.review_everybody();
    march.events.extend(keep_exploring(march.state, march.state.alliance(team)));
    march.events
}

/// The fastest moves first, and equals in the order that they were added.
pub(super) fn initiative(state: &State, id: UnitId) -> impl Ord + use<> {
    (Reverse(state.mover(id).unit.speed), id)
}

impl<'a> March<'a> {
    fn new(state: &'a mut State, side: Option<TeamId>, ends_turn: bool) -> Self {
        let moved_by_alliance = vec![0; state.teams.len()];
        let seen_before = changes_seen(state);
        let (events, done, moved, vacated, glimpsed) = Default::default();
        Self {
            state,
            side,
            ends_turn,
            events,
            done,
            moved,
            moved_by_alliance,
            vacated,
            seen_before,
            glimpsed,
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
            if queue.is_empty() {
                return;
            }
            queue.sort_by_key(|&id| initiative(self.state, id));
            for id in queue {
                self.passengers(id).into_iter().for_each(|id| self.move_after_leaders(id));
                self.move_after_leaders(id);
            }
        }
    }

    /// The units of this turn's teams with orders to step off a carrier or onto it. They move before it.
    fn passengers(&self, carrier: UnitId) -> Vec<UnitId> {
        let boat = self.state.mover(carrier);
        if boat.unit.capacity == 0 {
            return Vec::new();
        }
        let is_passenger = |&id: &UnitId| {
            let mover = self.state.mover(id);
            let boards = mover.order.as_ref().and_then(Order::carrier);
            self.plays(mover.team) && (mover.aboard == Some(carrier) || boards == Some(carrier))
        };
        let ordered = &self.state.teams[self.state.alliance(boat.team).0].ordered;
        let mut passengers: Vec<_> = ordered.iter().copied().filter(is_passenger).collect();
        passengers
            .sort_by_key(|&id| (self.state.mover(id).aboard.is_none(), initiative(self.state, id)));
        passengers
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
        self.events.extend(replan(self.state, team, |planner| {
            planner.allies_stand = self.side.is_some();
            plan(planner, changes);
        }));
    }

    /// Whether a unit's move needs a tile of an ally whose team does not play this turn.
    fn waits_for_ally(&self, id: UnitId) -> bool {
        let Some(order) = &self.state.mover(id).order else { return false };
        let tiles = order.schedule.tiles_in(self.state.position.turns_played + 1).rev();
        let friends = self.state.rules.among_friends();
        let needed = match (friends.pass, friends.stop) {
            (_, true) => 0,
            (true, false) => 1,
            (false, false) => usize::MAX,
        };
        let tiles = tiles
            .take(needed)
            .filter(|&tile| !self.state.mover(id).carrier_tiles(Some(order)).contains(&Some(tile)));
        let mut holders = tiles.flat_map(|tile| self.state.crowd.at(tile));
        let is_ally = |team| self.state.alliance(team) == self.state.alliance(self.team(id));
        let shares_layer = |other| self.state.mover(other).layer == self.state.mover(id).layer;
        holders.any(|&other| {
            shares_layer(other) && !self.plays(self.team(other)) && is_ally(self.team(other))
        })
    }

    /// Brings a unit's order up to date just before it moves. True if the order changes.
    fn review(&mut self, id: UnitId) -> bool {
        let before = self.state.mover(id).order.clone();
        self.replan(self.team(id), |planner, changes| {
            planner.review(id, Changes { serves_queue: false, ..changes });
        });
        self.state.mover(id).order != before
    }

    fn move_after_leaders(&mut self, first: UnitId) {
        let turn = self.state.position.turns_played + 1;
        let mut chain = Vec::new();
        let mut in_chain = FxHashSet::default();
        // How many changes had been seen when each unit was last reviewed.
        let mut reviewed = FxHashMap::default();
        while !(self.done.contains(&first) || self.is_interrupted) {
            if chain.is_empty() {
                (chain, in_chain) = (vec![first], FxHashSet::from_iter([first]));
            }
            let id = chain[chain.len() - 1];
            let changes = self.changes(self.team(first));
            let is_stale = reviewed.insert(id, changes) != Some(changes);
            // A new plan may change who follows whom.
            if (is_stale || self.planner(id).has_lost_track(id)) && self.review(id) {
                chain.clear();
                continue;
            }
            if self.waits_for_ally(id) {
                self.replan(self.team(id), |planner, _| planner.plan_again(id));
                chain.clear();
                continue;
            }
            let leaders = self.planner(id).leaders(id, turn);
            let movers = match leaders.iter().find(|&&leader| self.plays(self.team(leader))) {
                Some(&leader) if in_chain.insert(leader) => {
                    chain.push(leader);
                    continue;
                }
                // In a ring each unit takes the next one's tile, so they all move at once.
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
        if self.planner(unit).has_lost_track(unit) {
            self.review(unit);
        }
        let mover = self.state.mover(unit);
        let Some(order) = &mover.order else { return };
        if order.is_promised() && order.schedule.is_empty() {
            let at = mover.unit.at;
            // A unit that shared its carrier's tile already boards with no step.
            if let Some(carrier) = self.carrier_on(order, at).filter(|&it| mover.aboard != Some(it))
            {
                self.state.update(unit, |mover| mover.aboard = Some(carrier));
                self.events.push(Event::Boarded { unit, at });
                self.look(unit);
            }
            self.end_order(unit, Event::Arrived { unit, at });
        } else if let Some(cause) = self.planner(unit).halted_by(unit, spent < mover.unit.speed) {
            self.end_order(unit, Event::Dropped { unit, destination: order.destination(), cause });
        }
    }

    /// The carrier that an order leads to, if that stands on this tile. Under `Approach` an order can end short of it.
    fn carrier_on(&self, order: &Order, tile: Tile) -> Option<UnitId> {
        order
            .carrier()
            .filter(|&it| self.state.get(it).is_some_and(|it| it.stands_on() == Some(tile)))
    }

    fn end_order(&mut self, unit: UnitId, event: Event) {
        self.state.update(unit, |mover| {
            mover.order = None;
            mover.looking_since = None;
        });
        self.events.extend((self.state.mover(unit).duty != Some(Duty::Explore)).then_some(event));
    }
}
