//! Selecting and ordering by mouse or touch.

mod box_select;
mod click_to_order;
mod hover;
mod inspect;
mod intent;
mod pointer;
mod selection;

use bevy::prelude::*;

pub use click_to_order::TileClick;
pub use hover::HoveredTile;
pub use inspect::Inspected;
pub use intent::{ClickMode, ClickOrders, ClickRule};
pub use pointer::{BoardCursor, BoardDrag, BoardPicker};
pub use selection::{Selected, SelectedGroup};

use super::{
    Board,
    screen::{self, BoardSystems},
};
use crate::UnitId;

/// Selects and orders pieces by mouse or touch, as the [`ClickSettings`] allow.
///
/// A left click on a unit that the computer does not play selects it, or the next in its stack
/// or aboard it.
/// Any other click on a tile sends the [`Selected`] unit there, and with Shift adds a waypoint.
/// A click with Ctrl, or a drag with Shift, selects several, and a click then sends them all.
/// A finger that rests on a tile previews the route there, and orders nothing.
/// The end of any other drag does nothing, nor does a click outside the camera's viewport, or on UI
/// that is drawn and not `Pickable::IGNORE`.
#[derive(Default)]
pub struct ClickToOrderPlugin;

impl Plugin for ClickToOrderPlugin {
    fn build(&self, app: &mut App) {
        screen::watch(app);
        keep_selection(app);
        app.add_plugins((pointer::plugin, click_to_order::plugin, box_select::plugin))
            .init_resource::<ClickSettings>()
            .init_resource::<ClickMode>()
            .register_type::<ClickSettings>()
            .configure_sets(
                Update,
                ClickSystems.before(BoardSystems::Act).run_if(resource_exists::<Board>),
            )
            .add_systems(
                Update,
                (pointer::notice_long_press, pointer::follow_cursor, hover::hover)
                    .chain()
                    .in_set(BoardSystems::Animate),
            );
    }
}

/// Provides [`Selected`] and [`HoveredTile`], which a game with clicks of its own needs too.
pub(super) fn keep_selection(app: &mut App) {
    if app.world().contains_resource::<SelectedGroup>() {
        return;
    }
    let forget = |mut selected: ResMut<Selected>, mut hovered: ResMut<HoveredTile>| {
        (*selected, *hovered) = default();
    };
    app.init_resource::<Selected>()
        .register_type::<Selected>()
        .init_resource::<SelectedGroup>()
        .init_resource::<HoveredTile>()
        .add_systems(Update, forget.run_if(resource_removed::<Board>));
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
        let left = PointerButton::Primary;
        let right = PointerButton::Secondary;
        Self { enabled: true, team: None, select_with: Some(left), order_with: vec![left, right] }
    }
}

impl ClickSettings {
    /// The button whose click the preview is of: the one that selects, if that orders too.
    fn ordering_button(&self) -> Option<PointerButton> {
        let both = self.select_with.filter(|button| self.order_with.contains(button));
        both.or(self.order_with.first().copied())
    }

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
