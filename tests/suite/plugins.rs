//! `MovementPlugin` in somebody else's game, which has nothing else of ours.

use bevy::prelude::*;
use marchland::{Outcome, Refusal, Unit, plugins::*};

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
    let (scout, climber) = (
        spawn(&mut app, Unit::new("Scout", (0, 0))),
        spawn(&mut app, Unit::new("Climber", (4, 0))),
    );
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
