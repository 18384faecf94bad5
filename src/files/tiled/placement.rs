//! Where each picture and shape of a Tiled map lies, in Tiled's pixels. The art, the costs and the
//! units all read it from here.

use tiled::{FillMode, Object, ObjectAlignment, ObjectData, ObjectShape, TileRenderSize, Tileset};

use super::{
    Point,
    layers::{Layer, Level, Painted},
    xml::ISOMETRIC_GRID,
};
use crate::{
    files::disk::without_climbing,
    rules::{Layout, Picture, Tile},
};

/// The corners of a picture, clockwise from its top left.
pub(super) type Corners = [Point; 4];

pub(super) const CLOCKWISE: Corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

pub(super) fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

fn turned([x, y]: Point, degrees: f32) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}

pub(super) fn picture(image: &tiled::Image, crop: [u32; 4]) -> Picture {
    let clear = image.transparent_colour.map(|it| [it.red, it.green, it.blue]);
    let sheet = [image.width, image.height].map(i32::unsigned_abs);
    Picture { image: without_climbing(image.source.clone()), sheet, crop, clear }
}

pub(super) fn tile_picture(set: &Tileset, id: u32) -> Option<Picture> {
    let tile = set.get_tile(id)?;
    if let Some((image, part)) = tile.image.as_ref().zip(tile.image_rect) {
        return Some(picture(
            image,
            [part.x, part.y, part.width, part.height].map(i32::unsigned_abs),
        ));
    }
    let column = id.checked_rem(set.columns)?;
    let row = id / set.columns;
    let place =
        |index: u32, side: u32| index.saturating_mul(side + set.spacing).saturating_add(set.margin);
    let width = set.tile_width;
    let height = set.tile_height;
    Some(picture(set.image.as_ref()?, [place(column, width), place(row, height), width, height]))
}

/// The corners of a tile's picture, relative to the centre of its cell. The picture stands on the
/// cell's bottom left corner.
pub(super) fn cell_corners(
    level: &Level,
    set: &Tileset,
    picture: &Picture,
    painted: Painted,
) -> Corners {
    let cell = [level.tiled.tile_width as f32, level.tiled.tile_height as f32];
    let own = [picture.crop[2] as f32, picture.crop[3] as f32];
    let size = if set.tile_render_size == TileRenderSize::Grid { cell } else { own };
    let [across, down, diagonal] = painted.flips;
    let is_hex = level.grid.layout().is_hex();
    let swaps = diagonal && !is_hex;
    let room = if swaps { [size[1], size[0]] } else { size };
    // The offset is in the picture's own pixels, so it is scaled with the picture.
    let drawn =
        if set.fill_mode == FillMode::PreserveAspectFit { fitted(own, size, false) } else { size };
    let middle = [
        (room[0] - cell[0]) / 2.0 + set.offset_x as f32 * drawn[0] / own[0],
        (cell[1] - room[1]) / 2.0 + set.offset_y as f32 * drawn[1] / own[1],
    ];
    let degrees = if is_hex {
        60.0 * f32::from(diagonal) + 120.0 * f32::from(painted.is_turned_twice)
    } else {
        0.0
    };
    let room =
        if set.fill_mode == FillMode::PreserveAspectFit { fitted(own, size, swaps) } else { room };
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
    let set = object.get_tile()?.get_tileset();
    corners_with_offset(level, object, [set.offset_x as f32, set.offset_y as f32])
}

/// The `offset` is in the picture's own pixels, so it grows with a resized object.
fn corners_with_offset(level: &Level, object: &Object, offset: Point) -> Option<Corners> {
    use ObjectAlignment::*;
    let tile = object.get_tile()?;
    let &ObjectShape::Rect { width, height } = &object.shape else {
        return None;
    };
    let set = tile.get_tileset();
    let crop = tile_picture(set, tile.id())?.crop;
    let size =
        if width * height > 0.0 { [width, height] } else { [crop[2] as f32, crop[3] as f32] };
    let own = [crop[2] as f32, crop[3] as f32];
    let drawn =
        if set.fill_mode == FillMode::PreserveAspectFit { fitted(own, size, false) } else { size };
    let alignment = match set.object_alignment {
        Unspecified if level.is_diamond() => Bottom,
        Unspecified => BottomLeft,
        other => other,
    };
    let place = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
        .iter()
        .position(|&it| it == alignment)?;
    let anchor = [place % 3, place / 3].map(|step| (step as f32 - 1.0) / 2.0);
    let at = level.on_screen([object.x, object.y]);
    Some(CLOCKWISE.map(|[x, y]| {
        let [x, y] = [
            if tile.flip_h { -x } else { x } * drawn[0] / size[0] - anchor[0],
            if tile.flip_v { -y } else { y } * drawn[1] / size[1] - anchor[1],
        ];
        let [x, y] = turned(
            [(x + offset[0] / own[0]) * size[0], (y + offset[1] / own[1]) * size[1]],
            object.rotation,
        );
        [at[0] + x, at[1] + y]
    }))
}

/// The largest size that fits the `room` and keeps the shape, turned on its side if it `swaps`.
fn fitted(own: Point, room: Point, swaps: bool) -> Point {
    let [width, height] = own.map(|side| side * (room[0] / own[0]).min(room[1] / own[1]));
    if swaps { [height, width] } else { [width, height] }
}

/// The tile under an object's middle, or under the foot of its picture.
pub(super) fn tile_under(level: &Level, layer: &Layer, object: &Object) -> Tile {
    // The tileset's offset only sets the picture right on its tile.
    let point = match (corners_with_offset(level, object, [0.0; 2]), size(object)) {
        (Some(corners), _) => {
            let lowest = corners.iter().map(|corner| corner[1]).fold(f32::MIN, f32::max);
            let [x, y] = [0, 1].map(|axis| corners[0][axis].midpoint(corners[2][axis]));
            [x, y.max(lowest - level.tiled.tile_height as f32 / 2.0)]
        }
        (None, [width, height]) => on_screen(level, object, [width / 2.0, height / 2.0]),
    };
    level.tile_at(plus(point, layer.offset))
}

fn size(object: &ObjectData) -> Point {
    use ObjectShape::{Capsule, Ellipse, Rect};
    match object.shape {
        Rect { width, height } | Ellipse { width, height } | Capsule { width, height } => {
            [width, height]
        }
        _ => [0.0; 2],
    }
}

/// Where a point of an object's shape is drawn.
fn on_screen(level: &Level, object: &ObjectData, point: Point) -> Point {
    let [origin, point] =
        [[0.0; 2], point].map(|it| level.on_screen(plus([object.x, object.y], it)));
    plus(origin, turned([point[0] - origin[0], point[1] - origin[1]], object.rotation))
}

fn isometric_grid(set: &Tileset) -> Option<Point> {
    let tiled::PropertyValue::StringValue(size) = set.properties.get(ISOMETRIC_GRID)? else {
        return None;
    };
    let (width, height) = size.split_once(' ')?;
    Some([width.parse().ok()?, height.parse().ok()?]).filter(|size: &Point| size[1] > 0.0)
}

/// A polygon, or a line through some points.
pub(super) struct Outline {
    points: Vec<Point>,
    is_line: bool,
}

impl Outline {
    /// An object's outline relative to its position, before it is rotated.
    fn of(object: &ObjectData) -> Option<Self> {
        let [width, height] = size(object);
        let rounded = |[across, down]: Point| {
            let point = |step: u8| {
                let (sin, cos) = ((f32::from(step) + 0.5) * 11.25).to_radians().sin_cos();
                let reach = |length: f32, radius, part: f32| {
                    length / 2.0 + (length / 2.0 - radius) * part.signum() + radius * part
                };
                [reach(width, across, cos), reach(height, down, sin)]
            };
            (0..32).map(point).collect()
        };
        let points = match &object.shape {
            ObjectShape::Rect { .. } => {
                CLOCKWISE.map(|[x, y]| [(x + 0.5) * width, (y + 0.5) * height]).into()
            }
            ObjectShape::Ellipse { .. } => rounded([width / 2.0, height / 2.0]),
            ObjectShape::Capsule { .. } => rounded([width.min(height) / 2.0; 2]),
            ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
                points.iter().map(|&(x, y)| [x, y]).collect()
            }
            _ => return None,
        };
        Some(Self { points, is_line: matches!(object.shape, ObjectShape::Polyline { .. }) })
    }

    pub fn mapped(&self, place: impl Fn(Point) -> Point) -> Self {
        Self { points: self.points.iter().copied().map(place).collect(), is_line: self.is_line }
    }

    /// The outline of an object on a layer. A tile object has that of its picture.
    pub fn of_object(level: &Level, layer: &Layer, object: &Object) -> Option<Self> {
        let outline = match object_corners(level, object) {
            Some(corners) => Self { points: corners.into(), is_line: false },
            None => Self::of(object)?.mapped(|point| on_screen(level, object, point)),
        };
        Some(outline.mapped(|point| plus(point, layer.offset)))
    }

    /// The collision shapes of a tile whose picture has these corners.
    pub fn of_collisions(set: &Tileset, id: u32, [origin, right, _, below]: Corners) -> Vec<Self> {
        let Some(tile) = set.get_tile(id) else {
            return Vec::new();
        };
        let Some(picture) = tile_picture(set, id) else {
            return Vec::new();
        };
        // On an isometric grid the shapes lie along the slanting axes of a diamond at the picture's foot.
        let grid = isometric_grid(set);
        let on_picture = |[x, y]: Point| match grid {
            Some([width, height]) => [
                width / 2.0 + (x - y) * width / height / 2.0,
                x.midpoint(y) + picture.crop[3] as f32 - height,
            ],
            None => [x, y],
        };
        let place = |object: &ObjectData, point| {
            let [foot, point] =
                [[0.0; 2], point].map(|it| on_picture(plus([object.x, object.y], it)));
            let [x, y] =
                plus(foot, turned([point[0] - foot[0], point[1] - foot[1]], object.rotation));
            let [x, y] = [x / picture.crop[2] as f32, y / picture.crop[3] as f32];
            [0, 1].map(|axis| {
                origin[axis] + x * (right[axis] - origin[axis]) + y * (below[axis] - origin[axis])
            })
        };
        let objects = tile.collision.iter().flat_map(|layer| layer.object_data());
        objects.filter_map(|it| Some(Self::of(it)?.mapped(|point| place(it, point)))).collect()
    }

    /// The tiles of the map that it may touch.
    pub fn tiles_near(&self, level: &Level) -> impl Iterator<Item = Tile> + use<> {
        let tiles = || self.points.iter().map(|&point| level.tile_at(point));
        let span = |of: fn(Tile) -> i32, side: i32| {
            let least = tiles().map(of).min().unwrap_or(0);
            let most = tiles().map(of).max().unwrap_or(0);
            (least - 1).max(0)..(most + 2).min(side)
        };
        let columns = span(|it| it.x, level.grid.width());
        let rows = span(|it| it.y, level.grid.height());
        rows.flat_map(move |y| columns.clone().map(move |x| Tile::new(x, y)))
    }

    /// Whether it is about as long as a side of a cell, or longer.
    pub fn is_long(&self, level: &Level) -> bool {
        let side =
            if level.grid.cell.is_isometric || level.grid.layout().is_hex() { 0.45 } else { 0.9 };
        [0, 1].into_iter().any(|axis| {
            let along = || self.points.iter().map(|point| point[axis]);
            let length = along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min);
            length >= side * f32::from(level.grid.cell.pitch[axis])
        })
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    fn sides(&self) -> impl Iterator<Item = (Point, Point)> {
        let ends =
            self.points.iter().cycle().skip(1).take(self.len().saturating_sub(self.is_line.into()));
        self.points.iter().copied().zip(ends.copied())
    }

    pub fn covers(&self, point: Point) -> bool {
        // Of two shapes that meet in the middle of a cell, one has it.
        let [x, y] = plus(point, [0.01, 0.013]);

        let is_to_the_right = |&(a, b): &(Point, Point)| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        };
        !self.is_line && self.sides().filter(is_to_the_right).count() % 2 == 1
    }

    /// The neighbours across whose sides this wall needs an edge, for a tile that it does not cover.
    pub fn parted_from(&self, level: &Level, tile: Tile) -> Vec<Tile> {
        let covers = |tile| self.covers(level.centre(tile));
        let parts = |a, b| self.parts(level.centre(a), level.centre(b));
        // Neighbours across a seam have the whole map between them.
        let is_close = |near: &Tile| (near.x - tile.x).abs().max((near.y - tile.y).abs()) == 1;
        let beside: Vec<_> = level.grid.across_sides(tile).filter(is_close).collect();
        // A covered cell is shut and needs no edge, unless a diagonal step would slip past it through the wall.
        let guards_a_corner = |near: Tile| {
            beside.iter().any(|&other| {
                let corner = Tile::new(near.x + other.x - tile.x, near.y + other.y - tile.y);
                let is_diagonal = level.grid.layout() == Layout::Square8
                    && corner.x != tile.x
                    && corner.y != tile.y;
                is_diagonal
                    && other != near
                    && !covers(corner)
                    && (parts(tile, other) || parts(other, corner))
            })
        };
        beside
            .iter()
            .copied()
            .filter(|&near| parts(tile, near) && (!covers(near) || guards_a_corner(near)))
            .collect()
    }

    /// The diagonal steps from a tile to the row below that cross it.
    pub fn diagonals_crossed(&self, level: &Level, tile: Tile) -> impl Iterator<Item = Tile> {
        let below = [-1, 1].map(|across| Tile::new(tile.x + across, tile.y + 1));
        below.into_iter().filter(move |&to| {
            level.grid.layout() == Layout::Square8
                && level.grid.contains(to)
                && self.parts(level.centre(tile), level.centre(to))
        })
    }

    /// Whether the outline crosses the line between two points.
    fn parts(&self, a: Point, b: Point) -> bool {
        let [a, b] = [a, b].map(|point| plus(point, [0.01, 0.013]));
        let is_left = |from: Point, to: Point, it: Point| {
            (to[0] - from[0]) * (it[1] - from[1]) > (to[1] - from[1]) * (it[0] - from[0])
        };
        self.sides().any(|(c, d)| {
            is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b)
        })
    }
}
