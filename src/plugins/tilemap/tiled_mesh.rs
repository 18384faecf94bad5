//! Keeps the part of a map made in Tiled that is in view on the screen.

use std::sync::Arc;

use bevy::{camera::visibility::NoFrustumCulling, prelude::*, window::RequestRedraw};

use super::TileArt;
use crate::{
    Map,
    plugins::{
        Board,
        geometry::TILE,
        screen::{BoardLayer, BoardView, OfBoard},
    },
};

/// The mesh, with the map and the part of the world that it shows.
#[derive(Component)]
#[require(OfBoard, NoFrustumCulling)]
pub(super) struct Drawn(Arc<Map>, Rect);

pub(super) fn show(
    board: Res<Board>,
    view: Res<BoardView>,
    art: Res<TileArt>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    drawn: Option<Single<(Entity, &Drawn)>>,
    mut commands: Commands,
    mut material: Local<Handle<ColorMaterial>>,
) {
    let map = board.shared_map();
    let atlas = art.atlas.as_ref();
    if art.is_changed() {
        *material = atlas.map_or(default(), |atlas| materials.add(atlas.image.clone()));
    }
    if let Some((entity, Drawn(old, area))) = drawn.as_deref() {
        if view.is_near()
            && !art.is_changed()
            && Arc::ptr_eq(old, &map)
            && area.union(view.area) == *area
        {
            return;
        }
        commands.entity(*entity).despawn();
    }
    let Some(atlas) = atlas else { return };
    if !view.is_near() {
        return;
    }
    let area = view.area.inflate(8.0 * TILE);
    let triangles = atlas.triangles(&map, area);
    let mut entity = commands
        .spawn((Drawn(map, area), Transform::from_xyz(0.0, 0.0, BoardLayer::Tiles as i32 as f32)));
    if !triangles.is_empty() {
        entity
            .insert((Mesh2d(meshes.add(triangles.into_mesh())), MeshMaterial2d(material.clone())));
        commands.write_message(RequestRedraw);
    }
}
