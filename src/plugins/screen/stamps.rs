//! Sprites and labels that last one frame, for marks that change with every move of the pointer.
//!
//! Gizmos would do, but they cannot fill a shape or set a font. Each stamp appears on every copy of
//! a wrapped map that is in view, and costs nothing when it is out of view.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{BOLD, BoardSystems, BoardView, INK, pictures::load_font, shades::TileShapes, shape};
use crate::{Grid, Tile, plugins::Board};

/// How much wider than its circle the image of a disc is, so that its rim can fade.
pub(crate) const DISC_MARGIN: f32 = 1.25;

/// What is drawn over what. Each is the z from which its stamps lie, up to 9 higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardLayer {
    /// The map.
    Tiles = -30,
    /// Shades and links.
    Ground = -20,
    /// The casing of the routes, and rings.
    Path = -10,
    /// What stands on the ground, under pieces whose z is from 10 to 89.
    UnderPieces = 0,
    /// What is pinned to such pieces.
    OverPieces = 90,
    /// The routes' numbers.
    Marker = 100,
}

/// Where one of the [`Stamps`] goes, and how large and in what colour it is.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    layer: BoardLayer,
    at: Vec2,
    size: Vec2,
    color: Color,
    turn: Rot2,
}

impl Stamp {
    /// A square of this `size` round a point of the world.
    pub fn new(layer: BoardLayer, at: Vec2, size: f32, color: Color) -> Self {
        Self { layer, at, size: Vec2::splat(size), color, turn: Rot2::IDENTITY }
    }

    /// Gives it a width and a height.
    pub fn sized(self, size: Vec2) -> Self {
        Self { size, ..self }
    }
}

enum Face {
    Image(Handle<Image>),
    Label(String),
}

/// Sprites and labels that last one frame, as gizmos do. Unlike those they are filled, and appear on
/// every copy of a wrapped map that is in view. Within a layer, later ones are on top.
///
/// ```
/// # use bevy::prelude::*;
/// # use marchland::plugins::*;
/// fn name_units(board: Res<Board>, mut stamps: ResMut<Stamps>) {
///     for (_, unit) in board.units() {
///         let at = board.tile_to_world(unit.at());
///         stamps.label(Stamp::new(BoardLayer::Marker, at, 14.0, Color::WHITE), unit.name().into());
///     }
/// }
/// # App::new().add_systems(Update, name_units.in_set(BoardSystems::Draw));
/// ```
#[derive(Resource)]
pub struct Stamps {
    pub(super) tile: Option<TileShapes>,
    pub(crate) disc: Handle<Image>,
    ring: Handle<Image>,
    bar: Handle<Image>,
    queued: Vec<(Stamp, Face)>,
}

impl FromWorld for Stamps {
    fn from_world(world: &mut World) -> Self {
        let within = |radius: f32, distance: f32| {
            (0.5 + (radius - distance * DISC_MARGIN) * 50.0).clamp(0.0, 1.0)
        };
        Self {
            disc: world.add_asset(shape(128, |point| within(1.0, point.length()))),
            ring: world.add_asset(shape(128, |point| {
                within(1.0, point.length()) - within(0.82, point.length())
            })),
            bar: world.add_asset(shape(32, |point| within(1.0, point.y.abs()))),
            tile: None,
            queued: Vec::new(),
        }
    }
}

impl Stamps {
    /// An image, tinted with the stamp's colour.
    pub fn image(&mut self, stamp: Stamp, image: &Handle<Image>) {
        self.queued.push((stamp, Face::Image(image.clone())));
    }

    /// A filled circle.
    pub fn disc(&mut self, stamp: Stamp) {
        self.image(stamp.sized(stamp.size * DISC_MARGIN), &self.disc.clone());
    }

    /// An empty circle.
    pub fn ring(&mut self, stamp: Stamp) {
        self.image(stamp.sized(stamp.size * DISC_MARGIN), &self.ring.clone());
    }

    /// A straight line between two points.
    pub fn bar(&mut self, layer: BoardLayer, [a, b]: [Vec2; 2], width: f32, color: Color) {
        let size = Vec2::new(a.distance(b), width * DISC_MARGIN);
        let turn = Rot2::radians((b - a).to_angle());
        self.image(Stamp { layer, at: a.midpoint(b), size, color, turn }, &self.bar.clone());
    }

    /// A line round these tiles.
    pub(super) fn outline(
        &mut self,
        grid: &Grid,
        view: &BoardView,
        tiles: &HashSet<Tile>,
        color: Color,
    ) {
        let plane = grid.plane();
        let mut sides = Vec::new();
        for &tile in tiles {
            let is_rim =
                |&side: &_| !grid.neighbour(tile, side).is_some_and(|it| tiles.contains(&it));
            let ends = |side| plane.side_ends(side).map(|end| plane.to_world(tile) + end);
            sides.extend(grid.layout().sides().filter(is_rim).map(ends));
        }
        for (width, color) in [(4.5, INK.with_alpha(0.35)), (2.0, color)] {
            sides
                .iter()
                .for_each(|&ends| self.bar(BoardLayer::Ground, ends, width * view.pixel, color));
        }
    }

    /// A text. The stamp's size is the font's, in world units.
    pub fn label(&mut self, stamp: Stamp, text: String) {
        self.queued.push((stamp, Face::Label(text)));
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, load_font)
        .init_resource::<Stamps>()
        .add_systems(Update, flush.in_set(BoardSystems::Flush))
        .add_systems(Update, clear_screen.run_if(resource_removed::<Board>));
}

/// Part of the picture of the [`Board`], with which it goes.
#[derive(Component, Default)]
pub(crate) struct OfBoard;

fn clear_screen(drawn: Query<Entity, With<OfBoard>>, mut commands: Commands) {
    drawn.iter().for_each(|entity| commands.entity(entity).despawn());
}

#[derive(Component)]
#[require(OfBoard)]
struct Pooled;

type LabelParts<'a> = (&'a mut Text2d, &'a mut TextFont, &'a mut TextColor, &'a mut Transform);

fn flush(
    mut commands: Commands,
    view: Res<BoardView>,
    mut stamps: ResMut<Stamps>,
    mut sprites: Query<(Entity, &mut Sprite, &mut Transform), With<Pooled>>,
    mut labels: Query<(Entity, LabelParts), (With<Pooled>, Without<Sprite>)>,
) {
    let mut sprites = sprites.iter_mut();
    let mut labels = labels.iter_mut();
    let count = stamps.queued.len() as f32;
    for (order, (stamp, face)) in stamps.queued.drain(..).enumerate() {
        let z = stamp.layer as i32 as f32 + 9.0 * order as f32 / count;
        for at in view.copies(stamp.at, stamp.size.max_element()) {
            let place = Transform::from_translation(at.extend(z));
            match &face {
                Face::Image(image) => {
                    let place = place.with_rotation(Quat::from_rotation_z(stamp.turn.as_radians()));
                    let new = Sprite {
                        color: stamp.color,
                        custom_size: Some(stamp.size),
                        ..Sprite::from_image(image.clone())
                    };
                    match sprites.next() {
                        Some((_, mut sprite, mut transform)) => {
                            (*sprite, *transform) = (new, place)
                        }
                        None => _ = commands.spawn((Pooled, new, place)),
                    }
                }
                Face::Label(text) => {
                    // Set at its size on screen, so that it is sharp at any zoom.
                    let new = TextFont::from_font_size(
                        (stamp.size.y / view.pixel).round().clamp(4.0, 96.0),
                    )
                    .with_font(BOLD);
                    let place = place.with_scale(Vec3::new(view.pixel, view.pixel, 1.0));
                    if let Some((_, (mut label, mut font, mut color, mut transform))) =
                        labels.next()
                    {
                        label
                            .reborrow()
                            .map_unchanged(|label| &mut label.0)
                            .clone_from_if_neq(text);
                        font.set_if_neq(new);
                        (color.0, *transform) = (stamp.color, place);
                    } else {
                        commands.spawn((
                            Pooled,
                            Text2d::new(text),
                            new,
                            TextColor(stamp.color),
                            place,
                        ));
                    }
                }
            }
        }
    }
    for spare in sprites.map(|sprite| sprite.0).chain(labels.map(|label| label.0)) {
        commands.entity(spare).despawn();
    }
}
