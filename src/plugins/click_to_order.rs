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
/// The end of a drag does nothing, nor does a click on a `Button` or on UI with a background.
#[derive(Default)]
pub struct ClickToOrderPlugin;

impl Plugin for ClickToOrderPlugin {
    fn build(&self, app: &mut App) {
        screen::watch(app);
        screen::listen(app);
        app.init_resource::<Selected>()
            .init_resource::<Hovered>()
            .init_resource::<OrderButtons>()
            .add_systems(Update, (click.in_set(Stage::Act), hover.in_set(Stage::Animate)));
    }
}

/// The piece that clicks give orders to, and whose path is drawn in full.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selected(pub Option<Entity>);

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
    board: Res<Board>,
    view: Res<View>,
    buttons: Res<OrderButtons>,
    mut selected: ResMut<Selected>,
    mut inputs: MessageReader<Input>,
    mut requests: MessageWriter<Request>,
) {
    for input in inputs.read() {
        let &Input::Click { at, button, on: Target::Board, shift } = input else { continue };
        let tile = board.world_to_tile(view.to_world(at));
        let Some(tile) = tile.filter(|_| buttons.0.contains(&button)) else { continue };
        let selects = !shift && (button == MouseButton::Left || selected.0.is_none());
        if let Some(piece) = pick(&board, view.to_world(at), *selected).filter(|_| selects) {
            selected.0 = Some(piece);
        } else if let Some(piece) = selected.0 {
            requests.write(if shift {
                Request::GoOn(piece, tile)
            } else {
                Request::Go(piece, tile)
            });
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
    let target = tile.filter(|_| may_order && !selects);
    hovered.set_if_neq(Hovered { tile, order: target.map(|tile| (tile, pointer.shift)) });
}
