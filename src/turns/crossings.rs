//! Crossings as a game asks for them, and the route of a unit that is in one.

use std::collections::BTreeMap;

use super::{Command, Event, Game, Route, meetings::cannot_carry, orders::Instruction};
use crate::{
    planning::{Crossing, Planner, View},
    rules::{Refusal, Tile},
    state::{Leg, Room, UnitId},
    turns::commit::by_alliance,
};

/// A crossing that takes longer than this is not foreseen.
const MOST_TURNS: u64 = 1000;

impl Game {
    /// How carriers of their team could take these units to a tile that they cannot walk to. Give each
    /// crossing with [`Command::Cross`], or preview it with [`Self::preview_order`].
    ///
    /// Units cross together as far as there is room, and those that can walk there are left out. A loaded
    /// carrier among the `units` takes its own passengers. No carrier is taken from an order that it has,
    /// but a unit may join one that is on its way to fetch others.
    ///
    /// ```
    /// # use marchland::*;
    /// # let map = Map::from_rows(Terrain::shipped(), Layout::Square4, Wrap::Off, &["..wwww.."])?;
    /// # let mut game = Game::new(map, Rules::default());
    /// let scout = game.add_unit(Unit::new("Scout", (0, 0)))?;
    /// game.add_unit(Unit::new("Ferry", (3, 0)).with_movement("sail").with_capacity(1, &[]))?;
    /// for crossing in game.crossings(&[scout], Tile::new(7, 0)) {
    ///     game.apply(Command::Cross(crossing))?;
    /// }
    /// assert_eq!(game.turns_to_go(scout), Some(2));
    /// # Ok::<(), Refusal>(())
    /// ```
    pub fn crossings(&self, units: &[UnitId], to: Tile) -> Vec<Crossing> {
        let known = units
            .iter()
            .filter(|&&unit| self.has_carriers() && self.has_unit_and_tiles(unit, [to]));
        let alliances = by_alliance(&self.state, known.map(|&unit| (unit, unit)));
        let find = |(alliance, units): (_, Vec<_>)| {
            Planner::new(View::new(&self.state, alliance)).crossings(&units, to)
        };
        alliances.into_iter().flat_map(find).collect()
    }

    pub(super) fn checked_crossing(&self, crossing: &Crossing) -> Result<Instruction, Refusal> {
        let mut crossing = crossing.clone();
        crossing.passengers.sort_unstable();
        crossing.passengers.dedup();
        let carrier = &self.known(crossing.carrier)?.unit;
        for &id in &crossing.passengers {
            let passenger = &self.known(id)?.unit;
            if self.state.room_aboard(crossing.carrier, 0, id) == Room::Unfit {
                return Err(cannot_carry(carrier, passenger));
            }
        }
        for tile in [crossing.shore, crossing.berth, crossing.landing, crossing.to] {
            self.map().grid().check(tile)?;
        }
        let mut units = [&crossing.passengers[..], &[crossing.carrier]].concat();
        units.sort_unstable();
        Ok(Instruction::Cross(crossing, units))
    }

    pub(super) fn is_crossing(&self, unit: UnitId) -> bool {
        self.state
            .get(unit)
            .and_then(|mover| mover.order.as_ref())
            .is_some_and(|order| order.is_crossing())
    }

    /// For each unit whose order leads aboard a carrier that it is not on, the first such.
    fn next_carriers(&self) -> BTreeMap<UnitId, UnitId> {
        let next = |id| {
            let mover = self.state.mover(id);
            let mut carriers = mover.order.as_ref()?.legs.iter().filter_map(Leg::carrier);
            Some((id, carriers.find(|&carrier| Some(carrier) != mover.aboard)?))
        };
        self.state.ordered().into_iter().filter_map(next).collect()
    }

    /// When a wait ends depends on other units' orders, so the route is read from a copy of the game
    /// that is played on. There the team knows no more than here, and rivals stand still.
    pub(super) fn route_across(&self, unit: UnitId, mut route: Route) -> Route {
        let team = self.state.mover(unit).team;
        let mut trial = Self::of(self.known_to(team).state);
        let state = &mut trial.state;
        state.position.flags.clear();
        state.teams.iter_mut().for_each(|team| team.computer = false);
        for id in state.ordered() {
            if state.alliance(state.mover(id).team) != state.alliance(team) {
                state.update(id, |rival| rival.order = None);
            }
        }

        route.begin_again();
        for turn in 1..=MOST_TURNS {
            let is_stunned = trial.units().any(|(id, _)| trial.stunned(id) > 0);
            let mut left = trial.points_left(unit);
            // The unit, its carrier, the carrier of that, and so on.
            let mut nest: Vec<_> =
                std::iter::successors(Some(unit), |&id| trial.carrier(id)).collect();
            let next_carriers = trial.next_carriers();
            let was_at = trial.state.mover(unit).unit.at;
            let events = trial.apply(Command::NextTurn).unwrap_or_default();
            for event in &events {
                match *event {
                    Event::Stepped { unit: id, from, to, spent } if id == unit => {
                        let price = self.state.router(unit).ground.price_aboard(from, to);
                        left -= spent;
                        nest.truncate(1);
                        route.add_step(
                            to,
                            turn,
                            left,
                            price.filter(|it| !it.is_turn()).unwrap_or(spent),
                        );
                    }
                    Event::Stepped { unit: id, to, .. } if nest.contains(&id) => {
                        while nest.pop_if(|outer| *outer != id).is_some() {}
                        route.add_step(to, turn, left, Default::default());
                    }
                    Event::Boarded { unit: id, .. } if nest.contains(&id) => {
                        while nest.pop_if(|outer| *outer != id).is_some() {}
                        nest.extend(next_carriers.get(&id));
                    }
                    Event::Arrived { unit: id, at } if id == unit => {
                        return route.arriving(at, turn, left, self.map_known_to(unit));
                    }
                    _ => {}
                }
            }
            let has_moved =
                |event: &Event| matches!(event, Event::Stepped { .. } | Event::Paid { .. });
            if trial.destination(unit).is_none()
                || !is_stunned && turn > 1 && !events.iter().any(has_moved)
            {
                break;
            }
            route.add_wait_unless_moved(was_at, turn);
        }
        route.blocked(trial.planner(unit).and_then(|planner| planner.blocked_by(unit)))
    }
}
