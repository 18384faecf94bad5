//! "Random world" in the menu.

use std::hash::BuildHasher;

use bevy::{
    platform::{hash::RandomState, time::Instant},
    prelude::*,
    window::RequestRedraw,
};
use marchland::{FileError, Scenario, plugins::BoardSystems};

use crate::{
    app::{
        input::Action,
        job::Job,
        scenario::{OpenScenario, ScenarioOpened, open},
        ui::{Dialog, GridChoice, Notices, choose_grid, describe},
    },
    solver::{Budget, Incremental, Solver},
};

#[derive(Event, Clone)]
struct MakeWorld {
    seed: String,
}

/// The world that is being made, and opens when it is done.
#[derive(Resource)]
pub(crate) struct Making {
    job: Option<Job<Result<Scenario, FileError>>>,
    began: Instant,
}

impl Making {
    pub fn new(job: Job<Result<Scenario, FileError>>) -> Self {
        Self { job: Some(job), began: Instant::now() }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(ask).add_observer(make).add_observer(give_up).add_systems(
        Update,
        open_when_made.before(BoardSystems::Act).run_if(resource_exists::<Making>),
    );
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

fn make(asked: On<MakeWorld>, choice: Res<GridChoice>, mut commands: Commands) {
    let Ok(grid) = choice.grid() else { return };
    let Ok(seed) = asked.seed.parse() else {
        return ask_for_world(
            &mut commands,
            &asked.seed,
            Some("That is no seed. A seed is a whole number from 0 up, such as 1066."),
        );
    };
    let fog = choice.fog;
    let job = Job::start(move || {
        let mut world = Scenario::generate(grid, seed)?;
        let mut rules = *world.game.rules();
        rules.fog = fog;
        rules.end_when_certain = true;
        world.game.set_rules(rules).ok();
        world.par =
            Solver::new(&world.game, Budget::QUICK).and_then(|solver| solver.finish().turns());
        Ok(world)
    });
    commands.insert_resource(Making::new(job));
}

/// A world that came late must not take the place of what the player has opened since.
fn give_up(_: On<ScenarioOpened>, mut notices: ResMut<Notices>, mut commands: Commands) {
    commands.remove_resource::<Making>();
    notices.working = None;
}

fn open_when_made(
    mut making: ResMut<Making>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    commands.write_message(RequestRedraw);
    let Some(made) = Job::poll(&mut making.job) else {
        notices.working = Some(format!("Making the world… {} s", making.began.elapsed().as_secs()));
        return;
    };
    commands.remove_resource::<Making>();
    notices.working = None;
    let opened = |world| OpenScenario { is_random_world: true, ..OpenScenario::new(world) };
    open(&mut commands, made.map(opened).map_err(|error| describe(&error)));
}
