//! The fog on screen. Unknown tiles are a tile type like any other. This dims what is remembered,
//! softens the edges, and lifts the fog as the pieces slide.

use bevy::{
    camera::visibility::NoFrustumCulling,
    platform::collections::{HashMap, HashSet},
    prelude::*,
    window::RequestRedraw,
};

use super::{art::scatter, triangles::Triangles};
use crate::{
    Layout, Tile,
    plugins::{
        Board, Piece, Slide,
        geometry::TILE,
        screen::{BoardLayer, BoardView, OfBoard},
    },
    rules::{Direction, UNKNOWN_COLOR, seen_from},
};

/// How dark a tile is, from 0 in sight to 1 for the unknown.
const REMEMBERED: f32 = 0.66;
const FADE_SECONDS: f32 = 0.3;

/// How far the fog has lifted from each tile in view. To show a team's fog, call
/// [`Board::set_viewer`]. Read this to fade your own things with it.
///
/// ```
/// # use bevy::prelude::*;
/// # use marchland::plugins::*;
/// fn fade(fog: Res<FogOnScreen>, mut pieces: Query<(&Piece, &mut Sprite)>) {
///     for (piece, mut sprite) in &mut pieces {
///         sprite.color.set_alpha(fog.clearness(piece.at()));
///     }
/// }
/// ```
#[derive(Resource, Default, PartialEq)]
pub struct FogOnScreen(HashMap<Tile, f32>);

impl FogOnScreen {
    /// From 0 while a tile is dimmed or dark to 1 once it is clear.
    pub fn clearness(&self, tile: Tile) -> f32 {
        self.0.get(&tile).map_or(1.0, |darkness| (1.0 - darkness / REMEMBERED).max(0.0))
    }
}

/// The tiles in view and a `margin` round them: where each is on the plane, and on the map.
fn window(board: &Board, view: &BoardView, margin: i32) -> impl Iterator<Item = (Tile, Tile)> {
    let grid = *board.map().grid();
    let IRect { min, max } = grid.plane().tiles_touching(view.area).inflate(margin);
    let places = (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Tile::new(x, y)));
    places.filter_map(move |place| Some((place, grid.wrapped(place)?)))
}

/// What the viewer's pieces see from where their pictures are, unless all have arrived.
fn sight_on_the_way(
    board: &Board,
    view: &BoardView,
    pieces: &Query<(Entity, &Piece, &Slide)>,
) -> Option<HashSet<Tile>> {
    let own =
        board.units().find(|&(id, _)| board.viewer().is_some_and(|team| board.is_of(id, team)))?.0;
    let eyes = || {
        pieces.iter().filter(|it| {
            board
                .id(it.0)
                .is_some_and(|id| board.are_allied(id, own) && board.carrier(id).is_none())
        })
    };
    let field = |(_, piece, slide): (Entity, &Piece, &Slide)| {
        let at = slide
            .position()
            .filter(|&at| view.area.inflate(TILE * (piece.sight() + 3) as f32).contains(at))?;
        let movement = board.map().terrain().movement_id(piece.movement()).ok()?;
        Some(seen_from(board.map(), movement, board.world_to_tile(at)?, piece.sight()))
    };
    eyes().any(|it| it.2.is_moving()).then(|| eyes().filter_map(field).flatten().collect())
}

pub(super) fn lift(
    board: Res<Board>,
    view: Res<BoardView>,
    time: Res<Time>,
    pieces: Query<(Entity, &Piece, &Slide)>,
    mut fog: ResMut<FogOnScreen>,
    mut is_fading: Local<bool>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Some(knowledge) = board.knowledge() else {
        fog.set_if_neq(default());
        return;
    };
    if !view.is_near() {
        fog.set_if_neq(default());
        return;
    }
    if !(board.is_changed() || view.is_changed() || *is_fading) {
        return;
    }
    let lit = sight_on_the_way(&board, &view, &pieces);
    let step = time.delta_secs() / FADE_SECONDS;
    *is_fading = lit.is_some();
    let darkness = |(_, tile)| {
        let before = if board.is_added() { None } else { fog.0.get(&tile).copied() };
        let wanted = match &lit {
            _ if !board.map().is_known(tile) => return (tile, 1.0),
            Some(lit) if lit.contains(&tile) => 0.0,
            Some(_) if before == Some(1.0) => 1.0,
            None if knowledge.is_in_sight(tile) => 0.0,
            _ => REMEMBERED,
        };
        let now = before.map_or(wanted, |before| wanted.clamp(before - step, before + step));
        *is_fading |= now != wanted;
        (tile, now)
    };
    let next = FogOnScreen(window(&board, &view, 1).map(darkness).collect());
    fog.set_if_neq(next);
    if *is_fading {
        redraw.write(RequestRedraw);
    }
}

#[derive(Component)]
#[require(OfBoard, NoFrustumCulling)]
pub(super) struct Veil;

pub(super) fn draw(
    board: Res<Board>,
    view: Res<BoardView>,
    fog: Res<FogOnScreen>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    veil: Option<Single<(Entity, &Mesh2d), With<Veil>>>,
    mut commands: Commands,
) {
    if !(fog.is_changed() || view.is_changed() || board.is_changed()) {
        return;
    }
    let mesh = (!fog.0.is_empty())
        .then(|| veil_triangles(&board, &view, &fog))
        .filter(|it| !it.is_empty());
    match (mesh.map(Triangles::into_mesh), veil) {
        (Some(mesh), Some(veil)) => _ = meshes.insert(veil.1, mesh),
        (Some(mesh), None) => {
            // Over rivers and roads, and under the heat map.
            let place = Transform::from_xyz(0.0, 0.0, BoardLayer::Tiles as i32 as f32 + 8.5);
            let material = MeshMaterial2d(materials.add(ColorMaterial::default()));
            commands.spawn((Veil, Mesh2d(meshes.add(mesh)), material, place));
        }
        (None, Some(veil)) => commands.entity(veil.0).despawn(),
        (None, None) => {}
    }
}

/// Each known tile has its own darkness in the middle, and at its rim that of the darkest tile there.
fn veil_triangles(board: &Board, view: &BoardView, fog: &FogOnScreen) -> Triangles {
    let grid = board.map().grid();
    let plane = board.map().grid().plane();
    let mut triangles = Triangles::default();
    let around = if plane.layout.is_hex() { plane.layout } else { Layout::Square8 };
    let corners = plane.upright().corners();
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    let rim: Vec<_> = ends
        .flat_map(|(&corner, &next)| [corner, corner.midpoint(next)])
        .map(|point| {
            let touches = |&way: &Direction| {
                plane.upright().halves_to_world(around.strides()[way.0]).distance(point)
                    < point.length() + 0.1
            };
            (point, around.directions().filter(touches).collect::<Vec<_>>())
        })
        .collect();
    let color = Color::srgb_u8(UNKNOWN_COLOR[0], UNKNOWN_COLOR[1], UNKNOWN_COLOR[2]).to_linear();
    let darkness =
        |place| grid.wrapped(place).and_then(|tile| fog.0.get(&tile)).copied().unwrap_or(0.0);
    for (place, tile) in window(board, view, 0).filter(|it| board.map().is_known(it.1)) {
        let centre = plane.to_world(place);
        let own = darkness(place);
        let darkest = |ways: &[_]| {
            ways.iter().map(|&way| darkness(around.beside(place, way))).fold(own, f32::max)
        };
        let outer: Vec<_> = rim.iter().map(|(point, ways)| (*point, darkest(ways))).collect();
        let mut shade = |points: &[(Vec2, f32)]| {
            if points.iter().any(|point| point.1 > 0.0) {
                triangles.shaded(points.iter().map(|&(at, dark)| {
                    (centre + plane.slanted(at), [0.5; 2], color.with_alpha(dark))
                }));
            }
        };
        // A tile's picture overlaps its neighbours a little.
        for (a, b) in
            outer.iter().zip(outer.iter().cycle().skip(1)).filter(|(a, b)| a.1.min(b.1) == 1.0)
        {
            shade(&[*a, (a.0 * 1.07, 1.0), (b.0 * 1.07, 1.0), *b]);
        }
        if outer.iter().all(|point| point.1 == own) {
            shade(&outer);
            continue;
        }
        // Light is blended as it is, not as it looks, so most of the darkness must come early.
        let rings = [(0.42, 0.0), (0.6, 0.3), (0.76, 0.75), (0.9, 0.95), (1.0, 1.0)].map(
            |(size, share): (f32, f32)| {
                let point = |(index, &(at, dark)): (usize, &(Vec2, f32))| {
                    let sway = (scatter(tile) >> (2 * index) & 3) as f32
                        * 0.12
                        * (1.0 - size)
                        * f32::from(index % 2 == 1);
                    let round =
                        at.normalize().lerp(at / (TILE / 2.0), size * size * size) * TILE / 2.0;
                    (round * (size + sway), own.lerp(dark, share))
                };
                outer.iter().enumerate().map(point).collect::<Vec<_>>()
            },
        );
        shade(&rings[0]);
        for [inner, outer] in rings.array_windows() {
            for (a, b) in (0..outer.len()).map(|a| (a, (a + 1) % outer.len())) {
                shade(&[inner[a], outer[a], outer[b], inner[b]]);
            }
        }
    }
    triangles
}
