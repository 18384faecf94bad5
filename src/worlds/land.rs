//! Seas, ranges, forests and swamps, from noise.

use fastnoise_lite::{FastNoiseLite, FractalType};
use fastrand::Rng;

use crate::rules::{Grid, Map, Refusal, Terrain, Tile};

const SEA_SHARE: f32 = 0.36;
/// The share of a side over which noise is blended across a seam, or sunk toward a border.
const MARGIN: f32 = 0.15;

/// Noise with features about `size` tiles across, which matches across wrapped sides.
struct Field {
    noise: FastNoiseLite,
    grid: Grid,
}

impl Field {
    fn new(grid: Grid, size: f32, octaves: u32, rng: &mut Rng) -> Self {
        let mut noise = FastNoiseLite::with_seed(rng.i32(0..1 << 30));
        noise.set_frequency(Some(1.0 / size));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves as i32));
        Self { noise, grid }
    }

    fn at(&self, tile: Tile) -> f32 {
        let (x, y) = self.grid.layout().centre(tile);
        let [east, south] = self.grid.wrap().axes();
        let blend = |halves: i32, side: i32, wraps: bool, sample: &dyn Fn(f32) -> f32| {
            let at = halves as f32 / 2.0;
            let side = side as f32;
            let share = 1.0 - (side - at) / (side * MARGIN);
            if wraps && share > 0.0 {
                sample(at) * (1.0 - share) + sample(at - side) * share
            } else {
                sample(at)
            }
        };
        blend(x, self.grid.width(), east, &|x| {
            blend(y, self.grid.height(), south, &|y| self.noise.get_noise_2d(x, y))
        })
    }
}

/// How far the land sinks toward a side that does not wrap, so that coasts ring the world.
fn sinking(grid: &Grid, tile: Tile) -> f32 {
    let axes =
        [(tile.x, grid.width()), (tile.y, grid.height())].into_iter().zip(grid.wrap().axes());
    let inland = |(at, side): (i32, i32)| at.min(side - 1 - at) as f32 / (side as f32 * MARGIN);
    let nearest =
        axes.filter(|&(_, wraps)| !wraps).map(|(axis, _)| inland(axis)).fold(1.0, f32::min);
    (1.0 - nearest) * (1.0 - nearest)
}

pub(super) fn raise(terrain: Terrain, grid: Grid, rng: &mut Rng) -> Result<Map, Refusal> {
    let side = grid.width().max(grid.height()).max(24);
    // 0 for a map that is one country, and 1 for a world with room for continents and climates.
    let vastness = ((side - 24) as f32 / 300.0).min(1.0);
    let continent_size = side as f32 * (0.55 - 0.2 * vastness);
    let continents = Field::new(grid, continent_size, side.ilog2() - 2, rng);
    let ridges = Field::new(grid, 24.0 + side as f32 / 5.0, side.ilog2().max(6) - 3, rng);
    let passes = Field::new(grid, 15.0, 1, rng);
    let wetness = Field::new(grid, 14.0, 2, rng);
    let climate = Field::new(grid, side as f32 / 5.0, 3, rng);

    let heights: Vec<_> =
        grid.tiles().map(|tile| continents.at(tile) - sinking(&grid, tile)).collect();
    let rank = (heights.len() as f32 * (SEA_SHARE + 0.12 * vastness)) as usize;
    let sea_level = *heights.clone().select_nth_unstable_by(rank, f32::total_cmp).1;
    let is_sea = |tile| heights[grid.index(tile)] < sea_level;

    let names = ["Grassland", "Swamp", "Forest", "Hills", "Mountain", "Sand"];
    let [grassland, swamp, forest, hills, mountain, sand] = names.map(|name| terrain.tile_id(name));
    let grassland = grassland?;
    let swamp = swamp?;
    let forest = forest?;
    let hills = hills?;
    let mountain = mountain?;
    let sand = sand?;
    let mut map = Map::filled(terrain, grid, "Water")?;
    let range_width = 0.05 + 2.0 / side as f32;
    for tile in grid.tiles().filter(|&tile| !is_sea(tile)) {
        let height = heights[grid.index(tile)] - sea_level;
        let off_ridge = ridges.at(tile).abs() + (0.1 + 0.05 * vastness - height).max(0.0);
        let wet =
            (1.0 - 0.55 * vastness) * wetness.at(tile) + (0.3 + 0.6 * vastness) * climate.at(tile);
        let ground = match () {
            () if off_ridge < range_width && passes.at(tile) > -0.25 - 0.15 * vastness => mountain,
            () if off_ridge < range_width * 1.6 && passes.at(tile) > -0.55 => hills,
            () if wet < -0.15 && height < 0.1 && grid.across_sides(tile).any(is_sea) => sand,
            () if wet > 0.55 || (wet > 0.3 && height < 0.12) => swamp,
            () if wet > 0.22 => forest,
            () if wet < -0.68 + 0.18 * vastness => sand,
            () => grassland,
        };
        map.put_tile(tile, ground);
    }
    Ok(map)
}
