//! The game itself. Each folder has one plugin, and imports only from those that `plugin` adds
//! before it.

mod assist;
pub(crate) mod board;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod files;
pub(crate) mod hud;
pub(crate) mod input;
pub(crate) mod job;
pub(crate) mod lookups;
pub(crate) mod menus;
mod play;
pub(crate) mod profile;
pub(crate) mod scenario;
mod sound;
pub(crate) mod states;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod ui;
mod window;

use bevy::prelude::*;
use marchland::plugins::{
    BoardTilemapPlugin, ClickToOrderPlugin, MovementPlugin, PathGizmosPlugin, SlidePlugin,
};

pub(crate) use window::windowed;

/// All of the game but its window.
fn plugin(app: &mut App) {
    app.add_plugins((
        MovementPlugin,
        BoardTilemapPlugin,
        SlidePlugin,
        ClickToOrderPlugin,
        PathGizmosPlugin,
    ));
    app.add_plugins((
        states::plugin,
        ui::plugin,
        input::plugin,
        scenario::plugin,
        profile::plugin,
        board::plugin,
        play::plugin,
        assist::plugin,
        sound::plugin,
        hud::plugin,
        menus::plugin,
    ));
}
