//! What keys and buttons can ask for. Each feature observes the actions that are its own.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{
    puzzles::Puzzle,
    states::{Overlay, Screen},
    ui::{Notices, button, sends},
};
use crate::{
    Game, UnitId,
    plugins::{
        Board, ClickMode, ClickSystems, Group, Intent, Intents, RaceClicks, Request, Selected,
        TileClick,
    },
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
    ChoosePuzzle,
    Puzzle(Puzzle),
    Hint,
    ShowSolution,
    UseAsPar(u64),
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
    app.insert_resource(RaceClicks).add_observer(perform).add_systems(
        Update,
        refuse_impossible_orders.before(ClickSystems).run_if(resource_exists::<Board>),
    );
}

fn perform(
    action: On<Action>,
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<Group>,
    screen: Res<State<Screen>>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut mode: ResMut<ClickMode>,
    mut requests: MessageWriter<Request>,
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
        (Action::AddWaypoint, _) => {
            *mode = if *mode == ClickMode::AddWaypoint {
                ClickMode::Plain
            } else {
                ClickMode::AddWaypoint
            }
        }
        (Action::Undo, Screen::Playing) => _ = requests.write(Request::Undo),
        (Action::Redo, Screen::Playing) => _ = requests.write(Request::Redo),
        _ => {}
    }
}

/// By the rules an order that the terrain makes impossible clears the old one. A stray click
/// should not, so only the units that can get there are sent.
fn refuse_impossible_orders(
    board: Res<Board>,
    intents: Intents,
    mut clicks: MessageMutator<TileClick>,
    mut requests: MessageWriter<Request>,
    mut notices: ResMut<Notices>,
) {
    for click in clicks.read() {
        let Some(Intent::Order(mut order)) = intents.of(click.pointing) else { continue };
        let to = order.to;
        let is_unable =
            |piece: &mut _| board.id(*piece).is_some_and(|id| !board.may_be_sent(id, to));
        let unable: Vec<_> = order.pieces.extract_if(.., is_unable).collect();
        if let Some(text) = unable.first().and_then(|&it| why_no_route(&board, board.id(it)?, to)) {
            click.take();
            notices.warn(text);
            if !order.pieces.is_empty() {
                requests.write(order.request());
            }
        }
    }
}

/// Whether a unit of the player's waits to be told what to do.
pub(crate) fn needs_orders(game: &Game, id: UnitId) -> bool {
    !(game.is_computer(id) || game.is_holding(id) || game.destination(id).is_some())
}
