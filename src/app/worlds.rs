//! "Random world" in the menu.

use std::hash::BuildHasher;

use bevy::{
    platform::{hash::RandomState, time::Instant},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use super::{
    Action, Opened,
    actions::Perform,
    session,
    ui::{Dialog, Does, GridChoice, Notices, Page, describe},
};
use crate::{FileError, Grid, Scenario, files::SavedGame};

#[derive(Resource, Default)]
struct Making(Option<(Task<Result<Scenario, FileError>>, Instant)>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Making>().add_systems(Update, (ask, await_world).in_set(Perform));
}

fn ask(mut actions: MessageReader<Action>, mut dialog: ResMut<Dialog>) {
    if actions.read().any(|action| *action == Action::ChooseWorld) {
        dialog.open(page(GridChoice::default()));
    }
}

fn page(choice: GridChoice) -> Page {
    let make = Does::new("make", move |world| {
        if let Ok(grid) = choice.grid() {
            world.insert_resource(making(grid));
        }
    });
    choice.offer(Page::new("Random world").choice("Make it", make), page).noted(
        "Cancel",
        "Esc",
        Does::nothing(),
    )
}

fn making(grid: Grid) -> Making {
    let seed = RandomState::default().hash_one(Instant::now()) % 100_000;
    let task = AsyncComputeTaskPool::get().spawn(async move { Scenario::generate(grid, seed) });
    Making(Some((task, Instant::now())))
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
    let opened =
        made.map(|start| Opened { saved: SavedGame::at_start(start, None), text_on_disk: None });
    session::open(&mut commands, move |_| opened.clone().map_err(|error| describe(&error)));
}
