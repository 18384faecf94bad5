//! The gapless line that a stroke leaves: from tile to tile, or from corner to corner.

use bevy::prelude::*;

use crate::{Tile, plugins::Plane};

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
    plane: Plane,
    pub along: Along,
    pointer: Vec2,
    /// The last point that is laid down, and those that may yet be taken back.
    points: Vec<Vec2>,
}

fn nearest(points: impl IntoIterator<Item = Vec2>, to: Vec2) -> Vec2 {
    points.into_iter().min_by(|a, b| a.distance(to).total_cmp(&b.distance(to))).unwrap_or(to)
}

/// The sides of the tile at a point, and of those round it.
pub(super) fn sides_round(
    plane: Plane,
    point: Vec2,
    radius: i32,
) -> impl Iterator<Item = [Vec2; 2]> {
    let middle = plane.to_tile(point);
    let span = -radius..=radius;
    let tiles = span
        .clone()
        .flat_map(move |y| span.clone().map(move |x| Tile::new(middle.x + x, middle.y + y)));
    tiles.flat_map(move |tile| {
        plane
            .layout
            .sides()
            .map(move |side| plane.side_ends(side).map(|end| plane.to_world(tile) + end))
    })
}

impl Trail {
    pub fn new(plane: Plane, along: Along, point: Vec2) -> Self {
        let mut trail = Self { plane, along, pointer: plane.to_upright(point), points: Vec::new() };
        trail.points.push(trail.snapped(trail.pointer));
        trail
    }

    fn snapped(&self, point: Vec2) -> Vec2 {
        let plane = self.plane.upright();
        match self.along {
            Along::Corners => nearest(sides_round(plane, point, 0).flatten(), point),
            _ => plane.to_world(plane.to_tile(point)),
        }
    }

    fn neighbours(&self, point: Vec2) -> Vec<Vec2> {
        let plane = self.plane.upright();
        let layout = self.plane.layout;
        match self.along {
            Along::Tiles => layout.sides().map(|way| point + plane.stride(way)).collect(),
            Along::Road => layout.directions().map(|way| point + plane.stride(way)).collect(),
            Along::Corners => sides_round(plane, point, 1)
                .filter(|side| side[0].distance(point) < SAME)
                .map(|side| side[1])
                .collect(),
        }
    }

    /// Goes on to the pointer. A `straight` line is drawn afresh from the last point that is laid down.
    pub fn follow(&mut self, pointer: Vec2, straight: bool) {
        let pointer = self.plane.to_upright(pointer);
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
            let is_thinned = self.along == Along::Road && self.plane.layout.is_hex();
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
            .map(|step: &[Vec2; 2]| step.map(|point| self.plane.slanted(point)))
    }

    /// Lays down all the steps but the last few.
    pub fn lay_down(&mut self, but: usize) -> Vec<[Vec2; 2]> {
        let steps: Vec<_> =
            self.pending().take((self.points.len() - 1).saturating_sub(but)).collect();
        self.points.drain(..steps.len());
        steps
    }
}
