//! Which sound answers what happens on the board.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use marchland::{
    DrawAs, Points, Tile, TileType,
    plugins::{Board, BoardSystems, Report, Selected, Slide},
};

use crate::app::{
    board::{Ambushed, FlagRaised},
    states::Screen,
    ui::Sound,
};

/// An army's steps are thinned to one in this time.
const SECONDS_BETWEEN_STEPS: f32 = 0.11;

pub(super) fn plugin(app: &mut App) {
    let cues = (hear_selection, hear_orders, hear_steps).run_if(in_state(Screen::Playing));
    app.add_systems(Update, cues.in_set(BoardSystems::Draw))
        .add_observer(hear_flag)
        .add_observer(|_: On<Ambushed>, mut commands: Commands| commands.trigger(Sound::Ambush));
}

fn hear_selection(
    board: Res<Board>,
    selected: Res<Selected>,
    mut last: Local<Selected>,
    mut commands: Commands,
) {
    // If the last piece is gone the game has chosen another, as when a level opens.
    if *last != *selected && last.unit(&board).is_some() {
        commands.trigger(Sound::Select);
    }
    *last = *selected;
}

fn hear_orders(board: Res<Board>, mut reports: MessageReader<Report>, mut commands: Commands) {
    let reports: Vec<_> = reports.read().collect();
    let is_own_order = |report: &&Report| matches!(report, Report::Ordered { unit, .. } if board.id(*unit).is_some_and(|id| !board.is_computer(id)));
    // An explorer gives itself orders during a turn.
    if reports.iter().any(is_own_order)
        && !reports.iter().any(|it| matches!(it, Report::TurnEnded { .. }))
    {
        commands.trigger(Sound::Order);
    }
}

fn step_on(ground: &TileType) -> Sound {
    match ground.draw_as() {
        DrawAs::Water => Sound::WaterStep,
        DrawAs::Road | DrawAs::Town => Sound::RoadStep,
        _ if ground.cost() == Some(Points::whole(1)) => Sound::Step,
        _ => Sound::RoughStep,
    }
}

fn hear_steps(
    time: Res<Time>,
    board: Res<Board>,
    slides: Query<(Entity, &Slide, &Visibility)>,
    mut tiles: Local<EntityHashMap<Tile>>,
    mut quiet_until: Local<f32>,
    mut commands: Commands,
) {
    let before = std::mem::take(&mut *tiles);
    for (piece, slide, _) in
        slides.iter().filter(|it| it.1.is_moving() && it.2 != Visibility::Hidden)
    {
        let Some(tile) = slide.position().and_then(|at| board.world_to_tile(at)) else { continue };
        tiles.insert(piece, tile);
        if before.get(&piece).is_some_and(|&last| last != tile)
            && time.elapsed_secs() >= *quiet_until
            && let Some(ground) = board.map().tile_type(tile)
        {
            *quiet_until = time.elapsed_secs() + SECONDS_BETWEEN_STEPS;
            commands.trigger(step_on(ground));
        }
    }
}

fn hear_flag(raised: On<FlagRaised>, board: Res<Board>, mut commands: Commands) {
    let taker =
        board.flags().iter().find(|flag| flag.at() == raised.0).and_then(|flag| flag.team());
    let is_rivals = taker.is_some_and(|team| board.is_computer_team(team));
    commands.trigger(if is_rivals { Sound::RivalFlag } else { Sound::Flag });
}
