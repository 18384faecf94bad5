//! Which tiles a map has, how its sides join, and how far apart tiles lie.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{CellShape, Direction, Layout, Refusal};

pub(crate) const MAX_SIDE: usize = 2048;

/// A position on the map: x to the right, y down, `(0, 0)` at the top left.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
#[cfg_attr(feature = "movement", derive(bevy::reflect::Reflect), reflect(no_auto_register))]
pub struct Tile {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` of row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl From<(i32, i32)> for Tile {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<Tile> for (i32, i32) {
    fn from(tile: Tile) -> Self {
        (tile.x, tile.y)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Which opposite sides of the map are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// None.
    #[default]
    Off,
    /// Left and right.
    EastWest,
    /// Top and bottom.
    NorthSouth,
    /// Both pairs.
    Both,
}

impl Wrap {
    /// All of them, for a menu.
    pub const ALL: [Self; 4] = [Self::Off, Self::EastWest, Self::NorthSouth, Self::Both];

    /// Whether x and y wrap.
    pub(crate) fn axes(self) -> [bool; 2] {
        [matches!(self, Self::EastWest | Self::Both), matches!(self, Self::NorthSouth | Self::Both)]
    }
}

/// A map's size, layout and wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    width: i32,
    height: i32,
    layout: Layout,
    wrap: Wrap,
    /// The steps round the map in x and in y: more than any distance if that axis does not wrap.
    way_round: [u32; 2],
    pub(crate) cell: CellShape,
}

impl Grid {
    /// A grid of 1 to 2,048 tiles a side. A wrapped side is at least 3 long, and even if its rows
    /// or columns are staggered.
    pub fn new(width: usize, height: usize, layout: Layout, wrap: Wrap) -> Result<Self, Refusal> {
        if width == 0 || height == 0 {
            return Err(Refusal::EmptyMap);
        }
        if width.max(height) > MAX_SIDE {
            return Err(Refusal::MapTooLarge(width, height));
        }
        let [east, south] = wrap.axes();
        let [rows, columns] = layout.staggered();
        for (wraps, staggered, length) in [(east, columns, width), (south, rows, height)] {
            if wraps && length < 3 {
                return Err(Refusal::WrapTooShort(length));
            }
            if wraps && staggered && length % 2 == 1 {
                return Err(Refusal::WrapUneven(length));
            }
        }
        let way_round = [(east, width), (south, height)]
            .map(|(wraps, side)| if wraps { side as u32 } else { 1 << 20 });
        Ok(Self {
            width: width as i32,
            height: height as i32,
            layout,
            wrap,
            way_round,
            cell: CellShape::default(),
        })
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The shape of the tiles.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Which sides are joined.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Whether the tile is on the map.
    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        (0..self.width).contains(&tile.x) && (0..self.height).contains(&tile.y)
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Tile::new(x, y)))
    }

    /// The tiles one step from this one.
    pub fn neighbours(&self, tile: Tile) -> impl Iterator<Item = Tile> + use<> {
        let grid = *self;
        let directions = self.layout.directions().filter(move |_| grid.contains(tile));
        directions.filter_map(move |direction| grid.neighbour(tile, direction))
    }

    /// The tiles that share a side with this one.
    pub(crate) fn across_sides(&self, tile: Tile) -> impl Iterator<Item = Tile> + use<> {
        let grid = *self;
        self.layout.sides().filter_map(move |side| grid.neighbour(tile, side))
    }

    /// About `most` tiles that `admit` lets in, breadth first across sides from the `seeds`.
    pub(crate) fn flood(
        &self,
        mut seeds: Vec<Tile>,
        most: usize,
        mut admit: impl FnMut(Tile) -> bool,
    ) -> Vec<Tile> {
        seeds.retain(|&seed| admit(seed));
        let mut tiles = seeds;
        let mut done = 0;
        while tiles.len() < most
            && let Some(&tile) = tiles.get(done)
        {
            tiles.extend(self.across_sides(tile).filter(|&next| admit(next)));
            done += 1;
        }
        tiles
    }

    pub(crate) fn check(&self, tile: Tile) -> Result<Tile, Refusal> {
        let last = Tile::new(self.width - 1, self.height - 1);
        if self.contains(tile) { Ok(tile) } else { Err(Refusal::OffMap(tile, last)) }
    }

    pub(crate) fn area(&self) -> usize {
        (self.width * self.height) as usize
    }

    #[inline]
    pub(crate) fn index(&self, tile: Tile) -> usize {
        (tile.y * self.width + tile.x) as usize
    }

    /// The tile of the map that a position on the endless plane shows, if any.
    #[inline(always)]
    pub(crate) fn wrapped(&self, tile: Tile) -> Option<Tile> {
        if self.contains(tile) {
            return Some(tile);
        }
        let [east, south] = self.wrap.axes();
        let x = if east { tile.x.rem_euclid(self.width) } else { tile.x };
        let y = if south { tile.y.rem_euclid(self.height) } else { tile.y };
        Some(Tile::new(x, y)).filter(|&tile| self.contains(tile))
    }

    #[inline]
    pub(crate) fn neighbour(&self, tile: Tile, direction: Direction) -> Option<Tile> {
        self.wrapped(self.layout.beside(tile, direction))
    }

    #[inline]
    pub(crate) fn direction(&self, from: Tile, to: Tile) -> Option<Direction> {
        let moves = self.layout.moves(self.layout.shift(from));
        let change = (to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
        let unwrapped = self.layout.directions().find(|direction| moves[direction.0] == change);
        let across_seam = || {
            self.layout.directions().find(|&direction| self.neighbour(from, direction) == Some(to))
        };
        if unwrapped.is_some() && self.contains(to) { unwrapped } else { across_seam() }
    }

    /// The short way from one centre to another, in half tiles.
    #[inline]
    pub(crate) fn offset(&self, from: Tile, to: Tile) -> (i32, i32) {
        let from = self.layout.centre(from);
        let to = self.layout.centre(to);
        let short = |halves: i32, wraps: bool, side: i32| {
            if wraps && halves.abs() > side { halves - halves.signum() * 2 * side } else { halves }
        };
        let [east, south] = self.wrap.axes();
        (short(to.0 - from.0, east, self.width), short(to.1 - from.1, south, self.height))
    }

    /// The fewest steps between two tiles on open ground, and the fewest of those that must be
    /// diagonals.
    #[inline(always)]
    pub(crate) fn span(&self, from: Tile, to: Tile) -> (u32, u32) {
        let short =
            |a: i32, b: i32, round: u32| a.abs_diff(b).min(round.wrapping_sub(a.abs_diff(b)));
        let [east, south] = self.way_round;
        if !self.layout.is_hex() {
            return self.layout.span(2 * short(from.x, to.x, east), 2 * short(from.y, to.y, south));
        }
        let from = self.layout.centre(from);
        let to = self.layout.centre(to);
        self.layout.span(short(from.0, to.0, 2 * east), short(from.1, to.1, 2 * south))
    }

    /// The fewest steps between two tiles on open ground, across a seam if that is shorter. A
    /// tile off the map counts as the nearest one on it.
    #[inline]
    pub fn distance(&self, from: Tile, to: Tile) -> u32 {
        self.span(self.clamped(from), self.clamped(to)).0
    }

    #[inline]
    fn clamped(&self, tile: Tile) -> Tile {
        Tile::new(tile.x.max(0).min(self.width - 1), tile.y.max(0).min(self.height - 1))
    }

    /// The tiles whose [`distance`](Self::distance) from `centre` is at most `radius`, in order.
    pub fn tiles_within(&self, centre: Tile, radius: u32) -> Vec<Tile> {
        let mut tiles: Vec<_> = self.around(self.clamped(centre), radius).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// The tiles at most `radius` columns and rows from `centre`. On a small wrapped map some come
    /// twice.
    pub(crate) fn block(&self, centre: Tile, radius: u32) -> impl Iterator<Item = Tile> + use<> {
        let grid = *self;
        let [across, down] = [grid.width, grid.height].map(|side| radius.min(side as u32) as i32);
        (-down..=down)
            .flat_map(move |dy| (-across..=across).map(move |dx| (dx, dy)))
            .filter_map(move |(dx, dy)| grid.wrapped(Tile::new(centre.x + dx, centre.y + dy)))
    }

    /// The tiles of the [`Self::block`] that are at most `radius` steps from `centre`.
    pub(crate) fn around(&self, centre: Tile, radius: u32) -> impl Iterator<Item = Tile> + use<> {
        let grid = *self;
        self.block(centre, radius).filter(move |&tile| grid.distance(centre, tile) <= radius)
    }
}
