//! The worlds, the queries and the timing that all the benchmarks share.

use std::{hint::black_box, time::Instant};

use fastrand::Rng;
use marchland::{Game, Grid, Layout, Route, Rules, Scenario, Shortfall, Tile, Unit, UnitId, Wrap};

pub type Query = (Tile, Tile);

/// A world with one walker of speed 2 on its largest land, and no flags.
pub fn world(side: usize, layout: Layout, shortfall: Shortfall) -> (Game, UnitId) {
    let generated = Scenario::generate(Grid::new(side, side, layout, Wrap::Off).unwrap(), 1)
        .unwrap()
        .into_game();
    let mut rules = Rules::default();
    rules.shortfall = shortfall;
    let mut game = Game::new(generated.map().clone(), rules);
    let id = game.add_unit(Unit::new("Walker", generated.flags()[0].at())).unwrap();
    (game, id)
}

/// Pairs of random tiles that the unit can reach.
pub fn pairs(game: &Game, id: UnitId, count: usize) -> Vec<Query> {
    let mut rng = Rng::with_seed(7);
    let side = game.map().grid().width();
    let tiles = std::iter::repeat_with(|| Tile::new(rng.i32(0..side), rng.i32(0..side)));
    let tiles: Vec<_> = tiles
        .filter(|&tile| game.preview(id, tile).unwrap().turns().is_some())
        .take(2 * count)
        .collect();
    tiles.chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

/// The result of some work, and the seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64())
}

/// A query as `route --batch` answers it: the unit is put there, and every step is listed.
pub fn route(game: &mut Game, id: UnitId, (from, to): Query) -> Route {
    let unit = game.unit(id).unwrap().clone().with_position(from);
    game.replace_unit(id, unit).unwrap();
    game.preview(id, to).unwrap()
}

/// The total seconds of each contender over all queries. They take turns a few queries at a time,
/// so that a drift in the machine's speed falls on all alike.
pub fn race<Q, const N: usize>(queries: &[Q], mut contenders: [&mut dyn FnMut(&Q); N]) -> [f64; N] {
    let mut totals = [0.0; N];
    for batch in queries.chunks(10) {
        for (total, answer) in totals.iter_mut().zip(&mut contenders) {
            *total += timed(|| batch.iter().for_each(&mut **answer)).1;
        }
    }
    totals
}
