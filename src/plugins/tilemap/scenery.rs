//! The pictures of a map made in Tiled: cut from their files, and listed in the order to draw them.

use std::{collections::HashMap, sync::Arc};

use bevy::{math::U64Vec4, prelude::*};
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8};

use super::packing::has_room;
use crate::{
    Map, Tile,
    files::ending,
    plugins::{geometry::TILE, screen::Drawing},
    rules::{Artwork, Decal, Picture},
};

/// For all the pictures together. They are drawn more coarsely if they would take more.
const MOST_PIXELS: f32 = 9e6;
const LONGEST_SIDE: f32 = 4000.0;
/// How far a tall picture is looked for from its own tile.
const FARTHEST_OVERHANG: f32 = 32.0 * TILE;

pub(super) struct Cutting {
    pub pixels: Pixmap,
    pub mean: [u8; 3],
    /// The share of a tile that it would hide.
    pub cover: f32,
}

pub(super) struct Scenery {
    pub artwork: Arc<Artwork>,
    /// For each of its pictures, unless the file cannot be read.
    pub cuttings: Vec<Option<Cutting>>,
    /// Whether its pixels are large, and should keep their edges.
    pub is_pixel_art: bool,
    overhang: f32,
}

/// A picture in the world, with its corners clockwise from its top left.
pub(super) struct Placed {
    pub picture: usize,
    pub corners: [Vec2; 4],
    pub tint: Srgba,
}

fn cut_size(picture: &Picture, scale: f32) -> UVec2 {
    let size = UVec2::new(picture.crop[2], picture.crop[3]).as_vec2();
    (size * scale.min(LONGEST_SIDE / size.max_element())).ceil().as_uvec2()
}

fn cut(drawing: &Drawing, picture: &Picture, scale: f32, pixel_size: f32) -> Option<Cutting> {
    let [left, top, width, height] = picture.crop.map(|length| length as f32);
    let size = Vec2::new(width, height);
    let scale = if matches!(drawing, Drawing::Raster(_)) { scale.min(1.0) } else { scale };
    // Tiled and we turn an SVG's millimetres into different numbers of pixels.
    let wanted = cut_size(picture, scale);
    let to_own = drawing.size() / UVec2::from(picture.sheet).as_vec2();
    let mut pixels = drawing.part(Vec2::new(left, top) * to_own, size * to_own, wanted)?;
    let mut sums = U64Vec4::ZERO;
    for pixel in pixels.pixels_mut() {
        if picture.clear == Some([pixel.red(), pixel.green(), pixel.blue()]) {
            *pixel = PremultipliedColorU8::TRANSPARENT;
        }
        sums +=
            U64Vec4::from([pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()].map(u64::from));
    }
    let mean = (sums.truncate() * 255 / sums.w.max(1)).to_array().map(|part| part as u8);
    let solid = sums.w as f32 / 255.0 / wanted.element_product() as f32;
    Some(Cutting { pixels, mean, cover: solid * width * height * (pixel_size / TILE).powi(2) })
}

impl Scenery {
    /// With at most `detail` pixels to a world unit. Says what it cannot read.
    pub fn load(map: &Map, detail: f32, problems: &mut Vec<String>) -> Option<Self> {
        problems.extend(map.artwork.as_ref()?.problem.clone());
        let artwork = map.artwork.clone().filter(|it| it.problem.is_none())?;
        let pixel_size = map.grid().pixel_size();
        let area: f32 =
            artwork.pictures.iter().map(|it| it.crop[2] as f32 * it.crop[3] as f32).sum();
        let finest = (detail * pixel_size).min((MOST_PIXELS / area).sqrt());
        let fits = |&scale: &f32| {
            let own_scale =
                |it: &Picture| if ending(&it.image) == "svg" { scale } else { scale.min(1.0) };
            has_room(
                artwork.pictures.iter().map(|it| cut_size(it, own_scale(it))),
                map.terrain().tile_types().len(),
            )
        };
        let scale = (0..20).map(|tries| finest * 0.9_f32.powi(tries)).find(fits).unwrap_or(finest);
        let mut drawings = HashMap::new();
        let cuttings = artwork.pictures.iter().map(|picture| {
            let load = || {
                let path = picture.image.display();
                let report = |cause| {
                    problems.push(format!(
                        "Some tiles are drawn plain, as {path} cannot be read: {cause}"
                    ))
                };
                Drawing::load(&picture.image).map_err(report).ok()
            };
            cut(
                drawings.entry(&picture.image).or_insert_with(load).as_ref()?,
                picture,
                scale,
                pixel_size,
            )
        });
        let cuttings = cuttings.collect();
        let is_pixel_art = pixel_size >= 1.5
            && drawings.values().flatten().all(|it| matches!(it, Drawing::Raster(_)));
        let decals = artwork.layers.iter().flat_map(|layer| &layer.decals);
        let overhang = decals
            .flat_map(|decal| decal.corners.as_flattened())
            .fold(0.0, |most, it| it.abs().max(most));
        Some(Self {
            artwork,
            cuttings,
            is_pixel_art,
            overhang: (overhang * pixel_size).min(FARTHEST_OVERHANG),
        })
    }

    /// The cell whose pictures show a tile. One that is edited, unknown or short of a picture has none.
    pub fn cell(&self, map: &Map, tile: Tile) -> Option<usize> {
        let art = &self.artwork;
        let cell = self.artwork.cell(tile)?;
        let is_as_laid = art.types[usize::from(art.laid[cell].0)].0 == map.tile_type(tile)?.name();
        let is_kept = map.keeps_art && map.is_known(tile) && art.picture_at(tile).is_some();
        ((is_as_laid || is_kept)
            && art.decals_at(cell).all(|decal| self.cuttings[decal.picture].is_some()))
        .then_some(cell)
    }

    /// What a cell comes to from afar, and the share of its tile that its pictures hide.
    pub fn blur(&self, cell: usize) -> (Srgba, f32) {
        self.artwork.decals_at(cell).fold((Srgba::NONE, 0.0), |(under, most), decal| {
            let Some(Cutting { mean, cover, .. }) = self.cuttings[decal.picture] else {
                return (under, most);
            };
            let tinted =
                Srgba::from_u8_array_no_alpha(mean).to_vec3() * Vec4::from(decal.tint).truncate();
            let share = cover.min(1.0) * decal.tint[3];
            (
                under.mix(&Srgba::from_vec3(tinted), if most == 0.0 { 1.0 } else { share }),
                share.max(most),
            )
        })
    }

    /// The tiles that bear on a part of the world, each with its centre, from the back to the front.
    pub fn tiles(&self, map: &Map, area: Rect) -> Vec<(Vec2, Tile)> {
        let grid = map.grid();
        let plane = map.grid().plane();
        let area = area.inflate(self.overhang.max(TILE));
        let IRect { min, max } = plane.tiles_touching(area);
        let places = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| Tile::new(x, y)));
        let tiles = places.filter_map(|place| Some((plane.to_world(place), grid.wrapped(place)?)));
        let mut tiles: Vec<_> = tiles.filter(|tile| area.contains(tile.0)).collect();
        let is_orthogonal = !(grid.layout().is_hex() || grid.cell.is_isometric);
        let [across, down] =
            self.artwork.reversed.map(|on| if on && is_orthogonal { -1 } else { 1 });
        tiles.sort_by_key(|(at, _)| (-down * at.y.round() as i32, across * at.x as i32));
        tiles
    }

    /// The pictures on those [tiles](Self::tiles), and the loose ones in the area, layer on layer.
    pub fn placed(&self, map: &Map, tiles: &[(Vec2, Tile)], area: Rect) -> Vec<Placed> {
        let grid = map.grid();
        let mut placed = Vec::new();
        let to_world = Vec2::new(1.0, -1.0) * grid.pixel_size();
        let place = |decal: &Decal, from: Vec2| Placed {
            picture: decal.picture,
            corners: decal.corners.map(|corner| from + Vec2::from(corner) * to_world),
            tint: Srgba::from_f32_array(decal.tint),
        };
        let cells: Vec<_> =
            tiles.iter().filter_map(|&(at, tile)| Some((at, self.cell(map, tile)?))).collect();
        let first = grid.copy_nearest(
            grid.plane().to_world(Tile::default()),
            area.center() - grid.extent().center(),
        );
        let mut copies: Vec<_> = (0..9)
            .map(|n| first + IVec2::new(n % 3 - 1, n / 3 - 1).as_vec2() * grid.period())
            .collect();
        copies.sort_by_key(|at| (-at.y as i32, at.x as i32));
        copies.dedup();
        let is_in_area = |it: &Placed| {
            !it.corners
                .iter()
                .fold(Rect::EMPTY, |all, &corner| all.union_point(corner))
                .intersect(area)
                .is_empty()
        };
        for layer in &self.artwork.layers {
            placed.extend(
                cells.iter().filter_map(|&(at, cell)| Some(place(layer.decal_at(cell)?, at))),
            );
            let shown = layer
                .free
                .iter()
                .filter(|(_, on)| on.is_none_or(|tile| self.cell(map, tile).is_some()));
            placed.extend(
                shown
                    .flat_map(|(decal, _)| copies.iter().map(|&from| place(decal, from)))
                    .filter(is_in_area),
            );
        }
        placed
    }

    /// The picture that stands for a tile type.
    pub fn sample(&self, tile_type: &str) -> Option<&Cutting> {
        self.cuttings[self.artwork.types.iter().find(|it| it.0 == tile_type)?.1?].as_ref()
    }
}
