//! Shows where rivals can get to next turn: the one that is pointed at or clicked, or all of them.

use bevy::{platform::collections::HashSet, prelude::*, window::RequestRedraw};
use marchland::{
    Tile, UnitId,
    plugins::{
        Board, BoardQuestion, BoardSystems, BoardView, HoveredTile, Inspected, Selected, TileShade,
    },
};

use crate::app::{
    input::{Action, Switches},
    scenario::ScenarioOpened,
    states::Screen,
};

const THREAT: Color = Color::srgb(1.0, 0.42, 0.3);

#[derive(Component)]
#[require(TileShade)]
struct Threats;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inspected>()
        .add_observer(|action: On<Action>, mut switches: ResMut<Switches>| {
            if *action == Action::Threats {
                switches.flip(Action::Threats)
            }
        })
        .add_observer(|_: On<ScenarioOpened>, mut inspected: ResMut<Inspected>| inspected.0 = None)
        .add_systems(OnEnter(Screen::Playing), |mut commands: Commands| {
            commands.spawn((Threats, DespawnOnExit(Screen::Playing)));
        })
        .add_systems(OnExit(Screen::Playing), |mut inspected: ResMut<Inspected>| inspected.0 = None)
        .add_systems(Update, draw_threats.in_set(BoardSystems::Think));
}

fn draw_threats(
    board: Res<Board>,
    view: Res<BoardView>,
    inspected: Res<Inspected>,
    switches: Res<Switches>,
    hovered: Res<HoveredTile>,
    selected: Res<Selected>,
    mut question: Local<BoardQuestion<Vec<UnitId>, HashSet<Tile>>>,
    mut shade: Single<&mut TileShade, With<Threats>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    shade.tiles.clear();
    let own = selected.unit(&board);
    let pointed_at = hovered.tile().map_or(&[][..], |tile| board.units_at(tile)).iter().copied();
    let all = if switches.is_on(&Action::Threats) {
        board.units().map(|(id, _)| id).collect()
    } else {
        Vec::new()
    };
    let others = all
        .into_iter()
        .chain(pointed_at)
        .filter(|&id| own.is_none_or(|own| !board.are_allied(own, id)));
    let units: Vec<_> = others.chain(inspected.0).collect();
    if units.is_empty() || !view.is_near() {
        return;
    }
    let Some(tiles) = question.ask(&board, units, |game, units| {
        units.into_iter().flat_map(|id| game.unit_reach(id)).collect()
    }) else {
        redraw.write(RequestRedraw);
        return;
    };

    let tiles = tiles.iter().copied().collect();
    **shade =
        TileShade { tiles, fill: THREAT.with_alpha(0.22), outline: Some(THREAT), ..default() };
}
