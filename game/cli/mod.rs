//! The command line: the subcommands that open no window, and the way into the game.

mod arguments;
mod route;
mod simulate;
mod solve;

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use marchland::{FileError, Grid, Refusal, Scenario, files::Source};

use crate::{puzzles::Grade, warnings::warnings};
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
            Grid::new(width, height, grid, wrap)
                .map_err(Failure::from)
                .and_then(|grid| write_world(grid, seed, fog, &output))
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
    writeln!(out, "{}", Source::read_given(file)?.playable()?.start.to_code()?)?;
    Ok(ExitCode::SUCCESS)
}

fn write_world(grid: Grid, seed: u64, fog: bool, output: &Path) -> Result<ExitCode, Failure> {
    let mut world = Scenario::generate(grid, seed)?;
    if fog {
        let mut rules = *world.game.rules();
        rules.fog = true;
        world.game.set_rules(rules)?;
    }
    write_or_send(output, world.to_ron(None))
}

/// Replaces a file whole or not at all. A pipe or a device is sent the text.
fn write_or_send(path: &Path, text: String) -> Result<ExitCode, Failure> {
    if path.metadata().is_ok_and(|there| !there.is_file() && !there.is_dir()) {
        let sent =
            File::options().write(true).open(path).and_then(|mut it| it.write_all(text.as_bytes()));
        sent.map_err(|cause| FileError::of_writing(path, &cause))?;
    } else {
        Source { path: path.to_owned(), text }.write()?;
    }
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
    write_or_send(output, text)
}

fn check(paths: &[PathBuf]) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        match Source::read_given(path)
            .and_then(|file| file.check(|level| warnings(&level.game, level.par)))
        {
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
