//! What a player does on a generated 1024×1024 world: points, sends a group, and changes a tile.

use fastrand::Rng;
use marchland::{Command, Game, Shortfall, Tile, Unit, UnitId};

use crate::{
    baseline::Baseline,
    measure::{pairs, race, route, timed, world},
    worlds::LAYOUTS,
};

const SWEEP: usize = 1000;
const GROUP: usize = 50;
const TRIALS: usize = 10;

/// Reachable tiles along a line that wanders from the left of the map to the right.
pub fn wandering_line(game: &Game, id: UnitId) -> Vec<Tile> {
    let on_line = |n: i32| {
        let along = f64::from(n) / 4.0;
        let y = 512.0 + 300.0 * (along / 130.0).sin() + 60.0 * (along / 17.0).sin();
        Tile::new(along as i32, y as i32)
    };
    let is_reached = |&tile: &Tile| game.preview(id, tile).unwrap().turns().is_some();
    let mut line: Vec<_> = (0..4096).map(on_line).filter(is_reached).collect();
    line.dedup();
    (0..SWEEP).map(|n| line[n * line.len() / SWEEP]).collect()
}

/// Idle friends and rivals round a unit, which bear on many of its routes.
fn surround(game: &mut Game, id: UnitId) {
    let at = game.unit(id).unwrap().at();
    let mut rng = Rng::with_seed(3);
    for team in ["Player", "Rival"].repeat(15) {
        let near = Tile::new(at.x + rng.i32(-6..=6), at.y + rng.i32(-6..=6));
        game.add_unit(Unit::new("Idler", near).with_team(team)).ok();
    }
}

pub fn sweep() {
    println!("\n| a sweep | baseline, ms each | alone | among units |");
    for layout in LAYOUTS {
        let (game, id) = world(1024, layout, Shortfall::Enter);
        let line = wandering_line(&game, id);
        let baseline = Baseline::new(&game);
        let from = game.unit(id).unwrap().at();
        // These have no tables yet.
        let [alone, mut crowded] = [(); 2].map(|()| world(1024, layout, Shortfall::Enter).0);
        surround(&mut crowded, id);
        let [theirs, alone, crowded] = race(
            &line,
            [
                &mut |&to| assert!(baseline.cost((from, to)).is_some()),
                &mut |&to| assert!(alone.preview(id, to).unwrap().turns().is_some()),
                &mut |&to| drop(crowded.preview(id, to).unwrap()),
            ],
        );
        println!(
            "| {layout:?} | {:.1} | {:.0}× | {:.0}× |",
            theirs / SWEEP as f64 * 1e3,
            theirs / alone,
            theirs / crowded
        );
    }
}

pub fn group() {
    println!(
        "\n| {GROUP} units | one search, ms | from one camp | turns late | from all over | turns late |"
    );
    for layout in LAYOUTS {
        let (mut empty, id) = world(1024, layout, Shortfall::Enter);
        empty.prepare();
        let queries = pairs(&empty, id, TRIALS + GROUP * 2);
        let mut sums = [[0.0; 3]; 2];
        for &(camp, to) in &queries[..TRIALS] {
            let mut round_camp = empty.map().grid().tiles_within(camp, 12);
            round_camp.sort_by_key(|&tile| empty.map().grid().distance(camp, tile));
            let all_over = queries[TRIALS..].iter().map(|query| query.0).collect();
            for (mut starts, sums) in [round_camp, all_over].into_iter().zip(&mut sums) {
                starts.retain(|&tile| {
                    empty.map().tile_type(tile).is_some_and(|it| {
                        matches!(empty.map().terrain().cost("walk", it.name()), Ok(Some(_)))
                    })
                });
                starts.truncate(GROUP);
                let mut game = empty.clone();
                game.remove_unit(id).unwrap();
                let units: Vec<_> = starts
                    .iter()
                    .map(|&at| game.add_unit(Unit::new("Marcher", at)).unwrap())
                    .collect();
                sums[0] += timed(|| {
                    starts.iter().for_each(|&from| drop(route(&mut empty, id, (from, to))))
                })
                .1 / GROUP as f64;
                sums[1] += timed(|| game.apply(Command::GoTogether(units.clone(), to)).unwrap()).1;
                for line in units.iter().filter_map(|&unit| game.route(unit)) {
                    let alone = route(&mut empty, id, (line.start(), line.destination())).turns();
                    sums[2] += (line.turns().expect("each unit is promised a turn")
                        - alone.unwrap()) as f64
                        / GROUP as f64;
                }
            }
        }
        let [camp, all_over] =
            sums.map(|[one, all, late]| format!("{:.1} | {:.2}", all / one, late / TRIALS as f64));
        println!("| {layout:?} | {:.1} | {camp} | {all_over} |", sums[0][0] / TRIALS as f64 * 1e3);
    }
}

/// The change and the first preview after it, against the same preview before it.
pub fn edit() {
    println!(
        "\n| a tile on the route | made swamp | made water | made road | a shut tile beside it opened |"
    );
    for layout in LAYOUTS {
        let (mut game, id) = world(1024, layout, Shortfall::Enter);
        let queries = pairs(&game, id, 2 * TRIALS);
        let ratios = [("Swamp", false), ("Water", false), ("Road", false), ("Grassland", true)]
            .map(|(name, opens)| {
                let mut before = 0.0;
                let mut after = 0.0;
                for &query in &queries {
                    game.prepare();
                    let line = route(&mut game, id, query);
                    let ahead = line.steps()[line.steps().len() / 2..].iter().map(|step| step.at);
                    let is_shut = |&tile: &Tile| {
                        matches!(
                            game.map()
                                .terrain()
                                .cost("walk", game.map().tile_type(tile).unwrap().name()),
                            Ok(None)
                        )
                    };
                    let shut =
                        ahead.clone().flat_map(|at| game.map().grid().neighbours(at)).find(is_shut);
                    let Some(tile) = (if opens { shut } else { ahead.clone().next() }) else {
                        continue;
                    };
                    // Another query comes between, so that neither finds its tiles in the processor's cache.
                    route(&mut game, id, (query.1, queries[0].0));
                    before += timed(|| route(&mut game, id, query)).1;
                    route(&mut game, id, (query.1, queries[0].0));
                    let change = Command::SetTiles(vec![tile], name.into());
                    after += timed(|| (game.apply(change).unwrap(), route(&mut game, id, query))).1;
                }
                format!("{:.2}×", after / before)
            });
        println!("| {layout:?} | {} |", ratios.join(" | "));
    }
}
