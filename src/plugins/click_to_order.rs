//! A click on a unit selects it, and a click on a tile sends it there.

use bevy::prelude::*;

use super::{
    Board, Request, TILE, place_in_stack,
    screen::{self, Input, Pointer, Stage, Target, View},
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
        screen::listen(app);
        app.init_resource::<Selected>()
            .init_resource::<Group>()
            .init_resource::<Hovered>()
            .init_resource::<OrderButtons>()
            .add_systems(Update, (click.in_set(Stage::Act), hover.in_set(Stage::Animate)));
    }
}

/// The piece that clicks give orders to, and whose path is drawn in full.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selected(pub Option<Entity>);

/// The pieces that are selected together. They count only while the [`Selected`] one is among them.
#[derive(Resource, Default)]
pub(crate) struct Group {
    members: Vec<Entity>,
    /// The corners of the box that is being dragged, in the world.
    pub dragged_box: Option<[Vec2; 2]>,
}

impl Group {
    /// Every selected piece.
    pub fn with(&self, selected: Selected) -> Vec<Entity> {
        let is_member = selected.0.is_some_and(|piece| self.members.contains(&piece));
        if is_member { self.members.clone() } else { Vec::from_iter(selected.0) }
    }

    pub fn set(&mut self, members: Vec<Entity>, selected: &mut Selected) {
        if let Some(&last) = members.last() {
            (self.members, selected.0) = (members, Some(last));
        }
    }
}

/// The buttons that give orders. The others are left to other tools.
#[derive(Resource)]
pub(crate) struct OrderButtons(pub &'static [MouseButton]);

impl Default for OrderButtons {
    fn default() -> Self {
        Self(&[MouseButton::Left, MouseButton::Right])
    }
}

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Hovered {
    pub tile: Option<Tile>,
    /// Where a left click would send the selected unit, and whether by way of its destination.
    pub order: Option<(Tile, bool)>,
}

/// The piece that a left click selects. In a stack it is the one drawn nearest, or the next if
/// one there is selected already and no other was aimed at.
fn pick(board: &Board, point: Vec2, selected: Selected) -> Option<Entity> {
    let stack = board.units_at(board.world_to_tile(point)?);
    let own = stack.iter().enumerate().filter(|&(_, &id)| !board.is_computer(id));
    let own = own
        .filter_map(|(index, &id)| Some((board.entity(id)?, place_in_stack(index, stack.len()))));
    let layout = board.map().grid().layout();
    let aim = point - layout.to_world(layout.to_tile(point));
    let nearest = own.clone().min_by(|a, b| a.1.distance(aim).total_cmp(&b.1.distance(aim)))?;
    let after_selected =
        own.clone().chain(own).skip_while(|piece| Some(piece.0) != selected.0).nth(1);
    let aimed_at_another = Some(nearest.0) != selected.0 && aim.length() > TILE * 0.15;
    Some(after_selected.filter(|_| !aimed_at_another).unwrap_or(nearest).0)
}

fn click(
    (board, view, pointer, buttons): (Res<Board>, Res<View>, Res<Pointer>, Res<OrderButtons>),
    (mut selected, mut group): (ResMut<Selected>, ResMut<Group>),
    mut inputs: MessageReader<Input>,
    mut requests: MessageWriter<Request>,
) {
    for input in inputs.read() {
        let (at, button, shift) = match *input {
            Input::Click { at, button, on: Target::Board, shift } => (at, button, shift),
            Input::Press { at, button: MouseButton::Left, on: Target::Board, shift: true } => {
                group.dragged_box = Some([view.to_world(at); 2]).filter(|_| buttons.0.len() > 1);
                continue;
            }
            Input::Drag { to, .. } => {
                group.dragged_box.iter_mut().for_each(|corners| corners[1] = view.to_world(to));
                continue;
            }
            Input::Release => {
                if let Some([a, b]) = group.dragged_box.take().filter(|[a, b]| a != b) {
                    let area = Rect::from_corners(a, b).inflate(TILE * 0.3);
                    let place = |tile| {
                        board.map().grid().copy_nearest(board.tile_to_world(tile), area.center())
                    };
                    let inside = board.units().filter(|&(id, unit)| {
                        !board.is_computer(id) && area.contains(place(unit.at()))
                    });
                    group.set(
                        inside.filter_map(|(id, _)| board.entity(id)).collect(),
                        &mut selected,
                    );
                }
                continue;
            }
            _ => continue,
        };
        let tile = board.world_to_tile(view.to_world(at));
        let Some(tile) = tile.filter(|_| buttons.0.contains(&button)) else { continue };
        let selects = !shift && (button == MouseButton::Left || selected.0.is_none());
        let mut members = group.with(*selected);
        members.retain(|&piece| board.id(piece).is_some());
        match (pick(&board, view.to_world(at), *selected).filter(|_| selects), &*members) {
            (Some(piece), _) if pointer.control => {
                if members.extract_if(.., |member| *member == piece).count() == 0 {
                    members.push(piece);
                }
                group.set(members, &mut selected);
            }
            (Some(piece), _) => group.set(vec![piece], &mut selected),
            (None, []) => {}
            (None, _) if pointer.control => {}
            (None, &[piece]) if shift => _ = requests.write(Request::GoOn(piece, tile)),
            (None, &[piece]) => _ = requests.write(Request::Go(piece, tile)),
            (None, _) => _ = requests.write(Request::GoTogether(members, tile)),
        }
    }
}

fn hover(
    board: Res<Board>,
    view: Res<View>,
    pointer: Res<Pointer>,
    buttons: Res<OrderButtons>,
    selected: Res<Selected>,
    mut hovered: ResMut<Hovered>,
) {
    let at = pointer.at.filter(|_| pointer.over == Target::Board);
    let tile = at.and_then(|at| board.world_to_tile(view.to_world(at)));
    let may_order =
        buttons.0.contains(&MouseButton::Left) && !pointer.is_dragging() && !board.is_over();
    let selects =
        !pointer.shift && at.is_some_and(|at| pick(&board, view.to_world(at), *selected).is_some());
    let target = tile.filter(|_| may_order && !selects && !pointer.control);
    hovered.set_if_neq(Hovered { tile, order: target.map(|tile| (tile, pointer.shift)) });
}
