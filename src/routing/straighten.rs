//! Where diagonals are free, irons out a swerve that gains nothing.

use super::{
    ground::Ground,
    traffic::{Start, Traffic},
};
use crate::rules::{Diagonal, Layout, Tile};

impl Ground<'_> {
    /// Replaces each "out, along, back in" with the straight run that it bypasses, if that is
    /// no slower.
    pub(super) fn straighten(&self, start: &Start, traffic: &impl Traffic, way: &mut [Tile]) {
        let grid = self.map.grid();
        if grid.layout() != Layout::Square8 || self.rules.diagonal != Diagonal::One {
            return;
        }
        let mut times = self.timetable(start, traffic, way).times;
        // The diagonals of the route so far that a later one might cancel.
        let mut swerves: Vec<usize> = Vec::new();
        for back_in in 0..times.len() {
            let before = |i: usize| i.checked_sub(1).map_or(start.at, |i| way[i]);
            let heading = |i: usize| grid.offset(before(i), way[i]);
            let (dx, dy) = heading(back_in);
            if dx == 0 || dy == 0 {
                continue;
            }
            swerves.push(back_in);
            let &[.., out, _] = swerves.as_slice() else { continue };
            let along = ((heading(out).0 + dx) / 2, (heading(out).1 + dy) / 2);
            let from = before(out);
            if (along.0 == 0) == (along.1 == 0)
                || (out + 1..back_in).any(|i| heading(i) != along)
                || !traffic.is_free(from)
            {
                continue;
            }
            let on_run =
                |n| grid.wrapped(Tile::new(from.x + along.0 / 2 * n, from.y + along.1 / 2 * n));
            let run: Vec<_> = (1..=(back_in - out + 1) as i32).filter_map(on_run).collect();
            let leaving = match out {
                0 => *start,
                _ => Start { at: from, time: times[out - 1], carried: None },
            };
            let run_times = self.timetable(&leaving, traffic, &run).times;
            // A link can look like a swerve.
            if run.last() == Some(&way[back_in])
                && run_times.get(back_in - out) == Some(&times[back_in])
            {
                way[out..=back_in].copy_from_slice(&run);
                times[out..=back_in].copy_from_slice(&run_times);
                swerves.truncate(swerves.len() - 2);
            }
        }
    }
}
