//! The properties again, with links, one-way edges, extra costs, allies, stuns and part turns.

use std::collections::BTreeSet;

use fastrand::Rng;
use marchland::{Command, Event, Game, Outcome, Target, Tile, UnitId, Unreachable};

use crate::{
    model::At,
    properties::agrees_with_model,
    random::{self, any_tile, any_unit, exact, rich_command, rich_game, seeds},
    squads::{lines_come_true, team},
};

fn ids(game: &Game) -> Vec<UnitId> {
    game.units().map(|(id, _)| id).collect()
}

fn stop(game: &mut Game, units: Vec<UnitId>) {
    units.into_iter().for_each(|id| drop(game.apply(Command::Stop(id)).unwrap()));
}

/// A game some way into play, in which nobody has an order.
pub fn at_rest(rng: &mut Rng, longest: u32) -> Game {
    let mut game = rich_game(rng, longest);
    if rng.bool() {
        game.prepare();
    }
    (0..rng.u8(..25)).for_each(|_| drop(game.apply(rich_command(&game, rng))));
    let units = ids(&game);
    stop(&mut game, units);
    game
}

#[test]
fn routes_and_reach_match_the_model() {
    for (seed, mut rng) in seeds(500) {
        let game = at_rest(&mut rng, if seed % 20 == 0 { 22 } else { 9 });
        let id = any_unit(&game, &mut rng);
        agrees_with_model(&game, id, seed);
        game.prepare();
        agrees_with_model(&game, id, seed);
    }
}

#[test]
fn the_tables_never_change_which_route_is_taken() {
    for (seed, rng) in seeds(150) {
        let [plain, prepared] = [rng.clone(), rng].map(|mut rng| rich_game(&mut rng, 30));
        prepared.prepare();
        let mut rng = Rng::with_seed(seed);
        for _ in 0..30 {
            let id = any_unit(&plain, &mut rng);
            let to = any_tile(&plain, &mut rng).into();
            assert_eq!(plain.preview(id, to), prepared.preview(id, to), "seed {seed}");
        }
    }
}

#[test]
fn the_questions_of_an_ai_and_routes_up_to_a_target_match_the_model() {
    for (seed, mut rng) in seeds(600) {
        let game = at_rest(&mut rng, 9);
        let id = any_unit(&game, &mut rng);
        let grid = *game.map().grid();
        let (model, start) = random::model(&game, id);
        let all = model.arrivals(start);
        let turns = rng.u64(..5);
        let radius = random::pick(&mut rng, &[0, 1, 2, 5]);
        let found = game
            .arrivals(id, turns)
            .into_iter()
            .map(|(tile, (turns, left))| (tile.into(), (turns, exact(left))));
        assert!(found.eq(all.clone().into_iter().filter(|it| it.1.0 <= turns)), "seed {seed}");

        let soonest = |target: Tile| {
            let mut ball = BTreeSet::from([At::from(target)]);
            (0..radius).for_each(|_| {
                ball.extend(ball.clone().into_iter().flat_map(|at| model.neighbours(at)))
            });
            assert!(grid.tiles_within(target, radius).into_iter().map(At::from).eq(ball.clone()));
            ball.iter()
                .filter_map(|at| all.get(at))
                .map(|&(turns, left)| (turns, u64::MAX - left))
                .min()
        };
        let targets = [(); 3].map(|()| Tile::from(any_tile(&game, &mut rng)));
        let best = (0..3).filter_map(|index| Some((soonest(targets[index])?, index))).min();
        assert_eq!(
            game.nearest(id, &targets, radius),
            best.map(|(time, index)| (index, time.0)),
            "seed {seed}"
        );

        let route = game.preview_near(id, Target::Tile(targets[0]), radius).unwrap();
        let arrival = route.turns().zip(route.points_left().map(|left| u64::MAX - exact(left)));
        assert_eq!(
            arrival.filter(|_| route.outcome() == Outcome::Reached),
            soonest(targets[0]),
            "seed {seed}"
        );
        assert!(
            route.outcome() != Outcome::Nearest
                || game.rules().unreachable == Unreachable::Approach
        );

        let mut reach = BTreeSet::new();
        for id in team(&game, "Player") {
            let (mut model, start) = random::model(&game, id);
            let friends: Vec<At> = team(&game, "Player")
                .iter()
                .map(|&id| game.unit(id).unwrap().at().into())
                .collect();
            model.left = if model.stunned > 0 { 0 } else { model.speed };
            model.friends.retain(|at| !friends.contains(at));
            reach.extend(
                model
                    .arrivals(start)
                    .into_iter()
                    .filter(|it| it.1.0 <= 1)
                    .map(|it| Tile::from(it.0)),
            );
        }
        assert_eq!(game.team_reach("Player").unwrap_or_default(), reach, "seed {seed}");
    }
}

#[test]
fn whatever_has_been_done_the_lines_on_the_board_come_true() {
    for (seed, mut rng) in seeds(700) {
        let mut game = rich_game(&mut rng, 8);
        for _ in 0..rng.u8(..50) {
            let command = rich_command(&game, &mut rng);
            // A line to a friend holds only while the friend stays.
            if !matches!(command, Command::GoNear(_, Target::Unit(other), _) if game.unit(other).unwrap().team() == "Player")
            {
                game.apply(command).ok();
            }
        }
        let squad = team(&game, "Player");
        let mut others = ids(&game);
        others.retain(|id| !squad.contains(id));
        stop(&mut game, others);
        lines_come_true(&game, &squad, seed);
    }
}

#[test]
fn moving_units_one_by_one_or_the_team_alone_ends_as_next_turn_would() {
    for (seed, mut rng) in seeds(600) {
        let mut whole = at_rest(&mut rng, 8);
        let squad = team(&whole, "Player");
        squad
            .iter()
            .for_each(|&id| drop(whole.apply(Command::Go(id, any_tile(&whole, &mut rng).into()))));
        squad.iter().for_each(|&id| {
            if whole.route(id).is_some_and(|route| route.turns().is_none()) {
                whole.apply(Command::Stop(id)).unwrap();
            }
        });
        if squad.is_empty()
            || squad.iter().any(|&id| whole.route(id).is_some_and(|it| it.turns().is_none()))
        {
            continue;
        }
        let mut piecemeal = whole.clone();
        for _ in 0..6 {
            whole.apply(Command::NextTurn).unwrap();
            (0..3).for_each(|_| {
                drop(piecemeal.apply(Command::MoveNow(random::pick(&mut rng, &squad))).unwrap())
            });
            piecemeal.apply(Command::TeamTurn("Rival".into())).ok();
            piecemeal.apply(Command::TeamTurn("Player".into())).unwrap();
            let state =
                |game: &Game, id| (game.unit(id).cloned(), game.carried(id), game.route(id));
            assert!(
                squad.iter().all(|&id| state(&whole, id) == state(&piecemeal, id)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn no_unit_overspends_or_shares_a_tile_and_a_saved_game_plays_on_alike() {
    for (seed, mut rng) in seeds(300) {
        let mut game = rich_game(&mut rng, 7);
        let mut resumed = game.clone();
        for _ in 0..50 {
            if rng.u8(..6) == 0 {
                resumed = Game::from_ron(&resumed.to_ron())
                    .unwrap_or_else(|e| panic!("seed {seed}: {e}"));
            }
            let before = game.clone();
            let command = rich_command(&game, &mut rng);
            let events = game.apply(command.clone()).unwrap_or_default();
            resumed.apply(command.clone()).ok();
            assert_eq!(resumed.to_ron(), game.to_ron(), "seed {seed}");
            for (id, _) in game.units() {
                assert!(random::has_room_for_all(&game), "seed {seed}");
                let mut total = 0;
                for event in &events {
                    match *event {
                        Event::Stepped { unit, from, to, spent, .. } if unit == id => {
                            assert!(
                                random::model(&before, id)
                                    .0
                                    .price(from.into(), to.into())
                                    .is_some(),
                                "seed {seed}"
                            );
                            total += exact(spent);
                        }
                        Event::Paid { unit, spent, .. } if unit == id => total += exact(spent),
                        _ => {}
                    }
                }
                assert!(total <= exact(before.points_left(id)), "seed {seed}");
                if let Command::MoveNow(_) = command {
                    assert_eq!(
                        exact(game.points_left(id)),
                        exact(before.points_left(id)) - total,
                        "seed {seed}"
                    );
                }
            }
        }
    }
}
