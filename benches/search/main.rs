//! The search beside the `pathfinding` crate's A*, in the same run. See `docs/performance.md`.
//!
//! Arguments: a folder of Moving AI maps, and any of the parts that `main` names.
//! With none, all is run but `crowd`, which takes many minutes, and what needs a folder.

mod armies;
mod baseline;
mod moving_ai;
mod player;
mod worlds;

use std::{hint::black_box, path::Path, time::Instant};

use marchland::{Game, Route, Tile, UnitId};

type Query = (Tile, Tile);

fn main() {
    let parts: [(_, fn()); 8] = [
        ("worlds", worlds::routes),
        ("sweep", player::sweep),
        ("group", player::group),
        ("edit", player::edit),
        ("hopeless", worlds::hopeless_targets),
        ("march", armies::march),
        ("crowd", armies::crowd),
        ("limits", worlds::at_the_limits),
    ];
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if asked.is_empty() {
        parts.iter().filter(|(name, _)| *name != "crowd").for_each(|(_, run)| run());
    }
    for word in asked {
        match parts.iter().find(|(name, _)| *name == word) {
            Some((_, run)) => run(),
            None => moving_ai::run(Path::new(&word)),
        }
    }
}

/// The result of some work, and the seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64())
}

/// A query as `route --batch` answers it: the unit is put there, and every step is listed.
fn route(game: &mut Game, id: UnitId, (from, to): Query) -> Route {
    let unit = game.unit(id).unwrap().clone().with_position(from);
    game.replace_unit(id, unit).unwrap();
    game.preview(id, to).unwrap()
}

/// The total seconds of each contender over all queries. They take turns a few queries at a time,
/// so that a drift in the machine's speed falls on all alike.
fn race<Q, const N: usize>(queries: &[Q], mut contenders: [&mut dyn FnMut(&Q); N]) -> [f64; N] {
    let mut totals = [0.0; N];
    for batch in queries.chunks(10) {
        for (total, answer) in totals.iter_mut().zip(&mut contenders) {
            *total += timed(|| batch.iter().for_each(&mut **answer)).1;
        }
    }
    totals
}
