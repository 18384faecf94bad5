//! A Tiled map's grid, and its layers with their groups flattened.

use tiled::{LayerTile, LayerType, Orientation, StaggerAxis, StaggerIndex, TileLayer, Tileset};

use super::{Mistake, Point, project::Project, properties::Properties, xml::Facts};
use crate::rules::{CellShape, Grid, HexLayout, Layout, Tile, Wrap, shown};

/// On a hex map this bit turns a tile by 120°. The crate takes it for part of the id.
const TURNED_TWICE: u32 = 1 << 28;

pub(super) struct Level<'a> {
    pub tiled: &'a tiled::Map,
    pub project: &'a Project,
    first_gids: &'a [u32],
    pub grid: Grid,
    /// Where our tile `(0, 0)` is. An infinite or a staggered map may begin anywhere.
    origin: Tile,
    /// From the bottom up.
    pub layers: Vec<Layer<'a>>,
}

/// A layer, with what it has from its groups.
#[derive(Clone)]
pub(super) struct Layer<'a> {
    pub own: tiled::Layer<'a>,
    /// The layer's name, and those of its groups.
    pub names: Vec<String>,
    pub properties: Properties,
    pub is_visible: bool,
    pub offset: [f32; 2],
    pub tint: [f32; 4],
}

/// A tile of a tileset, as a cell shows it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Painted {
    pub set: usize,
    pub id: u32,
    /// Horizontal, vertical and diagonal.
    pub flips: [bool; 3],
    pub is_turned_twice: bool,
}

fn flatten<'a>(
    layers: &mut dyn Iterator<Item = tiled::Layer<'a>>,
    group: Option<&Layer<'a>>,
    project: &Project,
    flat: &mut Vec<Layer<'a>>,
) {
    for own in layers {
        let color = own.tint_color.map_or([255; 4], |it| [it.red, it.green, it.blue, it.alpha]);
        let mut tint = color.map(|part| f32::from(part) / 255.0);
        tint[3] *= own.opacity;
        let properties = Properties::new(
            &own.properties,
            &own.user_type,
            project,
            format!("the layer \"{}\"", shown(&own.name)),
        );
        let mut layer = Layer {
            own,
            names: vec![own.name.clone()],
            properties,
            is_visible: own.visible,
            offset: [own.offset_x, own.offset_y],
            tint,
        };
        if let Some(group) = group {
            layer.properties = layer.properties.or(&group.properties);
            layer.names.extend_from_slice(&group.names);
            layer.is_visible &= group.is_visible;
            layer.offset = [0, 1].map(|axis| layer.offset[axis] + group.offset[axis]);
            layer.tint = [0, 1, 2, 3].map(|part| layer.tint[part] * group.tint[part]);
        }
        match own.layer_type() {
            LayerType::Group(inner) => flatten(&mut inner.layers(), Some(&layer), project, flat),
            _ => flat.push(layer),
        }
    }
}

impl<'a> Layer<'a> {
    /// The painted cells, in Tiled's coordinates and in no order.
    fn painted(&self) -> impl Iterator<Item = (Tile, LayerTile<'a>)> + use<'a> {
        let chunks = match self.own.as_tile_layer() {
            Some(TileLayer::Infinite(layer)) => Some(layer.chunks()),
            _ => None,
        };
        chunks.into_iter().flatten().flat_map(|((across, down), chunk)| {
            let cell = move |n| {
                Some((
                    Tile::new(16 * across + n % 16, 16 * down + n / 16),
                    chunk.get_tile(n % 16, n / 16)?,
                ))
            };
            (0..256).filter_map(cell)
        })
    }
}

fn layout_and_cell(map: &tiled::Map, own: &Properties) -> Result<(Layout, CellShape), Mistake> {
    use {HexLayout::*, StaggerAxis::*, StaggerIndex::*};
    let side = |length: u32| u16::try_from(length).ok().filter(|&it| it > 1);
    let [Some(width), Some(height)] = [map.tile_width, map.tile_height].map(side) else {
        return Err(
            "a tile must be from 2 to 65,535 pixels a side; set that in Map > Map Properties"
                .into(),
        );
    };
    let squares = own.choice("grid", &[Layout::Square8, Layout::Square4])?.unwrap_or_default();
    let hex_side = map.hex_side_length.unwrap_or(0).clamp(0, u16::MAX.into()) as u16;
    let packed = |length: u16| length.midpoint(hex_side.min(length));
    let (layout, pitch) = match (map.orientation, map.stagger_axis, map.stagger_index) {
        (Orientation::Orthogonal | Orientation::Isometric, ..) => (squares, [width, height]),
        (Orientation::Staggered, ..) => (squares, [width & !1, height & !1]),
        (Orientation::Hexagonal, Y, index) => (
            Layout::Hex(if index == Odd { OddRows } else { EvenRows }),
            [width & !1, packed(height)],
        ),
        (Orientation::Hexagonal, X, index) => (
            Layout::Hex(if index == Odd { OddColumns } else { EvenColumns }),
            [packed(width), height & !1],
        ),
        _ => {
            return Err(
                "oblique maps are not read; in Map > Map Properties choose another orientation"
                    .into(),
            );
        }
    };
    Ok((
        layout,
        CellShape {
            pitch,
            hex_side,
            is_isometric: matches!(
                map.orientation,
                Orientation::Isometric | Orientation::Staggered
            ),
        },
    ))
}

/// A cell of a staggered isometric map, counted along the slanting axes.
fn unstaggered(map: &tiled::Map, at: Tile) -> Tile {
    if map.orientation != Orientation::Staggered {
        return at;
    }
    let x = at.x.clamp(-1 << 24, 1 << 24);
    let y = at.y.clamp(-1 << 24, 1 << 24);
    let first_is_shifted = i32::from(map.stagger_index == StaggerIndex::Even);
    // In half cells on the screen.
    let (across, down) = match map.stagger_axis {
        StaggerAxis::Y => (2 * x + (y + first_is_shifted).rem_euclid(2), y),
        StaggerAxis::X => (x, 2 * y + (x + first_is_shifted).rem_euclid(2)),
    };
    Tile::new((down + across + first_is_shifted) / 2, (down - across + first_is_shifted) / 2)
}

impl<'a> Level<'a> {
    pub fn new(
        tiled: &'a tiled::Map,
        facts: &'a Facts,
        project: &'a Project,
        own: &Properties,
    ) -> Result<Self, Mistake> {
        let (layout, cell) = layout_and_cell(tiled, own)?;
        let mut layers = Vec::new();
        flatten(&mut tiled.layers(), None, project, &mut layers);
        let corners = layers
            .iter()
            .flat_map(Layer::painted)
            .map(|(at, _)| [unstaggered(tiled, at); 2])
            .reduce(|[min, max], [at, _]| {
                [
                    Tile::new(min.x.min(at.x), min.y.min(at.y)),
                    Tile::new(max.x.max(at.x), max.y.max(at.y)),
                ]
            });
        let [min, max] =
            corners.ok_or("no tile of this map is painted; paint some on a tile layer")?;
        // Staggered rows and columns must stay odd or even as they are.
        let [rows, columns] = layout.staggered().map(i32::from);
        let (origin, size) = match facts.is_infinite || tiled.orientation == Orientation::Staggered
        {
            true => {
                let origin = Tile::new(min.x & !columns, min.y & !rows);
                (origin, [max.x - origin.x, max.y - origin.y].map(|side| side as usize + 1))
            }
            false => (Tile::default(), [tiled.width as usize, tiled.height as usize]),
        };
        let wrap = own.choice("wrap", &Wrap::ALL)?.unwrap_or_default();
        if cell.is_isometric && wrap != Wrap::Off {
            return own.blame("wrap", Err("an isometric map cannot wrap; remove the property"));
        }
        Grid::new(size[0], size[1], layout, Wrap::Off)
            .map_err(|refusal| format!("{refusal}; erase the tiles that lie farthest out"))?;
        let mut grid = own.blame("wrap", Grid::new(size[0], size[1], layout, wrap))?;
        grid.cell = cell;
        Ok(Self { tiled, project, first_gids: &facts.first_gids, grid, origin, layers })
    }

    /// A layer's painted cells, before its offset.
    pub fn cells(&self, layer: &Layer<'a>) -> impl Iterator<Item = (Tile, Painted)> {
        layer.painted().filter_map(|(at, tile)| {
            let at = self.grid.check(self.ours(at)).ok()?;
            let gid = self.first_gids.get(tile.tileset_index())?.wrapping_add(tile.id());
            let set = self.first_gids.iter().rposition(|&first| first <= gid & !TURNED_TWICE)?;
            let id = (gid & !TURNED_TWICE) - self.first_gids[set];
            let flips = [tile.flip_h, tile.flip_v, tile.flip_d];
            Some((at, Painted { set, id, flips, is_turned_twice: gid & TURNED_TWICE != 0 }))
        })
    }

    pub fn tileset(&self, painted: Painted) -> Option<&'a Tileset> {
        self.tiled.tilesets().get(painted.set).map(|set| &**set)
    }

    /// The tile that Tiled shows these coordinates for.
    pub fn ours(&self, at: Tile) -> Tile {
        let at = unstaggered(self.tiled, at);
        Tile::new(at.x.saturating_sub(self.origin.x), at.y.saturating_sub(self.origin.y))
    }

    /// Where the centre of one of our tiles is drawn, in Tiled's pixels.
    pub fn centre(&self, tile: Tile) -> [f32; 2] {
        let (x, y) =
            self.grid.layout().centre(Tile::new(tile.x + self.origin.x, tile.y + self.origin.y));
        let [x, y] = [x as f32 / 2.0, y as f32 / 2.0];
        let [across, down] = self.grid.cell.pitch.map(f32::from);
        if self.is_diamond() {
            return self.on_screen([(x + 0.5) * down, (y + 0.5) * down]);
        }
        if self.grid.cell.is_isometric {
            let first_is_shifted = f32::from(self.tiled.stagger_index == StaggerIndex::Even);
            return [(x - y + 1.0) * across / 2.0, (x + y + 1.0 - first_is_shifted) * down / 2.0];
        }
        [
            x * across + self.tiled.tile_width as f32 / 2.0,
            y * down + self.tiled.tile_height as f32 / 2.0,
        ]
    }

    /// Whether it is isometric, and not staggered.
    pub fn is_diamond(&self) -> bool {
        self.tiled.orientation == Orientation::Isometric
    }

    /// The top left and the bottom right of all its cells.
    pub fn extent(&self) -> [Point; 2] {
        let right = self.grid.width() - 1;
        let bottom = self.grid.height() - 1;
        let corners =
            [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|at| self.centre(at.into()));
        let reach =
            [self.tiled.tile_width, self.tiled.tile_height].map(|side| side as f32 / 2.0 - 0.5);
        let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
        [
            [0, 1].map(|axis| along(axis).fold(f32::MAX, f32::min) - reach[axis]),
            [0, 1].map(|axis| along(axis).fold(f32::MIN, f32::max) + reach[axis]),
        ]
    }

    /// An isometric map keeps its objects' positions along its slanting axes.
    pub fn on_screen(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [width, height] = self.grid.cell.pitch.map(f32::from);
        let left = self.tiled.height as f32 * width / 2.0;
        if self.is_diamond() {
            [left + (x - y) * width / height / 2.0, x.midpoint(y)]
        } else {
            [x, y]
        }
    }

    /// The tile that is drawn at a point, which may be off the map.
    pub fn tile_at(&self, point: [f32; 2]) -> Tile {
        let first = self.centre(Tile::default());
        let pitch = self.grid.cell.pitch.map(f32::from);
        let [x, y] =
            [0, 1].map(|axis| ((point[axis] - first[axis]) / pitch[axis]).clamp(-1e6, 1e6));
        let [x, y] = if self.grid.cell.is_isometric { [y + x, y - x] } else { [x, y] };
        let rough = Tile::new((x + 0.5).floor() as i32, (y + 0.5).floor() as i32);
        if !self.grid.layout().is_hex() {
            return rough;
        }
        let distance = |tile: &Tile| {
            (point[0] - self.centre(*tile)[0]).hypot(point[1] - self.centre(*tile)[1])
        };
        let around = (0..9).map(|n| Tile::new(rough.x + n % 3 - 1, rough.y + n / 3 - 1));
        around.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(rough)
    }
}
