//! Seeded levels. A world is continents, then rivers, then roads, then two teams and their flags.

mod land;
mod rivers;
mod roads;

use std::{collections::HashSet, path::Path};

use fastrand::Rng;

use crate::{
    files::{FileError, Scenario},
    rules::{Grid, Map, Points, Refusal, Rules, Terrain, Tile},
    state::{Flag, PLAYER, Unit},
    turns::{Command, Game},
};

const RIVAL: &str = "Rival";
const FLAGS: usize = 7;
/// The most tiles over which the flags are spread. On more, a game would outlast a sitting.
const MOST_FIELD: usize = 6000;
/// How many flags may be moved to make a world fair, and for how long each try is played.
const MOST_TRIES: usize = 40;
const MOST_TURNS: u64 = 400;
/// For each speed, the player's unit and the rival's.
const UNITS: [(u32, [&str; 2]); 3] =
    [(3, ["Outrider", "Raider"]), (2, ["Warden", "Reiver"]), (2, ["Herald", "Outlaw"])];

impl Scenario {
    /// A world on the shipped terrain. The same grid and seed give the same world.
    ///
    /// Its flags lie so that the computer, playing both sides, takes four or five for the player.
    pub fn generate(grid: Grid, seed: u64) -> Result<Self, FileError> {
        let mut rng = Rng::with_seed(seed);
        let game = populate(ground(grid, &mut rng)?, &mut rng).map_err(failure)?;
        let briefing = "Uncharted country. Take more flags than the rival does.".into();
        Ok(Self { briefing, ..Self::new(format!("World {seed}"), game) })
    }
}

impl Map {
    /// The continents, rivers and roads of [`Scenario::generate`], with no flags or units.
    ///
    /// ```
    /// # use marchland::{Grid, Layout, Map, Wrap};
    /// let map = Map::generate(Grid::new(40, 30, Layout::Square8, Wrap::EastWest)?, 7)?;
    /// assert!(map.rows().any(|row| row.contains('w')));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generate(grid: Grid, seed: u64) -> Result<Self, FileError> {
        ground(grid, &mut Rng::with_seed(seed))
    }
}

fn failure(refusal: Refusal) -> FileError {
    FileError::new(Path::new("random world"), refusal)
}

fn ground(grid: Grid, rng: &mut Rng) -> Result<Map, FileError> {
    let terrain = Terrain::read(Scenario::shipped_terrain_file())?;
    let mut map = land::raise(terrain, grid, rng).map_err(failure)?;
    rivers::carve(&mut map, rng).map_err(failure)?;
    roads::build(&mut map, rng).map_err(failure)?;
    Ok(map)
}

fn populate(map: Map, rng: &mut Rng) -> Result<Game, Refusal> {
    let grid = *map.grid();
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
        roomy_tile(&game, &field, rng).map(|tile| game.add_flag(tile)).transpose()?;
    }
    for tries in 0..MOST_TRIES {
        let Some((flag, loser)) = flag_too_many(game.clone())? else { break };
        let camp = game.units().find(|(_, unit)| unit.team() == loser).map_or(home, |it| it.1.at());
        // Each try looks nearer to the weaker side's camp.
        let near = walk_from(game.map(), camp, (field.len() / (2 + tries)).max(2 * FLAGS));
        if let Some(tile) = roomy_tile(&game, &near, rng) {
            game.remove_flag(flag);
            game.add_flag(tile)?;
        }
    }
    Ok(game)
}

/// Of a few of these tiles, the free one that is farthest from any unit or flag.
fn roomy_tile(game: &Game, tiles: &[Tile], rng: &mut Rng) -> Option<Tile> {
    let tries = (0..8).filter_map(|_| tiles.get(rng.u32(..tiles.len().max(1) as u32) as usize));
    let (room, tile) = tries.map(|&tile| (room_round(game, tile), tile)).max()?;
    (room > 0).then_some(tile)
}

/// Lets the computer play both sides. Unless the player's wins narrowly, this gives a flag that
/// the stronger side took or nobody did, and the weaker side.
fn flag_too_many(mut game: Game) -> Result<Option<(Tile, &'static str)>, Refusal> {
    if game.flags().len() < FLAGS {
        return Ok(None);
    }
    game.set_computer(PLAYER, true)?;
    while !game.is_over() && game.turns_played() < MOST_TURNS {
        game.apply(Command::NextTurn)?;
    }
    let of = |team| game.flags().iter().filter(move |flag| flag.team() == team).map(Flag::at);
    Ok(match of(Some(PLAYER)).count() {
        _ if !game.is_over() => of(None).next().map(|flag| (flag, PLAYER)),
        4 | 5 => None,
        ..4 => of(Some(RIVAL)).next().map(|flag| (flag, PLAYER)),
        _ => of(Some(PLAYER)).next().map(|flag| (flag, RIVAL)),
    })
}

/// The steps from a tile to the nearest unit or flag.
fn room_round(game: &Game, tile: Tile) -> u32 {
    let units = game.units().map(|(_, unit)| unit.at());
    let taken = units.chain(game.flags().iter().map(|flag| flag.at()));
    taken.map(|other| game.map().grid().distance(tile, other)).min().unwrap_or(u32::MAX)
}

/// The largest walkable land, nearest its middle first.
fn field_of_play(map: &Map) -> Vec<Tile> {
    let largest = map.largest_open_area();
    let Some(&middle) = largest.get(largest.len() / 2) else { return largest };
    walk_from(map, middle, MOST_FIELD)
}

/// About so many tiles, the fewest steps away first.
fn walk_from(map: &Map, from: Tile, most: usize) -> Vec<Tile> {
    let mut seen = HashSet::new();
    map.grid().flood(vec![from], most, |tile| is_open(map, tile) && seen.insert(tile))
}

fn is_open(map: &Map, tile: Tile) -> bool {
    map.tile_type(tile).is_some_and(|ground| ground.cost.is_some())
}
