//! All that a player can do, in one list. The keys, the buttons and the help are made of it.

use bevy::{input::keyboard::Key, prelude::*};

use super::{action::Action, keys::KeyPress};
use crate::app::{
    states::{Overlay, Screen},
    ui::{HiddenIn, Shape, Tooltip, button, sends, wide_button},
};

pub(crate) struct Control {
    pub action: Action,
    pub label: &'static str,
    /// The control's line in the help. With an empty one the help leaves the control out.
    pub effect: &'static str,
    keys: &'static [Chord],
    /// Where its button is, in a wide, a short and a narrow window.
    places: [Place; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// The left end of the top bar.
    Title,
    TopBar,
    /// Beside the hint line.
    BottomBar,
    /// The two rows under the unit's card: orders for this turn, and duties that last until they
    /// are cleared.
    Orders,
    Duties,
    Selecting,
    /// Beside the Next Turn button.
    Clock,
    /// The Next Turn button, which also pauses.
    Corner,
    UnitCard,
    Roster,
    Menu,
    /// The dialog that the menu's *Save or open* leads to.
    Files,
}

#[derive(Clone, PartialEq)]
enum Chord {
    Letter(char),
    Shift(char),
    Ctrl(char),
    Named(Key),
}

/// On Linux the feature `sound` is needed.
const HAS_SOUND: bool = cfg!(any(feature = "sound", not(target_os = "linux")));
const IS_BROWSER: bool = cfg!(target_family = "wasm");

const EXPORT_LABEL: &str =
    if cfg!(target_family = "wasm") { "Download this game" } else { "Save to a file" };

const fn control(
    action: Action,
    label: &'static str,
    effect: &'static str,
    keys: &'static [Chord],
    places: [Place; 3],
) -> Control {
    Control { action, label, effect, keys, places }
}

#[rustfmt::skip]
pub(crate) static CONTROLS: &[Control] = {
    use {Action as A, Chord::*, Place::*};
    // In a browser F5 reloads the page.
    const SAVE: &[Chord] = if IS_BROWSER { &[Ctrl('s')] } else { &[Named(Key::F5), Ctrl('s')] };
    &[
        control(A::NextTurn, "Next Turn", "Every unit moves", &[Named(Key::Space), Named(Key::Enter)], [Corner; 3]),
        control(A::MoveNow, "Go now", "Move at once, ahead of the rivals, and keep the points left", &[Letter('g')], [Orders; 3]),
        control(A::AddWaypoint, "Waypoint", "Go on to the next tile that you choose, even one with a unit", &[], [Orders; 3]),
        control(A::Board, "Board", "Go aboard the nearest carrier with room", &[Letter('b')], [Orders; 3]),
        control(A::Hold, "Hold", "Stand still and need no orders, or stop holding", &[Letter('f')], [Duties; 3]),
        control(A::Explore, "Explore", "Explore in fog, or stop exploring", &[Letter('x')], [Duties; 3]),
        control(A::ClearOrder, "Clear", "Clear the order", &[Named(Key::Backspace)], [Duties; 3]),
        control(A::SelectSeveral, "Several", "Choose several units, one by one or with a dragged box", &[], [Selecting, Roster, Selecting]),
        control(A::SelectAll, "All", "Select all your units", &[Ctrl('a')], [Selecting, TopBar, Selecting]),
        control(A::NextUnit, "Next", "Select the next unit without orders", &[Named(Key::Tab)], [Selecting, Roster, Selecting]),
        control(A::ShowRoster, "Units", "List your units", &[Letter('u')], [Selecting, TopBar, Selecting]),
        control(A::ShowNews, "News", "Read all the news, and see where it happened", &[Letter('n')], [BottomBar, TopBar, BottomBar]),
        control(A::Undo, "Undo", "Take back an order or a turn", &[Letter('z')], [TopBar; 3]),
        control(A::Redo, "Redo", "Do it again", &[Letter('y'), Shift('z')], [TopBar, Menu, Menu]),
        control(A::Hint, "Hint", "Show the next idea on the way to par, at the price of the ★", &[Letter('i')], [BottomBar, TopBar, BottomBar]),
        control(A::HeatMap, "Heat map", "Shade each tile by the turns to it", &[Letter('m')], [Menu; 3]),
        control(A::Threats, "Rivals", "Show where rivals can get to next turn", &[Letter('r')], [TopBar, Menu, Menu]),
        control(A::RealTime, "Real time", "Let turns pass by themselves until you are needed", &[Letter('t')], [Clock; 3]),
        control(A::Speed(0), "Slow turns", "", &[Letter('1')], [Menu; 3]),
        control(A::Speed(1), "Steady turns", "", &[Letter('2')], [Menu; 3]),
        control(A::Speed(2), "Quick turns", "", &[Letter('3')], [Menu; 3]),
        control(A::Pause, "Pause", "Pause, in real time", &[Letter('p')], [Corner; 3]),
        control(A::FindUnit, "The unit's card", "Find the unit", &[Letter('c')], [UnitCard; 3]),
        control(A::Restart, "Restart", "", &[], [Menu; 3]),
        control(A::ShowFiles, "Save or open", "", &[], [Menu; 3]),
        control(A::Save, "Save", "Save", SAVE, [Files; 3]),
        control(A::Load, "Load", "Load", &[Named(Key::F9)], [Files; 3]),
        control(A::Export, EXPORT_LABEL, "", &[], [Files; 3]),
        control(A::ChooseFile, "Open a file", "", &[], [Files; 3]),
        control(A::CopyCode, "Copy this level's code", "", &[], [Files; 3]),
        control(A::PasteCode, "Open a copied code", "Open a level code from the clipboard", &[Ctrl('v')], [Files; 3]),
        control(A::ExportProfile, "Export your profile", "", &[], [Files; 3]),
        control(A::ChooseWorld, "Random world", "", &[], [Menu; 3]),
        control(A::FitMap, "Whole map", "Fit the whole map into the view", &[Named(Key::Home)], [Menu; 3]),
        control(A::EditOrPlay, "Map editor", "Edit this level", &[Letter('e')], [Menu; 3]),
        control(A::Mute, "Mute", "Turn the sound off or on", &[Letter('v')], [TopBar, Menu, Menu]),
        control(A::Show(Overlay::Controls), "?", "This help", &[Letter('h'), Letter('?'), Named(Key::F1)], [TopBar; 3]),
        control(A::Show(Overlay::Menu), "Menu", "The menu, with the levels and puzzles", &[Named(Key::Escape)], [Title; 3]),
        control(A::Quit, "Quit", "", &[], [Menu; 3]),
    ]
};

/// The help's lines for the board itself: the mouse's gesture, the finger's, and their effect.
#[rustfmt::skip]
pub(crate) const GESTURES: [[&str; 3]; 7] = [
    ["Click a tile", "Tap a tile", "Send the selected units there, by ship if need be"],
    ["Click a unit", "Tap a unit", "Select it or its passengers, or see how far a rival gets"],
    ["Point at a tile", "Touch and hold", "See a tile's cost and the route to it"],
    ["Shift-click", "Waypoint, then tap", "Go on to a tile afterward"],
    ["Ctrl-click, Shift-drag", "Several, then tap or drag", "Select several units"],
    ["Drag, WASD, arrows", "Drag", "Move the view"],
    ["Wheel, pinch, + −", "Pinch", "Zoom"],
];

impl Control {
    pub fn place(&self, shape: Shape) -> Place {
        self.places[shape as usize]
    }

    /// Whether this build can do it.
    pub fn exists(&self) -> bool {
        match self.action {
            Action::Mute => HAS_SOUND,
            Action::EditOrPlay | Action::Quit => !IS_BROWSER,
            _ => true,
        }
    }

    pub fn is_pressed(&self, press: &KeyPress) -> bool {
        let chord = match (press.letter, press.control) {
            (Some('z'), _) if press.shift => Chord::Shift('z'),
            // Undo and redo work with Ctrl too, as in other programs.
            (Some(letter @ ('z' | 'y')), _) | (Some(letter), false) => Chord::Letter(letter),
            (Some(letter), true) => Chord::Ctrl(letter),
            (None, false) => Chord::Named(press.key.clone()),
            (None, true) => return false,
        };
        self.keys.contains(&chord)
    }

    /// The names of the first `most` keys, such as `Space, Enter`.
    pub fn key_names(&self, most: usize) -> String {
        let name = |chord: &Chord| match chord {
            Chord::Letter(letter) => letter.to_uppercase().to_string(),
            Chord::Shift(letter) => format!("Shift+{}", letter.to_uppercase()),
            Chord::Ctrl(letter) => format!("Ctrl+{}", letter.to_uppercase()),
            Chord::Named(Key::Escape) => "Esc".into(),
            Chord::Named(key) => format!("{key:?}"),
        };
        self.keys.iter().take(most).map(name).collect::<Vec<_>>().join(", ")
    }
}

/// The buttons of a place as child nodes. Each is shown in the window shapes in which it belongs
/// there.
pub(crate) fn buttons(place: Place) -> impl Bundle {
    Children::spawn(SpawnWith(move |row: &mut ChildSpawner| {
        for control in
            CONTROLS.iter().filter(|control| control.exists() && control.places.contains(&place))
        {
            let is_in_a_bar = matches!(place, Place::Title | Place::TopBar | Place::BottomBar);
            let elsewhere = Shape::ALL.into_iter().filter(|&shape| control.place(shape) != place);
            let action = (
                sends(control.action.clone()),
                labelled(control.action.clone()),
                HiddenIn::of(elsewhere),
            );
            if is_in_a_bar {
                row.spawn((button(control.label), action));
            } else {
                row.spawn((wide_button(control.label), action));
            }
        }
    }))
}

/// Marks the button of an action, and gives it a tooltip with the action's key.
pub(crate) fn labelled(action: Action) -> impl Bundle {
    let control = CONTROLS.iter().find(|control| control.action == action);
    let keys = control.map_or(String::new(), |control| control.key_names(1));
    let tooltip = match &action {
        Action::SaveEdits => Tooltip::new("Save the level", "Ctrl+S"),
        Action::ChooseFile => Tooltip::new("Open a file", "O"),
        _ => Tooltip::new(control.map_or("", |control| control.effect), &keys),
    };
    (action, tooltip)
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(act).add_observer(show_overlay);
}

fn act(press: On<KeyPress>, screen: Res<State<Screen>>, mut commands: Commands) {
    let action = match press.letter {
        Some('+' | '=') => Action::Zoom(1.0),
        Some('-') => Action::Zoom(-1.0),
        _ if let Some(control) = CONTROLS.iter().find(|it| it.is_pressed(&press)) => {
            control.action.clone()
        }
        _ => return,
    };
    let repeats =
        matches!(action, Action::Zoom(_) | Action::Undo | Action::Redo | Action::NextTurn);
    if (*screen == Screen::Playing || action.is_for_the_editor_too()) && (repeats || !press.repeat)
    {
        commands.trigger(action);
    }
}

fn show_overlay(action: On<Action>, mut overlay: ResMut<NextState<Overlay>>) {
    if let Action::Show(shown) = *action {
        overlay.set(shown);
    }
}
