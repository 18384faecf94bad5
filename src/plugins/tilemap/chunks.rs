//! Spawns the chunks of tiles that are in view, and despawns the rest.

use std::sync::Arc;

use bevy::{
    ecs::system::SystemParam, platform::collections::HashSet, prelude::*, window::RequestRedraw,
};
use bevy_ecs_tilemap::prelude::*;

use super::{TileArt, TileWash, atlas::regular_span, features, material::Materials};
use crate::{
    Map, Tile,
    plugins::{
        Board,
        geometry::TILE,
        screen::{BoardLayer, BoardView, OfBoard, Stamps},
    },
};

/// Tiles along a side. It is even, so all chunks are staggered alike.
const CHUNK: i32 = 16;

/// Chunks are counted on the endless plane, so a wrapped map simply has more of them.
#[derive(Component)]
#[require(OfBoard)]
pub(super) struct Chunk(IVec2);

/// What the chunks were last drawn from and with.
#[derive(Default)]
pub(super) struct Chunks {
    map: Option<Arc<Map>>,
    material: Option<Handle<ColorMaterial>>,
}

#[derive(SystemParam)]
pub(super) struct ChunkSpawner<'w, 's> {
    commands: Commands<'w, 's>,
    art: Res<'w, TileArt>,
    shading: Res<'w, TileWash>,
    stamps: Res<'w, Stamps>,
    tile_materials: Res<'w, Materials>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

fn cells(area: IRect) -> impl Iterator<Item = IVec2> + Clone {
    (area.min.y..=area.max.y)
        .flat_map(move |y| (area.min.x..=area.max.x).map(move |x| IVec2::new(x, y)))
}

/// The tiles of a chunk and a `margin` round it: where each is on the plane, and on the map.
fn tiles(map: &Map, chunk: IVec2, margin: i32) -> impl Iterator<Item = (Tile, Tile)> + Clone {
    let area = IRect::from_corners(chunk * CHUNK, chunk * CHUNK + (CHUNK - 1)).inflate(margin);
    cells(area)
        .map(|cell| Tile::new(cell.x, cell.y))
        .filter_map(|place| Some((place, map.grid().wrapped(place)?)))
}

pub(super) fn show(
    board: Res<Board>,
    view: Res<BoardView>,
    mut spawner: ChunkSpawner,
    mut chunks: Local<Chunks>,
    spawned: Query<(Entity, &Chunk)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let map = board.shared_map();
    let old = chunks.map.replace(map.clone()).filter(|old| old.grid() == map.grid());
    let old = if spawner.art.is_changed() || spawner.shading.is_changed() { None } else { old };
    let seen = map.grid().plane().tiles_touching(view.area);
    let wanted = IRect::from_corners(
        seen.min.div_euclid(IVec2::splat(CHUNK)),
        seen.max.div_euclid(IVec2::splat(CHUNK)),
    );
    let is_current = |chunk| {
        old.as_ref().is_some_and(|old| {
            Arc::ptr_eq(old, &map)
                || !tiles(&map, chunk, 3).any(|(_, tile)| map.differs_at(old, tile))
        })
    };
    let mut shown = HashSet::new();
    for (entity, &Chunk(chunk)) in &spawned {
        if view.is_near() && wanted.contains(chunk) && is_current(chunk) {
            shown.insert(chunk);
        } else {
            spawner.commands.entity(entity).despawn();
        }
    }
    let material = chunks
        .material
        .get_or_insert_with(|| spawner.materials.add(spawner.stamps.disc.clone()))
        .clone();
    for chunk in view.is_near().then(|| cells(wanted)).into_iter().flatten() {
        if !shown.contains(&chunk) && tiles(&map, chunk, 0).next().is_some() {
            spawner.spawn(&map, chunk, &material);
            redraw.write(RequestRedraw);
        }
    }
}

impl ChunkSpawner<'_, '_> {
    fn spawn(&mut self, map: &Map, chunk: IVec2, material: &Handle<ColorMaterial>) {
        // The tilemap's y runs up, so its first row is the chunk's last, which is odd.
        let plane = map.grid().plane();
        let first = Tile::new(chunk.x * CHUNK, chunk.y * CHUNK + CHUNK - 1);
        let origin = plane.to_world(first);
        let transform = Transform::from_translation(origin.extend(BoardLayer::Tiles as i32 as f32));
        let entity = self.commands.spawn((Chunk(chunk), transform, Visibility::default())).id();
        if self.art.atlas.is_none() {
            self.lay_tiles(map, (entity, transform), chunk, first);
        }
        let own = tiles(map, chunk, 0).map(|(place, tile)| (plane.to_world(place) - origin, tile));
        for (height, mesh) in features::meshes(map, own, &self.art, &self.shading) {
            let place = Transform::from_xyz(0.0, 0.0, height);
            self.commands.spawn((
                Mesh2d(self.meshes.add(mesh)),
                MeshMaterial2d(material.clone()),
                place,
                ChildOf(entity),
            ));
        }
    }

    fn lay_tiles(
        &mut self,
        map: &Map,
        (tilemap, transform): (Entity, Transform),
        chunk: IVec2,
        first: Tile,
    ) {
        let layout = map.grid().layout();
        let long = TILE / 0.75_f32.sqrt();
        let (map_type, grid_size) = match (layout.staggered(), layout.shift(first)) {
            ([true, _], 0) => (TilemapType::Hexagon(HexCoordSystem::RowOdd), Vec2::new(TILE, long)),
            ([true, _], _) => {
                (TilemapType::Hexagon(HexCoordSystem::RowEven), Vec2::new(TILE, long))
            }
            ([_, true], 0) => {
                (TilemapType::Hexagon(HexCoordSystem::ColumnEven), Vec2::new(long, TILE))
            }
            ([_, true], _) => {
                (TilemapType::Hexagon(HexCoordSystem::ColumnOdd), Vec2::new(long, TILE))
            }
            _ => (TilemapType::Square, Vec2::splat(TILE)),
        };
        let size = TilemapSize::from(UVec2::splat(CHUNK as u32));
        let mut storage = TileStorage::empty(size);
        for (place, tile) in tiles(map, chunk, 0) {
            let position = TilePos::new((place.x - first.x) as u32, (first.y - place.y) as u32);
            let texture_index = TileTextureIndex(self.art.layer(map.id_at(tile), tile));
            let bundle =
                TileBundle { position, texture_index, tilemap_id: TilemapId(tilemap), ..default() };
            storage.set(&position, self.commands.spawn((bundle, ChildOf(tilemap))).id());
        }
        self.commands.entity(tilemap).insert(MaterialTilemapBundle {
            map_type,
            size,
            storage,
            transform,
            grid_size: grid_size.into(),
            tile_size: Vec2::splat(regular_span(layout)).into(),
            texture: TilemapTexture::Single(self.tile_materials.unused_texture.clone()),
            material: self.tile_materials.tiles.clone().into(),
            render_settings: TilemapRenderSettings {
                render_chunk_size: size.into(),
                y_sort: false,
            },
            ..default()
        });
    }
}
