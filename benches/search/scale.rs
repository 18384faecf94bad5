//! How the cost grows with the army, on open ground with the same room for each unit.

use fastrand::Rng;
use marchland::{Command, Game, Grid, Layout, Map, Rules, Terrain, Tile, Unit, UnitId, Wrap};

use crate::measure::timed;

const TILES_FOR_EACH: usize = 24;
const MARCH: i32 = 10;
const TURNS: usize = 3;
const TRIALS: usize = 5;

/// Units of two teams, each with a tile some steps off. `add` puts one on the map.
fn army(
    count: usize,
    rules: Rules,
    add: impl Fn(&mut Game, Unit) -> UnitId,
) -> (Game, Vec<(UnitId, Tile)>) {
    let side = (count * TILES_FOR_EACH).isqrt();
    let grid = Grid::new(side, side, Layout::Square8, Wrap::Off).unwrap();
    let mut game = Game::new(Map::filled(Terrain::shipped(), grid, "Grassland").unwrap(), rules);
    let mut rng = Rng::with_seed(1);
    let mut tiles: Vec<_> = grid.tiles().collect();
    rng.shuffle(&mut tiles);
    let mut goals = Vec::new();
    for (&at, team) in tiles[..count].iter().zip(["Blue", "Red"].iter().cycle()) {
        let id = add(&mut game, Unit::new("Marcher", at).with_team(team));
        let [x, y] =
            [at.x, at.y].map(|it| (it + rng.i32(-MARCH..=MARCH)).clamp(0, side as i32 - 1));
        goals.push((id, Tile::new(x, y)));
    }
    (game, goals)
}

fn plain(game: &mut Game, unit: Unit) -> UnitId {
    game.add_unit(unit).unwrap()
}

fn carrier(game: &mut Game, unit: Unit) -> UnitId {
    plain(game, unit.with_capacity(1, &[]))
}

fn passenger(game: &mut Game, unit: Unit) -> UnitId {
    carrier(game, unit.clone());
    plain(game, unit)
}

/// The least of several times for these commands.
fn seconds(game: &Game, commands: &[Command]) -> f64 {
    let trial = |_| {
        let mut game = game.clone();
        timed(|| commands.iter().for_each(|it| drop(game.apply(it.clone()).unwrap()))).1
    };
    (0..TRIALS).map(trial).fold(f64::MAX, f64::min)
}

fn turn(count: usize, rules: Rules, add: fn(&mut Game, Unit) -> UnitId) -> f64 {
    let (mut game, goals) = army(count, rules, add);
    for (id, to) in goals {
        game.apply(Command::Go(id, to)).unwrap();
    }
    seconds(&game, &vec![Command::NextTurn; TURNS]) / TURNS as f64
}

fn paths(count: usize) -> f64 {
    let (game, goals) = army(count, Rules::default(), plain);
    let follow = |(id, to)| {
        let route = game.preview(id, to).unwrap();
        Command::Follow(id, route.steps().iter().map(|step| step.at).collect())
    };
    seconds(&game, &goals.into_iter().map(follow).collect::<Vec<_>>())
}

pub fn run() {
    let open = Rules::default();
    let mut fog = open;
    (fog.fog, fog.map_known) = (true, true);
    let mut wary = fog;
    wary.stop_on_sighting = true;
    let rows: [(_, &dyn Fn(usize) -> f64); 6] = [
        ("Next Turn", &|count| turn(count, open, plain)),
        ("every unit has a capacity", &|count| turn(count, open, carrier)),
        ("every unit leaves a carrier", &|count| turn(count, open, passenger)),
        ("in fog", &|count| turn(count, fog, plain)),
        ("with `stop_on_sighting`", &|count| turn(count, wary, plain)),
        ("giving every unit a path", &paths),
    ];
    println!("\n| work | 500 units, ms | 5,000 units, ms | growth |");
    for (name, work) in rows {
        let [few, many] = [500, 5000].map(|count| work(count) * 1e3);
        println!("| {name} | {few:.0} | {many:.0} | {:.0}× |", many / few);
    }
}
