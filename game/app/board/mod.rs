//! What is drawn on the map besides its tiles and routes, and the camera that looks at it.

mod ambush;
mod camera;
mod confetti;
mod flags;
mod initials;
mod marks;
mod out_of_view;
mod rivals;
mod units;

use bevy::prelude::*;

pub(crate) use ambush::Ambushed;
pub(crate) use camera::CameraRig;
pub(crate) use confetti::Confetti;
pub(crate) use flags::{FallingFlags, FlagRaised};
pub(crate) use marks::point_out;

pub(crate) use out_of_view::SignTaps;
pub(crate) use units::{FREE_FLAG, UnitArt, team_color};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        units::plugin,
        flags::plugin,
        marks::plugin,
        rivals::plugin,
        confetti::plugin,
        ambush::plugin,
        out_of_view::plugin,
    ));
}
