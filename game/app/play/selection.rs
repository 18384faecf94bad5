//! What the selection is and what it can do, worked out once for each change.
//! The card, the buttons, the keys and the hint line all read this.

use bevy::prelude::*;
use marchland::{
    Game, UnitId,
    plugins::{Board, BoardSystems, ClickMode, Inspected, Selected, SelectedGroup},
};

use super::sending::order_aboard;
use crate::{
    app::{
        board::CameraRig,
        input::{Action, Switches},
        lookups::{entry_cost, seen_or_remembered},
    },
    questions::GameExt,
};

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Selection {
    /// The player's selected units, the foremost first.
    pub members: Vec<UnitId>,
    /// The rival that is being looked at. Meanwhile no button or key gives orders.
    pub inspected: Option<UnitId>,
    /// How many of the members have an order, and how many wait for one.
    pub ordered: usize,
    pub idle: usize,
    /// A member whose order is blocked.
    pub blocked: Option<UnitId>,
    holding: usize,
    exploring: usize,
    can_go_now: bool,
    can_board: bool,
}

impl Selection {
    fn of(board: &Board, members: Vec<UnitId>, inspected: Option<UnitId>) -> Self {
        let count =
            |holds: &dyn Fn(UnitId) -> bool| members.iter().filter(|&&id| holds(id)).count();
        let is_blocked =
            |&id: &UnitId| board.destination(id).is_some() && board.turns_to_go(id).is_none();
        Self {
            ordered: count(&|id| board.destination(id).is_some()),
            idle: count(&|id| needs_orders(board, id)),
            holding: count(&|id| board.is_holding(id)),
            exploring: count(&|id| board.is_exploring(id)),
            can_go_now: count(&|id| board.can_go_now(id)) > 0,
            can_board: order_aboard(board, &members).is_some(),
            blocked: members.iter().copied().find(is_blocked),
            members,
            inspected,
        }
    }

    pub fn on_card(&self) -> Option<UnitId> {
        self.inspected.or(self.members.first().copied())
    }

    pub fn is_holding(&self) -> bool {
        self.holding > 0 && self.holding == self.members.len()
    }

    pub fn is_exploring(&self) -> bool {
        self.exploring > 0 && self.exploring == self.members.len()
    }

    /// Whether the selection can take this action. An action that is no order is always allowed.
    pub fn allows(&self, action: &Action, board: &Board) -> bool {
        let takes_orders = !self.members.is_empty() && self.inspected.is_none() && !board.is_over();
        match action {
            Action::MoveNow => takes_orders && self.can_go_now,
            Action::ClearOrder => takes_orders && self.ordered + self.holding + self.exploring > 0,
            Action::AddWaypoint | Action::Hold => takes_orders,
            Action::Board => takes_orders && self.can_board,
            Action::Explore => takes_orders && board.viewer().is_some(),
            _ => true,
        }
    }
}

/// Whether a unit of the player's waits to be told what to do. An empty ferry does not, since whoever
/// needs it will call it.
pub(crate) fn needs_orders(game: &Game, id: UnitId) -> bool {
    let is_idle = |id| !game.is_holding(id) && game.destination(id).is_none();
    let is_empty_ferry = || {
        game.unit(id).is_some_and(|unit| unit.capacity() > 0)
            && game.cargo(id).count() == 0
            && !game.flags().is_empty()
            && game.free_flags().all(|flag| entry_cost(game, id, flag).is_none())
    };
    !game.is_computer(id)
        && is_idle(id)
        && game.carrier(id).is_none_or(is_idle)
        && !is_empty_ferry()
        && !waits_on_flag(game, id)
}

/// Whether a unit stands on a free flag with no order, as after Go now. To send it on would forfeit the flag.
pub(crate) fn waits_on_flag(game: &Game, id: UnitId) -> bool {
    let at = game.unit(id).map(|unit| unit.at()).filter(|&at| game.has_flag(at));
    at.is_some() && game.destination(id).is_none() && game.free_flags().any(|flag| Some(flag) == at)
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>()
        .add_observer(find_unit)
        .add_systems(Update, work_out.in_set(BoardSystems::Animate));
}

fn work_out(
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<SelectedGroup>,
    inspected: Res<Inspected>,
    mut mode: ResMut<ClickMode>,
    mut selection: ResMut<Selection>,
    mut switches: ResMut<Switches>,
) {
    let members = group.units(*selected, &board);
    if board.is_changed() || members != selection.members || inspected.0 != selection.inspected {
        selection.set_if_neq(Selection::of(&board, members, inspected.0));
    }
    if board.is_over() {
        mode.set_if_neq(ClickMode::Plain);
    }
    switches.set(Action::AddWaypoint, *mode == ClickMode::AddWaypoint);
    switches.set(Action::SelectSeveral, *mode == ClickMode::SelectSeveral);
    switches.set(Action::Hold, selection.is_holding());
    switches.set(Action::Explore, selection.is_exploring());
}

fn find_unit(
    action: On<Action>,
    board: Res<Board>,
    selection: Res<Selection>,
    mut rig: ResMut<CameraRig>,
) {
    if *action == Action::FindUnit
        && let Some(unit) = selection.on_card().and_then(|id| seen_or_remembered(&board, id))
    {
        rig.look_closely_at(board.tile_to_world(unit.at()));
    }
}
