//! Draws each route as a gizmo line: bold for this turn, and thin for later ones.

use bevy::{
    gizmos::{GizmoHandles, GizmoMeshSystems},
    prelude::*,
};

use super::{
    PathStyle,
    strokes::{Stroke, Strokes, THIN, bold_width},
};
use crate::plugins::screen::{BoardSystems, BoardView};

pub(super) fn plugin(app: &mut App) {
    app.init_gizmo_group::<ThinLines>()
        .init_gizmo_group::<BoldLines>()
        .add_systems(Update, (fit_line_widths, draw_lines).chain().in_set(BoardSystems::Draw))
        .add_systems(Last, show_this_frame.after(GizmoMeshSystems));
}

/// A stroke is one step of a route, cut short of the units and numbers at its ends.
fn draw_lines(strokes: Res<Strokes>, mut bold: Gizmos<BoldLines>, mut thin: Gizmos<ThinLines>) {
    for &Stroke { from, to, color, is_bold } in &strokes.0 {
        if is_bold {
            bold.line_2d(from, to, color);
        } else {
            thin.line_2d(from, to, color.mix(&Color::WHITE, 0.15));
        }
    }
}

/// Gizmos of one group share a width.
#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct BoldLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
struct ThinLines;

fn fit_line_widths(
    view: Res<BoardView>,
    style: Res<PathStyle>,
    mut store: ResMut<GizmoConfigStore>,
) {
    let width = bold_width(&view, &style) * view.scale_factor;
    store.config_mut::<BoldLines>().0.line.width = width;
    store.config_mut::<ThinLines>().0.line.width = width * THIN;
}

/// Bevy builds its gizmos after it has announced the frame's assets, which would leave each line
/// a frame behind its casing and its markers.
fn show_this_frame(handles: Res<GizmoHandles>, mut events: MessageWriter<AssetEvent<GizmoAsset>>) {
    let built = handles.handles().values().flatten();
    events.write_batch(built.map(|gizmo| AssetEvent::Modified { id: gizmo.id() }));
}
