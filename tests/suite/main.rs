//! Tests through the public API and the binary. They share one executable, to link Bevy once.

mod any_game;
mod any_game_properties;
#[cfg(feature = "movement")]
mod assets;
mod campaign;
mod cases;
mod codes;
mod combinations;
mod command_line;
mod crossings;
mod everything;
mod files;
mod flags;
mod fog;
mod fog_properties;
mod friends;
#[cfg(feature = "plugins")]
mod guest;
mod mazes;
mod model;
mod nothing_lost;
mod orders;
mod other_games;
mod planner;
#[cfg(feature = "movement")]
mod plugins;
mod properties;
mod puzzles;
mod questions;
mod random;
#[cfg(all(feature = "game", target_os = "linux"))]
mod real_window;
mod refusals;
mod released;
mod rich_games;
mod rivals;
mod solver;
mod squads;
mod support;
mod tactics;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(feature = "tiled")]
mod tiled_walls;
