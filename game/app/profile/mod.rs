//! What is kept for the player between runs. A game has one entry from start to finish, and a level
//! has one record. `keeping` writes each when its fact changes, whatever is on screen.
//!
//! Several windows may share the profile. So the records and a game's entry, which are read and then
//! written, are changed under its lock. Other files are replaced whole, and the last writer wins.

mod entries;
mod export;
mod keeping;
#[cfg(not(target_family = "wasm"))]
mod recent;
mod records;
mod saves;
mod storage;
mod transfer;
mod unfinished;
mod writer;

use bevy::prelude::*;
pub(crate) use entries::Entry;
pub(crate) use records::{Record, Records};
pub(crate) use saves::has_save;
pub(crate) use storage::Storage;
#[cfg(not(target_family = "wasm"))]
pub(crate) use transfer::system_dialog::{Answer, ask_for_path};
pub(crate) use unfinished::{Deleted, Manage};
pub(crate) use writer::{EntryFailed, Profile, Subject, Writer};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        writer::plugin,
        keeping::plugin,
        unfinished::plugin,
        saves::plugin,
        transfer::plugin,
    ));
    // A browser has no files of its own.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(recent::plugin);
}
