//! The dialogs that lie over the board: the menu, the help, the result, and the choice of a level.

mod briefing;
mod campaign;
mod ending;
mod games;
mod help;
mod main_menu;
mod page;
mod puzzles;
mod random_world;
mod result;
mod sharing;
mod thumbnails;

use bevy::prelude::*;

pub(crate) use campaign::first_game;
#[cfg(test)]
pub(crate) use {
    games::OfferToContinue,
    page::CopyText,
    puzzles::{ShowCalendar, ShowGrade},
    random_world::Making,
    sharing::OpenText,
};
#[cfg(not(target_family = "wasm"))]
pub(crate) use {help::EditorControls, main_menu::LeftDrafts};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        main_menu::plugin,
        games::plugin,
        help::plugin,
        result::plugin,
        puzzles::plugin,
        random_world::plugin,
        thumbnails::plugin,
        briefing::plugin,
        ending::plugin,
        sharing::plugin,
        page::plugin,
    ));
}
