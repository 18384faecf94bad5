//! What the panels show during play.

mod bars;
mod minimap;
mod sidebar;

use bevy::prelude::*;

pub(super) use bars::scores;
pub(crate) use {bars::title, sidebar::hovered_ground};

use super::Mode;
use crate::plugins::screen::Stage;

pub(super) fn plugin(app: &mut App) {
    let panels = (bars::top, bars::bottom, bars::corner, sidebar::details, sidebar::legend);
    app.add_plugins(minimap::plugin)
        .add_systems(Update, panels.in_set(Stage::Draw).run_if(resource_equals(Mode::Playing)));
}
