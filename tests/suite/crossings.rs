//! One order across the water.

use std::collections::BTreeSet;

use fastrand::Rng;
use marchland::*;

use crate::{
    random::{pick, seeds},
    support::{at, destination, go, id, shipped_game, tile, turns},
};

const STRAIT: &str = r#"map: ["...wwwwww...", "...wwwwww...", "...wwwwww..."]"#;
const FERRY: &str = r#"(name: "Ferry", at: (7, 2), movement: "sail", speed: 3, capacity: 2)"#;

fn strait(units: &str, more: &str) -> Game {
    shipped_game(&format!("{STRAIT}, units: [{units}, {FERRY}], {more}"))
}

/// Orders the crossings of these units, and returns how many of them go.
fn cross(game: &mut Game, names: &[&str], to: (i32, i32)) -> usize {
    let units: Vec<_> = names.iter().map(|name| id(game, name)).collect();
    let crossings = game.crossings(&units, to.into());
    let count = crossings.iter().map(|it| it.passengers.len()).sum();
    game.apply(Command::Batch(crossings.into_iter().map(Command::Cross).collect())).unwrap();
    count
}

/// Plays on, through a save in each turn, and holds every unit to the line that it has now.
fn lines_come_true(game: &mut Game) {
    let lines: Vec<_> = game.units().filter_map(|(id, _)| Some((id, game.route(id)?))).collect();
    let last = lines.iter().map(|(_, line)| line.turns().expect("it is promised")).max();
    for turn in 1..=last.unwrap() {
        *game = Game::from_ron(&game.to_ron()).unwrap();
        let events = turns(game, 1);
        assert!(
            !events.iter().any(|it| matches!(it, Event::Delayed { .. } | Event::Blocked { .. })),
            "{events:?}"
        );
        for (id, line) in &lines {
            let end = line.turn_ends().filter(|end| end.turn <= Some(turn)).last();
            assert_eq!(game.unit(*id).unwrap().at(), end.map_or(line.start(), |end| end.at));
            assert_eq!(game.destination(*id).is_none(), line.turns() <= Some(turn));
        }
    }
}

fn any_sea(rng: &mut Rng) -> Option<(Game, UnitId, UnitId, Tile)> {
    let ground = |x, rng: &mut Rng| match x {
        3 => 'w',
        2 | 4 | 5 => pick(rng, &['w', 'w', 'w', '.', '^']),
        _ => pick(rng, &['.', '.', '.', 'T', 'n', 'w']),
    };
    let rows: Vec<String> = (0..4).map(|_| (0..8).map(|x| ground(x, rng)).collect()).collect();
    let layout = pick(rng, &[Layout::Square4, Layout::Square8, Layout::Hex(HexLayout::OddRows)]);
    let mut rules = Rules::default();
    rules.shortfall = pick(rng, &[Shortfall::Enter, Shortfall::Wait]);
    let mut game =
        Game::new(Map::from_rows(Terrain::shipped(), layout, Wrap::Off, &rows).unwrap(), rules);
    let walker = Unit::new("Walker", (rng.i32(0..2), rng.i32(0..4))).with_speed(rng.u32(1..4));
    let ship = Unit::new("Ship", (rng.i32(2..6), rng.i32(0..4))).with_speed(rng.u32(1..4));
    let walker = game.add_unit(walker).ok()?;
    let ship = game.add_unit(ship.with_movement("sail").with_capacity(1, &[])).ok()?;
    Some((game, walker, ship, tile(rng.i32(6..8), rng.i32(0..4))))
}

/// The fewest turns in any play of single steps with one ride, if that is no more than `most`.
fn by_brute_force(game: &Game, walker: UnitId, ship: UnitId, to: Tile, most: u64) -> Option<u64> {
    let map = game.map();
    let [walk, sail] = [walker, ship].map(|id| game.unit(id).unwrap());
    let cost = |unit: &Unit, at| {
        map.terrain().cost(unit.movement(), map.tile_type(at).unwrap().name()).unwrap()
    };
    let pay = |left: Points, price: Points| {
        let may_step =
            left >= price || left > Points::ZERO && game.rules().shortfall == Shortfall::Enter;
        may_step.then_some(left - price)
    };
    // The two tiles, and whether the walker is yet to board (0), aboard (1) or has landed (2).
    let mut places = BTreeSet::from([(walk.at(), sail.at(), 0)]);
    for turn in 1..=most {
        let mut seen: BTreeSet<_> =
            places.iter().map(|&it| (it, walk.speed(), sail.speed())).collect();
        let mut pending = Vec::from_iter(seen.clone());
        while let Some(((here, afloat, stage), legs, sails)) = pending.pop() {
            let mut next = Vec::new();
            for near in map.grid().neighbours(here) {
                let boards = stage == 0 && near == afloat;
                let price = if boards { Some(Points::whole(1)) } else { cost(walk, near) };
                let stage = if boards {
                    1
                } else if stage == 0 {
                    0
                } else {
                    2
                };
                next.extend(
                    price
                        .and_then(|it| pay(legs, it))
                        .map(|legs| ((near, afloat, stage), legs, sails)),
                );
            }
            for near in map.grid().neighbours(afloat) {
                let here = if stage == 1 { near } else { here };
                next.extend(
                    cost(sail, near)
                        .and_then(|it| pay(sails, it))
                        .map(|sails| ((here, near, stage), legs, sails)),
                );
            }
            pending.extend(next.into_iter().filter(|&it| seen.insert(it)));
        }
        places = seen.into_iter().map(|it| it.0).collect();
        if places.iter().any(|&(here, _, stage)| here == to && stage == 2) {
            return Some(turn);
        }
    }
    None
}

#[test]
fn one_walker_and_one_ship_take_the_fewest_turns_and_keep_to_the_preview() {
    let mut crossed = 0;
    for (seed, mut rng) in seeds(600) {
        let Some((mut game, walker, ship, to)) = any_sea(&mut rng) else { continue };
        let fewest = by_brute_force(&game, walker, ship, to, 25);
        let Some(crossing) = game.crossings(&[walker], to).pop() else {
            assert_eq!(fewest, None, "seed {seed} to {to} in {}", game.to_ron());
            continue;
        };
        let order = Command::Cross(crossing);
        let previews = game.preview_order(&order).unwrap();
        game.apply(order.clone()).unwrap();
        assert_eq!(game.turns_to_go(walker), fewest, "seed {seed}: {order:?} in {}", game.to_ron());
        assert!(previews.into_iter().all(|(id, line)| game.route(id) == Some(line)), "seed {seed}");
        lines_come_true(&mut game);
        crossed += 1;
    }
    assert!(crossed > 150, "{crossed}");
}

#[test]
fn a_group_crosses_as_far_as_there_is_room_and_the_rest_keep_their_orders() {
    let three = r#"(name: "A", at: (2, 0)), (name: "B", at: (1, 1)), (name: "C", at: (0, 0), destination: (0, 2))"#;
    let mut game = strait(three, "");
    assert_eq!(cross(&mut game, &["A", "B", "C"], (11, 1)), 2);
    assert_eq!(destination(&game, "C"), Some((0, 2)));
    lines_come_true(&mut game);
    assert!(at(&game, "A").0 >= 9 && at(&game, "B").0 >= 9);
}

#[test]
fn a_second_walker_joins_a_ship_that_is_coming_and_a_third_finds_no_room() {
    let mut game =
        strait(r#"(name: "A", at: (2, 0)), (name: "B", at: (0, 1)), (name: "C", at: (0, 2))"#, "");
    let sent = [("A", 0), ("B", 2), ("C", 1)].map(|(name, y)| cross(&mut game, &[name], (11, y)));
    assert_eq!(sent, [1, 1, 0]);
    lines_come_true(&mut game);
    assert_eq!((at(&game, "A"), at(&game, "B")), ((11, 0), (11, 2)));
}

#[test]
fn no_ship_is_taken_from_its_order_but_a_walker_may_change_its_mind() {
    let mut game = strait(r#"(name: "A", at: (0, 0))"#, "");
    go(&mut game, "Ferry", (8, 0));
    assert_eq!(cross(&mut game, &["A"], (11, 0)), 0);
    game.apply(Command::Stop(id(&game, "Ferry"))).unwrap();
    assert_eq!(cross(&mut game, &["A"], (11, 0)), 1);
    turns(&mut game, 2);
    assert_eq!(cross(&mut game, &["A"], (9, 2)), 1);
    lines_come_true(&mut game);
    assert_eq!(at(&game, "A"), (9, 2));
}

#[test]
fn a_loaded_ship_that_is_sent_ashore_lands_its_passengers() {
    let aboard =
        r#"(name: "A", at: (7, 2), aboard: "Ferry"), (name: "B", at: (7, 2), aboard: "Ferry")"#;
    let mut game = strait(aboard, "");
    assert_eq!(cross(&mut game, &["Ferry"], (1, 1)), 2);
    lines_come_true(&mut game);
    assert!(at(&game, "A").0 <= 2 && at(&game, "B").0 <= 2);
}

#[test]
fn a_ship_waits_for_a_walker_that_is_held_up_and_not_for_one_that_is_sent_elsewhere() {
    let mut game = strait(r#"(name: "A", at: (0, 0))"#, "");
    cross(&mut game, &["A"], (11, 0));
    let mut called_off = game.clone();
    game.apply(Command::Stun(id(&game, "A"), 4)).unwrap();
    lines_come_true(&mut game);
    assert_eq!(at(&game, "A"), (11, 0));

    go(&mut called_off, "A", (0, 2));
    turns(&mut called_off, 6);
    assert_eq!(destination(&called_off, "Ferry"), None);
}

#[test]
fn the_computer_ferries_in_fog_too_and_leaves_a_unit_that_holds() {
    for fog in [false, true] {
        let units = r#"(name: "A", at: (0, 0)), (name: "B", at: (0, 1)), (name: "C", at: (0, 2)), (name: "Guard", at: (10, 1), hold: true)"#;
        let mut game = strait(
            units,
            &format!(
                r#"rules: (fog: {fog}), computer: ["Player"], flags: [(11, 0), (11, 2), (9, 1)]"#
            ),
        );
        while !game.is_over() && game.turns_played() < 25 {
            turns(&mut game, 1);
        }
        assert!(game.is_over() && at(&game, "Guard") == (10, 1), "{}", game.to_ron());
    }
}

#[test]
fn the_line_of_a_passenger_follows_its_truck_aboard_a_ferry_and_off_it() {
    let truck =
        r#"(name: "Truck", at: (2, 1), capacity: 1), (name: "A", at: (2, 1), aboard: "Truck")"#;
    let mut game = strait(truck, "");
    let [truck, rider] = ["Truck", "A"].map(|name| ron::to_string(&id(&game, name)).unwrap());
    let ride = format!(
        "(carrier: {truck}, passengers: [{rider}], shore: (2, 1), berth: (2, 1), landing: (2, 0), to: (11, 0))"
    );
    game.apply(Command::Cross(ron::from_str(&ride).unwrap())).unwrap();
    let by_ferry = format!(
        "(carrier: {}, passengers: [{truck}], shore: (2, 1), berth: (3, 1), landing: (8, 1), to: (10, 1))",
        ron::to_string(&id(&game, "Ferry")).unwrap()
    );
    game.apply(Command::Cross(ron::from_str(&by_ferry).unwrap())).unwrap();
    let line = game.route(id(&game, "A")).unwrap();
    let columns: Vec<_> = line.steps().iter().map(|step| step.at.x).collect();
    assert_eq!(columns, [3, 4, 5, 6, 7, 8, 9, 10, 10, 11]);
}
