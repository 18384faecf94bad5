//! Draws each route as a gizmo line: bold for this turn, thin for later ones, broken if blocked.

use bevy::{
    ecs::system::SystemParam,
    gizmos::{GizmoHandles, GizmoMeshSystems},
    platform::collections::HashSet,
    prelude::*,
};

use super::{
    Board, Group, HoveredTile, Selected, ShownRoutes, Slide, TILE,
    route_markers::{Markers, TROUBLE, UNIT_RADIUS},
    screen::{self, CameraView, INK, Layer, Stage, Stamp, Stamps},
    shown_routes,
};
use crate::{Outcome, Route, Tile};

const ORDER: Color = Color::srgb(1.0, 0.82, 0.2);
const PREVIEW: Color = Color::WHITE;
const FRIEND: Color = Color::srgb(0.45, 0.72, 1.0);
const RIVAL: Color = Color::srgb(0.8, 0.2, 0.15);
/// The width of a thin line, as a share of a bold one.
const THIN: f32 = 0.55;

/// Draws the [`Selected`] piece's route in full and the others' faintly. With
/// [`ClickToOrderPlugin`](super::ClickToOrderPlugin) it also previews the route to the pointer.
#[derive(Default)]
pub struct PathGizmosPlugin;

impl Plugin for PathGizmosPlugin {
    fn build(&self, app: &mut App) {
        screen::watch(app);
        screen::paint(app);
        app.init_resource::<Selected>()
            .init_resource::<Group>()
            .init_resource::<HoveredTile>()
            .init_resource::<ShownRoutes>()
            .init_resource::<Markers>()
            .init_gizmo_group::<ThinLines>()
            .init_gizmo_group::<BoldLines>()
            .add_systems(
                Update,
                (shown_routes::work_out, place_markers).chain().in_set(Stage::Think),
            )
            .add_systems(Last, show_this_frame.after(GizmoMeshSystems))
            .add_systems(Update, (fit_line_widths, draw_routes).chain().in_set(Stage::Draw));
    }
}

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct BoldLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct ThinLines;

/// The width of a bold line on screen.
fn bold_width(view: &CameraView) -> f32 {
    (view.tile_pixels() * 0.09).clamp(2.5, 7.0)
}

fn fit_line_widths(view: Res<CameraView>, mut store: ResMut<GizmoConfigStore>) {
    let width = bold_width(&view) * view.scale_factor;
    store.config_mut::<BoldLines>().0.line.width = width;
    store.config_mut::<ThinLines>().0.line.width = width * THIN;
}

#[derive(SystemParam)]
struct Pen<'w, 's> {
    board: Res<'w, Board>,
    view: Res<'w, CameraView>,
    markers: Res<'w, Markers>,
    stamps: ResMut<'w, Stamps>,
    bold: Gizmos<'w, 's, BoldLines>,
    thin: Gizmos<'w, 's, ThinLines>,
}

/// Each route on show with its colour, and whether it is drawn in full. The foremost come first.
fn lines<'a>(board: &Board, routes: &'a ShownRoutes) -> Vec<(&'a Route, Color, bool)> {
    let (companions, others): (Vec<_>, Vec<_>) =
        routes.all_routes.iter().partition(|(id, _)| routes.selected.contains(id));
    let orders = routes.route.iter().chain(companions.iter().map(|(_, route)| route));
    let previews = routes.previews.iter().map(|(_, route)| (route, PREVIEW, true));
    let others = others
        .into_iter()
        .map(|(id, route)| (route, if board.is_computer(*id) { RIVAL } else { FRIEND }, false));
    orders.map(|route| (route, ORDER, true)).chain(previews).chain(others).collect()
}

fn place_markers(
    (board, view, routes): (Res<Board>, Res<CameraView>, Res<ShownRoutes>),
    mut markers: ResMut<Markers>,
) {
    markers.clear();
    for (route, color, in_full) in lines(&board, &routes).into_iter().filter(|line| line.1 != RIVAL)
    {
        markers.add(&board, &view, route, color, in_full);
    }
}

fn draw_routes(
    mut pen: Pen,
    routes: Res<ShownRoutes>,
    (selected, group): (Res<Selected>, Res<Group>),
    slides: Query<&Slide>,
) {
    if let Some(slide) = selected.0.and_then(|piece| slides.get(piece).ok()) {
        pen.lead_in(slide.way_left(), (*routes.route).as_ref());
    }
    if let Some([a, b]) = group.dragged_box {
        pen.thin.rect_2d(a.midpoint(b), (a - b).abs(), ORDER);
    }
    pen.markers.draw(&pen.board, &pen.view, &mut pen.stamps);
    // Where lines run together, the foremost is the one drawn.
    let mut drawn = HashSet::new();
    for (route, color, in_full) in lines(&pen.board, &routes) {
        let is_stuck = route.outcome() == Outcome::Blocked && color != RIVAL;
        pen.line(route, if is_stuck { TROUBLE } else { color }, in_full, &mut drawn);
        if color == RIVAL {
            let end = pen.board.tile_to_world(route.destination());
            pen.stamps.disc(Stamp::new(
                Layer::Path,
                end,
                2.5 * bold_width(&pen.view) * pen.view.pixel,
                color,
            ));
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
        for step in route.steps() {
            let before = std::mem::replace(&mut from, step.at);
            let (start, stride) =
                (board.tile_to_world(before), board.map().grid().stride(before, step.at));
            if view.copies(start, 2.0 * TILE).next().is_none()
                || !near && in_full && self.markers.hides(board, start)
                || !drawn.insert((before, step.at))
            {
                continue;
            }
            let (heading, length) = stride.normalize_and_length();
            let begin = self.markers.clearance(board, view, before, heading);
            let end = length - self.markers.clearance(board, view, step.at, -heading);
            // A blocked order promises nothing, so its line is broken.
            let dashes: &[_] =
                if step.turn.is_none() && near { &[(0.1, 0.4), (0.6, 0.9)] } else { &[(0.0, 1.0)] };
            for (a, b) in
                dashes.iter().map(|(a, b)| ((a * length).max(begin), (b * length).min(end)))
            {
                let ends =
                    view.copies(start, 2.0 * TILE).map(|at| [at + heading * a, at + heading * b]);
                pieces.extend(ends.filter(|_| a < b).map(|ends| (ends, step.turn == Some(1))));
            }
        }
        pieces
            .into_iter()
            .for_each(|(ends, this_turn)| self.stroke(ends, color, in_full && this_turn));
    }

    /// A route starts at the unit's tile. This joins it to a picture that is still sliding there.
    fn lead_in(&mut self, mut way: Vec<Vec2>, route: Option<&Route>) {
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
                for at in self.view.copies(begin, 2.0 * TILE).collect::<Vec<_>>() {
                    self.stroke([at, at + to - begin], ORDER, true);
                }
            }
            hidden = (hidden - length).max(0.0);
        }
    }

    fn stroke(&mut self, [a, b]: [Vec2; 2], color: Color, is_bold: bool) {
        let (width, ink) = if is_bold {
            self.bold.line_2d(a, b, color);
            (bold_width(&self.view), 0.8)
        } else {
            self.thin.line_2d(a, b, color.mix(&Color::WHITE, 0.15));
            (bold_width(&self.view) * THIN, 0.55)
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
