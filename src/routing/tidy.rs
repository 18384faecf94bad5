//! Takes the loops and swerves out of a fastest way, where they gain nothing.

use super::{
    ground::Ground,
    traffic::{Start, Traffic},
};
use crate::rules::{Diagonal, Layout, Tile};

/// A loop is one that a single step could replace. None that is longer has been seen.
const LONGEST_LOOP: usize = 12;

impl Ground<'_> {
    pub(super) fn tidy(&self, start: &Start, traffic: &impl Traffic, way: &mut Vec<Tile>) {
        self.cut_loops(start, traffic, way);
        self.straighten(start, traffic, way);
    }

    /// Replaces each run of steps that ends beside its start with that one step, if it is no slower.
    fn cut_loops(&self, start: &Start, traffic: &impl Traffic, way: &mut Vec<Tile>) {
        let grid = self.map.grid();
        let longest =
            LONGEST_LOOP.min((self.longest_step() / self.prices.cheapest_tile.0) as usize);
        let mut times = None;
        let mut first = 0;
        while first < way.len() {
            let from = first.checked_sub(1).map_or(start.at, |index| way[index]);
            let mut last = first + 1;
            while last < way.len().min(first + longest) {
                let distance = grid.span(from, way[last]).0 as usize;
                if distance == 1 && traffic.is_free(from) {
                    let times =
                        times.get_or_insert_with(|| self.timetable(start, traffic, way).times);
                    if times.len() < way.len() {
                        return;
                    }
                    let leaving = match first {
                        0 => *start,
                        _ => Start { time: times[first - 1], ..Start::fresh(from) },
                    };
                    if self.timetable(&leaving, traffic, &[way[last]]).arrival == Some(times[last])
                    {
                        way.drain(first..last);
                        times.drain(first..last);
                        last = first;
                    }
                }
                last += distance.saturating_sub(1).max(1);
            }
            first += 1;
        }
    }

    /// Where diagonals are free, replaces each "out, along, back in" with the straight run that it
    /// bypasses, if that is no slower.
    fn straighten(&self, start: &Start, traffic: &impl Traffic, way: &mut [Tile]) {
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
