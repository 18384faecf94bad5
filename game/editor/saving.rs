//! Writes the scenario, and asks first wherever that would lose something.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use marchland::{
    FileError,
    files::{Source, on_disk},
};

use super::history::EditHistory;
use crate::app::{
    files::ending,
    input::Action,
    profile::{Answer, Storage, ask_for_path},
    scenario::OpenScenario,
    ui::{Dialog, Notices, describe},
};

#[derive(Event, Clone)]
pub(super) struct SaveCopy;

#[derive(Event, Clone)]
struct SaveAs(PathBuf);

/// The answer of the system's dialog, behind which the game has gone on.
#[derive(Event)]
pub(super) struct Chosen {
    pub file: PathBuf,
    pub scenarios_left: u64,
}

/// Writes the file. The designer has already agreed to lose whatever is in it.
#[derive(Event, Clone)]
struct Write(PathBuf);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save)
        .add_observer(save_copy)
        .add_observer(save_chosen)
        .add_observer(save_as)
        .add_observer(write);
}

/// The file that the scenario came from, if it is one that can be written back.
fn own_file(scenario: &OpenScenario) -> Option<PathBuf> {
    scenario.origin.clone().filter(|path| {
        scenario.text_on_disk.is_some()
            && on_disk(path).is_some()
            && !["tmx", "tmj", "json", "map"].contains(&&*ending(path))
    })
}

/// Whether a scenario has more comment marks than its names and rows account for.
fn has_comments(file: &Source) -> bool {
    let marks = |text: &str| text.matches("//").count() + text.matches("/*").count();
    let bare = file.playable().map_or(0, |saved| marks(&saved.start.to_ron(file.path.parent())));
    marks(&file.text) > bare
}

fn save(action: On<Action>, scenario: Res<OpenScenario>, mut commands: Commands) {
    if *action != Action::SaveEdits {
        return;
    }
    let Some(path) = own_file(&scenario) else { return commands.trigger(SaveCopy) };
    let loss = match Source::read(&path) {
        Err(_) if on_disk(&path).is_some_and(|file| !file.exists()) => None,
        Ok(now) if Some(&now.text) == scenario.text_on_disk.as_ref() => has_comments(&now)
            .then_some("This file has comments in it, and saving over it would lose them."),
        _ => Some(
            "This file has changed on disk since it was opened. Saving over it would lose that change.",
        ),
    };
    write_unless(&mut commands, path, loss);
}

/// The folder that the scenario is in, or would be saved in.
pub(super) fn folder(scenario: &OpenScenario, storage: &Storage) -> PathBuf {
    let origin = scenario.file();
    let beside = origin.and_then(|path| Some(on_disk(path)?.parent()?.to_owned()));
    beside.unwrap_or_else(|| storage.scenarios())
}

fn save_copy(
    _: On<SaveCopy>,
    scenario: Res<OpenScenario>,
    storage: Res<Storage>,
    history: Res<EditHistory>,
    mut commands: Commands,
) {
    let scenarios_left = history.scenarios_left;
    let folder = folder(&scenario, &storage);
    let suggestion =
        scenario.start.name().to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-");
    let shown = std::path::absolute(Path::new(".").join(&folder)).unwrap_or_default();
    // The dialog cannot open in a folder that is not there.
    std::fs::create_dir_all(&shown).ok();
    ask_for_path(
        &mut commands,
        shown.clone(),
        Some(format!("{suggestion}.ron")),
        move |commands, answer| match answer {
            Answer::Chosen(file) => commands.trigger(Chosen { file, scenarios_left }),
            Answer::NoDialog => ask_for_name(commands, folder.clone(), &shown, &suggestion),
        },
    );
}

fn save_chosen(chosen: On<Chosen>, history: Res<EditHistory>, mut commands: Commands) {
    if chosen.scenarios_left != history.scenarios_left {
        Dialog::question(&mut commands, "Not saved")
            .say("Another level was opened while the file was being chosen.")
            .cancel("Close");
    } else if ending(&chosen.file) == "ron" {
        commands.trigger(Write(chosen.file.clone()));
    } else {
        commands.trigger(SaveAs(chosen.file.with_added_extension("ron")));
    }
}

fn ask_for_name(commands: &mut Commands, folder: PathBuf, shown: &Path, suggestion: &str) {
    let named = move |name: String| {
        let name = name.trim_end_matches(".ron");
        SaveAs(folder.join(format!("{}.ron", if name.is_empty() { "untitled" } else { name })))
    };
    let mut dialog = Dialog::question(commands, "Save as");
    dialog.say(format!("A name for the file, in {}", shown.display()));
    dialog.ask(suggestion, "Save", named).cancel("Cancel");
}

fn save_as(save: On<SaveAs>, mut commands: Commands) {
    let loss =
        save.0.exists().then_some("There is a file of this name already, and it would be lost.");
    write_unless(&mut commands, save.0.clone(), loss);
}

fn write_unless(commands: &mut Commands, path: PathBuf, loss: Option<&str>) {
    let Some(loss) = loss else { return commands.trigger(Write(path)) };
    let mut dialog = Dialog::question(commands, "Save over the file?");
    dialog
        .say(loss)
        .choice("Save a copy", "", SaveCopy)
        .choice("Save over it", "", Write(path))
        .cancel("Cancel");
}

fn write(
    write: On<Write>,
    mut scenario: ResMut<OpenScenario>,
    mut notices: ResMut<Notices>,
    mut history: ResMut<EditHistory>,
    mut commands: Commands,
) {
    let terrain_file = scenario.start.terrain_file.clone();
    match write_files(&mut scenario, &write.0) {
        Ok(file) => {
            history.follow_terrain(&terrain_file, &scenario.start.terrain_file);
            notices.problem = None;
            notices.tell(format!("Saved to {}", file.display()));
        }
        Err(error) => {
            let mut dialog = Dialog::question(&mut commands, "Not saved");
            dialog.say(describe(&error)).choice("Save a copy", "", SaveCopy).cancel("Cancel");
        }
    }
}

fn write_files(scenario: &mut OpenScenario, path: &Path) -> Result<PathBuf, FileError> {
    let file = on_disk(path).unwrap_or_else(|| path.to_owned());
    let mut start = scenario.start.clone();
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder).map_err(|cause| FileError::new(folder, cause))?;
    }
    // A saved game brings its own terrain, which may be in no file any more.
    let is_gone = on_disk(&start.terrain_file).is_some_and(|file| !file.exists());
    let text = if !is_gone && scenario.follows_terrain_file() {
        let source = Source::new(&file, &start.to_ron(file.parent()));
        source.playable()?;
        source.write()?;
        source.text
    } else {
        start.save(&file)?;
        let source = Source::read(&file)?;
        start.terrain_file = source.playable()?.start.terrain_file;
        source.text
    };
    (scenario.start, scenario.origin) = (start, Some(path.to_owned()));
    (scenario.text_on_disk, scenario.has_unsaved_edits) = (Some(text), false);
    Ok(file)
}
