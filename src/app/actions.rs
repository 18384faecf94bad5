//! What keys and buttons can ask for. Each feature observes the actions that are its own.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{
    puzzles::Puzzle,
    situation::Selection,
    states::Overlay,
    ui::{Notices, button, sends},
};
use crate::{
    Game, UnitId,
    plugins::{
        Board, ClickMode, ClickSystems, Intent, Intents, RaceClicks, Request, Selected, TileClick,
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
    SelectSeveral,
    SelectAll,
    NextUnit,
    ShowRoster,
    ShowNews,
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

impl Action {
    pub(super) fn is_for_the_editor_too(&self) -> bool {
        use Action::*;
        matches!(
            self,
            ClearOrder
                | NextUnit
                | Undo
                | Redo
                | HeatMap
                | FindUnit
                | FitMap
                | Zoom(_)
                | Show(_)
                | ChooseFile
                | ChooseWorld
                | EditOrPlay
        )
    }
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
    selection: Res<Selection>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut mode: ResMut<ClickMode>,
    mut requests: MessageWriter<Request>,
) {
    if !selection.allows(&action, &board) {
        return;
    }
    let mut tell_each = |request: fn(Entity) -> Request| {
        let pieces = selection.members.iter().filter_map(|&id| board.entity(id));
        requests.write_batch(pieces.map(request));
    };
    let mut switch = |to| *mode = if *mode == to { ClickMode::Plain } else { to };
    match *action {
        Action::Show(shown) => overlay.set(shown),
        Action::ClearOrder => tell_each(Request::Stop),
        Action::MoveNow => tell_each(Request::MoveNow),
        Action::Hold if selection.is_holding() => tell_each(Request::Stop),
        Action::Hold => tell_each(Request::Hold),
        Action::Explore => tell_each(Request::Explore),
        Action::AddWaypoint => switch(ClickMode::AddWaypoint),
        Action::SelectSeveral => switch(ClickMode::SelectSeveral),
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
