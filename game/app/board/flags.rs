//! Draws the flags, each in the colour of the team that has it, and raises one that is taken.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use marchland::{
    Flag, Tile,
    plugins::{Board, BoardLayer, BoardSystems, BoardView, Stamp, Stamps},
};

use super::units::{FREE_FLAG, UnitArt, team_color};
use crate::app::{lookups::TILE, ui::Animation};

/// The flags that are taken on the board, but not yet on screen.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct FallingFlags(pub HashSet<Tile>);

impl FallingFlags {
    /// The team that a flag is shown to belong to.
    pub fn team<'a>(&self, flag: &'a Flag) -> Option<&'a str> {
        if self.0.contains(&flag.at()) { None } else { flag.team() }
    }
}

const SECONDS_TO_RAISE: f32 = 0.7;

/// A unit's picture has got to a flag that it has taken.
#[derive(Event)]
pub(crate) struct FlagRaised(pub Tile);

/// The flags that are being raised, with the seconds since each began.
#[derive(Resource, Default)]
struct Raising(HashMap<Tile, f32>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FallingFlags>()
        .init_resource::<Raising>()
        .add_observer(|raised: On<FlagRaised>, mut raising: ResMut<Raising>| {
            _ = raising.0.insert(raised.0, 0.0)
        })
        .add_systems(Update, draw_flags.in_set(BoardSystems::Draw));
}

fn draw_flags(
    board: Res<Board>,
    view: Res<BoardView>,
    art: Res<UnitArt>,
    falling: Res<FallingFlags>,
    mut raising: ResMut<Raising>,
    mut animation: Animation,
    mut stamps: ResMut<Stamps>,
) {
    raising.0.retain(|_, elapsed| {
        animation.advance(elapsed, SECONDS_TO_RAISE);
        *elapsed < SECONDS_TO_RAISE
    });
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
        let raised = raising.0.get(&flag.at()).map_or(1.0, |elapsed| elapsed / SECONDS_TO_RAISE);
        if raised < 1.0 {
            stamps.ring(Stamp::new(
                BoardLayer::Path,
                at,
                size * (1.0 + 2.0 * raised),
                color.with_alpha(1.0 - raised),
            ));
        }
        let height = size * EaseFunction::BackOut.sample_clamped(raised);
        let middle = at + aside * size + Vec2::Y * (height - size) / 2.0;
        stamps.image(
            Stamp::new(BoardLayer::UnderPieces, middle, size, color).sized(Vec2::new(size, height)),
            &art.flag,
        );
    }
}
