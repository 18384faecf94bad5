//! What other games' rules cost: many movement types, and prices by pair of tiles.

use marchland::{
    Command, Elsewhere, Game, Layout, Map, MovementType, Shortfall, StepPrice, StepRule, Terrain,
    Tile, Unit, UnitId,
};

use crate::{
    measure::{timed, world},
    player::wandering_line,
};

/// The same ground and walker, on another terrain.
fn remade(game: &Game, id: UnitId, terrain: Terrain) -> (Game, UnitId) {
    let old = game.map();
    let grid = game.map().grid();
    let mut map = Map::filled(terrain, *grid, "Water").unwrap();
    for tile in grid.tiles() {
        map.set_tile(tile, old.tile_type(tile).unwrap().name()).unwrap();
        for near in grid.neighbours(tile) {
            if let Some(edge) = old.edge_type(tile, near) {
                map.set_edge(tile, near, Some(edge.name())).unwrap();
            }
        }
    }
    let mut new = Game::new(map, *game.rules());
    let id = new.add_unit(game.unit(id).unwrap().clone()).unwrap();
    (new, id)
}

fn many_types(side: usize, counts: [usize; 3]) {
    let (world, id) = world(side, Layout::Square8, Shortfall::Enter);
    let places: Vec<Tile> = world.arrivals(id, 12).into_keys().collect();
    for count in counts {
        let mut terrain = Terrain::shipped();
        for kind in 0..count {
            terrain
                .add_movement_type(MovementType::new(format!("m{kind}"), Elsewhere::Walking))
                .unwrap();
        }
        let (mut game, scout) = remade(&world, id, terrain);
        game.remove_unit(scout).unwrap();
        let ((), ordering) = timed(|| {
            for (kind, (&from, &to)) in
                places.iter().zip(places.iter().rev()).take(count).enumerate()
            {
                let unit = Unit::new("Unit", from).with_movement(&format!("m{kind}"));
                let unit = game.add_unit(unit.with_team(["Player", "Rival"][kind % 2])).unwrap();
                game.apply(Command::Go(unit, to)).unwrap();
            }
        });
        let (_, turn) = timed(|| game.apply(Command::NextTurn).unwrap());
        println!(
            "| {side} | {count} | {:.0} | {:.2} |",
            ordering * 1e3 / count as f64,
            turn * 1e3 / count as f64
        );
    }
}

fn sweep_with_steps() {
    let (world, id) = world(1024, Layout::Square8, Shortfall::Enter);
    let line = wandering_line(&world, id);
    let mut civilized = Terrain::shipped();
    let turn = StepPrice::Turn;
    let half = StepPrice::Points("1/2".parse().unwrap());
    for rule in [
        StepRule::new(turn).across("River"),
        StepRule::new(turn).across("Stream"),
        StepRule::new(half).from("Road").to("Road"),
        StepRule::new(StepPrice::Points(1.into())).to("Road"),
    ] {
        civilized.add_step(rule).unwrap();
    }
    let [ours, theirs] = [Terrain::shipped(), civilized].map(|terrain| {
        let (game, id) = remade(&world, id, terrain);
        timed(|| line.iter().for_each(|&to| drop(game.preview(id, to).unwrap()))).1
    });
    println!("\nA sweep on Civilization's roads and rivers: {:.2}× one on ours", theirs / ours);
}

pub fn run() {
    println!("\n| side | movement types | first order, ms for each | Next Turn, ms for each |");
    many_types(1024, [4, 17, 36]);
    many_types(2048, [2, 5, 12]);
    sweep_with_steps();
}
