//! Civilization-style movement on tile maps: the route that arrives in the fewest turns, and turns
//! that keep to it.
//!
//! A [`Terrain`] says what ground there is, a [`Map`] lays it out, and a [`Game`] puts [`Unit`]s on
//! it under some [`Rules`]. Ask the game for a [`Route`], or give it [`Command`]s and hear the
//! [`Event`]s. A [`Scenario`] is all of this read from a RON file.
//!
//! ```
//! use marchland::{Command, Game, Layout, Map, Rules, Terrain, Tile, Unit, Wrap};
//!
//! let rows = ["..~~~..", "..~^~..", "...=..."];
//! let map = Map::from_rows(Terrain::shipped(), Layout::Square8, Wrap::Off, &rows)?;
//! let mut game = Game::new(map, Rules::default());
//! let scout = game.add_unit(Unit::new("Scout", (0, 0)).with_speed(2))?;
//!
//! let route = game.preview(scout, Tile::new(6, 0))?;
//! game.apply(Command::Go(scout, route.destination()))?;
//! for promised in route.turn_ends() {
//!     game.apply(Command::NextTurn)?;
//!     assert_eq!(game.unit(scout).map(Unit::at), Some(promised.at));
//! }
//! # Ok::<(), marchland::Refusal>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `movement` | the module `plugins`, with the Bevy plugins that need no renderer |
//! | `plugins` | the plugins that draw and take clicks |
//! | `game`, a default | those; and to the `marchland` program, our own game and editor |
//! | `sound` | on Linux, sound in our game, which needs ALSA's headers |
//! | `tiled`, a default | maps made in Tiled |
//! | `images` | with `plugins`, `game` or `tiled`: `marchland check` decodes images |
//!
//! With `default-features = false` there is no Bevy in the crate.

mod planning;
mod routing;
mod rules;
mod state;
mod turns;
mod worlds;

pub mod files;
#[cfg(feature = "movement")]
pub mod plugins;

pub use files::{FileError, Scenario};
pub use planning::Crossing;
pub use rules::{
    Artwork, Diagonal, DrawAs, EdgeType, Elsewhere, Grid, HexLayout, Layout, Map, MovementType,
    OtherUnits, Points, Refusal, Rules, Shortfall, StepPrice, StepRule, Terrain, Tile, TileType,
    Unreachable, WhenBlocked, Wrap, Zones,
};
pub use state::{Cause, Flag, Meeting, MeetingRule, Unit, UnitId};
pub use turns::{Command, Delay, Event, Game, NoRoute, Outcome, Route, Step, Target, Whom};

/// Runs the manual's examples as tests.
#[cfg(all(doctest, feature = "plugins"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
