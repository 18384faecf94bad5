//! The bundles that the HUD, the menus and the editor are made of.

mod dialog;
mod dialog_keys;
mod dialog_layout;
mod grid_choice;
mod layout;
mod motion;
mod notices;
mod pictures;
mod scrolling;
mod sounds;
pub(crate) mod theme;
mod tooltips;
mod touch;
mod widgets;
mod words;

use bevy::{input_focus::tab_navigation::TabNavigationPlugin, prelude::*};

pub(crate) use dialog::{Dialog, Docked, closes_and_sends};
pub(crate) use grid_choice::{GridChoice, choose_grid};
#[cfg(not(target_family = "wasm"))]
pub(crate) use grid_choice::{after, choose_tiles, typed_size};
pub(crate) use layout::{HiddenIn, ONLY_WIDE, Panels, Shape, Shaped, Table};
pub(crate) use motion::{Animation, Landing};
pub(crate) use notices::{Notice, Notices, ShowPlace};
pub(crate) use pictures::{Pictures, load_art};
pub(crate) use sounds::Sound;
pub(crate) use tooltips::Tooltip;
pub(crate) use touch::ByTouch;
pub(crate) use widgets::*;
pub(crate) use words::{count, describe, ordinal, sentence, sentence_case};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((TabNavigationPlugin, theme::plugin, layout::plugin, widgets::plugin))
        .add_plugins((
            dialog_keys::plugin,
            grid_choice::plugin,
            notices::plugin,
            scrolling::plugin,
            touch::plugin,
            motion::plugin,
            tooltips::plugin,
        ))
        .init_resource::<Pictures>();
}

/// Whether a browser's media query holds. On a desktop none does.
#[cfg_attr(not(target_family = "wasm"), expect(unused_variables))]
fn matches_media(query: &str) -> bool {
    #[cfg(target_family = "wasm")]
    if let Some(list) = web_sys::window().and_then(|it| it.match_media(query).ok()?) {
        return list.matches();
    }
    false
}
