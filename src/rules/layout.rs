//! The shapes of tiles, and which are neighbours on an endless plane.

use serde::Deserialize;

use super::Tile;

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

/// One of a tile's ways out. Opposites are paired: 0 and 1, 2 and 3, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Direction(pub usize);

impl Direction {
    /// On `Square8`, down and to the right. A wall that way stands on the corner, and bars both diagonals.
    pub const CORNER: Self = Self(4);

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
    /// All of them, for a menu.
    pub const ALL: [Self; 6] = [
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

    /// [`Grid::span`] for centres that are so many half tiles apart.
    #[inline(always)]
    pub(crate) fn span(self, dx: u32, dy: u32) -> (u32, u32) {
        let hex = |along: u32, across: u32| (across / 2 + along.saturating_sub(across / 2) / 2, 0);
        match self {
            Self::Square8 => (dx.max(dy) / 2, dx.min(dy) / 2),
            Self::Square4 => ((dx + dy) / 2, 0),
            Self::Hex(HexLayout::OddRows | HexLayout::EvenRows) => hex(dx, dy),
            Self::Hex(_) => hex(dy, dx),
        }
    }

    /// The change of centre in each direction, in half tiles.
    pub(crate) fn strides(self) -> [(i32, i32); 8] {
        let origin = self.centre(Tile::default());
        self.moves(self.shift(Tile::default())).map(|to| {
            let (x, y) = self.centre(to.into());
            (x - origin.0, y - origin.1)
        })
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

    /// The directions in which an edge can lie: across the sides, and across the corners of [`Direction::CORNER`].
    pub(crate) fn edge_directions(self) -> impl Iterator<Item = Direction> + use<> {
        self.directions().filter(|direction| direction.0 <= Direction::CORNER.opposite().0)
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
