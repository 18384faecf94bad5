//! Leaves out steps that only reorder another way across even ground.
//!
//! Each grid's directions are of two kinds. After a *plain* one only the same is tried. After a
//! *slanting* one, so are the plain ones on either side. Any other step is beaten by a shorter way
//! from the tile before, or ties with one whose last step is plain, and a plain step is never left
//! out for a tie. So every tile still gets its earliest time, and most are queued only once.

use crate::rules::Layout;

/// For each direction of arrival, a bit for each direction to try next.
pub(super) fn onward(layout: Layout) -> [u8; 8] {
    let slanting: &[(usize, [usize; 2])] = match layout {
        Layout::Square8 => &[(4, [0, 2]), (5, [1, 3]), (6, [1, 2]), (7, [0, 3])],
        Layout::Square4 => &[(2, [0, 1]), (3, [0, 1])],
        Layout::Hex(_) => &[(1, [3, 4]), (2, [0, 4]), (5, [0, 3])],
    };
    let mut onward = std::array::from_fn(|direction| 1 << direction);
    for &(direction, [left, right]) in slanting {
        onward[direction] |= 1 << left | 1 << right;
    }
    onward
}

pub(super) fn every_way(layout: Layout) -> u8 {
    layout.directions().map(|direction| 1 << direction.0).sum()
}
