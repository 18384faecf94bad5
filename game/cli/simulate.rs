//! `marchland simulate`: presses Next Turn and reports, a turn at a time.

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use marchland::{Command, Event, Game, Scenario, Tile};
use serde::Serialize;

use super::Failure;
use crate::words::shown;

#[derive(Serialize)]
struct TurnReport<'a> {
    turn: u64,
    units: Vec<UnitReport<'a>>,
    flags: Vec<FlagReport<'a>>,
}

#[derive(Serialize)]
struct UnitReport<'a> {
    name: &'a str,
    at: Tile,
    destination: Option<Tile>,
}

#[derive(Serialize)]
struct FlagReport<'a> {
    at: Tile,
    team: Option<&'a str>,
}

pub(super) fn run(
    file: &Path,
    turns: u64,
    teams: &[String],
    json: bool,
    out: &mut impl Write,
) -> Result<ExitCode, Failure> {
    let mut game = Scenario::load(file)?.into_game();
    teams.iter().try_for_each(|team| game.view(team).map(drop))?;
    let mut sides = teams.iter().cloned().cycle();
    let twin = game.clone();
    std::thread::spawn(move || twin.prepare());
    if json {
        write!(out, "{{\"turns\":[")?;
    }
    for played in 0..turns {
        if game.is_over() {
            break;
        }
        let events = game.apply(sides.next().map_or(Command::NextTurn, Command::TeamTurn))?;
        if json {
            write!(out, "{}", if played == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut *out, &report(&game)).map_err(io::Error::from)?;
        } else {
            print_turn(&game, &events, out)?;
        }
    }
    match (json, game.is_over(), game.winner()) {
        (true, over, winner) => {
            writeln!(out, "],\"over\":{over},\"winner\":{}}}", serde_json::Value::from(winner))?;
        }
        (false, _, Some(winner)) => writeln!(out, "{} wins.", shown(winner))?,
        (false, true, None) => writeln!(out, "It is a draw.")?,
        (false, false, None) => {}
    }
    Ok(ExitCode::SUCCESS)
}

fn report(game: &Game) -> TurnReport<'_> {
    let units = game.units().map(|(id, unit)| UnitReport {
        name: unit.name(),
        at: unit.at(),
        destination: game.destination(id),
    });
    let flags = game.flags().iter().map(|flag| FlagReport { at: flag.at(), team: flag.team() });
    TurnReport { turn: game.turns_played(), units: units.collect(), flags: flags.collect() }
}

fn print_turn(game: &Game, events: &[Event], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Turn {}", game.turns_played())?;
    for UnitReport { name, at, destination } in report(game).units {
        let bound = destination.map_or(String::new(), |to| format!(", bound for {to}"));
        writeln!(out, "  {} at {at}{bound}", shown(name))?;
    }
    events
        .iter()
        .filter_map(|event| crate::news::news(game, event))
        .try_for_each(|news| writeln!(out, "  {news}"))
}
