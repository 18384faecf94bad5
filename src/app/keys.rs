//! The keyboard, while no dialog has it, and the shortcuts that the menu lists.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::FocusedInput,
    prelude::*,
};

use super::{
    actions::Action,
    states::{Overlay, Screen},
};
use crate::plugins::Modifiers;

/// In a browser F5 reloads the page.
pub(super) const SAVE_KEY: &str = if cfg!(target_family = "wasm") { "Ctrl+S" } else { "F5" };

/// The keys and what they do, as the player is told.
pub(super) const CONTROLS: [(&str, &str); 21] = [
    ("Click a tile", "Send the selected unit there"),
    ("Click a unit", "Select or inspect it (right-click sends there)"),
    ("Shift-click", "Go on to this tile afterward"),
    ("Ctrl-click, Shift-drag", "Select several units"),
    ("Space, Enter", "Next turn"),
    ("G", "Go now, and keep the points left"),
    ("Tab", "Next unit without orders"),
    ("F", "Hold, so that Tab passes the unit by"),
    ("X", "Explore, in fog"),
    ("Backspace", "Clear the order"),
    ("Z, Y", "Undo, redo"),
    ("Drag, WASD, arrows", "Move the view"),
    ("Wheel, pinch, + −", "Zoom"),
    ("C, Home", "Find the unit, fit the map"),
    ("R", "Where rivals can get to next turn"),
    ("M", "Heat map of turns"),
    ("T", "Real time"),
    ("P, 1 2 3", "Pause, and speed, in real time"),
    (SAVE_KEY, "Save"),
    ("F9", "Load"),
    ("Esc, H", "Menu, this list"),
];

#[derive(Event)]
pub(crate) struct KeyPress {
    pub key: Key,
    pub code: KeyCode,
    /// The key's character in lower case, and a Latin letter or a digit whatever the layout.
    pub letter: Option<char>,
    pub shift: bool,
    pub control: bool,
    pub repeat: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(hear).add_observer(act);
}

fn hear(
    event: On<FocusedInput<KeyboardInput>>,
    overlay: Res<State<Overlay>>,
    keys: Modifiers,
    mut commands: Commands,
) {
    let KeyboardInput { key_code, logical_key: key, state, repeat, .. } = event.input.clone();
    let is_new = event.focused_entity == event.original_event_target();
    let (letter, shift, control) = (letter(&key, key_code), keys.shift(), keys.control());
    let is_in_menu = *overlay == Overlay::Menu
        && (matches!(key, Key::F5 | Key::F9)
            || matches!((letter, control), (Some('e' | 'h'), false) | (Some('s'), true)));
    if is_new && state.is_pressed() && (*overlay == Overlay::None || is_in_menu && !repeat) {
        if is_in_menu {
            commands.set_state(Overlay::None);
        }
        commands.trigger(KeyPress { key, code: key_code, letter, shift, control, repeat });
    }
}

fn letter(key: &Key, code: KeyCode) -> Option<char> {
    use KeyCode::*;
    #[rustfmt::skip]
    const PLACES: [KeyCode; 26] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    let Key::Character(text) = key else { return None };
    // Many layouts have their digits under Shift.
    let digit = [Digit1, Digit2, Digit3].into_iter().zip('1'..).find(|place| place.0 == code);
    if let Some((_, digit)) = digit
        && text != "+"
    {
        return Some(digit);
    }
    // On a layout with no Latin letters, a key stands for the one in its place.
    let by_place =
        || PLACES.into_iter().zip('a'..).find(|place| place.0 == code).map(|place| place.1);
    text.chars()
        .next()
        .filter(char::is_ascii)
        .map(|letter| letter.to_ascii_lowercase())
        .or_else(by_place)
}

fn act(press: On<KeyPress>, screen: Res<State<Screen>>, mut commands: Commands) {
    let playing = *screen == Screen::Playing;
    commands.trigger(match (press.letter, &press.key) {
        (Some('s'), _) if press.control && playing && !press.repeat => Action::Save,
        (Some('+' | '='), _) => Action::Zoom(1.0),
        (Some('-'), _) => Action::Zoom(-1.0),
        (Some('z'), _) if press.shift => Action::Redo,
        (Some('z'), _) => Action::Undo,
        (Some('y'), _) => Action::Redo,
        (_, Key::Space | Key::Enter) if playing => Action::NextTurn,
        _ if press.repeat || press.control => return,
        (_, Key::Escape) => Action::Show(Overlay::Menu),
        (Some('h' | '?'), _) | (_, Key::F1) => Action::Show(Overlay::Controls),
        (_, Key::Tab) => Action::NextUnit,
        (_, Key::Backspace) => Action::ClearOrder,
        (Some('m'), _) => Action::HeatMap,
        (Some('c'), _) => Action::FindUnit,
        (_, Key::Home) => Action::FitMap,
        (Some('e'), _) => Action::EditOrPlay,
        _ if !playing => return,
        (Some('g'), _) => Action::MoveNow,
        (Some('f'), _) => Action::Hold,
        (Some('x'), _) => Action::Explore,
        (Some('r'), _) => Action::Threats,
        (Some('t'), _) => Action::RealTime,
        (Some('p'), _) => Action::Pause,
        (Some(digit @ '1'..='3'), _) => Action::Speed(digit as usize - '1' as usize),
        (_, Key::F5) if SAVE_KEY == "F5" => Action::Save,
        (_, Key::F9) => Action::Load,
        _ => return,
    });
}
