//! Selecting and ordering by mouse or touch.

mod click_to_order;
mod hover;
mod pointer;
mod selection;

use bevy::prelude::*;

pub use click_to_order::TileClick;
pub(crate) use hover::Aim;
pub use hover::HoveredTile;
pub(crate) use pointer::{BoardClicks, BoardDrag, BoardPicker, Cursor, DRAG_THRESHOLD, Modifiers};
pub(crate) use selection::Group;
pub use selection::Selected;

use super::{
    Board, paths,
    screen::{self, Stage},
};
use crate::{Flag, UnitId};

/// Selects and orders pieces by mouse or touch, as the [`ClickSettings`] allow.
///
/// A left click on a unit that the computer does not play selects it, or the next in its stack.
/// Any other click on a tile sends the [`Selected`] unit there, and with Shift adds a waypoint.
/// A click with Ctrl, or a drag with Shift, selects several, and a click then sends them all.
/// The end of any other drag does nothing, nor does a click outside the camera's viewport, or on UI
/// that is drawn and not `Pickable::IGNORE`.
#[derive(Default)]
pub struct ClickToOrderPlugin;

impl Plugin for ClickToOrderPlugin {
    fn build(&self, app: &mut App) {
        screen::watch(app);
        paths::work_out_routes(app);
        app.add_plugins((pointer::plugin, click_to_order::plugin))
            .init_resource::<ClickSettings>()
            .init_resource::<AddsWaypoint>()
            .init_resource::<Onward>()
            .register_type::<ClickSettings>()
            .configure_sets(
                Update,
                ClickSystems.before(Stage::Act).run_if(resource_exists::<Board>),
            )
            .add_systems(
                Update,
                (pointer::follow_cursor, hover::hover).chain().in_set(Stage::Animate),
            );
    }
}

/// Where, in `Update`, each [`TileClick`] selects or orders. It is before
/// [`MovementSystems`](super::MovementSystems).
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClickSystems;

/// What clicks may do. Change the resource's fields at any time.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, no_auto_register)]
#[non_exhaustive]
pub struct ClickSettings {
    /// While this is off nothing is selected, ordered or previewed. [`TileClick`]s are still sent.
    pub enabled: bool,
    /// The only team to select and order. With `None` it is any that the computer does not play.
    pub team: Option<String>,
    /// The button that selects: by default the primary one, as which a tap counts.
    pub select_with: Option<PointerButton>,
    /// The buttons that order: by default the primary and the secondary.
    pub order_with: Vec<PointerButton>,
}

impl Default for ClickSettings {
    fn default() -> Self {
        let (left, right) = (PointerButton::Primary, PointerButton::Secondary);
        Self { enabled: true, team: None, select_with: Some(left), order_with: vec![left, right] }
    }
}

impl ClickSettings {
    /// Whether clicks may select this unit.
    fn commands(&self, board: &Board, id: UnitId) -> bool {
        self.enabled && self.team.as_ref().map_or(!board.is_computer(id), |it| board.is_of(id, it))
    }

    /// Whether clicks may order this piece, once it is selected by whatever means.
    fn orders(&self, board: &Board, piece: Entity) -> bool {
        let is_own = |team: &String| board.id(piece).is_some_and(|id| board.is_of(id, team));
        self.enabled && self.team.as_ref().is_none_or(is_own)
    }
}

/// Whether the next click adds a waypoint, as with Shift, which a touch screen lacks.
#[derive(Resource, Default)]
pub(crate) struct AddsWaypoint(pub bool);

/// How a click with Shift goes on from the present destination.
#[derive(Resource, Default)]
pub(crate) struct Onward {
    /// Whether the turn ends there if it has a free flag.
    pub takes_flags: bool,
}

impl Onward {
    fn pauses(&self, board: &Board, pieces: &[Entity]) -> bool {
        let is_free =
            |to| board.flags().iter().any(|it: &Flag| it.at() == to && it.team().is_none());
        let mut destinations =
            pieces.iter().filter_map(|&piece| board.destination(board.id(piece)?));
        self.takes_flags && destinations.any(is_free)
    }
}
