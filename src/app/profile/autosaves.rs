//! Each unfinished game has an autosave of its own, which no other game or window writes over.

use std::{
    cmp::Reverse,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;

use super::{saves::resume, storage::Storage, writer::Writer};
use crate::{
    FileError,
    app::{
        input::{Action, action_button},
        scenario::{AutosaveSlot, Fingerprint, OpenScenario, ScenarioOpened, open, unique_number},
        states::Screen,
        ui::{Lit, Panels, set_shown},
    },
    files::{SaveHeading, SavedGame},
    plugins::{Board, Report, screen::Stage},
};

const PREFIX: &str = "autosave";
const MOST_KEPT: usize = 10;
/// Of the others, the game that has got least far is the first to go.
const NEWEST_SPARED: usize = 5;

impl AutosaveSlot {
    fn write(&self, storage: &Storage, saved: &SavedGame) -> Result<(), FileError> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // If another window has played on from it, the two go separate ways.
        let is_untouched = |(file, written): &(String, Fingerprint)| {
            storage.read(file).is_ok_and(|now| Fingerprint::of(&now.text) == *written)
        };
        let own = slot.clone().filter(is_untouched).map(|(file, _)| file);
        if saved.game.is_over() {
            return own.map_or(Ok(()), |file| storage.remove(&file));
        }
        let is_new = own.is_none();
        let text = saved.to_ron();
        let file = own.unwrap_or_else(|| format!("{PREFIX}-{:016x}.ron", unique_number()));
        storage.write(&file, &text)?;
        *slot = Some((file, Fingerprint::of(&text)));
        if is_new { make_room(storage) } else { Ok(()) }
    }
}

/// The autosaves that can be read, each with its file, the newest first.
pub(crate) fn unfinished(storage: &Storage) -> Vec<(String, SaveHeading)> {
    let read = |file: String| {
        let heading = storage.read(&file).and_then(|source| source.save_heading()).ok()?;
        (!heading.is_over).then_some((file, heading))
    };
    let mut games: Vec<_> = storage.files(PREFIX).into_iter().filter_map(read).collect();
    games.sort_by_key(|(_, heading)| Reverse(heading.stamp.map(|stamp| stamp.time)));
    games
}

/// As the menu says it: `turn 12, 3 Mar 14:05`.
pub(crate) fn turn_and_date(heading: &SaveHeading) -> String {
    let time = heading.stamp.and_then(|stamp| chrono::DateTime::from_timestamp_millis(stamp.time));
    let date = time.map(|time| time.with_timezone(&chrono::Local).format(", %-d %b %H:%M"));
    format!("turn {}{}", heading.turns_played + 1, date.map_or(String::new(), |it| it.to_string()))
}

fn make_room(storage: &Storage) -> Result<(), FileError> {
    let games = unfinished(storage);
    // One from before there were dates is never removed.
    let older = games.iter().skip(NEWEST_SPARED).rev().filter(|(_, it)| it.stamp.is_some());
    match older.min_by_key(|(_, heading)| heading.turns_played) {
        Some((file, _)) if games.len() > MOST_KEPT => storage.remove(file),
        _ => Ok(()),
    }
}

#[derive(Component)]
struct OfferToContinue;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, offer_to_continue)
        .add_systems(Update, (autosave, show_offer).chain().in_set(Stage::React))
        .add_observer(continue_game)
        .add_observer(withdraw_offer);
}

fn offer_to_continue(mut commands: Commands, storage: Res<Storage>, panels: Res<Panels>) {
    if let Some((file, _)) = unfinished(&storage).into_iter().next() {
        let button = action_button("Continue last game", Action::Continue(file));
        commands.spawn((OfferToContinue, button, ChildOf(panels.beside_hint))).insert(Lit(true));
    }
}

fn withdraw_offer(
    _: On<ScenarioOpened>,
    offer: Single<Entity, With<OfferToContinue>>,
    mut commands: Commands,
) {
    commands.entity(*offer).despawn();
}

fn show_offer(
    scenario: Res<OpenScenario>,
    screen: Res<State<Screen>>,
    button: Single<&mut Node, With<OfferToContinue>>,
) {
    set_shown(
        button.into_inner(),
        !scenario.playthrough.has_progress && *screen == Screen::Playing,
    );
}

fn continue_game(action: On<Action>, storage: Res<Storage>, mut commands: Commands) {
    let Action::Continue(file) = &*action else { return };
    let source = storage.read(file);
    let slot = source.as_ref().ok().map(|source| (file.clone(), Fingerprint::of(&source.text)));
    let mut read = resume(source);
    if let Ok(scenario) = &mut read {
        scenario.playthrough.autosave = AutosaveSlot(Arc::new(Mutex::new(slot)));
    }
    open(&mut commands, read);
}

fn autosave(
    board: Res<Board>,
    screen: Res<State<Screen>>,
    mut reports: MessageReader<Report>,
    mut scenario: ResMut<OpenScenario>,
    mut writer: ResMut<Writer>,
) {
    let has_news = reports.read().count() > 0;
    if *screen != Screen::Playing {
        return;
    }
    let scenario = scenario.bypass_change_detection();
    scenario.playthrough.has_progress |= has_news || board.whole().can_undo();
    if board.is_changed() && scenario.playthrough.has_progress {
        let saved = scenario.saved(board.whole());
        let slot = scenario.playthrough.autosave.clone();
        let subject = Arc::as_ptr(&slot.0).addr();
        writer.queue("autosave", subject, move |storage| slot.write(storage, &saved));
    }
}
