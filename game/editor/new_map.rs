//! "New map": a blank scenario on the terrain that is open.

use bevy::prelude::*;
use marchland::{Game, Map, Rules, Scenario, Terrain};

use crate::app::{
    files::read_terrain,
    scenario::{Leave, OpenScenario},
    ui::{Dialog, GridChoice, choose_tiles, sentence, typed_size},
};

#[derive(Event, Clone)]
pub(super) struct NewMap;

/// With the size as it was typed.
#[derive(Event, Clone)]
struct MakeMap(String);

pub(super) fn plugin(app: &mut App) {
    let begin = |_: On<NewMap>, mut commands: Commands| ask(&mut commands, "20 x 14", None);
    app.add_observer(begin).add_observer(make);
}

fn ask(commands: &mut Commands, size: &str, refusal: Option<&str>) {
    let mut dialog = Dialog::question(commands, "New map");
    choose_tiles(
        dialog.field("Its size, in columns and rows", size, refusal).answer("Make it", MakeMap),
    );
    dialog.cancel("Cancel");
}

fn make(
    asked: On<MakeMap>,
    scenario: Res<OpenScenario>,
    choice: Res<GridChoice>,
    mut commands: Commands,
) {
    match blank(&scenario.start, *choice, &asked.0) {
        Ok(blank) => commands.trigger(Leave::Open(Box::new(OpenScenario::new(blank)))),
        Err(cause) => ask(&mut commands, &asked.0, Some(&cause)),
    }
}

/// The first tile type that can be walked on.
pub(super) fn plain_ground(terrain: &Terrain) -> usize {
    terrain.tile_types().iter().position(|ground| ground.cost().is_some()).unwrap_or(0)
}

fn blank(open: &Scenario, mut choice: GridChoice, size: &str) -> Result<Scenario, String> {
    choice.size = typed_size(size)?;
    let grid = choice.grid().map_err(|refusal| sentence(&refusal))?;
    // A Tiled map adds types of its own to those of the file.
    let on_file = open.game.map().artwork().and_then(|_| read_terrain(&open.terrain_file).ok());
    let terrain = on_file.unwrap_or_else(|| open.game.map().terrain().clone());
    let ground = terrain.tile_types()[plain_ground(&terrain)].name().to_owned();
    let map = Map::filled(terrain, grid, &ground).map_err(|refusal| sentence(&refusal))?;
    let mut rules = Rules::default();
    rules.fog = choice.fog;
    let mut blank = Scenario::new("Untitled", Game::new(map, rules));
    blank.terrain_file.clone_from(&open.terrain_file);
    Ok(blank)
}
