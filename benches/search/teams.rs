//! Next Turn while rival teams march through each other, against finding all their routes alone.

use marchland::{Command, Game, Layout, Shortfall, Tile, Unit, UnitId};

use crate::{
    measure::{pairs, timed, world},
    planner::{alone, goals},
};

const TEAMS: [&str; 4] = ["Blue", "Red", "Green", "Gold"];

/// Enough for groups from opposite camps to meet and get past each other.
const TURNS: usize = 30;

/// A prepared world with no units, and pairs of tiles on its largest land.
fn empty_world(side: usize, zones: bool, pair_count: usize) -> (Game, Vec<(Tile, Tile)>) {
    let (mut game, scout) = world(side, Layout::Square8, Shortfall::Enter);
    let pairs = pairs(&game, scout, pair_count);
    game.remove_unit(scout).unwrap();
    let mut rules = *game.rules();
    rules.zone_of_control = zones;
    game.set_rules(rules).unwrap();
    (game, pairs)
}

/// Adds a unit of speed 1, 2 or 3, in rotation, if there is room for it.
fn add(game: &mut Game, team: &str, at: Tile) -> Option<UnitId> {
    let speed = 1 + game.units().count() as u32 % 3;
    game.add_unit(Unit::new("Marcher", at).with_team(team).with_speed(speed)).ok()
}

fn scattered(side: usize, teams: usize, size: usize, zones: bool) -> Game {
    let (mut game, pairs) = empty_world(side, zones, 2 * teams * size);
    let mut orders = Vec::new();
    for (from, to) in pairs {
        if orders.len() < teams * size
            && let Some(unit) = add(&mut game, TEAMS[orders.len() % teams], from)
        {
            orders.push(Command::Go(unit, to));
        }
    }
    game.prepare();
    for order in orders {
        game.apply(order).unwrap();
    }
    game
}

/// Four groups, each sent to the camp in the opposite quarter of the map.
fn camps(side: usize, size: usize) -> Game {
    let (mut game, pairs) = empty_world(side, false, 500);
    let grid = *game.map().grid();
    let camps = [(1, 1), (3, 3), (1, 3), (3, 1)].map(|(x, y)| {
        let middle = Tile::new(x * side as i32 / 4, y * side as i32 / 4);
        pairs.iter().map(|pair| pair.0).min_by_key(|&tile| grid.distance(tile, middle)).unwrap()
    });
    let mut orders = Vec::new();
    for (index, camp) in camps.into_iter().enumerate() {
        let mut tiles = grid.tiles_within(camp, 12);
        tiles.sort_by_key(|&tile| grid.distance(camp, tile));
        let units = tiles.into_iter().filter_map(|tile| add(&mut game, TEAMS[index], tile));
        orders.push(Command::GoTogether(units.take(size).collect(), camps[index ^ 1]));
    }
    game.prepare();
    for order in orders {
        game.apply(order).unwrap();
    }
    game
}

fn report(name: &str, mut game: Game) {
    let (_, baseline) = alone(&game, &goals(&game));
    let turn = |_| timed(|| game.apply(Command::NextTurn).unwrap()).1;
    let turns: Vec<f64> = (0..TURNS).map(turn).collect();
    let mean = turns.iter().sum::<f64>() / TURNS as f64;
    let longest = turns.into_iter().fold(0.0, f64::max);
    let ratio = mean / baseline;
    println!("| {name} | {baseline:.3} | {mean:.3} | {longest:.3} | {ratio:.2}× |");
}

pub fn run() {
    println!("\n| teams | alone, s | mean turn, s | longest turn, s | mean over alone |");
    report("4 of 25, 128²", scattered(128, 4, 25, false));
    report("4 of 25, 256²", scattered(256, 4, 25, false));
    report("4 groups of 50, 128²", camps(128, 50));
    report("4 of 100 with zones, 128²", scattered(128, 4, 100, true));
    report("2 of 500, 512²", scattered(512, 2, 500, false));
}
