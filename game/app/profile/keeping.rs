//! Stores the open game's hint, its try, its win and its entry, each in the frame in which it changes.

use std::sync::Arc;

use bevy::prelude::*;
use marchland::plugins::{Board, BoardSystems, Report};

use super::{
    records::Records,
    storage::Storage,
    unfinished::Manage,
    writer::{Profile, Subject, Writer},
};
use crate::app::{
    lookups::is_won_by_a_person,
    scenario::{EntrySlot, GameId, OpenScenario, Puzzle, ScenarioOpened, today},
    states::Screen,
    ui::{Dialog, Notices, sentence},
};

pub(super) fn plugin(app: &mut App) {
    let keep = (find_entry, keep_hint, keep_try, keep_win, keep_game)
        .chain()
        .run_if(in_state(Screen::Playing));
    app.init_resource::<Records>()
        .add_systems(Startup, repair_records)
        .add_systems(Update, keep.in_set(BoardSystems::Think))
        .add_observer(
            |_: On<ScenarioOpened>, storage: Res<Storage>, mut records: ResMut<Records>| {
                records.refresh(&storage);
            },
        );
}

fn repair_records(
    storage: Res<Storage>,
    records: Res<Records>,
    mut writer: ResMut<Writer>,
    mut notices: ResMut<Notices>,
) {
    if let Err(error) = Records::check_version(&storage) {
        notices.warn(sentence(&error.cause()));
    } else if Records::needs_repair(&storage) {
        store_records(&records, &mut writer);
    }
}

fn store_records(records: &Records, writer: &mut Writer) {
    let records = records.clone();
    writer.queue(Subject::Records, move |storage| records.clone().store(storage));
}

/// Lets a game that has been loaded go on in the entry that it had. Unless the player has just left
/// that entry by loading, one that is further on is kept too, until the player says otherwise.
fn find_entry(
    board: Res<Board>,
    mut scenario: ResMut<OpenScenario>,
    mut profile: Profile,
    mut last_on_board: Local<Option<(GameId, EntrySlot)>>,
    mut commands: Commands,
) {
    let playthrough = &mut scenario.bypass_change_detection().playthrough;
    if std::mem::take(&mut playthrough.is_just_loaded) && !board.is_over() {
        playthrough.has_progress = true;
        let entry = profile.entries().into_iter().find(|it| it.game() == Some(playthrough.id));
        let just_left = last_on_board.take().filter(|(game, _)| *game == playthrough.id);
        match (just_left, entry) {
            (Some((_, slot)), _) => playthrough.entry = slot,
            (None, Some(later)) if later.heading.turns_played > board.turns_played() => {
                let mut dialog = Dialog::question(&mut commands, "Keep the later turn?");
                dialog
                    .say(format!(
                        "This save is of turn {}. The same game has got to {}.",
                        board.turns_played() + 1,
                        later.turn_and_date()
                    ))
                    .cancel("Keep both");
                dialog.choice("Go on from the save alone", "", Manage::Delete(later.file));
            }
            (None, Some(entry)) => playthrough.entry = EntrySlot::of(&entry),
            (None, None) => {}
        }
    }
    *last_on_board = Some((playthrough.id, playthrough.entry.clone()));
}

fn keep_hint(
    mut scenario: ResMut<OpenScenario>,
    mut records: ResMut<Records>,
    mut writer: ResMut<Writer>,
) {
    let playthrough = &mut scenario.bypass_change_detection().playthrough;
    if records.is_hinted(playthrough.id) {
        playthrough.is_hinted = true;
    } else if playthrough.is_hinted && !playthrough.is_replay {
        records.add_hint(playthrough.id);
        store_records(&records, &mut writer);
    }
}

fn keep_try(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut records: ResMut<Records>,
    mut writer: ResMut<Writer>,
    mut last_seen: Local<Option<(GameId, u64)>>,
) {
    let game = scenario.playthrough.id;
    let now = board.turns_played();
    let before = last_seen.replace((game, now));
    if before == *last_seen || scenario.playthrough.is_replay {
        return;
    }
    let Some(puzzle @ Puzzle::Daily(_)) = Puzzle::of(&scenario.start) else { return };
    let is_new_try = now > 0 && records.add_try(puzzle, game);
    let has_gone_back = before.is_some_and(|(other, then)| other == game && then > now);
    if has_gone_back && records.add_rewind(game) || is_new_try {
        store_records(&records, &mut writer);
    }
}

fn keep_win(
    board: Res<Board>,
    storage: Res<Storage>,
    mut reports: MessageReader<Report>,
    mut scenario: ResMut<OpenScenario>,
    mut records: ResMut<Records>,
    mut writer: ResMut<Writer>,
) {
    let has_ended = reports.read().filter(|report| **report == Report::GameOver).count() > 0;
    let is_players = !scenario.playthrough.is_replay && !scenario.has_unsaved_edits;
    if !(has_ended && is_players && is_won_by_a_person(board.whole())) {
        return;
    }
    let OpenScenario { start, playthrough, .. } = scenario.bypass_change_detection();
    records.refresh(&storage);
    playthrough.is_hinted |= records.is_hinted(playthrough.id);
    playthrough.earlier_best = records.of(start).and_then(|record| record.best);
    records.add_win(start, board.turns_played(), playthrough.is_hinted, today());
    store_records(&records, &mut writer);
}

fn keep_game(
    board: Res<Board>,
    records: Res<Records>,
    mut reports: MessageReader<Report>,
    mut scenario: ResMut<OpenScenario>,
    mut writer: ResMut<Writer>,
) {
    let has_news = reports.read().count() > 0;
    let scenario = scenario.bypass_change_detection();
    if scenario.playthrough.is_replay || scenario.is_edited {
        return;
    }
    scenario.playthrough.has_progress |= has_news || board.can_undo();
    if !(board.is_changed() && scenario.playthrough.has_progress) {
        return;
    }
    let saved = scenario.saved(board.whole());
    let slot = scenario.playthrough.entry.clone();
    let records = board.is_over().then(|| records.clone());
    writer.queue(Subject::Entry(Arc::as_ptr(&slot.0).addr()), move |storage| {
        // The entry of a game that is over goes only once its result is safe.
        records.clone().map(|records| records.store(storage)).transpose()?;
        slot.store(storage, &saved)
    });
}
