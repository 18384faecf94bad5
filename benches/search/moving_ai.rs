//! The Moving AI maps, with their published lengths.

use std::{fs, path::Path};

use marchland::{Game, Scenario, Tile};

use crate::{
    baseline::Baseline,
    measure::{Query, race, route, timed},
};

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
        let [mut plain, mut prepared] =
            [(); 2].map(|()| Scenario::load(&path).unwrap().into_game());
        let baseline = Baseline::new(&plain);
        let id = plain.units().next().unwrap().0;
        let preparation = timed(|| prepared.prepare()).1;
        let answer = |game: &mut Game, &(query, length): &(Query, f64)| {
            let cost = route(game, id, query).cost().unwrap().to_f64();
            assert!((cost - length).abs() <= 0.01, "{query:?} is {cost}, not {length}");
        };
        let [theirs, unprepared, prepared] = race(
            &all,
            [
                &mut |&(query, length)| {
                    assert!((baseline.cost(query).unwrap() - length).abs() < 0.05)
                },
                // Its step table and regions are built, and paid for, in the first query.
                &mut |query| answer(&mut plain, query),
                &mut |query| answer(&mut prepared, query),
            ],
        );

        let name = path.file_stem().unwrap().display();
        let mean = theirs / all.len() as f64 * 1e6;
        let count = all.len();
        let before = theirs / unprepared;
        let after = theirs / prepared;
        println!(
            "| {name} | {count} | {mean:.0} | {before:.1}× | {after:.1}× | {preparation:.2} |"
        );
        ratios.push([before, after]);
    }
    let [before, after] =
        [0, 1].map(|n| (ratios.iter().map(|r| r[n].ln()).sum::<f64>() / ratios.len() as f64).exp());
    println!("| geometric mean | | | {before:.1}× | {after:.1}× | |");
}
