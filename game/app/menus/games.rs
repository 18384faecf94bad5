//! The unfinished games: as cards in the menu, and as a list in which each can be downloaded or deleted.

use bevy::{input_focus::tab_navigation::TabIndex, prelude::*};
use marchland::FileError;

use crate::app::{
    input::Action,
    profile::{Deleted, Entry, EntryFailed, Manage, Profile},
    scenario::OpenScenario,
    states::Overlay,
    ui::{Dialog, Sendable, closes_and_sends, growing, row, sends, sentence, theme, wide_button},
};

/// The menu has cards for so many levels, and the list has the rest.
const MOST_CARDS: usize = 4;

/// Deletes a game or brings one back, and shows the same dialog again.
#[derive(Event, Clone)]
struct Tidy(Manage);

/// Asks whether to go on with the last game, if there is one.
#[derive(Event)]
pub(crate) struct OfferToContinue;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_actions)
        .add_observer(tidy)
        .add_observer(report_failure)
        .add_observer(offer_to_continue);
}

/// The entries by the name of their level: the level that was played last first, and its newest
/// attempt first.
fn by_level(entries: Vec<Entry>) -> Vec<Vec<Entry>> {
    let mut levels: Vec<Vec<Entry>> = Vec::new();
    for entry in entries {
        match levels.iter_mut().find(|level| level[0].heading.name == entry.heading.name) {
            Some(level) => level.push(entry),
            None => levels.push(vec![entry]),
        }
    }
    levels
}

fn small_button<B: Bundle>(label: &str, on_click: B) -> impl Bundle + use<B> {
    (wide_button(label), TabIndex(0), on_click)
}

fn opener<E: Sendable>(label: &str, event: E) -> impl Bundle + use<E> {
    (wide_button(label), TabIndex(0), closes_and_sends(event))
}

pub(super) fn add_to_menu(menu: &mut Dialog, entries: Vec<Entry>, deleted: &Deleted) {
    let count = entries.len();
    if count == 0 && deleted.last_name().is_none() {
        return;
    }
    menu.section("Unfinished games", 142.0);
    let levels = by_level(entries);
    for level in levels.iter().take(MOST_CARDS) {
        let Entry { file, heading, .. } = &level[0];
        let delete = sends(Tidy(Manage::Delete(file.clone())));
        let mut card = menu.card_with_footer(
            &heading.name,
            &level[0].turn_and_date(),
            Action::Continue(file.clone()),
        );
        if level.len() > 1 {
            card.with_child(opener(&format!("{} earlier…", level.len() - 1), Action::ShowGames));
        }
        card.with_child(small_button("Delete", delete));
    }
    if levels.len() > MOST_CARDS {
        menu.card(
            Node::default(),
            "All your games…",
            &format!("{count} unfinished"),
            Action::ShowGames,
        );
    }
    if let Some(name) = deleted.last_name() {
        let mut card = menu.card_with_footer(name, "deleted", Action::ShowGames);
        card.with_child(small_button("Bring it back", sends(Tidy(Manage::BringBack))));
    }
}

fn follow_actions(action: On<Action>, mut commands: Commands) {
    if *action == Action::ShowGames {
        commands.run_system_cached_with(list, None);
    }
}

fn offer_to_continue(
    _: On<OfferToContinue>,
    scenario: Res<OpenScenario>,
    mut profile: Profile,
    mut commands: Commands,
) {
    let Some(entry) = profile.entries().into_iter().next() else { return };
    Dialog::question(&mut commands, "Welcome back")
        .say(format!("Your last game is {}, {}.", entry.heading.name, entry.turn_and_date()))
        .choice("Continue last game", "", Action::Continue(entry.file))
        .choice("Levels and puzzles", "", Action::Show(Overlay::Menu))
        .cancel(&format!("Start {}", scenario.start.name()));
}

fn report_failure(failed: On<EntryFailed>, mut commands: Commands) {
    commands.run_system_cached_with(list, Some(failed.0.clone()));
}

fn tidy(asked: On<Tidy>, overlay: Res<State<Overlay>>, mut commands: Commands) {
    commands.trigger(asked.0.clone());
    if *overlay == Overlay::Menu {
        commands.set_state(Overlay::Menu);
    } else {
        commands.trigger(Action::ShowGames);
    }
}

/// Lists every game. With a `failure`, it says why the open one is not stored.
fn list(
    In(failure): In<Option<FileError>>,
    mut profile: Profile,
    deleted: Res<Deleted>,
    mut commands: Commands,
) {
    let title = if failure.is_some() { "This game could not be stored" } else { "Your games" };
    let mut dialog = Dialog::question(&mut commands, title);
    dialog.cancel("Close");
    if let Some(failure) = failure {
        dialog.say(sentence(&failure.cause()));
        if failure.is_out_of_room() {
            dialog.say("Delete games to make room, or download them to keep them.");
        }
        dialog.choice("Download this game", "", Action::Export);
    }
    if let Some(name) = deleted.last_name() {
        dialog
            .row(&format!("Bring back {name}"), Node::default())
            .insert(sends(Tidy(Manage::BringBack)));
    }
    for level in by_level(profile.entries()) {
        dialog.line(theme::STRONG.text(level[0].heading.name.clone()));
        for entry in level {
            let when = (growing(row(0.0)), children![theme::FAINT.text(entry.turn_and_date())]);
            let buttons = children![
                opener("Continue", Action::Continue(entry.file.clone())),
                opener("Download", Manage::Download(entry.file.clone())),
                small_button("Delete", sends(Tidy(Manage::Delete(entry.file)))),
            ];
            dialog
                .line((row(6.0), children![when, (Node { width: px(230), ..row(4.0) }, buttons)]));
        }
    }
}
