//! Colours over some tiles, in the shape that the map's tiles have.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{BoardLayer, BoardSystems, BoardView, Stamp, Stamps, shape};
use crate::{
    Tile,
    plugins::{Board, geometry::Plane},
};

/// Shades some tiles for as long as its entity lasts: a weapon's range, a border, a brush.
/// [`BoardTilemapPlugin`](crate::plugins::BoardTilemapPlugin) draws it, and so does
/// [`PathGizmosPlugin`](crate::plugins::PathGizmosPlugin).
///
/// ```
/// # use bevy::prelude::*;
/// # use marchland::{Tile, plugins::*};
/// fn show_range(board: Res<Board>, mut commands: Commands) {
///     commands.spawn(TileShade {
///         tiles: board.map().grid().tiles_within(Tile::new(3, 3), 2),
///         fill: Color::srgba(1.0, 0.0, 0.0, 0.2),
///         outline: Some(Color::WHITE),
///         ..default()
///     });
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct TileShade {
    /// The tiles. Any that are off the map are left out.
    pub tiles: Vec<Tile>,
    /// The colour over each.
    pub fill: Color,
    /// Whether that is laid on in slanting stripes.
    pub is_hatched: bool,
    /// A line round them all.
    pub outline: Option<Color>,
}

/// White pictures of one tile.
pub(super) struct TileShapes {
    plane: Plane,
    /// The side of the square that the pictures fill, in world units.
    span: f32,
    blank: Handle<Image>,
    hatched: Handle<Image>,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (fit_shapes, draw).chain().after(BoardSystems::Think).before(BoardSystems::Draw);
    app.add_systems(Update, systems.run_if(resource_exists::<Board>));
}

fn fit_shapes(board: Res<Board>, mut stamps: ResMut<Stamps>, mut images: ResMut<Assets<Image>>) {
    let plane = board.map().grid().plane();
    if stamps.tile.as_ref().is_some_and(|shapes| shapes.plane == plane) {
        return;
    }
    let reach = plane.corners().into_iter().map(|corner| corner.abs().max_element());
    let span = 2.004 * reach.fold(0.0, f32::max);
    let depth = plane.depth_inside();
    let inside = |point: Vec2| (0.5 + depth(point * span / 2.0) * 2.0).clamp(0.0, 1.0);
    let stripes =
        |point: Vec2| (((point.x - point.y) * TAU * 2.0).sin() * 4.0 - 1.0).clamp(0.25, 1.0);
    let blank = images.add(shape(128, inside));
    let hatched = images.add(shape(128, |point| inside(point) * stripes(point)));
    stamps.tile = Some(TileShapes { plane, span, blank, hatched });
}

fn draw(
    board: Res<Board>,
    view: Res<BoardView>,
    shades: Query<&TileShade>,
    mut stamps: ResMut<Stamps>,
) {
    shades.iter().for_each(|shade| stamps.shade(&board, &view, shade));
}

impl Stamps {
    pub(crate) fn shade(&mut self, board: &Board, view: &BoardView, shade: &TileShade) {
        let Some(shapes) = &self.tile else { return };
        let span = shapes.span;
        let image = if shade.is_hatched { shapes.hatched.clone() } else { shapes.blank.clone() };
        let grid = board.map().grid();
        let tiles = shade.tiles.iter().copied().filter(|&tile| grid.contains(tile));
        for tile in tiles.clone() {
            let at = board.tile_to_world(tile);
            self.image(Stamp::new(BoardLayer::Ground, at, span, shade.fill), &image);
        }
        if let Some(color) = shade.outline {
            self.outline(grid, view, &tiles.collect(), color);
        }
    }
}
