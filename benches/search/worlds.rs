//! Generated worlds: routes and hopeless targets.

use fastrand::Rng;
use marchland::{
    Command, Game, Grid, HexLayout, Layout, Outcome, Rules, Scenario, Shortfall, Tile, Unit,
    UnitId, Wrap,
};

use crate::{Query, baseline::Baseline, race, route, timed};

const QUERIES: usize = 100;
pub const LAYOUTS: [Layout; 2] = [Layout::Square8, Layout::Hex(HexLayout::OddRows)];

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
    let (mut rng, side) = (Rng::with_seed(7), game.map().grid().width());
    let tiles = std::iter::repeat_with(|| Tile::new(rng.i32(0..side), rng.i32(0..side)));
    let tiles: Vec<_> = tiles
        .filter(|&tile| game.preview(id, tile).unwrap().turns().is_some())
        .take(2 * count)
        .collect();
    tiles.chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

fn time_routes(game: &mut Game, id: UnitId, queries: &[Query]) -> f64 {
    timed(|| queries.iter().filter_map(|&query| route(game, id, query).turns()).sum::<u64>()).1
}

pub fn routes() {
    println!("\n| 1024×1024 | shortfall | baseline, ms | unprepared | prepared | preparation, s |");
    for layout in LAYOUTS {
        // `Wait` reaches the fewest tiles, so its queries suit all three.
        let (game, id) = world(1024, layout, Shortfall::Wait);
        let (queries, baseline) = (pairs(&game, id, QUERIES), Baseline::new(&game));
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
            let (before, after) = (theirs / unprepared, theirs / prepared);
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
