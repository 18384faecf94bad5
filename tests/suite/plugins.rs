//! `MovementPlugin` in somebody else's game, which has nothing else of ours.

use std::time::Duration;

use bevy::{
    ecs::entity_disabling::Disabled,
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use marchland::{Game, Outcome, Refusal, Tile, Unit, plugins::*};

use crate::support::{game, tile};

#[derive(Resource, Default)]
struct Heard(Vec<Report>, Vec<Refused>);

fn app() -> App {
    let listen = |mut reports: MessageReader<Report>,
                  mut refusals: MessageReader<Refused>,
                  mut heard: ResMut<Heard>| {
        *heard = Heard(reports.read().cloned().collect(), refusals.read().cloned().collect());
    };
    let mut app = App::new();
    app.add_plugins(MovementPlugin)
        .init_resource::<Heard>()
        .add_systems(Update, listen.after(MovementSystems));
    app.update();
    app.insert_resource(Board::new(game(r#"map: ["....^"], units: []"#)));
    app
}

fn spawn(app: &mut App, unit: Unit) -> Entity {
    app.world_mut().spawn(Piece::new(unit)).id()
}

fn ask(app: &mut App, requests: impl IntoIterator<Item = Request>) -> &Heard {
    app.world_mut().write_message_batch(requests);
    app.update();
    app.world().resource()
}

#[test]
fn its_own_entities_take_orders_and_it_hears_of_steps_and_arrivals() {
    let mut app = app();
    let scout = spawn(&mut app, Unit::new("Scout", (0, 0)));
    let Heard(reports, _) = ask(&mut app, [Request::Go(scout, tile(2, 0)), Request::NextTurn]);
    use marchland::Event::{Arrived, Ordered, Stepped, TurnEnded};
    assert!(
        matches!(reports[..], [Ordered { .. }, Stepped { .. }, Stepped { .. }, Arrived { unit, .. }, TurnEnded { .. }] if unit == scout)
    );
    assert_eq!(app.world().get::<Piece>(scout).unwrap().at(), tile(2, 0));
    assert_eq!(app.world().resource::<TileTypes>().tile_types()[1].name(), "Swamp");
}

#[test]
fn a_spawned_enemy_blocks_until_it_is_despawned() {
    let mut app = app();
    let scout = spawn(&mut app, Unit::new("Scout", (0, 0)));
    ask(&mut app, [Request::Go(scout, tile(3, 0))]);
    let enemy = spawn(&mut app, Unit::new("Enemy", (1, 0)).with_team("Red"));
    assert!(
        matches!(ask(&mut app, [Request::NextTurn]).0[0], Report::Blocked { unit, .. } if unit == scout)
    );
    app.world_mut().despawn(enemy);
    let Heard(reports, refusals) =
        ask(&mut app, [Request::Stop(enemy), Request::Go(scout, tile(3, 0))]);
    assert!(matches!(reports[0], Report::Ordered { outcome: Outcome::Reached, .. }));
    assert_eq!((refusals[0].piece, &refusals[0].refusal), (Some(enemy), &Refusal::NoSuchUnit));
}

#[test]
fn tiles_change_at_run_time_and_pieces_can_be_moved_or_refused() {
    let mut app = app();
    let scout = spawn(&mut app, Unit::new("Scout", (0, 0)));
    let climber = spawn(&mut app, Unit::new("Climber", (4, 0)));
    let Heard(reports, refusals) = ask(
        &mut app,
        [Request::Go(scout, tile(3, 0)), Request::SetTiles(vec![tile(1, 0)], "Water".into())],
    );
    assert!(matches!(reports[1], Report::Dropped { .. }) && refusals[0].piece == Some(climber));
    assert!(app.world().get::<Piece>(climber).is_none());
    app.world_mut().entity_mut(scout).insert(Piece::new(Unit::new("Scout", (2, 0))));
    ask(&mut app, []);
    let board = app.world().resource::<Board>();
    assert_eq!(board.units_at(tile(2, 0)), [board.id(scout).unwrap()]);
}

#[test]
fn a_refusal_names_its_request_and_the_piece_in_the_way() {
    let mut app = app();
    let [_, scout] =
        [("Other", 0), ("Scout", 2)].map(|(name, x)| spawn(&mut app, Unit::new(name, (x, 0))));
    let flood = Request::SetTiles(vec![tile(1, 0), tile(2, 0)], "Water".into());
    let Heard(_, refusals) = ask(&mut app, [Request::NextTurn, flood.clone()]);
    assert_eq!((refusals[0].piece, &refusals[0].request), (Some(scout), &Some(flood)));
}

#[test]
fn a_refused_piece_is_hidden_until_it_is_placed() {
    let mut app = app();
    let climber = spawn(&mut app, Unit::new("Climber", (4, 0)));
    assert_eq!(ask(&mut app, []).1[0].request, None);
    assert_eq!(app.world().get(climber), Some(&Visibility::Hidden));
    app.world_mut().entity_mut(climber).insert(Piece::new(Unit::new("Climber", (3, 0))));
    ask(&mut app, []);
    assert_eq!(app.world().get(climber), Some(&Visibility::Inherited));
}

#[test]
fn two_pieces_inserted_in_one_frame_can_swap() {
    let mut app = app();
    let pieces = [0, 1].map(|x| spawn(&mut app, Unit::new("Twin", (x, 0))));
    ask(&mut app, []);
    for (piece, x) in pieces.into_iter().zip([1, 0]) {
        app.world_mut().entity_mut(piece).insert(Piece::new(Unit::new("Twin", (x, 0))));
    }
    assert!(ask(&mut app, []).1.is_empty());
    assert_eq!(pieces.map(|piece| app.world().get::<Piece>(piece).unwrap().at().x), [1, 0]);
}

#[test]
fn a_disabled_piece_keeps_up_with_the_board_and_leaves_it_when_despawned() {
    let mut app = app();
    let scout = spawn(&mut app, Unit::new("Scout", (0, 0)));
    app.world_mut().entity_mut(scout).insert(Disabled);
    ask(&mut app, [Request::Go(scout, tile(3, 0)), Request::NextTurn]);
    assert_eq!(app.world().get::<Piece>(scout).unwrap().at(), tile(2, 0));

    let board = app.world_mut().remove_resource::<Board>().unwrap();
    app.world_mut().despawn(scout);
    (0..3).for_each(|_| app.update());
    app.insert_resource(board).update();
    assert_eq!(app.world().resource::<Board>().units().count(), 0);
}

#[test]
fn a_slide_keeps_its_speed_says_when_it_is_over_and_then_leaves_the_transform_alone() {
    let mut app = app();
    app.add_plugins((TimePlugin, SlidePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)))
        .insert_resource(SlideSpeed(2.0));
    let scout = spawn(&mut app, Unit::new("Scout", (0, 0)));
    ask(&mut app, [Request::Go(scout, tile(2, 0)), Request::MoveNow(scout)]);
    let x =
        |app: &App| app.world().get::<Transform>(scout).unwrap().translation.x / Board::TILE_SIZE;
    let finished = |app: &mut App| {
        app.update();
        app.world_mut()
            .resource_mut::<Messages<SlideFinished>>()
            .drain()
            .any(|it| it.piece == scout)
    };
    assert_eq!((1..20).find(|_| finished(&mut app)), Some(8));
    assert_eq!(x(&app), 2.0);

    app.world_mut().get_mut::<Transform>(scout).unwrap().translation.x = 0.0;
    assert!(!finished(&mut app) && x(&app) == 0.0);
}

#[test]
fn a_passenger_is_seen_to_board_before_its_ferry_sails_and_to_land_once_that_has_come() {
    let mut game = crate::support::shipped_game(
        r#"map: ["..wwww.."], units: [(name: "A", at: (0, 0), speed: 4),
        (name: "Ferry", at: (2, 0), movement: "sail", speed: 3, capacity: 1)]"#,
    );
    let ids = ["A", "Ferry"].map(|name| crate::support::id(&game, name));
    let crossing = game.crossings(&ids[..1], tile(7, 0)).remove(0);
    game.apply(marchland::Command::Cross(crossing)).unwrap();
    let mut app = app();
    app.add_plugins((TimePlugin, SlidePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .insert_resource(Board::new(game));
    app.update();
    let pieces = ids.map(|id| app.world().resource::<Board>().entity(id).unwrap());
    ask(&mut app, [Request::NextTurn]);
    let mut rides = 0;
    for _ in 0..40 {
        app.update();
        let world = app.world();
        let [walker, ferry] =
            pieces.map(|it| world.get::<Transform>(it).unwrap().translation.x / Board::TILE_SIZE);
        if world.get::<Visibility>(pieces[0]) == Some(&Visibility::Hidden) {
            rides += 1;
        } else {
            let is_boarding = walker <= 2.01 && ferry <= 2.01;
            assert!(is_boarding || walker >= 4.99 && ferry >= 4.99, "{walker} {ferry}");
        }
    }
    assert!(rides > 5);
    assert_eq!(app.world().get::<Piece>(pieces[0]).unwrap().at(), tile(7, 0));
}

#[test]
fn an_inspector_can_reflect_a_piece() {
    let app = app();
    let types = app.world().resource::<AppTypeRegistry>().read();
    assert!(types.get_type_data::<ReflectComponent>(std::any::TypeId::of::<Piece>()).is_some());
}

#[test]
fn in_fog_the_board_saves_the_whole_game_and_reports_a_recruit() {
    let game = crate::support::game(
        r#"rules: (fog: true), map: ["........~"], units: [(name: "A", at: (0, 0)), (name: "R", at: (8, 0), team: "Red")]"#,
    );
    let mut board = Board::new(game.clone());
    board.set_viewer(Some("Player"));
    assert_eq!((board.units().count(), board.view("Player").unwrap().units().count()), (1, 1));
    assert_eq!(board.to_ron(), game.to_ron());
    assert_eq!(marchland::Game::clone(&board).to_ron(), game.to_ron());
    assert_eq!(serde_json::to_string(&*board).unwrap(), serde_json::to_string(&game).unwrap());

    let mut app = App::new();
    app.add_plugins(MovementPlugin).insert_resource(board).update();
    let recruit = app.world_mut().spawn(Piece::new(Unit::new("New", (1, 0)).with_team("Red"))).id();
    app.update();
    let mut reports = app.world().resource::<Messages<Report>>().iter_current_update_messages();
    assert!(reports.any(|it| matches!(*it, Report::Sighted { unit, .. } if unit == recruit)));
}

#[test]
fn in_fog_the_board_tells_the_truth_about_sight_views_rules_and_undo() {
    let mut game = crate::support::game(
        r#"rules: (fog: true), map: ["........."], units: [(name: "A", at: (0, 0)), (name: "R", at: (8, 0), team: "Red")]"#,
    );
    game.keep_history();
    crate::support::go(&mut game, "A", (1, 0));
    let view = game.view("Player").unwrap();
    let saved_view = Game::from_ron(&view.to_ron()).unwrap();
    let mut board = Board::new(game);
    board.set_viewer(Some("Player"));

    for game in [&*board, &view, &saved_view] {
        let seen: Vec<_> =
            (0..9).filter(|&x| game.is_in_sight("Player", Tile::new(x, 0))).collect();
        assert_eq!(seen, [0, 1, 2]);
    }
    assert!(!view.is_in_sight("Red", Tile::new(8, 0)));
    let red = board.view("Red").unwrap();
    assert!(red.units().map(|(_, unit)| unit.name()).eq(["R"]));
    assert!(board.rules().fog && board.can_undo() && !board.can_redo());
}
