//! What the panels show during play.

mod details;
mod hint;
mod legend;
mod minimap;
mod roster;
mod top_bar;

use bevy::prelude::*;

pub(super) use top_bar::scores;
pub(crate) use {details::ground_card, top_bar::title};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        top_bar::plugin,
        hint::plugin,
        minimap::plugin,
        details::plugin,
        legend::plugin,
        roster::plugin,
    ));
}
