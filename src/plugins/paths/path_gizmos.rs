//! Draws each route as a gizmo line: bold for this turn, thin for later ones, broken where
//! it promises nothing.

use bevy::{
    ecs::system::SystemParam,
    gizmos::{GizmoHandles, GizmoMeshSystems},
    platform::collections::HashSet,
    prelude::*,
};

use super::{Markers, PathStyle, ShownRoutes, markers::UNIT_RADIUS, shown_routes::work_out};
use crate::{
    Outcome, Route, Tile, UnitId,
    plugins::{
        Board, Group, HoveredTile, Selected, Slide, TILE,
        screen::{CameraView, INK, Layer, Stage, Stamp, Stamps},
    },
};

/// The width of a thin line, as a share of a bold one.
const THIN: f32 = 0.55;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Markers>()
        .init_gizmo_group::<ThinLines>()
        .init_gizmo_group::<BoldLines>()
        .add_systems(Update, place_markers.after(work_out).in_set(Stage::Think))
        .add_systems(Update, (fit_line_widths, draw_routes).chain().in_set(Stage::Draw))
        .add_systems(Last, show_this_frame.after(GizmoMeshSystems));
}

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct BoldLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct ThinLines;

/// The width of a bold line on screen.
fn bold_width(view: &CameraView, style: &PathStyle) -> f32 {
    (view.tile_pixels() * 0.09).clamp(2.5, 7.0) * style.width.max(0.0)
}

fn fit_line_widths(
    (view, style): (Res<CameraView>, Res<PathStyle>),
    mut store: ResMut<GizmoConfigStore>,
) {
    let width = bold_width(&view, &style) * view.scale_factor;
    store.config_mut::<BoldLines>().0.line.width = width;
    store.config_mut::<ThinLines>().0.line.width = width * THIN;
}

#[derive(SystemParam)]
pub(super) struct Pen<'w, 's> {
    style: Res<'w, PathStyle>,
    board: Res<'w, Board>,
    view: Res<'w, CameraView>,
    markers: Res<'w, Markers>,
    stamps: ResMut<'w, Stamps>,
    bold: Gizmos<'w, 's, BoldLines>,
    thin: Gizmos<'w, 's, ThinLines>,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    EveryTurn,
    Arrival,
    /// The computer's lines promise nothing.
    NoNumbers,
}

/// Each route on show, with its colour. The foremost come first.
fn lines<'a>(
    (board, style): (&Board, &PathStyle),
    (routes, hovered): (&'a ShownRoutes, &'a HoveredTile),
) -> Vec<(&'a Route, Color, Detail)> {
    let borrowed = |(id, route): &'a (UnitId, Route)| (*id, route);
    let (companions, others): (Vec<_>, Vec<_>) = routes
        .all_routes
        .iter()
        .chain(&*routes.forecast)
        .map(borrowed)
        .partition(|(id, _)| routes.selected.contains(id));
    let foremost = routes.selected.first().copied().zip(Option::as_ref(&routes.route));
    let orders = foremost.into_iter().chain(companions).map(|it| (it, style.selected));
    let previews = hovered.previews.iter().map(|it| (borrowed(it), style.preview));
    let in_full = orders.chain(previews).map(|(it, color)| (it, color, Detail::EveryTurn));
    let others = others.into_iter().map(|it| match board.is_computer(it.0) {
        true => (it, style.computer, Detail::NoNumbers),
        false => (it, style.others, Detail::Arrival),
    });
    let shown = in_full.chain(others).filter(|((id, _), ..)| style.shows(board, *id));
    shown.filter_map(|((_, route), color, detail)| Some((route, color?, detail))).collect()
}

fn place_markers(
    (board, view, style): (Res<Board>, Res<CameraView>, Res<PathStyle>),
    (routes, hovered): (Res<ShownRoutes>, Res<HoveredTile>),
    mut markers: ResMut<Markers>,
) {
    markers.clear();
    for (route, color, detail) in lines((&board, &style), (&routes, &hovered)) {
        if detail != Detail::NoNumbers {
            markers.add(&board, &view, route, [color, style.blocked], detail == Detail::EveryTurn);
        }
    }
}

pub(super) fn draw_routes(
    mut pen: Pen,
    (routes, hovered): (Res<ShownRoutes>, Res<HoveredTile>),
    (selected, group): (Res<Selected>, Res<Group>),
    slides: Query<&Slide>,
) {
    let is_shown = routes.selected.first().is_some_and(|&id| pen.style.shows(&pen.board, id));
    if let Some(slide) = selected.0.and_then(|piece| slides.get(piece).ok())
        && let Some(color) = pen.style.selected.filter(|_| is_shown)
    {
        pen.lead_in(slide.way_left(), (*routes.route).as_ref(), color);
    }
    if let Some([a, b]) = group.dragged_box {
        pen.thin.rect_2d(a.midpoint(b), (a - b).abs(), pen.style.selected.unwrap_or(Color::WHITE));
    }
    pen.markers.draw(&pen.board, &pen.view, &mut pen.stamps);
    // Where lines run together, the foremost is the one drawn.
    let mut drawn = HashSet::new();
    for (route, color, detail) in lines((&pen.board, &pen.style), (&routes, &hovered)) {
        let is_stuck = route.outcome() == Outcome::Blocked && detail != Detail::NoNumbers;
        let color = if is_stuck { pen.style.blocked } else { color };
        pen.line(route, color, detail == Detail::EveryTurn, &mut drawn);
        if detail == Detail::NoNumbers {
            let end = pen.board.tile_to_world(route.destination());
            let size = 2.5 * bold_width(&pen.view, &pen.style) * pen.view.pixel;
            pen.stamps.disc(Stamp::new(Layer::Path, end, size, color));
        }
    }
}

/// Bevy builds its gizmos after it has announced the frame's assets, which would leave each line
/// a frame behind its casing and its markers.
fn show_this_frame(handles: Res<GizmoHandles>, mut events: MessageWriter<AssetEvent<GizmoAsset>>) {
    let built = handles.handles().values().flatten();
    events.write_batch(built.map(|gizmo| AssetEvent::Modified { id: gizmo.id() }));
}

impl Pen<'_, '_> {
    fn line(
        &mut self,
        route: &Route,
        color: Color,
        in_full: bool,
        drawn: &mut HashSet<(Tile, Tile)>,
    ) {
        let (board, view, near) = (&self.board, &self.view, self.view.is_near());
        let (mut pieces, mut from) = (Vec::new(), route.start());
        for (index, step) in route.steps().iter().enumerate() {
            let before = std::mem::replace(&mut from, step.at);
            let (start, stride) =
                (board.tile_to_world(before), board.map().grid().stride(before, step.at));
            let (heading, length) = stride.normalize_and_length();
            if view.copies(start, length + TILE).next().is_none()
                || !near && in_full && self.markers.hides(board, start)
                || !near
                    && index >= route.known_steps()
                    && ((index as f32 * view.tile_pixels() / 6.0) as u32).is_multiple_of(2)
                || !drawn.insert((before, step.at))
            {
                continue;
            }
            let begin = self.markers.clearance(board, view, before, heading);
            let end = length - self.markers.clearance(board, view, step.at, -heading);
            // A blocked order promises nothing, nor does a guess in the fog, so the line is broken.
            let is_promised = step.turn.is_some() && index < route.known_steps();
            let dashes: &[_] =
                if !is_promised && near { &[(0.1, 0.4), (0.6, 0.9)] } else { &[(0.0, 1.0)] };
            for (a, b) in
                dashes.iter().map(|(a, b)| ((a * length).max(begin), (b * length).min(end)))
            {
                let ends = view
                    .copies(start, length + TILE)
                    .map(|at| [at + heading * a, at + heading * b]);
                pieces.extend(ends.filter(|_| a < b).map(|ends| (ends, step.turn == Some(1))));
            }
        }
        pieces
            .into_iter()
            .for_each(|(ends, this_turn)| self.stroke(ends, color, in_full && this_turn));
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
            let (begin, length) = (from.move_towards(to, hidden), from.distance(to));
            if length > hidden {
                for at in self.view.copies(begin, length + TILE).collect::<Vec<_>>() {
                    self.stroke([at, at + to - begin], color, true);
                }
            }
            hidden = (hidden - length).max(0.0);
        }
    }

    fn stroke(&mut self, [a, b]: [Vec2; 2], color: Color, is_bold: bool) {
        let (width, ink) = if is_bold {
            self.bold.line_2d(a, b, color);
            (bold_width(&self.view, &self.style), 0.8)
        } else {
            self.thin.line_2d(a, b, color.mix(&Color::WHITE, 0.15));
            (bold_width(&self.view, &self.style) * THIN, 0.55)
        };
        if self.view.is_near() {
            self.stamps.bar(
                Layer::Path,
                [a, b],
                (width + 3.0) * self.view.pixel,
                INK.with_alpha(ink),
            );
        }
    }
}
