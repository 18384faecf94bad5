//! The whole map as one picture, for the view from afar and for a minimap.

use std::sync::Arc;

use bevy::{
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
};

use super::{ROAD, Shading};
use crate::{
    Map, Tile,
    plugins::{
        Board, TileTypes,
        screen::{CameraView, Layer, Stamp, Stamps, texture},
    },
    rules::{DrawAs, MAX_SIDE},
};

#[derive(Resource, Default)]
pub(crate) struct Overview {
    pub image: Handle<Image>,
    /// The part of the world that the picture covers.
    pub area: Rect,
    map: Option<Arc<Map>>,
}

pub(super) fn repaint(
    (board, types): (Res<Board>, Res<TileTypes>),
    shading: Res<Shading>,
    mut overview: ResMut<Overview>,
    mut images: ResMut<Assets<Image>>,
) {
    let map = board.shared_map();
    if overview.map.as_ref().is_some_and(|old| Arc::ptr_eq(old, &map)) && !shading.is_changed() {
        return;
    }
    let (grid, layout) = (map.grid(), map.grid().layout());
    let blend = |under: [u8; 4], over: &[u8], share: u8| {
        let mix = |c: usize| {
            (i32::from(under[c])
                + (i32::from(over[c]) - i32::from(under[c])) * i32::from(share) / 255)
                as u8
        };
        [mix(0), mix(1), mix(2), 255]
    };
    let palette =
        types.tile_types().iter().map(|t| if t.draw_as == DrawAs::Road { ROAD } else { t.color });
    let palette: Vec<_> = palette.map(|[red, green, blue]| [red, green, blue, 255]).collect();
    let mut colors: Vec<_> = map.ids().iter().map(|id| palette[usize::from(id.0)]).collect();
    for (tile, _, edge) in map.edges() {
        colors[grid.index(tile)] =
            blend(colors[grid.index(tile)], &types.edge_type(edge).color, 170);
    }
    for (color, wash) in colors.iter_mut().zip(shading.0.iter().flat_map(|wash| wash.iter())) {
        *color = blend(*color, wash, wash[3]);
    }

    // Two pixels to a tile show the stagger of hexes, on a map small enough for it to matter.
    let tiles = IVec2::new(grid.width(), grid.height());
    let doubled = IVec2::from(
        layout.staggered().map(|on| i32::from(on && tiles.max_element() as usize <= MAX_SIDE / 4)),
    );
    let size = tiles << doubled;
    if doubled != IVec2::ZERO {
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
    let area = Rect::from_corners(layout.pitch() * -0.5, layout.pitch() * (tiles.as_vec2() - 0.5));
    *overview = Overview { image: images.add(image), area, map: Some(map) };
}

pub(super) fn show(view: Res<CameraView>, overview: Res<Overview>, mut stamps: ResMut<Stamps>) {
    if !view.is_near() {
        let stamp = Stamp::new(Layer::Tiles, overview.area.center(), 0.0, Color::WHITE);
        stamps.image(stamp.sized(overview.area.size()), &overview.image);
    }
}
