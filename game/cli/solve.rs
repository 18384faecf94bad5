//! `marchland solve`: the quickest win that the solver finds, turn by turn.

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use marchland::{Command, Game, Scenario};
use serde::Serialize;

use super::{Failure, NOT_FOUND};
use crate::{
    news::order_in_words,
    solver::{Budget, Incremental, Solution, Solver},
};

#[derive(Serialize)]
struct Report {
    turns: Option<u64>,
    at_least: Option<u64>,
    proved: bool,
    commands: Vec<Command>,
}

pub(super) fn run(file: &Path, json: bool, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let game = Scenario::load(file)?.into_game();
    let cause = if game.flags().is_empty() { "it has no flags" } else { "the player has no units" };
    let solver = Solver::new(&game, Budget::THOROUGH);
    let solution =
        solver.ok_or(Failure::Other(format!("there is nothing to solve: {cause}")))?.finish();
    let commands =
        solution.win.as_ref().map_or(Vec::new(), |win| win.commands(game.turns_played()));
    if json {
        let report = Report {
            turns: solution.turns(),
            at_least: solution.at_least,
            proved: solution.is_proved,
            commands,
        };
        serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        print(&game, &solution, &commands, out)?;
    }
    Ok(if solution.win.is_some() { ExitCode::SUCCESS } else { NOT_FOUND.into() })
}

fn print(
    game: &Game,
    solution: &Solution,
    commands: &[Command],
    out: &mut impl Write,
) -> io::Result<()> {
    let turns = commands.split_inclusive(|command| *command == Command::NextTurn);
    for (turn, commands) in (game.turns_played() + 1..).zip(turns) {
        writeln!(out, "Turn {turn}")?;
        for command in commands {
            writeln!(out, "  {}", order_in_words(game, command))?;
        }
    }
    match (solution.turns(), solution.at_least) {
        (_, None) => writeln!(out, "It cannot be won (proved)."),
        (None, Some(least)) => writeln!(out, "No win was found. None comes before turn {least}."),
        (Some(turns), _) if solution.is_proved => {
            writeln!(out, "A win in turn {turns}, and there is none sooner (proved).")
        }
        (Some(turns), Some(least)) => {
            writeln!(out, "A win in turn {turns}. None comes before turn {least}.")
        }
    }
}
