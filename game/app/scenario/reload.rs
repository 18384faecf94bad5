//! Follows the scenario, terrain, tileset and image files as they are saved.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use bevy::{
    prelude::*,
    window::RequestRedraw,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use marchland::{
    FileError, Game, Refusal, Terrain,
    files::{Source, on_disk},
    plugins::{Board, BoardSystems, TileImages, TileTypes},
};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{
    current::{OpenScenario, ScenarioOpened},
    leaving::Leave,
};
use crate::{
    app::{files::ending, ui::Notices},
    news::news,
};

/// What the watcher's thread and the game share.
#[derive(Default)]
struct Files {
    watched: BTreeSet<PathBuf>,
    /// Whether every file in a watched folder counts. It does while there is a problem, which any
    /// of them may mend.
    heeds_all: bool,
    changed: BTreeSet<PathBuf>,
    /// Whether a folder above a watched file has come or gone, and its watch with it.
    folders_changed: bool,
}

#[derive(Resource)]
struct Watch {
    watcher: RecommendedWatcher,
    files: Arc<Mutex<Files>>,
}

#[derive(Resource, Default)]
struct Reloading {
    /// The scenario's text when the designer was last asked about it.
    offered: Option<String>,
    /// Whether the terrain was refused for stranding a unit. It is tried again when the units have
    /// moved.
    stranded: bool,
    /// Whether a tileset has changed, so that the same text now means another map.
    is_outdated: bool,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (follow_files, watch_files).chain().run_if(resource_exists::<Watch>);
    app.init_resource::<Reloading>()
        .add_observer(start_afresh)
        .add_systems(Startup, start_watcher)
        .add_systems(Update, systems.before(BoardSystems::Act));
}

fn start_afresh(_: On<ScenarioOpened>, mut state: ResMut<Reloading>, mut notices: ResMut<Notices>) {
    (*state, notices.problem) = (default(), None);
}

fn start_watcher(
    mut commands: Commands,
    event_loop: Option<Res<EventLoopProxyWrapper>>,
    mut notices: ResMut<Notices>,
) {
    let files = Arc::<Mutex<Files>>::default();
    let event_loop = event_loop.map(|it| (**it).clone());
    let shared = files.clone();
    let hear = move |event: notify::Result<notify::Event>| {
        let files = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        let paths =
            event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
        for path in paths {
            let is_folder =
                files.watched.iter().any(|file| *file != path && file.starts_with(&path));
            files.folders_changed |= is_folder;
            if is_folder || files.heeds_all || files.watched.contains(&path) {
                files.changed.insert(path);
            }
        }
        // A resting game runs no frames until it is woken.
        if let Some(event_loop) = &event_loop
            && !files.changed.is_empty()
        {
            event_loop.send_event(WinitUserEvent::WakeUp).ok();
        }
    };
    match notify::recommended_watcher(hear) {
        Ok(watcher) => commands.insert_resource(Watch { watcher, files }),
        Err(error) => notices.warn(format!("Changes to files will not be followed: {error}.")),
    }
}

/// The names under which a file is reported: in its own folder, and where a link to it leads.
fn real_paths(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let file = on_disk(path).and_then(|file| std::path::absolute(file).ok());
    let in_folder = |file: &PathBuf| {
        let folder = nearest_folder(file)?;
        Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?))
    };
    [file.as_ref().and_then(in_folder), file.and_then(|file| file.canonicalize().ok())]
        .into_iter()
        .flatten()
}

/// The folder of a file, or while that is missing the nearest above it.
fn nearest_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.is_dir())
}

/// The Tiled map from which the scenario has its pictures, and the files that it names.
fn tiled_files(scenario: &OpenScenario) -> impl Iterator<Item = &Path> {
    let artwork = scenario.file().and(scenario.start.game.map().artwork());
    artwork.into_iter().flat_map(|art| art.files())
}

/// Watches folders, since an editor that saves by renaming replaces the file itself.
fn watch_files(
    scenario: Res<OpenScenario>,
    types: Res<TileTypes>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut watch: ResMut<Watch>,
    mut known: Local<(Vec<PathBuf>, BTreeSet<PathBuf>)>,
) {
    let mut paths: Vec<_> = types.image_files().chain(tiled_files(&scenario)).collect();
    if scenario.follows_terrain_file() {
        paths.extend(scenario.origin.as_deref());
        paths.push(&scenario.start.terrain_file);
    }
    paths.extend(notices.problem.as_ref().map(FileError::path));
    let paths: Vec<_> = paths.into_iter().map(Path::to_owned).collect();
    let Watch { watcher, files } = &mut *watch;
    let lock = || files.lock().unwrap_or_else(PoisonError::into_inner);
    let folders_changed = std::mem::take(&mut lock().folders_changed);
    if paths == known.0 && !folders_changed {
        return;
    }
    let watched: BTreeSet<_> = paths.iter().flat_map(|path| real_paths(path)).collect();
    let folders = || -> BTreeSet<_> {
        watched.iter().filter_map(|file| Some(nearest_folder(file)?.to_owned())).collect()
    };
    let wanted = folders();
    lock().watched.clone_from(&watched);
    for folder in known.1.iter().filter(|&it| folders_changed || !wanted.contains(it)) {
        // The watch of a folder that is gone has ended already.
        watcher.unwatch(folder).ok();
    }
    for folder in wanted.iter().filter(|&it| folders_changed || !known.1.contains(it)) {
        if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
            && folder.is_dir()
        {
            notices.warn(format!("Changes in {} will not be followed: {error}.", folder.display()));
        }
    }
    let mut files = lock();
    files.heeds_all = notices.problem.is_some();
    // Files and folders may have come while nobody was watching.
    files.folders_changed |= folders() != wanted;
    if folders_changed {
        files.changed.extend(watched.iter().cloned());
        redraw.write(RequestRedraw);
    }
    *known = (paths, wanted);
}

fn follow_files(
    mut commands: Commands,
    watch: Res<Watch>,
    types: Res<TileTypes>,
    mut images: ResMut<TileImages>,
    mut scenario: ResMut<OpenScenario>,
    mut board: ResMut<Board>,
    mut state: ResMut<Reloading>,
    mut notices: ResMut<Notices>,
) {
    let changed =
        std::mem::take(&mut watch.files.lock().unwrap_or_else(PoisonError::into_inner).changed);
    if changed.is_empty() && !(state.stranded && board.is_changed()) {
        return;
    }
    commands.write_message(RequestRedraw);
    if types.image_files().flat_map(real_paths).any(|image| changed.contains(&image)) {
        images.set_changed();
    }
    state.stranded = false;
    let is_touched = |file: &Path| real_paths(file).any(|file| changed.contains(&file));
    let is_image =
        |file: &Path| ["png", "svg", "jpg", "jpeg", "bmp", "gif"].contains(&&*ending(file));
    let is_origin = |file: &Path| scenario.origin.as_deref() == Some(file);
    for file in tiled_files(&scenario).filter(|file| is_touched(file) && !is_origin(file)) {
        if is_image(file) { images.set_changed() } else { state.is_outdated = true }
    }
    let (rewritten, problem) = match rewritten(&scenario, &mut state) {
        Ok(rewritten) => (rewritten, None),
        Err(problem) => (None, Some(problem)),
    };
    let is_kept = rewritten.is_none() || scenario.has_unsaved_edits;
    let follows = is_kept && problem.is_none() && scenario.follows_terrain_file();
    rewritten.into_iter().for_each(|new| commands.trigger(Leave::Reload(Box::new(new))));
    let reload_terrain = || {
        let source = Source::read(&scenario.start.terrain_file)?;
        let terrain = source.terrain_file()?;
        if terrain != *board.whole().map().terrain() {
            let dropped =
                change_terrain(&mut scenario, &mut board, &terrain).map_err(|refusal| {
                    state.stranded = true;
                    blame(&source, &refusal)
                })?;
            dropped
                .iter()
                .filter_map(|event| news(&board, event))
                .for_each(|text| notices.warn(text));
        }
        Ok(())
    };
    notices.problem = follows.then(reload_terrain).and_then(Result::err).or(problem);
}

/// The scenario in its file, if that has changed since it was last read or offered.
fn rewritten(
    open: &OpenScenario,
    state: &mut Reloading,
) -> Result<Option<OpenScenario>, FileError> {
    let Some(origin) = &open.origin else { return Ok(None) };
    let Some(known) = &open.text_on_disk else { return Ok(None) };
    let source = Source::read(origin)?;
    if !state.is_outdated && (source.text == *known || Some(&source.text) == state.offered.as_ref())
    {
        // The file is unchanged, but a change to its terrain may have broken it.
        return if open.has_unsaved_edits { Ok(None) } else { source.playable().map(|_| None) };
    }
    let new = OpenScenario::from_source(source)?;
    (state.offered, state.is_outdated) = (new.text_on_disk.clone(), false);
    Ok(Some(new))
}

/// Changes the terrain under the scenario and every game of it, or under none.
fn change_terrain(
    scenario: &mut ResMut<OpenScenario>,
    board: &mut ResMut<Board>,
    terrain: &Terrain,
) -> Result<Vec<marchland::Event>, Refusal> {
    let change = |game: &mut Game| game.set_terrain(terrain.clone());
    let mut new = scenario.clone();
    let mut game = board.whole().clone();
    change(&mut new.start.game)?;
    new.set_aside.as_mut().map(change).transpose()?;
    let dropped = change(&mut game)?;
    **scenario = new;
    board.edit(|old| *old = game);
    Ok(dropped)
}

/// Points at the tile type on which a unit can no longer stand.
fn blame(source: &Source, refusal: &Refusal) -> FileError {
    let culprit = match refusal {
        Refusal::CannotStand { tile_type, .. } => {
            source.text.matches(&format!("\"{tile_type}\"")).next()
        }
        _ => None,
    };
    culprit
        .map_or_else(|| FileError::new(&source.path, refusal), |line| source.fault(line, refusal))
}
