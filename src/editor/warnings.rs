//! The warnings of `check`, on show while the level is edited.

use bevy::{prelude::*, window::RequestRedraw};

use crate::{
    Game,
    app::{
        scenario::OpenScenario,
        states::Screen,
        ui::{Notices, sentence},
    },
    files::warnings,
    plugins::{Board, BoardQuestion, screen::Stage},
};

const MOST_SHOWN: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, check.in_set(Stage::Think).run_if(in_state(Screen::Editing)))
        .add_systems(OnExit(Screen::Editing), |mut notices: ResMut<Notices>| {
            notices.warnings.clear()
        });
}

/// The old warnings stay up until there are new ones, so that they do not flicker under a brush.
fn check(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut question: Local<BoardQuestion<Option<u64>, Vec<String>>>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    match question.ask_slow(&board, scenario.start.par, first_warnings) {
        Some(found) => notices.warnings.clone_from(&found),
        None => _ = redraw.write(RequestRedraw),
    }
}

fn first_warnings(shown: &Game, par: Option<u64>) -> Vec<String> {
    // A clone of what the board shows is the whole game.
    let mut found: Vec<_> =
        warnings(&shown.clone(), par).iter().map(|it| sentence(&it.1)).collect();
    if found.len() > MOST_SHOWN + 1 {
        found[MOST_SHOWN] = format!("And {} more warnings.", found.len() - MOST_SHOWN);
        found.truncate(MOST_SHOWN + 1);
    }
    found
}
