//! Shows where rivals can get to next turn: the one that is pointed at or clicked, or all of them.
//! A neighbour who lets the player pass is no threat, and has a calmer colour.

use bevy::{platform::collections::HashSet, prelude::*, window::RequestRedraw};
use marchland::{
    Game, Tile, UnitId,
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

const NEIGHBOUR: Color = Color::srgb(0.75, 0.9, 1.0);

#[derive(Component, Default)]
#[require(TileShade)]
struct Reach {
    is_threat: bool,
    question: BoardQuestion<Vec<UnitId>, HashSet<Tile>>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inspected>()
        .add_observer(|action: On<Action>, mut switches: ResMut<Switches>| {
            if *action == Action::Threats {
                switches.flip(Action::Threats)
            }
        })
        .add_observer(|_: On<ScenarioOpened>, mut inspected: ResMut<Inspected>| inspected.0 = None)
        .add_systems(OnEnter(Screen::Playing), |mut commands: Commands| {
            for is_threat in [false, true] {
                commands.spawn((Reach { is_threat, ..default() }, DespawnOnExit(Screen::Playing)));
            }
        })
        .add_systems(OnExit(Screen::Playing), |mut inspected: ResMut<Inspected>| inspected.0 = None)
        .add_systems(Update, draw_reach.in_set(BoardSystems::Think));
}

fn draw_reach(
    board: Res<Board>,
    view: Res<BoardView>,
    inspected: Res<Inspected>,
    switches: Res<Switches>,
    hovered: Res<HoveredTile>,
    selected: Res<Selected>,
    mut shades: Query<(&mut Reach, &mut TileShade)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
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
    let is_threat = |id| own.and_then(|own| board.meeting(own, id)).is_none_or(|it| !it.pass);
    for (mut reach, mut shade) in &mut shades {
        shade.tiles.clear();
        let mut units = units.clone();
        units.retain(|&id| is_threat(id) == reach.is_threat);
        if units.is_empty() || !view.is_near() {
            continue;
        }
        let Some(tiles) = reach.question.ask(&board, units, tiles_in_reach) else {
            redraw.write(RequestRedraw);
            continue;
        };
        let tiles = tiles.iter().copied().collect();
        let color = if reach.is_threat { THREAT } else { NEIGHBOUR };
        *shade =
            TileShade { tiles, fill: color.with_alpha(0.22), outline: Some(color), ..default() };
    }
}

/// A unit that holds goes nowhere.
fn tiles_in_reach(game: &Game, units: Vec<UnitId>) -> HashSet<Tile> {
    let reach = |id| match game.unit(id).filter(|_| game.is_holding(id)) {
        Some(unit) => vec![unit.at()],
        None => game.unit_reach(id),
    };
    units.into_iter().flat_map(reach).collect()
}
