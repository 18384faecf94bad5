//! Draws a map made in Tiled, as one mesh over one texture.
//!
//! `bevy_ecs_tilemap` wants tiles of one size, and cannot lay a tall one over those behind it from
//! one chunk to the next.

use bevy::{
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
};

use super::{
    packing::{GUTTER, pack},
    scenery::Scenery,
    triangles::Triangles,
};
use crate::{
    Layout, Map,
    plugins::{geometry::TILE, screen::texture},
};

const CLOCKWISE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
/// A tile that is hidden this far gets a backing, which fills the seams between soft edges.
const SOLID: f32 = 0.8;

type Pixels = (UVec2, Vec<[u8; 4]>);

pub(super) struct Atlas {
    pub scenery: Scenery,
    pub image: Handle<Image>,
    /// A white pixel, the tile types, and the scenery's pictures.
    places: Vec<Option<Rect>>,
    types: usize,
}

/// The side of the square that a regular tile's image fills, in world units. Neighbours overlap a
/// little, which leaves no seam between them.
pub(super) fn regular_span(layout: Layout) -> f32 {
    TILE * if layout.is_hex() { 1.25 } else { 1.004 }
}

impl Atlas {
    pub fn new(mut scenery: Scenery, types: Vec<Pixels>, images: &mut Assets<Image>) -> Self {
        let count = types.len();
        let mut pictures = vec![(UVec2::ONE, vec![[255; 4]])];
        pictures.extend(types);
        pictures.extend(scenery.cuttings.iter().map(|cutting| {
            let Some(cutting) = cutting else { return default() };
            // A clear pixel's colour shows where it is blended with a solid one.
            let straight = cutting.pixels.pixels().iter().map(|pixel| {
                let color = pixel.demultiply();
                let [red, green, blue] = if pixel.alpha() < 8 {
                    cutting.mean
                } else {
                    [color.red(), color.green(), color.blue()]
                };
                [red, green, blue, pixel.alpha()]
            });
            (UVec2::new(cutting.pixels.width(), cutting.pixels.height()), straight.collect())
        }));
        let (size, corners) = pack(&pictures.iter().map(|it| it.0).collect::<Vec<_>>());
        let mut sheet = vec![[0; 4]; size.element_product() as usize];
        let mut places = Vec::new();
        for ((own, pixels), corner) in pictures.into_iter().zip(corners) {
            places.push(corner.map(|at| {
                Rect::from_corners(
                    at.as_vec2() / size.as_vec2(),
                    (at + own).as_vec2() / size.as_vec2(),
                )
            }));
            let Some(corner) = corner else { continue };
            for y in 0..own.y + 2 * GUTTER {
                let from = &pixels[(y.saturating_sub(GUTTER).min(own.y - 1) * own.x) as usize..]
                    [..own.x as usize];
                let to =
                    &mut sheet[((corner.y + y - GUTTER) * size.x + corner.x - GUTTER) as usize..];
                let (left, rest) = to.split_at_mut(GUTTER as usize);
                left.fill(from[0]);
                rest[..from.len()].copy_from_slice(from);
                rest[from.len()..][..GUTTER as usize].fill(from[from.len() - 1]);
            }
        }
        scenery
            .cuttings
            .iter_mut()
            .zip(&places[1 + count..])
            .for_each(|(cutting, place)| _ = cutting.take_if(|_| place.is_none()));
        let mut image = texture(size, vec![sheet]);
        image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
            mag_filter: if scenery.is_pixel_art {
                ImageFilterMode::Nearest
            } else {
                ImageFilterMode::Linear
            },
            lod_max_clamp: GUTTER.ilog2() as f32,
            ..ImageSamplerDescriptor::linear()
        });
        Self { scenery, image: images.add(image), places, types: count }
    }

    pub fn triangles(&self, map: &Map, area: Rect) -> Triangles {
        let plane = map.grid().plane();
        let tiles = self.scenery.tiles(map, area);
        let mut triangles = Triangles::default();
        let outline = plane.corners();
        let white = self.places[0].unwrap_or_default().center().into();
        for &(at, tile) in &tiles {
            if let Some((color, SOLID..)) =
                self.scenery.cell(map, tile).map(|cell| self.scenery.blur(cell))
            {
                triangles.shaded(outline.iter().map(|&corner| (at + corner, white, color.into())));
            }
        }
        let mut draw = |place: Option<Rect>, corners: [Vec2; 4], tint: Srgba| {
            let Some(place) = place else { return };
            let uvs = CLOCKWISE.map(|corner| (place.min + corner * place.size()).into());
            triangles.shaded(corners.into_iter().zip(uvs).map(|(at, uv)| (at, uv, tint.into())));
        };
        for it in self.scenery.placed(map, &tiles, area) {
            draw(self.places[1 + self.types + it.picture], it.corners, it.tint);
        }
        // These go on top, so that a picture of the whole map shows nothing of the unknown.
        let square = CLOCKWISE.map(|it| {
            plane.reshaped((it - 0.5) * Vec2::new(1.0, -1.0) * regular_span(plane.layout))
        });
        for &(at, tile) in tiles.iter().filter(|it| self.scenery.cell(map, it.1).is_none()) {
            draw(
                self.places[1 + usize::from(map.id_at(tile).0)],
                square.map(|corner| at + corner),
                Srgba::WHITE,
            );
        }
        triangles
    }
}
