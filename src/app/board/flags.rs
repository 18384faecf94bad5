//! Draws the flags, each in the colour of the team that has it.

use bevy::{platform::collections::HashSet, prelude::*};

use super::units::{FREE_FLAG, UnitArt, team_color};
use crate::{
    Flag, Tile,
    plugins::{
        Board, TILE,
        screen::{CameraView, Layer, Stage, Stamp, Stamps},
    },
};

/// The flags that are taken on the board, but not yet on screen.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct FallingFlags(pub HashSet<Tile>);

impl FallingFlags {
    /// The team that a flag is shown to belong to.
    pub fn team<'a>(&self, flag: &'a Flag) -> Option<&'a str> {
        if self.0.contains(&flag.at()) { None } else { flag.team() }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FallingFlags>().add_systems(Update, draw_flags.in_set(Stage::Draw));
}

fn draw_flags(
    board: Res<Board>,
    view: Res<CameraView>,
    art: Res<UnitArt>,
    falling: Res<FallingFlags>,
    mut stamps: ResMut<Stamps>,
) {
    let size = (TILE * 0.8).max(20.0 * view.pixel);
    for flag in board.flags() {
        let at = board.tile_to_world(flag.at());
        let color = falling.team(flag).map_or(FREE_FLAG, |team| team_color(&board, team));
        // The flag moves aside for a unit on its tile, so that both can be seen.
        let aside = if board.units_at(flag.at()).is_empty() || falling.0.contains(&flag.at()) {
            Vec2::new(0.02, 0.08)
        } else {
            Vec2::new(0.48, 0.28)
        };
        stamps.image(Stamp::new(Layer::Flags, at + aside * size, size, color), &art.flag);
    }
}
