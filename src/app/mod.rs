//! The game itself. It adds the public plugins, and also uses parts of them that are private to
//! the crate: `docs/architecture.md` lists those.

mod actions;
mod advice;
mod autosaves;
mod camera;
mod campaign;
mod controls;
mod help;
mod hud;
mod initials;
mod input_order;
mod job;
mod keys;
mod marks;
mod menu;
mod news;
mod news_log;
mod next_turn;
mod next_unit;
mod puzzles;
mod race;
mod real_time;
#[cfg(not(target_family = "wasm"))]
mod recent;
mod records;
#[cfg(not(target_family = "wasm"))]
mod reload;
mod replay;
mod result;
mod rivals;
mod saves;
mod scenario;
mod situation;
mod states;
mod storage;
#[cfg(test)]
pub(crate) mod tests;
mod thumbnails;
mod transfer;
pub(crate) mod ui;
mod undo;
mod units;
mod window;
mod worlds;

use bevy::prelude::*;

pub(crate) use actions::{Action, action_button, selected_unit};
pub(crate) use campaign::first_game;
pub(crate) use help::EditorControls;
pub(crate) use hud::{ground_card, title};
pub(crate) use job::Job;
pub(crate) use keys::KeyPress;
pub(crate) use menu::LeftDrafts;
pub(crate) use saves::unique_number;
pub(crate) use scenario::{Leave, OpenScenario, ScenarioOpened, differ, open};
pub(crate) use situation::Switches;
pub(crate) use states::{Overlay, Screen};
pub(crate) use storage::{Storage, Writer};
pub(crate) use units::team_color;
pub(crate) use window::windowed;

use crate::plugins::{ClickToOrderPlugin, MovementPlugin, PathGizmosPlugin, SlidePlugin};

/// All of the game but its window and the drawing of the map.
fn plugin(app: &mut App) {
    app.add_plugins((MovementPlugin, SlidePlugin, ClickToOrderPlugin, PathGizmosPlugin))
        .add_plugins((
            states::plugin,
            ui::plugin,
            input_order::plugin,
            keys::plugin,
            actions::plugin,
        ))
        .add_plugins((scenario::plugin, next_unit::plugin, camera::plugin, units::plugin))
        .add_plugins((marks::plugin, hud::plugin, next_turn::plugin, real_time::plugin))
        .add_plugins((menu::plugin, rivals::plugin, result::plugin, saves::plugin, worlds::plugin))
        .add_plugins((help::plugin, news::plugin, storage::plugin, thumbnails::plugin))
        .add_plugins((autosaves::plugin, transfer::plugin))
        .add_plugins((advice::plugin, puzzles::plugin, race::plugin, replay::plugin))
        .add_plugins((news_log::plugin, situation::plugin, undo::plugin));
    // A browser has no files to follow.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins((recent::plugin, reload::plugin));
}
