//! The game itself, built from the public plugins.

mod actions;
mod camera;
mod campaign;
mod hud;
mod marks;
mod menu;
mod pieces;
mod real_time;
mod reload;
mod result;
mod saves;
mod selection;
mod session;
mod storage;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod ui;
mod window;
mod worlds;

use bevy::prelude::*;

pub(crate) use actions::{Action, KeyPress};
pub(crate) use campaign::first_game;
pub(crate) use hud::{hovered_ground, title};
pub(crate) use marks::HeatMap;
pub(crate) use menu::{Tool, Tools};
pub(crate) use pieces::team_color;
pub(crate) use session::{Mode, Opened, Session, Started, unless_unsaved};
pub(crate) use storage::Storage;
pub(crate) use window::windowed;

use crate::plugins::{ClickToOrderPlugin, MovementPlugin, PathGizmosPlugin, SlidePlugin};

/// All of the game but its window and the drawing of the map.
fn plugin(app: &mut App) {
    app.add_plugins((MovementPlugin, SlidePlugin, ClickToOrderPlugin, PathGizmosPlugin))
        .add_plugins((
            ui::plugin,
            actions::plugin,
            session::plugin,
            selection::plugin,
            camera::plugin,
        ))
        .add_plugins((pieces::plugin, marks::plugin, hud::plugin, menu::plugin, result::plugin))
        .add_plugins((real_time::plugin, saves::plugin, worlds::plugin));
    // A browser has neither files to follow nor threads to follow them with.
    if cfg!(not(target_family = "wasm")) {
        app.add_plugins(reload::plugin);
    }
}
