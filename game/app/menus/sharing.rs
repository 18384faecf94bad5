//! Sending a level or a day's result to a friend, and opening what a friend has sent.

use bevy::{clipboard::ClipboardRead, prelude::*, window::RequestRedraw};
use chrono::NaiveDate;
use marchland::files::Source;

use crate::app::{
    input::Action,
    scenario::{OpenScenario, Puzzle, open},
    ui::{Dialog, Notices, describe, sentence},
};

/// Puts a text on the clipboard. The `noun` names it to the player.
#[derive(Event, Clone)]
pub(crate) struct CopyText {
    pub text: String,
    pub noun: &'static str,
}

/// Opens the level in a text: a code, or a link to a code or to a day's puzzle.
#[derive(Event)]
pub(crate) struct OpenText(pub String);

/// A browser hands the clipboard over only after asking the player.
#[derive(Resource)]
struct Pasting(ClipboardRead);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_actions)
        .add_observer(copy)
        .add_observer(open_text)
        .add_systems(PostStartup, open_address)
        .add_systems(PreUpdate, await_paste.run_if(resource_exists::<Pasting>));
}

/// In a browser: the link to this page with a `fragment`.
pub(super) fn link(fragment: &str) -> Option<String> {
    Some(format!("{}#{fragment}", page::address()?.split('#').next()?))
}

fn open_address(mut commands: Commands) {
    if let Some(address) =
        page::address().filter(|it| it.split_once('#').is_some_and(|it| !it.1.is_empty()))
    {
        // A reload must go on with the game, and not begin the linked level again.
        page::drop_fragment();
        commands.trigger(OpenText(address));
    }
}

fn open_text(text: On<OpenText>, mut commands: Commands) {
    let fragment = text.0.split_once('#').and_then(|(_, rest)| rest.get(..10));
    if let Some(date) = fragment.and_then(|it| it.parse::<NaiveDate>().ok()) {
        return commands.trigger(Puzzle::Daily(date));
    }
    let level = Source::from_code(&text.0).and_then(OpenScenario::from_source);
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
        Action::PasteCode => open(&mut commands, Err(NO_CLIPBOARD.into())),
        _ => {}
    }
}

const NO_CLIPBOARD: &str = "The game has no access to the clipboard.";

fn copy(copy: On<CopyText>, mut clipboard: ResMut<Clipboard>, mut notices: ResMut<Notices>) {
    if page::has_clipboard() && clipboard.set_text(copy.text.clone()).is_ok() {
        notices.tell(format!("{} is copied.", copy.noun));
    } else {
        notices.warn(NO_CLIPBOARD);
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

#[cfg(target_family = "wasm")]
mod page {
    pub fn address() -> Option<String> {
        web_sys::window()?.location().href().ok()
    }

    pub fn drop_fragment() -> Option<()> {
        let bare = address()?.split('#').next()?.to_owned();
        web_sys::window()?
            .history()
            .ok()?
            .replace_state_with_url(&Default::default(), "", Some(&bare))
            .ok()
    }

    /// A page that comes over plain HTTP has none, and Bevy's call would throw.
    pub fn has_clipboard() -> bool {
        web_sys::window().is_some_and(|window| window.is_secure_context())
    }
}

#[cfg(not(target_family = "wasm"))]
mod page {
    pub fn address() -> Option<String> {
        None
    }

    pub fn drop_fragment() {}

    pub fn has_clipboard() -> bool {
        true
    }
}
