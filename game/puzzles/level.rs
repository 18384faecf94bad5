//! Draws a small level at random, with a few of the rules that the campaign teaches.

use fastrand::Rng;
use marchland::{
    Game, Grid, HexLayout, Layout, Map, Points, Refusal, Rules, Terrain, Tile, Unit, Wrap,
};

use super::Grade;
use crate::questions::{GameExt, GridExt, PLAYER, RIVAL};

/// The size of a puzzle, which fits a phone with tiles that a finger can hit.
const SIZE: (usize, usize) = (9, 8);
const FLAGS: usize = 5;
/// Each tile type with its number of patches, and the most tiles in one.
const PATCHES: [(&str, u32, u32); 5] =
    [("Forest", 3, 5), ("Swamp", 1, 5), ("Hills", 2, 3), ("Water", 1, 5), ("Mountain", 3, 3)];

pub(super) struct Level {
    pub game: Game,
    pub briefing: String,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> Option<T> {
    choices.get(rng.u32(..choices.len().max(1) as u32) as usize).copied()
}

pub(super) fn draw(terrain: Terrain, grade: Grade, rng: &mut Rng) -> Result<Level, Refusal> {
    let layouts = [Layout::Square8, Layout::Square4, Layout::Hex(HexLayout::OddRows)];
    let layout = pick(rng, &layouts).unwrap_or_default();
    let mut map = Map::filled(terrain, Grid::new(SIZE.0, SIZE.1, layout, Wrap::Off)?, "Grassland")?;
    let mut briefing = vec!["Take three of the five flags."];
    for (name, patches, most) in PATCHES {
        for _ in 0..patches {
            paint_patch(&mut map, name, rng.u32(2..=most), rng)?;
        }
    }
    // Passes are where one unit can hold another up.
    if grade == Grade::Hard || rng.bool() {
        raise_ridge(&mut map, rng)?;
    }
    if rng.bool() {
        lay_road(&mut map, rng)?;
        briefing.push("Roads cost a third.");
    }
    if rng.u32(..3) == 0 {
        lay_river(&mut map, rng)?;
        briefing.push("Crossing the river costs a point more.");
    }
    if layout == Layout::Square4 {
        briefing.push("There are no diagonals.");
    }
    let zone_of_control = grade != Grade::Easy && rng.u32(..3) == 0;
    if zone_of_control {
        briefing.push("A step beside an enemy ends the turn.");
    }
    if grade == Grade::Hard {
        briefing.push("Going from flag to flag will not make par.");
    }
    let mut rules = Rules::default();
    rules.zone_of_control = zone_of_control;
    rules.end_when_certain = true;
    let mut game = Game::new(map, rules);
    place_units_and_flags(&mut game, grade, rng)?;
    Ok(Level { game, briefing: briefing.join(" ") })
}

fn paint_patch(map: &mut Map, name: &str, size: u32, rng: &mut Rng) -> Result<(), Refusal> {
    let grid = *map.grid();
    let mut tile = pick(rng, &grid.tiles().collect::<Vec<_>>()).unwrap_or_default();
    for _ in 0..size {
        map.set_tile(tile, name)?;
        tile = pick(rng, &grid.across_sides(tile).collect::<Vec<_>>()).unwrap_or(tile);
    }
    Ok(())
}

/// Raises mountains from north to south, with two passes.
fn raise_ridge(map: &mut Map, rng: &mut Rng) -> Result<(), Refusal> {
    let x = rng.i32(4..7);
    let passes = [rng.i32(0..4), rng.i32(4..8)];
    for y in 0..SIZE.1 as i32 {
        map.set_tile(Tile::new(x, y), if passes.contains(&y) { "Grassland" } else { "Mountain" })?;
    }
    Ok(())
}

/// Lays a road from a village in the west, some way to the east.
fn lay_road(map: &mut Map, rng: &mut Rng) -> Result<(), Refusal> {
    let grid = *map.grid();
    let [mut tile, end] = [1, 7].map(|x| Tile::new(x, rng.i32(1..SIZE.1 as i32 - 1)));
    map.set_tile(tile, "Village")?;
    for _ in 0..rng.u32(4..8) {
        let is_nearer = |&next: &Tile| {
            let gap = |from: Tile| (from.x - end.x).abs() + (from.y - end.y).abs();
            gap(next) < gap(tile)
        };
        let nearer: Vec<_> = grid.across_sides(tile).filter(is_nearer).collect();
        let Some(next) = pick(rng, &nearer) else { break };
        map.set_tile(next, "Road")?;
        tile = next;
    }
    Ok(())
}

/// Lays a river from north to south, on every side between a tile west of it and one east of it.
fn lay_river(map: &mut Map, rng: &mut Rng) -> Result<(), Refusal> {
    let grid = *map.grid();
    let mut x = rng.i32(3..6);
    let mut wander = || {
        x = (x + rng.i32(-2..=2) / 2).clamp(2, 6);
        x
    };
    let banks: Vec<_> = (0..SIZE.1).map(|_| wander()).collect();
    let is_west = |tile: Tile| tile.x < banks[tile.y as usize];
    for west in grid.tiles().filter(|&tile| is_west(tile)) {
        for east in grid.across_sides(west).filter(|&tile| !is_west(tile)) {
            if [west, east]
                .iter()
                .all(|&tile| map.tile_type(tile).is_some_and(|it| it.name() != "Water"))
            {
                map.set_edge(west, east, Some("River"))?;
            }
        }
    }
    Ok(())
}

fn place_units_and_flags(game: &mut Game, grade: Grade, rng: &mut Rng) -> Result<(), Refusal> {
    let grid = *game.map().grid();
    let mut seen = Vec::new();
    let mut land_round = |tile| {
        grid.flood(tile, |tile| {
            let is_new = game.map().tile_type(tile).is_some_and(|it| it.cost().is_some())
                && !seen.contains(&tile);
            seen.extend(is_new.then_some(tile));
            is_new
        })
    };
    let land = grid.tiles().map(&mut land_round).max_by_key(Vec::len).unwrap_or_default();
    let mut free_tile = |game: &Game, columns: std::ops::Range<i32>, room| {
        let fits = |&tile: &Tile| columns.contains(&tile.x) && has_room(game, tile, room);
        pick(rng, &land.iter().copied().filter(fits).collect::<Vec<_>>())
            .map(|tile| (tile, rng.u32(..4)))
    };
    let sides = [
        (PLAYER, &["Outrider", "Warden"][..], 0..4),
        (RIVAL, &["Reiver", "Poacher"][..if grade == Grade::Easy { 1 } else { 2 }], 6..9),
    ];
    for (team, names, columns) in sides {
        for &name in names {
            let Some((tile, roll)) = free_tile(game, columns.clone(), 1) else { continue };
            let speed = match (name, roll) {
                ("Outrider", 0 | 1) => 3,
                ("Poacher" | "Reiver", 0) => 1,
                _ => 2,
            };
            game.add_unit(Unit::new(name, tile).with_speed(Points::whole(speed)).with_team(team))?;
            game.set_computer(team, team == RIVAL)?;
        }
    }
    for _ in 0..FLAGS {
        let Some((tile, _)) = free_tile(game, 0..9, 2).or_else(|| free_tile(game, 0..9, 1)) else {
            break;
        };
        game.add_flag(tile)?;
    }
    Ok(())
}

/// Whether every unit and flag is so many steps away or more.
fn has_room(game: &Game, tile: Tile, room: u32) -> bool {
    let mut taken = game.units().map(|(_, unit)| unit.at()).chain(game.free_flags());
    taken.all(|other| game.map().grid().distance(tile, other) >= room)
}
