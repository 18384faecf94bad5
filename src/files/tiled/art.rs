//! Lists the pictures of a Tiled map, layer on layer.

use rustc_hash::FxHashMap;
use tiled::{DrawOrder, LayerType, Object, RenderOrder};

use super::{
    Mistake,
    layers::{Layer, Level},
    objects::{is_piece, objects},
    placement::{
        CLOCKWISE, Corners, cell_corners, object_corners, picture, plus, tile_picture, tile_under,
    },
};
use crate::rules::{ArtLayer, Artwork, Decal, Picture, Terrain, Tile, TileId};

const MOST_CELLS: usize = 64 << 20;
/// The most copies of a repeated image along each axis.
const MOST_COPIES: usize = 100;

#[derive(Default)]
struct Pictures {
    all: Vec<Picture>,
    indexes: FxHashMap<Picture, usize>,
}

impl Pictures {
    fn decal(
        &mut self,
        picture: Picture,
        corners: Corners,
        shift: [f32; 2],
        tint: [f32; 4],
    ) -> Decal {
        let picture = *self.indexes.entry(picture).or_insert_with_key(|new| {
            self.all.push(new.clone());
            self.all.len() - 1
        });
        Decal { picture, corners: corners.map(|corner| plus(corner, shift)), tint }
    }

    fn cells<'a>(&mut self, level: &Level<'a>, layer: &Layer<'a>) -> ArtLayer {
        let mut cells = vec![0; level.grid.area()];
        let mut decals = Vec::new();
        let mut known = FxHashMap::default();
        for (tile, painted) in level.cells(layer) {
            cells[level.grid.index(tile)] = *known.entry(painted).or_insert_with(|| {
                let set = level.tileset(painted);
                let Some((set, picture)) =
                    set.and_then(|set| Some((set, tile_picture(set, painted.id)?)))
                else {
                    return 0;
                };
                let corners = cell_corners(level, set, &picture, painted);
                decals.push(self.decal(picture, corners, layer.offset, layer.tint));
                decals.len() as u32
            });
        }
        ArtLayer { cells, decals, ..ArtLayer::default() }
    }

    /// The image of an image layer, or the scenery among the objects.
    fn free(&mut self, level: &Level, layer: &Layer) -> ArtLayer {
        let first = level.centre(Tile::default());
        let mut decals = Vec::new();
        let shift = [0, 1].map(|axis| layer.offset[axis] - first[axis]);
        if let Some(own) = layer.own.as_image_layer()
            && let Some(image) = &own.image
        {
            let [width, height] = [image.width, image.height].map(i32::unsigned_abs);
            let size = [width as f32, height as f32];
            let extent = level.extent();
            let copies = |axis: usize, repeats: bool| {
                let [first, last] = extent.map(|corner| {
                    ((corner[axis] - layer.offset[axis]) / size[axis]).floor() as i32
                });
                if repeats { first..=last } else { 0..=0 }.take(MOST_COPIES)
            };
            for row in copies(1, own.repeat_y) {
                for column in copies(0, own.repeat_x) {
                    let corners = CLOCKWISE.map(|[x, y]| {
                        [(x + 0.5 + column as f32) * size[0], (y + 0.5 + row as f32) * size[1]]
                    });
                    let whole = picture(image, [0, 0, width, height]);
                    decals.push((self.decal(whole, corners, shift, layer.tint), None));
                }
            }
        }
        let mut scenery: Vec<_> = objects(layer).filter(|it| it.visible && !is_piece(it)).collect();
        if layer.own.as_object_layer().is_some_and(|it| it.draw_order == DrawOrder::TopDown) {
            let depth = |object: &Object| level.on_screen([object.x, object.y])[1];
            scenery.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        }
        for object in scenery {
            let shown =
                object.get_tile().and_then(|tile| tile_picture(tile.get_tileset(), tile.id()));
            if let Some((picture, corners)) = shown.zip(object_corners(level, &object)) {
                let [red, green, blue, alpha] = layer.tint;
                let decal =
                    self.decal(picture, corners, shift, [red, green, blue, alpha * object.opacity]);
                decals.push((decal, level.grid.check(tile_under(level, layer, &object)).ok()));
            }
        }
        ArtLayer { free: decals, ..ArtLayer::default() }
    }
}

pub(super) fn gather(
    level: &Level,
    laid: &[TileId],
    terrain: &Terrain,
) -> Result<Artwork, Mistake> {
    let visible = || level.layers.iter().filter(|layer| layer.is_visible);
    if visible().filter(|layer| layer.own.as_tile_layer().is_some()).count() * laid.len()
        > MOST_CELLS
    {
        return Err(
            "there are too many visible layers for a map of this size; merge or hide some".into()
        );
    }
    let mut pictures = Pictures::default();
    let draw = |layer: &Layer<'_>| match layer.own.layer_type() {
        LayerType::Tiles(_) => pictures.cells(level, layer),
        _ => pictures.free(level, layer),
    };
    let layers = visible().map(draw).collect();
    let painted =
        |layer: &Layer<'_>| (layer.own.name.clone(), level.cells(layer).map(|it| it.0).collect());
    let order = level.tiled.render_order;
    let reversed =
        [[RenderOrder::LeftDown, RenderOrder::LeftUp], [RenderOrder::RightUp, RenderOrder::LeftUp]]
            .map(|it| it.contains(&order));
    let mut artwork = Artwork {
        pictures: pictures.all,
        layers,
        reversed,
        width: level.grid.width(),
        laid: laid.to_vec(),
        painted_by_layer: level
            .layers
            .iter()
            .filter(|it| it.own.as_tile_layer().is_some())
            .map(painted)
            .collect(),
        ..Artwork::default()
    };
    // The picture that is most often uppermost on a type stands for it.
    let mut counts = vec![FxHashMap::<_, usize>::default(); terrain.tile_types().len()];
    for (cell, id) in laid.iter().enumerate() {
        if let Some(top) = artwork.decals_at(cell).next_back() {
            *counts[usize::from(id.0)].entry(top.picture).or_default() += 1;
        }
    }
    let commonest = |counts: FxHashMap<usize, usize>| {
        counts
            .into_iter()
            .max_by_key(|&(it, count)| (count, artwork.pictures[it].crop))
            .map(|it| it.0)
    };
    let types = terrain
        .tile_types()
        .iter()
        .map(|it| it.name().to_owned())
        .zip(counts.into_iter().map(commonest));
    artwork.types = types.collect();
    Ok(artwork)
}
