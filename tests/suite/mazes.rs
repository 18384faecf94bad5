//! Arrival in small mazes, against a brute force over the moves of all the units.

use std::collections::BTreeSet;

use fastrand::Rng;
use marchland::{Command, Game, Layout, Map, OtherUnits, Rules, Terrain, Tile, Unit, Wrap};

use crate::{
    random::{pick, seeds},
    support::turns,
};

struct Marcher {
    from: Tile,
    to: Tile,
    speed: u32,
}

/// Corridors, bays and a few loops, dug out of rock from one tile.
fn maze(rng: &mut Rng) -> BTreeSet<Tile> {
    let mut floor = BTreeSet::from([Tile::new(rng.i32(0..6), rng.i32(0..4))]);
    let size = rng.usize(6..14);
    while floor.len() < size {
        let tile = Tile::new(rng.i32(0..6), rng.i32(0..4));
        match beside(tile).filter(|near| floor.contains(near)).count() {
            1 => _ = floor.insert(tile),
            2 if rng.u8(..6) == 0 => _ = floor.insert(tile),
            _ => {}
        }
    }
    floor
}

fn beside(tile: Tile) -> impl Iterator<Item = Tile> {
    [(1, 0), (-1, 0), (0, 1), (0, -1)]
        .into_iter()
        .map(move |(x, y)| Tile::new(tile.x + x, tile.y + y))
}

/// Whether any sequence of moves, one unit at a time, puts every unit on its destination.
fn is_solvable(floor: &BTreeSet<Tile>, marchers: &[Marcher], rule: OtherUnits) -> bool {
    let start: Vec<_> = marchers.iter().map(|it| it.from).collect();
    let goal: Vec<_> = marchers.iter().map(|it| it.to).collect();
    let mut seen = BTreeSet::from([start.clone()]);
    let mut pending = vec![start];
    while let Some(places) = pending.pop() {
        for (index, marcher) in marchers.iter().enumerate() {
            let may_enter = |tile: &Tile| {
                floor.contains(tile) && (rule != OtherUnits::Block || !places.contains(tile))
            };
            let mut reach = BTreeSet::from([places[index]]);
            for _ in 0..marcher.speed {
                reach.extend(reach.clone().into_iter().flat_map(beside).filter(may_enter));
            }
            for tile in reach.into_iter().filter(|tile| !places.contains(tile)) {
                let mut next = places.clone();
                next[index] = tile;
                if seen.insert(next.clone()) {
                    pending.push(next);
                }
            }
        }
    }
    seen.contains(&goal)
}

/// Gives the orders one click at a time, and plays them out.
fn all_arrive(floor: &BTreeSet<Tile>, marchers: &[Marcher], rule: OtherUnits) -> bool {
    let symbol = |x, y| if floor.contains(&Tile::new(x, y)) { '.' } else { '^' };
    let rows: Vec<String> = (0..4).map(|y| (0..6).map(|x| symbol(x, y)).collect()).collect();
    let map = Map::from_rows(Terrain::shipped(), Layout::Square4, Wrap::Off, &rows).unwrap();
    let mut rules = Rules::default();
    rules.other_units = rule;
    let mut game = Game::new(map, rules);
    let add = |it: &Marcher| game.add_unit(Unit::new("U", it.from).with_speed(it.speed)).unwrap();
    let units: Vec<_> = marchers.iter().map(add).collect();
    for (&unit, marcher) in units.iter().zip(marchers) {
        game.apply(Command::Go(unit, marcher.to)).unwrap();
    }
    // Once nobody has a line, one more turn lets the blocked try again.
    while units.iter().any(|&unit| game.route(unit).is_some_and(|it| it.turns().is_some())) {
        turns(&mut game, 2);
    }
    units.iter().zip(marchers).all(|(&unit, it)| game.unit(unit).unwrap().at() == it.to)
}

#[test]
fn in_a_maze_that_can_be_solved_nearly_everybody_arrives_whichever_click_came_first() {
    for (rule, least_share) in [(OtherUnits::PassFriends, 1.0), (OtherUnits::Block, 0.9)] {
        let mut solvable = 0_u32;
        let mut solved = 0_u32;
        for (seed, mut rng) in seeds(300) {
            let floor = maze(&mut rng);
            let [starts, goals] = [(); 2].map(|()| {
                let mut tiles: Vec<_> = floor.iter().copied().collect();
                rng.shuffle(&mut tiles);
                tiles
            });
            let count = rng.usize(2..=4);
            let marcher = |(from, to)| Marcher { from, to, speed: pick(&mut rng, &[1, 2, 2, 3]) };
            let marchers: Vec<_> = starts.into_iter().zip(goals).take(count).map(marcher).collect();
            if is_solvable(&floor, &marchers, rule) {
                solvable += 1;
                if all_arrive(&floor, &marchers, rule) {
                    solved += 1;
                } else {
                    println!("{rule:?}, seed {seed}: somebody is stranded");
                }
            }
        }
        println!("{rule:?}: all arrive in {solved} of {solvable} solvable mazes");
        assert!(solvable > 200 && f64::from(solved) >= least_share * f64::from(solvable));
    }
}
