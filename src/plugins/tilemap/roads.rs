//! Which neighbours a road is drawn to.

use crate::{
    Map, Tile,
    rules::{Direction, DrawAs},
};

pub(super) fn look(map: &Map, tile: Tile) -> DrawAs {
    map.terrain().tile_type(map.id_at(tile)).draw_as
}

fn is_paved(map: &Map, tile: Tile) -> bool {
    matches!(look(map, tile), DrawAs::Road | DrawAs::Town)
}

/// Whether a step leads from a road to a road or town, or back.
fn is_road(map: &Map, from: Tile, to: Tile) -> bool {
    [from, to].iter().all(|&tile| is_paved(map, tile))
        && [from, to].iter().any(|&tile| look(map, tile) == DrawAs::Road)
}

/// Whether a road that leaves this way crosses an edge that it bridges.
pub(super) fn is_bridged(map: &Map, tile: Tile, direction: Direction) -> bool {
    let Some(to) = map.grid().neighbour(tile, direction) else { return false };
    let is_spanned = |a, b| map.edge_type(a, b).is_some_and(|edge| edge.bridged);
    if !map.grid().layout().is_diagonal(direction) {
        return is_spanned(tile, to);
    }
    let corners = [Tile::new(tile.x, to.y), Tile::new(to.x, tile.y)];
    corners.into_iter().all(|corner| is_spanned(tile, corner) || is_spanned(corner, to))
}

/// Where a road across this side would lead, if it is not walled off.
fn leads(map: &Map, tile: Tile, side: Direction) -> Option<Tile> {
    let to = map.grid().neighbour(tile, side).filter(|&to| is_road(map, tile, to))?;
    map.edge_type(tile, to).is_none_or(|edge| edge.cost.is_some() || edge.bridged).then_some(to)
}

/// Whether a road leaves this way: to a road or town, unless two other stretches already lead there.
pub(super) fn joins(map: &Map, tile: Tile, direction: Direction) -> bool {
    let grid = map.grid();
    let layout = map.grid().layout();
    let Some(to) = leads(map, tile, direction) else { return false };
    if layout.is_diagonal(direction) {
        return ![Tile::new(tile.x, to.y), Tile::new(to.x, tile.y)]
            .iter()
            .any(|&it| is_paved(map, it));
    }
    // Of the three stretches of a triangle, the one that is least part of a straight road gives way.
    let worth = |from, side: Direction| {
        let to = leads(map, from, side)?;
        let runs_on =
            [leads(map, from, side.opposite()), leads(map, to, side)].iter().flatten().count();
        Some((is_bridged(map, from, side), runs_on, side.0 / 2))
    };
    let is_bypassed = |side| {
        let Some(via) = leads(map, tile, side).filter(|&via| via != to) else { return false };
        let onward = grid.direction(via, to).and_then(|onward| worth(via, onward));
        worth(tile, side).min(onward) > worth(tile, direction)
    };
    !(layout.is_hex() && layout.sides().any(is_bypassed))
}
