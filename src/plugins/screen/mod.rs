//! What the plugins that draw have in common.

#[cfg(feature = "plugins")]
mod pictures;
#[cfg(feature = "plugins")]
mod stamps;
mod view;

use bevy::prelude::*;

#[cfg(feature = "plugins")]
pub use view::BoardCamera;
pub(crate) use view::CameraView;
#[cfg(feature = "plugins")]
pub(crate) use {
    pictures::{BOLD, Drawing, INK, set_pixel, shape, texture},
    stamps::{DISC_MARGIN, Layer, OfBoard, Stamp, Stamps},
};

use super::{Board, MovementSystems};

/// The parts of a frame, in order. [`MovementSystems`] comes between the first two.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    /// Whatever acts by itself sends its requests. Clicks and keys have been heard.
    Act,
    /// Reports are heard, and the camera moves.
    React,
    /// The [`CameraView`] is taken.
    Look,
    Animate,
    /// Routes are worked out.
    Think,
    Draw,
    /// What was drawn becomes entities.
    Flush,
}

pub(super) fn stages(app: &mut App) {
    use Stage::{Act, Animate, Draw, Flush, Look, React, Think};
    let stages = (Act, MovementSystems, React, Look, Animate, Think, Draw, Flush);
    app.configure_sets(Update, stages.chain().run_if(resource_exists::<Board>));
}

/// Provides the [`CameraView`].
pub(super) fn watch(app: &mut App) {
    if !app.world().contains_resource::<CameraView>() {
        app.add_plugins((stages, view::plugin));
    }
}

/// Provides [`Stamps`] and the [`BOLD`] font.
#[cfg(feature = "plugins")]
pub(super) fn paint(app: &mut App) {
    if !app.world().contains_resource::<Stamps>() {
        app.add_plugins(stamps::plugin);
    }
}
