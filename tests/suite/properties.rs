//! What must hold on any map, under any rules.

use std::collections::BTreeSet;

use marchland::{Command, Event, Game, Outcome, UnitId, Unreachable};

use crate::{
    model::{At, Model},
    random::{self, any_tile, any_unit, exact, seeds},
};

/// The same game with no search kept, as after any edit.
fn unswept(game: &Game) -> Game {
    let (mut game, name) = (game.clone(), game.map().terrain().tile_types()[0].name().into());
    game.apply(Command::SetTiles(Vec::new(), name)).unwrap();
    game
}

/// Checks the route to every tile, and the reach, against the model.
pub fn agrees_with_model(game: &Game, id: UnitId, seed: u64) {
    let (model, start) = random::model(game, id);
    let among_units = model.arrivals(start);
    let alone = model.alone().arrivals(start);
    let but_for_extra_costs = model.alone().without_extra_costs().arrivals(start);
    let mut in_one_turn = BTreeSet::new();
    for tile in game.map().grid().tiles() {
        let to: At = tile.into();
        let boarding = random::boards_at(game, id, to).then(|| {
            let model = Model { carrier: Some(to), ..model.clone() };
            let all = [model.clone(), model.alone(), model.alone().without_extra_costs()];
            (model, all.map(|it| it.arrivals(start)))
        });
        let (model, [among_units, alone, but_for_extra_costs]) = match &boarding {
            Some((model, all)) => (model, all.each_ref()),
            None => (&model, [&among_units, &alone, &but_for_extra_costs]),
        };
        let (outcome, arrival) = match (among_units.get(&to), alone.contains_key(&to)) {
            (Some(&arrival), _) => (Outcome::Reached, Some(arrival)),
            (None, true) => (Outcome::Blocked, None),
            _ if but_for_extra_costs.contains_key(&to) => (Outcome::Blocked, None),
            _ if random::waits_for_carrier(game, id, to) => (Outcome::Blocked, None),
            _ if game.rules().unreachable == Unreachable::Cancel => (Outcome::NoRoute, None),
            _ => {
                let nearest = model.nearest(to, alone);
                let arrivals = nearest.iter().filter_map(|at| among_units.get(at).copied());
                let soonest = arrivals.min_by_key(|&(turns, left)| (turns, u64::MAX - left));
                (if soonest.is_some() { Outcome::Nearest } else { Outcome::Blocked }, soonest)
            }
        };
        in_one_turn.extend(among_units.get(&to).filter(|arrival| arrival.0 == 1).map(|_| to));
        let route = game.preview(id, tile).unwrap();
        let found = (route.outcome(), route.turns().zip(route.points_left().map(exact)));
        assert_eq!(found, (outcome, arrival), "seed {seed}, {id:?} to {tile} in {}", game.to_ron());

        assert_eq!(
            route,
            unswept(game).preview(id, tile).unwrap(),
            "seed {seed}, {id:?} to {tile} in {}",
            game.to_ron()
        );

        let mut from = start.0;
        let prices = route.steps().iter().map(|step| {
            model.price(std::mem::replace(&mut from, step.at.into()), step.at.into()).unwrap()
        });
        let cost = prices.sum::<u64>();
        assert!(cost >= crate::model::TURN || cost == route.cost().map_or(0, exact), "seed {seed}");
        let last = route.steps().last().and_then(|step| step.points_left);
        assert!(last.is_none() || last == route.points_left(), "seed {seed}");
    }
    let reach: BTreeSet<At> = game.reach(id).into_iter().map(Into::into).collect();
    assert_eq!(reach, in_one_turn, "seed {seed}");
}

#[test]
fn routes_and_reach_match_the_model_with_and_without_tables_and_after_edits() {
    for (seed, mut rng) in seeds(500) {
        let mut game = random::game(&mut rng, 9);
        let id = any_unit(&game, &mut rng);
        agrees_with_model(&game, id, seed);
        game.prepare();
        // A turn on the march may leave it with carried points.
        game.apply(Command::Go(id, any_tile(&game, &mut rng).into())).unwrap();
        game.apply(Command::NextTurn).unwrap();
        agrees_with_model(&game, id, seed);
        game.apply(Command::Stop(id)).unwrap();
        if game.carried(id).is_none() {
            (0..3).for_each(|_| random::edit(&mut game, &mut rng));
            agrees_with_model(&game, id, seed);
        }
    }
}

#[test]
fn the_tables_never_change_which_route_is_taken() {
    for (seed, rng) in seeds(250) {
        let [mut plain, mut prepared] =
            [rng.clone(), rng].map(|mut rng| random::game(&mut rng, 40));
        prepared.prepare();
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..4 {
            let id = any_unit(&plain, &mut rng);
            for _ in 0..10 {
                let to = any_tile(&plain, &mut rng).into();
                let route = unswept(&prepared).preview(id, to);
                assert_eq!(unswept(&plain).preview(id, to), route, "seed {seed}");
                assert_eq!(plain.preview(id, to), route, "seed {seed}");
            }
            for game in [&mut plain, &mut prepared] {
                random::edit(game, &mut rng.clone());
            }
        }
    }
}

#[test]
fn long_prepared_routes_match_the_model() {
    for (seed, mut rng) in seeds(25) {
        let game = random::game(&mut rng, 24);
        game.prepare();
        agrees_with_model(&game, any_unit(&game, &mut rng), seed);
    }
}

#[test]
fn the_preview_comes_true() {
    for (seed, mut rng) in seeds(3000) {
        let mut game = random::game(&mut rng, 10);
        let id = any_unit(&game, &mut rng);
        let to = any_tile(&game, &mut rng).into();
        let preview = game.preview(id, to).unwrap();
        game.apply(Command::Go(id, to)).unwrap();
        assert!(preview.turns().is_none() || game.route(id).unwrap().steps() == preview.steps());
        if rng.bool() {
            game.apply(Command::GoOn(id, any_tile(&game, &mut rng).into())).unwrap();
        }
        let Some(route) = game.route(id) else { continue };
        let Some(turns) = route.turns() else { continue };
        for turn in 1..=turns {
            assert!(game.destination(id).is_some(), "seed {seed}: early");
            let entered =
                game.apply(Command::NextTurn).unwrap().into_iter().filter_map(
                    |event| match event {
                        Event::Stepped { to, .. } => Some(to),
                        Event::Delayed { .. } | Event::Blocked { .. } | Event::Dropped { .. } => {
                            panic!("seed {seed}")
                        }
                        _ => None,
                    },
                );
            let promised = route.steps().iter().filter(|step| step.turn == Some(turn));
            assert!(entered.eq(promised.map(|step| step.at)), "seed {seed}, turn {turn}");
        }
        assert_eq!(game.unit(id).unwrap().at(), route.destination(), "seed {seed}");
        assert!(turns == 0 || game.destination(id).is_none(), "seed {seed}");
    }
}

fn any_command(game: &Game, rng: &mut fastrand::Rng) -> Command {
    let id = any_unit(game, rng);
    let to = any_tile(game, rng).into();
    match rng.u8(..12) {
        0..6 => Command::Go(id, to),
        6 => Command::GoOn(id, to),
        7 => Command::Stop(id),
        _ => Command::NextTurn,
    }
}

#[test]
fn no_unit_ever_stands_or_steps_where_it_may_not() {
    for (seed, mut rng) in seeds(600) {
        let mut game = random::game(&mut rng, 7);
        for _ in 0..60 {
            if rng.u8(..15) == 0 {
                random::edit(&mut game, &mut rng);
            }
            let before = game.clone();
            let command = any_command(&game, &mut rng);
            let events = game.apply(command).unwrap();
            for (id, unit) in game.units() {
                let ground = game.map().tile_type(unit.at()).unwrap().name();
                assert!(
                    game.map().terrain().cost(unit.movement(), ground).unwrap().is_some(),
                    "seed {seed}"
                );
                assert!(random::has_room_for_all(&game), "seed {seed}");

                let mut at = before.unit(id).unwrap().at();
                let mut total = 0;
                let mut model = None;
                for event in &events {
                    if let &Event::Stepped { unit, from, to, spent, .. } = event
                        && unit == id
                    {
                        let model = model.get_or_insert_with(|| random::model(&before, id).0);
                        assert!(
                            from == at && model.price(from.into(), to.into()).is_some(),
                            "seed {seed}"
                        );
                        (at, total) = (to, total + exact(spent));
                    }
                }
                assert!(at == unit.at() && total <= exact(unit.speed()), "seed {seed}");
            }
        }
    }
}

#[test]
fn undoing_and_doing_the_same_again_gives_the_same_result() {
    for (seed, mut rng) in seeds(300) {
        let mut game = random::game(&mut rng, 8);
        game.keep_history();
        let view = |game: &Game| {
            let units =
                game.units().map(|(id, unit)| (unit.clone(), game.route(id), game.carried(id)));
            (game.turns_played(), units.collect::<Vec<_>>())
        };
        for _ in 0..20 {
            let before = view(&game);
            let command = any_command(&game, &mut rng);
            if matches!(command, Command::Stop(id) if game.destination(id).is_none()) {
                continue;
            }
            let events = game.apply(command.clone()).unwrap();
            if matches!(events[..], [Event::Ordered { outcome: Outcome::NoRoute, .. }]) {
                assert_eq!(view(&game), before, "seed {seed}");
                continue;
            }
            let after = view(&game);
            for again in [Command::Redo, command] {
                game.apply(Command::Undo).unwrap();
                assert_eq!(view(&game), before, "seed {seed}");
                let replayed = game.apply(again).unwrap();
                assert!(replayed == events || replayed == [Event::Restored], "seed {seed}");
                assert_eq!(view(&game), after, "seed {seed}");
            }
        }
    }
}

#[test]
fn friends_with_routes_to_different_tiles_on_open_ground_all_arrive() {
    for (seed, mut rng) in seeds(300) {
        let rows = vec![format!("\"{}\"", ".".repeat(8)); rng.usize(2..8)].join(",");
        let grid = random::pick(&mut rng, &["Square4", "Square8", "Hex(OddRows)"]);
        let shortfall = random::rules(&mut rng).shortfall;
        let mut game = crate::support::game(&format!(
            "grid: {grid}, rules: (shortfall: {shortfall:?}), map: [{rows}], units: []"
        ));
        let mut goals = BTreeSet::new();
        for _ in 0..6 {
            let unit =
                marchland::Unit::new("Friend", any_tile(&game, &mut rng)).with_speed(rng.u32(2..5));
            if let (Ok(id), to) = (game.add_unit(unit), any_tile(&game, &mut rng)) {
                goals.insert(to).then(|| game.apply(Command::Go(id, to.into())).unwrap());
            }
        }
        crate::support::turns(&mut game, 15);
        let is_open =
            |(id, _): (UnitId, _)| game.route(id).is_some_and(|route| route.turns().is_some());
        assert!(!game.units().any(is_open), "seed {seed}: {game:?}");
    }
}

#[test]
fn a_gap_or_a_road_that_is_made_after_preparing_is_used() {
    let rows = [".".repeat(30), ".".repeat(30), "^".repeat(29) + ".", ".".repeat(30)]
        .map(|row| format!("{row:?}"));
    for (shortfall, speed) in [("Enter", 2), ("Carry", 1), ("Wait", 3)] {
        for (gap, name) in (0..29).flat_map(|x| [(x, "Grassland"), (x, "Road")]) {
            let mut game = crate::support::game(&format!(
                r#"rules: (shortfall: {shortfall}), map: [{}], units: [(name: "A", at: (20, 0), speed: {speed})]"#,
                rows.join(",")
            ));
            game.prepare();
            let road = vec![(gap, 2).into(), (gap, 1).into(), (gap + 1, 1).into()];
            game.apply(Command::SetTiles(road, name.into())).unwrap();
            agrees_with_model(&game, crate::support::id(&game, "A"), gap as u64);
        }
    }
}
