//! What can be seen from a tile. On the ground and with the same range, each of two tiles sees the other or neither does.
//!
//! The field-of-view crates know squares or hexes but not both, and no seams.

use super::{Layout, Map, MovementId, Tile};

pub(crate) const FARTHEST_SIGHT: u32 = 20;
/// Points on a line are counted in this many parts of a tile for each of its steps.
const FINE: i32 = 64;

/// A tile, its neighbours, and the far ends of its links.
pub(crate) fn next_to(map: &Map, tile: Tile) -> impl Iterator<Item = Tile> {
    let links = map.link_table();
    map.grid().neighbours(tile).chain([tile]).chain(links.exits(tile)).chain(links.entrances(tile))
}

/// The tiles [`next_to`] `eye`, and those within `range` steps with nothing that blocks sight in
/// between, as nothing does for a unit above the ground. Some may come twice.
pub(crate) fn seen_from(
    map: &Map,
    movement: MovementId,
    eye: Tile,
    range: u32,
) -> impl Iterator<Item = Tile> {
    let grid = map.grid();
    let layout = map.grid().layout();
    let reach = range as i32;
    let sees_over_all = map.terrain().is_above_ground(movement);
    let is_clear = move |place| {
        grid.wrapped(place).is_some_and(|it| !map.terrain().tile_type(map.id_at(it)).blocks_sight)
    };
    let block = (-reach..=reach)
        .flat_map(move |dy| (-reach..=reach).map(move |dx| Tile::new(eye.x + dx, eye.y + dy)));
    let in_view = block.filter_map(move |place| {
        let from = layout.centre(eye);
        let to = layout.centre(place);
        let steps = layout.span(from.0.abs_diff(to.0), from.1.abs_diff(to.1)).0;
        // A line that runs between two tiles may pass on either hand.
        let is_open = |hand| between(layout, eye, place, hand).all(is_clear);
        let tile = grid.wrapped(place)?;
        (steps <= range && (sees_over_all || is_open(1) || is_open(-1))).then_some(tile)
    });
    in_view.chain(next_to(map, eye))
}

/// The tiles on the line between two centres of the endless plane, moved a hair to one `hand`.
fn between(layout: Layout, from: Tile, to: Tile, hand: i32) -> impl Iterator<Item = Tile> {
    let [a, b] = [from, to].map(|tile| to_axes(layout, tile));
    let is_hex = layout.is_hex();
    let change = [b[0] - a[0], b[1] - a[1], if is_hex { a[0] + a[1] - b[0] - b[1] } else { 0 }];
    let steps = change.into_iter().map(i32::abs).max().unwrap_or(0);
    (1..steps).map(move |step| {
        let whole = FINE * steps;
        let exact = [0, 1, 2].map(|axis| FINE * step * change[axis] + hand * [1, 2, -3][axis]);
        let mut nearest = exact.map(|part| (part + whole / 2).div_euclid(whole));
        if is_hex {
            // A hex's three coordinates add up to nothing, so the one rounded most gives way.
            let worst = (0..3).max_by_key(|&axis| (nearest[axis] * whole - exact[axis]).abs());
            nearest[worst.unwrap_or(0)] -= nearest.iter().sum::<i32>();
        }
        from_axes(layout, [a[0] + nearest[0], a[1] + nearest[1]])
    })
}

/// Coordinates in which a straight line of tiles is straight: for hexes, the axial ones.
fn to_axes(layout: Layout, tile: Tile) -> [i32; 2] {
    let skew = |across: i32| (across - layout.shift(tile) as i32 + 1).div_euclid(2);
    match layout.staggered() {
        [true, _] => [tile.x - skew(tile.y), tile.y],
        [_, true] => [tile.x, tile.y - skew(tile.x)],
        _ => [tile.x, tile.y],
    }
}

fn from_axes(layout: Layout, [x, y]: [i32; 2]) -> Tile {
    // The skew depends only on the coordinate that it leaves alone.
    let [skewed_x, skewed_y] = to_axes(layout, Tile::new(x, y));
    Tile::new(2 * x - skewed_x, 2 * y - skewed_y)
}
