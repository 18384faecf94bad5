//! Shows where rivals can get to next turn: the one that is pointed at or clicked, or all of them.

use bevy::{platform::collections::HashSet, prelude::*, window::RequestRedraw};

use super::{
    actions::{Action, selected_unit},
    states::Screen,
    ui::Lit,
};
use crate::{
    Tile, UnitId,
    plugins::{
        Background, Board, ClickSystems, HoveredTile, Intent, Intents, Selected, TileArt,
        TileClick,
        screen::{CameraView, Layer, Stage, Stamp, Stamps},
    },
};

const THREAT: Color = Color::srgb(1.0, 0.42, 0.3);

#[derive(Resource, Default, PartialEq)]
pub(super) struct Rivals {
    /// The one whose card is shown.
    pub inspected: Option<UnitId>,
    shows_all: bool,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        inspect.before(ClickSystems).run_if(resource_exists::<Board>),
        (light_button, draw_threats).in_set(Stage::Draw),
    );
    app.init_resource::<Rivals>()
        .add_observer(|action: On<Action>, mut rivals: ResMut<Rivals>| match *action {
            Action::Threats => rivals.shows_all ^= true,
            Action::NextTurn => rivals.inspected = None,
            _ => {}
        })
        .add_systems(Update, systems.run_if(in_state(Screen::Playing)));
}

fn inspect(
    board: Res<Board>,
    intents: Intents,
    mut clicks: MessageReader<TileClick>,
    mut last_selected: Local<Option<Entity>>,
    mut rivals: ResMut<Rivals>,
) {
    let mut inspected = rivals.inspected.filter(|&id| board.unit(id).is_some());
    if std::mem::replace(&mut *last_selected, intents.selected()) != intents.selected() {
        inspected = None;
    }
    for click in clicks.read() {
        inspected = match intents.of(click.pointing) {
            Some(Intent::Inspect(id)) => Some(id),
            _ => None,
        };
    }
    rivals.reborrow().map_unchanged(|rivals| &mut rivals.inspected).set_if_neq(inspected);
}

fn light_button(rivals: Res<Rivals>, mut buttons: Query<(&Action, &mut Lit)>) {
    let buttons = buttons.iter_mut().filter(|(action, _)| **action == Action::Threats);
    buttons.for_each(|(_, mut lit)| lit.0 = rivals.shows_all);
}

fn draw_threats(
    board: Res<Board>,
    view: Res<CameraView>,
    art: Res<TileArt>,
    rivals: Res<Rivals>,
    hovered: Res<HoveredTile>,
    selected: Res<Selected>,
    mut background: Local<Background<Vec<UnitId>, HashSet<Tile>>>,
    mut stamps: ResMut<Stamps>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let own = selected_unit(&board, &selected);
    let pointed_at = hovered.tile.map_or(&[][..], |tile| board.units_at(tile)).iter().copied();
    let all = if rivals.shows_all { board.units().map(|(id, _)| id).collect() } else { Vec::new() };
    let others = all
        .into_iter()
        .chain(pointed_at)
        .filter(|&id| own.is_none_or(|own| !board.are_allied(own, id)));
    let units: Vec<_> = others.chain(rivals.inspected).collect();
    if units.is_empty() || !view.is_near() {
        return;
    }
    let Some(tiles) = background.ask(&board, units, |game, units| {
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
