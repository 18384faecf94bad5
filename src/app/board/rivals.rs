//! Shows where rivals can get to next turn: the one that is pointed at or clicked, or all of them.

use bevy::{platform::collections::HashSet, prelude::*, window::RequestRedraw};

use crate::{
    Game, Tile, Unit, UnitId,
    app::{
        input::{Action, Switches},
        scenario::ScenarioOpened,
        states::Screen,
    },
    plugins::{
        Board, BoardQuestion, ClickSystems, HoveredTile, Intent, Intents, LineOverrides, Request,
        Selected, TileArt, TileClick,
        screen::{CameraView, Layer, Stage, Stamp, Stamps},
    },
};

const THREAT: Color = Color::srgb(1.0, 0.42, 0.3);

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Rivals {
    /// The rival whose card is shown.
    pub inspected: Option<UnitId>,
}

/// A unit as the player sees it, or else as they last saw it.
pub(crate) fn seen_or_remembered(game: &Game, id: UnitId) -> Option<&Unit> {
    game.unit(id).or_else(|| Some(&game.remembered().get(&id)?.unit))
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        inspect.before(ClickSystems).run_if(resource_exists::<Board>),
        draw_threats.in_set(Stage::Draw),
    );
    app.init_resource::<Rivals>()
        .add_observer(|action: On<Action>, mut switches: ResMut<Switches>| {
            if *action == Action::Threats {
                switches.flip(Action::Threats)
            }
        })
        .add_observer(|_: On<ScenarioOpened>, mut rivals: ResMut<Rivals>| rivals.inspected = None)
        .add_systems(OnExit(Screen::Playing), |mut rivals: ResMut<Rivals>| rivals.inspected = None)
        .add_systems(Update, systems.run_if(in_state(Screen::Playing)));
}

fn inspect(
    board: Res<Board>,
    intents: Intents,
    mut clicks: MessageReader<TileClick>,
    mut requests: MessageReader<Request>,
    mut last_selected: Local<Option<Entity>>,
    mut lines: ResMut<LineOverrides>,
    mut rivals: ResMut<Rivals>,
) {
    let mut inspected = rivals.inspected.filter(|&id| seen_or_remembered(&board, id).is_some());
    let is_new_selection =
        std::mem::replace(&mut *last_selected, intents.selected()) != intents.selected();
    if requests.read().count() > 0 || is_new_selection {
        inspected = None;
    }
    for click in clicks.read() {
        inspected = match intents.of(click.pointing) {
            Some(Intent::Inspect(id)) if inspected != Some(id) => Some(id),
            _ => None,
        };
    }
    lines.inspected = inspected;
    rivals.reborrow().map_unchanged(|rivals| &mut rivals.inspected).set_if_neq(inspected);
}

fn draw_threats(
    board: Res<Board>,
    view: Res<CameraView>,
    art: Res<TileArt>,
    rivals: Res<Rivals>,
    switches: Res<Switches>,
    hovered: Res<HoveredTile>,
    selected: Res<Selected>,
    mut question: Local<BoardQuestion<Vec<UnitId>, HashSet<Tile>>>,
    mut stamps: ResMut<Stamps>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let own = selected.unit(&board);
    let pointed_at = hovered.tile.map_or(&[][..], |tile| board.units_at(tile)).iter().copied();
    let all = if switches.is_on(&Action::Threats) {
        board.units().map(|(id, _)| id).collect()
    } else {
        Vec::new()
    };
    let others = all
        .into_iter()
        .chain(pointed_at)
        .filter(|&id| own.is_none_or(|own| !board.are_allied(own, id)));
    let units: Vec<_> = others.chain(rivals.inspected).collect();
    if units.is_empty() || !view.is_near() {
        return;
    }
    let Some(tiles) = question.ask(&board, units, |game, units| {
        units.into_iter().flat_map(|id| game.unit_reach(id)).collect()
    }) else {
        redraw.write(RequestRedraw);
        return;
    };

    for &tile in tiles.iter() {
        stamps.image(
            Stamp::new(Layer::Ground, board.tile_to_world(tile), art.span, THREAT.with_alpha(0.22)),
            &art.blank,
        );
    }
    stamps.outline(board.map().grid(), &view, &tiles, THREAT);
}
