//! Whole teams from a folder of `.ron` files, against finding each unit's route with nobody about.

use std::path::{Path, PathBuf};

use marchland::{Command, Event, Game, Scenario, Tile, UnitId};

use crate::measure::timed;

/// A game in which nobody has moved for so many turns has come to rest.
const QUIET_TURNS: u64 = 20;

/// The turns that each unit would take alone, and the seconds that it takes to find them all.
pub fn alone(game: &Game, goals: &[(UnitId, Tile)]) -> (u64, f64) {
    let mut idle = game.clone();
    game.units().for_each(|(id, _)| drop(idle.remove_unit(id)));
    let mut turns = 0;
    let mut seconds = 0.0;
    for &(id, to) in goals {
        let id = idle.add_unit(game.unit(id).unwrap().clone()).unwrap();
        let (route, time) = timed(|| idle.preview(id, to).unwrap());
        (turns, seconds) = (turns + route.turns().unwrap_or(0), seconds + time);
        idle.remove_unit(id).unwrap();
    }
    (turns, seconds)
}

pub fn goals(game: &Game) -> Vec<(UnitId, Tile)> {
    game.units().filter_map(|(id, _)| Some((id, game.destination(id)?))).collect()
}

/// A scenario in which every unit has a destination, loaded and played to the last arrival.
fn crowd(name: &str, text: &str) {
    let (mut game, mut seconds) = timed(|| Scenario::from_ron(text).unwrap().into_game());
    let goals = goals(&game);
    let mut arrived = 0;
    let mut turns = 0;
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

/// The orders in a file's comments: lines of `// Do: JSON`, or "Sending all to (x, y)".
fn clicks(game: &Game, text: &str) -> Vec<Command> {
    if let Some((_, rest)) = text.split_once("Sending all to (") {
        let (x, y) = rest.split_once(')').unwrap().0.split_once(", ").unwrap();
        let target = Tile::new(x.parse().unwrap(), y.parse().unwrap());
        return vec![Command::GoTogether(game.units().map(|(id, _)| id).collect(), target)];
    }
    let read = |json| {
        let command: Command<String> = serde_json::from_str(json).unwrap();
        command.map_units(|name| game.unit_named(&name).ok()).unwrap()
    };
    text.lines().filter_map(|line| line.strip_prefix("// Do: ")).map(read).collect()
}

/// A file's clicks, and then turns until nobody moves, for the longest wait of each kind.
fn waits(name: &str, mut game: Game, clicks: Vec<Command>) {
    let click = |command| timed(|| game.apply(command).unwrap()).1;
    let longest_click = clicks.into_iter().map(click).fold(0.0, f64::max);
    let ordered = goals(&game);
    let queued = ordered.iter().filter(|(id, _)| game.route(*id).unwrap().turns().is_none());
    let queued = queued.count();
    let mut longest_turn = 0.0_f64;
    let mut arrived = 0;
    let mut last_step = game.turns_played();
    while game.turns_played() < last_step + QUIET_TURNS {
        let (events, seconds) = timed(|| game.apply(Command::NextTurn).unwrap());
        longest_turn = longest_turn.max(seconds);
        for event in events {
            match event {
                Event::Arrived { .. } | Event::Explored { .. } => arrived += 1,
                Event::Stepped { .. } => last_step = game.turns_played(),
                _ => {}
            }
        }
    }
    let sent = ordered.len();
    let left = goals(&game).len();
    println!(
        "| {name} | click {longest_click:.2} s | turn {longest_turn:.2} s | {queued} of {sent} \
         queue | {arrived} done by turn {last_step} | {left} blocked |"
    );
}

pub fn run(folder: &Path) {
    let mut files: Vec<PathBuf> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "ron"));
    files.sort();
    for file in files {
        let name = file.file_stem().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let name = name.to_string_lossy();
        if text.contains("progress:") || text.contains("// Do: ") {
            let game = Scenario::load(&file).unwrap().into_game();
            let clicks = clicks(&game, &text);
            waits(&name, game, clicks);
        } else {
            crowd(&name, &text);
        }
    }
}
