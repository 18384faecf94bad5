//! The game and its events as one team knows them.

use std::{collections::BTreeMap, sync::Arc};

use super::{command::Event, commit::replan, game::Game};
use crate::{
    planning::{Changes, Opened},
    rules::{Refusal, Rules, Tile},
    state::{Knowledge, Mover, Sight, State, TeamId, Unit, UnitId},
};

impl Game {
    /// The game as a team knows it, to draw or to hand to an AI. Without fog it is a plain copy.
    ///
    /// In fog it has the map as the team remembers it, with the tile type `Unknown` for the rest,
    /// and of its rivals only the units in sight, without their orders. It is itself free of fog
    /// and of history, but [`Self::is_in_sight`] still tells what the team saw when it was made.
    /// The team's previews and reach are the same in it as in the whole game.
    pub fn view(&self, team: &str) -> Result<Self, Refusal> {
        if let Some(whole) = &self.whole {
            return whole.view(team);
        }
        Ok(self.known_to(self.team_named(team)?))
    }

    pub(super) fn known_to(&self, team: TeamId) -> Self {
        let Some(knowledge) = self.state.knowledge(team) else { return self.copy() };
        let mut state =
            self.state.emptied(knowledge.map.clone(), Rules { fog: false, ..*self.rules() });
        (state.tables, state.position.next_id) = (knowledge.tables.clone(), 0);
        let is_ally = |other| self.state.alliance(other) == self.state.alliance(team);
        state.position.extra_costs.retain(|&other, _| is_ally(other));
        state.crowd.set_remembered(knowledge.crowd.remembered());
        for (&(witness, rival), &turns) in &self.state.position.marching {
            if witness == self.state.witness(team) {
                state.position.marching.insert((None, rival), turns);
            }
        }
        for &id in knowledge.seen.keys() {
            let mover = self.state.mover(id);
            let outside =
                || Mover::new(mover.unit.clone(), mover.movement, mover.team, mover.layer);
            state.put(id, Some(if is_ally(mover.team) { mover.clone() } else { outside() }));
        }
        let sight = Sight { team, tiles: knowledge.tiles_in_sight().collect() };
        Self { sight: Some(Arc::new(sight)), ..Self::of(state) }
    }

    /// In fog: the rivals that a team has lost sight of, as it last saw them. It plans as if they stood
    /// there still, until it sees that tile or that unit again. A view knows only its own team's.
    pub fn remembered_units(&self, team: &str) -> Result<Vec<(UnitId, &Unit)>, Refusal> {
        let game = self.whole();
        let team = game.team_named(team)?;
        let is_own = |sight: &Sight| game.state.alliance(sight.team) == game.state.alliance(team);
        let crowd = match game.state.knowledge(team) {
            Some(knowledge) => &knowledge.crowd,
            None if game.sight().is_none_or(is_own) => &game.state.crowd,
            None => return Ok(Vec::new()),
        };
        Ok(crowd.remembered().iter().map(|(&id, seen)| (id, &seen.unit)).collect())
    }

    /// Whether a team sees a tile now. Without fog, every team sees the whole map.
    pub fn is_in_sight(&self, team: &str, tile: Tile) -> bool {
        let game = self.whole();
        let Some(team) = game.state.find_team(team) else { return false };
        match (game.state.knowledge(team), &game.sight) {
            (Some(knowledge), _) => knowledge.is_in_sight(tile),
            (None, Some(sight)) => {
                game.state.alliance(team) == game.state.alliance(sight.team)
                    && sight.tiles.contains(&tile)
            }
            (None, None) => game.map().grid().contains(tile),
        }
    }

    /// Those of the `events` of the last command that a team knows of. Without fog that is all.
    ///
    /// In fog it hears of its own units, of the steps of others that it saw both ends of, and of
    /// every flag that is taken.
    pub fn events_seen_by(&self, team: &str, events: &[Event]) -> Result<Vec<Event>, Refusal> {
        if let Some(whole) = &self.whole {
            return whole.events_seen_by(team, events);
        }
        let team = self.team_named(team)?;
        if !self.rules().fog {
            return Ok(events.to_vec());
        }
        let name = &*self.state.teams[team.0].name;
        let comes_or_goes = |event: &Event| match event {
            Event::Sighted { unit, by, .. } if by == name => Some((*unit, true)),
            Event::LostFromSight { unit, by } if by == name => Some((*unit, false)),
            _ => None,
        };
        // A unit was out of sight before its first `Sighted`, and in sight before its first
        // `LostFromSight`.
        let first = events.iter().rev().filter_map(comes_or_goes).map(|(id, comes)| (id, !comes));
        let mut is_seen = BTreeMap::new();
        is_seen.extend(first);
        let is_known = |event: &&Event| {
            is_seen.extend(comes_or_goes(event));
            let Some(unit) = event.unit() else { return true };
            match event {
                Event::Sighted { .. } | Event::LostFromSight { .. } => {
                    comes_or_goes(event).is_some()
                }
                Event::FlagTaken { .. } => true,
                Event::LostWithCarrier { team, .. } => team == name,
                Event::Stepped { .. } => {
                    *is_seen.get(&unit).unwrap_or(&self.state.sees(team, unit))
                }
                Event::Placed { .. } => !is_seen.contains_key(&unit) && self.state.sees(team, unit),
                _ => self.state.get(unit).is_some_and(|mover| mover.team == team),
            }
        };
        Ok(events.iter().filter(is_known).cloned().collect())
    }

    pub(super) fn forget(&mut self, team: &str, rival: UnitId) -> Result<Vec<Event>, Refusal> {
        let team = self.team_named(team)?;
        let knowledge = self.state.knowledge(team);
        if !knowledge.is_some_and(|it| it.crowd.remembered().contains_key(&rival)) {
            return Ok(Vec::new());
        }
        self.play(|state| {
            state.forget_rival(team, rival);
            let changes = Changes::outside_turn(Opened::Nothing);
            replan(state, team, |planner| planner.review_all(changes))
        })
    }

    #[cfg(feature = "plugins")]
    pub(crate) fn knowledge(&self, team: &str) -> Option<&Knowledge> {
        self.state.knowledge(self.state.find_team(team)?)
    }

    /// Gives the teams of each alliance one map. Where they remember a tile differently, the first
    /// team's memory counts.
    pub(super) fn share_maps(&mut self) {
        for (giver, known) in self.all_knowledge().into_iter().rev() {
            for team in self.state.team_ids() {
                if self.state.alliance(team) == self.state.alliance(giver) {
                    self.state.teach(team, &known.map, &known.explored());
                }
            }
        }
    }

    /// Lets each team remember the rivals that it and its allies do in this game.
    pub(super) fn pass_rivals_on(&self, state: &mut State) {
        let known = self.all_knowledge();
        for team in state.team_ids().take(known.len()) {
            let allies = known.iter().filter(|it| state.alliance(it.0) == state.alliance(team));
            let rivals = allies.rev().flat_map(|(_, it)| it.crowd.remembered().iter());
            let on_map = rivals.filter(|(_, seen)| state.map.grid().contains(seen.unit.at));
            let remembered = on_map.map(|(&id, seen)| (id, seen.clone())).collect();
            state.remind(team, &Arc::new(remembered));
        }
    }

    fn all_knowledge(&self) -> Vec<(TeamId, Arc<Knowledge>)> {
        let known = |team: TeamId| Some((team, self.state.teams[team.0].knowledge.clone()?));
        self.state.team_ids().filter_map(known).collect()
    }

    /// Hands what the teams remember on to a state with another map or other rules.
    pub(super) fn pass_knowledge_on(&self, state: &mut State) {
        if state.map.grid() != self.map().grid() || state.rules.map_known {
            return;
        }
        for team in self.state.team_ids() {
            let Some(known) = self.state.knowledge(team) else { continue };
            // The team keeps its own memory of each tile, unless the tile types have changed.
            let is_alike = state.map.terrain() == self.map().terrain();
            state.teach(
                team,
                &*if is_alike { known.map.clone() } else { state.map.clone() },
                &known.explored(),
            );
        }
    }
}
