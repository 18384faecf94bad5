//! The numbered discs where a route's turns end, and the ring at its destination.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::lines::{Detail, Line};
use crate::{
    Outcome, Route, Tile,
    plugins::{
        Board,
        geometry::TILE,
        screen::{BoardLayer, BoardView, INK, Stamp, Stamps},
    },
};

/// The room that a line leaves round a unit, since gizmos draw over every sprite.
pub(super) const UNIT_RADIUS: f32 = TILE * 0.42;

struct Marker {
    /// With none there is no disc.
    text: String,
    color: Color,
    has_ring: bool,
    radius: f32,
    /// From the tile's centre. A marker stands aside for a unit or a flag.
    offset: Vec2,
}

impl Marker {
    /// From its middle to the centre of its right end. It grows wider for a long text, which
    /// keeps its size.
    fn stretch(&self) -> Vec2 {
        Vec2::X * self.radius * 0.33 * self.text.chars().count().saturating_sub(2) as f32
    }
}

/// The numbered discs on the routes in this frame, from [`BoardSystems::Draw`](crate::plugins::BoardSystems::Draw) on.
#[derive(Resource, Default)]
pub struct RouteMarkers(BTreeMap<Tile, Marker>);

fn radius(view: &BoardView) -> f32 {
    (TILE * 0.2).clamp(8.0 * view.pixel, 18.0 * view.pixel)
}

/// What a route has to say on each tile, in order.
fn labels(board: &Board, view: &BoardView, route: &Route) -> BTreeMap<Tile, String> {
    let (mut labels, radius) = (BTreeMap::<_, Vec<_>>::new(), radius(view));
    let [mut last, end] = [route.start(), route.destination()].map(|it| board.tile_to_world(it));
    let ends: Vec<_> = route.turn_ends().filter(|step| step.at != route.destination()).collect();
    // A unit that waits for friends ends several turns on one tile. So does one that comes back.
    let moves_in = |turn| {
        route.steps().binary_search_by_key(&turn, |step| step.turn.unwrap_or(u64::MAX)).is_ok()
    };
    for stay in ends.chunk_by(|a, b| a.at == b.at && !b.turn.is_some_and(moves_in)) {
        let at = board.tile_to_world(stay[0].at);
        // From afar, only as many turns are marked as there is room for.
        if view.is_near() || at.distance(last) > radius * 8.0 && at.distance(end) > radius * 3.0 {
            let [first, until] = [stay[0], stay[stay.len() - 1]].map(|step| step.turn.unwrap_or(0));
            let last_number = number(route, until);
            let text =
                if first == until { last_number } else { format!("{first}–{last_number}") };
            labels.entry(stay[0].at).or_default().push(text);
            last = at;
        }
    }
    labels.entry(route.destination()).or_default().push(arrival(route));
    let mut labels: BTreeMap<_, _> =
        labels.into_iter().map(|(at, all)| (at, listed(&all))).collect();
    route.waypoints().iter().for_each(|&tile| labels.entry(tile).or_default().insert(0, '◆'));
    labels
}

fn listed(turns: &[String]) -> String {
    match turns {
        [first, _, _, .., last] => format!("{first}…{last}"),
        few => few.join(","),
    }
}

fn number(route: &Route, turn: u64) -> String {
    let first_guess = route.steps().get(route.known_steps()).and_then(|step| step.turn);
    format!("{turn}{}", if first_guess.is_some_and(|first| turn >= first) { "?" } else { "" })
}

fn arrival(route: &Route) -> String {
    match (route.turns(), route.outcome()) {
        (Some(turns), _) => number(route, turns),
        (None, Outcome::Blocked) => "!".into(),
        (None, _) => "✕".into(),
    }
}

impl RouteMarkers {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether a tile has a disc, so that a label of your own can give way to it.
    pub fn has(&self, tile: Tile) -> bool {
        self.0.get(&tile).is_some_and(|marker| !marker.text.is_empty())
    }

    /// Marks the turns and waypoints of a route.
    pub(super) fn add(
        &mut self,
        board: &Board,
        view: &BoardView,
        &Line { route, color, detail, .. }: &Line,
        trouble: Color,
        unnumbered: &[Tile],
    ) {
        let in_full = detail == Detail::EveryTurn;
        let radius = radius(view);
        let end = route.destination();
        let grid = board.map().grid();
        let labels = if detail == Detail::Arrival {
            [(end, arrival(route))].into()
        } else {
            labels(board, view, route)
        };
        for (tile, text) in labels {
            // From afar, a marker next to the unit would hide it.
            if !view.is_near() && grid.stride(route.start(), tile).length() < 1.6 * radius {
                continue;
            }
            let is_taken = board.has_flag(tile) || !board.units_at(tile).is_empty();
            self.0.entry(tile).or_insert(Marker {
                text: if unnumbered.contains(&tile) { String::new() } else { text },
                color: if tile == end && route.turns().is_none() { trouble } else { color },
                has_ring: tile == end && in_full,
                radius: if in_full { radius } else { (radius * 0.85).max(8.0 * view.pixel) },
                offset: Vec2::new(0.3, -0.3) * if is_taken && view.is_near() { TILE } else { 0.0 },
            });
        }
    }

    /// How far from a tile's centre a line may begin, to stay clear of what is drawn there.
    pub(super) fn clearance(
        &self,
        board: &Board,
        view: &BoardView,
        tile: Tile,
        heading: Vec2,
    ) -> f32 {
        let is_taken = !board.units_at(tile).is_empty() || board.has_flag(tile);
        let past_marker = self.0.get(&tile).map_or(0.0, |marker| {
            let past = |centre: Vec2| {
                let half_chord =
                    (marker.radius + 2.0 * view.pixel).powi(2) - centre.perp_dot(heading).powi(2);
                if half_chord > 0.0 { centre.dot(heading) + half_chord.sqrt() } else { 0.0 }
            };
            [-1.0, 0.0, 1.0]
                .map(|end| past(marker.offset + end * marker.stretch()))
                .into_iter()
                .fold(0.0, f32::max)
        });
        past_marker.max(if is_taken { UNIT_RADIUS } else { 0.0 })
    }

    /// Where the discs are that stand aside from their tiles' centres, and so in the way of other lines.
    pub(super) fn aside(&self, board: &Board) -> impl Iterator<Item = Rect> {
        let aside = self.0.iter().filter(|(_, it)| it.offset != Vec2::ZERO && !it.text.is_empty());
        aside.map(|(&tile, it)| {
            Rect::from_center_half_size(
                board.tile_to_world(tile) + it.offset,
                it.stretch() + it.radius * 0.8,
            )
        })
    }

    /// From afar a marker is wider than a tile, and hides the steps near it too.
    pub(super) fn hides(&self, board: &Board, at: Vec2) -> bool {
        self.0.iter().any(|(&tile, it)| board.tile_to_world(tile).distance(at) < it.radius)
    }

    pub(super) fn draw(&self, board: &Board, view: &BoardView, stamps: &mut Stamps) {
        for (&tile, marker @ &Marker { ref text, color, has_ring, radius, offset }) in &self.0 {
            let centre = board.tile_to_world(tile);
            if has_ring {
                let size = if offset == Vec2::ZERO { radius * 3.5 } else { 2.0 * UNIT_RADIUS };
                stamps.ring(Stamp::new(BoardLayer::Path, centre, size * 1.06, INK.with_alpha(0.5)));
                stamps.ring(Stamp::new(BoardLayer::Path, centre, size, color));
            }
            if text.is_empty() {
                continue;
            }
            let middle = centre + offset;
            let stretch = marker.stretch();
            for (size, color) in [(2.0 * radius + 3.0 * view.pixel, INK), (2.0 * radius, color)] {
                stamps.disc(Stamp::new(BoardLayer::Marker, middle + stretch, size, color));
                if stretch != Vec2::ZERO {
                    stamps.disc(Stamp::new(BoardLayer::Marker, middle - stretch, size, color));
                    stamps.bar(
                        BoardLayer::Marker,
                        [middle - stretch, middle + stretch],
                        size,
                        color,
                    );
                }
            }
            let font = radius * if text.chars().count() == 1 { 1.35 } else { 1.15 };
            let ink = if color.luminance() < 0.2 { Color::WHITE } else { INK };
            stamps.label(Stamp::new(BoardLayer::Marker, middle, font, ink), text.clone());
        }
    }
}
