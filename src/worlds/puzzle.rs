//! Puzzles: small levels are drawn from a seed until the solver finds one that is hard enough.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    path::Path,
};

use fastrand::Rng;

use super::{
    obvious::{FirstTurnPlans, nearest_flags_win},
    puzzle_level::{self, Level},
};
use crate::{
    files::{FileError, Scenario},
    rules::Terrain,
    solver::{Budget, Incremental, Script, Solution, Solver},
    turns::{Command, Game},
};

/// The most levels that are tried. Only a terrain that has been edited out of shape needs so many.
const MOST_LEVELS: usize = 20_000;
const LONGEST: u64 = 6;
/// A first look at a level, which most do not survive.
const GLANCE: Budget = Budget::of(100_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Grade {
    /// Sending each unit to its nearest flag misses par
    Easy,
    /// The same, against two rivals and over more turns
    Medium,
    /// Every plan made of the first turn's orders alone misses par
    Hard,
}

impl Grade {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// The name by which its result is kept.
    pub fn puzzle_name(self, seed: u64) -> String {
        format!("{self:?} puzzle {seed}")
    }

    /// The grade and the seed in such a name.
    pub fn of_puzzle(name: &str) -> Option<(Self, u64)> {
        let seed = name.rsplit(' ').next()?.parse().ok()?;
        Self::ALL
            .into_iter()
            .find(|grade| grade.puzzle_name(seed) == name)
            .map(|grade| (grade, seed))
    }

    fn suits(self, level: &Level, solution: &Solution) -> bool {
        let Some(win) = &solution.win else { return false };
        let is_guard =
            |order: &Command| matches!(*order, Command::Go(_, to) if !level.game.has_flag(to));
        let orders = || win.script.0.iter().map(|(_, order)| order);
        let goes_now = orders().any(|order| matches!(order, Command::MoveNow(_)));
        let fits = match self {
            Self::Easy => {
                (3..=4).contains(&win.turns)
                    && solution.is_proved
                    && !goes_now
                    && !orders().any(is_guard)
            }
            Self::Medium => win.turns >= 4 && !goes_now,
            Self::Hard => win.turns >= 4 && guards_then_moves_on(&level.game, &win.script),
        };
        fits && !nearest_flags_win(&level.game, win.turns)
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

enum Trial {
    Glance(Box<Solver>),
    Solve(Box<Solver>),
    FirstTurn(Box<FirstTurnPlans>, u64),
}

pub(crate) struct PuzzleMaker {
    name: String,
    grade: Grade,
    rng: Rng,
    terrain: Terrain,
    levels_left: usize,
    on_trial: Option<(Level, Trial)>,
}

impl PuzzleMaker {
    /// The same grade and seed give the same puzzle.
    pub fn new(grade: Grade, seed: u64) -> Result<Self, FileError> {
        Ok(Self {
            name: grade.puzzle_name(seed),
            grade,
            rng: Rng::with_seed(seed.wrapping_mul(3).wrapping_add(grade as u64)),
            terrain: Terrain::read(Scenario::shipped_terrain_file())?,
            levels_left: MOST_LEVELS,
            on_trial: None,
        })
    }

    pub fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    fn done(&self, level: Level, par: u64) -> ControlFlow<Result<Scenario, FileError>> {
        let scenario = Scenario::new(self.name.clone(), level.game);
        Break(Ok(scenario.with_briefing(level.briefing).with_par(par)))
    }
}

impl Incremental for PuzzleMaker {
    type Output = Result<Scenario, FileError>;

    fn step(&mut self) -> ControlFlow<Self::Output> {
        let failure = |cause: &dyn ToString| {
            Break(Err(FileError::new(Path::new("puzzle"), cause.to_string())))
        };
        let Some((level, mut trial)) = self.on_trial.take() else {
            if self.levels_left == 0 {
                return failure(&"no puzzle can be made of this terrain");
            }
            self.levels_left -= 1;
            match puzzle_level::draw(self.terrain.clone(), self.grade, &mut self.rng) {
                Ok(level) => {
                    let solver = Solver::new(&level.game, GLANCE).map(|it| it.by_turn(LONGEST));
                    self.on_trial = solver.map(|solver| (level, Trial::Glance(solver.into())));
                }
                Err(refusal) => return failure(&refusal),
            }
            return Continue(());
        };
        let next = match &mut trial {
            Trial::Glance(solver) => match solver.step() {
                Continue(()) => Some(trial),
                Break(found) if self.grade.suits(&level, &found) => {
                    Solver::new(&level.game, Budget::QUICK)
                        .map(|solver| Trial::Solve(solver.into()))
                }
                Break(_) => None,
            },
            Trial::Solve(solver) => match solver.step() {
                Continue(()) => Some(trial),
                Break(found) if self.grade.suits(&level, &found) => {
                    let par = found.turns().unwrap_or_default();
                    if self.grade != Grade::Hard {
                        return self.done(level, par);
                    }
                    FirstTurnPlans::new(&level.game, par)
                        .map(|plans| Trial::FirstTurn(plans.into(), par))
                }
                Break(_) => None,
            },
            Trial::FirstTurn(plans, par) => match plans.step() {
                Continue(()) => Some(trial),
                Break(true) => None,
                Break(false) => return self.done(level, *par),
            },
        };
        self.on_trial = next.map(|trial| (level, trial));
        Continue(())
    }
}
