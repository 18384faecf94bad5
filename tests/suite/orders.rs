//! Orders: their shape, their waypoints, and what becomes of them when things change.

use marchland::{Cause, Command, Event, Outcome, Points, Refusal};

use crate::support::{at, destination, game, go, id, tile, turns, way};

const OPEN: &str = r#"map: [".........", ".........", ".........", ".........", "........."]"#;

#[test]
fn on_open_ground_a_route_takes_no_needless_diagonal_and_does_not_weave() {
    for speed in 1..5 {
        let game = game(&format!(r#"{OPEN}, units: [(name: "A", at: (1, 2), speed: {speed})]"#));
        for to in game.map().grid().tiles() {
            let mut from = tile(1, 2);
            for step in game.preview(id(&game, "A"), to).unwrap().steps() {
                let toward =
                    |was: i32, is: i32, goal: i32| is == was || is - was == (goal - was).signum();
                assert!(
                    toward(from.x, step.at.x, to.x) && toward(from.y, step.at.y, to.y),
                    "to {to}"
                );
                from = step.at;
            }
        }
    }
}

#[test]
fn a_route_runs_on_through_a_waypoint_without_ending_the_turn() {
    let mut game =
        game(&format!(r#"grid: Square4, {OPEN}, units: [(name: "A", at: (0, 0), speed: 3)]"#));
    go(&mut game, "A", (2, 0));
    game.apply(Command::GoOn(id(&game, "A"), tile(2, 3))).unwrap();
    assert_eq!(way(&game, "A"), [(1, 0), (2, 0), (2, 1), (2, 2), (2, 3)]);
    turns(&mut game, 1);
    assert_eq!(at(&game, "A"), (2, 1));
    assert_eq!(game.route(id(&game, "A")).unwrap().waypoints(), []);
}

#[test]
fn ten_tenths_spend_one_point_exactly() {
    let tenth: Points = "0.1".parse().unwrap();
    assert_eq!([tenth; 10].into_iter().sum::<Points>(), Points::whole(1));
}

#[test]
fn an_impossible_order_clears_the_old_one_and_says_why() {
    let mut game = game(r#"map: ["..^."], units: [(name: "A", at: (0, 0), destination: (1, 0))]"#);
    assert!(matches!(
        go(&mut game, "A", (3, 0))[..],
        [Event::Dropped { cause: Cause::Terrain, .. }]
    ));
    assert_eq!(destination(&game, "A"), None);
}

const TWO_GAPS: &str = r#"grid: Square4, map: [".......", ".^^^^^.", "......."],
    units: [(name: "A", at: (0, 0), speed: 1), (name: "Foe", at: (6, 0), speed: 3, team: "Rival")]"#;

#[test]
fn reroute_leaves_a_way_that_closes_and_returns_to_one_that_opens() {
    let mut game = game(TWO_GAPS);
    go(&mut game, "A", (4, 0));
    go(&mut game, "Foe", (3, 0));
    let events = turns(&mut game, 1);
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Delayed { cause: Cause::UnitsInTheWay, .. }))
    );
    assert_eq!(at(&game, "A"), (0, 1));
    go(&mut game, "Foe", (6, 0));
    turns(&mut game, 1);
    assert_eq!(at(&game, "A"), (0, 0));
}

#[test]
fn halt_keeps_to_its_route_until_the_very_step_is_barred() {
    let mut game = game(&format!("rules: (when_blocked: Halt), {TWO_GAPS}"));
    go(&mut game, "A", (4, 0));
    go(&mut game, "Foe", (3, 0));
    turns(&mut game, 2);
    assert_eq!((at(&game, "A"), destination(&game, "A")), ((2, 0), Some((4, 0))));
    let events = turns(&mut game, 1);
    assert!(matches!(events[0], Event::Dropped { cause: Cause::UnitsInTheWay, .. }));
    assert_eq!((at(&game, "A"), destination(&game, "A")), ((2, 0), None));
}

#[test]
fn halt_drops_the_order_once_the_destination_is_taken() {
    let mut game = game(&format!("rules: (when_blocked: Halt), {TWO_GAPS}"));
    go(&mut game, "A", (4, 0));
    go(&mut game, "Foe", (4, 0));
    // At first the rival is on the march, and four turns away.
    turns(&mut game, 1);
    assert_eq!(destination(&game, "A"), Some((4, 0)));
    let events = turns(&mut game, 1);
    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Dropped { cause: Cause::DestinationTaken, .. }))
    );
    assert_eq!(destination(&game, "A"), None);
}

#[test]
fn a_blocked_unit_closes_up_keeps_its_order_and_goes_on_when_it_can() {
    for when in ["Reroute", "Halt"] {
        let mut game = game(&format!(
            r#"rules: (when_blocked: {when}), map: [".......", "^^^^.^^"], grid: Square4,
            units: [(name: "A", at: (0, 0)), (name: "Foe", at: (4, 0), team: "Rival")]"#
        ));
        assert!(matches!(
            go(&mut game, "A", (6, 0))[..],
            [Event::Ordered { outcome: Outcome::Blocked, .. }]
        ));
        turns(&mut game, 3);
        assert_eq!((at(&game, "A"), destination(&game, "A")), ((3, 0), Some((6, 0))));
        go(&mut game, "Foe", (4, 1));
        turns(&mut game, 3);
        assert_eq!((at(&game, "A"), destination(&game, "A")), ((6, 0), None));
    }
}

#[test]
fn the_fastest_moves_first_and_equals_in_file_order() {
    let mut game = game(
        r#"map: ["..", "..", ".."], units: [(name: "A", at: (0, 0), destination: (1, 0)),
        (name: "B", at: (0, 1), destination: (1, 1), speed: 3), (name: "C", at: (0, 2), destination: (1, 2))]"#,
    );
    let arrivals = turns(&mut game, 1).into_iter().filter_map(|event| match event {
        Event::Arrived { unit, .. } => Some(unit),
        _ => None,
    });
    assert_eq!(arrivals.collect::<Vec<_>>(), ["B", "A", "C"].map(|name| id(&game, name)));
}

#[test]
fn a_change_to_the_map_bends_a_standing_order_and_cannot_strand_a_unit() {
    let mut game =
        game(&format!(r#"{OPEN}, units: [(name: "A", at: (0, 0), destination: (4, 0))]"#));
    game.apply(Command::SetTiles(vec![tile(2, 0)], "mountain".into())).unwrap();
    assert!(way(&game, "A").contains(&(2, 1)));
    let before = game.map().clone();
    let refused = game.apply(Command::SetTiles(vec![tile(5, 4), tile(0, 0)], "Water".into()));
    assert!(matches!(refused, Err(Refusal::CannotStand { .. })));
    assert_eq!(*game.map(), before);
}

#[test]
fn carried_points_outlast_a_cleared_order_and_planning_knows_of_them() {
    let mut game = game(
        r#"rules: (shortfall: Carry), map: [".T"], units: [(name: "A", at: (0, 0), destination: (1, 0))]"#,
    );
    turns(&mut game, 2);
    game.apply(Command::Stop(id(&game, "A"))).unwrap();
    turns(&mut game, 1);
    let route = game.preview(id(&game, "A"), tile(1, 0)).unwrap();
    assert_eq!((route.turns(), route.points_left()), (Some(1), Some(Points::whole(1))));
}
