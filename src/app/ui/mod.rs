//! The bundles that the HUD, the menus and the editor are made of.

mod dialog;
mod dialog_keys;
mod grid_choice;
mod layout;
mod notices;
mod scrolling;
pub(crate) mod theme;
mod touch;
mod widgets;
mod words;

use bevy::{input_focus::tab_navigation::TabNavigationPlugin, prelude::*};

pub(crate) use dialog::{Dialog, Shade, closes_and_sends};
pub(crate) use grid_choice::{GridChoice, after, choose_grid, choose_tiles, typed_size};
pub(crate) use layout::{HiddenIn, ONLY_WIDE, Panels, Shape, Shaped, Table};
pub(crate) use notices::{Notice, Notices, ShowPlace};
pub(crate) use touch::ByTouch;
pub(crate) use widgets::*;
pub(crate) use words::{count, describe, sentence, sentence_case};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((TabNavigationPlugin, theme::plugin, layout::plugin, widgets::plugin))
        .add_plugins((
            dialog_keys::plugin,
            grid_choice::plugin,
            notices::plugin,
            scrolling::plugin,
            touch::plugin,
        ));
}
