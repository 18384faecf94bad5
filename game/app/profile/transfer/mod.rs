//! Files of the player's own, which outlast a browser's storage and go from one device to another:
//! a game or the whole profile out, and any file in.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod system_dialog;

use bevy::prelude::*;
#[cfg(target_family = "wasm")]
use browser as platform;
#[cfg(not(target_family = "wasm"))]
use desktop as platform;
use marchland::{FileError, files::Source, plugins::Board};

use super::{
    export::{self, Imported},
    records::Records,
    writer::{Profile, Subject},
};
use crate::app::{
    input::Action,
    scenario::{OpenScenario, SaveHeading, open},
    ui::{Dialog, Notices, describe},
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(platform::plugin).add_observer(follow_actions);
}

fn follow_actions(
    action: On<Action>,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    records: Res<Records>,
    mut profile: Profile,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match &*action {
        Action::Export => {
            let saved = scenario.saved(board.whole());
            export_game(&mut commands, &SaveHeading::of(&saved), saved.to_ron());
        }
        Action::ExportProfile => match export::export(profile.storage(), &records) {
            Ok(text) => platform::export(&mut commands, "marchland-profile.ron".into(), text),
            Err(error) => notices.warn(describe(&error)),
        },
        Action::ChooseFile => platform::choose_file(&mut commands),
        Action::Open(path) => commands.run_system_cached_with(open_file, Source::read(path)),
        _ => {}
    }
}

pub(super) fn export_game(commands: &mut Commands, heading: &SaveHeading, text: String) {
    let stem = heading.name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
    let turn = heading.turns_played.saturating_add(1);
    platform::export(commands, format!("{stem}-turn-{turn}.ron"), text);
}

/// Merges a profile into the player's, and plays any other file.
fn open_file(
    In(read): In<Result<Source, FileError>>,
    mut profile: Profile,
    mut records: ResMut<Records>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match read {
        Ok(source) if export::is_profile(&source) => {
            match export::import(profile.storage(), &mut records, &source) {
                Ok(Imported::Whole(summary)) => notices.tell(summary),
                Ok(Imported::Part(summary)) => {
                    let records = records.clone();
                    profile
                        .writer
                        .queue(Subject::Records, move |storage| records.clone().store(storage));
                    Dialog::question(&mut commands, "Only part of the profile is added")
                        .say(summary)
                        .choice("Your games…", "", Action::ShowGames)
                        .cancel("Close");
                }
                Err(error) => open(&mut commands, Err(describe(&error))),
            }
        }
        read => open(
            &mut commands,
            read.and_then(OpenScenario::from_source).map_err(|it| describe(&it)),
        ),
    }
}
