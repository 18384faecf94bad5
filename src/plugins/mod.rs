//! Marchland's movement in a Bevy game.
//!
//! [`MovementPlugin`] is the rules, and needs no window, camera or assets. The other plugins each
//! add one part of a game's look and feel on top of it, and may be taken or left.
//!
//! | plugin | what it does | what it needs |
//! | --- | --- | --- |
//! | [`MovementPlugin`] | [`Request`]s in, [`Report`]s out | a [`Board`] |
//! | [`SlidePlugin`] | slides each [`Piece`]'s `Transform` | time |
//! | [`PathGizmosPlugin`] | draws routes and turn numbers | the feature `plugins`, and an unrotated `Camera2d` |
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
mod geometry;
mod messages;
mod movement;
mod preparation;
mod requests;
mod screen;
mod sliding;
mod tile_types;

pub use background::BoardQuestion;
pub use board::Board;
pub use geometry::place_in_stack;
pub use messages::{MovementSystems, Refused, Report, Request};
pub use movement::{MovementPlugin, Piece};
pub use preparation::Preparation;
pub use requests::RequestQueue;
pub use screen::BoardSystems;
pub use sliding::{Gliding, Slide, SlideFinished, SlidePlugin, SlideSpeed};
pub use tile_types::TileTypes;

#[cfg(feature = "plugins")]
mod clicks;
#[cfg(feature = "plugins")]
mod paths;
#[cfg(feature = "plugins")]
mod tilemap;

#[cfg(feature = "plugins")]
pub use {
    clicks::{
        BoardCursor, BoardDrag, BoardPicker, ClickMode, ClickOrders, ClickRule, ClickSettings,
        ClickSystems, ClickToOrderPlugin, HoveredTile, Inspected, Selected, SelectedGroup,
        TileClick,
    },
    paths::{PathGizmosPlugin, PathStyle, RouteMarkers, TilePath},
    screen::{BoardCamera, BoardLayer, BoardView, Stamp, Stamps, TileShade, load_picture},
    tilemap::{
        BoardTilemapPlugin, FogOnScreen, MapOverview, TileArt, TileImages, TileWash, thumbnail,
    },
};
