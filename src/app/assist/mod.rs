//! Help from the solver: a hint, a replay of its win, and the forecast of the race for the flags.

mod forecast;
mod hint;
mod replay;

use bevy::prelude::*;

pub(crate) use forecast::Race;
pub(crate) use hint::Advice;
pub(crate) use replay::Replay;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((hint::plugin, replay::plugin, forecast::plugin));
}
