//! The scenario that is open: how it is opened, left and reloaded from its files, and undo.

mod current;
mod leaving;
mod making;
mod news_log;
mod playthrough;
#[cfg(not(target_family = "wasm"))]
mod reload;
mod undo;

use bevy::prelude::*;

pub(crate) use current::{OpenScenario, ScenarioOpened, differ};
pub(crate) use leaving::{Leave, StorageFailed, open};
pub(crate) use making::Making;
pub(crate) use playthrough::{EntrySlot, Fingerprint, Playthrough, unique_number};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((leaving::plugin, making::plugin, undo::plugin));
    // A browser has no files of its own.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(reload::plugin);
}
