//! Which buttons are shown, enabled and lit. A button appears only once it can matter,
//! and its place is kept for it from the start of the level, so that no other moves.

use bevy::prelude::*;
use marchland::{
    Game,
    plugins::{Board, BoardSystems},
};

use super::selection::Selection;
use crate::{
    app::{
        input::{Action, Switches},
        scenario::OpenScenario,
        states::Screen,
        ui::{HiddenIn, Lit, set_enabled},
    },
    questions::GameExt,
};

/// So many units are quicker to click one by one than to list or to group.
const FEW_UNITS: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        update_buttons.in_set(BoardSystems::Draw).run_if(in_state(Screen::Playing)),
    );
}

/// Whether the player has many units, or any that may be out of sight aboard another.
pub(crate) fn needs_roster(game: &Game) -> bool {
    let mut own = game.units().filter(|&(id, _)| !game.is_computer(id)).enumerate();
    own.any(|(index, (_, unit))| index >= FEW_UNITS || unit.capacity() > 0)
}

pub(crate) fn has_rivals(game: &Game) -> bool {
    game.teams().nth(1).is_some()
}

fn update_buttons(
    board: Res<Board>,
    selection: Res<Selection>,
    switches: Res<Switches>,
    scenario: Res<OpenScenario>,
    mut buttons: Query<(Entity, &Action, &mut HiddenIn, &mut Visibility, &mut Lit)>,
    mut commands: Commands,
) {
    let game = board.whole();
    let is_foggy = game.rules().fog;
    let has_history = game.can_undo() || game.can_redo() || game.turns_played() > 0;
    let has_begun = has_history
        || selection.ordered > 0
        || is_foggy
        || game.has_carriers()
        || needs_roster(game);
    for (button, action, mut hidden, mut visibility, mut lit) in &mut buttons {
        let applies = match action {
            Action::Explore => is_foggy,
            Action::Board => game.has_carriers(),
            Action::SelectSeveral | Action::SelectAll | Action::NextUnit | Action::ShowRoster => {
                needs_roster(game)
            }
            Action::MoveNow => is_foggy || has_rivals(game),
            Action::Threats => has_rivals(game),
            Action::Hint => !game.flags().is_empty() && game.players_team().is_some(),
            _ => true,
        };
        let matters_yet = match action {
            Action::Undo | Action::Redo => has_history,
            Action::AddWaypoint | Action::ClearOrder | Action::Hold | Action::MoveNow => has_begun,
            Action::ShowNews => !scenario.playthrough.news.is_empty(),
            _ => true,
        };
        let is_enabled = match action {
            // In fog Undo stays enabled, so that pressing it can say why it is refused.
            Action::Undo => game.can_undo() || game.rules().fog && game.turns_played() > 0,
            Action::Redo => game.can_redo(),
            Action::Hint => !game.is_over(),
            _ => selection.allows(action, &board),
        };
        hidden.is_hidden_in_all = !applies;
        visibility.set_if_neq(if matters_yet { Visibility::Inherited } else { Visibility::Hidden });
        lit.0 = is_enabled && switches.is_on(action);
        set_enabled(&mut commands, button, is_enabled);
    }
}
