//! Friends on the march, in every file order.

use marchland::{Cause, Command, Event, Game, Scenario};

use crate::support::{at, destination, game, go, id, tile, turns, way};

/// The game with its units listed in each possible order.
fn in_every_order(fields: &str, units: &[&str]) -> Vec<Game> {
    fn orders(units: &[&str]) -> Vec<String> {
        let starting_with = |first: usize| {
            let rest = [&units[..first], &units[first + 1..]].concat();
            orders(&rest).into_iter().map(move |rest| format!("({}), {rest}", units[first]))
        };
        if units.is_empty() {
            vec![String::new()]
        } else {
            (0..units.len()).flat_map(starting_with).collect()
        }
    }
    orders(units).iter().map(|units| game(&format!("{fields}, units: [{units}]"))).collect()
}

fn rule_sets() -> impl Iterator<Item = String> {
    let with = |shortfall| {
        ["Reroute", "Halt"].map(|when| format!("shortfall: {shortfall}, when_blocked: {when}"))
    };
    ["Enter", "Carry", "Wait"].into_iter().flat_map(with)
}

#[test]
fn a_column_marches_without_gaps() {
    let units = [
        r#"name: "A", at: (2, 0), destination: (11, 0)"#,
        r#"name: "B", at: (1, 0), destination: (10, 0)"#,
        r#"name: "C", at: (0, 0), destination: (9, 0)"#,
    ];
    for (rules, mode) in
        rule_sets().flat_map(|rules| ["PassFriends", "Block"].map(|m| (rules.clone(), m)))
    {
        for mut game in in_every_order(
            &format!(r#"rules: ({rules}, other_units: {mode}), map: ["............"]"#),
            &units,
        ) {
            for turn in 1..=4 {
                turns(&mut game, 1);
                assert_eq!(
                    ["C", "B", "A"].map(|name| at(&game, name).0),
                    [0, 1, 2].map(|x| x + 2 * turn),
                    "{rules} {mode}"
                );
            }
        }
    }
}

#[test]
fn a_faster_unit_overtakes_only_where_it_may_pass() {
    let units = [
        r#"name: "Slow", at: (1, 0), speed: 1, destination: (10, 0)"#,
        r#"name: "Fast", at: (0, 0), speed: 3, destination: (11, 0)"#,
    ];
    for (mode, expected) in [("PassFriends", 6), ("Block", 2)] {
        for mut game in in_every_order(
            &format!(r#"rules: (other_units: {mode}), map: ["............"]"#),
            &units,
        ) {
            turns(&mut game, 2);
            assert_eq!((at(&game, "Slow").0, at(&game, "Fast").0), (3, expected));
        }
    }
}

#[test]
fn nobody_takes_the_long_way_round_a_ring_because_of_a_friend_ahead() {
    let map = r#"grid: Square4, map: [".......", ".^^^^^.", "......."]"#;
    for (rules, mode) in
        rule_sets().flat_map(|rules| ["PassFriends", "Block"].map(|m| (rules.clone(), m)))
    {
        let speed = if mode == "Block" { 1 } else { 2 };
        let lead = format!(r#"name: "Lead", at: (2, 0), speed: {speed}, destination: (6, 1)"#);
        let units = [&lead, r#"name: "Rear", at: (1, 0)"#];
        for mut game in
            in_every_order(&format!("rules: ({rules}, other_units: {mode}), {map}"), &units)
        {
            go(&mut game, "Rear", (6, 0));
            let drawn = way(&game, "Rear");
            let rear = game.unit_named("Rear").unwrap();
            assert_eq!(drawn, [(2, 0), (3, 0), (4, 0), (5, 0), (6, 0)]);
            let walked = turns(&mut game, 7).into_iter().filter_map(|event| match event {
                Event::Stepped { unit, to, .. } if unit == rear => Some(to.into()),
                _ => None,
            });
            assert_eq!(walked.collect::<Vec<(i32, i32)>>(), drawn, "{rules} {mode}");
            assert_eq!(at(&game, "Lead"), (6, 1), "{rules} {mode}");
        }
    }
}

#[test]
fn a_crowd_shares_out_a_narrow_pass_and_the_long_way_round() {
    let map = r#"map: ["...^....", "...n....", "...^....", "...^....", "...^....", "...^....", "........"]"#;
    let units = [
        r#"name: "A", at: (2, 0), destination: (7, 0)"#,
        r#"name: "B", at: (2, 1), destination: (7, 1)"#,
        r#"name: "C", at: (1, 1), destination: (6, 0)"#,
        r#"name: "D", at: (1, 0), destination: (6, 1)"#,
    ];
    for mut game in in_every_order(map, &units) {
        turns(&mut game, 6);
        assert_eq!(
            ["A", "B", "C", "D"].map(|name| at(&game, name)),
            [(7, 0), (7, 1), (6, 0), (6, 1)]
        );
    }
}

#[test]
fn two_who_meet_head_on_get_past_at_any_speed() {
    for (rules, east, west) in
        rule_sets().flat_map(|r| (0..9).map(move |n| (r.clone(), 1 + n / 3, 1 + n % 3)))
    {
        for length in [2, 5, 6] {
            let end = length - 1;
            let east =
                format!(r#"name: "East", at: (0, 0), speed: {east}, destination: ({end}, 0)"#);
            let west =
                format!(r#"name: "West", at: ({end}, 0), speed: {west}, destination: (0, 0)"#);
            let fields = format!(r#"rules: ({rules}), map: ["{}"]"#, ".".repeat(length as usize));
            for mut game in in_every_order(&fields, &[&east, &west]) {
                turns(&mut game, length as usize);
                assert_eq!(
                    (at(&game, "East").0, at(&game, "West").0),
                    (end, 0),
                    "{rules} {east} {west}"
                );
            }
        }
    }
}

#[test]
fn a_swap_spends_the_turn_and_needs_each_to_enter_in_one() {
    let units = [
        r#"name: "East", at: (1, 0), destination: (3, 0)"#,
        r#"name: "West", at: (2, 0), destination: (0, 0)"#,
    ];
    for (rules, swaps) in [("", true), ("other_units: Block", false), ("shortfall: Carry", false)] {
        for mut game in in_every_order(&format!(r#"rules: ({rules}), map: [".nn."]"#), &units) {
            turns(&mut game, 1);
            assert_eq!(
                (at(&game, "East").0, at(&game, "West").0),
                if swaps { (2, 1) } else { (1, 2) },
                "{rules}"
            );
        }
    }
}

#[test]
fn under_block_two_who_meet_in_the_open_go_round_each_other() {
    let units = [
        r#"name: "East", at: (0, 0), destination: (5, 0)"#,
        r#"name: "West", at: (5, 0), destination: (0, 0)"#,
    ];
    for mut game in in_every_order(
        r#"grid: Square4, rules: (other_units: Block), map: ["......", "......"]"#,
        &units,
    ) {
        turns(&mut game, 5);
        assert_eq!((at(&game, "East"), at(&game, "West")), ((5, 0), (0, 0)));
    }
}

#[test]
fn units_sent_to_one_tile_gather_round_it() {
    let units = [
        r#"name: "A", at: (0, 0), destination: (6, 1)"#,
        r#"name: "B", at: (0, 1), destination: (6, 1), speed: 3"#,
        r#"name: "C", at: (0, 2), destination: (6, 1)"#,
        r#"name: "D", at: (1, 1), destination: (6, 1), speed: 1"#,
    ];
    for rules in rule_sets() {
        for mut game in in_every_order(
            &format!(r#"rules: ({rules}), map: ["........", "........", "........"]"#),
            &units,
        ) {
            turns(&mut game, 7);
            assert_eq!(game.units_at((6, 1).into()).len(), 1);
            for name in ["A", "B", "C", "D"] {
                assert!(
                    at(&game, name).0 >= 5 && destination(&game, name).is_none(),
                    "{rules}: {game:?}"
                );
            }
        }
    }
}

#[test]
fn in_a_corridor_they_gather_in_a_queue() {
    let units = [0, 1, 2].map(|x| format!(r#"name: "U{x}", at: ({x}, 0), destination: (7, 0)"#));
    for mut game in in_every_order(r#"map: ["........"]"#, &units.each_ref().map(String::as_str)) {
        turns(&mut game, 5);
        assert!(game.units().all(|(id, unit)| unit.at().x >= 5 && game.destination(id).is_none()));
    }
}

#[test]
fn a_unit_that_has_carried_points_goes_round_a_rival_who_takes_their_tile() {
    let fields = r#"grid: Square4, rules: (shortfall: Carry, other_units: Block), map: ["...", ".^.", ".n.", "^.^"]"#;
    for leaves in [true, false] {
        let bird = r#"name: "Bird", at: (1, 3), movement: "fly", speed: 3, team: "Rival""#;
        for mut game in
            in_every_order(fields, &[r#"name: "Ox", at: (0, 2), destination: (2, 2)"#, bird])
        {
            turns(&mut game, 1);
            go(&mut game, "Bird", (1, 2));
            turns(&mut game, 1);
            assert_eq!((at(&game, "Bird"), at(&game, "Ox")), ((1, 2), (0, 0)));
            if leaves {
                go(&mut game, "Bird", (1, 3));
            }
            turns(&mut game, 2);
            assert_eq!(at(&game, "Ox"), (2, 2));
        }
    }
}

#[test]
fn the_small_cases_are_done_in_time() {
    for file in std::fs::read_dir("tests/cases/friends").unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let by = text.split("Done by turn ").nth(1).unwrap().split('.').next().unwrap();
        let mut game = Scenario::from_ron(&text).unwrap().into_game();
        let goals: Vec<_> =
            game.units().filter_map(|(id, _)| Some((id, game.destination(id)?))).collect();
        while game.turns_played() < by.parse().unwrap() && !game.is_over() {
            turns(&mut game, 1);
        }
        let is_done =
            |&(id, to)| game.unit(id).unwrap().at() == to && game.destination(id).is_none();
        assert!(
            goals.iter().all(is_done) && (game.is_over() || !goals.is_empty()),
            "{text}{game:?}"
        );
    }
}

const CORRIDOR: &str = r#"grid: Square4, rules: (other_units: Block), map: [".......", "^^^.^^^"]"#;

#[test]
fn an_order_waits_for_a_friend_rather_than_delay_it_and_the_wait_is_on_its_line() {
    let mut game = game(&format!(
        r#"{CORRIDOR}, units: [(name: "A", at: (0, 0), speed: 1, destination: (6, 0)), (name: "B", at: (3, 1))]"#
    ));
    let first = game.route(id(&game, "A"));
    let route = game.preview(id(&game, "B"), tile(0, 0)).unwrap();
    let waits: Vec<_> = route.waits().iter().map(|wait| (wait.at, wait.turn.unwrap())).collect();
    assert_eq!(waits, [1, 2, 3].map(|turn| (tile(3, 1), turn)));
    assert_eq!((route.turns(), route.turn_ends().count(), route.delays()), (Some(5), 5, &[][..]));
    go(&mut game, "B", (0, 0));
    assert_eq!(game.route(id(&game, "A")), first);

    game.apply(Command::Stop(id(&game, "A"))).unwrap();
    let route = game.route(id(&game, "B")).unwrap();
    assert_eq!(route.blocked_by(), Some(Cause::DestinationTaken));
}

#[test]
fn where_there_is_no_other_way_the_preview_names_the_friend_that_it_delays() {
    let mut game = game(&format!(
        r#"{CORRIDOR}, units: [(name: "A", at: (3, 1), destination: (4, 0)), (name: "B", at: (0, 0))]"#
    ));
    let a = id(&game, "A");
    let route = game.preview(id(&game, "B"), tile(6, 0)).unwrap();
    let delays: Vec<_> = route.delays().iter().map(|delay| (delay.unit, delay.turns)).collect();
    assert_eq!((route.turns(), delays), (Some(3), vec![(a, Some(2))]));
    let events = go(&mut game, "B", (6, 0));
    assert!(matches!(events[1], Event::Delayed { unit, cause: Cause::Traffic, .. } if unit == a));

    // The line that it has been given stays, until it is ordered again.
    game.apply(Command::Stop(id(&game, "B"))).unwrap();
    assert_eq!(game.route(a).unwrap().turns(), Some(3));
    go(&mut game, "A", (4, 0));
    assert_eq!(game.route(a).unwrap().turns(), Some(1));
}

#[test]
fn two_neighbours_who_are_ordered_one_after_the_other_change_places() {
    for (rules, mode) in rule_sets().flat_map(|r| ["PassFriends", "Block"].map(|m| (r.clone(), m)))
    {
        let fields = format!(r#"rules: ({rules}, other_units: {mode}), map: ["..", ".."]"#);
        for mut game in
            in_every_order(&fields, &[r#"name: "A", at: (0, 0)"#, r#"name: "B", at: (1, 0)"#])
        {
            go(&mut game, "A", (1, 0));
            go(&mut game, "B", (0, 0));
            turns(&mut game, 2);
            assert_eq!((at(&game, "A"), at(&game, "B")), ((1, 0), (0, 0)), "{rules} {mode}");
        }
    }
}

#[test]
fn nobody_arrives_through_a_wall() {
    let mut game = game(
        r#"grid: Square4, map: ["..", ".."], edges: {"Wall": [((0, 0), (1, 0))]},
        units: [(name: "A", at: (0, 0), speed: 1, destination: (1, 0)), (name: "B", at: (1, 0))]"#,
    );
    turns(&mut game, 3);
    assert_eq!((at(&game, "A"), destination(&game, "A")), ((1, 1), None));
}

#[test]
fn the_obvious_opening_of_the_first_scenario_goes_as_promised() {
    let mut game = Scenario::load("assets/scenarios/01-the-marches.ron").unwrap().into_game();
    let orders = [("Scout", (10, 5)), ("Éclaireur", (12, 3)), ("Warden", (12, 8))];
    orders.iter().for_each(|&(name, to)| drop(go(&mut game, name, to)));
    let due = orders.map(|(name, _)| game.route(id(&game, name)).unwrap().turns().unwrap());
    for turn in 1..=*due.iter().max().unwrap() {
        turns(&mut game, 1);
        assert_eq!(orders.map(|(name, to)| at(&game, name) == to), due.map(|due| due <= turn));
    }
    assert!(game.is_over());
}

#[test]
fn a_group_ends_round_its_target_with_the_slowest_on_the_near_side() {
    let mut game = game(
        r#"map: ["............", "............", "............"], units: [(name: "Ox", at: (0, 1), speed: 1),
        (name: "A", at: (0, 0), speed: 3), (name: "B", at: (0, 2), speed: 3), (name: "C", at: (1, 1))]"#,
    );
    let all = game.units().map(|(id, _)| id).collect();
    game.apply(Command::GoTogether(all, tile(10, 1))).unwrap();
    turns(&mut game, 9);
    assert!(game.units().all(|(id, unit)| unit.at().x >= 9 && game.destination(id).is_none()));
    assert_eq!(game.units_at(tile(10, 1)).len(), 1);
}

#[test]
fn a_fast_unit_takes_the_free_lane_past_a_slow_leader() {
    let mut game = Scenario::load("tests/cases/friends/slow-leader.ron").unwrap().into_game();
    turns(&mut game, 4);
    assert_eq!(at(&game, "Fast"), (12, 1));
}
