//! `Game::apply`, through which every command changes a game.

use super::{
    command::{Command, Event},
    game::Game,
    march,
    orders::{self, Instruction},
};
use crate::{
    rules::Refusal,
    state::{Duty, TeamId, UnitId},
};

impl Game {
    /// What [`Self::add_unit`] and [`Self::remove_unit`] have caused, such as a sighting or a
    /// blocked order. Whatever is not taken here, the next command reports before its own events.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = std::mem::take(&mut self.unreported);
        // A later change may have made an event untrue.
        events.retain(|event| match *event {
            Event::Blocked { unit, .. } => self.blocked_by(unit).is_some(),
            Event::Sighted { .. } | Event::LostFromSight { .. } | Event::LostWithCarrier { .. } => {
                true
            }
            _ => event.unit().is_none_or(|unit| self.unit(unit).is_some()),
        });
        events
    }

    pub(crate) fn unreported(&self) -> &[Event] {
        &self.unreported
    }

    pub(crate) fn set_unreported(&mut self, events: Vec<Event>) {
        self.unreported = events;
    }

    /// Carries out a command and reports what happened, in order.
    pub fn apply(&mut self, command: Command) -> Result<Vec<Event>, Refusal> {
        if matches!(command, Command::Undo | Command::Redo) {
            return self.carry_out(command);
        }
        self.unreported = self.take_events();
        let events = self.carry_out(command)?;
        Ok([std::mem::take(&mut self.unreported), events].concat())
    }

    pub(super) fn carry_out(&mut self, command: Command) -> Result<Vec<Event>, Refusal> {
        let state = &mut self.state;
        let unreported = &mut self.unreported;
        match command {
            Command::NextTurn => self.play_turn(None),
            Command::TeamTurn(team) => self.play_turn(Some(self.team_named(&team)?)),
            Command::MoveNow(unit) => self.move_now(unit),
            Command::Spend(unit, points) => self.spend(unit, points),
            Command::Refund(unit, points) => self.refund(unit, points),
            Command::Batch(commands) => self.batch(commands),
            Command::SetMeetings(meetings) => self.set_meetings(meetings),
            Command::Stun(unit, turns) => self.stun(unit, turns),
            Command::Place(places) => self.place(&places),
            Command::SetExtraCosts(whom, costs) => self.set_extra_costs(whom, &costs),
            Command::SetLink(from, to, price) => self.set_link(from, to, price),
            Command::LimitLink(from, to, team, movement) => {
                self.limit_link([from, to], team.as_deref(), &movement)
            }
            Command::Forget(team, rival) => self.forget(&team, rival),
            Command::SetTiles(tiles, name) => self.set_tiles(&tiles, &name),
            Command::SetEdge(a, b, name) => self.set_edges(&[(a, b)], name.as_deref()),
            Command::Undo => self.history.undo(state, unreported).map(|()| vec![Event::Restored]),
            Command::Redo => self.history.redo(state, unreported).map(|()| vec![Event::Restored]),
            Command::Go(..)
            | Command::GoNear(..)
            | Command::Follow(..)
            | Command::Cross(_)
            | Command::GoOn(..)
            | Command::GoOnNextTurn(..)
            | Command::GoTogether(..)
            | Command::GoOnTogether(..)
            | Command::GoOnTogetherNextTurn(..)
            | Command::Stop(_)
            | Command::Hold(_)
            | Command::Explore(_) => self.give_order(&command),
        }
    }

    fn give_order(&mut self, order: &Command) -> Result<Vec<Event>, Refusal> {
        let Some(instruction) = self.instruction(order)? else { return Ok(Vec::new()) };
        let mut instruction = instruction.checked(&self.state)?;
        let unable = instruction.take_out_unable(&self.state);
        let mut events = Vec::new();
        if !instruction.changes_nothing(&self.state) {
            events = self.play(|state| orders::give(state, &instruction))?;
        }
        if let Some(waypoint) = instruction.asked().map(|leg| leg.target) {
            events.extend(unable.into_iter().map(|unit| orders::no_route(unit, waypoint)));
        }
        Ok(events)
    }

    /// What a command tells units to do, if it is an order.
    pub(super) fn instruction(&self, command: &Command) -> Result<Option<Instruction>, Refusal> {
        let go_on =
            |units: &[UnitId], to, pause| Instruction::GoOn { units: units.to_vec(), to, pause };
        Ok(Some(match *command {
            Command::Go(unit, to) => Instruction::Go(vec![unit], to),
            Command::GoTogether(ref units, to) => Instruction::Go(units.clone(), to),
            Command::GoOn(unit, to) => go_on(&[unit], to, false),
            Command::GoOnNextTurn(unit, to) => go_on(&[unit], to, true),
            Command::GoOnTogether(ref units, to) => go_on(units, to, false),
            Command::GoOnTogetherNextTurn(ref units, to) => go_on(units, to, true),
            Command::GoNear(unit, target, radius) => {
                Instruction::Give(unit, self.near(unit, target, radius)?)
            }
            Command::Follow(unit, ref path) => match self.leg_along(unit, path)? {
                Some(leg) => Instruction::Give(unit, leg),
                None => Instruction::Clear(unit, None),
            },
            Command::Cross(ref crossing) => self.checked_crossing(crossing)?,
            Command::Stop(unit) => Instruction::Clear(unit, None),
            Command::Hold(unit) => Instruction::Clear(unit, Some(Duty::Hold)),
            Command::Explore(unit) => Instruction::Clear(unit, Some(Duty::Explore)),
            Command::NextTurn
            | Command::TeamTurn(_)
            | Command::MoveNow(_)
            | Command::Batch(_)
            | Command::Spend(..)
            | Command::Refund(..)
            | Command::SetMeetings(_)
            | Command::Stun(..)
            | Command::Place(_)
            | Command::SetExtraCosts(..)
            | Command::Forget(..)
            | Command::SetTiles(..)
            | Command::SetEdge(..)
            | Command::SetLink(..)
            | Command::LimitLink(..)
            | Command::Undo
            | Command::Redo => return Ok(None),
        }))
    }

    /// Plays a turn for one team, or with `None` for all.
    fn play_turn(&mut self, team: Option<TeamId>) -> Result<Vec<Event>, Refusal> {
        self.play(|state| march::play_turn(state, team))
    }

    fn move_now(&mut self, unit: UnitId) -> Result<Vec<Event>, Refusal> {
        if self.known(unit)?.order.is_none() {
            return Ok(Vec::new());
        }
        let history = self.history.clone();
        let position = self.state.position.clone();
        let revelations = self.revelations();
        let events = self.play(|state| march::move_now(state, unit))?;
        // A unit that could not move leaves nothing to undo, so the planning that it caused goes too.
        if events.is_empty() && self.revelations() == revelations {
            self.history = history;
            self.state.restore(&position);
        }
        Ok(events)
    }
}
