//! What part of the world the camera shows.

use bevy::prelude::*;

use super::{BoardSystems, ViewCentre};
use crate::{
    Tile,
    plugins::{Board, geometry::TILE},
};

/// With smaller tiles than this the map is drawn as a single picture.
const NEAR_PIXELS: f32 = 14.0;
/// Art from Tiled has small tiles that make larger things, so it is kept longer on a small map.
const NEAR_PIXELS_FOR_ART: f32 = 6.0;
const SMALL_MAP: usize = 128 * 128;
/// A thin wrapped map could fit in the window hundreds of times.
const MOST_COPIES_EACH_WAY: f32 = 8.0;

/// Marks the `Camera2d` that shows the board. With no such camera it is the first to be drawn.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, no_auto_register)]
pub struct BoardCamera;

/// What the [`BoardCamera`] shows in this frame, from [`BoardSystems::Look`] on.
#[derive(Resource, PartialEq)]
pub struct BoardView {
    /// The part of the world that is in view.
    pub area: Rect,
    /// The world units in a logical pixel.
    pub pixel: f32,
    pub(crate) scale_factor: f32,
    /// The world at the window's top left corner.
    origin: Vec2,
    period: Vec2,
    is_near: bool,
}

pub(super) fn plugin(app: &mut App) {
    let (area, origin, period) = default();
    let is_near = true;
    app.insert_resource(BoardView { area, pixel: 1.0, scale_factor: 1.0, origin, period, is_near })
        .register_type::<BoardCamera>()
        .add_systems(Update, look.in_set(BoardSystems::Look));
}

impl BoardView {
    pub(crate) fn to_world(&self, on_screen: Vec2) -> Vec2 {
        self.origin + on_screen * Vec2::new(1.0, -1.0) * self.pixel
    }

    /// The size of a tile on screen, in logical pixels.
    pub fn tile_pixels(&self) -> f32 {
        TILE / self.pixel
    }

    /// False once tiles are so small that the map is drawn as one picture, with no detail.
    pub fn is_near(&self) -> bool {
        self.is_near
    }

    /// The tiles that may be in view, each once.
    pub fn tiles(&self, board: &Board) -> impl Iterator<Item = Tile> + use<> {
        let grid = *board.map().grid();
        let seen = grid.plane().tiles_touching(self.area);
        let [east, south] = grid.wrap().axes();
        let span = |wraps: bool, first: i32, last: i32, side: i32| match wraps {
            true => first..=last.min(first + side - 1),
            false => first.max(0)..=last.min(side - 1),
        };
        let columns = span(east, seen.min.x, seen.max.x, grid.width());
        let rows = span(south, seen.min.y, seen.max.y, grid.height());
        rows.flat_map(move |y| columns.clone().filter_map(move |x| grid.wrapped(Tile::new(x, y))))
    }

    /// Each place within `margin` of the view at which a point of the map appears.
    pub fn copies(&self, point: Vec2, margin: f32) -> impl Iterator<Item = Vec2> + use<> {
        let area = self.area.inflate(margin);
        let period = self.period;
        let [across, down] = [0, 1].map(|axis| {
            let low = area.min[axis] - point[axis];
            let high = area.max[axis] - point[axis];
            if period[axis] == 0.0 {
                return 0..i32::from(low <= 0.0 && 0.0 <= high);
            }
            let low = low / period[axis];
            let high = high / period[axis];
            let middle = low.midpoint(high);
            let first = low.max(middle - MOST_COPIES_EACH_WAY).ceil() as i32;
            first..high.min(middle + MOST_COPIES_EACH_WAY).floor() as i32 + 1
        });
        across.flat_map(move |x| {
            down.clone().map(move |y| point + IVec2::new(x, y).as_vec2() * period)
        })
    }
}

type Placing<'a> = (&'a Transform, &'a GlobalTransform, Has<ChildOf>);

fn look(
    board: Res<Board>,
    cameras: Query<(&Camera, Has<BoardCamera>, Placing), With<Camera2d>>,
    mut view: ResMut<BoardView>,
    mut centre: ResMut<ViewCentre>,
) {
    let first = cameras
        .iter()
        .filter(|(camera, ..)| camera.is_active)
        .min_by_key(|&(camera, is_marked, _)| (!is_marked, camera.order));
    let seen = first.and_then(|(camera, _, (local, global, has_parent))| {
        // The global transform is a frame old.
        let place = if has_parent { *global } else { GlobalTransform::from(*local) };
        let to_world = |point| camera.viewport_to_world_2d(&place, point).ok();
        let screen = camera.logical_viewport_rect().filter(|screen| !screen.is_empty())?;
        let area = Rect::from_corners(to_world(screen.min)?, to_world(screen.max)?);
        let pixel = area.width() / screen.width();
        let scale_factor = camera.target_scaling_factor()?;
        let origin = to_world(screen.min)? - screen.min * Vec2::new(pixel, -pixel);
        let map = board.map();
        let period = board.map().grid().period();
        let keeps_art = map.artwork.is_some() && map.grid().area() <= SMALL_MAP;
        let is_near = TILE / pixel >= if keeps_art { NEAR_PIXELS_FOR_ART } else { NEAR_PIXELS };
        Some(BoardView { area, pixel, scale_factor, origin, period, is_near })
    });
    if let Some(seen) = seen.filter(|seen| seen.pixel.is_normal()) {
        centre.0 = Some(seen.area.center());
        view.set_if_neq(seen);
    }
}
