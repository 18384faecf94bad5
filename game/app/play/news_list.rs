//! All the news as a list, and the place of any of it on the board.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use marchland::{
    Tile,
    plugins::{Board, BoardSystems, Stamps},
};

use crate::app::{
    board::{CameraRig, point_out},
    input::Action,
    scenario::OpenScenario,
    ui::{Dialog, ShowPlace, theme},
};

/// The tile of a piece of news, which is ringed until the board changes.
#[derive(Resource, Default)]
struct ShownPlace(Option<(Tile, Tick)>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShownPlace>()
        .add_observer(list)
        .add_observer(show_place)
        .add_systems(Update, mark_place.in_set(BoardSystems::Draw));
}

fn list(action: On<Action>, scenario: Res<OpenScenario>, mut commands: Commands) {
    if *action != Action::ShowNews {
        return;
    }
    let mut dialog = Dialog::question(&mut commands, "News");
    dialog.cancel("Close");
    let log: Vec<_> = scenario.playthrough.news.all().collect();
    if log.is_empty() {
        dialog.say("Nothing has happened yet.");
    }
    for of_turn in log.chunk_by(|a, b| a.turn == b.turn).rev() {
        dialog.line(theme::HEADING.line(format!("TURN {}", of_turn[0].turn)));
        for news in of_turn {
            dialog.noted_choice(
                &news.text,
                if news.is_warning { "⚠" } else { "" },
                ShowPlace(news.at),
            );
        }
    }
}

fn show_place(
    shown: On<ShowPlace>,
    board: Res<Board>,
    mut place: ResMut<ShownPlace>,
    mut rig: ResMut<CameraRig>,
) {
    place.0 = Some((shown.0, board.last_changed()));
    rig.bring_into_view(&board, board.tile_to_world(shown.0));
}

fn mark_place(board: Res<Board>, place: Res<ShownPlace>, mut stamps: ResMut<Stamps>) {
    if let Some((tile, revision)) = place.0
        && revision == board.last_changed()
    {
        point_out(&mut stamps, board.tile_to_world(tile));
    }
}
