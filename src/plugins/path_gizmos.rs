//! Draws each route as a gizmo line: bold for this turn, thin for later ones, broken if blocked.

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};

use super::{
    Board, Group, HoveredTile, Selected, ShownRoutes, Slide, TILE,
    route_markers::{self, TROUBLE, UNIT_RADIUS, marker_radius},
    screen::{self, CameraView, INK, Layer, Stage, Stamp, Stamps},
    shown_routes,
};
use crate::{Outcome, Route, Tile};

const ORDER: Color = Color::srgb(1.0, 0.82, 0.2);
const PREVIEW: Color = Color::WHITE;
const FRIEND: Color = Color::srgba(1.0, 1.0, 1.0, 0.55);
const RIVAL: Color = Color::srgba(0.72, 0.1, 0.08, 0.65);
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
            .init_gizmo_group::<ThinLines>()
            .init_gizmo_group::<BoldLines>()
            .add_systems(Update, shown_routes::work_out.in_set(Stage::Think))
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
    stamps: ResMut<'w, Stamps>,
    bold: Gizmos<'w, 's, BoldLines>,
    thin: Gizmos<'w, 's, ThinLines>,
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
    let members = group.with(*selected, &pen.board);
    let is_selected = |id| members.iter().any(|&piece| pen.board.id(piece) == Some(id));
    let (companions, others): (Vec<_>, Vec<_>) =
        routes.all_routes.iter().partition(|(id, _)| is_selected(*id));
    let orders = routes.route.iter().chain(companions.iter().map(|(_, route)| route));
    let previews = routes.previews.iter().map(|(_, route)| (route, PREVIEW));
    let shown: Vec<_> = orders.map(|route| (route, ORDER)).chain(previews).collect();
    let mut marked = HashSet::new();
    if let Some([a, b]) = group.dragged_box {
        pen.thin.rect_2d(a.midpoint(b), (a - b).abs(), ORDER);
    }
    for &(route, color) in &shown {
        route_markers::draw(&pen.board, &pen.view, &mut pen.stamps, route, color, &mut marked);
    }
    // Where a preview runs along the order, the order is the one drawn.
    let mut drawn = HashSet::new();
    for &(route, color) in &shown {
        let color = if route.outcome() == Outcome::Blocked { TROUBLE } else { color };
        pen.line(route, color, true, &marked, &mut drawn);
    }
    for (id, route) in others {
        let color = if pen.board.is_computer(*id) { RIVAL } else { FRIEND };
        pen.line(route, color, false, &marked, &mut drawn);
        let (at, size) = (pen.board.tile_to_world(route.destination()), marker_radius(&pen.view));
        pen.stamps.disc(Stamp::new(Layer::Path, at, size, color));
    }
}

impl Pen<'_, '_> {
    fn line(
        &mut self,
        route: &Route,
        color: Color,
        in_full: bool,
        marked: &HashSet<Tile>,
        drawn: &mut HashSet<(Tile, Tile)>,
    ) {
        let (grid, near) = (*self.board.map().grid(), self.view.is_near());
        let room = |tile| match () {
            () if !self.board.units_at(tile).is_empty() => UNIT_RADIUS,
            () if marked.contains(&tile) && self.board.has_flag(tile) => UNIT_RADIUS,
            () if marked.contains(&tile) => marker_radius(&self.view) + 2.0 * self.view.pixel,
            () => 0.0,
        };
        // From afar a marker is wider than a tile, so the steps near one are left out too.
        let markers: Vec<_> = marked
            .iter()
            .filter(|_| !near && in_full)
            .map(|&tile| self.board.tile_to_world(tile))
            .collect();
        let under_marker =
            |at: Vec2| markers.iter().any(|marker| marker.distance(at) < marker_radius(&self.view));
        let mut pieces = Vec::new();
        let mut from = route.start();
        for step in route.steps() {
            let (start, stride) = (self.board.tile_to_world(from), grid.stride(from, step.at));
            let before = std::mem::replace(&mut from, step.at);
            if self.view.copies(start, 2.0 * TILE).next().is_none()
                || under_marker(start)
                || (in_full && !drawn.insert((before, step.at)))
            {
                continue;
            }
            let (heading, length) = stride.normalize_and_length();
            let (begin, end) = (room(before), length - room(step.at));
            // A blocked order promises nothing, so its line is broken.
            let dashes: &[_] =
                if step.turn.is_none() && near { &[(0.1, 0.4), (0.6, 0.9)] } else { &[(0.0, 1.0)] };
            for (a, b) in
                dashes.iter().map(|(a, b)| ((a * length).max(begin), (b * length).min(end)))
            {
                let ends = self
                    .view
                    .copies(start, 2.0 * TILE)
                    .map(|at| [at + heading * a, at + heading * b]);
                pieces.extend(ends.filter(|_| a < b).map(|ends| (ends, step.turn == Some(1))));
            }
        }
        for ([a, b], this_turn) in pieces {
            if in_full {
                self.stroke([a, b], color, this_turn);
            } else {
                self.thin.line_2d(a, b, color);
            }
        }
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

    fn stroke(&mut self, [a, b]: [Vec2; 2], color: Color, this_turn: bool) {
        let (width, ink) = if this_turn {
            self.bold.line_2d(a, b, color);
            (bold_width(&self.view), 0.8)
        } else {
            self.thin.line_2d(a, b, color.mix(&Color::WHITE, 0.3));
            (bold_width(&self.view) * THIN, 0.45)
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
