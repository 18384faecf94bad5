//! Who may pass, stop on and hinder whom, and the exceptions that a game makes to the rules for that.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, Game};
use crate::{
    rules::{Refusal, folded},
    state::{Meeting, MeetingRule, Room, State, Unit, UnitId},
};

const MOST_MEETING_RULES: usize = 255;

impl Game {
    /// What a moving unit may do about another. `None` if either is gone, or in fog if the mover's
    /// team does not see the other.
    pub fn meeting(&self, mover: UnitId, other: UnitId) -> Option<Meeting> {
        let team = self.state.get(mover)?.team;
        let met = self.unit(other).filter(|_| self.state.sees(team, other))?;
        Some(self.state.meeting(self.unit(mover)?, met, self.are_allied(mover, other)))
    }

    /// The exceptions to the rules: see [`Command::SetMeetings`](crate::Command::SetMeetings).
    pub fn meetings(&self) -> &[MeetingRule] {
        &self.state.position.meetings
    }

    pub(super) fn set_meetings(
        &mut self,
        meetings: Vec<MeetingRule>,
    ) -> Result<Vec<Event>, Refusal> {
        if meetings == self.meetings() {
            return Ok(Vec::new());
        }
        let mut trial = Self::of(self.state.clone());
        trial.put_meetings(meetings)?;
        // The saves of earlier releases may have meetings with names that are no longer known.
        let old: FxHashSet<_> = self.meetings().iter().flat_map(MeetingRule::names).collect();
        let names = trial.meetings().iter().flat_map(MeetingRule::names);
        names
            .filter(|name| !old.contains(name))
            .try_for_each(|name| self.check_team_or_layer(name))?;
        trial.state.check_room_for_all()?;
        self.hold_back(self.state.ordered(), |state| {
            state.position.meetings = trial.state.position.meetings
        })
    }

    /// Sets the exceptions of a game that has no units yet.
    pub(crate) fn put_meetings(&mut self, meetings: Vec<MeetingRule>) -> Result<(), Refusal> {
        if meetings.len() > MOST_MEETING_RULES {
            return Err(Refusal::TooMany("meetings", "255"));
        }
        meetings.iter().try_for_each(MeetingRule::check)?;
        self.state.position.meetings = meetings.into();
        Ok(())
    }

    /// Refuses a name that is neither a team's nor a layer's.
    pub(crate) fn check_team_or_layer(&self, name: &str) -> Result<(), Refusal> {
        let layers = self.state.layer_names();
        if self.state.find_team(name).is_some() || layers.contains(&*folded(name)) {
            return Ok(());
        }
        let teams = self.all_teams().iter().map(|team| &*team.name);
        Err(Refusal::unknown_name("team or layer", name, teams.chain(layers)))
    }

    /// Names a layer that no unit has yet, so that a meeting can be about it.
    pub fn add_layer(&mut self, name: &str) -> Result<(), Refusal> {
        if name.trim().is_empty() {
            return Err(Refusal::EmptyName);
        }
        self.state.layer_called(name);
        Ok(())
    }

    pub(crate) fn layer_names(&self) -> BTreeSet<&str> {
        self.state.layer_names()
    }
}

impl State {
    /// Whether there is room for these units, once all that are `leaving` have left their tiles. Two
    /// may share a tile if either may stop on the other.
    pub(super) fn check_room<'a>(
        &'a self,
        units: impl Iterator<Item = &'a Unit>,
        leaving: &FxHashSet<UnitId>,
    ) -> Result<(), Refusal> {
        let may_share = |a: &Unit, b: &Unit| {
            let are_allied = self.are_friends(a, b);
            self.meeting(a, b, are_allied).stop || self.meeting(b, a, are_allied).stop
        };
        // Where friends stack and no exception tells them apart, one of a stack stands for the rest.
        let is_uniform = self.rules.among_friends().stop && self.position.meetings.is_empty();
        let most = if is_uniform { 1 } else { usize::MAX };
        let mut placed = FxHashMap::<_, Vec<_>>::default();
        for unit in units {
            let staying = self.crowd.at(unit.at).iter().filter(|other| !leaving.contains(other));
            let earlier = placed.entry(unit.at).or_default();
            let others = staying.map(|&id| &self.mover(id).unit).chain(earlier.iter().copied());
            if let Some(other) = others.take(most).find(|other| !may_share(unit, other)) {
                let [name, other] = [unit, other].map(|unit| unit.name().to_owned());
                return Err(Refusal::Occupied { unit: name, other, at: unit.at });
            }
            earlier.push(unit);
        }
        Ok(())
    }

    /// Whether every unit may be where it is, after a change to the rules or the alliances.
    pub(super) fn check_room_for_all(&self) -> Result<(), Refusal> {
        for (_, mover) in self.movers() {
            let Some(carrier) = mover.aboard.map(|id| &self.mover(id).unit) else { continue };
            if self.room(carrier, 0, &mover.unit) == Room::Unfit {
                return Err(cannot_carry(carrier, &mover.unit));
            }
        }
        let standing = self.movers().filter(|(_, mover)| mover.aboard.is_none());
        self.check_room(
            standing.map(|(_, mover)| &mover.unit),
            &self.movers().map(|(id, _)| id).collect(),
        )
    }
}

pub(super) fn cannot_carry(carrier: &Unit, cargo: &Unit) -> Refusal {
    Refusal::CannotCarry { carrier: carrier.name().to_owned(), cargo: cargo.name().to_owned() }
}
