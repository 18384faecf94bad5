//! What is marked on the ground: the board's frame, the reach, zones of control and the heat map.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use crate::{
    Game, Tile, UnitId,
    app::{
        input::{Action, Switches},
        ui::theme,
    },
    plugins::{
        Board, BoardQuestion, HoveredTile, Markers, PathStyle, Selected, Shading, ShownRoutes,
        TILE, TileArt,
        screen::{CameraView, INK, Layer, Stage, Stamp, Stamps},
    },
};

const ZONE: Color = Color::srgb(0.8, 0.12, 0.1);
const FRAME: Color = Color::srgb(0.36, 0.26, 0.18);

#[derive(Resource, Default)]
struct HeatMap {
    shown: Option<Arc<Heat>>,
}

struct Heat {
    turns: Vec<Option<u16>>,
    wash: Arc<Vec<[u8; 4]>>,
}

pub(super) fn plugin(app: &mut App) {
    let reach = Some(Color::srgb(1.0, 0.98, 0.9));
    let ring = Some(theme::GOLD);
    app.insert_resource(PathStyle { reach, ring, ..default() })
        .init_resource::<HeatMap>()
        .add_systems(Update, measure_heat.in_set(Stage::Animate))
        .add_observer(|action: On<Action>, mut switches: ResMut<Switches>| {
            if *action == Action::HeatMap {
                switches.flip(Action::HeatMap)
            }
        })
        .add_systems(Update, (draw_frame, mark_tiles).chain().in_set(Stage::Draw));
}

fn heat(game: &Game, id: UnitId) -> Heat {
    let turns = game.turns_to_all(id);
    let most = turns.iter().flatten().copied().max().unwrap_or(0);
    let shade = |turn: u16| {
        let far = f32::from(turn) / f32::from(most.max(1));
        Srgba::from(Oklcha::new(0.96 - 0.58 * far, 0.05 + 0.05 * far, 150.0 + 110.0 * far, 0.66))
            .to_u8_array()
    };
    let shades: Vec<_> = (0..=most).map(shade).collect();
    let wash =
        turns.iter().map(|turn| turn.map_or([20, 20, 26, 170], |turn| shades[usize::from(turn)]));
    Heat { wash: Arc::new(wash.collect()), turns }
}

fn measure_heat(
    board: Res<Board>,
    selected: Res<Selected>,
    switches: Res<Switches>,
    mut map: ResMut<HeatMap>,
    mut shading: ResMut<Shading>,
    mut question: Local<BoardQuestion<UnitId, Heat>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let id = if switches.is_on(&Action::HeatMap) {
        selected.0.and_then(|piece| board.id(piece))
    } else {
        None
    };
    map.shown = id.and_then(|id| question.ask(&board, id, heat));
    if id.is_some() && map.shown.is_none() {
        redraw.write(RequestRedraw);
    }
    let wash = map.shown.as_ref().map(|heat| heat.wash.clone());
    if wash.as_ref().map(Arc::as_ptr) != shading.0.as_ref().map(Arc::as_ptr) {
        shading.0 = wash;
    }
}

/// A wooden edge along each side of a square board that does not wrap, and has no art of its own.
fn draw_frame(board: Res<Board>, view: Res<CameraView>, mut stamps: ResMut<Stamps>) {
    let grid = board.map().grid();
    let Rect { min, max } = grid.extent();
    let wraps = grid.wrap().axes();
    let width = (TILE * 0.16).max(3.0 * view.pixel);
    let is_framed = !grid.layout().is_hex() && grid.cell == default();
    for axis in [0, 1].into_iter().filter(|&axis| is_framed && !wraps[axis]) {
        let out = Vec2::AXES[axis];
        let along = Vec2::AXES[1 - axis];
        let overhang = along * if wraps[1 - axis] { 0.0 } else { width };
        let length = (max - min) * along;
        for [a, b] in [
            [min, min + length].map(|end| end - out * width / 2.0),
            [max - length, max].map(|end| end + out * width / 2.0),
        ] {
            stamps.bar(Layer::Ground, [a - overhang, b + overhang], width, FRAME);
        }
    }
}

fn mark_tiles(
    board: Res<Board>,
    view: Res<CameraView>,
    art: Res<TileArt>,
    selected: Res<Selected>,
    hovered: Res<HoveredTile>,
    routes: Res<ShownRoutes>,
    heat: Res<HeatMap>,
    markers: Res<Markers>,
    mut stamps: ResMut<Stamps>,
) {
    if !view.is_near() {
        return;
    }
    let grid = board.map().grid();
    let plane = board.map().grid().plane();
    let id = selected.0.and_then(|piece| board.id(piece));
    let fill = |at, color| Stamp::new(Layer::Ground, at, art.span, color);

    // Stamps repeat by themselves, so no tile is visited twice on a wrapped map.
    let seen = plane.tiles_touching(view.area);
    let [east, south] = grid.wrap().axes();
    let columns =
        (seen.min.x..=seen.max.x).take(if east { grid.width() as usize } else { usize::MAX });
    let rows =
        (seen.min.y..=seen.max.y).take(if south { grid.height() as usize } else { usize::MAX });

    for tile in
        rows.flat_map(|y| columns.clone().filter_map(move |x| grid.wrapped(Tile::new(x, y))))
    {
        let at = plane.to_world(tile);
        if id
            .is_some_and(|id| board.in_enemy_zone(id, tile) && board.entry_cost(id, tile).is_some())
        {
            stamps.image(fill(at, ZONE.with_alpha(0.55)), &art.hatched);
        }
        if routes.reach.contains(&tile) {
            stamps.image(fill(at, Color::srgba(1.0, 0.95, 0.5, 0.05)), &art.blank);
        }
        if hovered.tile == Some(tile) {
            stamps.image(fill(at, Color::srgba(1.0, 1.0, 0.8, 0.14)), &art.blank);
        }
        let turns = heat.shown.as_ref().and_then(|heat| heat.turns[grid.index(tile)]);
        let is_legible = view.tile_pixels() >= 30.0 && !markers.has(tile);
        if let Some(turns) = turns.filter(|&turns| turns > 0 && is_legible) {
            // Plain figures in a corner cannot be taken for the discs of a route.
            let is_pale = heat.shown.as_ref().is_some_and(|it| it.wash[grid.index(tile)][1] > 135);
            let corner = at + plane.reshaped(Vec2::new(-0.16, 0.36) * TILE);
            let ink = if is_pale { INK } else { Color::WHITE };
            stamps.label(
                Stamp::new(Layer::Ground, corner, (11.0 * view.pixel).max(14.0), ink),
                turns.to_string(),
            );
        }
    }
}

/// A ring that draws the eye to a tile.
pub(crate) fn point_out(stamps: &mut Stamps, at: Vec2) {
    for (size, color) in [(1.3, INK), (1.12, INK), (1.24, theme::GOOD)] {
        stamps.ring(Stamp::new(Layer::Path, at, size * TILE, color));
    }
}
