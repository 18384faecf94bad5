//! The scenario that is open: how it is opened, left and reloaded from its files, and undo.

mod current;
mod leaving;
mod news_log;
mod playthrough;
mod puzzle;
#[cfg(not(target_family = "wasm"))]
mod reload;
mod save;
mod undo;

use bevy::prelude::*;

pub(crate) use current::{OpenScenario, ScenarioOpened};
pub(crate) use leaving::{Leave, StorageFailed, open};
pub(crate) use playthrough::{EntrySlot, Fingerprint, Playthrough, unique_number};

pub(crate) use puzzle::{NUMBERED, Puzzle, today};
pub(crate) use save::{GameId, News, SaveHeading, SaveInfo};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((leaving::plugin, puzzle::plugin, undo::plugin));
    // A browser has no files of its own.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(reload::plugin);
}
