//! Short ways to set a game up and play it.

use std::{path::Path, process};

use marchland::{Command, Event, Game, Scenario, Tile, UnitId};

/// A game on the terrain of `tests/cases`, from a scenario's other fields.
pub fn game(fields: &str) -> Game {
    let text =
        format!(r#"(version: 1, name: "Test", terrain: "tests/cases/terrain.ron", {fields})"#);
    Scenario::from_ron(&text).unwrap().into_game()
}

/// A game on the shipped terrain, on `Square4` unless the fields begin with a grid.
pub fn shipped_game(fields: &str) -> Game {
    let grid = if fields.starts_with("grid") { "" } else { "grid: Square4," };
    Scenario::from_ron(&format!(r#"(version: 5, name: "Test", {grid} {fields})"#))
        .unwrap()
        .into_game()
}

pub fn id(game: &Game, name: &str) -> UnitId {
    game.unit_named(name).unwrap()
}

pub fn at(game: &Game, name: &str) -> (i32, i32) {
    game.unit(id(game, name)).unwrap().at().into()
}

pub fn destination(game: &Game, name: &str) -> Option<(i32, i32)> {
    game.destination(id(game, name)).map(Into::into)
}

pub fn go(game: &mut Game, name: &str, to: (i32, i32)) -> Vec<Event> {
    game.apply(Command::Go(id(game, name), to.into())).unwrap()
}

pub fn turns(game: &mut Game, count: usize) -> Vec<Event> {
    (0..count).flat_map(|_| game.apply(Command::NextTurn).unwrap()).collect()
}

pub fn way(game: &Game, name: &str) -> Vec<(i32, i32)> {
    game.route(id(game, name)).unwrap().steps().iter().map(|step| step.at.into()).collect()
}

pub fn tile(x: i32, y: i32) -> Tile {
    Tile::new(x, y)
}

pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

/// The binary, as if installed: it is told nothing of the checkout or of a display.
pub fn binary(folder: impl AsRef<Path>) -> process::Command {
    let mut binary = process::Command::new(env!("CARGO_BIN_EXE_marchland"));
    for name in ["CARGO_MANIFEST_DIR", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        binary.env_remove(name);
    }
    binary.current_dir(folder);
    binary
}

pub fn run(folder: impl AsRef<Path>, line: &str) -> Run {
    let output = binary(&folder).args(line.split_whitespace()).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code(), out, err }
}
