//! Marchland's movement in a Bevy game.
//!
//! [`MovementPlugin`] is the rules, and needs no window, camera or assets. The other plugins each
//! add one part of a game's look and feel on top of it, and may be taken or left.
//!
//! | plugin | what it does | what it needs |
//! | --- | --- | --- |
//! | [`MovementPlugin`] | [`Request`]s in, [`Report`]s out | a [`Board`] |
//! | [`SlidePlugin`] | slides each [`Piece`]'s `Transform` | time |
//! | [`PathGizmosPlugin`] | draws routes and turn numbers | an unrotated `Camera2d` |
//! | [`BoardTilemapPlugin`] | draws the map | the same, and a renderer |
//! | [`ClickToOrderPlugin`] | selects and orders by mouse or touch | the same camera |
//!
//! ```
//! use bevy::prelude::*;
//! use marchland::{Game, Layout, Map, Rules, Terrain, Tile, Unit, Wrap, plugins::*};
//!
//! let map = Map::from_rows(Terrain::shipped(), Layout::Square8, Wrap::Off, &["....."])?;
//! let mut app = App::new();
//! app.add_plugins(MovementPlugin).insert_resource(Board::new(Game::new(map, Rules::default())));
//!
//! let scout = app.world_mut().spawn(Piece::new(Unit::new("Scout", (0, 0)))).id();
//! app.world_mut().write_message(Request::Go(scout, Tile::new(4, 0)));
//! app.world_mut().write_message(Request::NextTurn);
//! app.update();
//! assert_eq!(app.world().get::<Piece>(scout).unwrap().at(), Tile::new(2, 0));
//! # Ok::<(), marchland::Refusal>(())
//! ```

mod background;
mod board;
mod click_to_order;
mod geometry;
mod movement;
mod path_gizmos;
mod pointer;
mod preparation;
mod route_markers;
pub(crate) mod screen;
mod selection;
mod shown_routes;
mod slide;
mod tile_types;
mod tilemap;

pub use board::Board;
pub use click_to_order::ClickToOrderPlugin;
pub use movement::{MovementPlugin, MovementSystems, Piece, Refused, Report, Request};
pub use path_gizmos::PathGizmosPlugin;
pub use selection::Selected;
pub use slide::{Slide, SlidePlugin};
pub use tile_types::TileTypes;
pub use tilemap::BoardTilemapPlugin;

#[cfg(test)]
pub(crate) use tilemap::tile_art_plugin;
pub(crate) use {
    background::Background,
    click_to_order::{AddsWaypoint, HoveredTile, LeftButtonTaken},
    geometry::{TILE, place_in_stack},
    pointer::{BoardClicks, BoardDrag, BoardPicker, Cursor, DRAG_THRESHOLD, Modifiers},
    preparation::Preparation,
    route_markers::Markers,
    selection::Group,
    shown_routes::ShownRoutes,
    slide::Gliding,
    tilemap::{Overview, Shading, TileArt, thumbnail},
};
