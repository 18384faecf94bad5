//! What the window shows.

use bevy::prelude::*;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Screen {
    #[default]
    Playing,
    Editing,
}

/// What lies over the screen, and takes its clicks and keys.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Overlay {
    #[default]
    None,
    Menu,
    Controls,
    /// A level's name and goal, where the screen has no room to show them all the time.
    Briefing,
    Result,
    Question,
}

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>().init_state::<Overlay>();
}
