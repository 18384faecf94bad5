//! What keys and buttons can ask for. Each feature reads the actions that are its own.

use std::path::PathBuf;

use bevy::{input::keyboard::Key, prelude::*};

use super::{
    Mode,
    ui::{self, Notices},
};
use crate::plugins::{Board, Group, Refused, Report, Request, Selected, screen::Stage};

#[derive(Message, Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// In real time this pauses, and once the game is over it shows the result.
    NextTurn,
    ClearOrder,
    NextUnit,
    Undo,
    Redo,
    HeatMap,
    RealTime,
    Pause,
    Speed(usize),
    FindUnit,
    FitMap,
    Zoom(f32),
    Menu,
    Controls,
    Open(PathBuf),
    Restart,
    ChooseWorld,
    Save,
    Load,
    Continue,
    Quit,
}

/// A key that no dialog has taken: a character in lower case, or a name such as `Escape`.
#[derive(Message)]
pub(crate) struct KeyPress {
    pub name: String,
    pub shift: bool,
    pub control: bool,
    pub repeat: bool,
}

impl KeyPress {
    pub fn name_of(key: &Key) -> String {
        match key {
            Key::Character(text) => text.to_string(),
            named => format!("{named:?}"),
        }
    }
}

/// The keys and what they do, as the player is told.
pub(super) const CONTROLS: [(&str, &str); 16] = [
    ("Click a tile", "Send the selected unit there"),
    ("Click a unit", "Select it (right-click sends to its tile)"),
    ("Shift-click", "Go on to this tile afterward"),
    ("Ctrl-click, Shift-drag", "Select several units"),
    ("Space, Enter", "Next turn"),
    ("Tab", "Next unit without orders"),
    ("Backspace", "Clear the order"),
    ("Z, Y", "Undo, redo"),
    ("Drag, WASD, arrows", "Move the view"),
    ("Wheel, pinch, + −", "Zoom"),
    ("C, Home", "Find the unit, fit the map"),
    ("M", "Heat map of turns"),
    ("T", "Real time"),
    ("P, 1 2 3", "Pause, and speed, in real time"),
    ("F5, F9", "Save, load"),
    ("Esc, H", "Menu, this list"),
];

/// Where actions are carried out: after keys and buttons have sent them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Perform;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Action>()
        .add_message::<KeyPress>()
        .configure_sets(Update, Perform.in_set(Stage::Act).after(press_keys))
        .add_systems(Update, press_keys.in_set(Stage::Act).after(ui::Operate))
        .add_systems(Update, (command.in_set(Perform), announce.in_set(Stage::React)));
}

fn press_keys(
    mode: Res<Mode>,
    mut keys: MessageReader<KeyPress>,
    mut actions: MessageWriter<Action>,
) {
    for key in keys.read() {
        let playing = *mode == Mode::Playing;
        let action = match key.name.as_str() {
            "+" | "=" => Action::Zoom(1.0),
            "-" => Action::Zoom(-1.0),
            "z" if key.shift => Action::Redo,
            "z" => Action::Undo,
            "y" => Action::Redo,
            "Space" | "Enter" if playing => Action::NextTurn,
            _ if key.repeat || key.control => continue,
            "Escape" => Action::Menu,
            "h" | "F1" | "?" => Action::Controls,
            "Tab" => Action::NextUnit,
            "Backspace" => Action::ClearOrder,
            "m" => Action::HeatMap,
            "c" => Action::FindUnit,
            "Home" => Action::FitMap,
            _ if !playing => continue,
            "t" => Action::RealTime,
            "p" => Action::Pause,
            "1" => Action::Speed(0),
            "2" => Action::Speed(1),
            "3" => Action::Speed(2),
            "F5" => Action::Save,
            "F9" => Action::Load,
            _ => continue,
        };
        actions.write(action);
    }
}

fn command(
    mode: Res<Mode>,
    (selected, group): (Res<Selected>, Res<Group>),
    mut actions: MessageReader<Action>,
    mut requests: MessageWriter<Request>,
) {
    requests.write_batch(actions.read().flat_map(|action| match (action, *mode) {
        (Action::ClearOrder, _) => group.with(*selected).into_iter().map(Request::Stop).collect(),
        (Action::Undo, Mode::Playing) => vec![Request::Undo],
        (Action::Redo, Mode::Playing) => vec![Request::Redo],
        _ => Vec::new(),
    }));
}

/// Tells the player of flags, of their own orders that are held up, and of what was refused.
fn announce(
    board: Res<Board>,
    mut reports: MessageReader<Report>,
    mut refusals: MessageReader<Refused>,
    mut notices: ResMut<Notices>,
) {
    for event in
        reports.read().filter_map(|report| report.clone().map_unit(|piece| board.id(piece)))
    {
        let by_computer =
            event.clone().map_unit(|id| (!board.is_computer(id)).then_some(id)).is_none();
        match (crate::turns::news(&board, &event), event) {
            (Some(news), crate::Event::FlagTaken { .. }) => notices.tell(news),
            (Some(news), _) if !by_computer => notices.warn(news),
            _ => {}
        }
    }
    refusals.read().for_each(|refused| notices.warn(ui::sentence(&refused.refusal)));
}
