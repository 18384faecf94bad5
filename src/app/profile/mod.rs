//! What is kept for the player between runs: saves, autosaves, results and recent files.

mod autosaves;
#[cfg(not(target_family = "wasm"))]
mod recent;
mod records;
mod saves;
mod storage;
mod transfer;
mod writer;

use bevy::prelude::*;

pub(crate) use autosaves::{turn_and_date, unfinished};
pub(crate) use records::Records;
pub(crate) use saves::has_save;
pub(crate) use storage::Storage;
pub(crate) use writer::Writer;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((writer::plugin, saves::plugin, autosaves::plugin, transfer::plugin));
    // A browser has no files of its own.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(recent::plugin);
}
