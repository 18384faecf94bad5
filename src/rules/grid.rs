//! Which tiles there are, which are neighbours, and how far apart they lie.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Refusal;

pub(crate) const MAX_SIDE: usize = 2048;

/// A position on the map: x to the right, y down, `(0, 0)` at the top left.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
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

/// The shape of the tiles and which of them are neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// Squares with eight neighbours.
    #[default]
    Square8,
    /// Squares with four neighbours.
    Square4,
    /// Hexagons.
    Hex(HexLayout),
}

/// Which rows or columns of a hex map are shifted by half a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum HexLayout {
    /// Pointy-top; odd rows sit to the right.
    OddRows,
    /// Pointy-top; even rows sit to the right.
    EvenRows,
    /// Flat-top; odd columns sit lower.
    OddColumns,
    /// Flat-top; even columns sit lower.
    EvenColumns,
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
    pub(crate) const ALL: [Self; 4] = [Self::Off, Self::EastWest, Self::NorthSouth, Self::Both];

    /// Whether x and y wrap.
    pub(crate) fn axes(self) -> [bool; 2] {
        [matches!(self, Self::EastWest | Self::Both), matches!(self, Self::NorthSouth | Self::Both)]
    }
}

/// One of a tile's ways out. Opposites are paired: 0 and 1, 2 and 3, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Direction(pub usize);

impl Direction {
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

type Moves = [(i32, i32); 8];
const SQUARE: Moves = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1)];
const HEX_ROWS: [Moves; 2] = [
    [(1, 0), (-1, 0), (0, 1), (-1, -1), (-1, 1), (0, -1), (0, 0), (0, 0)],
    [(1, 0), (-1, 0), (1, 1), (0, -1), (0, 1), (1, -1), (0, 0), (0, 0)],
];
const HEX_COLUMNS: [Moves; 2] = [
    [(0, 1), (0, -1), (1, 0), (-1, -1), (1, -1), (-1, 0), (0, 0), (0, 0)],
    [(0, 1), (0, -1), (1, 1), (-1, 0), (1, 0), (-1, 1), (0, 0), (0, 0)],
];

impl Layout {
    pub(crate) const ALL: [Self; 6] = [
        Self::Square8,
        Self::Square4,
        Self::Hex(HexLayout::OddRows),
        Self::Hex(HexLayout::EvenRows),
        Self::Hex(HexLayout::OddColumns),
        Self::Hex(HexLayout::EvenColumns),
    ];

    pub(crate) fn is_hex(self) -> bool {
        matches!(self, Self::Hex(_))
    }

    /// Whether rows, and whether columns, are staggered.
    pub(crate) fn staggered(self) -> [bool; 2] {
        use HexLayout::{EvenColumns, EvenRows, OddColumns, OddRows};
        [
            matches!(self, Self::Hex(OddRows | EvenRows)),
            matches!(self, Self::Hex(OddColumns | EvenColumns)),
        ]
    }

    /// 1 for a tile in a row or column that is shifted by half a tile, else 0.
    #[inline]
    pub(crate) fn shift(self, tile: Tile) -> usize {
        let parity = match self {
            Self::Square8 | Self::Square4 => 0,
            Self::Hex(HexLayout::OddRows) => tile.y,
            Self::Hex(HexLayout::EvenRows) => !tile.y,
            Self::Hex(HexLayout::OddColumns) => tile.x,
            Self::Hex(HexLayout::EvenColumns) => !tile.x,
        };
        (parity & 1) as usize
    }

    /// The change of position in each direction, for tiles with this `shift`.
    #[inline]
    pub(crate) fn moves(self, shift: usize) -> &'static Moves {
        match self.staggered() {
            [true, _] => &HEX_ROWS[shift],
            [_, true] => &HEX_COLUMNS[shift],
            _ => &SQUARE,
        }
    }

    /// A tile's centre, in half tiles.
    #[inline]
    pub(crate) fn centre(self, tile: Tile) -> (i32, i32) {
        let [right, down] = self.staggered().map(|on| i32::from(on) * self.shift(tile) as i32);
        (2 * tile.x + right, 2 * tile.y + down)
    }

    /// The neighbour on an endless, unwrapped plane.
    #[inline]
    pub(crate) fn beside(self, tile: Tile, direction: Direction) -> Tile {
        let (dx, dy) = self.moves(self.shift(tile))[direction.0];
        Tile::new(tile.x + dx, tile.y + dy)
    }

    pub(crate) fn directions(self) -> impl Iterator<Item = Direction> + use<> {
        let count = match self {
            Self::Square8 => 8,
            Self::Square4 => 4,
            Self::Hex(_) => 6,
        };
        (0..count).map(Direction)
    }

    /// The directions that cross a side, not a corner.
    pub(crate) fn sides(self) -> impl Iterator<Item = Direction> + use<> {
        self.directions().filter(move |&direction| !self.is_diagonal(direction))
    }

    #[inline]
    pub(crate) fn is_diagonal(self, direction: Direction) -> bool {
        self == Self::Square8 && direction.0 >= 4
    }
}

/// A map's size, layout and wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    width: i32,
    height: i32,
    layout: Layout,
    wrap: Wrap,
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
        let ([east, south], [rows, columns]) = (wrap.axes(), layout.staggered());
        for (wraps, staggered, length) in [(east, columns, width), (south, rows, height)] {
            if wraps && length < 3 {
                return Err(Refusal::WrapTooShort(length));
            }
            if wraps && staggered && length % 2 == 1 {
                return Err(Refusal::WrapUneven(length));
            }
        }
        Ok(Self { width: width as i32, height: height as i32, layout, wrap })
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
        let (mut tiles, mut done) = (seeds, 0);
        while let Some(&tile) = tiles.get(done).filter(|_| tiles.len() < most) {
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
    #[inline]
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
        self.layout.directions().find(|&direction| self.neighbour(from, direction) == Some(to))
    }

    /// The short way from one centre to another, in half tiles.
    #[inline]
    pub(crate) fn offset(&self, from: Tile, to: Tile) -> (i32, i32) {
        let (from, to) = (self.layout.centre(from), self.layout.centre(to));
        let short = |halves: i32, wraps: bool, side: i32| {
            if wraps && halves.abs() > side { halves - halves.signum() * 2 * side } else { halves }
        };
        let [east, south] = self.wrap.axes();
        (short(to.0 - from.0, east, self.width), short(to.1 - from.1, south, self.height))
    }

    /// The fewest steps between two tiles on open ground, and the fewest of those that must be
    /// diagonals.
    #[inline]
    pub(crate) fn span(&self, from: Tile, to: Tile) -> (u32, u32) {
        let (dx, dy) = self.offset(from, to);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        let hex = |along: u32, across: u32| (across / 2 + along.saturating_sub(across / 2) / 2, 0);
        match self.layout {
            Layout::Square8 => (dx.max(dy) / 2, dx.min(dy) / 2),
            Layout::Square4 => ((dx + dy) / 2, 0),
            Layout::Hex(HexLayout::OddRows | HexLayout::EvenRows) => hex(dx, dy),
            Layout::Hex(_) => hex(dy, dx),
        }
    }

    #[inline]
    pub(crate) fn distance(&self, from: Tile, to: Tile) -> u32 {
        self.span(from, to).0
    }

    /// The tiles at most `radius` steps from `centre`. On a small wrapped map some come twice.
    pub(crate) fn around(&self, centre: Tile, radius: u32) -> impl Iterator<Item = Tile> + use<> {
        let grid = *self;
        let (across, down) = ((radius as i32).min(grid.width), (radius as i32).min(grid.height));
        (-down..=down)
            .flat_map(move |dy| (-across..=across).map(move |dx| (dx, dy)))
            .filter_map(move |(dx, dy)| grid.wrapped(Tile::new(centre.x + dx, centre.y + dy)))
            .filter(move |&tile| grid.distance(centre, tile) <= radius)
    }
}
