//! What a click would do, decided once: hovering previews it, and clicking does it.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    ClickSettings,
    pointer::Modifiers,
    selection::{Selected, SelectedGroup, piece_at},
};
use crate::{
    Tile, UnitId,
    plugins::{Board, Request},
};

pub(crate) enum Intent {
    Order(MoveOrder),
    Select(Vec<Entity>),
    /// Look at one of the computer's units, or at the memory of a rival.
    Inspect(UnitId),
}

#[derive(Clone, PartialEq)]
pub(crate) struct MoveOrder {
    pub pieces: Vec<Entity>,
    pub to: Tile,
    pub start: Start,
}

/// When the pieces set out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    /// In place of the orders that they have.
    Now,
    AfterDestination,
    TurnAfterDestination,
}

impl MoveOrder {
    pub fn request(&self) -> Request {
        match (&self.pieces[..], self.start) {
            (&[piece], Start::Now) => Request::Go(piece, self.to),
            (&[piece], Start::AfterDestination) => Request::GoOn(piece, self.to),
            (&[piece], Start::TurnAfterDestination) => Request::GoOnNextTurn(piece, self.to),
            (group, Start::Now) => Request::GoTogether(group.into(), self.to),
            (group, Start::AfterDestination) => Request::GoOnTogether(group.into(), self.to),
            (group, Start::TurnAfterDestination) => {
                Request::GoOnTogetherNextTurn(group.into(), self.to)
            }
        }
    }
}

/// A click, or one that might come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointing {
    /// In the world.
    point: Vec2,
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

/// Turns on what clicks mean only in our own game: a waypoint on a free flag ends the turn there,
/// and a plain click on the computer's unit inspects it.
#[derive(Resource)]
pub(crate) struct RaceClicks;

#[derive(SystemParam)]
pub(crate) struct Intents<'w> {
    board: Res<'w, Board>,
    settings: Res<'w, ClickSettings>,
    race: Option<Res<'w, RaceClicks>>,
    mode: ResMut<'w, ClickMode>,
    selected: ResMut<'w, Selected>,
    group: ResMut<'w, SelectedGroup>,
}

impl Intents<'_> {
    pub fn of(&self, Pointing { point, button, shift, control }: Pointing) -> Option<Intent> {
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
        let start = if !goes_on {
            Start::Now
        } else if self.race.is_some() && pieces.iter().any(|&piece| self.is_bound_for_flag(piece)) {
            Start::TurnAfterDestination
        } else {
            Start::AfterDestination
        };
        Some(Intent::Order(MoveOrder { pieces, to: tile, start }))
    }

    pub fn select(&mut self, pieces: Vec<Entity>) {
        self.group.set(pieces, &mut self.selected);
    }

    pub fn end_mode(&mut self) {
        self.mode.set_if_neq(ClickMode::Plain);
    }

    pub fn selected(&self) -> Option<Entity> {
        self.selected.0
    }

    fn rival_at(&self, tile: Tile) -> Option<UnitId> {
        let stack = self.board.units_at(tile);
        if self.race.is_none() || !stack.iter().all(|&id| self.board.is_computer(id)) {
            return None;
        }
        let remembered =
            || self.board.remembered_rivals().find(|(_, unit)| unit.at() == tile).map(|(id, _)| id);
        stack.first().copied().or_else(remembered)
    }

    fn is_bound_for_flag(&self, piece: Entity) -> bool {
        let destination = self.board.id(piece).and_then(|id| self.board.destination(id));
        self.board.free_flags().any(|flag| Some(flag) == destination)
    }
}

/// The pieces with one more, or without it if it was among them.
pub(crate) fn toggled(mut pieces: Vec<Entity>, piece: Entity) -> Vec<Entity> {
    match pieces.iter().position(|&member| member == piece) {
        Some(index) => _ = pieces.remove(index),
        None => pieces.push(piece),
    }
    pieces
}
