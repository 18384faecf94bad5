//! `marchland route`: one route as JSON or as a drawing, or a batch of them.

use std::{collections::HashMap, io::Write, path::Path, process::ExitCode};

use marchland::{
    Cause, Command, Game, HexLayout, Layout, NoRoute, Outcome, Points, Refusal, Route, Scenario,
    Step, Target, Tile, UnitId, files::Source,
};

use super::{
    Failure, NOT_FOUND,
    arguments::{RouteQuery, tile},
};
use crate::{
    news::{delays, reason},
    words::{rounded, shown},
};

/// Fewer queries than this are answered before the tables could help.
const WORTH_PREPARING: usize = 8;

#[derive(serde::Serialize)]
struct Answer<'a> {
    outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points_left: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<&'a [Step]>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    waits: &'a [Step],
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked_by: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known_steps: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Totals,
    Steps,
    StepsAndCause,
}

pub(super) fn run(query: &RouteQuery, out: &mut impl Write) -> Result<ExitCode, Failure> {
    let mut game = Scenario::load(&query.file)?.into_game();
    let no_units = || Failure::Other(format!("{} has no units", query.file.display()));
    let unit = match &query.unit {
        Some(name) => game.unit_named(name)?,
        None => game.units().next().ok_or_else(no_units)?.0,
    };
    if game.rules().fog {
        // With `--from` the team knows what it knew, and sees nothing from there.
        game = game.view(game.unit(unit).ok_or(Refusal::NoSuchUnit)?.team())?;
    }
    let is_hypothetical = query.from.is_some() || query.batch.is_some();
    if is_hypothetical && !game.is_over() {
        game.apply(Command::Stop(unit))?;
    }
    if let Some(queries) = &query.batch {
        return batch(game, unit, queries, out);
    }
    if let Some(from) = query.from {
        put(&mut game, unit, from)?;
    }
    let name = shown(game.unit(unit).ok_or(Refusal::NoSuchUnit)?.name());
    let no_order = || Failure::Other(format!("{name} has no order; say where to with `--to X,Y`"));
    let route = match query.to {
        Some(to) if let Some(radius) = query.within => {
            game.preview_near(unit, Target::Tile(to), radius)?
        }
        Some(to) => game.preview(unit, to)?,
        None => game.route(unit).ok_or_else(no_order)?,
    };
    let detail = if query.to.is_some() { Detail::Steps } else { Detail::StepsAndCause };
    let printed =
        if query.json { print_json(&route, detail, out) } else { draw(&game, unit, &route, out) };
    if route.outcome() == Outcome::NoRoute {
        return Ok(NOT_FOUND.into());
    }
    printed.map(|()| ExitCode::SUCCESS)
}

fn put(game: &mut Game, id: UnitId, at: Tile) -> Result<(), Refusal> {
    let unit = game.unit(id).ok_or(Refusal::NoSuchUnit)?.clone();
    game.replace_unit(id, unit.with_position(at)).map(drop)
}

fn batch(
    mut game: Game,
    unit: UnitId,
    path: &Path,
    out: &mut impl Write,
) -> Result<ExitCode, Failure> {
    let source = Source::read_given(path)?;
    // A unit that is put on another's line bends it, which must not carry over to the next query.
    let untouched =
        game.units().any(|(id, _)| game.destination(id).is_some()).then(|| game.clone());
    let mut queries = Vec::new();
    for line in source.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let mut splits = line.match_indices(char::is_whitespace).map(|(at, _)| line.split_at(at));
        let query = splits.find_map(|(from, to)| Some((tile(from).ok()?, tile(to).ok()?)));
        let (from, to) =
            query.ok_or_else(|| source.fault(line, "a query is `X,Y X,Y`: from, then to"))?;
        put(&mut game, unit, from).map_err(|refusal| source.fault(line, refusal))?;
        let grid = game.map().grid();
        if !grid.contains(to) {
            let last = Tile::new(grid.width() - 1, grid.height() - 1);
            return Err(source.fault(line, Refusal::OffMap(to, last)).into());
        }
        queries.push((from, to));
    }
    if queries.len() >= WORTH_PREPARING {
        let twin = game.clone();
        std::thread::spawn(move || twin.prepare());
    }
    for (from, to) in queries {
        if let Some(untouched) = &untouched {
            game = untouched.clone();
        }
        put(&mut game, unit, from)?;
        print_json(&game.preview(unit, to)?, Detail::Totals, out)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn print_json(route: &Route, detail: Detail, out: &mut impl Write) -> Result<(), Failure> {
    let with_steps = detail != Detail::Totals;
    let answer = Answer {
        outcome: route.outcome(),
        turns: route.turns(),
        points_left: route.points_left().map(Points::to_f64),
        cost: route.cost().map(Points::to_f64),
        steps: (with_steps && route.turns().is_some()).then(|| route.steps()),
        waits: if with_steps { route.waits() } else { &[] },
        blocked_by: if detail == Detail::StepsAndCause { route.blocked_by() } else { None },
        known_steps: Some(route.known_steps()).filter(|&known| known < route.steps().len()),
    };
    serde_json::to_writer(&mut *out, &answer).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}

fn draw(game: &Game, id: UnitId, route: &Route, out: &mut impl Write) -> Result<(), Failure> {
    let mut marks: HashMap<_, _> =
        game.units().map(|(_, unit)| (unit.at(), "&".to_owned())).collect();
    marks.extend(route.steps().iter().map(|step| (step.at, "*".to_owned())));
    marks.insert(route.destination(), "X".to_owned());
    marks.extend(route.turn_ends().filter_map(|step| Some((step.at, step.turn?.to_string()))));
    marks.insert(route.start(), "@".to_owned());

    let map = game.map();
    let layout = game.map().grid().layout();
    let width = marks.values().map(|mark| mark.len() + 1).max().unwrap_or(2).next_multiple_of(2);
    let shifted_rows = matches!(layout, Layout::Hex(HexLayout::OddRows | HexLayout::EvenRows));
    let shifted_columns = matches!(layout, Layout::Hex(_)) && !shifted_rows;
    let evens_shift = matches!(layout, Layout::Hex(HexLayout::EvenRows | HexLayout::EvenColumns));
    let shift = |line: i32| usize::from((line % 2 == 0) == evens_shift);
    for (y, row) in (0..).zip(map.rows()) {
        // Staggered columns take two lines a row.
        for half in 0..=usize::from(shifted_columns) {
            let indent = usize::from(shifted_rows) * shift(y) * width / 2;
            let cells = (0..).zip(row.chars()).map(|(x, symbol)| match (Tile::new(x, y), symbol) {
                _ if shifted_columns && shift(x) != half => " ".repeat(width),
                (tile, _) if marks.contains_key(&tile) => format!("{:width$}", marks[&tile]),
                (_, symbol) => format!("{symbol:width$}"),
            });
            writeln!(out, "{:indent$}{}", "", cells.collect::<String>().trim_end())?;
        }
    }

    let name = shown(game.unit(id).ok_or(Refusal::NoSuchUnit)?.name());
    let to = route.destination();
    let verdict = match (route.outcome(), route.turns().zip(route.points_left()).zip(route.cost()))
    {
        (outcome, Some(((turns, left), cost))) => {
            let nearest =
                if outcome == Outcome::Nearest { ", the nearest it can get," } else { "" };
            let plural = if turns == 1 { "" } else { "s" };
            let left = rounded(left);
            let cost = rounded(cost);
            format!(
                "{name} reaches {to}{nearest} in {turns} turn{plural} with {left} left, at a cost of {cost}."
            )
        }
        (Outcome::Blocked, _) => {
            let cause = reason(route.blocked_by().unwrap_or(Cause::UnitsInTheWay));
            format!("{name} is blocked on the way to {to}: {cause}.")
        }
        _ => {
            let why = match route.why_no_route() {
                Some(NoRoute::CannotEnter) => "it cannot enter that tile",
                Some(NoRoute::TooDear) => "a step costs more than it has in a turn",
                _ => "the terrain cuts it off",
            };
            format!("{name} has no route to {to}: {why}.")
        }
    };
    let guess = route.steps().get(route.known_steps());
    let guess = guess
        .map(|step| format!("From {} on it is a guess: the fog or a rival may spoil it.", step.at));
    let verdict = [Some(verdict), guess, delays(game, route)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n");
    Ok(writeln!(out, "\n{verdict}\n@ start   * step   1 2 3 end of a turn   & another unit")?)
}
