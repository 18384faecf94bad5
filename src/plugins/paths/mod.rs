//! The routes on show: their lines and numbers, and the outlines round the selected units.

mod lines;
mod markers;
mod outlines;
mod path_gizmos;
mod shown_routes;
mod strokes;

use bevy::prelude::*;

pub use markers::RouteMarkers;
use shown_routes::ShownRoutes;
pub use strokes::TilePath;

use super::{
    clicks,
    screen::{self, BoardSystems},
};

/// Draws the [`Selected`](super::Selected) piece's route in full and the others' faintly, in the
/// [`PathStyle`]. With [`ClickToOrderPlugin`](super::ClickToOrderPlugin) it also previews the route
/// to the pointer.
#[derive(Default)]
pub struct PathGizmosPlugin;

impl Plugin for PathGizmosPlugin {
    fn build(&self, app: &mut App) {
        screen::watch(app);
        screen::paint(app);
        clicks::keep_selection(app);
        let think = (shown_routes::work_out, lines::place_markers, strokes::cut_strokes);
        let draw = (strokes::decorate, outlines::outline_reach, outlines::ring_selected);
        app.init_resource::<PathStyle>()
            .register_type::<PathStyle>()
            .init_resource::<ShownRoutes>()
            .init_resource::<RouteMarkers>()
            .init_resource::<strokes::Strokes>()
            .add_plugins(path_gizmos::plugin)
            .add_systems(Update, think.chain().in_set(BoardSystems::Think))
            .add_systems(Update, draw.chain().in_set(BoardSystems::Draw));
    }
}

/// How routes are drawn. Change the resource's fields at any time. `None` leaves a part out.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, no_auto_register)]
#[non_exhaustive]
pub struct PathStyle {
    /// Whether anything is drawn.
    pub visible: bool,
    /// The only team whose routes are drawn, if not all are.
    pub team: Option<String>,
    /// The width of the lines, as a multiple of the usual one.
    pub width: f32,
    /// The orders of the selected pieces.
    pub selected: Option<Color>,
    /// The route to the pointer.
    pub preview: Option<Color>,
    /// The orders of other pieces.
    pub others: Option<Color>,
    /// The next moves of the computer's pieces, and the whole order of the one that is pointed at.
    pub computer: Option<Color>,
    /// An outline round the tiles that the selected piece can reach this turn. Off by default.
    pub reach: Option<Color>,
    /// A ring round each selected piece. Off by default.
    pub ring: Option<Color>,
    /// An order that is blocked.
    pub blocked: Color,
    /// The tiles on which your game draws the turn itself. Only a preview is numbered there.
    pub unnumbered: Vec<crate::Tile>,
    /// The parts of the world that have labels of your own. Gizmos lie over every sprite, so lines break off there.
    pub kept_clear: Vec<Rect>,
}

impl Default for PathStyle {
    fn default() -> Self {
        Self {
            visible: true,
            team: None,
            width: 1.0,
            selected: Some(Color::srgb(1.0, 0.82, 0.2)),
            preview: Some(Color::WHITE),
            others: Some(Color::srgb(0.45, 0.72, 1.0)),
            computer: Some(Color::srgb(0.8, 0.2, 0.15)),
            reach: None,
            ring: None,
            unnumbered: Vec::new(),
            kept_clear: Vec::new(),
            blocked: Color::srgb(1.0, 0.36, 0.28),
        }
    }
}

impl PathStyle {
    fn shows(&self, game: &crate::Game, id: crate::UnitId) -> bool {
        self.visible && self.team.as_ref().is_none_or(|team| game.is_of(id, team))
    }
}
