//! Seeded random games, each built twice over: for the product and for the model.

use std::collections::BTreeMap;

use fastrand::Rng;
use marchland::{
    Diagonal, EdgeType, Elsewhere, Game, Grid, HexLayout, Layout, Map, MovementType, OtherUnits,
    Points, Rules, Shortfall, Terrain, TileType, Unit, UnitId, Unreachable, WhenBlocked, Wrap,
};

use crate::model::{At, Model, State};

const COSTS: [&str; 10] = ["1", "1", "1", "2", "3", "5", "1/3", "1.5", "1/2", "0.7"];
const SPEEDS: [&str; 7] = ["1", "2", "2", "3", "2.5", "2/3", "4"];
const TILES: [&str; 5] = ["a", "b", "c", "d", "shut"];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u32(..choices.len() as u32) as usize]
}

pub fn exact(points: Points) -> u64 {
    (points.to_f64() * 693_000.0).round() as u64
}

/// `MARCHLAND_SEEDS=100` runs a hundred times as many.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("MARCHLAND_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

pub fn rules(rng: &mut Rng) -> Rules {
    use OtherUnits::{Block, PassAll, PassFriends, Stack};
    let mut rules = Rules::default();
    rules.shortfall = pick(rng, &[Shortfall::Enter, Shortfall::Carry, Shortfall::Wait]);
    rules.diagonal = pick(rng, &[Diagonal::One, Diagonal::Euclidean]);
    rules.cut_corners = rng.bool();
    rules.other_units = pick(rng, &[PassFriends, PassFriends, PassAll, Block, Stack]);
    rules.zone_of_control = rng.u8(..3) == 0;
    rules.when_blocked = pick(rng, &[WhenBlocked::Reroute, WhenBlocked::Halt]);
    rules.unreachable = pick(rng, &[Unreachable::Cancel, Unreachable::Approach]);
    rules
}

fn grid(rng: &mut Rng, longest: u32) -> Grid {
    use HexLayout::{EvenColumns, EvenRows, OddColumns, OddRows};
    let hex = Layout::Hex(pick(rng, &[OddRows, EvenRows, OddColumns, EvenColumns]));
    let layout = pick(rng, &[Layout::Square8, Layout::Square8, Layout::Square4, hex, hex]);
    let wrap = pick(rng, &[Wrap::Off, Wrap::Off, Wrap::EastWest, Wrap::NorthSouth, Wrap::Both]);
    let (width, height) = (rng.u32(2..=longest) as usize, rng.u32(1..=longest) as usize);
    Grid::new(width, height, layout, wrap).unwrap_or_else(|_| grid(rng, longest))
}

fn terrain(rng: &mut Rng) -> Terrain {
    let mut cost = || pick(rng, &COSTS).parse::<Points>().unwrap();
    let mut terrain = Terrain::default();
    for name in TILES {
        let (symbol, cost) = (name.chars().next().unwrap(), (name != "shut").then(&mut cost));
        terrain.add_tile_type(TileType::new(name, symbol, [0; 3], cost)).unwrap();
    }
    terrain.add_edge_type(EdgeType::new("river", [0; 3], Some(cost()))).unwrap();
    terrain.add_edge_type(EdgeType::new("wall", [0; 3], None)).unwrap();
    let odd = MovementType::new("odd", Elsewhere::Walking).cost("shut", cost()).cost("wall", 0);
    terrain.add_movement_type(odd.forbid("d")).unwrap();
    terrain
}

pub fn any_tile(game: &Game, rng: &mut Rng) -> At {
    (rng.i32(0..game.map().grid().width()), rng.i32(0..game.map().grid().height()))
}

/// A game of at least one unit, with no orders.
pub fn game(rng: &mut Rng, longest: u32) -> Game {
    let grid = grid(rng, longest);
    let mut map = Map::filled(terrain(rng), grid, "a").unwrap();
    let (roughness, edginess) = (pick(rng, &[0, 1, 5, 10]), pick(rng, &[0, 0, 1, 3]));
    for tile in grid.tiles() {
        if rng.u8(..10) < roughness {
            map.set_tile(tile, pick(rng, &TILES)).unwrap();
        }
        for near in grid.neighbours(tile) {
            if rng.u8(..24) < edginess {
                map.set_edge(tile, near, Some(pick(rng, &["river", "wall"]))).ok();
            }
        }
    }
    let mut game = Game::new(map, rules(rng));
    let most = pick(rng, &[1, 4, 12, 20]);
    for number in 0..=rng.u32(..most) {
        let unit = Unit::new(&format!("U{number}"), any_tile(&game, rng))
            .with_speed(pick(rng, &SPEEDS).parse::<Points>().unwrap())
            .with_movement(pick(rng, &["walk", "walk", "odd"]))
            .with_team(pick(rng, &["Player", "Player", "Rival"]));
        game.add_unit(unit).ok();
    }
    if game.units().count() == 0 { self::game(rng, longest) } else { game }
}

pub fn any_unit(game: &Game, rng: &mut Rng) -> UnitId {
    pick(rng, &game.units().map(|(id, _)| id).collect::<Vec<_>>())
}

pub fn model(game: &Game, id: UnitId) -> (Model, State) {
    let (map, grid, me) = (game.map(), game.map().grid(), game.unit(id).unwrap());
    let cost = |name: &str| map.terrain().cost(me.movement(), name).unwrap().map(exact);
    let others = |friendly: bool| {
        let others = game
            .units()
            .filter(|&(other, unit)| other != id && (unit.team() == me.team()) == friendly);
        others.map(|(_, unit)| unit.at().into()).collect()
    };
    let mut model = Model {
        size: (grid.width(), grid.height()),
        layout: grid.layout(),
        wrap: grid.wrap(),
        rules: *game.rules(),
        speed: exact(me.speed()),
        costs: BTreeMap::new(),
        edges: BTreeMap::new(),
        friends: others(true),
        enemies: others(false),
    };
    for tile in grid.tiles() {
        model
            .costs
            .extend(cost(map.tile_type(tile).unwrap().name()).map(|cost| (tile.into(), cost)));
        for near in model.neighbours(tile.into()) {
            let edge = map.edge_type(tile, near.into());
            model.edges.extend(edge.map(|edge| ((tile.into(), near), cost(edge.name()))));
        }
    }
    let carried = game.carried(id).map(|(toward, paid, _)| (toward.into(), exact(paid)));
    (model, (me.at().into(), carried))
}

/// Changes a tile, an edge or the rules. The game may refuse.
pub fn edit(game: &mut Game, rng: &mut Rng) {
    use marchland::Command::{SetEdge, SetTiles};
    let tile = any_tile(game, rng).into();
    let near = game.map().grid().neighbours(tile).nth(rng.usize(..4)).unwrap_or(tile);
    match rng.u8(..5) {
        0 => game.set_rules(rules(rng)),
        1 | 2 => game.apply(SetEdge(
            tile,
            near,
            pick(rng, &[None, Some("river"), Some("wall")]).map(Into::into),
        )),
        _ => game.apply(SetTiles(vec![tile], pick(rng, &TILES).into())),
    }
    .ok();
}
