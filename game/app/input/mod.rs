//! Keys and buttons, which both end as an `Action` for the other folders to observe.

mod action;
mod controls;
mod keys;
mod order;
mod switches;

use bevy::prelude::*;

pub(crate) use action::Action;
pub(crate) use controls::{CONTROLS, Control, GESTURES, Place, buttons, labelled};
pub(crate) use keys::{KeyPress, Modifiers};
pub(crate) use order::DOUBLE_CLICK;
pub(crate) use switches::Switches;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((controls::plugin, keys::plugin, order::plugin, switches::plugin));
}
