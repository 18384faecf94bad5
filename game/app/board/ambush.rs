//! Marks the tile on which a hidden unit has just stopped one of the player's.

use bevy::prelude::*;
use marchland::{
    Tile,
    plugins::{Board, BoardLayer, BoardSystems, BoardView, Stamp, Stamps},
};

use crate::app::{
    lookups::TILE,
    scenario::ScenarioOpened,
    ui::{Animation, theme},
};

const SECONDS: f32 = 1.2;
const RINGS: u8 = 3;
const ALARM: Color = Color::srgb(0.9, 0.12, 0.08);

/// The picture of the player's unit has got to where the unit on this tile stops it.
#[derive(Event)]
pub(crate) struct Ambushed(pub Tile);

/// It lasts as long as the turn.
#[derive(Component)]
struct Mark {
    at: Tile,
    turns_played: u64,
    elapsed: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(mark).add_observer(clear).add_systems(Update, draw.in_set(BoardSystems::Draw));
}

fn mark(ambushed: On<Ambushed>, board: Res<Board>, mut commands: Commands) {
    commands.spawn(Mark { at: ambushed.0, turns_played: board.turns_played(), elapsed: 0.0 });
}

fn clear(_: On<ScenarioOpened>, marks: Query<Entity, With<Mark>>, mut commands: Commands) {
    marks.iter().for_each(|mark| commands.entity(mark).despawn());
}

fn draw(
    board: Res<Board>,
    view: Res<BoardView>,
    mut marks: Query<(Entity, &mut Mark)>,
    mut animation: Animation,
    mut stamps: ResMut<Stamps>,
    mut commands: Commands,
) {
    for (entity, mut mark) in &mut marks {
        if mark.turns_played != board.turns_played() {
            commands.entity(entity).despawn();
            continue;
        }
        animation.advance(&mut mark.elapsed, SECONDS);
        let at = board.tile_to_world(mark.at);
        let spread = (f32::from(RINGS) * mark.elapsed / SECONDS).fract();
        let ring = ALARM.with_alpha(1.0 - spread);
        stamps.ring(Stamp::new(BoardLayer::Path, at, TILE * (1.05 + 2.0 * spread), ring));

        let size = (TILE * 0.42).max(16.0 * view.pixel);
        let corner = at + Vec2::new(0.3, 0.34) * TILE;
        let stamp = |size, color| Stamp::new(BoardLayer::Marker, corner, size, color);
        stamps.disc(stamp(size + 3.0 * view.pixel, theme::TEXT));
        stamps.disc(stamp(size, ALARM));
        stamps.label(stamp(size * 0.62, Color::WHITE), "!!".into());
    }
}
