//! Armies on a generated 512×512 world, against finding the same routes with nobody else about.

use marchland::{Command, Game, Layout, Shortfall, Tile, Unit};

use crate::measure::{pairs, route, timed, world};

const EDITS: usize = 10;
const TURNS: usize = 5;

/// Seconds spent on a whole army.
struct Times {
    /// Finding each route alone on the empty map.
    alone: f64,
    /// Giving the orders one by one, each among the units that still stand idle.
    ordering: f64,
    /// The mean of the turns that follow.
    turn: f64,
    /// The mean of making a swamp of a random tile, and of one half way along a unit's line.
    edits: [f64; 2],
}

fn army(units: usize, teams: &[&str]) -> Times {
    let (mut game, scout) = world(512, Layout::Square8, Shortfall::Enter);
    game.prepare();
    let mut empty = game.clone();
    let queries = pairs(&game, scout, units * 11 / 10);
    game.remove_unit(scout).unwrap();
    let mut orders = Vec::new();
    let spare = &queries[queries.len() - EDITS..];
    for (&query, team) in queries.iter().zip(teams.iter().cycle()) {
        if orders.len() < units
            && let Ok(id) = game.add_unit(Unit::new("Marcher", query.0).with_team(team))
        {
            orders.push((id, query));
        }
    }
    // The two take turns, so that a drift in the machine's speed falls on both alike.
    let mut alone = 0.0;
    let mut ordering = 0.0;
    for batch in orders.chunks(10) {
        alone +=
            timed(|| batch.iter().for_each(|&(_, query)| drop(route(&mut empty, scout, query)))).1;
        let give = |&(id, (_, to))| drop(game.apply(Command::Go(id, to)).unwrap());
        ordering += timed(|| batch.iter().for_each(give)).1;
    }
    let turns = timed(|| (0..TURNS).for_each(|_| drop(game.apply(Command::NextTurn).unwrap()))).1;
    let lines = game.units().filter_map(|(id, _)| game.route(id));
    let busy = lines.filter_map(|line| Some(line.steps().get(line.steps().len() / 2)?.at));
    let edits = [edit(&game, spare.iter().map(|query| query.1)), edit(&game, busy)];
    Times { alone, ordering, turn: turns / TURNS as f64, edits }
}

fn edit(game: &Game, tiles: impl Iterator<Item = Tile>) -> f64 {
    let each = tiles.take(EDITS).map(|tile| {
        let mut game = game.clone();
        timed(|| game.apply(Command::SetTiles(vec![tile], "Swamp".into())).unwrap()).1
    });
    each.sum::<f64>() / EDITS as f64
}

fn report(rows: &[(usize, &[&str])]) {
    println!("\n| units | teams | alone, s | ordering | Next Turn | any tile | a tile on a line |");
    for &(units, teams) in rows {
        let Times { alone, ordering, turn, edits: [anywhere, on_a_line] } = army(units, teams);
        let [ordering, turn, anywhere, on_a_line] =
            [ordering, turn, anywhere, on_a_line].map(|time| time / alone);
        let teams = teams.len();
        println!(
            "| {units} | {teams} | {alone:.2} | {ordering:.2}× | {turn:.3}× | {anywhere:.3}× | {on_a_line:.3}× |"
        );
    }
}

pub fn march() {
    report(&[(1000, &["Player", "Rival"]), (1000, &["Player"]), (100, &["Player", "Rival"])]);
    waypoints();
}

fn waypoints() {
    let (mut game, id) = world(512, Layout::Square8, Shortfall::Enter);
    game.prepare();
    let mut empty = game.clone();
    let queries = pairs(&game, id, 100);
    let legs = queries.windows(2).map(|pair| (pair[0].1, pair[1].1));
    let alone = timed(|| legs.for_each(|leg| drop(route(&mut empty, id, leg)))).1;
    let add = |&(_, to)| drop(game.apply(Command::GoOn(id, to)).unwrap());
    let adding = timed(|| queries.iter().for_each(add)).1;
    println!(
        "\n100 waypoints, added one by one: {adding:.2} s, {:.1}× their legs alone",
        adding / alone
    );
}

pub fn crowd() {
    report(&[(3000, &["Player"])]);
}
