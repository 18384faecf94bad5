//! Orders where one rule meets another: paths, waypoints, carriers, allies, fog and saves.

use marchland::{Cause, Command, Event, Game, Outcome, Points, Route, Scenario, Tile, UnitId};

use crate::{
    planner::holds,
    random::seeds,
    support::{at, destination, go, id, shipped_game, tile, turns},
};

fn command(game: &Game, json: &str) -> Command {
    let command: Command<String> = serde_json::from_str(json).unwrap();
    command.map_units(|name| game.unit_named(&name).ok()).unwrap()
}

/// Plays a file's `// Do:` lines, and then the turns of its `// After 2 turns: A stands at 3,0.`
/// A game that is saved and loaded after each line must go on alike. Returns the game as it was
/// before those turns, its previews, and all the events.
fn play(name: &str) -> (Game, Vec<Vec<(UnitId, Route)>>, Vec<Event>) {
    let text = std::fs::read_to_string(format!("tests/cases/combinations/{name}.ron")).unwrap();
    let mut game = Scenario::from_ron(&text).unwrap().into_game();
    let mut previews = Vec::new();
    let mut events = Vec::new();
    let mut apply = |game: &mut Game, command: Command| {
        let mut loaded = Game::from_ron(&game.to_ron()).unwrap();
        assert!(game.units().all(|(id, _)| game.route(id) == loaded.route(id)), "{name}");
        let new = game.apply(command.clone()).unwrap();
        assert_eq!(loaded.apply(command).unwrap(), new, "{name}");
        events.extend(new);
    };
    for line in text.lines() {
        if let Some(json) = line.strip_prefix("// Do: ") {
            let command = command(&game, json);
            apply(&mut game, command);
        } else if let Some(json) = line.strip_prefix("// Preview: ") {
            previews.push(game.preview_order(&command(&game, json)).unwrap());
        }
    }
    let mut later = game.clone();
    if let Some(due) = text.lines().find_map(|line| line.strip_prefix("// After ")) {
        let (when, claims) = due.trim_end_matches('.').split_once(": ").unwrap();
        let count = when.split(' ').next().unwrap().parse().unwrap();
        (0..count).for_each(|_: u32| apply(&mut later, Command::NextTurn));
        claims.split("; ").for_each(|claim| assert!(holds(&later, claim), "{name}: {claim}"));
    }
    (game, previews, events)
}

fn route(game: &Game, name: &str) -> Route {
    game.route(id(game, name)).unwrap()
}

fn go_on(game: &mut Game, name: &str, to: (i32, i32)) -> Vec<Event> {
    game.apply(Command::GoOn(id(game, name), to.into())).unwrap()
}

#[test]
fn each_case_ends_as_it_should_and_goes_on_alike_from_a_save() {
    let files: Vec<_> = std::fs::read_dir("tests/cases/combinations").unwrap().flatten().collect();
    assert_eq!(files.len(), 17);
    files.iter().for_each(|file| drop(play(file.path().file_stem().unwrap().to_str().unwrap())));
}

#[test]
fn a_waypoint_with_no_route_is_reported_as_such() {
    let (game, _, events) = play("bad-waypoint-loses-the-order");
    assert!(matches!(events[1], Event::Ordered { outcome: Outcome::NoRoute, .. }));
    let preview = game.preview_order(&Command::GoOn(id(&game, "A"), tile(5, 0))).unwrap();
    assert_eq!(preview[0].1.outcome(), Outcome::NoRoute);
}

#[test]
fn the_preview_of_a_batch_knows_no_hidden_unit_and_no_rivals_order() {
    let (game, previews, _) = play("batch-preview-plays-the-true-game");
    let outcomes = previews.iter().map(|routes| routes.first().map(|it| it.1.outcome()));
    assert!(outcomes.eq([
        Some(Outcome::Reached),
        Some(Outcome::Reached),
        Some(Outcome::Reached),
        None
    ]));
    assert_eq!(at(&game, "A"), (0, 0));

    let (_, previews, _) = play("batch-preview-shows-a-rivals-order");
    assert_eq!((previews[0].len(), &previews[0]), (1, &previews[1]));
}

#[test]
fn the_preview_of_a_batch_names_the_friends_that_it_delays() {
    let game = shipped_game(
        r#"map: [".........", "........."], units: [(name: "Slow", at: (0, 0), speed: 1, destination: (8, 0)), (name: "Quick", at: (7, 0))]"#,
    );
    let order = Command::Go(id(&game, "Quick"), tile(8, 0));
    for command in [order.clone(), Command::Batch(vec![order])] {
        let (_, route) = game.preview_order(&command).unwrap().remove(0);
        let delays: Vec<_> = route.delays().iter().map(|delay| (delay.unit, delay.turns)).collect();
        assert_eq!((route.turns(), delays), (Some(1), vec![(id(&game, "Slow"), None)]));
    }
}

#[test]
fn a_path_boards_only_at_its_end_and_a_passenger_spends_only_what_it_has() {
    let (_, _, events) = play("path-boards-half-way");
    assert_eq!(events.iter().filter(|it| matches!(it, Event::Boarded { .. })).count(), 1);

    let (game, _, events) = play("cargo-lands-blind-and-overspends");
    let spent = events.iter().map(|event| match *event {
        Event::Stepped { unit, spent, .. } if unit == id(&game, "D") => spent,
        _ => Points::ZERO,
    });
    assert!(spent.sum::<Points>() <= Points::whole(2));
}

#[test]
fn a_friend_who_loses_no_turn_makes_way_and_the_reach_has_no_hole() {
    let (game, ..) = play("waits-seven-turns-for-one-step");
    assert_eq!([route(&game, "Quick").turns(), route(&game, "Slow").turns()], [Some(1), Some(8)]);

    let game = Scenario::load("tests/cases/combinations/waits-seven-turns-for-one-step.ron");
    let game = game.unwrap().into_game();
    assert!(
        [(6, 1), (7, 1), (8, 1)]
            .into_iter()
            .all(|at| game.reach(id(&game, "Quick")).contains(&at.into()))
    );
}

#[test]
fn of_two_friends_whose_lines_cross_hardly_ever_is_one_late_for_having_been_sent_second() {
    let map = format!("map: {:?}", [".........."; 10]);
    let (mut crossing, mut late) = (0, 0);
    for (_, mut rng) in seeds(9000) {
        let [a, to_a, b, to_b] = [(); 4].map(|()| (rng.i32(0..10), rng.i32(0..10)));
        if a == b || to_a == to_b {
            continue;
        }
        let [speed_a, speed_b] = [(); 2].map(|()| rng.u32(1..4));
        let start = shipped_game(&format!(
            r#"grid: Square8, {map}, units: [(name: "A", at: {a:?}, speed: {speed_a}), (name: "B", at: {b:?}, speed: {speed_b})]"#
        ));
        let orders = [("A", to_a), ("B", to_b)];
        let alone = orders.map(|(name, to)| start.preview(id(&start, name), to.into()).unwrap());
        let is_shared =
            |step: &marchland::Step| alone[1].steps().iter().any(|other| other.at == step.at);
        let are_on_time = |first: usize| {
            let mut game = start.clone();
            for (name, to) in [orders[first], orders[1 - first]] {
                go(&mut game, name, to);
            }
            (0..2).all(|index| route(&game, orders[index].0).turns() <= alone[index].turns())
        };
        if alone[0].steps().iter().any(is_shared) {
            crossing += 1;
            late += usize::from(are_on_time(0) != are_on_time(1));
        }
    }
    println!("{late} of {crossing}");
    assert!(crossing > 1000 && late * 100 < crossing, "{late} of {crossing}");
}

#[test]
fn allies_that_take_turns_never_stand_for_long_with_a_solid_line() {
    for (seed, mut rng) in seeds(3000) {
        let rows: Vec<String> = (0..3)
            .map(|_| (0..4).map(|_| crate::random::pick(&mut rng, b"....~#") as char).collect())
            .collect();
        let mut game = shipped_game(&format!("map: {rows:?}, units: []"));
        let any_tile = |rng: &mut fastrand::Rng| Tile::new(rng.i32(0..4), rng.i32(0..3));
        for team in ["Player", "Elves", "Player", "Elves"].into_iter().take(rng.usize(2..5)) {
            game.add_team(team).unwrap();
            let unit = marchland::Unit::new("Friend", any_tile(&mut rng)).with_speed(rng.u32(1..4));
            game.add_unit(unit.with_team(team)).ok();
        }
        game.set_alliance(&["Player", "Elves"]).unwrap();
        let units: Vec<_> = game.units().map(|(id, _)| id).collect();
        units.iter().for_each(|&id| drop(game.apply(Command::Go(id, any_tile(&mut rng)))));
        for team in ["Player", "Elves"].into_iter().cycle().take(120) {
            game.apply(Command::TeamTurn(team.into())).unwrap();
        }
        let lines = units.iter().filter_map(|&id| game.route(id));
        assert!(
            lines.into_iter().all(|line| line.turns().is_none()),
            "seed {seed}: {}",
            game.to_ron()
        );
    }
}

const STRAIT: &str = r#"map: ["..wwww..", "..wwww.."], units: [
    (name: "A", at: (1, 0)), (name: "B", at: (0, 0)), (name: "C", at: (0, 1)), (name: "D", at: (1, 1), capacity: 1),
    (name: "Boat", at: (2, 0), speed: 3, movement: "sail", capacity: 1, carries: ["walk"]),
    (name: "Skiff", at: (2, 1), movement: "sail", capacity: 1, carries: ["walk"]),
]"#;

#[test]
fn an_order_to_board_waits_with_the_true_cause() {
    let mut game = shipped_game(STRAIT);
    go(&mut game, "A", (2, 0));
    go(&mut game, "B", (2, 0));
    assert_eq!(route(&game, "B").blocked_by(), Some(Cause::CarrierFull));

    game.apply(Command::Stop(id(&game, "A"))).unwrap();
    assert_eq!(route(&game, "B").turns(), Some(1));
    let events = game.apply(Command::Place(vec![(id(&game, "Boat"), tile(4, 0))])).unwrap();
    assert!(
        matches!(events[..], [_, Event::Blocked { cause: Cause::CarrierAway, .. }]),
        "{events:?}"
    );

    game.remove_unit(id(&game, "Boat")).unwrap();
    assert!(matches!(game.take_events()[..], [Event::Dropped { cause: Cause::CarrierAway, .. }]));
}

#[test]
fn a_group_fills_a_carrier_and_those_beside_it_and_the_rest_wait_on_the_shore() {
    let mut game = shipped_game(STRAIT);
    let group = ["A", "B", "C", "D"].map(|name| id(&game, name));
    game.apply(Command::GoTogether(group.into(), tile(2, 0))).unwrap();
    turns(&mut game, 5);
    assert_eq!(
        [group[0], group[1]].map(|it| game.carrier(it)),
        ["Boat", "Skiff"].map(|it| Some(id(&game, it)))
    );
    for name in ["C", "D"] {
        assert_eq!(route(&game, name).blocked_by(), Some(Cause::CarrierFull));
    }
    assert!(["C", "D"].map(|name| at(&game, name)).contains(&(1, 0)));
}

#[test]
fn a_route_takes_no_loop_that_gains_nothing() {
    let list = std::fs::read_to_string("assets/puzzles/medium.txt").unwrap();
    let mut game = Scenario::from_ron(list.lines().nth(51).unwrap()).unwrap().into_game();
    let outrider = id(&game, "Outrider");
    game.apply(Command::Place(vec![(outrider, tile(5, 1))])).unwrap();
    let route = game.preview(outrider, tile(7, 1)).unwrap();
    assert!(route.turns().is_some() && route.steps().iter().all(|step| step.at.x < 8), "{route:?}");
}

#[test]
fn a_loaded_carrier_takes_one_place_in_another_and_none_gets_inside_itself() {
    let mut game = shipped_game(STRAIT);
    let [c, d, skiff] = ["C", "D", "Skiff"].map(|name| id(&game, name));
    go(&mut game, "C", (1, 1));
    go(&mut game, "D", (2, 1));
    go(&mut game, "Skiff", (4, 1));
    turns(&mut game, 1);
    let mut game = Game::from_ron(&game.to_ron()).unwrap();
    assert_eq!((game.carrier(c), game.carrier(d), at(&game, "C")), (Some(d), Some(skiff), (4, 1)));

    game.remove_unit(skiff).unwrap();
    assert_eq!((game.take_events().len(), game.unit(c)), (2, None));

    let text = r#"(version: 5, name: "T", map: ["."], units: [
        (name: "A", at: (0, 0), capacity: 1, aboard: "B"), (name: "B", at: (0, 0), capacity: 1, aboard: "A")])"#;
    assert!(Scenario::from_ron(text).unwrap_err().cause().contains("inside itself"));
}

#[test]
fn of_carriers_that_are_sent_aboard_each_other_the_last_has_no_line() {
    let mut game = shipped_game(
        r#"map: ["....."], units: [(name: "A", at: (0, 0), capacity: 1),
        (name: "B", at: (2, 0), capacity: 1), (name: "C", at: (4, 0), capacity: 1)]"#,
    );
    go(&mut game, "A", (2, 0));
    go(&mut game, "B", (4, 0));
    go(&mut game, "C", (0, 0));
    assert_eq!(route(&game, "C").blocked_by(), Some(Cause::CarrierAway));
    turns(&mut game, 1);
    let [a, b, c] = ["A", "B", "C"].map(|name| id(&game, name));
    assert_eq!([a, b, c].map(|it| game.carrier(it)), [Some(b), Some(c), None]);
}

#[test]
fn a_carrier_whose_own_carrier_is_lost_still_takes_its_passenger() {
    let mut game = shipped_game(
        r#"map: ["....."], units: [(name: "A", at: (0, 0)),
        (name: "B", at: (2, 0), capacity: 1), (name: "C", at: (4, 0), capacity: 1)]"#,
    );
    go(&mut game, "A", (2, 0));
    go(&mut game, "B", (4, 0));
    let [a, b, c] = ["A", "B", "C"].map(|name| id(&game, name));
    let mut captured = game.clone();
    captured.replace_unit(c, game.unit(c).unwrap().clone().with_team("Rival")).unwrap();
    game.remove_unit(c).unwrap();
    for mut game in [game, captured] {
        turns(&mut game, 1);
        assert_eq!(game.carrier(a), Some(b));
    }
}

#[test]
fn a_line_to_a_carrier_that_first_boards_another_on_its_own_tile_is_a_guess() {
    let mut game = shipped_game(
        r#"map: ["....."], rules: (other_units: Stack), units: [(name: "A", at: (0, 0)),
        (name: "B", at: (4, 0), capacity: 1), (name: "C", at: (4, 0), capacity: 1)]"#,
    );
    go(&mut game, "A", (4, 0));
    assert_eq!(route(&game, "A").known_steps(), 4);
    go(&mut game, "B", (4, 0));
    assert_eq!(route(&game, "A").known_steps(), 2);
}

#[test]
fn a_path_out_and_back_aboard_is_blocked_by_a_rival_that_shares_the_tile() {
    let mut game = shipped_game(
        r#"map: [".."], rules: (other_units: Stack), meetings: [(mover: "Player", stop: false)],
        units: [(name: "A", at: (0, 0)), (name: "B", at: (0, 0), capacity: 1),
        (name: "C", at: (0, 0), team: "Rival")]"#,
    );
    let out_and_back = vec![(1, 0).into(), (0, 0).into()];
    game.apply(Command::Follow(id(&game, "A"), out_and_back)).unwrap();
    assert_eq!(route(&game, "A").outcome(), Outcome::Blocked);
}

#[test]
fn an_idle_friend_who_makes_way_no_longer_opens_a_zone() {
    let mut game = shipped_game(
        r#"grid: Square8, map: ["...", ".^^"], rules: (zone_of_control: true, zones: NoStepBetween),
        units: [(name: "Guard", at: (0, 1)), (name: "A", at: (0, 0), team: "Rival"),
        (name: "B", at: (1, 0), team: "Rival")], computer: ["Rival"]"#,
    );
    go(&mut game, "A", (2, 0));
    go(&mut game, "A", (1, 0));
    assert_eq!(route(&game, "A").outcome(), Outcome::Blocked);
    assert_eq!(route(&Game::from_ron(&game.to_ron()).unwrap(), "A"), route(&game, "A"));
}

#[test]
fn a_saved_line_that_a_unit_bars_is_planned_again() {
    let mut game = shipped_game(
        r#"map: ["...", "..."], units: [(name: "A", at: (0, 0)), (name: "B", at: (1, 1), team: "Rival")]"#,
    );
    go(&mut game, "A", (2, 0));
    let save = game.to_ron().replace("(1,1)", "(1,0)").replace("(1, 1)", "(1, 0)");
    let line = route(&Game::from_ron(&save).unwrap(), "A");
    assert_eq!((line.outcome(), line.steps()[0].at), (Outcome::Reached, Tile::new(0, 1)));
}

#[test]
fn a_unit_that_is_to_board_with_no_step_keeps_its_tile_until_then() {
    let mut game = shipped_game(
        r#"map: ["...."], units: [(name: "B", at: (1, 0)),
        (name: "Cart", at: (1, 0), layer: "civilian", capacity: 1, carries: ["walk"]),
        (name: "Kite", at: (2, 0), movement: "fly")]"#,
    );
    go(&mut game, "B", (3, 0));
    go(&mut game, "Kite", (1, 0));
    go(&mut game, "B", (1, 0));
    let loaded = Game::from_ron(&game.to_ron()).unwrap();
    assert_eq!(route(&loaded, "Kite"), route(&game, "Kite"));
    turns(&mut game, 2);
    assert_eq!(game.carrier(id(&game, "B")), Some(id(&game, "Cart")));
    assert_eq!(game.unit(id(&game, "Kite")).unwrap().at(), Tile::new(1, 0));
}

#[test]
fn a_unit_that_waits_before_it_boards_with_no_step_keeps_its_tile_too() {
    let mut game = shipped_game(
        r#"map: ["..."], units: [(name: "B", at: (1, 0)), (name: "Kite", at: (2, 0), movement: "fly"),
        (name: "Cart", at: (1, 0), layer: "civilian", capacity: 1, carries: ["walk"])]"#,
    );
    go(&mut game, "B", (1, 0));
    let waiting = game.to_ron().replace(r#"moves:"""#, r#"moves:"..""#);
    let mut game = Game::from_ron(&waiting).unwrap();
    assert_eq!(route(&game, "B").turns(), Some(2));
    go(&mut game, "Kite", (1, 0));
    for _ in 0..4 {
        turns(&mut game, 1);
        assert!(crate::random::has_room_for_all(&game));
    }
    assert_eq!(game.carrier(id(&game, "B")), Some(id(&game, "Cart")));
}

#[test]
fn a_leg_after_boarding_is_a_guess_until_the_ship_has_brought_the_unit_across() {
    let mut game = shipped_game(STRAIT);
    go(&mut game, "A", (2, 0));
    go_on(&mut game, "A", (7, 0));
    let line = route(&game, "A");
    assert_eq!(
        (line.blocked_by(), line.known_steps(), line.steps().len()),
        (Some(Cause::Aboard), 1, 6)
    );

    go(&mut game, "Boat", (5, 0));
    let line = route(&game, "A");
    assert_eq!((line.outcome(), line.turns(), line.known_steps()), (Outcome::Reached, Some(2), 1));
    turns(&mut game, 1);
    assert_eq!(at(&game, "A"), (6, 0));
    let events = turns(&mut game, 1);
    assert!(events.iter().any(|it| matches!(*it, Event::Arrived { at, .. } if at == tile(7, 0))));
}

#[test]
fn a_passenger_at_sea_keeps_an_order_for_land_and_not_one_for_a_mountain() {
    let mut game = shipped_game(
        r#"map: ["wwww.^"], units: [(name: "Boat", at: (0, 0), movement: "sail", capacity: 1), (name: "A", at: (0, 0), aboard: "Boat")]"#,
    );
    assert!(matches!(
        go(&mut game, "A", (5, 0))[..],
        [Event::Dropped { cause: Cause::Terrain, .. }]
    ));
    go(&mut game, "A", (4, 0));
    turns(&mut game, 3);
    assert_eq!(route(&game, "A").blocked_by(), Some(Cause::Aboard));
    go(&mut game, "Boat", (3, 0));
    turns(&mut game, 2);
    assert_eq!((at(&game, "A"), destination(&game, "A")), ((4, 0), None));
}

#[test]
fn a_stop_for_a_sighting_has_a_cause_of_its_own() {
    let mut game = shipped_game(
        r#"map: [".........", "........."], rules: (fog: true, stop_on_sighting: true), units: [
        (name: "A", at: (0, 0), speed: 8, destination: (8, 0)), (name: "R", at: (4, 1), team: "Rival")]"#,
    );
    let delays = turns(&mut game, 1).into_iter().filter_map(|event| match event {
        Event::Delayed { cause, .. } => Some(cause),
        _ => None,
    });
    assert!(delays.eq([Cause::Sighting]));
}

#[test]
fn a_unit_that_is_moved_off_its_path_does_not_blame_the_terrain() {
    let mut game = shipped_game(r#"map: ["......"], units: [(name: "A", at: (0, 0))]"#);
    let unit = id(&game, "A");
    game.apply(Command::Follow(unit, vec![tile(1, 0), tile(2, 0)])).unwrap();
    game.apply(Command::Place(vec![(unit, tile(5, 0))])).unwrap();
    assert!(matches!(turns(&mut game, 1)[0], Event::Dropped { cause: Cause::OffPath, .. }));
}
