//! "Random world" in the menu.

use std::hash::BuildHasher;

use bevy::{
    platform::{hash::RandomState, time::Instant},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use crate::{
    FileError, Rules, Scenario,
    app::{
        input::Action,
        scenario::{OpenScenario, open},
        ui::{Dialog, GridChoice, Notices, choose_grid, describe},
    },
    plugins::screen::Stage,
};

#[derive(Event, Clone)]
struct MakeWorld {
    seed: String,
}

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
        let fresh = RandomState::default().hash_one(Instant::now()) % 100_000;
        ask_for_world(&mut commands, &fresh.to_string(), None);
    }
}

fn ask_for_world(commands: &mut Commands, seed: &str, refusal: Option<&str>) {
    let mut dialog = Dialog::question(commands, "Random world");
    dialog.say("The same seed and settings give the same world.").field("Seed", seed, refusal);
    choose_grid(dialog.answer("Make it", |seed| MakeWorld { seed }));
    dialog.cancel("Cancel");
}

fn make(
    asked: On<MakeWorld>,
    choice: Res<GridChoice>,
    mut making: ResMut<Making>,
    mut commands: Commands,
) {
    let Ok(grid) = choice.grid() else { return };
    let Ok(seed) = asked.seed.parse() else {
        return ask_for_world(
            &mut commands,
            &asked.seed,
            Some("That is no seed. A seed is a whole number from 0 up, such as 1066."),
        );
    };
    let fog = choice.fog;
    let task = AsyncComputeTaskPool::get().spawn(async move {
        let mut world = Scenario::generate(grid, seed)?.with_fog(fog);
        world.game.set_rules(Rules { end_when_certain: true, ..*world.game.rules() }).ok();
        Ok(world)
    });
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
