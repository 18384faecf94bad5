//! The order in which friends move: each after those whom it follows, and a carrier between those
//! who step on or off and those who wait for it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{March, initiative};
use crate::{
    planning::Changes,
    state::{Order, UnitId},
};

/// Units of which each waits for the next to move.
#[derive(Default)]
struct Chain {
    units: Vec<UnitId>,
    members: FxHashSet<UnitId>,
    /// The members that wait only for a carrier's sake. They could move now.
    obliging: FxHashSet<UnitId>,
}

impl March<'_> {
    /// Moves a unit, and before it any friends who must or should go first.
    pub(super) fn move_in_turn(&mut self, first: UnitId) {
        let mut chain = Chain::default();
        // What each unit had seen, and where it was, when it was last reviewed.
        let mut reviewed = FxHashMap::default();
        // The units that wait for no carrier's sake, since that made a circle.
        let mut impatient = FxHashSet::default();
        while !(self.done.contains(&first) || self.is_interrupted) {
            if chain.units.is_empty() {
                chain = Chain { units: vec![first], ..Chain::default() };
                chain.members.insert(first);
            }
            let id = chain.units[chain.units.len() - 1];
            let changes = self.changes(self.team(first));
            let mover = self.state.mover(id);
            let now = (changes, mover.unit.at, mover.order.as_ref().map(|order| order.legs.len()));
            let is_stale = reviewed.insert(id, now) != Some(now);
            // A new plan may change who follows whom.
            if (is_stale || self.planner(id).has_lost_track(id)) && self.review(id) {
                chain.units.clear();
                continue;
            }
            if self.waits_for_ally(id) {
                self.replan(self.team(id), |planner, _| planner.plan_again(id));
                chain.units.clear();
                continue;
            }
            chain.obliging.remove(&id);
            let mut ahead = self.leader(id);
            if ahead.is_none() && !impatient.contains(&id) {
                ahead = self.passenger_or_carrier_ahead(id);
                chain.obliging.extend(ahead.map(|_| id));
            }
            let from = match ahead {
                Some(ahead) if chain.members.insert(ahead) => {
                    chain.units.push(ahead);
                    continue;
                }
                // In a ring each unit takes the next one's tile, so they all move at once.
                Some(ahead) => chain.units.iter().position(|&id| id == ahead).unwrap_or(0),
                None => chain.units.len() - 1,
            };
            let movers = chain.units.split_off(from);
            movers.iter().for_each(|id| _ = chain.members.remove(id));
            if let Some(&obliging) = movers.iter().find(|id| chain.obliging.contains(id)) {
                impatient.insert(obliging);
                chain.units.clear();
            } else if !self.make_moves(&movers) || self.changes(self.team(first)) != changes {
                chain.units.clear();
            }
        }
    }

    /// A friend whose tile the unit needs.
    fn leader(&self, id: UnitId) -> Option<UnitId> {
        let leaders = self.planner(id).leaders(id, self.state.position.turns_played + 1);
        leaders.into_iter().find(|&leader| self.plays(self.team(leader)))
    }

    /// In Next Turn a carrier lets those go first who step off it or onto it in this turn. Any other
    /// unit that is aboard it or bound for it lets the carrier go first.
    fn passenger_or_carrier_ahead(&self, id: UnitId) -> Option<UnitId> {
        let state = &*self.state;
        if !(self.ends_turn && state.has_carriers()) {
            return None;
        }
        let turn = state.position.turns_played + 1;
        let moves_now = |id: &UnitId| {
            let arrives =
                self.order(*id).is_some_and(|it| it.is_promised() && it.schedule.is_empty());
            self.plays(self.team(*id))
                && !self.done.contains(id)
                && (arrives || self.steps_left(*id).next().is_some())
        };
        let boards_now = |&id: &UnitId| {
            self.order(id)
                .is_some_and(|order| order.due(turn) == Some(turn) && order.boards().is_some())
        };
        if moves_now(&id) {
            let leaving = state
                .all_cargo(id)
                .into_iter()
                .filter(moves_now)
                .min_by_key(|&id| initiative(state, id));
            let boarding = state.boarders(id).iter().copied().filter(moves_now).filter(boards_now);
            let passenger = leaving.or_else(|| boarding.min_by_key(|&id| initiative(state, id)));
            if passenger.is_some() || boards_now(&id) || state.mover(id).aboard.is_some() {
                return passenger;
            }
        }
        let bound_for = self.order(id).and_then(Order::boards).map(|(carrier, _)| carrier);
        let carrier = state.mover(id).aboard.or(bound_for)?;
        let is_friend = |&ship: &UnitId| {
            state
                .get(ship)
                .is_some_and(|it| state.alliance(it.team) == state.alliance(self.team(id)))
        };
        Some(state.outermost(carrier)).filter(is_friend).filter(moves_now)
    }

    /// Whether a unit's move needs a tile of an ally whose team does not play this turn.
    fn waits_for_ally(&self, id: UnitId) -> bool {
        let Some(order) = self.order(id) else { return false };
        let turn = self.state.position.turns_played + 1;
        let friends = self.state.rules.among_friends();
        let stop = self.state.mover(id).stops_on(order, turn).filter(|_| !friends.stop);
        let passed = order.schedule.tiles_in(turn).rev().skip(1).filter(|_| !friends.pass);
        let tiles = stop.into_iter().chain(passed);
        let mut holders = tiles.flat_map(|tile| self.state.crowd.at(tile));
        let is_ally = |team| self.state.alliance(team) == self.state.alliance(self.team(id));
        let shares_layer = |other| self.state.mover(other).layer == self.state.mover(id).layer;
        holders.any(|&other| {
            shares_layer(other) && !self.plays(self.team(other)) && is_ally(self.team(other))
        })
    }

    /// Brings a unit's order up to date just before it moves. True if the order changes.
    pub(super) fn review(&mut self, id: UnitId) -> bool {
        let before = self.order(id).cloned();
        self.replan(self.team(id), |planner, changes| {
            planner.review(id, Changes { serves_queue: false, ..changes });
        });
        self.order(id) != before.as_ref()
    }
}
