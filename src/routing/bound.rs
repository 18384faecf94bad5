//! Lower bounds on the time between two tiles.
//!
//! `trace` relies on each bound being one of two kinds: *consistent* (no step takes less time
//! than the bound falls along it) or *strict* (always less than the truth, short of the goal).

use super::{ground::Ground, landmarks::Landmarks, search::Guide};
use crate::rules::{Grid, Points, Shortfall, Tile};

/// Where a search may end: any free tile within `radius` steps of `target`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    pub target: Tile,
    pub radius: u32,
}

impl Goal {
    pub fn tile(target: Tile) -> Self {
        Self { target, radius: 0 }
    }
}

/// The better of the bound from distance and the bound from landmarks.
pub(super) struct Bound<'a> {
    pub goal: Goal,
    grid: Grid,
    per_step: u64,
    /// What a diagonal adds to a straight step.
    per_diagonal: u64,
    /// Steps that may come nearly free, at the end of a turn.
    free_steps: u32,
    landmarks: Option<(&'a Landmarks, &'a [u32])>,
}

impl<'a> Bound<'a> {
    pub fn new(ground: &Ground, landmarks: Option<&'a Landmarks>, goal: Goal) -> Self {
        let (prices, speed) = (&ground.prices, ground.pace.speed);
        let (grid, cheapest) = (*ground.map.grid(), prices.cheapest_tile);
        let (per_step, per_diagonal, free_steps) = if ground.pace.shortfall == Shortfall::Enter {
            // A turn holds only so many steps, however little its last one is paid.
            let per_step = speed.0 / speed.0.div_ceil(cheapest.0);
            let always_paid =
                speed <= cheapest || prices.measure.common_measure(speed).0 >= per_step;
            (per_step, 0, u32::from(!always_paid))
        } else {
            let diagonal = ground.rules.diagonal_cost(cheapest);
            (cheapest.0, if goal.radius == 0 { diagonal.0 - cheapest.0 } else { 0 }, 0)
        };
        let landmarks = landmarks.filter(|_| goal.radius == 0);
        let landmarks = landmarks.map(|table| (table, table.row(grid.index(goal.target))));
        Self { goal, grid, per_step, per_diagonal, free_steps, landmarks }
    }

    #[inline(always)]
    fn by_distance(&self, from: Tile, to: Tile, radius: u32) -> u64 {
        let (steps, diagonals) = self.grid.span(from, to);
        u64::from(steps.saturating_sub(radius + self.free_steps)) * self.per_step
            + u64::from(diagonals) * self.per_diagonal
    }

    /// The least time between any two tiles of the goal's region.
    #[inline(always)]
    pub fn between(&self, from: Tile, to: Tile) -> Points {
        let by_landmarks = match self.landmarks {
            Some((table, _)) => {
                table.bound(table.row(self.grid.index(from)), table.row(self.grid.index(to)))
            }
            None => 0,
        };
        Points(self.by_distance(from, to, 0).max(by_landmarks))
    }
}

impl Guide for Bound<'_> {
    #[inline(always)]
    fn remaining(&self, tile: Tile, index: usize) -> u64 {
        let by_distance = self.by_distance(tile, self.goal.target, self.goal.radius);
        match self.landmarks {
            Some((table, goal)) => by_distance.max(table.bound(table.row(index), goal)),
            None => by_distance,
        }
    }

    #[inline(always)]
    fn is_goal(&self, tile: Tile) -> bool {
        match self.goal {
            Goal { target, radius: 0 } => tile == target,
            Goal { target, radius } => self.grid.distance(tile, target) <= radius,
        }
    }
}
