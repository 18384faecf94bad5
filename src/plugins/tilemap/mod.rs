//! The map on screen: chunks of tiles where the camera is near, and one picture from afar.

mod art;
mod atlas;
mod chunks;
mod features;
mod fog;
mod links;
mod material;
mod overview;
mod packing;
mod roads;
mod scenery;
mod thumbnail;
mod tiled_mesh;
mod triangles;

use std::sync::Arc;

use bevy::prelude::*;

pub(crate) use art::TileArt;
pub use art::TileImages;
pub(crate) use fog::FogOnScreen;
pub(crate) use links::LINK;
pub(crate) use overview::Overview;
pub(crate) use thumbnail::thumbnail;

use super::{
    Board,
    screen::{self, Stage},
};

/// Draws the [`Board`]'s map with `bevy_ecs_tilemap`, at a z from -30 to -20.
///
/// Only the tiles in view are entities, so a large map costs no more than a small one. Tile types
/// are drawn with their [`TileImages`], or else their `image`, over their plain colour. A map made in
/// Tiled is drawn with its own pictures.
#[derive(Default)]
pub struct BoardTilemapPlugin;

impl Plugin for BoardTilemapPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<bevy_ecs_tilemap::TilemapPlugin>() {
            app.add_plugins(bevy_ecs_tilemap::TilemapPlugin);
        }
        let systems = (
            material::follow_art,
            chunks::show,
            tiled_mesh::show,
            overview::show,
            links::draw,
            fog::draw,
        );
        app.add_plugins((tile_art_plugin, material::plugin))
            .add_systems(Update, systems.chain().in_set(Stage::Draw));
    }
}

/// The pictures alone, which need no renderer.
pub(crate) fn tile_art_plugin(app: &mut App) {
    screen::watch(app);
    screen::paint(app);
    app.init_resource::<TileArt>()
        .init_resource::<TileImages>()
        .init_resource::<Overview>()
        .init_resource::<Shading>()
        .init_resource::<FogOnScreen>()
        .add_systems(
            Update,
            fog::lift.after(Stage::Animate).before(Stage::Think).run_if(resource_exists::<Board>),
        )
        .add_systems(Update, (art::repaint, overview::repaint).chain().in_set(Stage::Think));
}

/// A wash of colour over each tile, by index.
#[derive(Resource, Default)]
pub(crate) struct Shading(pub Option<Arc<Vec<[u8; 4]>>>);

/// The colour of a road's surface.
const ROAD: [u8; 3] = [226, 203, 150];
