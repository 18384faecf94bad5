//! Turns key presses into `KeyPress` events. Under a dialog only the shortcuts that the menu lists
//! get through.

use bevy::{
    ecs::system::SystemParam,
    input::keyboard::{Key, KeyboardInput},
    input_focus::FocusedInput,
    prelude::*,
};

use crate::app::states::Overlay;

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

/// The modifier keys that are held.
#[derive(SystemParam)]
pub(crate) struct Modifiers<'w>(Res<'w, ButtonInput<KeyCode>>);

impl Modifiers<'_> {
    pub fn shift(&self) -> bool {
        self.0.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight])
    }

    /// Ctrl, or Command on a Mac.
    pub fn control(&self) -> bool {
        use KeyCode::*;
        self.0.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight])
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(hear);
}

fn hear(
    event: On<FocusedInput<KeyboardInput>>,
    overlay: Res<State<Overlay>>,
    keys: Modifiers,
    mut commands: Commands,
) {
    let KeyboardInput { key_code, logical_key: key, state, repeat, .. } = event.input.clone();
    let is_new = event.focused_entity == event.original_event_target();
    let letter = letter(&key, key_code);
    let shift = keys.shift();
    let control = keys.control();
    let is_in_menu = *overlay == Overlay::Menu
        && (matches!(key, Key::F5 | Key::F9)
            || matches!(
                (letter, control),
                (Some('e' | 'h' | 'm' | '1'..='3'), false) | (Some('s' | 'v'), true)
            ));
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
    // On a layout with no Latin letters, a key stands for the letter in its place on QWERTY.
    let by_place =
        || PLACES.into_iter().zip('a'..).find(|place| place.0 == code).map(|place| place.1);
    text.chars()
        .next()
        .filter(char::is_ascii)
        .map(|letter| letter.to_ascii_lowercase())
        .or_else(by_place)
}
