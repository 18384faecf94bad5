//! All the news as a list, and the place of any of it on the board.

use bevy::prelude::*;

use crate::{
    Tile,
    app::{
        board::{CameraRig, point_out},
        input::Action,
        ui::{Dialog, Notices, ShowPlace, theme},
    },
    plugins::{
        Board, Revision,
        screen::{Stage, Stamps},
    },
};

/// The tile of a piece of news, which is ringed until the board changes.
#[derive(Resource, Default)]
struct ShownPlace(Option<(Tile, Revision)>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShownPlace>()
        .add_observer(list)
        .add_observer(show_place)
        .add_systems(Update, mark_place.in_set(Stage::Draw));
}

fn list(action: On<Action>, notices: Res<Notices>, mut commands: Commands) {
    if *action != Action::ShowNews {
        return;
    }
    let mut dialog = Dialog::question(&mut commands, "News");
    dialog.cancel("Close");
    let log: Vec<_> = notices.log().iter().collect();
    if log.is_empty() {
        dialog.say("Nothing has happened yet.");
    }
    for of_turn in log.chunk_by(|a, b| a.0 == b.0).rev() {
        dialog.line(theme::HEADING.line(format!("TURN {}", of_turn[0].0)));
        for (_, notice) in of_turn {
            let place = ShowPlace(notice.place.unwrap_or_default());
            dialog.noted_choice(&notice.text, if notice.is_warning { "⚠" } else { "" }, place);
        }
    }
}

fn show_place(
    shown: On<ShowPlace>,
    board: Res<Board>,
    mut place: ResMut<ShownPlace>,
    mut rig: ResMut<CameraRig>,
) {
    place.0 = Some((shown.0, board.revision()));
    rig.bring_into_view(&board, board.tile_to_world(shown.0));
}

fn mark_place(board: Res<Board>, place: Res<ShownPlace>, mut stamps: ResMut<Stamps>) {
    if let Some((tile, revision)) = place.0
        && revision == board.revision()
    {
        point_out(&mut stamps, board.tile_to_world(tile));
    }
}
