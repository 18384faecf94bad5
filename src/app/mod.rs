//! The game itself. Each folder has one plugin, and imports only from those that `plugin` adds
//! before it.

mod assist;
pub(crate) mod board;
pub(crate) mod hud;
pub(crate) mod input;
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

pub(crate) use window::windowed;

use crate::plugins::{ClickToOrderPlugin, MovementPlugin, PathGizmosPlugin, SlidePlugin};

/// All of the game but its window and the drawing of the map.
fn plugin(app: &mut App) {
    app.add_plugins((MovementPlugin, SlidePlugin, ClickToOrderPlugin, PathGizmosPlugin));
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
