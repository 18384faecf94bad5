//! Where tiles lie in the world. Positions here are on an endless plane, not yet wrapped.

use bevy::prelude::*;

use crate::{Grid, Layout, Tile, rules::Direction};

pub(crate) const TILE: f32 = 64.0;
const HALF_ROOT_THREE: f32 = 0.866_025_4;

/// Where to draw one of the `count` units on a tile, from the tile's centre, so that a click on it
/// selects it. The `index` is its place in [`Game::units_at`](crate::Game::units_at).
pub fn place_in_stack(index: usize, count: usize) -> Vec2 {
    let turn = std::f32::consts::TAU * index as f32 / count as f32;
    Vec2::from_angle(2.6 - turn) * TILE * if count > 2 { 0.27 } else { 0.23 }
}

/// The tiles of a grid as they are drawn.
///
/// They are laid out upright, [`TILE`] apart along a row, where each is the points nearer to its
/// centre than to any other. That is then stretched or slanted, if the map was made so in Tiled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub layout: Layout,
    /// How far apart staggered rows or columns lie while they are upright, in tiles.
    packing: f32,
    pub slant: Mat2,
}

impl Plane {
    pub fn regular(layout: Layout) -> Self {
        Self { layout, packing: HALF_ROOT_THREE, slant: Mat2::IDENTITY }
    }

    pub fn upright(self) -> Self {
        Self { slant: Mat2::IDENTITY, ..self }
    }

    pub fn to_upright(self, point: Vec2) -> Vec2 {
        self.slant.inverse() * point
    }

    /// The upright distance between columns and between rows. It is negative in y, as rows run down.
    fn pitch(self) -> Vec2 {
        let [y, x] = self.layout.staggered().map(|packed| if packed { self.packing } else { 1.0 });
        Vec2::new(x, -y) * TILE
    }

    pub fn halves_to_world(self, (x, y): (i32, i32)) -> Vec2 {
        self.slant * (IVec2::new(x, y).as_vec2() * self.pitch() / 2.0)
    }

    pub fn to_world(self, tile: Tile) -> Vec2 {
        self.halves_to_world(self.layout.centre(tile))
    }

    fn roughly(self, point: Vec2) -> IVec2 {
        (self.to_upright(point) / self.pitch())
            .round()
            .clamp(Vec2::splat(-1e8), Vec2::splat(1e8))
            .as_ivec2()
    }

    pub fn to_tile(self, point: Vec2) -> Tile {
        let rough = self.roughly(point);
        let upright = self.to_upright(point);
        if !self.layout.is_hex() {
            return Tile::new(rough.x, rough.y);
        }
        let around = (0..9).map(|n| Tile::new(rough.x + n % 3 - 1, rough.y + n / 3 - 1));
        let distance = |tile: &Tile| self.upright().to_world(*tile).distance_squared(upright);
        around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
    }

    /// From a tile's centre to its neighbour's.
    pub fn stride(self, direction: Direction) -> Vec2 {
        self.halves_to_world(self.layout.strides()[direction.0])
    }

    /// The two ends of a side, from the tile's centre.
    pub fn side_ends(self, side: Direction) -> [Vec2; 2] {
        let middle = self.upright().stride(side) / 2.0;
        let to_corner = TILE * (self.packing / 2.0 + 0.125 / self.packing);
        let along = match self.layout.is_hex() {
            true => middle.perp() * (to_corner.powi(2) / middle.length_squared() - 1.0).sqrt(),
            false => middle.perp(),
        };
        [middle - along, middle + along].map(|end| self.slant * end)
    }

    /// The part of the world that holds the half tiles from the top left one up to `far`.
    pub fn bounds(self, far: (i32, i32)) -> Rect {
        let [a, b] = [(-1, -1), far].map(|corner| self.upright().halves_to_world(corner));
        let corners = corners_of(Rect::from_corners(a, b)).map(|corner| self.slant * corner);
        corners.into_iter().fold(Rect::EMPTY, |all, corner| all.union_point(corner))
    }
}

/// What only drawing needs.
#[cfg(feature = "plugins")]
impl Plane {
    pub fn slanted(self, upright: Vec2) -> Vec2 {
        self.slant * upright
    }

    /// Where a point of the picture of a regular tile is drawn, from the tile's centre.
    pub fn reshaped(self, regular: Vec2) -> Vec2 {
        self.slant * (regular * self.pitch() / Self::regular(self.layout).pitch())
    }

    /// The corners of a tile, in order, from its centre.
    pub fn corners(self) -> Vec<Vec2> {
        let mut corners: Vec<_> = self.layout.sides().map(|side| self.side_ends(side)[0]).collect();
        corners.sort_by(|a, b| a.to_angle().total_cmp(&b.to_angle()));
        corners
    }

    /// How far a point lies inside the tile at the origin; negative outside it.
    pub fn depth_inside(self) -> impl Fn(Vec2) -> f32 {
        let sides = self.layout.sides().map(|side| self.side_ends(side));
        let sides: Vec<_> = sides.map(|[a, b]| (a, (b - a).perp().normalize())).collect();
        move |point| {
            sides.iter().map(|&(end, inward)| inward.dot(point - end)).fold(f32::MAX, f32::min)
        }
    }

    /// The columns and rows, ends included, of the tiles that may touch a part of the world.
    pub fn tiles_touching(self, area: Rect) -> IRect {
        let corners = corners_of(area).map(|corner| self.roughly(corner));
        corners.into_iter().fold(IRect::EMPTY, |all, corner| all.union_point(corner)).inflate(1)
    }
}

fn corners_of(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, min.with_x(max.x), max, max.with_x(min.x)]
}

impl Grid {
    #[inline]
    pub(crate) fn plane(&self) -> Plane {
        if self.cell == default() { Plane::regular(self.layout()) } else { self.tiled_plane().0 }
    }

    /// The world units in a pixel of a map made in Tiled.
    #[cfg(feature = "plugins")]
    pub(crate) fn pixel_size(&self) -> f32 {
        self.tiled_plane().1
    }

    /// A tile has as much room as a regular one, whatever its shape.
    fn tiled_plane(&self) -> (Plane, f32) {
        let layout = self.layout();
        let pixels = Vec2::from(self.cell.pitch.map(f32::from));
        let packed = if layout.staggered()[0] { pixels.y } else { pixels.x };
        let side = (f32::from(self.cell.hex_side) / packed).clamp(0.02, 0.95);
        let upright = Plane { packing: 0.5 / (1.0 - side).sqrt(), ..Plane::regular(layout) };
        let cell = match self.cell.is_isometric {
            true => Mat2::from_cols(pixels * Vec2::new(0.5, -0.5), pixels * 0.5),
            false => Mat2::from_diagonal(pixels),
        };
        let scale =
            (Plane::regular(layout).pitch().element_product() / cell.determinant()).abs().sqrt();
        let slant = cell * Mat2::from_diagonal(scale / upright.pitch().abs());
        (Plane { slant, ..upright }, scale)
    }

    /// The part of the world that one copy of the map takes up.
    pub(crate) fn extent(&self) -> Rect {
        let [rows, columns] = self.layout().staggered().map(i32::from);
        self.plane().bounds((2 * self.width() - 1 + rows, 2 * self.height() - 1 + columns))
    }

    /// How far apart the copies of a wrapped map lie; 0 on an axis that does not wrap.
    pub(crate) fn period(&self) -> Vec2 {
        let [east, south] = self.wrap().axes().map(i32::from);
        self.plane().halves_to_world((2 * self.width() * east, 2 * self.height() * south)).abs()
    }

    /// From one centre to another, the short way.
    pub(crate) fn stride(&self, from: Tile, to: Tile) -> Vec2 {
        self.plane().halves_to_world(self.offset(from, to))
    }

    /// The copy of a point that is nearest to another.
    pub(crate) fn copy_nearest(&self, point: Vec2, near: Vec2) -> Vec2 {
        let period = self.period();
        point + ((near - point) / period.max(Vec2::ONE)).round() * period
    }
}

#[cfg(all(test, feature = "plugins"))]
mod tests {
    use super::*;
    use crate::{HexLayout, Wrap, rules::CellShape};

    fn grid(layout: Layout, pitch: [u16; 2], hex_side: u16, is_isometric: bool) -> Grid {
        let mut grid = Grid::new(4, 4, layout, Wrap::Off).unwrap();
        grid.cell = CellShape { pitch, hex_side, is_isometric };
        grid
    }

    #[test]
    fn picking_is_exact_to_the_corners_in_every_layout_and_shape() {
        for layout in Layout::ALL {
            let shapes = [
                ([0, 0], 0, false),
                ([40, 22], 6, false),
                ([30, 34], 26, false),
                ([64, 32], 0, !layout.is_hex()),
            ];
            for plane in
                shapes.map(|(pitch, side, slants)| grid(layout, pitch, side, slants).plane())
            {
                for tile in (0..49).map(|n| Tile::new(n % 7 - 3, n / 7 - 3)) {
                    let centre = plane.to_world(tile);
                    for side in layout.sides() {
                        let [a, b] = plane.side_ends(side);
                        assert_eq!(plane.to_tile(centre + a * 0.99), tile);
                        assert_ne!(plane.to_tile(centre + a * 1.01), tile);
                        assert_eq!(
                            plane.to_tile(centre + a.midpoint(b) * 1.01),
                            layout.beside(tile, side)
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn a_tile_has_the_outline_that_it_has_in_tiled() {
        let outline = |grid: Grid| {
            let corners = grid.plane().corners().into_iter();
            corners
                .map(|it| (it / grid.pixel_size()).round().as_ivec2().to_array())
                .collect::<Vec<_>>()
        };
        // 40 by 38 pixels, with sides of 6.
        let hex = grid(Layout::Hex(HexLayout::OddRows), [40, 22], 6, false);
        assert_eq!(outline(hex), [[-20, -3], [0, -19], [20, -3], [20, 3], [0, 19], [-20, 3]]);
        let isometric = grid(Layout::Square8, [64, 32], 0, true);
        assert!(
            [[-32, 0], [0, -16], [32, 0], [0, 16]].iter().all(|it| outline(isometric).contains(it))
        );
        assert_eq!(isometric.plane().to_world(Tile::new(1, 0)), Vec2::new(64.0, -32.0));
    }
}
