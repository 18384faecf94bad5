//! The warnings of `check`, on show while the level is edited.

use bevy::{ecs::change_detection::Tick, prelude::*, window::RequestRedraw};
use marchland::{
    Game,
    plugins::{Board, BoardSystems},
};

use crate::{
    app::{
        job::Job,
        scenario::OpenScenario,
        states::Screen,
        ui::{Notices, sentence},
    },
    warnings::warnings,
};

const MOST_SHOWN: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, check.in_set(BoardSystems::Think).run_if(in_state(Screen::Editing)))
        .add_systems(OnExit(Screen::Editing), |mut notices: ResMut<Notices>| {
            notices.warnings.clear()
        });
}

/// The old warnings stay up until there are new ones, so that they do not flicker under a brush.
fn check(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut checked: Local<Option<(Tick, Option<u64>)>>,
    mut job: Local<Option<Job<Vec<String>>>>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let par = scenario.start.par;
    let now = Some((board.last_changed(), par));
    if let Some(found) = Job::poll(&mut job).filter(|_| *checked == now) {
        notices.warnings = found;
    }
    // A stale job ends first, or a brush would start one in every frame.
    if job.is_none() && *checked != now {
        let game = board.whole().clone();
        *job = Some(Job::start(move || first_warnings(&game, par)));
        *checked = now;
    }
    if job.is_some() {
        redraw.write(RequestRedraw);
    }
}

fn first_warnings(game: &Game, par: Option<u64>) -> Vec<String> {
    let mut found: Vec<_> = warnings(game, par).iter().map(|it| sentence(&it.1)).collect();
    if found.len() > MOST_SHOWN + 1 {
        found[MOST_SHOWN] = format!("And {} more warnings.", found.len() - MOST_SHOWN);
        found.truncate(MOST_SHOWN + 1);
    }
    found
}
