//! "Random world" in the menu.

use std::hash::BuildHasher;

use bevy::{
    platform::{hash::RandomState, time::Instant},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use super::{
    actions::Action,
    scenario::{OpenScenario, open},
    ui::{GridChoice, Notices, ask_for_grid, describe},
};
use crate::{FileError, Scenario, plugins::screen::Stage};

#[derive(Event, Clone)]
struct MakeWorld;

#[derive(Resource, Default)]
struct Making(Option<(Task<Result<Scenario, FileError>>, Instant)>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Making>()
        .add_observer(ask)
        .add_observer(make)
        .add_systems(Update, await_world.before(Stage::Act));
}

fn ask(action: On<Action>, mut commands: Commands) {
    if *action == Action::ChooseWorld {
        ask_for_grid(&mut commands, "Random world", MakeWorld);
    }
}

fn make(_: On<MakeWorld>, choice: Res<GridChoice>, mut making: ResMut<Making>) {
    let Ok(grid) = choice.grid() else { return };
    let seed = RandomState::default().hash_one(Instant::now()) % 100_000;
    let task = AsyncComputeTaskPool::get().spawn(async move { Scenario::generate(grid, seed) });
    making.0 = Some((task, Instant::now()));
}

fn await_world(
    mut commands: Commands,
    mut making: ResMut<Making>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Some((task, began)) = &mut making.0 else { return };
    redraw.write(RequestRedraw);
    let Some(made) = check_ready(task) else {
        notices.working = Some(format!("Making the world… {:.1} s", began.elapsed().as_secs_f32()));
        return;
    };
    (making.0, notices.working) = (None, None);
    open(&mut commands, made.map(OpenScenario::new).map_err(|error| describe(&error)));
}
