//! Save, load, and an autosave of the board as it stands.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    window::RequestRedraw,
};

use super::{
    actions::{Action, action_button},
    scenario::{OpenScenario, ScenarioOpened, open},
    states::Screen,
    storage::Storage,
    ui::{Lit, Notices, Panels, describe},
};
use crate::{
    FileError,
    files::{SavedGame, Source},
    plugins::{Board, Report, screen::Stage},
};

#[derive(Clone, Copy)]
pub(super) struct SaveSlot(&'static str);

pub(super) const QUICK: SaveSlot = SaveSlot("save");
pub(super) const AUTO: SaveSlot = SaveSlot("autosave");

/// Tells the text that was last written, which need not be read through to know that it is sound.
type Fingerprint = Option<u64>;

fn fingerprint(text: &str) -> Fingerprint {
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(text))
}

impl SaveSlot {
    fn name(self, number: usize) -> String {
        if number < 2 { format!("{}.ron", self.0) } else { format!("{}-{number}.ron", self.0) }
    }

    /// A save that cannot be read is never overwritten. The slot moves on to the next number.
    fn latest(self, storage: &Storage) -> usize {
        // A lower number may have been deleted since.
        (1..100).rfind(|&number| storage.has(&self.name(number))).unwrap_or(0)
    }

    pub fn is_used(self, storage: &Storage) -> bool {
        self.latest(storage) > 0
    }

    fn read(self, storage: &Storage) -> Result<OpenScenario, String> {
        match self.latest(storage) {
            0 => Err("No game has been saved yet.".into()),
            number => storage
                .read(&self.name(number))
                .and_then(OpenScenario::from_source)
                .map_err(|error| describe(&error)),
        }
    }

    fn write(
        self,
        storage: &Storage,
        saved: &SavedGame,
        last: Fingerprint,
    ) -> Result<Fingerprint, FileError> {
        let (latest, text) = (self.latest(storage), saved.to_ron());
        let is_sound = |old: Source| fingerprint(&old.text) == last || old.playable().is_ok();
        let replace = latest > 0 && storage.read(&self.name(latest)).is_ok_and(is_sound);
        storage.write(&self.name(latest + usize::from(!replace)), &text)?;
        Ok(fingerprint(&text))
    }
}

/// One is written at a time, off the main thread, and only the newest waits its turn.
#[derive(Resource, Default)]
struct Autosave {
    waiting: Option<SavedGame>,
    writing: Option<Task<Result<Fingerprint, FileError>>>,
    last: Fingerprint,
}

/// Offers the autosave of an earlier run, which is not written over for as long as this is there.
#[derive(Component)]
struct OfferToContinue;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Autosave>()
        .add_systems(Update, autosave.in_set(Stage::React))
        .add_observer(save_or_load)
        .add_systems(Startup, offer_to_continue)
        .add_observer(|_: On<ScenarioOpened>, mut commands: Commands| {
            commands.run_system_cached(withdraw_offer)
        });
    #[cfg(not(target_family = "wasm"))]
    app.add_systems(Last, finish_autosave.run_if(on_message::<AppExit>));
}

fn offer_to_continue(mut commands: Commands, storage: Res<Storage>, panels: Res<Panels>) {
    if AUTO.is_used(&storage) {
        let button = action_button("Continue your last game", Action::Continue);
        commands.spawn((OfferToContinue, button, ChildOf(panels.offers))).insert(Lit(true));
    }
}

fn withdraw_offer(mut commands: Commands, offer: Query<Entity, With<OfferToContinue>>) {
    offer.iter().for_each(|offer| commands.entity(offer).despawn());
}

fn save_or_load(
    action: On<Action>,
    mut commands: Commands,
    (board, scenario, storage): (Res<Board>, Res<OpenScenario>, Res<Storage>),
    mut notices: ResMut<Notices>,
    mut last: Local<Fingerprint>,
) {
    match *action {
        Action::Save => match QUICK.write(&storage, &scenario.saved(&board), *last) {
            Ok(written) => {
                *last = written;
                notices.tell("Saved.");
            }
            Err(error) => notices.warn(format!("Not saved. {}", describe(&error))),
        },
        Action::Load => open(&mut commands, QUICK.read(&storage)),
        Action::Continue => open(&mut commands, AUTO.read(&storage)),
        _ => {}
    }
}

fn autosave(
    (board, scenario, storage): (Res<Board>, Res<OpenScenario>, Res<Storage>),
    (screen, offer): (Res<State<Screen>>, Query<(), With<OfferToContinue>>),
    (mut commands, mut reports): (Commands, MessageReader<Report>),
    (mut autosave, mut notices): (ResMut<Autosave>, ResMut<Notices>),
    mut redraw: MessageWriter<RequestRedraw>,
) {
    // An order shows that the player means to play this board. A stray key or a slip does not.
    let is_players = |piece| board.id(piece).is_some_and(|id| !board.is_computer(id));
    let is_order =
        |report: &&Report| matches!(report, Report::Ordered { unit, .. } if is_players(*unit));
    let has_ordered = reports.read().filter(is_order).count() > 0;
    if has_ordered {
        commands.run_system_cached(withdraw_offer);
    }
    let is_wanted = (offer.is_empty() || has_ordered) && *screen == Screen::Playing;
    if board.is_changed() && !autosave.is_added() && is_wanted {
        autosave.waiting = Some(scenario.saved(&board));
    }
    if let Some(written) = autosave.writing.as_mut().and_then(check_ready) {
        autosave.writing = None;
        match written {
            Ok(written) => autosave.last = written,
            Err(error) => notices.warn(format!("The autosave failed. {}", describe(&error))),
        }
    }
    if autosave.writing.is_none()
        && let Some(saved) = autosave.waiting.take()
    {
        let (storage, last) = (storage.clone(), autosave.last);
        autosave.writing =
            Some(IoTaskPool::get().spawn(async move { AUTO.write(&storage, &saved, last) }));
    }
    if autosave.writing.is_some() {
        redraw.write(RequestRedraw);
    }
}

#[cfg(not(target_family = "wasm"))]
fn finish_autosave(storage: Res<Storage>, mut autosave: ResMut<Autosave>) {
    let earlier = autosave.writing.take().map(bevy::tasks::block_on);
    let last = autosave.waiting.take().map(|saved| AUTO.write(&storage, &saved, None));
    if let Some(Err(error)) = last.or(earlier) {
        error!("the autosave failed: {error}");
    }
}
