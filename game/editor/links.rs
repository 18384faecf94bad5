//! The link tool: a drag from one tile to another lays a link, and a click on an end removes it.

use bevy::prelude::*;
use marchland::{
    Command, Game, Refusal, Tile,
    plugins::{
        Board, BoardCursor, BoardLayer, BoardPicker, BoardSystems, BoardView, Stamps, TileArt,
    },
};

use super::toolbox::{Tool, Toolbox};
use crate::app::{
    states::Screen,
    ui::{Notices, sentence},
};

/// The tile on which the button went down.
#[derive(Resource, Default)]
struct Entrance(Option<Tile>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Entrance>()
        .add_observer(begin.run_if(in_state(Screen::Editing)))
        .add_observer(finish.run_if(in_state(Screen::Editing)))
        .add_systems(OnExit(Screen::Editing), |mut entrance: ResMut<Entrance>| entrance.0 = None)
        .add_systems(Update, show_aim.in_set(BoardSystems::Draw));
}

fn begin(
    press: On<Pointer<Press>>,
    picker: BoardPicker,
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    mut entrance: ResMut<Entrance>,
) {
    if toolbox.tool == Tool::Link && press.button == PointerButton::Primary {
        entrance.0 = picker.point(&press).and_then(|point| board.world_to_tile(point));
    }
}

fn finish(
    release: On<Pointer<Release>>,
    picker: BoardPicker,
    toolbox: Res<Toolbox>,
    windows: Query<(), With<Window>>,
    mut board: ResMut<Board>,
    mut entrance: ResMut<Entrance>,
    mut notices: ResMut<Notices>,
) {
    let from = entrance.0.take_if(|_| windows.contains(release.entity));
    let to = picker.point(&release).and_then(|point| board.world_to_tile(point));
    if let Some((from, to)) = from.zip(to)
        && let Err(refusal) = board.edit(|game| link(game, &toolbox, from, to))
    {
        notices.warn(sentence(&refusal));
    }
}

fn link(game: &mut Game, toolbox: &Toolbox, from: Tile, to: Tile) -> Result<(), Refusal> {
    let price = Some(toolbox.link_price);
    let changes: Vec<_> = if from == to {
        let here = game.map().links().filter(|link| link.0 == from || link.1 == from);
        here.map(|(from, to, _)| (from, to, None)).collect()
    } else {
        let back = if toolbox.link_is_one_way { None } else { price };
        vec![(from, to, price), (to, from, back)]
    };
    let team = Some(toolbox.link_team.clone()).filter(|team| !team.is_empty());
    for (from, to, price) in changes {
        game.apply(Command::SetLink(from, to, price))?;
        if price.is_some() {
            game.apply(Command::LimitLink(from, to, team.clone(), toolbox.link_movement.clone()))?;
        }
    }
    Ok(())
}

fn show_aim(
    board: Res<Board>,
    view: Res<BoardView>,
    entrance: Res<Entrance>,
    cursor: Res<BoardCursor>,
    mut stamps: ResMut<Stamps>,
) {
    if let Some((from, to)) = entrance.0.zip(cursor.0) {
        let from = board.nearest_copy(board.tile_to_world(from), to);
        stamps.bar(BoardLayer::Marker, [from, to], 3.0 * view.pixel, TileArt::LINK_COLOR);
    }
}
