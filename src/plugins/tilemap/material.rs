//! Gives the tilemaps their pictures.
//!
//! `bevy_ecs_tilemap` keeps each texture that it is handed for good, and with its `atlas` feature
//! takes no texture array. A material of our own has neither trouble.

use bevy::{
    asset::uuid_handle, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef,
};
use bevy_ecs_tilemap::prelude::*;

use super::TileArt;
use crate::plugins::screen::shape;

const SHADER: Handle<Shader> = uuid_handle!("0b1f6f57-7d0e-4b5c-8a55-6c3b1d9e24f8");

const SOURCE: &str = "
#import bevy_ecs_tilemap::vertex_output::MeshVertexOutput

@group(3) @binding(0) var layers: texture_2d_array<f32>;
@group(3) @binding(1) var layers_sampler: sampler;

@fragment
fn fragment(in: MeshVertexOutput) -> @location(0) vec4<f32> {
    return textureSample(layers, layers_sampler, in.uv.zw, in.tile_id);
}";

#[derive(Asset, AsBindGroup, TypePath, Clone, Debug, Default)]
pub(super) struct TileMaterial {
    #[texture(0, dimension = "2d_array")]
    #[sampler(1)]
    layers: Handle<Image>,
}

impl MaterialTilemap for TileMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

#[derive(Resource)]
pub(super) struct Materials {
    pub tiles: Handle<TileMaterial>,
    /// A tilemap must have a texture no smaller than a tile, though nothing reads it.
    pub unused_texture: Handle<Image>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialTilemapPlugin::<TileMaterial>::default());
    let world = app.world_mut();
    let shader = Shader::from_wgsl(SOURCE, file!());
    world.resource_mut::<Assets<Shader>>().insert(&SHADER, shader).ok();
    let unused_texture = world.add_asset(shape(128, |_| 0.0));
    world.insert_resource(Materials { tiles: default(), unused_texture });
}

pub(super) fn follow_art(
    art: Res<TileArt>,
    mut materials: ResMut<Materials>,
    mut assets: ResMut<Assets<TileMaterial>>,
) {
    if art.is_changed() {
        materials.tiles = assets.add(TileMaterial { layers: art.layers.clone() });
    }
}
