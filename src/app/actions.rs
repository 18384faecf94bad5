//! What keys and buttons can ask for. Each feature observes the actions that are its own.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{
    states::{Overlay, Screen},
    ui::{Notices, button, sends},
};
use crate::{
    Command, Game, UnitId,
    plugins::{AddsWaypoint, Board, Group, Onward, Request, Selected, screen::Stage},
    turns::why_no_route,
};

/// On a button it says what the button does, so that the feature can light or disable it.
#[derive(Event, Component, Clone, Debug, PartialEq)]
pub(crate) enum Action {
    NextTurn,
    MoveNow,
    Hold,
    Explore,
    Threats,
    ClearOrder,
    AddWaypoint,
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
    Show(Overlay),
    Open(PathBuf),
    Restart,
    ChooseWorld,
    Save,
    Load,
    /// With the file of an autosave.
    Continue(String),
    Export,
    ChooseFile,
    OfferDrafts,
    EditOrPlay,
    SaveEdits,
    Quit,
}

pub(crate) fn action_button(label: &str, action: Action) -> impl Bundle + use<> {
    (button(label), sends(action.clone()), action)
}

pub(crate) fn selected_unit(board: &Board, selected: &Selected) -> Option<UnitId> {
    board.id(selected.0?)
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Onward { takes_flags: true })
        .add_observer(perform)
        .add_systems(Update, refuse_slips.in_set(Stage::Act));
}

fn perform(
    action: On<Action>,
    (board, selected, group): (Res<Board>, Res<Selected>, Res<Group>),
    (screen, mut overlay): (Res<State<Screen>>, ResMut<NextState<Overlay>>),
    (mut adds_waypoint, mut requests): (ResMut<AddsWaypoint>, MessageWriter<Request>),
) {
    let mut tell_each = |request: fn(Entity) -> Request| {
        requests.write_batch(group.with(*selected, &board).into_iter().map(request));
    };
    match (&*action, screen.get()) {
        (&Action::Show(shown), _) => overlay.set(shown),
        (Action::ClearOrder, _) => tell_each(Request::Stop),
        (Action::MoveNow, Screen::Playing) => tell_each(Request::MoveNow),
        (Action::Hold, Screen::Playing) => tell_each(Request::Hold),
        (Action::Explore, Screen::Playing) if board.viewer().is_some() => {
            tell_each(Request::Explore)
        }
        (Action::AddWaypoint, _) => adds_waypoint.0 ^= true,
        (Action::Undo, Screen::Playing) => _ = requests.write(Request::Undo),
        (Action::Redo, Screen::Playing) => _ = requests.write(Request::Redo),
        _ => {}
    }
}

/// By the rules an order that the terrain makes impossible clears the old one. A slip of the
/// mouse should not, so it becomes an order to nobody.
fn refuse_slips(
    board: Res<Board>,
    mut requests: MessageMutator<Request>,
    mut notices: ResMut<Notices>,
) {
    for request in requests.read() {
        let (units, to) = match request.clone().map_units(|piece| board.id(piece)) {
            Some(
                Command::Go(unit, to) | Command::GoOn(unit, to) | Command::GoOnNextTurn(unit, to),
            ) => (vec![unit], to),
            Some(
                Command::GoTogether(units, to)
                | Command::GoOnTogether(units, to)
                | Command::GoOnTogetherNextTurn(units, to),
            ) => (units, to),
            _ => continue,
        };
        let (able, unable): (Vec<_>, Vec<_>) =
            units.into_iter().partition(|&unit| board.may_be_sent(unit, to));
        if let Some(text) = unable.first().and_then(|&unit| why_no_route(&board, unit, to)) {
            notices.warn(text);
            let able = able.into_iter().filter_map(|id| board.entity(id)).collect();
            *request = match request {
                Request::GoOnTogether(..) => Request::GoOnTogether(able, to),
                Request::GoOnTogetherNextTurn(..) => Request::GoOnTogetherNextTurn(able, to),
                _ => Request::GoTogether(able, to),
            };
        }
    }
}

/// Whether a unit of the player's waits to be told what to do.
pub(crate) fn needs_orders(game: &Game, id: UnitId) -> bool {
    !(game.is_computer(id) || game.is_holding(id) || game.destination(id).is_some())
}
