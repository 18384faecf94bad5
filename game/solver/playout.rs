//! Plays a copy of the game to its end, with the team's orders chosen in one of a few ways.

use marchland::{Command, Event, Game, Tile, UnitId};
use rustc_hash::FxHashMap;

use super::{
    Win,
    plan::{Objective, Plan},
    race::Race,
};
use crate::questions::GameExt;

/// Orders, each with the turn before which it is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Script(pub Vec<(u64, Command)>);

impl Script {
    pub(crate) fn push(&mut self, turn: u64, order: Command) {
        self.0.push((turn, order));
    }

    /// The orders for the game's current turn, except any that would change nothing.
    pub fn orders_for(&self, game: &Game) -> Vec<Command> {
        let mut orders: Vec<Command> = Vec::new();
        for (_, order) in self.0.iter().filter(|(turn, _)| *turn == game.turns_played() + 1) {
            let is_needed = match *order {
                Command::Go(unit, to) => order_to_reach(game, unit, Some(to)).is_some(),
                Command::Stop(unit) => order_to_reach(game, unit, None).is_some(),
                Command::Cross(ref crossing) => crossing
                    .passengers
                    .iter()
                    .any(|&unit| game.destination(unit) != Some(crossing.to)),
                Command::MoveNow(unit) => !orders.is_empty() || game.can_go_now(unit),
                _ => true,
            };
            orders.extend(is_needed.then(|| order.clone()));
        }
        orders
    }
}

/// The order by which a unit makes for a tile, or with `None` stands still, unless it does already.
fn order_to_reach(game: &Game, unit: UnitId, to: Option<Tile>) -> Option<Command> {
    let to = to.filter(|&to| game.unit(unit).is_some_and(|unit| unit.at() != to));
    if game.destination(unit) == to
        && game.route(unit).is_none_or(|route| route.waypoints().is_empty())
        && !game.is_exploring(unit)
    {
        return None;
    }
    let Some(to) = to else {
        // A carrier with nothing of its own to do goes on with the crossing that it is in.
        return (game.unit(unit)?.capacity() == 0).then_some(Command::Stop(unit));
    };
    match game.crossings(&[unit], to).pop() {
        Some(crossing) => Some(Command::Cross(crossing)),
        None if game.may_be_sent(unit, to) || !game.has_carriers() => Some(Command::Go(unit, to)),
        // The unit waits for a carrier to come free.
        None => None,
    }
}

#[derive(Clone)]
pub(crate) enum Strategy {
    Script(Script),
    /// Each turn the units are matched to the free flags, as the computer matches its own.
    SoonestPairs,
    Plan(Plan),
}

/// A step that another team's unit made.
#[derive(Clone, Copy, Hash)]
pub(crate) struct RivalStep {
    pub turn: u64,
    pub unit: UnitId,
    pub to: Tile,
}

#[derive(Default)]
pub(crate) struct Playout {
    pub win: Option<Win>,
    pub last_turn: u64,
    pub rival_steps: Vec<RivalStep>,
    /// Each flag that fell: in which turn, and to whom.
    pub flags: Vec<(Tile, u64, UnitId)>,
    /// The rival who took a flag that the plan needed.
    pub thief: Option<UnitId>,
}

impl Race {
    /// Plays a strategy on a copy of the game. It gives up after the turn `deadline`, and as soon
    /// as a plan cannot be kept.
    pub fn play_out(&mut self, strategy: &Strategy, deadline: u64) -> Playout {
        let mut game = self.game.clone();
        let mut script = Script::default();
        let mut playout = Playout::default();
        let mut strategy = strategy.clone();
        while !game.is_over() && game.turns_played() < deadline && self.afford_a_turn() {
            let turn = game.turns_played() + 1;
            for order in self.orders(&strategy, &game) {
                let Some(order) = found_again(&game, order) else { continue };
                if game.apply(order.clone()).is_ok_and(|events| is_worth_keeping(&order, &events)) {
                    script.push(turn, order);
                }
            }
            for event in game.apply(Command::NextTurn).unwrap_or_default() {
                match event {
                    Event::Stepped { unit, to, .. } if !game.is_of(unit, &self.team) => {
                        playout.rival_steps.push(RivalStep { turn, unit, to });
                    }
                    Event::FlagTaken { unit, at, .. } => playout.flags.push((at, turn, unit)),
                    _ => {}
                }
            }
            playout.last_turn = turn;
            if let Strategy::Plan(plan) = &mut strategy
                && !self.carry_on(plan, &game, deadline, &mut playout)
            {
                break;
            }
        }
        if game.winner() == Some(&self.team) {
            playout.win = Some(Win { turns: game.turns_played(), script });
        }
        playout
    }

    /// Strikes off the objectives that are done. False if the rest cannot be.
    fn carry_on(
        &mut self,
        plan: &mut Plan,
        game: &Game,
        deadline: u64,
        playout: &mut Playout,
    ) -> bool {
        let turn = game.turns_played();
        let mut is_in_time = true;
        for (index, itinerary) in plan.iter_mut().enumerate() {
            itinerary.objectives.retain(|&objective| match objective {
                Objective::Guard(_, until) => until > turn,
                Objective::Flag(flag) => {
                    let taker =
                        playout.flags.iter().find(|it| it.0 == self.flags[flag]).map(|it| it.2);
                    playout.thief =
                        taker.filter(|&it| !game.is_of(it, &self.team)).or(playout.thief);
                    taker.is_none()
                }
            });
            let unit = self.units[index];
            let at = game.unit(self.units[index]).map(|it| it.at());
            is_in_time &= self.last_flag(unit, at, turn, &itinerary.objectives) <= deadline;
        }
        is_in_time && playout.thief.is_none()
    }

    pub fn orders(&mut self, strategy: &Strategy, game: &Game) -> Vec<Command> {
        let targets = match strategy {
            Strategy::Script(script) => return script.orders_for(game),
            Strategy::SoonestPairs => self.match_flags(game),
            Strategy::Plan(plan) => plan
                .iter()
                .map(|it| it.objectives.first().map(|&objective| self.tile_of(objective)))
                .collect(),
        };
        let units = self.units.iter().copied();
        let mut orders: Vec<_> = units
            .clone()
            .zip(targets)
            .filter_map(|(unit, to)| order_to_reach(game, unit, to))
            .collect();
        if let Strategy::Plan(plan) = strategy {
            let turn = game.turns_played() - self.now();
            let in_haste =
                units.zip(plan).filter(|(_, itinerary)| itinerary.goes_now.contains(turn));
            orders.extend(in_haste.map(|(unit, _)| Command::MoveNow(unit)));
        }
        orders
    }

    fn match_flags(&mut self, game: &Game) -> Vec<Option<Tile>> {
        for _ in 0..self.units.len() {
            self.spend_on_flood();
        }
        let pairs = if self.budget.is_spent() { Vec::new() } else { game.match_flags(&self.team) };
        let flags: FxHashMap<_, _> = pairs.into_iter().collect();
        self.units.iter().map(|unit| flags.get(unit).copied()).collect()
    }
}

fn is_worth_keeping(order: &Command, events: &[Event]) -> bool {
    !matches!(order, Command::MoveNow(_)) || !events.is_empty()
}

/// An order as the game stands now. An earlier one of the same turn may have taken its carrier.
fn found_again(game: &Game, order: Command) -> Option<Command> {
    match order {
        Command::Cross(old) => game.crossings(&old.passengers, old.to).pop().map(Command::Cross),
        other => Some(other),
    }
}
