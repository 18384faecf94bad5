//! Finds room for pictures in one texture.

use std::cmp::Reverse;

use bevy::prelude::*;

const LARGEST: u32 = 4096;
/// Of the picture of a tile type, in pixels.
pub(super) const SIDE: u32 = 192;
/// Each picture's border is repeated this far, so that mipmaps do not bleed from its neighbours.
pub(super) const GUTTER: u32 = 8;

/// In rows, the tallest first. Whatever finds no room is left out.
pub(super) fn pack(sizes: &[UVec2]) -> (UVec2, Vec<Option<UVec2>>) {
    let room = |index: usize| (sizes[index] + 2 * GUTTER).map(|side| side.next_multiple_of(GUTTER));
    let mut order: Vec<_> =
        (0..sizes.len()).filter(|&index| sizes[index].min_element() > 0).collect();
    order.sort_by_key(|&index| Reverse(room(index).y));
    let area: u64 = order.iter().map(|&index| u64::from(room(index).element_product())).sum();
    let width = order
        .iter()
        .map(|&index| room(index).x)
        .fold(area.isqrt() as u32, u32::max)
        .next_power_of_two()
        .min(LARGEST);
    let mut places = vec![None; sizes.len()];
    let mut next = UVec2::ZERO;
    let mut bottom = 0;
    for index in order {
        let at = if next.x + room(index).x > width { UVec2::new(0, bottom) } else { next };
        if at.y + room(index).y <= LARGEST {
            (places[index], next) = (Some(at + GUTTER), at.with_x(at.x + room(index).x));
            bottom = bottom.max(at.y + room(index).y);
        }
    }
    (UVec2::new(width, bottom), places)
}

/// Whether these fit beside the pictures of so many tile types.
pub(super) fn has_room(sizes: impl Iterator<Item = UVec2>, tile_types: usize) -> bool {
    let sizes: Vec<_> =
        sizes.chain(std::iter::repeat_n(UVec2::splat(SIDE), tile_types + 1)).collect();
    pack(&sizes)
        .1
        .iter()
        .zip(&sizes)
        .all(|(place, size)| place.is_some() || size.min_element() == 0)
}
