//! Paints each tile type's drawing on a tile of its colour and of the grid's shape.

use std::sync::Arc;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::render_resource::{TextureViewDescriptor, TextureViewDimension},
};

use super::{
    ROAD,
    atlas::{Atlas, regular_span},
    packing::SIDE,
    scenery::Scenery,
};
use crate::{
    Layout, Map, Tile, TileType,
    files::shipped,
    plugins::{
        Board, TileTypes,
        geometry::Plane,
        screen::{Drawing, texture},
    },
    rules::{Artwork, DrawAs, TileId, UNKNOWN_COLOR, folded},
};

/// The most that WebGL2 allows in one texture.
const MOST_LAYERS: usize = 256;
const MOST_VARIANTS: usize = 8;

/// Pictures for tile types, in place of the `image` of the terrain file.
///
/// One that is n times as wide as it is high holds n variants side by side. It may still be
/// loading, and must keep its data in the main world, as an image does by default.
#[derive(Resource, Clone, Debug, Default)]
pub struct TileImages(HashMap<String, Handle<Image>>);

impl TileImages {
    /// Sets the picture of the tile type with this name, in any letter case.
    pub fn insert(&mut self, tile_type: &str, image: Handle<Image>) {
        self.0.insert(folded(tile_type), image);
    }
}

/// What [`BoardTilemapPlugin`](super::BoardTilemapPlugin) has made of the tile types' images. To have their files
/// read again, mark [`TileImages`] as changed.
#[derive(Resource, Default)]
pub struct TileArt {
    /// Every variant of every tile type.
    pub(super) layers: Handle<Image>,
    /// For each tile type, its first layer and its number of variants.
    variants: Vec<(u32, u32)>,
    /// For each tile type of the board's terrain, a picture for a legend.
    pub icons: Vec<Handle<Image>>,
    /// The pictures of a map made in Tiled.
    pub(super) atlas: Option<Atlas>,
    /// A sentence for each image that cannot be drawn whole.
    pub problems: Vec<String>,
    painted_for: Option<(Plane, Option<Arc<Artwork>>)>,
}

impl TileArt {
    /// The colour in which links are drawn, for a legend.
    pub const LINK_COLOR: Color = Color::srgb(0.8, 0.62, 1.0);

    /// The colour of a tile from afar, if it is drawn with a Tiled map's own pictures.
    #[inline]
    pub(super) fn own_color(&self, map: &Map, tile: Tile) -> Option<[u8; 3]> {
        let scenery = &self.atlas.as_ref()?.scenery;
        let (color, cover) = scenery.blur(scenery.cell(map, tile)?);
        Some(if cover > 0.0 { color.to_u8_array_no_alpha() } else { map.tile_type(tile)?.color })
    }

    pub(super) fn layer(&self, id: TileId, tile: Tile) -> u32 {
        let (first, count) = self.variants.get(usize::from(id.0)).copied().unwrap_or((0, 1));
        first + scatter(tile) % count
    }
}

/// A number for each tile that shows no pattern from one to the next.
pub(super) fn scatter(tile: Tile) -> u32 {
    fastrand::Rng::with_seed((tile.x as u64) << 32 ^ tile.y as u64).u32(..)
}

pub(super) fn repaint(
    board: Res<Board>,
    types: Res<TileTypes>,
    given: Res<TileImages>,
    mut events: MessageReader<AssetEvent<Image>>,
    mut art: ResMut<TileArt>,
    mut images: ResMut<Assets<Image>>,
) {
    let map = board.map();
    let plane = board.map().grid().plane();
    let layout = board.map().grid().layout();
    let same_shape = art.painted_for.as_ref().is_some_and(|(old, artwork)| {
        *old == plane && artwork.as_ref().map(Arc::as_ptr) == map.artwork.as_ref().map(Arc::as_ptr)
    });
    let is_given = |event: &&AssetEvent<Image>| {
        given.0.values().any(|it| event.is_added(it) || event.is_modified(it))
    };
    let has_loaded = events.read().filter(is_given).count() > 0;
    if same_shape && !(types.is_changed() || given.is_changed() || has_loaded) {
        return;
    }
    let depth = Plane::regular(layout).depth_inside();
    let depths: Vec<_> = (0..SIDE * SIDE).map(|n| depth(point(n) * regular_span(layout))).collect();
    *art = TileArt { painted_for: Some((plane, map.artwork.clone())), ..default() };
    let mut layers = Vec::new();
    let scenery = Scenery::load(map, 2.0, &mut art.problems);
    for (id, tile_type) in (0..=u8::MAX).map(TileId).zip(types.tile_types()) {
        let drawing = match given.0.get(&folded(tile_type.name())) {
            Some(image) => images.get(image).and_then(Drawing::from_image),
            None if types.unknown() == Some(id) => Drawing::load(&shipped("art/unknown.svg")).ok(),
            None => load(&types, tile_type, &mut art.problems),
        };
        let most = (MOST_LAYERS / types.tile_types().len()).min(MOST_VARIANTS);
        let count = drawing.as_ref().map_or(1, Drawing::variants).min(most);
        art.variants.push((layers.len() as u32, count as u32));
        let first = layers.len();
        layers.extend(
            (0..count).map(|variant| paint(layout, &depths, tile_type, drawing.as_ref(), variant)),
        );
        let sample = scenery.as_ref().and_then(|it| it.sample(tile_type.name()));
        let sample = sample.map(|it| Drawing::Raster(it.pixels.clone()).to_icon(SIDE / 3));
        art.icons
            .push(images.add(sample.unwrap_or_else(|| icon(layers[first].clone(), tile_type))));
    }
    let plain =
        art.variants.iter().map(|&(first, _)| (UVec2::splat(SIDE), layers[first as usize].clone()));
    art.atlas = scenery.map(|scenery| Atlas::new(scenery, plain.collect(), &mut images));
    // OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
    while layers.len() < 2 || layers.len() % 6 == 0 {
        layers.push(vec![[0; 4]; depths.len()]);
    }
    let mut stack = texture(UVec2::splat(SIDE), layers);
    stack.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });
    art.layers = images.add(stack);
    art.problems.iter().for_each(|problem| warn!("{problem}"));
}

fn load(types: &TileTypes, tile_type: &TileType, problems: &mut Vec<String>) -> Option<Drawing> {
    let path = tile_type.image.as_ref()?;
    let drawing = match types.image_file(path) {
        Some(bytes) => Drawing::decode(path, bytes),
        None => Drawing::load(path),
    };
    problems.extend(Drawing::problem(&drawing, tile_type.name(), path));
    drawing.ok()
}

/// Where a pixel lies in its image, from -0.5 to 0.5.
fn point(pixel: u32) -> Vec2 {
    (Vec2::new((pixel % SIDE) as f32, (pixel / SIDE) as f32) + 0.5) / SIDE as f32 - 0.5
}

fn paint(
    layout: Layout,
    depths: &[f32],
    tile_type: &TileType,
    drawing: Option<&Drawing>,
    variant: usize,
) -> Vec<[u8; 4]> {
    // On a hex, a solid picture covers the tile, and a drawing with a clear corner fits inside it.
    let solid = |drawing: &Drawing| {
        drawing.render(variant, 8).is_some_and(|small| small.pixels()[0].alpha() > 0)
    };
    let side = if layout.is_hex() && !drawing.is_some_and(solid) { SIDE * 4 / 5 } else { SIDE };
    let picture = drawing.and_then(|drawing| drawing.render(variant, side));
    let margin = (SIDE - side) / 2;
    let tone =
        if tile_type.color == UNKNOWN_COLOR { 1.0 } else { [1.0, 0.975, 1.02, 0.99][variant % 4] };
    let pixel = |(n, &depth): (u32, &f32)| {
        let x = (n % SIDE).wrapping_sub(margin);
        let y = (n / SIDE).wrapping_sub(margin);
        let over = match &picture {
            Some(picture) if x < side && y < side => picture.pixel(x, y),
            _ => None,
        };
        let over = over
            .map_or([0; 4], |over| [over.red(), over.green(), over.blue(), over.alpha()])
            .map(f32::from);
        // A soft rim shows the grid without a hard line that could shimmer.
        let rim = 1.0 - 0.13 * (1.0 - depth / 1.6).clamp(0.0, 1.0);
        let channel = |c: usize| {
            (over[c] + f32::from(tile_type.color[c]) * tone * rim * (1.0 - over[3] / 255.0)) as u8
        };
        [channel(0), channel(1), channel(2), ((3.6 + depth * 3.0) * 255.0) as u8]
    };
    (0..).zip(depths).map(pixel).collect()
}

/// On the board a road is drawn to join its neighbours, so its icon needs a stretch of one.
fn icon(mut pixels: Vec<[u8; 4]>, tile_type: &TileType) -> Image {
    for (n, pixel) in (0..).zip(&mut pixels) {
        if tile_type.draw_as == DrawAs::Road && point(n).y.abs() < 0.14 {
            pixel[..3].copy_from_slice(&if point(n).y.abs() < 0.1 {
                ROAD
            } else {
                ROAD.map(|c| c / 2)
            });
        }
    }
    texture(UVec2::splat(SIDE), vec![pixels])
}
