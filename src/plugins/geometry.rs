//! Where tiles lie in the world. Positions here are on an endless plane, not yet wrapped.

use bevy::prelude::*;

use crate::{Grid, Layout, Tile, rules::Direction};

pub(crate) const TILE: f32 = 64.0;
const HALF_ROOT_THREE: f32 = 0.866_025_4;

/// Where one of several units on a tile is drawn, from the tile's centre.
pub(crate) fn place_in_stack(index: usize, count: usize) -> Vec2 {
    let turn = std::f32::consts::TAU * index as f32 / count as f32;
    Vec2::from_angle(2.6 - turn) * TILE * if count > 2 { 0.27 } else { 0.23 }
}

impl Layout {
    /// The distance between columns and between rows. It is negative in y, as rows run down.
    pub(crate) fn pitch(self) -> Vec2 {
        let [y, x] = self.staggered().map(|packed| if packed { HALF_ROOT_THREE } else { 1.0 });
        Vec2::new(x, -y) * TILE
    }

    fn halves_to_world(self, (x, y): (i32, i32)) -> Vec2 {
        IVec2::new(x, y).as_vec2() * self.pitch() / 2.0
    }

    pub(crate) fn to_world(self, tile: Tile) -> Vec2 {
        self.halves_to_world(self.centre(tile))
    }

    /// A tile is the points nearer to its centre than to any other.
    pub(crate) fn to_tile(self, point: Vec2) -> Tile {
        let rough =
            (point / self.pitch()).round().clamp(Vec2::splat(-1e8), Vec2::splat(1e8)).as_ivec2();
        let around = (0..9).map(|n| Tile::new(rough.x + n % 3 - 1, rough.y + n / 3 - 1));
        let distance = |tile: &Tile| self.to_world(*tile).distance_squared(point);
        around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }

    /// From a tile's centre to its neighbour's.
    pub(crate) fn stride(self, direction: Direction) -> Vec2 {
        self.halves_to_world(self.strides()[direction.0])
    }

    /// The two ends of a side, from the tile's centre.
    pub(crate) fn side_ends(self, side: Direction) -> [Vec2; 2] {
        let middle = self.stride(side) / 2.0;
        let along = middle.perp() * if self.is_hex() { 0.5 / HALF_ROOT_THREE } else { 1.0 };
        [middle - along, middle + along]
    }

    /// The corners of a tile, in order, from its centre.
    pub(crate) fn corners(self) -> Vec<Vec2> {
        let mut corners: Vec<_> = self.sides().map(|side| self.side_ends(side)[0]).collect();
        corners.sort_by(|a, b| a.to_angle().total_cmp(&b.to_angle()));
        corners
    }

    /// How far a point lies inside the tile at the origin; negative outside it.
    pub(crate) fn depth_inside(self) -> impl Fn(Vec2) -> f32 {
        let outward: Vec<_> = self.sides().map(|side| self.stride(side) / TILE).collect();
        move |point| TILE / 2.0 - outward.iter().map(|normal| normal.dot(point)).fold(0.0, f32::max)
    }

    /// The columns and rows, ends included, of the tiles that touch a part of the world.
    pub(crate) fn tiles_touching(self, area: Rect) -> IRect {
        let [a, b] = [area.min, area.max].map(|corner| (corner / self.pitch()).round().as_ivec2());
        IRect::from_corners(a, b).inflate(1)
    }
}

impl Grid {
    /// The part of the world that one copy of the map takes up.
    pub(crate) fn extent(&self) -> Rect {
        let [rows, columns] = self.layout().staggered().map(i32::from);
        let far = (2 * self.width() - 1 + rows, 2 * self.height() - 1 + columns);
        Rect::from_corners(
            self.layout().halves_to_world((-1, -1)),
            self.layout().halves_to_world(far),
        )
    }

    /// How far apart the copies of a wrapped map lie; 0 on an axis that does not wrap.
    pub(crate) fn period(&self) -> Vec2 {
        let [east, south] = self.wrap().axes().map(i32::from);
        self.layout().halves_to_world((2 * self.width() * east, 2 * self.height() * south)).abs()
    }

    /// From one centre to another, the short way.
    pub(crate) fn stride(&self, from: Tile, to: Tile) -> Vec2 {
        self.layout().halves_to_world(self.offset(from, to))
    }

    /// The copy of a point that is nearest to another.
    pub(crate) fn copy_nearest(&self, point: Vec2, near: Vec2) -> Vec2 {
        let period = self.period();
        point + ((near - point) / period.max(Vec2::ONE)).round() * period
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picking_is_exact_to_the_corners_in_every_layout() {
        for layout in Layout::ALL {
            for tile in (0..49).map(|n| Tile::new(n % 7 - 3, n / 7 - 3)) {
                let centre = layout.to_world(tile);
                for side in layout.sides() {
                    let [a, b] = layout.side_ends(side);
                    assert_eq!(layout.to_tile(centre + a * 0.99), tile);
                    assert_ne!(layout.to_tile(centre + a * 1.01), tile);
                    assert_eq!(
                        layout.to_tile(centre + a.midpoint(b) * 1.01),
                        layout.beside(tile, side)
                    );
                }
            }
        }
    }
}
