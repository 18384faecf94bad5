//! Villages, and roads between them by the easiest ground.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::{
    rules::{Diagonal, Map, Refusal, Rules, Shortfall, Tile},
    state::Unit,
    turns::Game,
};

pub(super) fn build(map: &mut Map, rng: &mut Rng) -> Result<(), Refusal> {
    let grid = *map.grid();
    let terrain = map.terrain();
    let [grassland, road, village] =
        ["Grassland", "Road", "Village"].map(|name| terrain.tile_id(name));
    let grassland = grassland?;
    let road = road?;
    let village = village?;

    // At most one village in each square of this many tiles a side.
    let spacing = (grid.area().isqrt() as i32 / 4).clamp(8, 28);
    let mut villages = BTreeMap::new();
    for corner in grid.tiles().filter(|tile| tile.x % spacing == 0 && tile.y % spacing == 0) {
        let mut within = || rng.i32(1..spacing - 1);
        let mut tries = (0..3).map(|_| Tile::new(corner.x + within(), corner.y + within()));
        let site = tries.find(|&tile| grid.contains(tile) && map.id_at(tile) == grassland);
        villages.extend(site.map(|site| (corner, site)));
    }
    let Some(&first) = villages.values().next() else { return Ok(()) };

    let rules = Rules {
        shortfall: Shortfall::Carry,
        diagonal: Diagonal::Euclidean,
        cut_corners: false,
        ..Rules::default()
    };
    let mut survey = Game::new(map.clone(), rules);
    let surveyor = Unit::new("Surveyor", first);
    let id = survey.add_unit(surveyor.clone())?;
    for (corner, &from) in &villages {
        survey.replace_unit(id, surveyor.clone().with_position(from))?;
        for next in [(corner.x + spacing, corner.y), (corner.x, corner.y + spacing)] {
            let Some(&to) = villages.get(&next.into()) else { continue };
            if rng.u32(..10) >= 6 {
                continue;
            }
            let route = survey.preview(id, to)?;
            if route.steps().len() < 3 * spacing as usize {
                route.steps().iter().for_each(|step| map.put_tile(step.at, road));
            }
        }
    }
    villages.into_values().for_each(|site| map.put_tile(site, village));
    Ok(())
}
