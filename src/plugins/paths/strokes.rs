//! Cuts the lines into strokes, which stay clear of units and markers, and are broken where a
//! route promises nothing.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    PathStyle, RouteMarkers, ShownRoutes,
    lines::{Detail, Line, Lines},
    markers::UNIT_RADIUS,
};
use crate::{
    Outcome, Route, Step, Tile,
    plugins::{
        Board, SelectedGroup, Slide,
        geometry::TILE,
        screen::{BoardLayer, BoardView, INK, Stamps},
    },
};

/// The width of a thin line, as a share of a bold one.
pub(super) const THIN: f32 = 0.55;
/// The parts of a step that are drawn, as shares of its length.
const SOLID: &[(f32, f32)] = &[(0.0, 1.0)];
const BROKEN: &[(f32, f32)] = &[(0.1, 0.4), (0.6, 0.9)];

/// Draws a list of tiles as a bold route is drawn, for as long as its entity lasts: a path that the
/// player is dragging, or one from a search of your own.
///
/// ```
/// # use bevy::prelude::*;
/// # use marchland::{Tile, plugins::TilePath};
/// # fn show(mut commands: Commands) {
/// commands.spawn(TilePath { tiles: vec![Tile::new(0, 0), Tile::new(1, 1)], color: Color::WHITE });
/// # }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct TilePath {
    /// The tiles, with the one from which it leaves. A step to or from one off the map is left out.
    pub tiles: Vec<Tile>,
    /// Its colour.
    pub color: Color,
}

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub from: Vec2,
    pub to: Vec2,
    pub color: Color,
    pub is_bold: bool,
}

impl Stroke {
    /// Its parts before and after an area, or all of it if it misses that.
    fn outside(self, area: Rect) -> [Option<Self>; 2] {
        let [near, far] =
            [area.min, area.max].map(|corner| (corner - self.from) / (self.to - self.from));
        let enters = near.min(far).max_element().max(0.0);
        let leaves = near.max(far).min_element().min(1.0);
        if enters >= leaves {
            return [Some(self), None];
        }
        let before = Self { to: self.from.lerp(self.to, enters), ..self };
        let after = Self { from: self.from.lerp(self.to, leaves), ..self };
        [(enters > 0.0).then_some(before), (leaves < 1.0).then_some(after)]
    }
}

/// This frame's strokes.
#[derive(Resource, Default)]
pub(super) struct Strokes(pub Vec<Stroke>);

/// The width of a bold line on screen.
pub(super) fn bold_width(view: &BoardView, style: &PathStyle) -> f32 {
    (view.tile_pixels() * 0.09).clamp(2.5, 7.0) * style.width.max(0.0)
}

pub(super) fn cut_strokes(
    board: Res<Board>,
    view: Res<BoardView>,
    style: Res<PathStyle>,
    routes: Res<ShownRoutes>,
    markers: Res<RouteMarkers>,
    group: Res<SelectedGroup>,
    lines: Lines,
    paths: Query<&TilePath>,
    slides: Query<&Slide>,
    mut strokes: ResMut<Strokes>,
) {
    let mut cutter = Cutter {
        board: &board,
        view: &view,
        markers: &markers,
        kept_clear: &style.kept_clear,
        drawn: default(),
        out: Vec::new(),
    };
    if let Some((&id, color)) = routes.selected.first().zip(style.selected)
        && style.shows(&board, id)
        && let Some(slide) = board.entity(id).and_then(|piece| slides.get(piece).ok())
    {
        cutter.lead_in(slide.way_left(), Option::as_ref(&routes.route), color);
    }
    if let Some([a, b]) = group.dragged_box {
        let color = style.selected.unwrap_or(Color::WHITE);
        for &[from, to] in [a, a.with_x(b.x), b, b.with_x(a.x), a].array_windows() {
            cutter.out.push(Stroke { from, to, color, is_bold: false });
        }
    }
    paths.iter().for_each(|path| cutter.path(path));
    for Line { route, color, detail, .. } in lines.all() {
        let is_stuck = route.outcome() == Outcome::Blocked
            && matches!(detail, Detail::EveryTurn | Detail::Arrival);
        cutter.line(route, if is_stuck { style.blocked } else { color }, detail);
    }
    strokes.0 = cutter.out;
    for label in markers.aside(&board).chain(style.kept_clear.iter().copied()) {
        for centre in view.copies(label.center(), label.width()) {
            let area = Rect::from_center_size(centre, label.size()).inflate(2.0 * view.pixel);
            strokes.0 =
                strokes.0.iter().flat_map(|stroke| stroke.outside(area)).flatten().collect();
        }
    }
}

/// Draws what gizmos cannot: a dark casing under each stroke, and the markers.
pub(super) fn decorate(
    board: Res<Board>,
    view: Res<BoardView>,
    style: Res<PathStyle>,
    strokes: Res<Strokes>,
    markers: Res<RouteMarkers>,
    mut stamps: ResMut<Stamps>,
) {
    let bold = bold_width(&view, &style);
    markers.draw(&board, &view, &mut stamps);
    if view.is_near() {
        for &Stroke { from, to, is_bold, .. } in &strokes.0 {
            let (width, ink) = if is_bold { (bold, 0.8) } else { (bold * THIN, 0.55) };
            stamps.bar(
                BoardLayer::Path,
                [from, to],
                (width + 3.0) * view.pixel,
                INK.with_alpha(ink),
            );
        }
    }
}

struct Cutter<'a> {
    board: &'a Board,
    view: &'a BoardView,
    markers: &'a RouteMarkers,
    kept_clear: &'a [Rect],
    /// Where lines run together, the first is the one drawn.
    drawn: HashSet<(Tile, Tile)>,
    out: Vec<Stroke>,
}

impl Cutter<'_> {
    fn path(&mut self, &TilePath { ref tiles, color }: &TilePath) {
        let grid = self.board.map().grid();
        for &[from, to] in tiles.array_windows() {
            if grid.contains(from) && grid.contains(to) && self.drawn.insert((from, to)) {
                self.step([from, to], SOLID, color, true);
            }
        }
    }

    /// Adds the strokes of a step. Returns where it ends, and its heading.
    fn step(
        &mut self,
        [from, to]: [Tile; 2],
        dashes: &[(f32, f32)],
        color: Color,
        is_bold: bool,
    ) -> (Vec2, Vec2) {
        let start = self.board.tile_to_world(from);
        let (heading, length) = self.board.map().grid().stride(from, to).normalize_and_length();
        let begin = self.markers.clearance(self.board, self.view, from, heading);
        let end = length - self.markers.clearance(self.board, self.view, to, -heading);
        for (a, b) in dashes {
            let a = (a * length).max(begin);
            let b = (b * length).min(end);
            for at in self.view.copies(start, length + TILE).filter(|_| a < b) {
                self.out.push(Stroke {
                    from: at + heading * a,
                    to: at + heading * b,
                    color,
                    is_bold,
                });
            }
        }
        (start + heading * end, heading)
    }

    fn line(&mut self, route: &Route, color: Color, detail: Detail) {
        let in_full = detail == Detail::EveryTurn;
        let is_shown = |step: &&Step| detail != Detail::NextMove || step.turn == Some(1);
        let shown = route.steps().iter().take_while(is_shown).count();
        let board = self.board;
        let view = self.view;
        let is_near = self.view.is_near();
        let mut next = route.start();
        for (index, step) in route.steps()[..shown].iter().enumerate() {
            let before = std::mem::replace(&mut next, step.at);
            let start = board.tile_to_world(before);
            let length = board.map().grid().stride(before, step.at).length();
            let is_guess = index >= route.known_steps();
            // From afar a step is too short to break, so whole steps are left out.
            let is_gap =
                is_guess && ((index as f32 * view.tile_pixels() / 6.0) as u32).is_multiple_of(2);
            if view.copies(start, length + TILE).next().is_none()
                || !is_near && (is_gap || in_full && self.markers.hides(board, start))
                || !self.drawn.insert((before, step.at))
            {
                continue;
            }
            let is_broken = is_near && (is_guess || step.turn.is_none());
            let dashes = if is_broken { BROKEN } else { SOLID };
            let is_bold = in_full && step.turn == Some(1);
            let (end, heading) = self.step([before, step.at], dashes, color, is_bold);
            if detail == Detail::NextMove && index + 1 == shown {
                // The head goes where the line breaks off, if that is at a label.
                let whole = Stroke { from: start, to: end, color, is_bold };
                let cut = |stroke: Stroke, area: &Rect| {
                    stroke.outside(area.inflate(4.0 * view.pixel))[0].unwrap_or(stroke)
                };
                self.arrowhead(self.kept_clear.iter().fold(whole, cut).to, heading, color);
            }
        }
    }

    fn arrowhead(&mut self, tip: Vec2, heading: Vec2, color: Color) {
        for to in self.view.copies(tip, TILE) {
            for side in [heading.perp(), -heading.perp()] {
                let from = to + (0.7 * side - heading) * TILE * 0.22;
                self.out.push(Stroke { from, to, color, is_bold: false });
            }
        }
    }

    /// A route starts at the unit's tile. This joins it to a picture that is still sliding there.
    fn lead_in(&mut self, mut way: Vec<Vec2>, route: Option<&Route>, color: Color) {
        if way.len() < 2 {
            return;
        }
        let onward = route.and_then(|route| {
            Some(self.board.map().grid().stride(route.start(), route.steps().first()?.at))
        });
        way.extend(way.last().zip(onward).map(|(&tile, on)| tile + on.normalize() * UNIT_RADIUS));
        let mut hidden = UNIT_RADIUS;
        for &[from, to] in way.array_windows() {
            let begin = from.move_towards(to, hidden);
            let length = from.distance(to);
            if length > hidden {
                for at in self.view.copies(begin, length + TILE) {
                    self.out.push(Stroke { from: at, to: at + to - begin, color, is_bold: true });
                }
            }
            hidden = (hidden - length).max(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_breaks_off_at_a_label() {
        let label = Rect::new(2.0, -1.0, 4.0, 1.0);
        let parts = |from: [f32; 2], to: [f32; 2]| {
            let stroke =
                Stroke { from: from.into(), to: to.into(), color: Color::WHITE, is_bold: false };
            stroke
                .outside(label)
                .into_iter()
                .flatten()
                .map(|it| [it.from.x, it.to.x])
                .collect::<Vec<_>>()
        };
        assert_eq!(parts([0.0, 0.0], [8.0, 0.0]), [[0.0, 2.0], [4.0, 8.0]]);
        assert_eq!(parts([7.0, 0.5], [3.0, 0.0]), [[7.0, 4.0]]);
        assert_eq!(parts([0.0, 2.0], [8.0, 2.0]), [[0.0, 8.0]]);
        assert!(parts([3.0, -0.5], [3.0, 0.5]).is_empty());
    }
}
