//! What the plugins that draw have in common.

#[cfg(feature = "plugins")]
mod pictures;
#[cfg(feature = "plugins")]
mod shades;
#[cfg(feature = "plugins")]
mod stamps;
#[cfg(feature = "plugins")]
mod view;

use bevy::prelude::*;

#[cfg(feature = "plugins")]
pub use {
    pictures::load_picture,
    shades::TileShade,
    stamps::{BoardLayer, Stamp, Stamps},
    view::{BoardCamera, BoardView},
};
#[cfg(feature = "plugins")]
pub(crate) use {
    pictures::{BOLD, Drawing, INK, set_pixel, shape, texture},
    stamps::{DISC_MARGIN, OfBoard},
};

use super::{Board, MovementSystems};

/// The parts of a frame, in `Update` and in this order. [`MovementSystems`] comes between the first
/// two. They run only while there is a [`Board`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardSystems {
    /// Whatever acts by itself sends its requests. Clicks have been heard.
    Act,
    /// Reports are heard. Move the camera here.
    React,
    /// The camera's view is noted.
    Look,
    /// Pieces slide, and the pointer's route is previewed.
    Animate,
    /// The routes and their markers are worked out.
    Think,
    /// Everything is drawn. Add your own stamps here.
    Draw,
    /// The stamps become entities.
    Flush,
}

/// The middle of the camera's view, if a plugin follows the camera.
#[derive(Resource, Default)]
pub(super) struct ViewCentre(pub Option<Vec2>);

pub(super) fn stages(app: &mut App) {
    app.init_resource::<ViewCentre>();
    use BoardSystems::{Act, Animate, Draw, Flush, Look, React, Think};
    let stages = (Act, MovementSystems, React, Look, Animate, Think, Draw, Flush);
    app.configure_sets(Update, stages.chain().run_if(resource_exists::<Board>));
}

/// Provides the [`BoardView`].
#[cfg(feature = "plugins")]
pub(super) fn watch(app: &mut App) {
    if !app.world().contains_resource::<BoardView>() {
        app.add_plugins((stages, view::plugin));
    }
}

/// Provides [`Stamps`] and the [`BOLD`] font.
#[cfg(feature = "plugins")]
pub(super) fn paint(app: &mut App) {
    if !app.world().contains_resource::<Stamps>() {
        app.add_plugins((stamps::plugin, shades::plugin));
    }
}
