//! Puzzles: small levels are drawn from a seed until the solver finds one that is hard enough.

mod level;
mod obvious;

use std::path::Path;

use fastrand::Rng;
use marchland::{Command, FileError, Game, Scenario, Terrain};

use obvious::{first_turn_wins, ignoring_rivals_wins, nearest_flags_win};

use crate::{
    paths::shipped_terrain,
    solver::{Budget, Incremental, Script, Solver, Win},
};

/// The most levels that are tried. Only a terrain that has been edited out of shape needs so many.
const MOST_LEVELS: usize = 20_000;
const LONGEST: u64 = 6;
/// A level that is won by this turn without a thought for the rivals is not worth solving.
const SOON: u64 = 4;
/// A first look at a level, which most do not survive.
const GLANCE: Budget = Budget::of(100_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Grade {
    /// The quickest plan with no rival misses par, and so does going to the nearest flags
    Easy,
    /// The same, against two rivals and over more turns
    Medium,
    /// Every plan made of the first turn's orders alone misses par
    Hard,
}

impl Grade {
    #[cfg(feature = "game")]
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// The name by which its result is kept.
    pub fn puzzle_name(self, seed: u64) -> String {
        format!("{self:?} puzzle {seed}")
    }

    /// The solver's win, if it is of this grade and no obvious plan is as quick.
    fn fitting_win(self, game: &Game, budget: Budget) -> Option<Win> {
        let win = Solver::new(game, budget)?.by_turn(LONGEST).finish().win?;
        let is_guard = |order: &Command| matches!(*order, Command::Go(_, to) if !game.has_flag(to));
        let orders = || win.script.0.iter().map(|(_, order)| order);
        let goes_now = orders().any(|order| matches!(order, Command::MoveNow(_)));
        let fits = match self {
            Self::Easy => (3..=4).contains(&win.turns) && !goes_now && !orders().any(is_guard),
            Self::Medium => win.turns >= 4 && !goes_now,
            Self::Hard => win.turns >= 4 && guards_then_moves_on(game, &win.script),
        };
        let is_obvious =
            || ignoring_rivals_wins(game, win.turns) || nearest_flags_win(game, win.turns);
        (fits && !is_obvious()).then_some(win)
    }

    /// Makes a seed's line in a list: the whole scenario, and then a comment with a win at its par.
    pub fn make_line(self, seed: u64) -> Result<String, FileError> {
        let (scenario, win) = self.make_puzzle(seed)?;
        let level: String = scenario.to_ron(None).lines().map(str::trim).collect();
        let win = ron::to_string(&win.commands(0)).expect("commands always serialise");
        Ok(format!("{level} // win: {win}\n"))
    }

    /// Makes the puzzle of a seed, and a win at its par.
    pub fn make_puzzle(self, seed: u64) -> Result<(Scenario, Win), FileError> {
        let failure = |cause: &dyn ToString| FileError::new(Path::new("puzzle"), cause.to_string());
        let terrain = Terrain::load(shipped_terrain())?;
        let mut rng = Rng::with_seed(seed.wrapping_mul(3).wrapping_add(self as u64));
        for _ in 0..MOST_LEVELS {
            let level = level::draw(terrain.clone(), self, &mut rng).map_err(|it| failure(&it))?;
            let game = level.game;
            if !ignoring_rivals_wins(&game, SOON)
                && self.fitting_win(&game, GLANCE).is_some()
                && let Some(win) = self.fitting_win(&game, Budget::QUICK)
                && !(self == Self::Hard && first_turn_wins(&game, win.turns))
            {
                let scenario =
                    Scenario::new(self.puzzle_name(seed), game).with_briefing(level.briefing);
                return Ok((scenario.with_par(win.turns), win));
            }
        }
        Err(failure(&"no puzzle can be made of this terrain"))
    }
}

/// Whether a unit is sent to a tile with no flag, and later elsewhere.
fn guards_then_moves_on(game: &Game, script: &Script) -> bool {
    let mut guarding = Vec::new();
    for (_, order) in &script.0 {
        match *order {
            Command::Go(unit, _) if guarding.contains(&unit) => return true,
            Command::Go(unit, to) if !game.has_flag(to) => guarding.push(unit),
            _ => {}
        }
    }
    false
}
