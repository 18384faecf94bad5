//! Lower bounds on the time between two tiles.
//!
//! `trace` relies on each bound being one of two kinds: *consistent* (no step takes less time
//! than the bound falls along it) or *strict* (always less than the truth, short of the goal).

use super::{ground::Ground, landmarks::Landmarks, search::Guide};
use crate::rules::{Clock, Grid, Links, Points, Shortfall, Tile};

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
    landmarks: Option<(&'a Landmarks, &'a [u16])>,
    /// If there are any, with the least time from the last that is taken to the goal.
    links: Option<(&'a Links, u64)>,
}

impl<'a> Bound<'a> {
    pub fn new(
        ground: &Ground<'a>,
        landmarks: Option<&'a Landmarks>,
        goal: Goal,
        leaving: Clock,
    ) -> Self {
        let prices = &ground.prices;
        let speed = ground.pace.speed;
        let grid = *ground.map.grid();
        let cheapest = prices.cheapest_tile;
        let enters = ground.pace.shortfall == Shortfall::Enter;
        let (per_step, per_diagonal, free_steps) = if enters || prices.has_turn_rule {
            // A turn holds only so many steps, however little its last one is paid.
            let per_step = speed.0 / speed.0.div_ceil(cheapest.0);
            let grain = ground.measure().common_measure(speed).common_measure(Points(leaving.0));
            let one_a_turn = enters
                && leaving.0.is_multiple_of(speed.0)
                && speed <= cheapest
                && ground.map.link_table().is_empty();
            let always_paid = one_a_turn || grain.0 >= per_step;
            (per_step, 0, u32::from(!always_paid))
        } else {
            // A rule gives a diagonal the price of a straight step.
            let diagonal =
                if prices.has_rule { cheapest } else { ground.rules.diagonal_cost(cheapest) };
            (cheapest.0, if goal.radius == 0 { diagonal.0 - cheapest.0 } else { 0 }, 0)
        };
        // The step onto a carrier may be cheaper than any that the tables know.
        let boards = ground.extras.boards.is_some();
        let free_steps = free_steps + u32::from(boards);
        let per_diagonal = if boards { 0 } else { per_diagonal };
        let landmarks = if goal.radius == 0 { landmarks } else { None };
        let landmarks = landmarks.map(|table| (table, table.row(grid.index(goal.target))));
        let links = ground.map.link_table();
        let after_link = links.steps_from_exit(&grid, goal.target).map(|steps| {
            (links, u64::from(steps.saturating_sub(goal.radius + free_steps)) * per_step)
        });
        Self { goal, grid, per_step, per_diagonal, free_steps, landmarks, links: after_link }
    }

    #[inline(never)]
    fn by_link(&self, from: Tile, (links, after): (&Links, u64)) -> u64 {
        let steps = links.steps_to_entrance(&self.grid, from).saturating_sub(self.free_steps);
        u64::from(steps) * self.per_step + after
    }

    #[inline(always)]
    fn by_distance(&self, from: Tile, to: Tile, radius: u32) -> u64 {
        let (steps, diagonals) = self.grid.span(from, to);
        u64::from(steps.saturating_sub(radius + self.free_steps)) * self.per_step
            + u64::from(diagonals) * self.per_diagonal
    }

    /// The least time between any two tiles of the goal's region, on a map without links.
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
    const BUCKETS: u64 = 16;

    #[inline(always)]
    fn remaining(&self, tile: Tile, index: usize) -> u64 {
        let mut by_distance = self.by_distance(tile, self.goal.target, self.goal.radius);
        if let Some(links) = self.links {
            by_distance = by_distance.min(self.by_link(tile, links));
        }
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
