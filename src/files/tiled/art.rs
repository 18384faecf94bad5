//! Works out where Tiled would draw each picture of a map.

use rustc_hash::FxHashMap;
use tiled::{
    LayerType, Object, ObjectAlignment, ObjectShape, RenderOrder, TileRenderSize, Tileset,
};

use super::{
    Mistake,
    layers::{Layer, Level, Painted},
    objects::{class, objects, tile_under},
};
use crate::{
    files::disk::without_climbing,
    rules::{ArtLayer, Artwork, Decal, Picture, Terrain, Tile, TileId},
};

type Corners = [[f32; 2]; 4];

const CLOCKWISE: Corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
const MOST_CELLS: usize = 64 << 20;

pub(super) fn turned([x, y]: [f32; 2], degrees: f32) -> [f32; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}

fn picture(image: &tiled::Image, crop: [u32; 4]) -> Picture {
    let clear = image.transparent_colour.map(|it| [it.red, it.green, it.blue]);
    Picture { image: without_climbing(image.source.clone()), crop, clear }
}

fn tile_picture(set: &Tileset, id: u32) -> Option<Picture> {
    let tile = set.get_tile(id)?;
    if let Some((image, part)) = tile.image.as_ref().zip(tile.image_rect) {
        return Some(picture(
            image,
            [part.x, part.y, part.width, part.height].map(i32::unsigned_abs),
        ));
    }
    let (column, row) = (id.checked_rem(set.columns)?, id / set.columns);
    let place =
        |index: u32, side: u32| index.saturating_mul(side + set.spacing).saturating_add(set.margin);
    let (width, height) = (set.tile_width, set.tile_height);
    Some(picture(set.image.as_ref()?, [place(column, width), place(row, height), width, height]))
}

/// A picture stands on the bottom left corner of its cell.
fn cell_corners(level: &Level, set: &Tileset, picture: &Picture, painted: Painted) -> Corners {
    let cell = [level.tiled.tile_width as f32, level.tiled.tile_height as f32];
    let own = [picture.crop[2] as f32, picture.crop[3] as f32];
    let size = if set.tile_render_size == TileRenderSize::Grid { cell } else { own };
    let ([across, down, diagonal], is_hex) = (painted.flips, level.grid.layout().is_hex());
    let swaps = diagonal && !is_hex;
    let room = if swaps { [size[1], size[0]] } else { size };
    let middle = [
        (room[0] - cell[0]) / 2.0 + set.offset_x as f32,
        (cell[1] - room[1]) / 2.0 + set.offset_y as f32,
    ];
    let degrees = if is_hex {
        60.0 * f32::from(diagonal) + 120.0 * f32::from(painted.is_turned_twice)
    } else {
        0.0
    };
    CLOCKWISE.map(|[x, y]| {
        let [x, y] = if swaps { [y, x] } else { [x, y] };
        let [x, y] = turned(
            [if across { -x } else { x } * room[0], if down { -y } else { y } * room[1]],
            degrees,
        );
        [middle[0] + x, middle[1] + y]
    })
}

/// Where a tile object's picture is drawn, but for the offset of its layer.
pub(super) fn object_corners(level: &Level, object: &Object) -> Option<Corners> {
    use ObjectAlignment::*;
    let (tile, &ObjectShape::Rect { width, height }) = (object.get_tile()?, &object.shape) else {
        return None;
    };
    let set = tile.get_tileset();
    let crop = tile_picture(set, tile.id())?.crop;
    let size =
        if width * height > 0.0 { [width, height] } else { [crop[2] as f32, crop[3] as f32] };
    let alignment = match set.object_alignment {
        Unspecified if level.grid.cell.is_isometric => Bottom,
        Unspecified => BottomLeft,
        other => other,
    };
    let place = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
        .iter()
        .position(|&it| it == alignment)?;
    let (anchor, at) = (
        [place % 3, place / 3].map(|step| (step as f32 - 1.0) / 2.0),
        level.on_screen([object.x, object.y]),
    );
    Some(CLOCKWISE.map(|[x, y]| {
        let [x, y] = [
            if tile.flip_h { -x } else { x } - anchor[0],
            if tile.flip_v { -y } else { y } - anchor[1],
        ];
        let [x, y] = turned(
            [x * size[0] + set.offset_x as f32, y * size[1] + set.offset_y as f32],
            object.rotation,
        );
        [at[0] + x, at[1] + y]
    }))
}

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
        Decal { picture, corners: corners.map(|[x, y]| [x + shift[0], y + shift[1]]), tint }
    }

    fn cells<'a>(&mut self, level: &Level<'a>, layer: &Layer<'a>) -> ArtLayer {
        let (mut cells, mut decals, mut known) =
            (vec![0; level.grid.area()], Vec::new(), FxHashMap::default());
        for (index, painted) in level.cells(layer) {
            cells[index] = *known.entry(painted).or_insert_with(|| {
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
        ArtLayer::Cells(cells, decals)
    }

    /// The image of an image layer, or the scenery among the objects.
    fn free(&mut self, level: &Level, layer: &Layer) -> ArtLayer {
        let (first, mut decals) = (level.centre(Tile::default()), Vec::new());
        let shift = [0, 1].map(|axis| layer.offset[axis] - first[axis]);
        if let Some(image) = layer.own.as_image_layer().and_then(|it| it.image.clone()) {
            let [width, height] = [image.width, image.height].map(i32::unsigned_abs);
            let corners =
                CLOCKWISE.map(|[x, y]| [(x + 0.5) * width as f32, (y + 0.5) * height as f32]);
            decals.push((
                self.decal(picture(&image, [0, 0, width, height]), corners, shift, layer.tint),
                None,
            ));
        }
        let is_scenery =
            |object: &Object| object.visible && !["unit", "flag"].contains(&&*class(object));
        let mut scenery: Vec<_> = objects(layer).filter(is_scenery).collect();
        scenery.sort_by(|a, b| {
            level.on_screen([a.x, a.y])[1].total_cmp(&level.on_screen([b.x, b.y])[1])
        });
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
        ArtLayer::Free(decals)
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
