//! What a click would do, decided once: hovering previews it, and clicking does it.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    ClickSettings, Inspected, TileClick,
    pointer::Modifiers,
    selection::{Selected, SelectedGroup, piece_at},
};
use crate::{Command, Game, Tile, UnitId, plugins::Board};

pub(crate) enum Intent {
    Order(Command),
    Select(Vec<Entity>),
    /// Look at one of the computer's units, or at the memory of a rival.
    Inspect(UnitId),
}

/// A click, or one that might come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointing {
    /// In the world.
    pub point: Vec2,
    button: PointerButton,
    shift: bool,
    control: bool,
}

impl Pointing {
    pub(super) fn new(point: Vec2, button: PointerButton, keys: &Modifiers) -> Self {
        Self { point, button, shift: keys.shift(), control: keys.control() }
    }
}

/// Stands in for the modifier keys, which a touch screen lacks. Set it from a button of your own.
/// An order sets it back to `Plain`.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ClickMode {
    /// A click selects or orders.
    #[default]
    Plain,
    /// A click adds a waypoint, as with Shift.
    AddWaypoint,
    /// A click on a unit adds it to the selection or takes it out, and a drag draws a box
    /// until several are selected.
    SelectSeveral,
}

/// Add this resource to change what clicks order. The function gets each command that a click would
/// give, and returns the one to give instead. The preview under the pointer shows that one too.
///
/// ```
/// # use marchland::{Command, Target, plugins::ClickRule};
/// let stop_beside = ClickRule(|game, command| match command {
///     Command::Go(unit, to) if !game.units_at(to).is_empty() => {
///         Command::GoNear(unit, Target::Tile(to), 1)
///     }
///     other => other,
/// });
/// ```
#[derive(Resource, Clone, Copy, Debug)]
pub struct ClickRule(pub fn(&Game, Command) -> Command);

/// Tells a system that runs before [`ClickSystems`](super::ClickSystems) what a click is about to order.
#[derive(SystemParam)]
pub struct ClickOrders<'w> {
    board: Res<'w, Board>,
    settings: Res<'w, ClickSettings>,
    inspected: Option<Res<'w, Inspected>>,
    mode: Res<'w, ClickMode>,
    selected: Res<'w, Selected>,
    group: Res<'w, SelectedGroup>,
}

impl ClickOrders<'_> {
    /// The command of a click, before any [`ClickRule`]. `None` if it is taken, selects, or does nothing.
    pub fn of(&self, click: &TileClick) -> Option<Command> {
        match self.intent(click.pointing).filter(|_| !click.is_taken)? {
            Intent::Order(command) => Some(command),
            Intent::Select(_) | Intent::Inspect(_) => None,
        }
    }

    pub(super) fn intent(
        &self,
        Pointing { point, button, shift, control }: Pointing,
    ) -> Option<Intent> {
        let board = &*self.board;
        let settings = &*self.settings;
        let tile = board.world_to_tile(point)?;
        let selects = settings.select_with == Some(button);
        let orders = settings.order_with.contains(&button);
        let goes_on = orders && (shift || *self.mode == ClickMode::AddWaypoint);
        let mut pieces = self.group.pieces(*self.selected, board);
        pieces.retain(|&piece| settings.orders(board, piece));

        if !goes_on && (selects || orders && pieces.is_empty()) {
            if let Some(piece) = piece_at(board, settings, point, *self.selected) {
                let adds = control || *self.mode == ClickMode::SelectSeveral;
                return Some(Intent::Select(if adds {
                    toggled(pieces, piece)
                } else {
                    vec![piece]
                }));
            }
            if let Some(rival) = self.rival_at(tile) {
                return Some(Intent::Inspect(rival));
            }
        }
        if !orders || control || pieces.is_empty() {
            return None;
        }
        let units: Vec<_> = pieces.into_iter().filter_map(|piece| board.id(piece)).collect();
        Some(Intent::Order(match (&units[..], goes_on) {
            (&[unit], false) => Command::Go(unit, tile),
            (&[unit], true) => Command::GoOn(unit, tile),
            (_, false) => Command::GoTogether(units, tile),
            (_, true) => Command::GoOnTogether(units, tile),
        }))
    }

    fn rival_at(&self, tile: Tile) -> Option<UnitId> {
        let stack = self.board.units_at(tile);
        if self.inspected.is_none() || !stack.iter().all(|&id| self.board.is_computer(id)) {
            return None;
        }
        let remembered =
            || self.board.remembered_rivals().find(|(_, unit)| unit.at() == tile).map(|(id, _)| id);
        stack.first().copied().or_else(remembered)
    }
}

/// The pieces with one more, or without it if it was among them.
fn toggled(mut pieces: Vec<Entity>, piece: Entity) -> Vec<Entity> {
    match pieces.iter().position(|&member| member == piece) {
        Some(index) => _ = pieces.remove(index),
        None => pieces.push(piece),
    }
    pieces
}
