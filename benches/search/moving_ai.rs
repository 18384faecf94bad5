//! The Moving AI maps, with their published lengths.

use std::{fs, path::Path};

use marchland::{Scenario, Tile};

use crate::{Query, baseline::Baseline, route, timed};

/// The baseline takes minutes over all of a large map's queries, so about this many, evenly
/// spread, are timed. All are checked.
const TIMED: usize = 400;
/// A pass shorter than this is repeated, and the best time kept.
const LONG_ENOUGH: f64 = 0.5;

fn queries(map: &Path) -> Vec<(Query, f64)> {
    let text = fs::read_to_string(map.with_extension("map.scen")).expect("a .scen beside each map");
    let query = |line: &str| {
        let numbers: Vec<f64> =
            line.split_whitespace().skip(4).map(|n| n.parse().unwrap()).collect();
        let &[x, y, to_x, to_y, length] = numbers.as_slice() else { return None };
        Some(((Tile::new(x as i32, y as i32), Tile::new(to_x as i32, to_y as i32)), length))
    };
    text.lines().skip(1).filter_map(query).collect()
}

fn best_of(mut pass: impl FnMut() -> f64) -> f64 {
    let first = pass();
    (1..((LONG_ENOUGH / first) as usize).min(50)).map(|_| pass()).fold(first, f64::min)
}

pub fn run(folder: &Path) {
    let entries =
        fs::read_dir(folder).expect("a folder of maps").map(|entry| entry.unwrap().path());
    let mut maps: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|e| e == "map")).collect();
    maps.sort();
    println!("\n| map | queries | baseline, µs | unprepared | prepared | preparation, s |");
    let mut ratios = Vec::new();
    for path in maps {
        let all = queries(&path);
        let sample: Vec<_> = all.iter().step_by(all.len().div_ceil(TIMED)).copied().collect();
        let load = || Scenario::load(&path).unwrap().into_game();
        let answer = |game: &mut marchland::Game, queries: &[(Query, f64)]| {
            let id = game.units().next().unwrap().0;
            for &(query, length) in queries {
                let cost = route(game, id, query).cost().unwrap().to_f64();
                assert!((cost - length).abs() <= 0.01, "{query:?} is {cost}, not {length}");
            }
        };
        let mut game = load();
        let baseline = Baseline::new(&game);
        let theirs = best_of(|| {
            timed(|| {
                sample.iter().for_each(|&(query, length)| {
                    assert!((baseline.cost(query).unwrap() - length).abs() < 0.05)
                })
            })
            .1
        });
        // A fresh game each time, so that its step table and regions are paid for here.
        let unprepared = best_of(|| {
            let mut game = load();
            timed(|| answer(&mut game, &sample)).1
        });
        let preparation = timed(|| game.prepare()).1;
        let prepared = best_of(|| timed(|| answer(&mut game, &sample)).1);
        answer(&mut game, &all);

        let (name, mean) =
            (path.file_stem().unwrap().display(), theirs / sample.len() as f64 * 1e6);
        let (count, before, after) = (all.len(), theirs / unprepared, theirs / prepared);
        println!(
            "| {name} | {count} | {mean:.0} | {before:.1}× | {after:.1}× | {preparation:.2} |"
        );
        ratios.push([before, after]);
    }
    let [before, after] =
        [0, 1].map(|n| (ratios.iter().map(|r| r[n].ln()).sum::<f64>() / ratios.len() as f64).exp());
    println!("| geometric mean | | | {before:.1}× | {after:.1}× | |");
}
