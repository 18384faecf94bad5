//! One unit's move: the steps of its schedule that fall in this turn, and in fog a look after each.

use std::collections::BTreeSet;

use super::March;
use crate::{
    planning::{Counted, Planner, View},
    routing::{Carried, Nobody, Traffic, ZoneEffect},
    rules::{Points, Shortfall, Tile, Zones, next_to},
    state::{Cause, Order, Sighting, TeamId, UnitId},
    turns::{command::Event, sightings::report},
};

impl March<'_> {
    /// Plays this turn's part of a schedule, and returns the points that it took. `None` if the
    /// unit `may_stop` and has, because its team has seen something new.
    pub(super) fn make_move(&mut self, unit: UnitId, may_stop: bool) -> Option<Points> {
        let team = self.team(unit);
        let from = self.state.mover(unit).unit.at;
        if self.state.rules.fog && may_stop {
            let changes = self.changes(team);
            while let hop @ 1.. = self.hop(unit).len() {
                if self.look_ahead(unit, false) {
                    return None;
                }
                let steps = self.walk(unit, hop);
                self.watch(unit, steps);
                if self.changes(team) != changes {
                    return None;
                }
            }
        }
        let steps = self.walk(unit, usize::MAX);
        if !steps.is_empty() {
            self.watch(unit, steps);
        }
        if self.state.mover(unit).unit.at != from {
            self.moved += 1;
            let alliance = self.state.alliance(team);
            self.moved_by_alliance[alliance.0] += 1;
            if !self.state.rules.fog {
                self.vacated.entry(from).or_default().push(alliance);
            }
        }
        let mover = self.state.mover(unit);
        // A unit that has boarded, or is to wait, keeps its points for the legs that follow.
        let has_boarded = |order: &Order| order.is_promised() && order.schedule.is_empty();
        if self.order(unit).is_some_and(|order| has_boarded(order) && order.depends_on_carrier()) {
            return Some(mover.spent);
        }
        self.done.insert(unit);
        let turn = self.state.position.turns_played + 1;
        let waits =
            self.ends_turn && mover.order.iter().any(|it| it.schedule.tiles_in(turn).count() > 0);
        let spent = if waits { mover.unit.speed } else { Points(mover.start().time.0) };
        if self.ends_turn {
            self.use_up_turn(unit);
        }
        Some(spent)
    }

    /// Under `stop_on_sighting`: stops the units of a team that have just sighted a rival on a
    /// tile, and have steps still to make. Go now, which only the `mover` uses, leaves its points.
    fn stop_for_sighting(&mut self, team: TeamId, tile: Tile, mover: UnitId) {
        let Some(knowledge) = self.state.knowledge(team).filter(|_| self.plays(team)) else {
            return;
        };
        let mut units = knowledge.watchers(tile).to_vec();
        units.retain(|&id| self.team(id) == team && self.steps_left(id).next().is_some());
        for unit in units {
            if self.ends_turn {
                self.state.update(unit, |it| it.spent = it.unit.speed);
                self.stopped.insert(unit);
            } else if unit == mover {
                self.is_interrupted = true;
            }
        }
    }

    /// The tiles of the steps that the unit has still to make in this turn.
    pub(super) fn steps_left(&self, unit: UnitId) -> impl Iterator<Item = Tile> {
        let mover = self.state.mover(unit);
        let turn = self.state.position.turns_played + 1;
        let mut at = mover.unit.at;
        let tiles = mover.order.iter().flat_map(move |order| order.schedule.tiles_in(turn));
        tiles.take_while(move |&to| std::mem::replace(&mut at, to) != to)
    }

    /// The unit's next steps, up to the first tile on which it can stop.
    fn hop(&self, unit: UnitId) -> Vec<Tile> {
        let view = View::new(self.state, self.team(unit));
        let mut may_go_on = true;
        let goes_on =
            |&tile: &Tile| std::mem::replace(&mut may_go_on, view.is_occupied(unit, tile));
        self.steps_left(unit).take_while(goes_on).collect()
    }

    /// In fog, lets a unit see round the tiles on which it cannot stop: those of the units that it
    /// is about to pass, or else of its `whole` move. True if its team learns something.
    pub(super) fn look_ahead(&mut self, unit: UnitId, whole: bool) -> bool {
        let mut tiles = self.hop(unit);
        let team = self.team(unit);
        // Under `NoStepBetween` the unit must also see any zone that would shut its last step.
        let before_last =
            tiles.iter().rev().nth(1).copied().unwrap_or(self.state.mover(unit).unit.at);
        if !(self.state.rules.zones == Zones::NoStepBetween
            && self.planner(unit).obstacles(unit, Counted::Idle).in_zone(before_last))
        {
            tiles.pop();
        }
        if whole {
            tiles.extend(self.steps_left(unit));
        }
        if tiles.is_empty() || !self.state.rules.fog {
            return false;
        }
        let round = tiles.into_iter().flat_map(|tile| next_to(&self.state.map, tile));
        self.glimpsed.entry(unit).or_default().extend(round);
        let before = self.changes(team);
        self.look(unit);
        self.changes(team) != before
    }

    /// Takes back what units saw ahead of moves that they have not finished.
    pub(super) fn end_glimpses(&mut self) {
        let units: BTreeSet<_> = std::mem::take(&mut self.glimpsed).into_keys().collect();
        units.into_iter().for_each(|unit| self.look(unit));
    }

    pub(super) fn look(&mut self, unit: UnitId) {
        self.watch(unit, Vec::new());
    }

    /// Lets every team look, once a unit has made these steps.
    fn watch(&mut self, unit: UnitId, steps: Vec<Event>) {
        let glimpsed = self.glimpsed.get(&unit).map_or(&[][..], Vec::as_slice);
        let mut sightings = self.state.look(&[unit], glimpsed);
        if !steps.is_empty() {
            self.state.note_step(unit);
        }
        for (team, sighting) in &sightings {
            if let Sighting::Appears { unit: seen, at, was_expected: false } = *sighting
                && self.state.rules.stop_on_sighting
                && self.state.alliance(self.team(seen)) != self.state.alliance(*team)
            {
                self.stop_for_sighting(*team, at, unit);
            }
        }
        // A team hears of steps only while it sees the unit, so it loses sight first.
        let lost = sightings.extract_if(.., |it| it.1 == Sighting::Vanishes(unit)).collect();
        self.events
            .extend([report(self.state, lost), steps, report(self.state, sightings)].concat());
    }

    /// Makes so many of this turn's steps, or all that there are, and reports them.
    ///
    /// A zone counts as it really is: one that was hidden ends the turn, and one that was only
    /// remembered does not.
    fn walk(&mut self, unit: UnitId, most: usize) -> Vec<Event> {
        let tiles: Vec<_> = self.steps_left(unit).take(most).collect();
        let mover = self.state.mover(unit);
        let Some(mut order) = mover.order.clone().filter(|_| !tiles.is_empty()) else {
            return Vec::new();
        };
        let ground = self.state.router(unit).ground;
        let truth = Planner::new(View::without_fog(self.state, mover.team));
        let rivals = truth.obstacles(unit, Counted::Idle);
        let start = mover.start();
        let mut at = start.at;
        let mut now = start.time;
        let mut events = Vec::new();
        for &to in &tiles {
            let price = ground.price(at, to).unwrap_or_default();
            let mut ends = ground.enter(&start, &Nobody, now, [at, to], price);
            let pauses = order.enter(to).is_some_and(|leg| leg.pause);
            if pauses || rivals.zone(at, to) == ZoneEffect::EndsTurn {
                ends = ground.pace.rested(ends);
            }
            events.push(Event::Stepped { unit, from: at, to, spent: Points(ends.0 - now.0) });
            at = to;
            now = ends;
        }
        drop(ground);
        order.schedule.skip(tiles.len());
        let has_arrived = order.is_promised() && order.schedule.is_empty();
        let aboard = order.boards().filter(|_| has_arrived).map(|(carrier, _)| carrier);
        events.extend(aboard.map(|_| Event::Boarded { unit, at }));
        // The lines of cargo began on the tile that its carrier has now left.
        let is_promised = |&id: &UnitId| {
            let order = self.state.mover(id).order.as_ref();
            order.is_some_and(|order| order.is_promised() && !order.is_crossing())
        };
        for unit in self.state.all_cargo(unit).into_iter().filter(is_promised) {
            self.events.push(Event::Delayed { unit, cause: Cause::Aboard });
        }
        self.state.update(unit, |mover| {
            mover.unit.at = at;
            mover.spent = Points(now.0);
            mover.carried = None;
            mover.aboard = aboard;
            mover.order = Some(order);
        });
        events
    }

    /// Spends what is left of the turn on a wait, or under `Carry` toward the next step.
    fn use_up_turn(&mut self, unit: UnitId) {
        let state = &*self.state;
        let mover = self.state.mover(unit);
        let at = mover.unit.at;
        let turn = state.position.turns_played + 1;
        let mut carried = mover.carried;
        let waits = mover.order.as_ref().map_or(0, |order| order.schedule.tiles_in(turn).count());
        let next =
            mover.order.as_ref().and_then(|order| order.schedule.moves_after(turn - 1).next());
        let spent = mover.points_left();
        if let Some(toward) = next.map(|step| step.to)
            && waits == 0
            && state.rules.shortfall == Shortfall::Carry
            && spent > Points::ZERO
            && let Some(cost) = state.router(unit).ground.price(at, toward)
            && !cost.is_turn()
        {
            let earlier = carried.filter(|carried| carried.toward == toward);
            let paid = earlier.map_or(spent, |carried| carried.paid + spent);
            carried = Some(Carried { toward, paid });
            self.events.push(Event::Paid { unit, toward, spent, paid, cost });
        }
        self.state.update(unit, |mover| {
            mover.order.iter_mut().for_each(|order| order.schedule.skip(waits));
            (mover.spent, mover.carried) = (mover.unit.speed, carried);
        });
    }
}
