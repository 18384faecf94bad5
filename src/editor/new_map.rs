//! "New map": a blank scenario on the terrain that is open.

use bevy::prelude::*;

use crate::{
    Game, Map, Refusal, Rules, Scenario,
    app::{
        Leave, OpenScenario,
        ui::{Dialog, GridChoice, Notices, choose_grid, sentence},
    },
};

#[derive(Event, Clone)]
pub(super) struct NewMap;

#[derive(Event, Clone)]
struct MakeMap;

pub(super) fn plugin(app: &mut App) {
    let ask = |_: On<NewMap>, mut commands: Commands| {
        let mut dialog = Dialog::question(&mut commands, "New map");
        choose_grid(dialog.choice("Make it", "", MakeMap));
        dialog.cancel("Cancel");
    };
    app.add_observer(ask).add_observer(make);
}

fn make(
    _: On<MakeMap>,
    (scenario, choice): (Res<OpenScenario>, Res<GridChoice>),
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match blank(&scenario.start, *choice) {
        Ok(blank) => commands.trigger(Leave::Open(Box::new(OpenScenario::new(blank)))),
        Err(refusal) => notices.warn(sentence(&refusal)),
    }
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
    let scenario =
        Scenario::new("Untitled", Game::new(map, Rules { fog: choice.fog, ..default() }));
    Ok(Scenario { terrain_file: open.terrain_file.clone(), ..scenario })
}
