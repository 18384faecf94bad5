//! "New map": a blank scenario on the terrain that is open.

use bevy::prelude::*;

use crate::{
    Game, Map, Rules, Scenario, Terrain,
    app::{
        scenario::{Leave, OpenScenario},
        ui::{Dialog, GridChoice, choose_tiles, sentence, typed_size},
    },
    rules::TileId,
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
pub(super) fn plain_ground(terrain: &Terrain) -> TileId {
    TileId(terrain.tile_types().iter().position(|ground| ground.cost.is_some()).unwrap_or(0) as u8)
}

fn blank(open: &Scenario, mut choice: GridChoice, size: &str) -> Result<Scenario, String> {
    choice.size = typed_size(size)?;
    let grid = choice.grid().map_err(|refusal| sentence(&refusal))?;
    // A Tiled map adds types of its own to those of the file.
    let on_file =
        open.game.map().artwork.as_ref().and_then(|_| Terrain::read(&open.terrain_file).ok());
    let terrain = on_file.unwrap_or_else(|| open.game.map().terrain().clone());
    let tiles = vec![plain_ground(&terrain); grid.area()];
    let game =
        Game::new(Map::of(grid, terrain.into(), tiles), Rules { fog: choice.fog, ..default() });
    Ok(Scenario { terrain_file: open.terrain_file.clone(), ..Scenario::new("Untitled", game) })
}
