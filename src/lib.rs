//! Civilization-style movement on tile maps.

#![cfg_attr(
    not(feature = "game"),
    allow(dead_code, unused_imports, reason = "only the game saves and edits")
)]

#[cfg(feature = "game")]
mod app;
mod cli;
#[cfg(all(feature = "game", not(target_family = "wasm")))]
mod editor;
mod files;
#[cfg(feature = "game")]
pub mod plugins;
mod routing;
mod rules;
mod turns;
mod worlds;

#[doc(hidden)]
pub use cli::main;
pub use files::{FileError, Scenario};
pub use rules::{
    Diagonal, EdgeType, Elsewhere, Grid, HexLayout, Layout, Map, MovementType, OtherUnits, Points,
    Refusal, Rules, Shortfall, Terrain, Tile, TileType, Unreachable, WhenBlocked, Wrap,
};
pub use turns::{Cause, Command, Event, Flag, Game, Outcome, Route, Step, Unit, UnitId};
