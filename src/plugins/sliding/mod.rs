//! Pieces that slide from tile to tile, and out of sight.

mod hiding;
mod legs;
mod slide;

use bevy::prelude::*;

pub use slide::Slide;

use super::{
    Piece,
    screen::{self, BoardSystems},
};

/// Slides the x and y of each [`Piece`]'s `Transform` from tile to tile. Its z is left alone,
/// and so is all of it while the piece stands still. A piece that has slid out of the sight of the
/// [`Board::viewer`](super::Board::viewer), or aboard a carrier, is hidden.
#[derive(Default)]
pub struct SlidePlugin;

impl Plugin for SlidePlugin {
    fn build(&self, app: &mut App) {
        screen::stages(app);
        let systems =
            (slide::advance, legs::add_legs, legs::catch_up, slide::place, hiding::hide_unseen);
        app.register_required_components::<Piece, Slide>()
            .register_type::<Slide>()
            .register_type::<SlideSpeed>()
            .add_message::<SlideFinished>()
            .init_resource::<SlideSpeed>()
            .init_resource::<Gliding>()
            .add_systems(Update, systems.chain().in_set(BoardSystems::Animate));
    }
}

/// The tiles that a piece slides in a second: 5 by default. Unless it is above 0, pieces jump.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, no_auto_register)]
pub struct SlideSpeed(pub f32);

impl Default for SlideSpeed {
    fn default() -> Self {
        Self(5.0)
    }
}

impl SlideSpeed {
    fn step_seconds(self) -> f32 {
        if self.0 > 0.0 { self.0.recip().min(1e6) } else { 0.0 }
    }
}

/// A message that a piece's picture has caught up with its unit.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SlideFinished {
    /// The piece.
    pub piece: Entity,
}

/// For a game whose turns pass by themselves: how many seconds each lasts. Pieces then glide
/// through all of it, slowly over dear ground, whatever the [`SlideSpeed`].
#[derive(Resource, Default, PartialEq)]
pub struct Gliding(pub Option<f32>);
