//! Gives the map another size or terrain file, and keeps what is on it.

use std::path::PathBuf;

use bevy::prelude::*;
use marchland::{Game, Refusal, files::level_files, plugins::Board};

use super::{history::EditHistory, new_map::plain_ground, saving::folder};
use crate::{
    app::{
        files::{ending, read_terrain},
        profile::Storage,
        scenario::OpenScenario,
        ui::{Dialog, Notices, count, describe, sentence, typed_size},
    },
    paths::shipped_terrain,
};

const MOST_OFFERED: usize = 8;

#[derive(Event, Clone)]
pub(super) enum Reshape {
    AskSize,
    Size(String),
    AskTerrain,
    Terrain(PathBuf),
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(reshape);
}

fn ask_size(commands: &mut Commands, size: &str, remark: &str) {
    Dialog::question(commands, "Resize the map")
        .say(remark)
        .ask(size, "Resize", Reshape::Size)
        .cancel("Cancel");
}

fn ask_terrain(commands: &mut Commands, folder: PathBuf) {
    let files = level_files(&folder)
        .into_iter()
        .filter(|file| ending(file) == "ron" && read_terrain(file).is_ok());
    let mut dialog = Dialog::question(commands, "Terrain file");
    dialog.say("Choose one, or type its path from the level's folder.");
    dialog.say("Tiles go by their type's name, or else by its symbol.");
    dialog.ask("", "Use the file typed", move |name| Reshape::Terrain(folder.join(name)));
    dialog.choice("The game's own", "", Reshape::Terrain(shipped_terrain()));
    for file in files.take(MOST_OFFERED) {
        dialog.choice(
            &file.file_name().unwrap_or_default().to_string_lossy(),
            "",
            Reshape::Terrain(file.clone()),
        );
    }
    dialog.cancel("Cancel");
}

/// Returns how many units, flags and destinations fall outside it.
fn resize(game: &mut Game, text: &str) -> Result<usize, String> {
    let (width, height) = typed_size(text)?;
    let terrain = game.map().terrain();
    let filling = terrain.tile_types()[plain_ground(terrain)].name().to_owned();
    game.resize(width, height, &filling).map_err(|it| sentence(&it))
}

fn reshape(
    asked: On<Reshape>,
    mut board: ResMut<Board>,
    mut notices: ResMut<Notices>,
    storage: Res<Storage>,
    mut scenario: ResMut<OpenScenario>,
    mut history: ResMut<EditHistory>,
    mut commands: Commands,
) {
    let mut game = board.whole().clone();
    let mut terrain_file = scenario.start.terrain_file.clone();
    let width = game.map().grid().width();
    let height = game.map().grid().height();
    match &*asked {
        Reshape::AskSize => {
            let remark = "Columns and rows are added, or cut, at the right and the bottom.";
            return ask_size(&mut commands, &format!("{width} x {height}"), remark);
        }
        Reshape::AskTerrain => return ask_terrain(&mut commands, folder(&scenario, &storage)),
        Reshape::Size(text) => match resize(&mut game, text) {
            Ok(0) => {}
            Ok(lost) => notices.warn(format!(
                "{} fell outside the map. Undo brings back all.",
                count(lost as u64, "piece")
            )),
            Err(cause) => return ask_size(&mut commands, text, &cause),
        },
        Reshape::Terrain(file) => {
            let unfit = |refusal: Refusal| {
                format!("The map does not fit that terrain. {}", sentence(&refusal))
            };
            let changed =
                read_terrain(file).map_err(|error| describe(&error)).and_then(|terrain| {
                    game.map().translated(terrain).and_then(|map| game.set_map(map)).map_err(unfit)
                });
            if let Err(cause) = changed {
                return Dialog::question(&mut commands, "The terrain is not changed")
                    .say(cause)
                    .choice("Choose another", "", Reshape::AskTerrain)
                    .cancel("Cancel");
            }
            terrain_file.clone_from(file);
        }
    }
    board.edit(|old| old.clone_from(&game));
    history.record(&mut scenario, |start| (start.game, start.terrain_file) = (game, terrain_file));
}
