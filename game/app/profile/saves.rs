//! Save and Load, which share one file.

use bevy::prelude::*;
use marchland::{FileError, files::Source, plugins::Board};

use super::{storage::Storage, writer::Writer};
use crate::app::{
    input::Action,
    scenario::{Fingerprint, OpenScenario, Playthrough, SaveHeading, SaveInfo, open},
    ui::{Dialog, Notices, describe, sentence},
};

/// Writes the save. The player has already confirmed any overwrite.
#[derive(Event, Clone)]
struct WriteSave;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save_or_load).add_observer(write_save);
}

fn file_name(number: usize) -> String {
    if number < 2 { "save.ron".into() } else { format!("save-{number}.ron") }
}

/// A save that cannot be read is never overwritten, so saving moves on to the next number.
fn latest(storage: &Storage) -> Option<usize> {
    // A lower number may have been deleted since.
    (1..100).rfind(|&number| storage.has(&file_name(number)))
}

/// The save that Load would open.
pub(super) fn read_save(storage: &Storage) -> Option<Result<Source, FileError>> {
    Some(storage.read(&file_name(latest(storage)?)))
}

/// Makes a game the one that Load opens, where there is none yet.
pub(super) fn write_first_save(storage: &Storage, game: &Source) -> Result<(), FileError> {
    storage.write(&file_name(1), &game.text)
}

pub(crate) fn has_save(storage: &Storage) -> bool {
    latest(storage).is_some()
}

/// Opens a saved game, or says in a sentence why not.
pub(super) fn resume(source: Result<Source, FileError>) -> Result<OpenScenario, String> {
    source.and_then(OpenScenario::from_source).map_err(|error| {
        format!("The saved game is damaged, or from a newer release. {}", describe(&error))
    })
}

/// The saved game that saving would destroy. An earlier turn of this game is no loss, unless another
/// window has saved it since this one opened the game.
fn at_stake(
    storage: &Storage,
    playthrough: &Playthrough,
    turns_played: u64,
) -> Option<SaveHeading> {
    let source = read_save(storage)?.ok()?;
    if playthrough.own_save == Some(Fingerprint::of(&source.text)) {
        return None;
    }
    let stored = SaveHeading::read(&source).ok()?;
    let is_from_before =
        |stamp: SaveInfo| stamp.game == playthrough.id && stamp.time <= playthrough.opened_at;
    let is_outgrown =
        stored.stamp.is_some_and(is_from_before) && stored.turns_played <= turns_played;
    (!is_outgrown && source.playable().is_ok()).then_some(stored)
}

fn save_or_load(
    action: On<Action>,
    mut commands: Commands,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    storage: Res<Storage>,
) {
    match *action {
        Action::Save => {
            let playthrough = &scenario.playthrough;
            let Some(stored) = at_stake(&storage, playthrough, board.turns_played()) else {
                return commands.trigger(WriteSave);
            };
            let title = match stored.stamp.filter(|stamp| stamp.game == playthrough.id) {
                None => "Save over another game?",
                Some(_) if stored.turns_played > board.turns_played() => "Save over a later turn?",
                Some(_) => "Save over another window's save?",
            };
            Dialog::question(&mut commands, title)
                .say(format!("{}, turn {}, would be lost.", stored.name, stored.turns_played + 1))
                .choice("Save over it", "", WriteSave)
                .cancel("Cancel");
        }
        Action::Load => open(&mut commands, load(&storage)),
        _ => {}
    }
}

fn load(storage: &Storage) -> Result<OpenScenario, String> {
    let source = read_save(storage).ok_or("No game has been saved yet.")?;
    let fingerprint = source.as_ref().ok().map(|source| Fingerprint::of(&source.text));
    let mut scenario = resume(source)?;
    scenario.playthrough.own_save = fingerprint;
    Ok(scenario)
}

fn write_save(
    _: On<WriteSave>,
    board: Res<Board>,
    storage: Res<Storage>,
    mut scenario: ResMut<OpenScenario>,
    mut notices: ResMut<Notices>,
    mut writer: ResMut<Writer>,
) {
    writer.retry();
    let scenario = scenario.bypass_change_detection();
    let is_sound = |old: Source| {
        scenario.playthrough.own_save == Some(Fingerprint::of(&old.text)) || old.playable().is_ok()
    };
    let number = match latest(&storage) {
        Some(number) if storage.read(&file_name(number)).is_ok_and(is_sound) => number,
        Some(number) => number + 1,
        None => 1,
    };
    let text = scenario.saved(board.whole()).to_ron();
    match storage.write(&file_name(number), &text) {
        Ok(()) => {
            scenario.playthrough.own_save = Some(Fingerprint::of(&text));
            notices.tell("Saved.");
        }
        Err(error) => notices.warn(format!("Not saved. {}", sentence(&error.cause()))),
    }
}
