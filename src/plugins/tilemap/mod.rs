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

use bevy::{prelude::*, render::RenderApp};

pub use art::{TileArt, TileImages};
pub use fog::FogOnScreen;
pub use overview::MapOverview;
pub use thumbnail::thumbnail;

use super::{
    Board,
    screen::{self, BoardSystems},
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
        paint_tiles(app);
        // An app with no renderer, such as a test's, gets the pictures alone.
        if app.get_sub_app(RenderApp).is_none() {
            return;
        }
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
        app.add_plugins(material::plugin)
            .add_systems(Update, systems.chain().in_set(BoardSystems::Draw));
    }
}

fn paint_tiles(app: &mut App) {
    screen::watch(app);
    screen::paint(app);
    app.init_resource::<TileArt>()
        .init_resource::<TileImages>()
        .init_resource::<MapOverview>()
        .init_resource::<TileWash>()
        .init_resource::<FogOnScreen>()
        .add_systems(
            Update,
            fog::lift
                .after(BoardSystems::Animate)
                .before(BoardSystems::Think)
                .run_if(resource_exists::<Board>),
        )
        .add_systems(Update, (art::repaint, overview::repaint).chain().in_set(BoardSystems::Think));
}

/// A wash of colour over every tile, such as a heat map: sRGBA, in the order of
/// [`Grid::tiles`](crate::Grid::tiles). It is painted into the map and its overview, so unlike a
/// [`TileShade`](super::TileShade) it suits a million tiles, and should change seldom.
#[derive(Resource, Default)]
pub struct TileWash(pub Option<Arc<Vec<[u8; 4]>>>);

/// The colour of a road's surface.
const ROAD: [u8; 3] = [226, 203, 150];
