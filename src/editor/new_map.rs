//! "New map": a blank scenario on the terrain that is open.

use bevy::prelude::*;

use crate::{
    Game, Map, Refusal, Rules, Scenario,
    app::{
        Opened, Session,
        ui::{Dialog, Does, GridChoice, Notices, Page, sentence},
        unless_unsaved,
    },
    files::SavedGame,
};

pub(super) fn ask() -> Does {
    Does::new("new map", |world| world.resource_mut::<Dialog>().open(page(GridChoice::default())))
}

fn page(choice: GridChoice) -> Page {
    let start =
        Does::new("", move |world| match blank(&world.resource::<Session>().start, choice) {
            Ok(scenario) => {
                Opened { saved: SavedGame::at_start(scenario, None), text_on_disk: None }
                    .start(world, false)
            }
            Err(refusal) => world.resource_mut::<Notices>().warn(sentence(&refusal)),
        });
    let make = Does::new("", move |world| {
        unless_unsaved(world, "A new map would lose them.", start.clone())
    });
    choice.offer(Page::new("New map").choice("Make it", make), page).noted(
        "Cancel",
        "Esc",
        Does::nothing(),
    )
}

fn blank(open: &Scenario, choice: GridChoice) -> Result<Scenario, Refusal> {
    let terrain = open.game.map().terrain();
    let ground = terrain
        .tile_types()
        .iter()
        .find(|ground| ground.cost.is_some())
        .or(terrain.tile_types().first());
    let map =
        Map::filled(terrain.clone(), choice.grid()?, ground.map_or("", |ground| ground.name()))?;
    let scenario = Scenario::new("Untitled", Game::new(map, Rules::default()));
    Ok(Scenario { terrain_file: open.terrain_file.clone(), ..scenario })
}
