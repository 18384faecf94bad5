//! Generated worlds: routes and hopeless targets.

use marchland::{Command, Game, HexLayout, Layout, Outcome, Shortfall, Tile, Unit, UnitId};

use crate::{
    baseline::Baseline,
    measure::{Query, pairs, race, route, timed, world},
};

const QUERIES: usize = 100;
pub const LAYOUTS: [Layout; 2] = [Layout::Square8, Layout::Hex(HexLayout::OddRows)];

fn time_routes(game: &mut Game, id: UnitId, queries: &[Query]) -> f64 {
    timed(|| queries.iter().filter_map(|&query| route(game, id, query).turns()).sum::<u64>()).1
}

pub fn routes() {
    println!("\n| 1024×1024 | shortfall | baseline, ms | unprepared | prepared | preparation, s |");
    for layout in LAYOUTS {
        // `Wait` reaches the fewest tiles, so its queries suit all three.
        let (game, id) = world(1024, layout, Shortfall::Wait);
        let queries = pairs(&game, id, QUERIES);
        let baseline = Baseline::new(&game);
        for shortfall in [Shortfall::Enter, Shortfall::Carry, Shortfall::Wait] {
            let [(mut plain, id), (mut prepared, _)] =
                [(); 2].map(|()| world(1024, layout, shortfall));
            let preparation = timed(|| prepared.prepare()).1;
            let [theirs, unprepared, prepared] = race(
                &queries,
                [
                    &mut |&query| assert!(baseline.cost(query).is_some()),
                    &mut |&query| assert!(route(&mut plain, id, query).turns().is_some()),
                    &mut |&query| assert!(route(&mut prepared, id, query).turns().is_some()),
                ],
            );
            let before = theirs / unprepared;
            let after = theirs / prepared;
            let mean = theirs / QUERIES as f64 * 1e3;
            println!(
                "| {layout:?} | {shortfall:?} | {mean:.1} | {before:.1}× | {after:.1}× | {preparation:.2} |"
            );
        }
    }
}

pub fn hopeless_targets() {
    let (mut game, id) = world(1024, Layout::Square8, Shortfall::Enter);
    game.prepare();
    let queries = pairs(&game, id, QUERIES);
    let mean = time_routes(&mut game, id, &queries) / QUERIES as f64;
    println!("\n| 1024×1024, prepared | µs | share of a mean query ({:.0} µs) |", mean * 1e6);
    let report = |what: &str, game: &Game, targets: &[Tile], outcome| {
        let all = || {
            assert!(targets.iter().all(|&to| game.preview(id, to).unwrap().outcome() == outcome))
        };
        let each = timed(all).1 / targets.len() as f64;
        println!("| {what} | {:.1} | {:.2}% |", each * 1e6, each / mean * 100.0);
    };
    let targets: Vec<_> = queries.iter().map(|&(_, to)| to).collect();
    let rings: Vec<_> = targets.iter().flat_map(|&to| game.map().grid().neighbours(to)).collect();
    let mut walled = game.clone();
    walled.apply(Command::SetTiles(rings.clone(), "Water".into())).unwrap();
    walled.prepare();
    report("cut off by terrain", &walled, &targets, Outcome::NoRoute);
    for tile in rings {
        game.add_unit(Unit::new("Guard", tile).with_team("Rival")).ok();
    }
    report("ringed by units", &game, &targets, Outcome::Blocked);
}

pub fn at_the_limits() {
    println!("\n| side | generating, s | preparation, s | mean query, ms |");
    for side in [512, 1024, 2048] {
        let ((mut game, id), generating) = timed(|| world(side, Layout::Square8, Shortfall::Enter));
        let preparation = timed(|| game.prepare()).1;
        let queries = pairs(&game, id, QUERIES);
        let query = time_routes(&mut game, id, &queries) / QUERIES as f64 * 1e3;
        println!("| {side} | {generating:.2} | {preparation:.2} | {query:.2} |");
    }
}
