//! What is marked on the ground: the board's frame, the reach, zones of control and the heat map.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};
use marchland::{
    Game, Tile, UnitId,
    plugins::{
        Board, BoardLayer, BoardQuestion, BoardSystems, BoardView, HoveredTile, PathStyle,
        RouteMarkers, Selected, Stamp, Stamps, TileShade, TileWash,
    },
};

use crate::app::{
    input::{Action, Switches},
    lookups::{TILE, entry_cost, tile_index, wrapped_axes},
    ui::theme::{self, INK},
};

const ZONE: Color = Color::srgba(0.8, 0.12, 0.1, 0.55);
const HOVERED: Color = Color::srgba(1.0, 1.0, 0.8, 0.14);
const FRAME: Color = Color::srgb(0.36, 0.26, 0.18);

#[derive(Resource, Default)]
struct HeatMap {
    shown: Option<Arc<Heat>>,
}

#[derive(Component, Clone, Copy)]
#[require(TileShade)]
enum Mark {
    Zones,
    Hovered,
}

struct Heat {
    turns: Vec<Option<u16>>,
    wash: Arc<Vec<[u8; 4]>>,
}

pub(super) fn plugin(app: &mut App) {
    let mut style = PathStyle::default();
    style.reach = Some(Color::srgb(1.0, 0.98, 0.9));
    style.ring = Some(theme::GOLD);
    app.insert_resource(style)
        .init_resource::<HeatMap>()
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn_batch([Mark::Zones, Mark::Hovered])
        })
        .add_systems(
            Update,
            (measure_heat.in_set(BoardSystems::Animate), mark_tiles.in_set(BoardSystems::Think)),
        )
        .add_observer(|action: On<Action>, mut switches: ResMut<Switches>| {
            if *action == Action::HeatMap {
                switches.flip(Action::HeatMap)
            }
        })
        .add_systems(Update, (draw_frame, number_tiles).chain().in_set(BoardSystems::Draw));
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
    mut shading: ResMut<TileWash>,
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
fn draw_frame(board: Res<Board>, view: Res<BoardView>, mut stamps: ResMut<Stamps>) {
    let grid = board.map().grid();
    let Rect { min, max } = board.area();
    let wraps = wrapped_axes(grid.wrap());
    let width = (TILE * 0.16).max(3.0 * view.pixel);
    let is_framed = !matches!(grid.layout(), marchland::Layout::Hex(_))
        && board.map().artwork().is_none_or(|art| art.layers().is_empty());
    for axis in [0, 1].into_iter().filter(|&axis| is_framed && !wraps[axis]) {
        let out = Vec2::AXES[axis];
        let along = Vec2::AXES[1 - axis];
        let overhang = along * if wraps[1 - axis] { 0.0 } else { width };
        let length = (max - min) * along;
        for [a, b] in [
            [min, min + length].map(|end| end - out * width / 2.0),
            [max - length, max].map(|end| end + out * width / 2.0),
        ] {
            stamps.bar(BoardLayer::Ground, [a - overhang, b + overhang], width, FRAME);
        }
    }
}

fn mark_tiles(
    board: Res<Board>,
    view: Res<BoardView>,
    selected: Res<Selected>,
    hovered: Res<HoveredTile>,
    mut marks: Query<(&Mark, &mut TileShade)>,
) {
    let unit = selected.unit(&board);
    let is_zone = |&tile: &Tile| {
        unit.is_some_and(|id| {
            board.in_enemy_zone(id, tile) && entry_cost(&board, id, tile).is_some()
        })
    };
    for (mark, mut shade) in &mut marks {
        *shade = match mark {
            _ if !view.is_near() => default(),
            Mark::Zones => {
                let tiles = view.tiles(&board).filter(is_zone).collect();
                TileShade { tiles, fill: ZONE, is_hatched: true, ..default() }
            }
            Mark::Hovered => {
                TileShade { tiles: Vec::from_iter(hovered.tile()), fill: HOVERED, ..default() }
            }
        };
    }
}

/// Writes the heat map's turns as plain figures in a corner, which cannot be taken for a route's discs.
fn number_tiles(
    board: Res<Board>,
    view: Res<BoardView>,
    heat: Res<HeatMap>,
    markers: Res<RouteMarkers>,
    mut stamps: ResMut<Stamps>,
) {
    let Some(heat) = heat.shown.as_ref().filter(|_| view.tile_pixels() >= 30.0) else { return };
    for tile in view.tiles(&board).filter(|&tile| !markers.has(tile)) {
        let index = tile_index(board.map().grid(), tile);
        let Some(&Some(turns @ 1..)) = heat.turns.get(index) else { continue };
        let is_pale = heat.wash[index][1] > 135;
        let ink = if is_pale { INK } else { Color::WHITE };
        let corner = board.tile_to_world(tile) + board.slant() * Vec2::new(-0.16, 0.33) * TILE;
        let size = (11.0 * view.pixel).max(14.0);
        stamps.label(Stamp::new(BoardLayer::Ground, corner, size, ink), turns.to_string());
    }
}

/// A ring that draws the eye to a tile.
pub(crate) fn point_out(stamps: &mut Stamps, at: Vec2) {
    for (size, color) in [(1.3, INK), (1.12, INK), (1.24, theme::GOOD)] {
        stamps.ring(Stamp::new(BoardLayer::Path, at, size * TILE, color));
    }
}
