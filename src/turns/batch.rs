//! Several commands as one.

use rustc_hash::FxHashMap;

use super::{Command, Event, Game};
use crate::{rules::Refusal, state::UnitId};

/// The commands of a batch and of the batches in it, in order. Any other command is its own list.
pub(super) fn flattened(command: Command) -> Result<Vec<Command>, Refusal> {
    let mut pending = vec![command];
    let mut commands = Vec::new();
    while let Some(command) = pending.pop() {
        match command {
            Command::Undo | Command::Redo => return Err(Refusal::UndoInBatch),
            Command::Batch(inner) => pending.extend(inner.into_iter().rev()),
            command => commands.push(command),
        }
    }
    Ok(commands)
}

/// The events of a batch, without the warnings that it has gone on to repeat or make pointless.
#[derive(Default)]
struct Report {
    events: Vec<Option<Event>>,
    /// The places in `events` of the warnings about each unit's order.
    warnings: FxHashMap<UnitId, Vec<usize>>,
}

impl Report {
    fn add(&mut self, event: Event) {
        if let Event::Delayed { unit, .. }
        | Event::Blocked { unit, .. }
        | Event::Rerouted { unit } = event
        {
            let places = self.warnings.entry(unit).or_default();
            places.retain(|&place| self.events[place].take_if(|old| *old == event).is_none());
            places.push(self.events.len());
        }
        self.events.push(Some(event));
    }

    fn withdraw_warnings(&mut self, unit: UnitId) {
        for place in self.warnings.remove(&unit).unwrap_or_default() {
            self.events[place] = None;
        }
    }
}

impl Game {
    pub(super) fn batch(&mut self, commands: Vec<Command>) -> Result<Vec<Event>, Refusal> {
        // The commands are tried on a copy, which records one moment for them all.
        let mut trial = self.copy();
        trial.history.record(&self.state.position, &self.unreported);
        trial.history.is_paused = true;
        let mut report = Report::default();
        for command in flattened(Command::Batch(commands))? {
            let ordered: Vec<_> = command.ordered_units().into_iter().copied().collect();
            let events = trial.carry_out(command)?;
            let keeps_order = |unit| events.iter().any(|event| event.is_no_route_for(unit));
            let replaced = ordered.into_iter().filter(|&unit| !keeps_order(unit));
            replaced.for_each(|unit| report.withdraw_warnings(unit));
            events.into_iter().for_each(|event| report.add(event));
        }
        trial.history.is_paused = false;
        if trial.history.can_undo() && trial.state.position == self.state.position {
            trial.history = self.history.clone();
        }
        *self = trial;
        Ok(report.events.into_iter().flatten().collect())
    }
}
