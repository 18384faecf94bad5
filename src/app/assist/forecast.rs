//! Shows on each flag who gets there first, under the orders as they stand. It is off in fog.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use crate::{
    app::{board::team_color, scenario::OpenScenario, ui::theme},
    plugins::{
        Board, BoardQuestion, TILE,
        screen::{CameraView, Layer, Stage, Stamp, Stamps},
    },
    solver::{Outlook, outlook},
};

#[derive(Resource, Default)]
pub(crate) struct Forecast(pub Arc<Outlook>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Forecast>()
        .add_systems(Update, (look_ahead.in_set(Stage::Think), mark_flags.in_set(Stage::Draw)));
}

fn look_ahead(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut question: Local<BoardQuestion<Option<u64>, Outlook>>,
    mut forecast: ResMut<Forecast>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    forecast.0 = default();
    if board.viewer().is_none() && !board.is_over() && !board.flags().is_empty() {
        match question.ask(&board, scenario.start.par(), outlook) {
            Some(outlook) => forecast.0 = outlook,
            None => _ = redraw.write(RequestRedraw),
        }
    }
}

/// Draws each flag's forecast as a square, so that it cannot be taken for a route's disc.
fn mark_flags(
    board: Res<Board>,
    view: Res<CameraView>,
    forecast: Res<Forecast>,
    mut stamps: ResMut<Stamps>,
) {
    if !view.is_near() {
        return;
    }
    let side = (TILE * 0.3).clamp(14.0 * view.pixel, 24.0 * view.pixel);
    for (tile, team, turns) in &forecast.0.flags {
        let at = board.tile_to_world(*tile) + Vec2::new(-0.3, 0.28) * TILE;
        for (side, color) in
            [(side + 3.0 * view.pixel, theme::TEXT), (side, team_color(&board, team))]
        {
            let half = Vec2::X * side / 2.0;
            stamps.bar(Layer::Marker, [at - half, at + half], side, color);
        }
        let font = side * if *turns < 10 { 0.78 } else { 0.64 };
        stamps.label(Stamp::new(Layer::Marker, at, font, Color::WHITE), turns.to_string());
    }
}
