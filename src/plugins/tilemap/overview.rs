//! The whole map as one picture, for the view from afar and for a minimap.

use std::sync::Arc;

use bevy::{
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
};

use super::{ROAD, TileArt, TileWash};
use crate::{
    Map, Tile,
    plugins::{
        Board,
        screen::{BoardLayer, BoardView, Stamp, Stamps, set_pixel, texture},
    },
    rules::{DrawAs, MAX_SIDE},
};

/// The whole map as one picture, as the viewer knows it: for a minimap.
#[derive(Resource, Default)]
pub struct MapOverview {
    /// The picture.
    pub image: Handle<Image>,
    /// The part of the world that the picture covers.
    pub area: Rect,
    map: Option<Arc<Map>>,
}

fn blend(under: [u8; 4], over: &[u8], share: u8) -> [u8; 4] {
    let mix = |c: usize| {
        (i32::from(under[c]) + (i32::from(over[c]) - i32::from(under[c])) * i32::from(share) / 255)
            as u8
    };
    [mix(0), mix(1), mix(2), 255]
}

#[inline]
fn color_of(map: &Map, art: &TileArt, shading: &TileWash, tile: Tile) -> [u8; 4] {
    let ground = map.terrain().tile_type(map.id_at(tile));
    let index = map.grid().index(tile);
    let plain = if ground.draw_as == DrawAs::Road { ROAD } else { ground.color };
    let [red, green, blue] = art.own_color(map, tile).unwrap_or(plain);
    let mut color = [red, green, blue, 255];
    if map.owns_edge(index) {
        for edge in
            map.grid().layout().sides().step_by(2).filter_map(|side| map.edge_at(tile, side))
        {
            color = blend(color, &map.terrain().edge_type(edge).color, 170);
        }
    }
    let wash = shading.0.as_ref().and_then(|wash| wash.get(index));
    wash.map_or(color, |wash| blend(color, wash, wash[3]))
}

pub(super) fn repaint(
    board: Res<Board>,
    art: Res<TileArt>,
    shading: Res<TileWash>,
    mut overview: ResMut<MapOverview>,
    mut images: ResMut<Assets<Image>>,
) {
    let map = board.shared_map();
    let old = if shading.is_changed() || art.is_changed() { None } else { overview.map.clone() };
    if old.as_ref().is_some_and(|old| Arc::ptr_eq(old, &map)) {
        return;
    }
    let grid = map.grid();
    let layout = map.grid().layout();
    let is_one_for_one = |image: &Image| {
        !grid.cell.is_isometric && image.size().element_product() as usize == grid.area()
    };
    if let Some(old) = old.filter(|old| old.grid() == grid && old.terrain() == map.terrain())
        && let Some(mut image) =
            images.get_mut(&overview.image).filter(|image| is_one_for_one(image))
    {
        for tile in map.changes_from(&old) {
            set_pixel(
                &mut image,
                IVec2::new(tile.x, tile.y).as_uvec2(),
                color_of(&map, &art, &shading, tile),
            );
        }
        overview.map = Some(map);
        return;
    }
    let mut colors: Vec<_> =
        grid.tiles().map(|tile| color_of(&map, &art, &shading, tile)).collect();

    // Two pixels to a tile show the stagger of hexes, on a map small enough for it to matter.
    let tiles = IVec2::new(grid.width(), grid.height());
    let doubled = IVec2::from(
        layout.staggered().map(|on| i32::from(on && tiles.max_element() as usize <= MAX_SIDE / 4)),
    );
    let mut size = tiles << doubled;
    let area = grid.plane().bounds((2 * tiles - 1).into());
    if grid.cell.is_isometric {
        let plane = grid.plane();
        let side = (4 * tiles.element_sum()).min(MAX_SIDE as i32 / 2);
        size = IVec2::new(side, side / 2);
        let color = |pixel: IVec2| {
            let from_middle =
                ((pixel.as_vec2() + 0.5) / size.as_vec2() - 0.5) * Vec2::new(1.0, -1.0);
            let tile = grid.wrapped(plane.to_tile(area.center() + from_middle * area.size()));
            tile.map_or([0; 4], |tile| colors[grid.index(tile)])
        };
        colors = (0..size.element_product())
            .map(|n| color(IVec2::new(n % size.x, n / size.x)))
            .collect();
    } else if doubled != IVec2::ZERO {
        let color = |pixel: IVec2| {
            let shift = layout.shift(Tile::new(pixel.x, pixel.y)) as i32;
            let tile = (pixel - doubled * shift) >> doubled;
            grid.wrapped(Tile::new(tile.x, tile.y)).map_or([0; 4], |tile| colors[grid.index(tile)])
        };
        colors = (0..size.element_product())
            .map(|n| color(IVec2::new(n % size.x, n / size.x)))
            .collect();
    }
    let mut image = texture(size.as_uvec2(), vec![colors]);
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        mag_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    });

    *overview = MapOverview { image: images.add(image), area, map: Some(map) };
}

pub(super) fn show(view: Res<BoardView>, overview: Res<MapOverview>, mut stamps: ResMut<Stamps>) {
    if !view.is_near() {
        let stamp = Stamp::new(BoardLayer::Tiles, overview.area.center(), 0.0, Color::WHITE);
        stamps.image(stamp.sized(overview.area.size()), &overview.image);
    }
}
