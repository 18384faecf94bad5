//! The tile under the mouse, and the routes that a click there would give.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use super::{
    ClickRule, ClickSettings, Selected,
    intent::{ClickOrders, Intent, Pointing},
    pointer::{BoardCursor, Gesture, Modifiers},
};
use crate::{
    Command, Game, Route, Tile, UnitId,
    plugins::{Board, background::BoardQuestion},
};

type Routes = Vec<(UnitId, Route)>;
/// A click's command, the rule for it, and the unit whose route comes first.
type Question = (Command, Option<fn(&Game, Command) -> Command>, Option<UnitId>);

/// What the mouse points at.
#[derive(Resource, Default, PartialEq)]
pub struct HoveredTile {
    pub(crate) tile: Option<Tile>,
    /// What a click would give each selected unit, the [`Selected`](super::Selected) one first.
    pub(crate) previews: Arc<Routes>,
    order: Option<Command>,
}

impl HoveredTile {
    /// The tile, unless the mouse is off the map or over the interface.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// The command that a click would give, before any [`ClickRule`].
    pub fn order(&self) -> Option<&Command> {
        self.order.as_ref()
    }

    /// The new route that a click would give the [`Selected`](super::Selected) piece, if a click
    /// would give one. On a large map it may come some frames after the tile.
    pub fn route(&self) -> Option<&Route> {
        self.previews.first().map(|(_, route)| route)
    }

    /// The same for every unit that the click would give a route, the selected one first.
    pub fn routes(&self) -> &[(UnitId, Route)] {
        &self.previews
    }
}

pub(super) fn hover(
    board: Res<Board>,
    settings: Res<ClickSettings>,
    cursor: Res<BoardCursor>,
    gesture: Res<Gesture>,
    keys: Modifiers,
    orders: ClickOrders,
    rule: Option<Res<ClickRule>>,
    selected: Res<Selected>,
    mut question: Local<BoardQuestion<Question, Routes>>,
    mut hovered: ResMut<HoveredTile>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let mut previews = Arc::default();
    let mut order = None;
    if let Some((point, button)) = cursor.0.zip(settings.ordering_button())
        && !gesture.is_dragging()
        && !board.is_over()
        && let Some(Intent::Order(command)) = orders.intent(Pointing::new(point, button, &keys))
        && !is_given_already(&board, &command)
    {
        order = Some(command.clone());
        let asked = (command, rule.map(|rule| rule.0), selected.unit(&board));
        let answer = question.ask(&board, asked, |game, (mut command, rule, foremost)| {
            if let Some(rule) = rule {
                command = rule(game, command);
            }
            let mut routes = game.preview_order(&command).unwrap_or_default();
            routes.sort_by_key(|&(id, _)| Some(id) != foremost);
            routes
        });
        match answer {
            Some(routes) => previews = routes,
            None => _ = redraw.write(RequestRedraw),
        }
    }
    let tile = cursor.0.and_then(|point| board.world_to_tile(point));
    hovered.set_if_neq(HoveredTile { tile, previews, order });
}

fn is_given_already(board: &Board, command: &Command) -> bool {
    matches!(*command, Command::Go(unit, to) | Command::GoOn(unit, to) if board.destination(unit) == Some(to))
}
