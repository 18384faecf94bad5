//! Rivers, which run along the sides of tiles from high ground down to the sea.

use fastrand::Rng;

use crate::rules::{Grid, Map, Refusal, Tile};

const TILES_PER_SPRING: usize = 14;
const LONGEST: usize = 400;
const SHORTEST: usize = 4;

/// The tiles on a river's left and right.
type Banks = (Tile, Tile);

pub(super) fn carve(map: &mut Map, rng: &mut Rng) -> Result<(), Refusal> {
    let grid = *map.grid();
    let terrain = map.terrain();
    let water = terrain.tile_id("Water")?;
    let hills = terrain.tile_id("Hills")?;
    let river = terrain.edge_id("River")?;
    let mut inland = vec![u32::MAX; grid.area()];
    let sea = grid.tiles().filter(|&tile| map.id_at(tile) == water).collect();
    grid.flood(sea, usize::MAX, |tile| {
        let fresh = inland[grid.index(tile)] == u32::MAX;
        if fresh {
            let lowest = grid.across_sides(tile).map(|near| inland[grid.index(near)]).min();
            inland[grid.index(tile)] =
                if map.id_at(tile) == water { 0 } else { lowest.unwrap_or(0).saturating_add(1) };
        }
        fresh
    });

    let springs: Vec<_> = grid.tiles().filter(|&tile| map.id_at(tile) == hills).collect();
    let rarity = TILES_PER_SPRING + grid.area().isqrt() / 8;
    for spring in springs {
        let inland = |tile| inland[grid.index(tile)];
        if rng.u32(..rarity as u32) == 0
            && let Some(bank) = grid.across_sides(spring).nth(rng.u32(..4) as usize)
        {
            for (left, right) in run_downhill(map, (spring, bank), inland, rng).unwrap_or_default()
            {
                map.put_edge(left, right, Some(river))?;
            }
        }
    }
    Ok(())
}

/// A river's course, if it gets to the sea or to another river.
fn run_downhill(
    map: &Map,
    mut banks: Banks,
    inland: impl Fn(Tile) -> u32,
    rng: &mut Rng,
) -> Option<Vec<Banks>> {
    let mut course = Vec::new();
    while course.len() < LONGEST && !course.contains(&banks) {
        course.push(banks);
        let ways = ways_on(map.grid(), banks)?;
        if ways
            .iter()
            .any(|&(left, right)| inland(left) == 0 || map.edge_type(left, right).is_some())
        {
            return Some(course).filter(|course| course.len() >= SHORTEST);
        }
        let level = |(left, right): Banks| u64::from(inland(left)) + u64::from(inland(right));
        banks = ways.into_iter().map(|way| (2 * level(way) + rng.u64(..7), way)).min()?.1;
    }
    None
}

/// The sides that meet this one at the corner ahead.
fn ways_on(grid: &Grid, (left, right): Banks) -> Option<Vec<Banks>> {
    let across = grid.offset(left, right);
    let ahead_of = |bank, other| {
        let ahead = grid.across_sides(bank).map(|tile| (grid.offset(bank, tile), tile));
        let ahead = ahead.filter(|((dx, dy), _)| across.0 * dy - across.1 * dx > 0);
        ahead
            .map(|(_, tile)| tile)
            .find(|&tile| !grid.layout().is_hex() || grid.distance(tile, other) == 1)
    };
    let mut round_corner = vec![left, ahead_of(left, right)?, ahead_of(right, left)?, right];
    round_corner.dedup();
    Some(round_corner.windows(2).map(|pair| (pair[0], pair[1])).collect())
}
