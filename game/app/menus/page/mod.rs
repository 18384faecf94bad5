//! What lies round the game: in a browser the web page, and on a desktop only the clipboard.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use bevy::prelude::*;
#[cfg(target_family = "wasm")]
pub(super) use browser::{address, drop_fragment, has_clipboard, plugin};
#[cfg(not(target_family = "wasm"))]
pub(super) use desktop::{address, drop_fragment, has_clipboard, plugin};

pub(super) const NO_CLIPBOARD: &str = "The game has no access to the clipboard.";

/// Puts a text on the clipboard, or into a phone's share sheet. The `noun` names it to the player.
#[derive(Event, Clone)]
pub(crate) struct CopyText {
    pub text: String,
    pub noun: &'static str,
}

/// The browser has not promised to keep the profile.
#[derive(Resource)]
pub(super) struct MayBeErased;
