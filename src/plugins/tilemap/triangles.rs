//! Polygons and strokes, gathered into a mesh.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use crate::plugins::screen::DISC_MARGIN;

/// Triangles that sample the image of a disc, whose rim smooths their edges.
#[derive(Default)]
pub(super) struct Triangles {
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Triangles {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn polygon(&mut self, corners: &[(Vec2, [f32; 2])], color: Color) {
        let color = color.to_linear();
        self.shaded(corners.iter().map(|&(at, uv)| (at, uv, color)));
    }

    /// A convex polygon with a colour at each corner.
    pub fn shaded(&mut self, corners: impl Iterator<Item = (Vec2, [f32; 2], LinearRgba)>) {
        let first = self.positions.len() as u32;
        for (at, uv, color) in corners {
            self.positions.push(at.extend(0.0).into());
            self.uvs.push(uv);
            self.colors.push(color.to_f32_array());
        }
        self.indices
            .extend((first + 2..self.positions.len() as u32).flat_map(|n| [first, n - 1, n]));
    }

    /// A line through the points, with round ends and joins.
    pub fn stroke(&mut self, points: &[Vec2], width: f32, color: Color) {
        let half = width * DISC_MARGIN / 2.0;
        for pair in points.windows(2) {
            let a = pair[0];
            let b = pair[1];
            let out = (pair[1] - pair[0]).normalize_or_zero().perp() * half;
            self.polygon(
                &[
                    (a - out, [0.5, 0.0]),
                    (b - out, [0.5, 0.0]),
                    (b + out, [0.5, 1.0]),
                    (a + out, [0.5, 1.0]),
                ],
                color,
            );
        }
        for &at in points {
            let corner = |uv: [f32; 2]| (at + (Vec2::from(uv) * 2.0 - 1.0) * half, uv);
            self.polygon(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner), color);
        }
    }

    pub fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
