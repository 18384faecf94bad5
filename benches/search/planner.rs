//! Whole teams from a folder of `.ron` files, against finding each unit's route with nobody about.

use std::path::{Path, PathBuf};

use marchland::{Command, Event, Game, Scenario, Tile, UnitId};

use crate::measure::timed;

/// The turns that each unit would take alone, and the seconds that it takes to find them all.
fn alone(game: &Game, goals: &[(UnitId, Tile)]) -> (u64, f64) {
    let mut idle = game.clone();
    game.units().for_each(|(id, _)| drop(idle.remove_unit(id)));
    let (mut turns, mut seconds) = (0, 0.0);
    for &(id, to) in goals {
        let id = idle.add_unit(game.unit(id).unwrap().clone()).unwrap();
        let (route, time) = timed(|| idle.preview(id, to).unwrap());
        (turns, seconds) = (turns + route.turns().unwrap_or(0), seconds + time);
        idle.remove_unit(id).unwrap();
    }
    (turns, seconds)
}

fn goals(game: &Game) -> Vec<(UnitId, Tile)> {
    game.units().filter_map(|(id, _)| Some((id, game.destination(id)?))).collect()
}

/// A scenario in which every unit has a destination, loaded and played to the last arrival.
fn crowd(name: &str, text: &str) {
    let (mut game, mut seconds) = timed(|| Scenario::from_ron(text).unwrap().into_game());
    let (goals, mut arrived, mut turns) = (goals(&game), 0, 0);
    let (least, _) = alone(&game, &goals);
    while goals.iter().any(|&(id, _)| game.route(id).is_some_and(|it| it.turns().is_some())) {
        let (events, time) = timed(|| game.apply(Command::NextTurn).unwrap());
        let arrivals = events.iter().filter(|event| match **event {
            Event::Arrived { unit, at, .. } => goals.contains(&(unit, at)),
            _ => false,
        });
        let count = arrivals.count() as u64;
        (arrived, turns) = (arrived + count, turns + count * game.turns_played());
        seconds += time;
    }
    let cost = turns as f64 / least as f64;
    println!("| {name} | {arrived} of {} arrive | cost {cost:.2} | {seconds:.2} s |", goals.len());
}

/// A save, for its next turn. One that says "Sending all to (x, y)" is for that order instead.
fn wait(name: &str, text: &str) {
    let mut game = Game::from_ron(text).unwrap();
    let units: Vec<_> = game.units().map(|(id, _)| id).collect();
    let target = text.split_once("Sending all to (").map(|(_, rest)| {
        let (x, y) = rest.split_once(')').unwrap().0.split_once(", ").unwrap();
        Tile::new(x.parse().unwrap(), y.parse().unwrap())
    });
    let before = game.clone();
    let command = target.map_or(Command::NextTurn, |to| Command::GoTogether(units, to));
    let (_, seconds) = timed(|| game.apply(command).unwrap());
    let (_, baseline) = alone(&before, &goals(&game));
    let lines: Vec<_> = game.units().filter_map(|(id, _)| game.route(id)).collect();
    let blocked = lines.iter().filter(|line| line.turns().is_none()).count();
    let turns: u64 = lines.iter().filter_map(|line| line.turns()).sum();
    let ratio = seconds / baseline;
    println!(
        "| {name} | {blocked} blocked | {turns} turns in all | {seconds:.2} s | {ratio:.1}× |"
    );
}

pub fn run(folder: &Path) {
    let mut files: Vec<PathBuf> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "ron"));
    files.sort();
    for file in files {
        let (name, text) = (file.file_stem().unwrap(), std::fs::read_to_string(&file).unwrap());
        let run = if text.contains("progress:") { wait } else { crowd };
        run(&name.to_string_lossy(), &text);
    }
}
