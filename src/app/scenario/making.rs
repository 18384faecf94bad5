//! A puzzle or a random world that is being made, and opens when it is done.

use bevy::{platform::time::Instant, prelude::*, window::RequestRedraw};

use super::{
    current::{OpenScenario, ScenarioOpened},
    leaving::open,
};
use crate::{
    FileError, Scenario,
    app::ui::{Notices, describe},
    plugins::{Job, screen::Stage},
};

/// The level that is being made. Inserting another drops this one.
#[derive(Resource)]
pub(crate) struct Making {
    /// What is being made, as in "Making the puzzle".
    noun: &'static str,
    job: Option<Job<Result<Scenario, FileError>>>,
    began: Instant,
}

impl Making {
    pub fn new(noun: &'static str, job: Job<Result<Scenario, FileError>>) -> Self {
        Self { noun, job: Some(job), began: Instant::now() }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(give_up)
        .add_systems(Update, open_when_made.before(Stage::Act).run_if(resource_exists::<Making>));
}

/// A level that came late must not take the place of what the player has opened since.
fn give_up(_: On<ScenarioOpened>, mut notices: ResMut<Notices>, mut commands: Commands) {
    commands.remove_resource::<Making>();
    notices.working = None;
}

fn open_when_made(
    mut making: ResMut<Making>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut commands: Commands,
) {
    redraw.write(RequestRedraw);
    let Some(made) = Job::poll(&mut making.job) else {
        let seconds = making.began.elapsed().as_secs();
        notices.working = Some(format!("Making the {}… {seconds} s", making.noun));
        return;
    };
    commands.remove_resource::<Making>();
    notices.working = None;
    open(&mut commands, made.map(OpenScenario::new).map_err(|error| describe(&error)));
}
