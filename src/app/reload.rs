//! Follows the scenario, terrain and image files as they are saved.
//!
//! The files are polled by path, which sees a save in place and a save by rename alike, on any
//! file system.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, SystemTime},
};

use bevy::{
    prelude::*,
    window::RequestRedraw,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};

use super::{
    Opened, Session, Started,
    ui::{Does, Notices},
    unless_unsaved,
};
use crate::{
    FileError, Game, Refusal, Terrain,
    files::{Source, on_disk},
    plugins::{Board, TileArt, screen::Stage},
};

const POLL: Duration = Duration::from_millis(150);

type Stamp = Option<(u64, Option<SystemTime>, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(on_disk(path)?).ok()?;
    Some((file.len(), file.modified().ok(), file.created().ok()))
}

#[derive(Resource, Default)]
struct Watch {
    /// Each file as it was when it was last read.
    files: Arc<Mutex<BTreeMap<PathBuf, Stamp>>>,
    /// A terrain that would strand a unit is tried again when the units have moved.
    stranded: bool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Watch>()
        .add_systems(Startup, wake_on_change)
        .add_systems(Update, follow_files.before(Stage::Act));
}

/// A resting game runs no frames, so a thread looks at the files for it.
fn wake_on_change(watch: Res<Watch>, event_loop: Option<Res<EventLoopProxyWrapper>>) {
    if let Some(event_loop) = event_loop {
        let (files, event_loop) = (watch.files.clone(), (**event_loop).clone());
        thread::spawn(move || {
            loop {
                thread::sleep(POLL);
                let changed = locked(&files).iter().any(|(path, known)| stamp(path) != *known);
                if changed && event_loop.send_event(WinitUserEvent::WakeUp).is_err() {
                    return;
                }
            }
        });
    }
}

fn follow_files(world: &mut World, mut starts: Local<bevy::ecs::message::MessageCursor<Started>>) {
    let started = starts.read(world.resource()).count() > 0;
    let files = world.resource::<Watch>().files.clone();
    let changed: Vec<_> = {
        let mut files = locked(&files);
        if started {
            files.clear();
        }
        let changed = files.iter_mut().filter_map(|(path, known)| {
            let now = stamp(path);
            (std::mem::replace(known, now) != now).then(|| path.clone())
        });
        changed.collect()
    };
    let retry = world.resource::<Watch>().stranded && world.is_resource_changed::<Board>();
    if started || retry || !changed.is_empty() {
        world.resource_mut::<Watch>().stranded = false;
        world.resource_mut::<Notices>().problem = if started { None } else { reload(world).err() };
        world.write_message(RequestRedraw);
    }

    let (session, board) = (world.resource::<Session>(), world.resource::<Board>());
    let images = || {
        board.map().terrain().tile_types().iter().filter_map(|tile_type| tile_type.image.as_deref())
    };
    let mut paths: Vec<_> = images().collect();
    if session.text_on_disk.is_some() || session.origin.is_none() {
        paths.extend(session.origin.as_deref().into_iter().chain([&*session.start.terrain_file]));
    }
    // The mending may be done in a file that the good state never used, or by making one.
    if let Some(problem) = &world.resource::<Notices>().problem {
        paths.extend(
            [problem.path()]
                .into_iter()
                .chain(problem.path().parent())
                .map(|path| if path.as_os_str().is_empty() { Path::new(".") } else { path }),
        );
    }
    for path in paths {
        locked(&files).entry(path.to_owned()).or_insert_with(|| stamp(path));
    }
    if images().any(|image| changed.iter().any(|path| path == image)) {
        world.resource_mut::<TileArt>().reload();
    }
}

fn reload(world: &mut World) -> Result<(), FileError> {
    let session = world.resource::<Session>();
    let terrain_file = session.start.terrain_file.clone();
    match (&session.origin, &session.text_on_disk) {
        (Some(origin), Some(known)) => {
            let source = Source::read(origin)?;
            if source.text != *known {
                let opened = Opened::from_source(source)?;
                let restart = Does::new("reload", move |world| opened.clone().start(world, true));
                unless_unsaved(
                    world,
                    "The file has changed on disk, and reloading it would lose them.",
                    restart,
                );
                return Ok(());
            }
            if session.unsaved.is_none() {
                source.playable()?;
            }
        }
        (Some(_), None) => return Ok(()),
        (None, _) => {}
    }
    let source = Source::read(&terrain_file)?;
    let terrain = source.terrain_file()?;
    if terrain != *world.resource::<Board>().map().terrain() {
        change_terrain(world, &terrain).map_err(|refusal| {
            world.resource_mut::<Watch>().stranded = true;
            let culprit = match &refusal {
                Refusal::CannotStand { tile_type, .. } => {
                    source.text.matches(&format!("\"{tile_type}\"")).next()
                }
                _ => None,
            };
            culprit.map_or_else(
                || FileError::new(&source.path, &refusal),
                |line| source.fault(line, &refusal),
            )
        })?;
    }
    Ok(())
}

fn change_terrain(world: &mut World, terrain: &Terrain) -> Result<(), Refusal> {
    let change = |game: &mut Game| game.set_map(game.map().with_terrain(terrain.clone())?);
    let mut start = world.resource::<Session>().start.game.clone();
    change(&mut start)?;
    let mut game = Game::clone(world.resource::<Board>());
    let dropped = change(&mut game)?;
    for news in dropped.iter().filter_map(|event| crate::turns::news(&game, event)) {
        world.resource_mut::<Notices>().warn(news);
    }
    world.resource_mut::<Board>().edit(|old| *old = game);
    world.resource_mut::<Session>().start.game = start;
    Ok(())
}
