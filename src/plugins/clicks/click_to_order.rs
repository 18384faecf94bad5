//! Turns a click into a path: a click on a unit selects it, and a click on a tile sends it there.

use bevy::prelude::*;

use super::{
    AddsWaypoint, ClickSettings, ClickSystems, Onward,
    pointer::{BoardClicks, BoardDrag, Modifiers},
    selection::{Group, Selected, piece_at, pieces_in},
};
use crate::{
    Tile,
    plugins::{Board, Request, screen::CameraView},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<TileClick>()
        .add_observer(announce_click)
        .add_systems(Update, order_or_select.in_set(ClickSystems))
        .add_observer(drag_box)
        .add_observer(select_box);
}

/// A message that a tile was clicked or tapped.
///
/// To have a click for yourself, as for an attack, read it with a `MessageMutator` before
/// [`ClickSystems`] and [`take`](Self::take) it.
#[derive(Message, Clone, Debug)]
pub struct TileClick {
    /// The tile.
    pub tile: Tile,
    /// The piece on it, or the first of several.
    pub piece: Option<Entity>,
    /// The button.
    pub button: PointerButton,
    point: Vec2,
    pub(crate) shift: bool,
    control: bool,
    is_taken: bool,
}

impl TileClick {
    /// Keeps the click from selecting or ordering anything.
    pub fn take(&mut self) {
        self.is_taken = true;
    }
}

fn announce_click(
    click: On<Pointer<Click>>,
    (board, on_board, keys): (If<Res<Board>>, BoardClicks, Modifiers),
    mut clicks: MessageWriter<TileClick>,
) {
    let Some(point) = on_board.point(&click) else { return };
    let Some(tile) = board.world_to_tile(point) else { return };
    let piece = board.units_at(tile).first().and_then(|&id| board.entity(id));
    let (button, shift, control) = (click.button, keys.shift(), keys.control());
    clicks.write(TileClick { tile, piece, button, point, shift, control, is_taken: false });
}

fn order_or_select(
    mut clicks: MessageReader<TileClick>,
    (board, settings, onward): (Res<Board>, Res<ClickSettings>, Res<Onward>),
    (mut selected, mut group): (ResMut<Selected>, ResMut<Group>),
    (mut adds_waypoint, mut requests): (ResMut<AddsWaypoint>, MessageWriter<Request>),
) {
    for &TileClick { tile, button, point, shift, control, is_taken, .. } in clicks.read() {
        let selects = settings.select_with == Some(button);
        let orders = settings.order_with.contains(&button);
        if is_taken || !(selects || orders) {
            continue;
        }
        let mut members = group.with(*selected, &board);
        members.retain(|&piece| settings.orders(&board, piece));
        let goes_on = orders && (std::mem::take(&mut adds_waypoint.0) || shift);
        let may_select = !goes_on && (selects || members.is_empty());
        match (piece_at(&board, &settings, point, *selected).filter(|_| may_select), &*members) {
            (Some(piece), _) if control => {
                if members.extract_if(.., |member| *member == piece).count() == 0 {
                    members.push(piece);
                }
                group.set(members, &mut selected);
            }
            (Some(piece), _) => group.set(vec![piece], &mut selected),
            (None, []) => {}
            (None, _) if control || !orders => {}
            // `MovementPlugin` carries these out, and finds the paths.
            (None, &[piece]) if goes_on && onward.pauses(&board, &members) => {
                requests.write(Request::GoOnNextTurn(piece, tile));
            }
            (None, &[piece]) if goes_on => _ = requests.write(Request::GoOn(piece, tile)),
            (None, &[piece]) => _ = requests.write(Request::Go(piece, tile)),
            (None, _) if goes_on && onward.pauses(&board, &members) => {
                requests.write(Request::GoOnTogetherNextTurn(members, tile));
            }
            (None, _) if goes_on => _ = requests.write(Request::GoOnTogether(members, tile)),
            (None, _) => _ = requests.write(Request::GoTogether(members, tile)),
        }
    }
}

fn drag_box(
    drag: On<BoardDrag>,
    (view, keys, settings): (Res<CameraView>, Modifiers, Res<ClickSettings>),
    mut group: ResMut<Group>,
) {
    let begins = settings.enabled && settings.select_with == Some(drag.button) && keys.shift();
    let anchor = group.dragged_box.map(|[anchor, _]| anchor);
    let anchor = anchor.or(begins.then(|| view.to_world(drag.from)));
    group.dragged_box = anchor.map(|anchor| [anchor, view.to_world(drag.to)]);
}

fn select_box(
    _: On<Pointer<Release>>,
    (board, settings): (If<Res<Board>>, Res<ClickSettings>),
    (mut selected, mut group): (ResMut<Selected>, ResMut<Group>),
) {
    if let Some(corners) = group.dragged_box.take() {
        group.set(pieces_in(&board, &settings, corners), &mut selected);
    }
}
