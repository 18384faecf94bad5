//! Keeps unsaved edits in a draft, and offers it after a crash or a kill.

use bevy::prelude::*;

use crate::{
    FileError,
    app::{
        OpenScenario, Screen, Storage, Writer, open,
        ui::{Dialog, describe},
    },
    plugins::screen::Stage,
};

/// A saved game of the edited scenario, which holds its terrain and the name of its file.
const DRAFT: &str = "draft.ron";
/// What that file held, by which saving can tell whether it has changed since.
const ORIGINAL: &str = "draft-original.txt";

#[derive(Event, Clone)]
enum Answer {
    Restore,
    Discard,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostStartup, offer)
        .add_systems(Update, keep.in_set(Stage::Think))
        .add_observer(answer);
}

fn discard(storage: &Storage) -> Result<(), FileError> {
    storage.remove(DRAFT).and_then(|()| storage.remove(ORIGINAL))
}

fn keep(scenario: Res<OpenScenario>, mut writer: ResMut<Writer>, mut had_edits: Local<bool>) {
    if scenario.has_unsaved_edits && scenario.is_changed() {
        let (draft, original) =
            (scenario.saved(&scenario.start.game), scenario.text_on_disk.clone());
        writer.queue("draft", move |storage| {
            original
                .map_or_else(|| storage.remove(ORIGINAL), |text| storage.write(ORIGINAL, &text))?;
            storage.write(DRAFT, &draft.to_ron())
        });
    } else if *had_edits && !scenario.has_unsaved_edits {
        writer.queue("draft", discard);
    }
    *had_edits = scenario.has_unsaved_edits;
}

fn read(storage: &Storage) -> Result<OpenScenario, FileError> {
    let draft = OpenScenario::from_source(storage.read(DRAFT)?)?;
    let text_on_disk = storage.read(ORIGINAL).ok().map(|source| source.text);
    Ok(OpenScenario { text_on_disk, has_unsaved_edits: true, set_aside: None, ..draft })
}

fn offer(storage: Res<Storage>, mut commands: Commands) {
    if storage.has(DRAFT) {
        let name = read(&storage).map_or("a map".into(), |draft| draft.start.name().to_owned());
        Dialog::question(&mut commands, "Unsaved edits")
            .say(format!("The game was closed with unsaved edits to {name}. They are kept until you edit again."))
            .choice("Restore the edits", "", Answer::Restore)
            .choice("Discard the edits", "", Answer::Discard)
            .cancel("Not now");
    }
}

fn answer(
    answer: On<Answer>,
    storage: Res<Storage>,
    mut writer: ResMut<Writer>,
    mut commands: Commands,
) {
    match *answer {
        Answer::Discard => writer.queue("draft", discard),
        Answer::Restore => {
            let draft = read(&storage).map_err(|error| describe(&error));
            if draft.is_ok() {
                commands.set_state(Screen::Editing);
            }
            open(&mut commands, draft);
        }
    }
}
