//! The centres and sides of the board's tiles, set upright and going on without end.

use bevy::prelude::*;
use marchland::{Layout, Tile, plugins::Board};

pub(super) struct Lattice {
    pub layout: Layout,
    /// From upright to the world.
    pub slant: Mat2,
    origin: Vec2,
    /// The ends of a tile's sides, from its centre.
    sides: Vec<[Vec2; 2]>,
}

impl Lattice {
    pub fn of(board: &Board) -> Self {
        let upright = |point| board.slant().inverse() * point;
        Self {
            layout: board.map().grid().layout(),
            slant: board.slant(),
            origin: upright(board.tile_to_world(Tile::default())),
            sides: board.tile_sides().into_iter().map(|ends| ends.map(upright)).collect(),
        }
    }

    pub fn upright(&self, point: Vec2) -> Vec2 {
        self.slant.inverse() * point
    }

    /// From a centre to those across its sides.
    pub fn strides(&self) -> impl Iterator<Item = Vec2> {
        self.sides.iter().map(|&[a, b]| a + b)
    }

    /// From a centre to those across its corners, where a unit can step that way.
    pub fn diagonals(&self) -> impl Iterator<Item = Vec2> {
        self.sides
            .iter()
            .map(|&[corner, _]| 2.0 * corner)
            .filter(|_| self.layout == Layout::Square8)
    }

    /// The centre of the tile at a point.
    pub fn centre(&self, point: Vec2) -> Vec2 {
        // Opposite sides are listed together, so these two strides span the plane.
        let [first, second] = [0, 2].map(|side| self.sides[side][0] + self.sides[side][1]);
        let basis = Mat2::from_cols(first, second);
        let rough = self.origin + basis * (basis.inverse() * (point - self.origin)).round();
        nearest(self.strides().map(|stride| rough + stride).chain([rough]), point)
    }

    /// The sides of the tile with this centre.
    pub fn sides_of(&self, centre: Vec2) -> impl Iterator<Item = [Vec2; 2]> {
        self.sides.iter().map(move |ends| ends.map(|end| centre + end))
    }

    /// The side that is nearest to a point of the world, in the world.
    pub fn nearest_side(&self, point: Vec2) -> [Vec2; 2] {
        let sides = self.sides_of(self.centre(self.upright(point)));
        let sides = sides.map(|ends| ends.map(|end| self.slant * end));
        let distance = |[a, b]: &[Vec2; 2]| a.midpoint(*b).distance(point);
        sides.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or([point; 2])
    }
}

pub(super) fn nearest(points: impl IntoIterator<Item = Vec2>, to: Vec2) -> Vec2 {
    points.into_iter().min_by(|a, b| a.distance(to).total_cmp(&b.distance(to))).unwrap_or(to)
}
