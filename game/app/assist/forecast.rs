//! Shows on each flag who gets there first, under the orders as they stand. It is off in fog.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};
use marchland::{
    Game, Tile, UnitId,
    plugins::{
        Board, BoardLayer, BoardQuestion, BoardSystems, BoardView, PathStyle, RouteMarkers, Stamp,
        Stamps,
    },
};

use crate::{
    app::{
        board::team_color,
        lookups::TILE,
        scenario::OpenScenario,
        ui::{count, theme},
    },
    news::why_first,
    solver::{Outlook, Taking, outlook},
    words::shown,
};

#[derive(Resource, Default)]
pub(crate) struct Forecast(pub Arc<Outlook>);

impl Forecast {
    pub fn taking(&self, flag: Tile) -> Option<&Taking> {
        self.0.flags.iter().find(|taking| taking.flag == flag)
    }

    /// Why a unit's line to a flag will not come true, if it will not.
    pub fn setback(&self, game: &Game, id: UnitId) -> Option<String> {
        let taking = self.taking(game.destination(id)?)?;
        let promised = game.turns_to_go(id)?.max(1);
        let name = shown(game.unit(id)?.name());
        if taking.unit == id {
            let turns = taking.turns;
            return (turns > promised).then(|| format!("A rival will get in the way of {name}, who then needs {turns} turns, not {promised}."));
        }
        let rival =
            shown(game.unit(taking.unit).filter(|_| !game.are_allied(id, taking.unit))?.name());
        Some(match why_first(game, taking.unit, id) {
            _ if taking.turns > promised => {
                format!("A rival will get in the way of {name}, and {rival} takes that flag.")
            }
            Some(why) if taking.turns == promised => {
                format!("{rival} will get to the flag before {name}: {why}.")
            }
            _ => format!(
                "{rival} will get to the flag before {name}, who needs {}.",
                count(promised, "turn")
            ),
        })
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Forecast>().add_systems(
        Update,
        (look_ahead.in_set(BoardSystems::Animate), mark_flags.in_set(BoardSystems::Draw)),
    );
}

fn look_ahead(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut question: Local<BoardQuestion<Option<u64>, Outlook>>,
    view: Res<BoardView>,
    mut forecast: ResMut<Forecast>,
    mut lines: ResMut<PathStyle>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    forecast.0 = default();
    if board.viewer().is_none() && !board.is_over() && !board.flags().is_empty() {
        match question.ask(&board, scenario.start.par(), outlook) {
            Some(outlook) => forecast.0 = outlook,
            None => _ = redraw.write(RequestRedraw),
        }
    }
    let marked = forecast.0.flags.iter().filter(|_| view.is_near());
    lines.unnumbered = marked.map(|taking| taking.flag).collect();
}

/// Draws each flag's forecast as a square, so that it cannot be taken for a unit or a route's disc. It
/// has a `!` where a line of the player's promises otherwise, and gives way to a preview's number.
fn mark_flags(
    board: Res<Board>,
    view: Res<BoardView>,
    forecast: Res<Forecast>,
    markers: Res<RouteMarkers>,
    mut stamps: ResMut<Stamps>,
) {
    if !view.is_near() || forecast.0.flags.is_empty() {
        return;
    }
    let spoilt = board
        .units()
        .filter(|&(id, _)| !board.is_computer(id) && forecast.setback(&board, id).is_some());
    let spoilt: Vec<_> = spoilt.filter_map(|(id, _)| board.destination(id)).collect();
    let height = (TILE * 0.34).clamp(15.0 * view.pixel, 26.0 * view.pixel);
    for Taking { flag, team, turns, .. } in
        forecast.0.flags.iter().filter(|it| !markers.has(it.flag))
    {
        let at = board.tile_to_world(*flag) + Vec2::new(1.0, -1.0) * (0.3 * TILE).max(0.6 * height);
        let text = format!("{turns}{}", if spoilt.contains(flag) { "!" } else { "" });
        let width = height * (0.65 + 0.35 * text.len() as f32);
        for (rim, color) in [(3.0 * view.pixel, theme::TEXT), (0.0, team_color(&board, team))] {
            let half = Vec2::X * (width + rim) / 2.0;
            stamps.bar(BoardLayer::Marker, [at - half, at + half], height + rim, color);
        }
        stamps.label(Stamp::new(BoardLayer::Marker, at, height * 0.74, Color::WHITE), text);
    }
}
