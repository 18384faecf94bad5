//! Puts a saved game's units and orders back, and checks that play could have come to that.

use std::sync::Arc;

use super::{game::Game, orders::give_afresh};
use crate::{
    planning::{Draft, OrderRequest, View, Way},
    routing::{Carried, Nobody, Start},
    rules::{Map, Points, Tile},
    state::{Duty, LONGEST_STUN, Mover, Near, Order, Status, TeamId, UnitId},
};

pub(crate) struct SavedUnit {
    pub id: UnitId,
    pub spent: Points,
    pub stunned: u32,
    pub carried: Option<Carried>,
    pub order: Option<SavedOrder>,
    pub pauses: Vec<Tile>,
    pub duty: Option<Duty>,
}

impl SavedUnit {
    fn stands_still(&self) -> bool {
        matches!(&self.order, Some(SavedOrder::Scheduled(_, moves)) if moves.is_empty())
    }
}

pub(crate) enum SavedOrder {
    /// With the tile of each move of its schedule.
    Scheduled(Order, Vec<Tile>),
    /// From before there were schedules. It has a way unless it was blocked.
    Unscheduled { stops: Vec<Tile>, way: Option<Vec<Tile>> },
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

    /// Gives the units what they had, or names one that no game could have come to.
    pub(crate) fn resume_units(&mut self, mut units: Vec<SavedUnit>) -> Result<(), UnitId> {
        for SavedUnit { id, spent, stunned, carried, order, pauses, duty } in &units {
            let is_sound = *spent <= self.state.mover(*id).unit.speed
                && pauses.iter().all(|&tile| self.map().grid().contains(tile))
                && *stunned <= LONGEST_STUN
                && carried.is_none_or(|carried| self.could_have_paid(*id, carried))
                && order.as_ref().is_none_or(|order| self.keeps_to_the_map(*id, order));
            is_sound.then_some(()).ok_or(*id)?;
            self.state.update(*id, |it| {
                (it.spent, it.stunned, it.carried) = (*spent, *stunned, *carried);
                (it.pauses, it.duty) = (pauses.clone(), *duty);
            });
        }
        units.retain(|unit| unit.order.is_some());
        units.sort_by_key(|unit| self.state.mover(unit.id).team);
        let (mut unscheduled, mut restored) = (Vec::new(), Vec::new());
        let team_of = |unit: &SavedUnit| self.state.mover(unit.id).team;
        for team in units.chunk_by(|a, b| team_of(a) == team_of(b)) {
            let mut draft = Draft::new(View::new(&self.state, team_of(&team[0])));
            draft.absent(team.iter().filter(|unit| !unit.stands_still()).map(|unit| unit.id));
            for SavedUnit { id, order, .. } in team {
                match order {
                    Some(SavedOrder::Scheduled(order, moves)) => {
                        draft.restore(*id, order.clone(), moves).then_some(()).ok_or(*id)?;
                    }
                    Some(SavedOrder::Unscheduled { stops, way }) => {
                        let way = way.clone().map_or(Way::Unknown, Way::Fixed);
                        unscheduled
                            .push((*id, OrderRequest { way, ..OrderRequest::new(stops.clone()) }));
                    }
                    None => {}
                }
            }
            restored.extend(draft.into_changes());
        }
        restored
            .into_iter()
            .for_each(|(id, order)| self.state.update(id, |mover| mover.order = order));
        give_afresh(&mut self.state, unscheduled);
        Ok(())
    }

    /// It may be more than the step costs now or the unit has earned, since an edit may have made
    /// the one cheaper and the other slower.
    fn could_have_paid(&self, id: UnitId, carried: Carried) -> bool {
        let earned = self.turns_played().saturating_mul(Points::MOST.0);
        // A diagonal, over two edges, with the unit's extra cost and its team's.
        let dearest_step = Points::MOST.times_root_two() + Points::MOST * 4;
        self.state.may_carry(id, carried)
            && (1..=earned.min(dearest_step.0)).contains(&carried.paid.0)
    }

    /// Whether the stops are on the map, and the way is one that the unit can walk past them all.
    fn keeps_to_the_map(&self, id: UnitId, order: &SavedOrder) -> bool {
        let (stops, way, must_arrive) = match order {
            SavedOrder::Scheduled(order, _) => {
                let is_blocked = matches!(order.status, Status::Blocked(_));
                (order.stops(), &*order.way, !order.way.is_empty() && !is_blocked)
            }
            SavedOrder::Unscheduled { stops, way } => {
                (stops.clone(), way.as_deref().unwrap_or_default(), way.is_some())
            }
        };
        let (ground, at) = (self.state.router(id).ground, self.state.mover(id).unit.at);
        let passes = |passed: usize, tile| {
            passed + usize::from(stops[..stops.len() - 1].get(passed) == Some(tile))
        };
        let arrives = || {
            stops.last() == Some(way.last().unwrap_or(&at))
                && way.iter().fold(0, passes) + 1 == stops.len()
        };
        let is_sound =
            |near: Near| self.map().grid().contains(near.centre) && near.radius <= Near::WIDEST;
        !stops.is_empty()
            && !matches!(order, SavedOrder::Scheduled(order, _) if !order.near.is_none_or(is_sound))
            && stops.iter().all(|&stop| self.map().grid().contains(stop))
            && ground.timetable(&Start::fresh(at), &Nobody, way).arrival.is_some()
            && (!must_arrive || arrives())
    }
}
