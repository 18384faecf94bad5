//! The warnings of `check`, on show while the level is edited.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use crate::{
    app::{
        OpenScenario, Screen,
        ui::{Notices, sentence},
    },
    files::doubts,
    plugins::screen::Stage,
};

const MOST_SHOWN: usize = 2;

#[derive(Resource, Default)]
struct Checking {
    is_current: bool,
    task: Option<Task<Vec<String>>>,
}

pub(super) fn plugin(app: &mut App) {
    let stop = |mut checking: ResMut<Checking>, mut notices: ResMut<Notices>| {
        (*checking, notices.doubts) = default()
    };
    app.init_resource::<Checking>()
        .add_systems(Update, check.in_set(Stage::Think).run_if(in_state(Screen::Editing)))
        .add_systems(OnExit(Screen::Editing), stop);
}

/// One check at a time, off the main thread, since on a large map it can take seconds.
fn check(
    scenario: Res<OpenScenario>,
    (mut checking, mut notices): (ResMut<Checking>, ResMut<Notices>),
    mut redraw: MessageWriter<RequestRedraw>,
) {
    checking.is_current &= !scenario.is_changed();
    if let Some(mut found) = checking.task.as_mut().and_then(check_ready) {
        if found.len() > MOST_SHOWN + 1 {
            found[MOST_SHOWN] = format!("And {} more warnings.", found.len() - MOST_SHOWN);
            found.truncate(MOST_SHOWN + 1);
        }
        (notices.doubts, checking.task) = (found, None);
    }
    if !checking.is_current && checking.task.is_none() {
        let (game, par) = (scenario.start.game.clone(), scenario.start.par);
        let work =
            async move { doubts(&game, par).iter().map(|doubt| sentence(&doubt.1)).collect() };
        *checking =
            Checking { is_current: true, task: Some(AsyncComputeTaskPool::get().spawn(work)) };
    }
    if checking.task.is_some() {
        redraw.write(RequestRedraw);
    }
}
