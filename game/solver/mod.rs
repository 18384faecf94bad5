//! Finds the quickest win for the player's team, and a bound that no win beats.
//!
//! It only gives ordinary commands to copies of the game, so the computer answers as it would in
//! play. `assignments` lists who could take which flags in what order, and `playout` plays each
//! such plan. Where one fails, `guards` adds a tile on which somebody stands until some turn, most
//! often in a rival's way. `search` takes the likeliest plans first, until it meets the `bound`,
//! has none left, or has done its budget of work.
//!
//! In fog it solves the team's view, plays one turn of that, and solves again.

mod assignments;
mod bound;
mod guards;
#[cfg(feature = "game")]
mod outlook;
mod plan;
mod playout;
mod race;
mod search;

use std::ops::ControlFlow::{self, Break, Continue};

pub(crate) use assignments::due_in;
#[cfg(feature = "game")]
pub(crate) use outlook::{Outlook, Setback, outlook};
pub(crate) use playout::{Script, Strategy};
pub(crate) use race::{Budget, Race};

use marchland::{Command, Game};

use crate::questions::GameExt;
use search::Search;

/// In fog each turn may take this share of the budget.
const TURNS_IN_FOG: u64 = 16;

/// Work that is done a little at a time, so that it need never hold up a frame.
pub(crate) trait Incremental: Sized {
    type Output;

    fn step(&mut self) -> ControlFlow<Self::Output>;

    fn finish(mut self) -> Self::Output {
        loop {
            if let Break(output) = self.step() {
                return output;
            }
        }
    }
}

/// What the solver found. Its turns count from the start of the game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solution {
    pub win: Option<Win>,
    /// No win takes fewer turns. `None` if there can be none.
    pub at_least: Option<u64>,
    pub is_proved: bool,
    /// Whether it ended before its budget did.
    pub is_complete: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Win {
    pub turns: u64,
    pub script: Script,
}

impl Win {
    /// The win as commands, for the game that was solved, which had played `turns_played`.
    pub fn commands(&self, turns_played: u64) -> Vec<Command> {
        let mut commands = Vec::new();
        for turn in turns_played + 1..=self.turns {
            commands.extend(self.script.0.iter().filter(|it| it.0 == turn).map(|it| it.1.clone()));
            commands.push(Command::NextTurn);
        }
        commands
    }
}

impl Solution {
    pub fn turns(&self) -> Option<u64> {
        self.win.as_ref().map(|win| win.turns)
    }
}

pub(crate) struct Solver {
    search: Search,
    in_fog: Option<InFog>,
}

/// The whole game, which is played only forward so that nothing hidden can steer a choice.
struct InFog {
    game: Game,
    team: String,
    script: Script,
    at_least: u64,
    budget: Budget,
    turn_budget: Budget,
}

impl Solver {
    /// A solver for the first team that the computer does not play. `None` if there is no such
    /// team, or no flag.
    pub fn new(game: &Game, budget: Budget) -> Option<Self> {
        let team = game.players_team()?;
        if !game.rules().fog {
            return Some(Self {
                search: Search::new(Race::new(game, team, budget)?),
                in_fog: None,
            });
        }
        let turn_budget = budget.share(TURNS_IN_FOG);
        let race = Race::new(&game.view(team).ok()?, team, turn_budget)?;
        let at_least = if game.is_over() { game.turns_played() } else { bound::by_counting(&race) };
        let mut game = game.clone();
        game.drop_history();
        let script = Script::default();
        let in_fog = InFog { game, team: team.into(), script, at_least, budget, turn_budget };
        Some(Self { search: Search::new(race), in_fog: Some(in_fog) })
    }

    /// Looks only for a win by this turn. In fog it has no effect.
    pub fn by_turn(mut self, turn: u64) -> Self {
        if self.in_fog.is_none() {
            self.search.deadline = turn;
        }
        self
    }

    /// Looks for any win by par, and tries the `last` one first. In fog that is a win in the team's
    /// view, since to play on would tell what lies ahead.
    #[cfg(feature = "game")]
    pub fn for_hint(game: &Game, team: &str, par: Option<u64>, last: Script) -> Option<Self> {
        let is_foggy = game.rules().fog;
        let budget = Budget::THOROUGH.share(if is_foggy { TURNS_IN_FOG } else { 1 });
        let mut search = Search::new(Race::new(&game.view(team).ok()?, team, budget)?);
        if let (Some(par), false) = (par, is_foggy) {
            (search.deadline, search.stops_at_first) = (par, true);
        }
        search.try_first(last);
        Some(Self { search, in_fog: None })
    }
}

impl Incremental for Solver {
    type Output = Solution;

    fn step(&mut self) -> ControlFlow<Solution> {
        let Break(solution) = self.search.step() else { return Continue(()) };
        let Some(fog) = &mut self.in_fog else { return Break(solution) };

        fog.budget.spend(self.search.work_done());
        if !fog.budget.is_spent() && !fog.game.is_over() {
            let script = solution.win.map(|win| win.script);
            fog.play_turn(match &script {
                Some(script) => script.orders_for(&fog.game),
                None => self.search.fallback_orders(),
            });
            let view = fog.game.view(&fog.team).ok();
            if let Some(race) = view.and_then(|view| Race::new(&view, &fog.team, fog.turn_budget)) {
                self.search = Search::new(race);
                self.search.try_first(script.unwrap_or_default());
                return Continue(());
            }
        }
        let has_won = fog.game.winner() == Some(&fog.team);
        let win = Win { turns: fog.game.turns_played(), script: fog.script.clone() };
        Break(Solution {
            win: has_won.then_some(win),
            at_least: Some(fog.at_least),
            ..Solution::default()
        })
    }
}

impl InFog {
    fn play_turn(&mut self, orders: Vec<Command>) {
        for order in orders {
            if self.game.apply(order.clone()).is_ok() {
                self.script.push(self.game.turns_played() + 1, order);
            }
        }
        self.game.apply(Command::NextTurn).ok();
    }
}
