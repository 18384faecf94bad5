//! Save, load, and an autosave of the board as it stands.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bevy::prelude::*;

use super::{
    actions::{Action, action_button},
    scenario::{OpenScenario, ScenarioOpened, open},
    states::Screen,
    storage::{Storage, Writer},
    ui::{Dialog, Lit, Notices, Panels, describe, set_shown},
};
use crate::{
    FileError,
    files::{NEWER, SavedGame, Source},
    plugins::{Board, Report, screen::Stage},
};

pub(super) struct SaveSlot {
    stem: &'static str,
    /// Tells the text that was last written, which need not be read through to know that it is sound.
    last: AtomicU64,
}

pub(super) static QUICK: SaveSlot = SaveSlot { stem: "save", last: AtomicU64::new(0) };
static AUTO: SaveSlot = SaveSlot { stem: "autosave", last: AtomicU64::new(0) };

fn fingerprint(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

impl SaveSlot {
    fn name(&self, number: usize) -> String {
        if number < 2 {
            format!("{}.ron", self.stem)
        } else {
            format!("{}-{number}.ron", self.stem)
        }
    }

    /// A save that cannot be read is never overwritten. The slot moves on to the next number.
    fn latest(&self, storage: &Storage) -> usize {
        // A lower number may have been deleted since.
        (1..100).rfind(|&number| storage.has(&self.name(number))).unwrap_or(0)
    }

    pub fn is_used(&self, storage: &Storage) -> bool {
        self.latest(storage) > 0
    }

    fn read(&self, storage: &Storage) -> Result<OpenScenario, String> {
        match self.latest(storage) {
            0 => Err("No game has been saved yet.".into()),
            number => storage.read(&self.name(number)).and_then(OpenScenario::from_source).map_err(
                |error| match error.cause() {
                    cause if cause.contains(NEWER) || cause.contains("damaged") => describe(&error),
                    _ => format!("The saved game is damaged. {}", describe(&error)),
                },
            ),
        }
    }

    fn write(&self, storage: &Storage, saved: &SavedGame) -> Result<(), FileError> {
        let (latest, text, last) = (self.latest(storage), saved.to_ron(), self.last.load(Relaxed));
        let is_sound = |old: Source| fingerprint(&old.text) == last || old.playable().is_ok();
        let replace = latest > 0 && storage.read(&self.name(latest)).is_ok_and(is_sound);
        self.last.store(fingerprint(&text), Relaxed);
        storage.write(&self.name(latest + usize::from(!replace)), &text)
    }
}

/// The autosave of an earlier run is not written over for as long as it is offered.
#[derive(Resource, Default)]
pub(super) struct LastGame {
    pub is_offered: bool,
}

#[derive(Component)]
struct OfferToContinue;

/// Whatever that loses has been agreed to.
#[derive(Event, Clone)]
struct WriteSave;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LastGame>()
        .add_systems(Startup, offer_to_continue)
        .add_systems(Update, (autosave, show_offer).chain().in_set(Stage::React))
        .add_observer(save_or_load)
        .add_observer(write_save)
        .add_observer(|_: On<ScenarioOpened>, mut last: ResMut<LastGame>| last.is_offered = false);
}

fn offer_to_continue(
    mut commands: Commands,
    (storage, panels, mut last): (Res<Storage>, Res<Panels>, ResMut<LastGame>),
) {
    last.is_offered = AUTO.is_used(&storage);
    let button = action_button("Continue your last game", Action::Continue);
    commands.spawn((OfferToContinue, button, ChildOf(panels.offers))).insert(Lit(true));
}

fn show_offer(
    last: Res<LastGame>,
    screen: Res<State<Screen>>,
    button: Single<&mut Node, With<OfferToContinue>>,
) {
    set_shown(button.into_inner(), last.is_offered && *screen == Screen::Playing);
}

fn save_or_load(
    action: On<Action>,
    mut commands: Commands,
    (scenario, storage): (Res<OpenScenario>, Res<Storage>),
) {
    match *action {
        Action::Save
            if !scenario.owns_save
                && let Ok(mut other) = QUICK.read(&storage) =>
        {
            let turn = other.game_for(Screen::Playing).turns_played() + 1;
            Dialog::question(&mut commands, "Save over another game?")
                .say(format!("{}, turn {turn}, would be lost.", other.start.name()))
                .choice("Save over it", "", WriteSave)
                .cancel("Cancel");
        }
        Action::Save => commands.trigger(WriteSave),
        Action::Load => {
            let read = QUICK.read(&storage);
            open(&mut commands, read.map(|read| OpenScenario { owns_save: true, ..read }));
        }
        Action::Continue => {
            let read = AUTO.read(&storage);
            open(
                &mut commands,
                read.map(|read| OpenScenario { has_unsaved_progress: true, ..read }),
            );
        }
        _ => {}
    }
}

fn write_save(
    _: On<WriteSave>,
    (board, storage): (Res<Board>, Res<Storage>),
    (mut scenario, mut notices): (ResMut<OpenScenario>, ResMut<Notices>),
) {
    let scenario = scenario.bypass_change_detection();
    match QUICK.write(&storage, &scenario.saved(board.whole())) {
        Ok(()) => {
            (scenario.owns_save, scenario.has_unsaved_progress) = (true, false);
            notices.tell("Saved.");
        }
        Err(error) => notices.warn(format!("Not saved. {}", describe(&error))),
    }
}

fn autosave(
    (board, screen, mut reports): (Res<Board>, Res<State<Screen>>, MessageReader<Report>),
    (mut scenario, mut last, mut writer): (ResMut<OpenScenario>, ResMut<LastGame>, ResMut<Writer>),
) {
    // An order shows that the player means to play this board. A stray key or a slip does not.
    let is_players = |piece| board.id(piece).is_some_and(|id| !board.is_computer(id));
    for report in reports.read().filter(|_| *screen == Screen::Playing) {
        last.is_offered &= !matches!(report, Report::Ordered { unit, .. } if is_players(*unit));
        scenario.bypass_change_detection().has_unsaved_progress |= !last.is_offered;
    }
    if board.is_changed() && !writer.is_added() && !last.is_offered && *screen == Screen::Playing {
        let saved = scenario.saved(board.whole());
        writer.queue("autosave", move |storage| AUTO.write(storage, &saved));
    }
}
