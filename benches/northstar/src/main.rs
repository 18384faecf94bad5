//! `bevy_northstar` beside the baseline and Marchland, in one run. See `docs/performance.md`.
//!
//! It has no hexes, turns or edges, so the world is of squares, without its rivers, under `Carry`,
//! where the fastest route is the cheapest.

#[path = "../../search/baseline.rs"]
mod baseline;
#[path = "../../search/measure.rs"]
mod measure;

use bevy_math::UVec3;
use bevy_northstar::prelude::{GridSettingsBuilder, Nav, OrdinalGrid, PathfindArgs};
use marchland::{Game, Layout, Map, Shortfall, Tile, Unit, UnitId, Wrap};

use baseline::Baseline;
use measure::{Query, pairs, race, route, timed, world};

const SIDE: usize = 1024;
const QUERIES: usize = 100;

fn world_without_rivers() -> (Game, UnitId) {
    let (game, id) = world(SIDE, Layout::Square8, Shortfall::Carry);
    let (map, at) = (game.map(), game.unit(id).unwrap().at());
    let symbols: Vec<_> =
        map.grid().tiles().map(|at| map.tile_type(at).unwrap().symbol()).collect();
    let rows: Vec<String> = symbols.chunks(SIDE).map(String::from_iter).collect();
    let map = Map::from_rows(map.terrain().clone(), Layout::Square8, Wrap::Off, &rows).unwrap();
    let mut plain = Game::new(map, *game.rules());
    let id = plain.add_unit(Unit::new("Walker", at)).unwrap();
    (plain, id)
}

fn cost(map: &Map, tile: Tile) -> Option<f64> {
    Some(map.terrain().cost("walk", map.tile_type(tile)?.name()).ok()??.to_f64())
}

fn position(tile: Tile) -> UVec3 {
    UVec3::new(tile.x as u32, tile.y as u32, 0)
}

/// Its costs are whole numbers, of which a road gets `per_road`.
fn northstar(map: &Map, chunk: u32, per_road: f64) -> OrdinalGrid {
    let settings = GridSettingsBuilder::new_2d(SIDE as u32, SIDE as u32).chunk_size(chunk);
    let mut grid = OrdinalGrid::new(&settings.enable_diagonal_connections().build());
    for tile in map.grid().tiles() {
        let whole = cost(map, tile).map(|cost| (cost * 3.0 * per_road).round() as u32);
        grid.set_nav(position(tile), whole.map_or(Nav::Impassable, Nav::Passable));
    }
    grid.build();
    grid
}

fn main() {
    let (mut game, id) = world_without_rivers();
    let (map, baseline) = (game.map().clone(), Baseline::new(&game));
    let queries = pairs(&world_without_rivers().0, id, QUERIES);
    let preparation = timed(|| game.prepare()).1;
    println!("Marchland prepares in {preparation:.1} s.\n");
    println!(
        "| chunk | road | preparation, s | baseline, ms | Marchland | northstar | found | mean excess | most |"
    );
    // Its heuristic counts 1,000 a step, so small costs make it greedy and large ones careful.
    for (chunk, per_road) in [(16, 1.0), (32, 1.0), (16, 1000.0), (32, 1000.0)] {
        let (grid, preparation) = timed(|| northstar(&map, chunk, per_road));
        let (mut least, mut ours, mut paths) = (Vec::new(), Vec::new(), Vec::new());
        let find = |&(from, to): &Query| {
            grid.pathfind(&mut PathfindArgs::new(position(from), position(to)))
        };
        let [baseline, marchland, northstar] = race(
            &queries,
            [
                &mut |&query| least.push(baseline.cost(query).unwrap()),
                &mut |&query| ours.push(route(&mut game, id, query).cost().unwrap().to_f64()),
                &mut |query| paths.push(find(query)),
            ],
        );
        assert!(least.iter().zip(ours).all(|(least, ours)| (least - ours).abs() < 0.01));
        let mut excess = Vec::new();
        for (path, least) in paths.into_iter().zip(least) {
            let Some(mut path) = path else { continue };
            let tiles =
                std::iter::from_fn(|| path.pop()).map(|at| Tile::new(at.x as i32, at.y as i32));
            excess.push(
                100.0 * (tiles.map(|tile| cost(&map, tile).unwrap()).sum::<f64>() / least - 1.0),
            );
        }
        println!(
            "| {chunk} | {per_road} | {preparation:.1} | {:.1} | {:.1}× | {:.1}× | {} | {:.0}% | {:.0}% |",
            baseline / QUERIES as f64 * 1e3,
            baseline / marchland,
            baseline / northstar,
            excess.len(),
            excess.iter().sum::<f64>() / excess.len() as f64,
            excess.iter().copied().fold(0.0, f64::max),
        );
    }
}
