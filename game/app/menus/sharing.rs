//! Sending a level or a day's result to a friend, and opening what a friend has sent.

use bevy::{clipboard::ClipboardRead, prelude::*, window::RequestRedraw};
use chrono::NaiveDate;
use marchland::files::Source;

use super::{
    games::OfferToContinue,
    page::{self, CopyText},
    puzzles,
};
use crate::app::{
    input::Action,
    scenario::{OpenScenario, Puzzle, open},
    ui::{Dialog, describe, sentence},
};
use crate::paths::shipped;

/// Opens the level in a text: a code, or a link to a code or to a day's puzzle.
#[derive(Event)]
pub(crate) struct OpenText(pub String);

/// A browser hands the clipboard over only after asking the player.
#[derive(Resource)]
struct Pasting(ClipboardRead);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_actions)
        .add_observer(open_text)
        .add_systems(PostStartup, open_address)
        .add_systems(PreUpdate, await_paste.run_if(resource_exists::<Pasting>));
}

/// In a browser: the link to this page with a `fragment`.
pub(super) fn link(fragment: &str) -> Option<String> {
    Some(format!("{}#{fragment}", page::address()?.split('#').next()?))
}

/// A player who has asked for no level by link or by file is offered their last game.
fn open_address(scenario: Res<OpenScenario>, mut commands: Commands) {
    if let Some(address) =
        page::address().filter(|it| it.split_once('#').is_some_and(|it| !it.1.is_empty()))
    {
        // A reload must go on with the game, and not begin the linked level again.
        page::drop_fragment();
        commands.trigger(OpenText(address));
    } else if scenario.origin.as_ref().is_some_and(|file| file.starts_with(shipped(""))) {
        commands.trigger(OfferToContinue);
    }
}

fn open_text(text: On<OpenText>, mut commands: Commands) {
    let fragment = text.0.split_once('#').and_then(|(_, rest)| rest.get(..10));
    if let Some(date) = fragment.and_then(|it| it.parse::<NaiveDate>().ok()) {
        let start = puzzles::Start { puzzle: Puzzle::Daily(date), is_linked: true };
        return commands.run_system_cached_with(puzzles::offer, start);
    }
    let level = Source::from_code(&text.0).and_then(OpenScenario::from_source);
    let level = level.map(|level| OpenScenario { is_linked: true, ..level });
    open(&mut commands, level.map_err(|error| describe(&error)));
}

fn follow_actions(
    action: On<Action>,
    scenario: Res<OpenScenario>,
    mut clipboard: ResMut<Clipboard>,
    mut commands: Commands,
) {
    match *action {
        Action::CopyCode => match scenario.start.to_code() {
            Ok(code) => commands.trigger(match link(&code) {
                Some(text) => CopyText { text, noun: "The link to this level" },
                None => CopyText { text: code, noun: "The level's code" },
            }),
            Err(error) => Dialog::question(&mut commands, "No code")
                .say(sentence(&error.cause()))
                .cancel("Close"),
        },
        Action::PasteCode if page::has_clipboard() => {
            commands.insert_resource(Pasting(clipboard.fetch_text()))
        }
        Action::PasteCode => open(&mut commands, Err(page::NO_CLIPBOARD.into())),
        _ => {}
    }
}

fn await_paste(mut pasting: ResMut<Pasting>, mut commands: Commands) {
    commands.write_message(RequestRedraw);
    let Some(read) = pasting.0.poll_result() else { return };
    commands.remove_resource::<Pasting>();
    match read {
        Ok(text) => commands.trigger(OpenText(text)),
        Err(_) => {
            open(&mut commands, Err("The clipboard holds no text, or cannot be read.".into()))
        }
    }
}
