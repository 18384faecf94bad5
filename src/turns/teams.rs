//! The teams, who plays them, and their alliances.

use std::collections::BTreeSet;

use super::{command::Event, game::Game, sightings};
use crate::{
    rules::Refusal,
    state::{Sighting, Team, TeamId, UnitId},
};

impl Game {
    /// The teams that have units, in order of first appearance.
    pub fn teams(&self) -> impl Iterator<Item = &str> {
        self.all_teams().iter().filter(|team| !team.units.is_empty()).map(|team| &*team.name)
    }

    /// Every team, also those that have no units, or in a view none in sight.
    pub fn team_names(&self) -> impl Iterator<Item = &str> {
        self.all_teams().iter().map(|team| &*team.name)
    }

    /// Whether the computer plays the named team.
    pub fn is_computer_team(&self, name: &str) -> bool {
        self.state.find_team(name).is_some_and(|team| self.state.teams[team.0].computer)
    }

    /// Every team by id, including those that have lost all their units.
    pub(crate) fn all_teams(&self) -> &[Team] {
        &self.state.teams
    }

    /// Looks up a team by name, whether or not it has units.
    pub(crate) fn team_named(&self, name: &str) -> Result<TeamId, Refusal> {
        self.state.find_team(name).ok_or_else(|| {
            Refusal::unknown_name("team", name, self.all_teams().iter().map(|it| &*it.name))
        })
    }

    /// Founds a team that has no unit yet, so that it can have a turn, allies or extra costs.
    pub fn add_team(&mut self, name: &str) -> Result<(), Refusal> {
        if name.trim().is_empty() {
            return Err(Refusal::EmptyName);
        }
        if self.state.find_team(name).is_none() {
            self.state.team_called(name);
            self.state.look(&[], &[]);
            self.history.forget();
        }
        Ok(())
    }

    /// Whether a unit is of the named team.
    #[cfg(feature = "plugins")]
    pub(crate) fn is_of(&self, id: UnitId, team: &str) -> bool {
        self.state.get(id).is_some_and(|mover| Some(mover.team) == self.state.find_team(team))
    }

    /// Whether the computer plays this unit's team.
    pub fn is_computer(&self, id: UnitId) -> bool {
        self.state.get(id).is_some_and(|mover| self.state.teams[mover.team.0].computer)
    }

    /// Hands a team that has units to the computer, or takes it back. The computer's teams make
    /// for the flags.
    pub fn set_computer(&mut self, team: &str, computer: bool) -> Result<(), Refusal> {
        let found =
            self.state.find_team(team).filter(|id| !self.state.teams[id.0].units.is_empty());
        let id = found.ok_or_else(|| Refusal::unknown_name("team", team, self.teams()))?;
        self.hand_over(id, computer);
        Ok(())
    }

    pub(crate) fn hand_over(&mut self, team: TeamId, computer: bool) {
        self.state.teams[team.0].computer = computer;
    }

    /// Makes these teams allies of each other and of nobody else, and plans every order again.
    ///
    /// Allies are planned as one team, and exert no zones on each other. In fog they share their
    /// maps and their sight. They still win apart. Name one team alone to take it out of its alliance.
    pub fn set_alliance(&mut self, teams: &[&str]) -> Result<Vec<Event>, Refusal> {
        let members = teams.iter().map(|team| self.team_named(team)).collect::<Result<_, _>>()?;
        let mut allied = self.copy();
        let sighted = allied.ally(members);
        allied.state.check_room_for_all()?;
        *self = allied;
        self.history.forget();
        let mut events = sightings::report(&self.state, sighted);
        events.extend(self.plan_again(self.state.ordered()));
        Ok(events)
    }

    pub(crate) fn ally(&mut self, members: BTreeSet<TeamId>) -> Vec<(TeamId, Sighting)> {
        self.state.ally(&members);
        self.share_maps();
        let sightings = self.state.look_round();
        if self.rules().fog {
            self.clone().pass_rivals_on(&mut self.state);
        }
        sightings
    }

    /// Whether two units are of one team or alliance.
    pub fn are_allied(&self, a: UnitId, b: UnitId) -> bool {
        let alliance = |id| Some(self.state.teams[self.state.get(id)?.team.0].alliance);
        alliance(a).is_some() && alliance(a) == alliance(b)
    }
}
