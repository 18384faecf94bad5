//! The gapless line that a stroke leaves: from tile to tile, or from corner to corner.

use bevy::prelude::*;
use marchland::Layout;

use super::lattice::{Lattice, nearest};

/// Two points this near are the same corner or centre.
const SAME: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Along {
    Tiles,
    /// Tiles too, but with no more of them than it takes to join up.
    Road,
    Corners,
}

/// Its points are kept upright, where a step toward the pointer can always be found.
pub(super) struct Trail {
    lattice: Lattice,
    pub along: Along,
    pointer: Vec2,
    /// The last point that is laid down, and those that may yet be taken back.
    points: Vec<Vec2>,
}

impl Trail {
    pub fn new(lattice: Lattice, along: Along, point: Vec2) -> Self {
        let pointer = lattice.upright(point);
        let mut trail = Self { lattice, along, pointer, points: Vec::new() };
        trail.points.push(trail.snapped(pointer));
        trail
    }

    fn snapped(&self, point: Vec2) -> Vec2 {
        let centre = self.lattice.centre(point);
        match self.along {
            Along::Corners => nearest(self.lattice.sides_of(centre).flatten(), point),
            _ => centre,
        }
    }

    fn neighbours(&self, point: Vec2) -> Vec<Vec2> {
        let lattice = &self.lattice;
        let strides = || lattice.strides().chain(lattice.diagonals());
        match self.along {
            Along::Tiles => lattice.strides().map(|stride| point + stride).collect(),
            Along::Road => strides().map(|stride| point + stride).collect(),
            Along::Corners => {
                let centre = lattice.centre(point);
                let round = lattice.strides().map(|stride| centre + stride).chain([centre]);
                let sides = round.flat_map(|centre| lattice.sides_of(centre));
                let both_ways = sides.flat_map(|[a, b]| [[a, b], [b, a]]);
                both_ways
                    .filter(|side| side[0].distance(point) < SAME)
                    .map(|side| side[1])
                    .collect()
            }
        }
    }

    /// Goes on to the pointer. A `straight` line is drawn afresh from the last point that is laid down.
    pub fn follow(&mut self, pointer: Vec2, straight: bool) {
        let pointer = self.lattice.upright(pointer);
        let mut from = std::mem::replace(&mut self.pointer, pointer);
        let mut to = pointer;
        if straight {
            self.points.truncate(1);
            (from, to) = (self.points[0], self.snapped(pointer));
        }
        let aside = |point: &Vec2| (*point - from).perp_dot(to - from).abs();
        while let Some(&last) = self.points.last() {
            let mut onward = self.neighbours(last);
            onward.retain(|next| next.distance(to) + SAME < last.distance(to));
            let Some(next) = onward.into_iter().min_by(|a, b| aside(a).total_cmp(&aside(b))) else {
                return;
            };
            self.push(next);
        }
    }

    /// A step there and back leaves no spur, and a road on hexes no triangle.
    fn push(&mut self, next: Vec2) {
        if let [.., before, _] = self.points[..] {
            let is_before = |point: &Vec2| point.distance(before) < SAME;
            let is_thinned =
                self.along == Along::Road && matches!(self.lattice.layout, Layout::Hex(_));
            if is_before(&next) {
                self.points.pop();
                return;
            }
            if is_thinned && self.neighbours(next).iter().any(is_before) {
                self.points.pop();
            }
        }
        self.points.push(next);
    }

    /// The steps that are not laid down yet.
    pub fn pending(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.points
            .array_windows()
            .map(|step: &[Vec2; 2]| step.map(|point| self.lattice.slant * point))
    }

    /// Lays down all the steps but the last few.
    pub fn lay_down(&mut self, but: usize) -> Vec<[Vec2; 2]> {
        let steps: Vec<_> =
            self.pending().take((self.points.len() - 1).saturating_sub(but)).collect();
        self.points.drain(..steps.len());
        steps
    }
}
