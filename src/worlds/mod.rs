//! Seeded worlds: continents, then rivers, then roads, then two teams and their flags.

mod land;
mod rivers;
mod roads;

use std::{collections::HashSet, path::Path};

use fastrand::Rng;

use crate::{
    files::{FileError, Scenario},
    rules::{Grid, Map, Points, Refusal, Rules, Terrain, Tile},
    state::{PLAYER, Unit},
    turns::Game,
};

const RIVAL: &str = "Rival";
const FLAGS: usize = 7;
/// For each speed, the player's unit and the rival's.
const UNITS: [(u32, [&str; 2]); 3] =
    [(3, ["Outrider", "Raider"]), (2, ["Warden", "Reiver"]), (2, ["Herald", "Outlaw"])];

impl Scenario {
    /// A world on the shipped terrain. The same grid and seed give the same world.
    pub fn generate(grid: Grid, seed: u64) -> Result<Self, FileError> {
        let terrain = Terrain::load(Self::shipped_terrain_file())?;
        let game = generate(terrain, grid, &mut Rng::with_seed(seed));
        let game = game.map_err(|refusal| FileError::new(Path::new("random world"), refusal))?;
        let briefing = "Uncharted country. Take more flags than the rival does.".into();
        Ok(Self { briefing, ..Self::new(format!("World {seed}"), game) })
    }
}

fn generate(terrain: Terrain, grid: Grid, rng: &mut Rng) -> Result<Game, Refusal> {
    let mut map = land::raise(terrain, grid, rng)?;
    rivers::carve(&mut map, rng)?;
    roads::build(&mut map, rng)?;
    let field = field_of_play(&map);
    let mut game = Game::new(map, Rules::default());

    // The field is in order of distance from its middle, and the teams start on opposite rims.
    let farthest_from = |from| field.iter().copied().max_by_key(|&tile| grid.distance(from, tile));
    let home = field.last().copied().unwrap_or_default();
    for (side, (team, camp)) in
        [(PLAYER, home), (RIVAL, farthest_from(home).unwrap_or(home))].into_iter().enumerate()
    {
        for (speed, names) in UNITS {
            let free = field.iter().filter(|&&tile| game.units_at(tile).is_empty());
            if let Some(&tile) = free.min_by_key(|&&tile| grid.distance(camp, tile)) {
                let unit = Unit::new(names[side], tile).with_speed(Points::whole(speed));
                game.add_unit(unit.with_team(team))?;
                game.set_computer(team, team == RIVAL)?;
            }
        }
    }
    for _ in 0..FLAGS {
        let tries = (0..8).filter_map(|_| field.get(rng.u32(..field.len().max(1) as u32) as usize));
        let best = tries.map(|&tile| (room_round(&game, tile), tile)).max();
        if let Some((1.., tile)) = best {
            game.add_flag(tile)?;
        }
    }
    Ok(game)
}

/// The steps from a tile to the nearest unit or flag.
fn room_round(game: &Game, tile: Tile) -> u32 {
    let units = game.units().map(|(_, unit)| unit.at());
    let taken = units.chain(game.flags().iter().map(|flag| flag.at()));
    taken.map(|other| game.map().grid().distance(tile, other)).min().unwrap_or(u32::MAX)
}

/// Enough of the largest walkable land for a game of a sitting, nearest its middle first.
fn field_of_play(map: &Map) -> Vec<Tile> {
    let grid = map.grid();
    let is_open = |tile: Tile| map.tile_type(tile).is_some_and(|ground| ground.cost.is_some());
    let mut seen = vec![false; grid.area()];
    let mut spread = |from, most| {
        grid.flood(vec![from], most, |tile| {
            is_open(tile) && !std::mem::replace(&mut seen[grid.index(tile)], true)
        })
    };
    let lands = grid.tiles().filter(|&tile| is_open(tile)).map(|tile| spread(tile, usize::MAX));
    let largest = lands.max_by_key(Vec::len).unwrap_or_default();
    let Some(&middle) = largest.get(largest.len() / 2) else { return largest };
    let mut seen = HashSet::new();
    grid.flood(vec![middle], 600 + grid.area() / 200, |tile| is_open(tile) && seen.insert(tile))
}
