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
#[cfg(not(target_family = "wasm"))]
pub(crate) use leaving::Leave;
pub(crate) use leaving::{Unstored, open};
pub(crate) use playthrough::{EntrySlot, Fingerprint, Playthrough, unique_number};

pub(crate) use puzzle::{DAYS_OF_GRACE, NUMBERED, Puzzle, today};
pub(crate) use save::{GameId, News, SaveHeading, SaveInfo};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((leaving::plugin, undo::plugin));
    // A browser has no files of its own.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(reload::plugin);
}
