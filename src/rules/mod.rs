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
mod step_rules;
mod terrain;
mod types;
mod unknown;

pub use artwork::Artwork;
pub(crate) use artwork::CellShape;

#[cfg(feature = "tiled")]
pub(crate) use artwork::ArtLayer;
#[cfg(any(feature = "tiled", feature = "plugins"))]
pub(crate) use artwork::{Decal, Picture};
pub(crate) use extra_costs::{ExtraCosts, Extras};
pub(crate) use grid::MAX_SIDE;
pub use grid::{Grid, Tile, Wrap};
pub(crate) use layout::Direction;
pub use layout::{HexLayout, Layout};
pub(crate) use links::{Link, Links, MOST_LINKS};
pub use map::Map;
pub(crate) use names::{
    LONGEST_NAME, MOST_NAMES, check_name_count, folded, is_same_name, printable, shown,
};
pub use points::Points;
pub use refusal::Refusal;
pub use settings::{Diagonal, OtherUnits, Rules, Shortfall, Unreachable, WhenBlocked, Zones};
pub(crate) use sight::{FARTHEST_SIGHT, next_to, seen_from};

pub(crate) use step::{Clock, Pace, price_link, price_step, rule_of_step};
pub(crate) use step_rules::StepRules;
pub use step_rules::{StepPrice, StepRule};
pub use terrain::Terrain;
#[cfg(feature = "plugins")]
pub(crate) use terrain::UNKNOWN_COLOR;
pub(crate) use terrain::{EdgeId, MovementId, TileId, WALK};
pub use types::{DrawAs, EdgeType, Elsewhere, MovementType, TileType};
pub(crate) use unknown::TileMemory;
