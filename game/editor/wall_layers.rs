//! Ticking which layers of a Tiled map are walls, where their names do not say.

use marchland::{DrawAs, Game, Tile};

use super::new_map::plain_ground;

const MOST_LISTED: usize = 40;

/// Each tile layer's index and name, the topmost first, and whether all of its tiles are shut.
pub(super) fn listed(game: &Game) -> impl Iterator<Item = (usize, &str, bool)> {
    let layers = game.map().artwork().into_iter().flat_map(|art| art.layers().iter().enumerate());
    let painted = layers.rev().filter(|(_, layer)| !layer.1.is_empty()).take(MOST_LISTED);
    painted.map(|(index, (name, tiles))| (index, name.as_str(), is_wall(game, tiles)))
}

/// Painting spares the tile of a unit, so that one may be open.
pub(super) fn is_wall(game: &Game, tiles: &[Tile]) -> bool {
    let is_shut = |tile| game.map().tile_type(tile).is_none_or(|ground| ground.cost().is_none());
    tiles.iter().all(|&tile| is_shut(tile) || !game.units_at(tile).is_empty())
}

/// The tiles to paint, and with what, to tick or untick a layer, or with none the empty cells.
pub(super) fn toggling(game: &Game, layer: Option<usize>) -> Option<(Vec<Tile>, usize)> {
    let map = game.map();
    let art = map.artwork()?;
    let tiles = match layer {
        Some(index) => &art.layers().get(index)?.1,
        None => art.empty_cells(),
    };
    let tiles: Vec<_> = tiles.iter().copied().filter(|&it| map.grid().contains(it)).collect();
    if is_wall(game, &tiles) {
        return Some((tiles, plain_ground(map.terrain())));
    }
    let mut types = map.terrain().tile_types().iter();
    let wall = types.position(|it| it.cost().is_none() && it.draw_as() != DrawAs::Water)?;
    Some((tiles, wall))
}
