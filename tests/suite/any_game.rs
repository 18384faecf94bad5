//! What another game's author needs: given paths, batches, meetings, hidden units and cargo.

use marchland::{Cause, Command, Event, Game, MeetingRule, Points, Refusal, Scenario, Unit, Whom};

use crate::support::{at, destination, go, id, shipped_game as game, tile, turns};

fn follow(game: &mut Game, name: &str, path: &[(i32, i32)]) -> Result<Vec<Event>, Refusal> {
    game.apply(Command::Follow(id(game, name), path.iter().map(|&at| at.into()).collect()))
}

const FERRY: &str = r#"map: ["..wwww..", "..wwww.."], units: [
    (name: "A", at: (1, 0)), (name: "B", at: (0, 0)), (name: "C", at: (0, 1)),
    (name: "Boat", at: (2, 0), speed: 3, movement: "sail", capacity: 2, carries: ["walk"]),
]"#;

#[test]
fn a_path_is_walked_as_given_through_a_friend_and_back_over_itself() {
    let mut game =
        game(r#"map: ["....", "...."], units: [(name: "A", at: (0, 0)), (name: "B", at: (2, 0))]"#);
    follow(&mut game, "A", &[(1, 0), (2, 0), (3, 0), (3, 1), (3, 0)]).unwrap();
    let places: Vec<_> = (0..3).map(|_| (turns(&mut game, 1), at(&game, "A")).1).collect();
    assert_eq!((places, destination(&game, "A")), (vec![(1, 0), (3, 0), (3, 0)], None));
}

#[test]
fn a_path_is_refused_at_its_first_bad_step_and_halts_where_it_is_barred() {
    let mut game = game(
        r#"map: ["....^", "....."], units: [(name: "A", at: (0, 0), speed: 4), (name: "R", at: (2, 1), team: "Rival")]"#,
    );
    for (path, bad) in [
        (&[(1, 0), (3, 0)][..], 1),
        (&[(1, 0), (2, 0), (3, 0), (4, 0), (9, 9)], 3),
        (&[(-1, 0)], 0),
    ] {
        let refusal = follow(&mut game, "A", path);
        assert!(matches!(refusal, Err(Refusal::BadStep { index, .. }) if index == bad));
    }
    follow(&mut game, "A", &[(0, 1), (1, 1), (2, 1), (3, 1)]).unwrap();
    let events = turns(&mut game, 1);
    assert!(
        events.iter().any(|it| matches!(it, Event::Dropped { cause: Cause::UnitsInTheWay, .. }))
    );
    assert_eq!((at(&game, "A"), destination(&game, "A")), ((1, 1), None));
}

#[test]
fn a_batch_is_one_undo_and_one_report_and_all_or_nothing() {
    let mut game = game(
        r#"map: ["......."], rules: (other_units: Block), units: [
        (name: "A", at: (2, 0), destination: (6, 0)), (name: "B", at: (1, 0), destination: (5, 0)),
    ]"#,
    );
    game.keep_history();
    let [a, b] = ["A", "B"].map(|name| id(&game, name));
    let before = game.to_ron();
    assert!(!game.clone().apply(Command::Hold(a)).unwrap().is_empty());
    for batch in
        [[Command::Hold(a), Command::Hold(b)], [Command::Go(a, tile(6, 0)), Command::MoveNow(a)]]
    {
        let events = game.apply(Command::Batch(batch.into())).unwrap();
        assert!(
            !events.iter().any(|it| matches!(it, Event::Blocked { .. } | Event::Delayed { .. }))
        );
        game.apply(Command::Undo).unwrap();
        assert!(game.to_ron() == before && !game.can_undo());
    }
    for bad in [Command::Go(b, tile(99, 0)), Command::Undo] {
        assert!(game.apply(Command::Batch(vec![Command::MoveNow(a), bad])).is_err());
        assert!(game.to_ron() == before && game.can_redo());
    }
}

#[test]
fn peace_opens_a_road_war_shuts_it_and_orders_follow() {
    let mut game = game(
        r#"map: ["....."], rules: (zone_of_control: true), units: [
        (name: "A", at: (0, 0), speed: 4, destination: (4, 0)), (name: "Elf", at: (3, 0), team: "Elves"),
    ]"#,
    );
    let arrival = |game: &Game| game.route(id(game, "A")).unwrap().turns();
    let peace = MeetingRule::default().mover("player").meets("ELVES").pass(true).zone(false);
    assert_eq!(arrival(&game), None);
    game.apply(Command::SetMeetings(vec![peace.clone()])).unwrap();
    assert_eq!(arrival(&game), Some(1));
    let events = game.apply(Command::SetMeetings(Vec::new())).unwrap();
    assert!(matches!(events[..], [Event::Blocked { .. }]));

    game.apply(Command::SetMeetings(vec![peace.stop(true)])).unwrap();
    go(&mut game, "A", (3, 0));
    turns(&mut game, 1);
    assert!(matches!(game.apply(Command::SetMeetings(Vec::new())), Err(Refusal::Occupied { .. })));
}

#[test]
fn mistakes_in_meetings_hiding_and_cargo_are_placed_and_explained() {
    let boat = r#"(name: "Boat", at: (1, 0), movement: "sail", capacity: 1"#;
    for (units, rest, words) in [
        (String::new(), r#"meetings: [(mover: "Plyer", pass: true)]"#, "did you mean `Player`"),
        (String::new(), "meetings: [(pass: false, stop: true)]", "cannot have `pass: false`"),
        (r#"(name: "B", at: (2, 0), seen_within: 0)"#.into(), "", "1 or more"),
        (format!(r#"{boat}, carries: ["wlak"])"#), "", "did you mean `walk`"),
        (format!(r#"{boat}), (name: "B", at: (1, 0), aboard: "Bot")"#), "", "did you mean `Boat`"),
        (format!(r#"{boat}), (name: "B", at: (2, 0), aboard: "Boat")"#), "", "is not at (2, 0)"),
        (
            format!(r#"{boat}, carries: ["fly"]), (name: "B", at: (1, 0), aboard: "Boat")"#),
            "",
            "Boat cannot carry B",
        ),
    ] {
        let text = format!(
            r#"(version: 4, name: "T", map: [".w."], units: [(name: "A", at: (0, 0)), {units}], {rest})"#
        );
        let error = Scenario::from_ron(&text).unwrap_err();
        assert!(error.cause().contains(words) && error.position().is_some(), "{error}");
    }
}

#[test]
fn walking_up_to_a_hidden_unit_is_a_sighting_and_it_is_remembered_afterward() {
    let mut game = game(
        r#"map: ["......"], rules: (fog: true, stop_on_sighting: true), units: [
        (name: "A", at: (0, 0), speed: 5, sight: 5), (name: "R", at: (4, 0), team: "Rival", seen_within: 1),
    ]"#,
    );
    assert!(
        game.is_in_sight("Player", tile(4, 0)) && game.view("Player").unwrap().units().count() == 1
    );
    go(&mut game, "A", (5, 0));
    let events = turns(&mut game, 1);
    assert!(events.iter().any(|it| matches!(it, Event::Sighted { by, .. } if by == "Player")));
    assert_eq!(at(&game, "A"), (3, 0));

    go(&mut game, "A", (1, 0));
    turns(&mut game, 1);
    let view = Game::from_ron(&game.to_ron()).unwrap().view("Player").unwrap();
    assert_eq!((view.units().count(), view.remembered_units("Player").unwrap().len()), (1, 1));
}

#[test]
fn a_ferry_takes_as_many_as_fit_across_and_they_keep_their_ids_and_points() {
    let mut game = game(FERRY);
    let [a, b, c, boat] = ["A", "B", "C", "Boat"].map(|name| id(&game, name));
    game.apply(Command::Batch(vec![Command::Go(a, tile(2, 0)), Command::MoveNow(a)])).unwrap();
    assert_eq!((game.carrier(a), game.points_left(a)), (Some(boat), Points::whole(1)));
    go(&mut game, "B", (2, 0));
    assert_eq!(game.preview(c, tile(2, 0)).unwrap().blocked_by(), Some(Cause::CarrierFull));

    // The boat is the faster, and still waits for B.
    go(&mut game, "Boat", (5, 0));
    turns(&mut game, 1);
    assert!(game.cargo(boat).eq([a, b]) && at(&game, "B") == (5, 0));
    assert_eq!(game.units_at(tile(5, 0)), [boat]);

    game.apply(Command::GoTogether(vec![a, b], tile(7, 0))).unwrap();
    go(&mut game, "Boat", (2, 0));
    turns(&mut game, 1);
    assert!(game.cargo(boat).count() == 0 && at(&game, "A").0 > 5 && at(&game, "B").0 > 5);
}

#[test]
fn cargo_goes_with_its_carrier_when_that_is_placed_or_removed() {
    let mut game = game(FERRY);
    let [a, boat] = ["A", "Boat"].map(|name| id(&game, name));
    game.apply(Command::Place(vec![(a, tile(2, 0))])).unwrap();
    game.apply(Command::Place(vec![(boat, tile(4, 1))])).unwrap();
    assert_eq!((game.carrier(a), at(&game, "A")), (Some(boat), (4, 1)));

    let captured = game.unit(boat).unwrap().clone().with_team("Rival");
    assert!(matches!(game.replace_unit(boat, captured), Err(Refusal::CannotCarry { .. })));
    game.remove_unit(boat).unwrap();
    assert!(matches!(game.take_events()[..], [Event::LostWithCarrier { unit, .. }] if unit == a));
    assert_eq!(game.unit(a), None);
}

#[test]
fn a_rival_that_has_moved_still_threatens_next_turn_and_points_can_be_given_back() {
    let mut game =
        game(r#"map: ["......."], units: [(name: "R", at: (0, 0), destination: (2, 0))]"#);
    let unit = id(&game, "R");
    game.apply(Command::MoveNow(unit)).unwrap();
    assert_eq!((game.reach(unit).len(), game.unit_reach(unit).len()), (0, 5));
    go(&mut game, "R", (4, 0));
    game.apply(Command::Refund(unit, Points::whole(9))).unwrap();
    assert_eq!(
        (game.points_left(unit), game.route(unit).unwrap().turns()),
        (Points::whole(2), Some(1))
    );
}

#[test]
fn a_unit_that_changes_team_drops_its_old_owner_s_order() {
    let mut game =
        game(r#"map: ["......."], units: [(name: "A", at: (0, 0), destination: (6, 0))]"#);
    game.replace_unit(id(&game, "A"), Unit::new("A", (0, 0)).with_team("Rival")).unwrap();
    turns(&mut game, 1);
    assert_eq!((at(&game, "A"), destination(&game, "A")), ((0, 0), None));
}

#[test]
fn an_order_waits_at_a_closed_border_and_goes_on_when_it_opens() {
    for rule in ["Cancel", "Approach"] {
        let mut game = game(&format!(
            r#"map: ["......."], rules: (unreachable: {rule}), units: [(name: "A", at: (0, 0), destination: (6, 0))]"#
        ));
        let border = |costs| Command::SetExtraCosts(Whom::Team("Player".into()), costs);
        let events = game.apply(border(vec![(tile(3, 0), None)])).unwrap();
        assert!(matches!(events[..], [Event::Blocked { cause: Cause::Closed, .. }]));
        turns(&mut game, 5);
        game = Game::from_ron(&game.to_ron()).unwrap();
        game.apply(border(Vec::new())).unwrap();
        turns(&mut game, 3);
        assert_eq!(at(&game, "A"), (6, 0));
    }
}

#[test]
fn the_samples_of_version_4_open_with_their_meetings_hidden_units_cargo_and_paths() {
    for file in ["any-game.ron", "any-game-save.ron"] {
        let game = Scenario::load(format!("tests/formats/v4/more/{file}")).unwrap().into_game();
        let [rider, boat, plane, elf] =
            ["Rider", "Boat", "Plane", "Elf"].map(|name| id(&game, name));
        assert_eq!((game.carrier(rider), game.unit(boat).unwrap().capacity()), (Some(boat), 2));
        assert!(game.meetings().len() == 2 && game.meeting(plane, elf).unwrap().stop);
        let view = game.view("Player").unwrap();
        assert!(view.unit_named("Ranger").is_err() && view.unit_named("Poacher").is_err());
        assert!(game.is_in_sight("Player", tile(5, 2)) && game.is_in_sight("Player", tile(6, 0)));
    }
    let mut saved = Scenario::load("tests/formats/v4/more/any-game-save.ron").unwrap().into_game();
    turns(&mut saved, 1);
    assert_eq!((at(&saved, "Plane"), saved.cargo(id(&saved, "Boat")).count()), ((3, 1), 2));
}
