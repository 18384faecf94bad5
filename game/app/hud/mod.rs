//! What the panels show during play.

mod hint_line;
mod legend;
mod minimap;
mod roster;
mod tile_card;
mod top_bar;
mod unit_card;

use bevy::prelude::*;

pub(super) use {hint_line::goal, top_bar::scores};
#[cfg(not(target_family = "wasm"))]
pub(crate) use {tile_card::ground_card, top_bar::title};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        top_bar::plugin,
        hint_line::plugin,
        minimap::plugin,
        tile_card::plugin,
        unit_card::plugin,
        legend::plugin,
        roster::plugin,
    ));
}
