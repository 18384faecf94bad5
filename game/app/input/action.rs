//! What keys and buttons can ask for. Each feature observes the actions that are its own.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::app::states::Overlay;

/// Something that the player asks for. As a component it marks the button that asks for it, so that
/// a feature can light or disable that button.
#[derive(Event, Component, Clone, Debug, PartialEq)]
pub(crate) enum Action {
    NextTurn,
    MoveNow,
    Hold,
    Explore,
    Threats,
    ClearOrder,
    AddWaypoint,
    Board,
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
    Hint,
    ShowSolution,
    UseAsPar(u64),
    Save,
    Load,
    /// Go on with the game whose entry is in this file of the profile.
    Continue(String),
    ShowGames,
    ShowFiles,
    CopyCode,
    PasteCode,
    Mute,
    Export,
    ExportProfile,
    ChooseFile,
    OfferDrafts,
    EditOrPlay,
    SaveEdits,
    Quit,
}

impl Action {
    pub(crate) fn is_for_the_editor_too(&self) -> bool {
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
                | ShowFiles
                | CopyCode
                | PasteCode
                | Mute
                | ChooseWorld
                | EditOrPlay
        )
    }
}
