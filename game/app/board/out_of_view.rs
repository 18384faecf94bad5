//! On a phone, shows at the edge of the view where the player's units and the free flags lie beyond it.
//! A tap on such a sign goes there.

use bevy::prelude::*;
use marchland::plugins::{
    Board, BoardLayer, BoardSystems, BoardView, ClickSystems, Stamp, Stamps, TileClick,
};

use super::{
    camera::CameraRig,
    units::{FREE_FLAG, UnitArt, team_color},
};
use crate::{
    app::ui::{Shape, theme::INK},
    questions::GameExt,
};

/// In logical pixels. A sign is small, so that it hides little of the tile under it.
const SIZE: f32 = 20.0;
const MOST_SIGNS: usize = 16;

struct Sign {
    at: Vec2,
    target: Vec2,
    /// `None` for a flag.
    unit_color: Option<Color>,
}

#[derive(Resource, Default)]
struct Signs(Vec<Sign>);

/// Where a tap on a sign is kept from the tile under it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SignTaps;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Signs>().add_systems(
        Update,
        (
            follow_taps.in_set(SignTaps).before(ClickSystems),
            (place, draw).chain().in_set(BoardSystems::Draw),
        ),
    );
}

fn place(
    board: Res<Board>,
    view: Res<BoardView>,
    rig: Res<CameraRig>,
    shape: Res<Shape>,
    mut signs: ResMut<Signs>,
) {
    signs.0.clear();
    if *shape == Shape::Wide || board.is_over() {
        return;
    }
    let area = rig.area();
    let rim = area.inflate(-0.65 * SIZE * view.pixel);
    let own = board.units().filter(|&(id, _)| !board.is_computer(id));
    let units = own.map(|(_, unit)| (unit.at(), Some(unit.team())));
    for (tile, team) in units.chain(board.free_flags().map(|flag| (flag, None))) {
        let target = board.nearest_copy(board.tile_to_world(tile), area.center());
        let at = target.clamp(rim.min, rim.max);
        let has_room = signs.0.iter().all(|other| other.at.distance(at) > 0.6 * SIZE * view.pixel);
        if !area.contains(target) && has_room && signs.0.len() < MOST_SIGNS {
            signs.0.push(Sign {
                at,
                target,
                unit_color: team.map(|team| team_color(&board, team)),
            });
        }
    }
}

fn draw(signs: Res<Signs>, view: Res<BoardView>, art: Res<UnitArt>, mut stamps: ResMut<Stamps>) {
    let size = SIZE * view.pixel;
    for &Sign { at, target, unit_color } in &signs.0 {
        let stamp = |at, size, color| Stamp::new(BoardLayer::OverPieces, at, size, color);
        let tip = at + (target - at).normalize_or_zero() * 0.5 * size;
        stamps.disc(stamp(tip, 0.4 * size, FREE_FLAG));
        stamps.disc(stamp(at, 1.1 * size, FREE_FLAG));
        stamps.disc(stamp(at, size, INK));
        let image = if unit_color.is_some() { &art.token } else { &art.flag };
        stamps.image(stamp(at, 0.85 * size, unit_color.unwrap_or(FREE_FLAG)), image);
    }
}

fn follow_taps(
    signs: Res<Signs>,
    view: Res<BoardView>,
    mut clicks: MessageMutator<TileClick>,
    mut rig: ResMut<CameraRig>,
) {
    for click in clicks.read() {
        if let Some(sign) =
            signs.0.iter().find(|sign| sign.at.distance(click.point()) < 0.7 * SIZE * view.pixel)
        {
            rig.look_at(sign.target);
            click.take();
        }
    }
}
