//! Small facts about the board that several parts of the screen need.

use bevy::prelude::*;
use marchland::{Game, Grid, Map, Points, Tile, Unit, UnitId, Wrap, plugins::Board};

pub(crate) const TILE: f32 = Board::TILE_SIZE;

/// A tile's place in a list that is in the order of [`Grid::tiles`].
pub(crate) fn tile_index(grid: &Grid, tile: Tile) -> usize {
    (tile.y * grid.width() + tile.x) as usize
}

/// The place of a tile's type among the terrain's.
pub(crate) fn type_index(map: &Map, tile: Tile) -> Option<usize> {
    let symbol = map.tile_type(tile)?.symbol();
    map.terrain().tile_types().iter().position(|it| it.symbol() == symbol)
}

/// Whether x and y wrap.
pub(crate) fn wrapped_axes(wrap: Wrap) -> [bool; 2] {
    [Wrap::EastWest, Wrap::NorthSouth].map(|axis| wrap == axis || wrap == Wrap::Both)
}

/// From one centre to another, the short way.
pub(crate) fn stride(board: &Board, from: Tile, to: Tile) -> Vec2 {
    let start = board.tile_to_world(from);
    board.nearest_copy(board.tile_to_world(to), start) - start
}

/// What a unit pays for the ground of a tile, if it can enter it.
pub(crate) fn entry_cost(game: &Game, id: UnitId, tile: Tile) -> Option<Points> {
    let ground = game.map().tile_type(tile)?.name();
    let cost = game.map().terrain().cost(game.unit(id)?.movement(), ground).ok()??;
    Some(cost + game.extra_cost(id, tile)?)
}

/// The rivals that the viewer has lost sight of.
pub(crate) fn remembered_rivals(board: &Board) -> Vec<(UnitId, &Unit)> {
    board.viewer().and_then(|team| board.remembered_units(team).ok()).unwrap_or_default()
}

/// A unit as the player sees it, or else as they last saw it.
pub(crate) fn seen_or_remembered(board: &Board, id: UnitId) -> Option<&Unit> {
    let remembered = || remembered_rivals(board).into_iter().find(|it| it.0 == id).map(|it| it.1);
    board.unit(id).or_else(remembered)
}

/// Whether the game is over, and won by a team that the computer does not play.
pub(crate) fn is_won_by_a_person(game: &Game) -> bool {
    game.winner().is_some_and(|team| !game.is_computer_team(team))
}
