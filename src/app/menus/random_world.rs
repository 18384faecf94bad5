//! "Random world" in the menu.

use std::hash::BuildHasher;

use bevy::{
    platform::{hash::RandomState, time::Instant},
    prelude::*,
};

use crate::{
    Rules, Scenario,
    app::{
        input::Action,
        scenario::Making,
        ui::{Dialog, GridChoice, choose_grid},
    },
    plugins::Job,
};

#[derive(Event, Clone)]
struct MakeWorld {
    seed: String,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(ask).add_observer(make);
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
        let mut world = Scenario::generate(grid, seed)?.with_fog(fog);
        world.game.set_rules(Rules { end_when_certain: true, ..*world.game.rules() }).ok();
        Ok(world)
    });
    commands.insert_resource(Making::new("world", job));
}
