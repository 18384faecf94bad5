//! Selects the pieces in a box that is dragged with Shift.

use bevy::prelude::*;

use super::{
    ClickMode, ClickSettings,
    pointer::{BoardDrag, Dragged, Modifiers},
    selection::{Selected, SelectedGroup},
};
use crate::plugins::{Board, geometry::TILE, screen::BoardView};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(drag_box).add_observer(select_box);
}

/// Whether a drag with this button draws a box. Once a finger has chosen a group, its drags move the
/// view again, so that it can get to the target.
fn draws_box(
    button: PointerButton,
    settings: &ClickSettings,
    mode: ClickMode,
    keys: &Modifiers,
    selected_count: usize,
) -> bool {
    settings.enabled
        && settings.select_with == Some(button)
        && (keys.shift() || mode == ClickMode::SelectSeveral && selected_count < 2)
}

fn drag_box(
    drag: On<Dragged>,
    view: Res<BoardView>,
    board: Res<Board>,
    selected: Res<Selected>,
    settings: Res<ClickSettings>,
    mode: Res<ClickMode>,
    keys: Modifiers,
    mut group: ResMut<SelectedGroup>,
    mut commands: Commands,
) {
    let corner = view.to_world(drag.to);
    if let Some([anchor, _]) = group.dragged_box {
        group.dragged_box = Some([anchor, corner]);
    } else if draws_box(drag.button, &settings, *mode, &keys, group.pieces(*selected, &board).len())
    {
        group.dragged_box = Some([view.to_world(drag.from), corner]);
    } else {
        commands.trigger(BoardDrag {
            delta: drag.to - drag.from,
            point: corner,
            button: drag.button,
        });
    }
}

fn select_box(
    _: On<Pointer<Release>>,
    board: If<Res<Board>>,
    settings: Res<ClickSettings>,
    mut selected: ResMut<Selected>,
    mut group: ResMut<SelectedGroup>,
) {
    let Some([a, b]) = group.dragged_box.take() else { return };
    let area = Rect::from_corners(a, b).inflate(TILE * 0.3);
    let place = |tile| board.map().grid().copy_nearest(board.tile_to_world(tile), area.center());
    let own = board.units().filter(|&(id, _)| settings.commands(&board, id));
    let inside = own.filter(|(_, unit)| area.contains(place(unit.at())));
    group.set(inside.filter_map(|(id, _)| board.entity(id)).collect(), &mut selected);
}
