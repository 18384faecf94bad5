//! Turns a click into a path: a click on a tile sends the selected unit there.

use bevy::prelude::*;

use super::{
    ClickMode, ClickRule, ClickSystems, Inspected, Selected, SelectedGroup,
    inspect::inspect,
    intent::{ClickOrders, Intent, Pointing},
    pointer::{BoardClicks, Modifiers},
};
use crate::{
    Tile,
    plugins::{Board, Request},
};

pub(super) fn plugin(app: &mut App) {
    let systems = (inspect.run_if(resource_exists::<Inspected>), obey_clicks).chain();
    app.add_message::<TileClick>()
        .add_observer(announce_click)
        .add_systems(Update, systems.in_set(ClickSystems));
}

type Choice<'w> = (ResMut<'w, Selected>, ResMut<'w, SelectedGroup>, ResMut<'w, ClickMode>);

fn obey_clicks(
    board: Res<Board>,
    rule: Option<Res<ClickRule>>,
    mut clicks: MessageReader<TileClick>,
    mut parts: ParamSet<(ClickOrders, Choice)>,
    mut requests: MessageWriter<Request>,
) {
    for click in clicks.read().filter(|click| !click.is_taken) {
        let intent = parts.p0().intent(click.pointing);
        let (mut selected, mut group, mut mode) = parts.p1();
        match intent {
            Some(Intent::Order(mut command)) => {
                if let Some(ClickRule(rule)) = rule.as_deref() {
                    command = rule(&board, command);
                }
                // `MovementPlugin` finds the path, and `PathGizmosPlugin` draws it.
                requests.write_batch(command.map_units(|id| board.entity(id)));
                mode.set_if_neq(ClickMode::Plain);
            }
            Some(Intent::Select(pieces)) => group.set(pieces, &mut selected),
            Some(Intent::Inspect(_)) | None => {}
        }
    }
}

fn announce_click(
    click: On<Pointer<Click>>,
    board: If<Res<Board>>,
    on_board: BoardClicks,
    keys: Modifiers,
    mut clicks: MessageWriter<TileClick>,
) {
    let Some(point) = on_board.point(&click) else { return };
    let Some(tile) = board.world_to_tile(point) else { return };
    clicks.write(TileClick {
        tile,
        piece: board.units_at(tile).first().and_then(|&id| board.entity(id)),
        button: click.button,
        pointing: Pointing::new(point, click.button, &keys),
        is_taken: false,
    });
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
    pub(crate) pointing: Pointing,
    pub(crate) is_taken: bool,
}

impl TileClick {
    /// The point of the world that was clicked.
    pub fn point(&self) -> Vec2 {
        self.pointing.point
    }

    /// Keeps the click from selecting or ordering anything.
    pub fn take(&mut self) {
        self.is_taken = true;
    }
}
