//! The command line: the subcommands that open no window, and the way into the game.

mod arguments;
mod route;
mod simulate;
mod solve;

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;

use crate::{
    files::{self, FileError, Scenario},
    rules::{Grid, Refusal},
    worlds::Grade,
};
use arguments::{Arguments, Subcommand};

const NOT_FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("error: {0}")]
    Refused(#[from] Refusal),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("error: {0}")]
    Other(String),
}

/// The `marchland` binary.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut out = BufWriter::new(io::stdout());
    let status = match arguments.subcommand {
        None => play(arguments.file.as_deref()),
        Some(Subcommand::Check { files }) => Ok(check(&files)),
        Some(Subcommand::Route(query)) => route::run(&query, &mut out),
        Some(Subcommand::Simulate { file, turns, teams, json }) => {
            simulate::run(&file, turns, &teams, json, &mut out)
        }
        Some(Subcommand::Solve { file, json }) => solve::run(&file, json, &mut out),
        Some(Subcommand::Code { file }) => print_code(&file, &mut out),
        Some(Subcommand::Puzzle { grade, seed, count, output }) => {
            write_puzzles(grade, seed, count, &output)
        }
        Some(Subcommand::Generate { size: (width, height), seed, grid, wrap, fog, output }) => {
            Grid::new(width, height, grid, wrap).map_err(Failure::from).and_then(|grid| {
                files::write_or_send(
                    &output,
                    &Scenario::generate(grid, seed)?.with_fog(fog).to_ron(None),
                )?;
                Ok(ExitCode::SUCCESS)
            })
        }
    };
    let flushed = |status| match out.flush() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    };
    match status.and_then(flushed) {
        Ok(status) => status,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            complain(&failure.to_string());
            BAD_INPUT.into()
        }
    }
}

/// Unlike `eprintln!`, this does not panic on a closed pipe.
fn complain(message: &str) {
    writeln!(io::stderr(), "{message}").ok();
}

fn print_code(file: &Path, out: &mut impl Write) -> Result<ExitCode, Failure> {
    writeln!(out, "{}", files::Source::read_given(file)?.playable()?.start.to_code()?)?;
    Ok(ExitCode::SUCCESS)
}

fn write_puzzles(
    grade: Grade,
    seed: u64,
    count: Option<u64>,
    output: &Path,
) -> Result<ExitCode, Failure> {
    let text = match count {
        Some(count) => (0..count)
            .map(|index| grade.make_line(seed.wrapping_add(index)))
            .collect::<Result<_, _>>()?,
        None => grade.make_puzzle(seed)?.0.to_ron(None),
    };
    files::write_or_send(output, &text)?;
    Ok(ExitCode::SUCCESS)
}

fn check(paths: &[PathBuf]) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        match files::check(path) {
            Ok(warnings) => {
                warnings.iter().for_each(|warning| complain(&warning.as_warning()));
                // The verdict is the exit status, so a closed pipe must not cut the checks short.
                writeln!(io::stdout(), "{}: ok", path.display()).ok();
            }
            Err(error) => {
                complain(&error.to_string());
                status = BAD_INPUT.into();
            }
        }
    }
    status
}

#[cfg(feature = "game")]
fn play(file: Option<&Path>) -> Result<ExitCode, Failure> {
    use crate::app::{menus::first_game, profile::Storage, windowed};

    let mut app = windowed(first_game(file, &Storage::of_user())?);
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(crate::editor::plugin);
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(not(feature = "game"))]
fn play(_: Option<&Path>) -> Result<ExitCode, Failure> {
    let cause =
        "this build has no window; use a subcommand (see --help), or build with the feature `game`";
    Err(Failure::Other(cause.into()))
}
