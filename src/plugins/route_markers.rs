//! The numbered discs where a route's turns end, and the ring at its destination.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    Board, TILE,
    screen::{CameraView, INK, Layer, Stamp, Stamps},
};
use crate::{Outcome, Route, Tile};

pub(super) const TROUBLE: Color = Color::srgb(1.0, 0.36, 0.28);
/// The room that a line leaves round a unit, since gizmos draw over every sprite.
pub(super) const UNIT_RADIUS: f32 = TILE * 0.42;

pub(super) fn marker_radius(view: &CameraView) -> f32 {
    (TILE * 0.2).clamp(8.0 * view.pixel, 18.0 * view.pixel)
}

/// Skips the tiles that are `marked` already, and adds its own.
pub(super) fn draw(
    board: &Board,
    view: &CameraView,
    stamps: &mut Stamps,
    route: &Route,
    color: Color,
    marked: &mut HashSet<Tile>,
) {
    let radius = marker_radius(view);
    let mut last = board.tile_to_world(route.start());
    let end = board.tile_to_world(route.destination());
    let mut marks = vec![(route.destination(), true, route.turns().map(|turns| turns.to_string()))];
    // From afar, only as many turns are marked as there is room for.
    let ends: Vec<_> = route.turn_ends().filter(|step| step.at != route.destination()).collect();
    for stay in ends.chunk_by(|a, b| a.at == b.at) {
        let at = board.tile_to_world(stay[0].at);
        let has_room = at.distance(last) > radius * 8.0 && at.distance(end) > radius * 3.0;
        if view.is_near() || has_room {
            // A unit that waits for friends ends several turns on one tile.
            let [first, final_turn] =
                [stay[0], stay[stay.len() - 1]].map(|step| step.turn.unwrap_or(0));
            let text =
                if stay.len() == 1 { first.to_string() } else { format!("{first}–{final_turn}") };
            marks.push((stay[0].at, false, Some(text)));
            last = at;
        }
    }
    marks.extend(route.waypoints().iter().map(|&tile| (tile, false, Some("◆".into()))));
    // A tile with several things to say says them all, in order.
    marks.rotate_left(1);
    marks.sort_by_key(|mark| mark.0);
    marks.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 |= later.1;
            let texts = first.2.take().zip(later.2.take());
            first.2 = texts.map(|(a, b)| if b == "◆" { b + &a } else { format!("{a},{b}") });
        }
        is_same
    });

    // From afar, a marker next to the unit would hide it.
    let (grid, clearance) = (*board.map().grid(), if view.is_near() { 0.0 } else { 1.6 * radius });
    marks.retain(|mark| grid.stride(route.start(), mark.0).length() >= clearance);
    for (tile, is_destination, text) in marks.into_iter().filter(|mark| marked.insert(mark.0)) {
        // A marker stands aside for a unit or a flag.
        let occupied = (board.has_flag(tile) || !board.units_at(tile).is_empty()) && view.is_near();
        let at = board.tile_to_world(tile)
            + if occupied { Vec2::new(0.3, -0.3) * TILE } else { Vec2::ZERO };
        let (fill, text) = match (text, route.outcome()) {
            (Some(text), _) => (color, text),
            (None, Outcome::Blocked) => (TROUBLE, "!".into()),
            (None, _) => (TROUBLE, "✕".into()),
        };
        let disc = |size: f32, color| Stamp::new(Layer::Marker, at, 2.0 * size, color);
        if is_destination {
            let (centre, size) = (
                board.tile_to_world(tile),
                if occupied { 2.0 * UNIT_RADIUS } else { radius * 3.5 },
            );
            stamps.ring(Stamp::new(Layer::Path, centre, size * 1.06, INK.with_alpha(0.5)));
            stamps.ring(Stamp::new(Layer::Path, centre, size, fill));
        }
        stamps.disc(disc(radius + 1.5 * view.pixel, INK));
        stamps.disc(disc(radius, fill));
        let size = radius
            * match text.chars().count() {
                1 => 1.35,
                2 => 1.15,
                letters => 2.6 / letters as f32,
            };
        stamps.label(Stamp::new(Layer::Marker, at, size, INK), text);
    }
}
