//! Turns a click into a path: a click on a unit selects it, and a click on a tile sends it there.

use bevy::prelude::*;

use super::{
    Board, Request,
    pointer::{self, BoardClicks, BoardDrag, Cursor, Gesture, Modifiers},
    screen::{self, CameraView, Stage},
    selection::{Group, Selected, piece_at, pieces_in},
};
use crate::Tile;

/// Selects and orders pieces by mouse or touch.
///
/// A left click on a unit that the computer does not play selects it, or the next in its stack.
/// Any other click on a tile sends the [`Selected`] unit there, and with Shift adds a waypoint.
/// A click with Ctrl, or a drag with Shift, selects several, and a click then sends them all.
/// The end of any other drag does nothing, nor does a click on a `Button` or on UI with a background.
#[derive(Default)]
pub struct ClickToOrderPlugin;

impl Plugin for ClickToOrderPlugin {
    fn build(&self, app: &mut App) {
        screen::watch(app);
        app.add_plugins(pointer::plugin)
            .init_resource::<Selected>()
            .init_resource::<Group>()
            .init_resource::<HoveredTile>()
            .init_resource::<LeftButtonTaken>()
            .init_resource::<AddsWaypoint>()
            .add_observer(order_or_select)
            .add_observer(drag_box)
            .add_observer(select_box)
            .add_systems(Update, (pointer::follow_cursor, hover).chain().in_set(Stage::Animate));
    }
}

/// Whether a tool, such as the editor's brush, has the left button.
#[derive(Resource, Default)]
pub(crate) struct LeftButtonTaken(pub bool);

/// Whether the next click adds a waypoint, as with Shift, which a touch screen lacks.
#[derive(Resource, Default)]
pub(crate) struct AddsWaypoint(pub bool);

fn order_or_select(
    click: On<Pointer<Click>>,
    (board, clicks, keys, taken): (If<Res<Board>>, BoardClicks, Modifiers, Res<LeftButtonTaken>),
    (mut selected, mut group): (ResMut<Selected>, ResMut<Group>),
    (mut adds_waypoint, mut requests): (ResMut<AddsWaypoint>, MessageWriter<Request>),
) {
    let is_left = click.button == PointerButton::Primary;
    let is_ours = click.button == PointerButton::Secondary || is_left && !taken.0;
    let Some(point) = clicks.point(&click).filter(|_| is_ours) else { return };
    let Some(tile) = board.world_to_tile(point) else { return };

    let mut members = group.with(*selected, &board);
    let goes_on = std::mem::take(&mut adds_waypoint.0) || keys.shift();
    let may_select = !goes_on && (is_left || members.is_empty());
    match (piece_at(&board, point, *selected).filter(|_| may_select), &*members) {
        (Some(piece), _) if keys.control() => {
            if members.extract_if(.., |member| *member == piece).count() == 0 {
                members.push(piece);
            }
            group.set(members, &mut selected);
        }
        (Some(piece), _) => group.set(vec![piece], &mut selected),
        (None, []) => {}
        (None, _) if keys.control() => {}
        // `MovementPlugin` carries these out, and finds the paths.
        (None, &[piece]) if goes_on => _ = requests.write(Request::GoOn(piece, tile)),
        (None, &[piece]) => _ = requests.write(Request::Go(piece, tile)),
        (None, _) => _ = requests.write(Request::GoTogether(members, tile)),
    }
}

fn drag_box(
    drag: On<BoardDrag>,
    (view, keys, taken): (Res<CameraView>, Modifiers, Res<LeftButtonTaken>),
    mut group: ResMut<Group>,
) {
    let begins = drag.button == PointerButton::Primary && keys.shift() && !taken.0;
    let anchor = group.dragged_box.map(|[anchor, _]| anchor);
    let anchor = anchor.or(begins.then(|| view.to_world(drag.from)));
    group.dragged_box = anchor.map(|anchor| [anchor, view.to_world(drag.to)]);
}

fn select_box(
    _: On<Pointer<Release>>,
    board: If<Res<Board>>,
    (mut selected, mut group): (ResMut<Selected>, ResMut<Group>),
) {
    if let Some(corners) = group.dragged_box.take() {
        group.set(pieces_in(&board, corners), &mut selected);
    }
}

#[derive(Resource, Default, PartialEq)]
pub(crate) struct HoveredTile {
    pub tile: Option<Tile>,
    /// Where a left click would send the selected unit, and whether by way of its destination.
    pub order: Option<(Tile, bool)>,
}

fn hover(
    (board, selected, taken): (Res<Board>, Res<Selected>, Res<LeftButtonTaken>),
    (cursor, gesture, keys): (Res<Cursor>, Res<Gesture>, Modifiers),
    adds_waypoint: Res<AddsWaypoint>,
    mut hovered: ResMut<HoveredTile>,
) {
    let tile = cursor.0.and_then(|point| board.world_to_tile(point));
    let goes_on = adds_waypoint.0 || keys.shift();
    let selects = !goes_on && cursor.0.is_some_and(|at| piece_at(&board, at, *selected).is_some());
    let orders =
        !(selects || taken.0 || keys.control() || gesture.is_dragging() || board.is_over());
    let order = tile.filter(|_| orders).map(|tile| (tile, goes_on));
    hovered.set_if_neq(HoveredTile { tile, order });
}
