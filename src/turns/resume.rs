//! Puts a saved game's units and orders back, and checks that play could have come to that.

use std::sync::Arc;

use super::{
    commit::{by_alliance, give_afresh, replan},
    game::Game,
};
use crate::{
    routing::{Carried, Nobody, Start},
    rules::{Map, Points, Shortfall, Tile},
    state::{
        Aim, Duty, LONGEST_STUN, Marching, Mover, Order, Remembered, Sight, Status, TeamId, UnitId,
    },
};

pub(crate) struct SavedUnit {
    pub id: UnitId,
    pub aboard: Option<UnitId>,
    pub spent: Points,
    pub stunned: u32,
    pub carried: Option<Carried>,
    pub order: Option<SavedOrder>,
    pub duty: Option<Duty>,
    pub looking_since: Option<u64>,
}

pub(crate) struct SavedOrder {
    pub order: Order,
    /// The tile of each move of its schedule. `None` from before there were schedules.
    pub moves: Option<Vec<Tile>>,
}

impl Game {
    /// The same map, teams and flags, for a saved game to put its units on.
    pub(crate) fn without_units(&self) -> Self {
        let mut state = self.state.emptied(Arc::clone(&self.state.map), self.state.rules);
        state.tables = self.state.tables.clone();
        state.position.next_id = 0;
        Self::of(state)
    }

    /// Makes this the id of the next unit to be added. False if it has been passed already.
    pub(crate) fn skip_to_id(&mut self, id: UnitId) -> bool {
        let is_ahead = id.0 >= self.state.position.next_id;
        self.state.position.next_id = self.state.position.next_id.max(id.0);
        is_ahead
    }

    pub(crate) fn next_id(&self) -> UnitId {
        self.state.unused_id()
    }

    /// Whether the points that a unit has carried are toward a step that it can still take.
    pub(crate) fn has_sound_carried_points(&self, id: UnitId) -> bool {
        self.state.mover(id).carried.is_some_and(|carried| self.state.may_carry(id, carried))
    }

    /// Gives a unit that has no order yet the extra costs that it has in another game.
    pub(crate) fn copy_extra_costs(&mut self, id: UnitId, other: &Mover) {
        self.state.update(id, |mover| mover.extra_costs = other.extra_costs.clone());
    }

    /// The same units on the same tiles, with no orders.
    pub(crate) fn without_orders(&self) -> Self {
        let mut game = Self::of(self.state.clone());
        self.movers().for_each(|(id, _)| game.state.update(id, |mover| mover.order = None));
        game
    }

    /// Gives a team that has no units yet its memory of the map.
    pub(crate) fn resume_knowledge(&mut self, team: TeamId, remembered: &Map, tiles: &[Tile]) {
        self.state.teach(team, remembered, tiles);
    }

    /// Gives a team, once all the units are there, its memory of those that are out of sight.
    pub(crate) fn resume_rivals(&mut self, team: TeamId, remembered: &Remembered) {
        self.state.remind(team, remembered);
    }

    pub(crate) fn remembered(&self) -> &Remembered {
        self.state.crowd.remembered()
    }

    /// Gives a saved view its remembered rivals. A view has no fog of its own.
    pub(crate) fn resume_view(&mut self, remembered: &Remembered) {
        self.state.crowd.set_remembered(remembered);
    }

    pub(crate) fn sight(&self) -> Option<&Sight> {
        self.sight.as_deref()
    }

    pub(crate) fn resume_sight(&mut self, sight: Sight) {
        self.sight = Some(Arc::new(sight));
    }

    pub(crate) fn marching(&self) -> &Marching {
        &self.state.position.marching
    }

    pub(crate) fn resume_marching(&mut self, marching: Marching) {
        self.state.position.marching = marching;
    }

    /// Sets the clock and the flags' owners.
    pub(crate) fn resume_flags(&mut self, turns_played: u64, taken: Vec<Option<(String, u64)>>) {
        let state = &mut self.state;
        state.position.turns_played = turns_played;
        for (index, taken) in taken.into_iter().enumerate().take(state.position.flags.len()) {
            state.position.flags[index].taken = taken.map(|(team, turn)| {
                let team = state.team_called(&team);
                (state.teams[team.0].name.clone(), turn)
            });
        }
    }

    /// Restores the units' points and orders. The error names a unit whose state no game could
    /// reach.
    pub(crate) fn resume_units(&mut self, units: Vec<SavedUnit>) -> Result<(), UnitId> {
        let mut scheduled = Vec::new();
        let mut unscheduled = Vec::new();
        for SavedUnit { id, spent, stunned, carried, order, duty, looking_since, .. } in units {
            let is_sound = spent <= self.state.mover(id).unit.speed
                && stunned <= LONGEST_STUN
                && carried.is_none_or(|carried| self.could_have_paid(id, carried))
                && order.as_ref().is_none_or(|saved| self.keeps_to_the_map(id, saved));
            if !is_sound {
                return Err(id);
            }
            self.state.update(id, |it| {
                it.spent = spent;
                it.stunned = stunned;
                it.carried = carried;
                it.duty = duty;
                it.looking_since = looking_since;
            });
            match order {
                Some(SavedOrder { order, moves: Some(moves) }) => {
                    scheduled.push((id, (id, order, moves)))
                }
                Some(SavedOrder { order, moves: None }) => unscheduled.push((id, order)),
                None => {}
            }
        }
        for (alliance, saved) in by_alliance(&self.state, scheduled) {
            let mut restored = Ok(());
            replan(&mut self.state, alliance, |planner| restored = planner.restore(saved));
            restored?;
        }
        give_afresh(&mut self.state, unscheduled);
        Ok(())
    }

    /// Whether carried points are plausible. They may exceed the step's cost or the unit's
    /// earnings, since an edit may have changed either.
    fn could_have_paid(&self, id: UnitId, carried: Carried) -> bool {
        let earned = self.turns_played().saturating_mul(Points::MOST.0);
        let ground = self.state.router(id).ground;
        let price = self
            .map()
            .grid()
            .contains(carried.toward)
            .then(|| ground.price(self.state.mover(id).unit.at, carried.toward));
        let is_carried = self.rules().shortfall == Shortfall::Carry
            && price.flatten().is_some_and(|it| !it.is_turn());
        is_carried && (1..=earned.min(Points::DEAREST_STEP.0)).contains(&carried.paid.0)
    }

    /// Whether the legs are on the map, and the way is one that the unit can walk.
    fn keeps_to_the_map(&self, id: UnitId, SavedOrder { order, moves }: &SavedOrder) -> bool {
        let ground = self.state.router(id).ground;
        let at = self.state.mover(id).unit.at;
        let mut entered = order.way.iter();
        let arrives = order.way.last() == Some(&order.end())
            && order.planned_legs().iter().all(|leg| entered.any(|&tile| tile == leg.end));
        let may_fall_short = moves.is_some() && matches!(order.status, Status::Blocked(_));
        let can_walk =
            || ground.timetable(&Start::fresh(at), &Nobody, &order.way).arrival.is_some();
        order.named_tiles().all(|tile| self.map().grid().contains(tile))
            && order.legs.iter().all(|leg| leg.radius() <= Aim::WIDEST)
            && (order.path().is_some() || can_walk())
            && (arrives || may_fall_short || order.way.is_empty())
    }
}
