//! The routes that are on show, each either right for the board as it is now, or absent.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};

use crate::{
    Game, Route, Tile, Unit, UnitId,
    plugins::{Board, Selected, SelectedGroup, background::BoardQuestion},
};

/// More lines than this would hide the map.
const MOST_ROUTES: usize = 200;

type Routes = Vec<(UnitId, Route)>;

#[derive(Resource, Default)]
pub(crate) struct ShownRoutes {
    /// The foremost first.
    pub selected: Vec<UnitId>,
    /// The foremost selected unit's order.
    pub route: Arc<Option<Route>>,
    /// The tiles that it can reach this turn, with its own if there are any.
    pub reach: Arc<Vec<Tile>>,
    pub all_routes: Arc<Routes>,
    /// What the computer is about to order.
    pub forecast: Arc<Routes>,
}

#[derive(Default)]
pub(super) struct Questions {
    route: BoardQuestion<UnitId, Option<Route>>,
    reach: BoardQuestion<UnitId, Vec<Tile>>,
    all_routes: BoardQuestion<(), Routes>,
    forecast: BoardQuestion<(), Routes>,
}

/// An answer that was not asked for, or is not ready, is empty.
fn settle<A: Default>(answer: Option<Option<Arc<A>>>, waiting: &mut bool) -> Arc<A> {
    *waiting |= matches!(answer, Some(None));
    answer.flatten().unwrap_or_default()
}

fn reach_and_home(game: &Game, id: UnitId) -> Vec<Tile> {
    let reach = game.reach(id);
    let home = if reach.is_empty() { None } else { game.unit(id).map(Unit::at) };
    reach.into_iter().chain(home).collect()
}

pub(super) fn work_out(
    board: Res<Board>,
    selected: Res<Selected>,
    group: Res<SelectedGroup>,
    mut shown: ResMut<ShownRoutes>,
    mut questions: Local<Questions>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Questions { route, reach, all_routes, forecast } = &mut *questions;
    let id = if board.is_over() { None } else { selected.0.and_then(|piece| board.id(piece)) };
    let ids = group.units(*selected, &board);

    let route = id.map(|id| route.ask(&board, id, |game, id| game.route(id)));
    let reach = id.map(|id| reach.ask(&board, id, reach_and_home));
    let all_routes = (!board.is_over()).then(|| {
        all_routes.ask(&board, (), |game, ()| {
            let ordered = game.units().filter(|&(id, _)| !game.is_computer(id));
            ordered.filter_map(|(id, _)| Some((id, game.route(id)?))).take(MOST_ROUTES).collect()
        })
    });
    // A view has rivals without their orders, and must not be given any.
    let is_foreseen = !board.is_over() && board.viewer().is_none();
    let forecast =
        is_foreseen.then(|| forecast.ask(&board, (), |game, ()| game.forecast(MOST_ROUTES)));
    let mut waiting = false;
    *shown = ShownRoutes {
        selected: ids,
        route: settle(route, &mut waiting),
        reach: settle(reach, &mut waiting),
        all_routes: settle(all_routes, &mut waiting),
        forecast: settle(forecast, &mut waiting),
    };
    if waiting {
        redraw.write(RequestRedraw);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Command, Scenario,
        plugins::{MovementPlugin, MovementSystems, Request},
    };

    fn showing(board: Board) -> App {
        let mut app = App::new();
        app.add_plugins(MovementPlugin)
            .insert_resource(board)
            .init_resource::<Selected>()
            .init_resource::<SelectedGroup>()
            .init_resource::<ShownRoutes>()
            .add_systems(Update, work_out.after(MovementSystems))
            .update();
        app
    }

    fn game(fields: &str) -> Game {
        Scenario::from_ron(&format!("(version: 5, name: \"T\", {fields})")).unwrap().into_game()
    }

    #[test]
    fn the_computers_line_is_current_and_in_fog_not_shown() {
        let race = r#"map: ["......"], computer: ["Red"], flags: [(4, 0), (2, 0)],
            units: [(name: "A", at: (0, 0), sight: 9), (name: "R", at: (5, 0), team: "Red")]"#;
        let bound_for = |app: &App| {
            let forecast = &app.world().resource::<ShownRoutes>().forecast;
            forecast.first().map(|(_, route)| route.destination().x)
        };
        let mut app = showing(Board::new(game(race)));
        assert_eq!(bound_for(&app), Some(4));
        app.world_mut().write_message(Request::NextTurn);
        app.update();
        assert_eq!(bound_for(&app), Some(2));

        let mut board = Board::new(game(&format!("rules: (fog: true), {race}")));
        board.set_viewer(Some("Player"));
        assert_eq!(bound_for(&showing(board)), None);
    }

    #[test]
    fn on_a_large_map_a_line_from_the_background_is_never_stale() {
        let rows = vec![format!("{:?}", ".".repeat(100)); 100].join(",");
        let units = r#"units: [(name: "A", at: (0, 0), destination: (20, 0))]"#;
        let mut app = showing(Board::new(game(&format!("map: [{rows}], {units}"))));
        for turns in (1..=10).rev() {
            while app.world().resource::<ShownRoutes>().all_routes.is_empty() {
                app.update();
            }
            assert_eq!(app.world().resource::<ShownRoutes>().all_routes[0].1.turns(), Some(turns));
            app.world_mut().resource_mut::<Board>().edit(|it| it.apply(Command::NextTurn)).unwrap();
            app.update();
        }
    }
}
