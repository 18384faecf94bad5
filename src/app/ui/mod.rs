//! The parts that the HUD, the menus and the editor are made of.

mod dialog;
mod grid_choice;
mod layout;
mod notices;
pub(crate) mod theme;
mod widget;

use bevy::prelude::*;

pub(crate) use dialog::{Dialog, Page};
pub(crate) use grid_choice::{GridChoice, after};
pub(crate) use layout::{MinimapFrame, Panels, Slot, Table};
pub(crate) use notices::Notices;
pub(crate) use widget::{Does, Widget};

use crate::{FileError, plugins::screen::Stage};

/// Where clicks and keys work the buttons and dialogs.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operate;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Update, Operate.in_set(Stage::Act)).add_plugins((
        layout::plugin,
        widget::plugin,
        dialog::plugin,
        notices::plugin,
    ));
}

/// "1 turn", "2 turns".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(crate) fn sentence(clause: &impl ToString) -> String {
    let clause = clause.to_string();
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// An error for a proportional font, in which carets could not point at anything.
pub(crate) fn describe(error: &FileError) -> String {
    let (file, cause) = (error.path().display(), sentence(&error.cause()));
    match error.position().zip(error.line()) {
        Some(((number, column), line)) => {
            let excerpt: String = line.chars().skip(column.saturating_sub(70)).take(130).collect();
            format!("{file}, line {number}, column {column}:\n{cause}\n{}", excerpt.trim())
        }
        None => format!("{file}:\n{cause}"),
    }
}
