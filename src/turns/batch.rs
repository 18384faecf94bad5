//! Several commands as one.

use super::{Command, Event, Game};
use crate::{rules::Refusal, state::UnitId};

/// The unit of an event that only warns of a change to its standing order.
fn warned_of(event: &Event) -> Option<UnitId> {
    match *event {
        Event::Delayed { unit, .. } | Event::Blocked { unit, .. } | Event::Rerouted { unit } => {
            Some(unit)
        }
        _ => None,
    }
}

impl Game {
    pub(super) fn batch(&mut self, commands: Vec<Command>) -> Result<Vec<Event>, Refusal> {
        // The commands are tried on a copy, which records one moment for them all.
        let mut trial = self.copy();
        trial.history.record(&self.state.position, &self.unreported);
        trial.history.is_kept = false;
        let mut events = Vec::new();
        trial.carry_out_all(commands, &mut events)?;
        trial.history.is_kept = self.history.is_kept;
        if trial.history.can_undo() && trial.state.position == self.state.position {
            trial.history = self.history.clone();
        }
        *self = trial;
        Ok(events)
    }

    fn carry_out_all(
        &mut self,
        commands: Vec<Command>,
        events: &mut Vec<Event>,
    ) -> Result<(), Refusal> {
        for command in commands {
            if let Some(instruction) = self.instruction(&command)? {
                let is_replaced = |unit| instruction.units().contains(&unit);
                events.retain(|event| !warned_of(event).is_some_and(is_replaced));
            }
            match command {
                Command::Undo | Command::Redo => return Err(Refusal::UndoInBatch),
                Command::Batch(inner) => self.carry_out_all(inner, events)?,
                command => {
                    let new = self.carry_out(command)?;
                    events.retain(|old| warned_of(old).is_none() || !new.contains(old));
                    events.extend(new);
                }
            }
        }
        Ok(())
    }
}
