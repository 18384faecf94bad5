//! Which pieces the player's clicks give orders to.

use bevy::prelude::*;

use super::ClickSettings;
use crate::{
    UnitId,
    plugins::{Board, geometry::TILE, geometry::place_in_stack},
};

/// The piece that clicks give orders to, and whose path is drawn in full. Removing the [`Board`]
/// clears it.
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, no_auto_register)]
pub struct Selected(pub Option<Entity>);

impl Selected {
    /// The game's id for the piece, if there is one on the board.
    pub fn unit(&self, board: &Board) -> Option<UnitId> {
        board.id(self.0?)
    }
}

/// The pieces that are selected together, as by a dragged box. They count only while the
/// [`Selected`] one is among them.
#[derive(Resource, Default)]
pub struct SelectedGroup {
    members: Vec<Entity>,
    /// The corners of the box that is being dragged, in the world.
    pub(crate) dragged_box: Option<[Vec2; 2]>,
}

impl SelectedGroup {
    /// Every selected piece.
    pub fn pieces(&self, selected: Selected, board: &Board) -> Vec<Entity> {
        let is_member = selected.0.is_some_and(|piece| self.members.contains(&piece));
        let members = if is_member { &self.members } else { selected.0.as_slice() };
        members.iter().copied().filter(|&piece| board.id(piece).is_some()).collect()
    }

    /// Their units, that of the [`Selected`] piece first.
    pub fn units(&self, selected: Selected, board: &Board) -> Vec<UnitId> {
        let mut pieces = self.pieces(selected, board);
        pieces.sort_by_key(|&piece| Some(piece) != selected.0);
        pieces.into_iter().filter_map(|piece| board.id(piece)).collect()
    }

    /// Selects these pieces, unless there are none. The last becomes the [`Selected`] one.
    pub fn set(&mut self, members: Vec<Entity>, selected: &mut Selected) {
        if let Some(&last) = members.last() {
            (self.members, selected.0) = (members, Some(last));
        }
    }
}

/// The piece that a click selects. In a stack it is the one drawn nearest, or the next if one
/// there is selected already and no other was aimed at. After a carrier come its passengers.
pub(super) fn piece_at(
    board: &Board,
    settings: &ClickSettings,
    point: Vec2,
    selected: Selected,
) -> Option<Entity> {
    let stack = board.units_at(board.world_to_tile(point)?);
    let placed = stack.iter().enumerate().flat_map(|(index, &id)| {
        let place = place_in_stack(index, stack.len());
        [id].into_iter().chain(board.all_cargo(id)).map(move |id| (id, place))
    });
    let own = placed.filter(|&(id, _)| settings.commands(board, id));
    let own = own.filter_map(|(id, place)| Some((board.entity(id)?, place)));
    let plane = board.map().grid().plane();
    let aim = point - plane.to_world(plane.to_tile(point));
    let nearest = own.clone().min_by(|a, b| a.1.distance(aim).total_cmp(&b.1.distance(aim)))?;
    let is_nearest_selected = own.clone().any(|it| Some(it.0) == selected.0 && it.1 == nearest.1);
    let after_selected =
        own.clone().chain(own).skip_while(|piece| Some(piece.0) != selected.0).nth(1);
    let aimed_at_another = !is_nearest_selected && aim.length() > TILE * 0.15;
    let (piece, _) = if aimed_at_another { nearest } else { after_selected.unwrap_or(nearest) };
    Some(piece)
}
