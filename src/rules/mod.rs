//! Points, grids, terrain, and the one function that prices a step.

mod artwork;
mod extra_costs;
mod grid;
mod layout;
mod links;
mod map;
mod names;
mod points;
mod refusal;
mod remaking;
mod settings;
mod sight;
mod step;
mod terrain;
mod types;
mod unknown;

pub(crate) use unknown::TileMemory;

pub(crate) use artwork::{ArtLayer, Artwork, CellShape, Decal, Picture};
pub(crate) use extra_costs::{ExtraCosts, Extras};
pub(crate) use grid::MAX_SIDE;
pub use grid::{Grid, Tile, Wrap};
pub(crate) use layout::Direction;
pub use layout::{HexLayout, Layout};
pub(crate) use links::{Links, MOST_LINKS};
pub use map::Map;
pub(crate) use names::{LONGEST_NAME, folded, printable, shown};
pub use points::Points;
pub use refusal::Refusal;
pub use settings::{Diagonal, OtherUnits, Rules, Shortfall, Unreachable, WhenBlocked};
pub(crate) use sight::{FARTHEST_SIGHT, next_to, seen_from};
pub(crate) use step::{Clock, Pace, price_link, price_step};
pub use terrain::Terrain;
pub(crate) use terrain::{EdgeId, MovementId, TileId, UNKNOWN_COLOR, WALK};
pub(crate) use types::DrawAs;
pub use types::{EdgeType, Elsewhere, MovementType, TileType};
