//! Help from the solver: a hint, a replay of its win, and the forecast of the race for the flags.

mod forecast;
mod hint;
mod purpose;
mod replay;

use bevy::prelude::*;

pub(crate) use forecast::Forecast;
pub(crate) use hint::Hint;
pub(crate) use replay::Replay;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((hint::plugin, replay::plugin, forecast::plugin));
}
