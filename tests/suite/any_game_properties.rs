//! Given paths, meetings, hidden units and cargo in seeded games, against the model.

use std::collections::BTreeSet;

use fastrand::Rng;
use marchland::{Command, Event, Game, MeetingRule, StepPrice, Tile, Unit, UnitId};

use crate::{
    fog_properties::{answers, near_sighted, own_command, replay, with_fog},
    model::{At, TURN},
    properties::agrees_with_model,
    random::{self, any_tile, any_unit, exact, pick, rich_command, rich_game, seeds},
    rich_games::at_rest,
    squads::{lines_come_true, team},
};

fn ids(game: &Game) -> Vec<UnitId> {
    game.units().map(|(id, _)| id).collect()
}

pub fn any_meetings(rng: &mut Rng) -> Command {
    let mut rules = Vec::new();
    for _ in 0..rng.u8(1..4) {
        let mut rule = MeetingRule::default();
        for name in [MeetingRule::mover, MeetingRule::meets] {
            if rng.bool() {
                rule = name(rule, pick(rng, &["Player", "Rival", "Ally", "civilian"]));
            }
        }
        rule = match rng.u8(..5) {
            0 => rule.pass(false),
            1 => rule.pass(true),
            2 => rule.stop(true),
            3 => rule.stop(false),
            _ => rule,
        };
        rules.push(if rng.bool() { rule.zone(rng.bool()) } else { rule });
    }
    Command::SetMeetings(rules)
}

/// A walk of legal steps, which may cross itself and other units.
pub fn any_path(game: &Game, id: UnitId, rng: &mut Rng) -> Vec<Tile> {
    let mut at = game.unit(id).unwrap().at();
    let step = |_| {
        let steps = game.steps(id, at);
        at = steps.get(rng.usize(..steps.len().max(1)))?.0;
        Some(at)
    };
    (0..9).map_while(step).collect()
}

/// Adds carriers, most on ground that walkers cannot enter, and some cargo.
pub fn add_carriers(game: &mut Game, rng: &mut Rng) {
    let mut tiles: Vec<_> = game.map().grid().tiles().collect();
    rng.shuffle(&mut tiles);
    tiles.sort_by_key(|&tile| game.map().tile_type(tile).unwrap().name() != "shut");
    for number in 0..3 {
        let at = if number == 0 {
            any_tile(game, rng).into()
        } else {
            pick(rng, &tiles[..tiles.len().min(5)])
        };
        let team = pick(rng, &["Player", "Player", "Rival"]);
        let boat = Unit::new(&format!("Boat {number}"), at).with_movement("odd").with_team(team);
        let carries = pick(rng, &[&[][..], &["walk"]]);
        if game.add_unit(boat.with_capacity(rng.u32(1..3), carries)).is_ok() && rng.bool() {
            game.add_unit(Unit::new(&format!("Cargo {number}"), at).with_team(team)).ok();
        }
    }
}

fn any_command(game: &Game, rng: &mut Rng) -> Command {
    let id = any_unit(game, rng);
    let boats: Vec<_> = game.units().filter(|it| it.1.capacity() > 0).map(|it| it.1.at()).collect();
    match rng.u8(..16) {
        0 | 1 => Command::Follow(id, any_path(game, id, rng)),
        2 => any_meetings(rng),
        3 => Command::Refund(id, 1.into()),
        4 => Command::Batch(vec![rich_command(game, rng), Command::MoveNow(id)]),
        5..8 if !boats.is_empty() => Command::Go(id, pick(rng, &boats)),
        8 if !boats.is_empty() => Command::GoTogether(team(game, "Player"), pick(rng, &boats)),
        9 => Command::NextTurn,
        _ => rich_command(game, rng),
    }
}

#[test]
fn routes_match_the_model_under_any_meetings_and_with_carriers() {
    let mut boardings = 0;
    for (seed, mut rng) in seeds(300) {
        let mut game = rich_game(&mut rng, 7);
        add_carriers(&mut game, &mut rng);
        game.apply(any_meetings(&mut rng)).ok();
        (0..rng.u8(..20)).for_each(|_| drop(game.apply(any_command(&game, &mut rng))));
        game.apply(Command::Batch(ids(&game).into_iter().map(Command::Stop).collect())).unwrap();
        if rng.bool() {
            game.prepare();
        }
        let id = any_unit(&game, &mut rng);
        for other in ids(&game) {
            let found = game.meeting(id, other).unwrap();
            let found = random::Meeting { pass: found.pass, stop: found.stop, zone: found.zone };
            assert_eq!(found, random::meeting(&game, id, other), "seed {seed}");
        }
        let cargo = ids(&game).into_iter().filter(|&it| game.carrier(it).is_some()).take(1);
        cargo.chain([id]).for_each(|id| agrees_with_model(&game, id, seed));
        boardings +=
            game.units().filter(|it| random::boards_at(&game, id, it.1.at().into())).count();
    }
    assert!(boardings > 100);
}

#[test]
fn the_steps_from_a_tile_are_those_of_the_model() {
    for (seed, mut rng) in seeds(200) {
        let game = rich_game(&mut rng, 7);
        let id = any_unit(&game, &mut rng);
        let (model, _) = random::model(&game, id);
        let is_affordable = |price| {
            game.rules().shortfall != marchland::Shortfall::Wait
                || price <= model.speed
                || price >= TURN
        };
        for &from in model.costs.keys() {
            let priced = game
                .map()
                .grid()
                .tiles()
                .filter_map(|to| Some((At::from(to), model.price(from, to.into())?)));
            let due: BTreeSet<_> = priced
                .filter(|it| is_affordable(it.1))
                .map(|(to, price)| (to, price.min(TURN)))
                .collect();
            let price =
                |price| if let StepPrice::Points(points) = price { exact(points) } else { TURN };
            let found =
                game.steps(id, from.into()).into_iter().map(|(to, it)| (to.into(), price(it)));
            assert_eq!(found.collect::<BTreeSet<_>>(), due, "seed {seed}");
        }
    }
}

#[test]
fn the_fastest_route_given_as_a_path_takes_as_long_and_comes_true() {
    for (seed, mut rng) in seeds(600) {
        let mut game = at_rest(&mut rng, 9);
        let id = any_unit(&game, &mut rng);
        let fastest = game.preview(id, any_tile(&game, &mut rng).into()).unwrap();
        if fastest.turns().is_none_or(|turns| turns == 0) {
            continue;
        }
        let follow = Command::Follow(id, fastest.steps().iter().map(|step| step.at).collect());
        let (_, preview) = game.preview_order(&follow).unwrap().remove(0);
        assert_eq!(preview.steps(), fastest.steps(), "seed {seed}");
        game.apply(follow).unwrap();
        lines_come_true(&game, &[id], seed);
    }
}

#[test]
fn in_a_crowd_and_in_fog_a_unit_keeps_to_its_path_until_it_arrives_or_says_why_not() {
    let mut endings = [0; 2];
    for (seed, mut rng) in seeds(500) {
        let mut game = near_sighted(&mut rng, 7);
        with_fog(&mut game, rng.u8(..3) == 0);
        let id = any_unit(&game, &mut rng);
        let path = any_path(&game, id, &mut rng);
        if path.is_empty() {
            continue;
        }
        let others: Vec<_> = ids(&game).into_iter().filter(|&it| it != id).collect();
        let mut events = game.apply(Command::Follow(id, path.clone())).unwrap();
        for _ in 0..80 {
            if !others.is_empty() && game.turns_played() < 4 {
                let order = Command::Go(pick(&mut rng, &others), any_tile(&game, &mut rng).into());
                events.extend(game.apply(order).unwrap());
            }
            if game.destination(id).is_some() {
                events.extend(game.apply(Command::NextTurn).unwrap());
            }
        }
        let mut walked = Vec::new();
        let mut has_arrived = None;
        for event in events {
            match event {
                Event::Stepped { unit, to, .. } if unit == id => walked.push(to),
                Event::Arrived { unit, .. } if unit == id => has_arrived = Some(true),
                Event::Dropped { unit, .. } if unit == id => has_arrived = Some(false),
                _ => {}
            }
        }
        assert!(path.starts_with(&walked), "seed {seed}");
        assert_eq!(has_arrived, Some(walked == path), "seed {seed}");
        endings[usize::from(walked == path)] += 1;
    }
    assert!(endings.iter().all(|&count| count > 50), "{endings:?}");
}

#[test]
fn hidden_units_are_seen_from_just_so_near_and_every_step_past_them_is_legal() {
    for (seed, mut rng) in seeds(200) {
        let mut game = near_sighted(&mut rng, 9);
        for (id, unit) in game.clone().units() {
            let unit = unit
                .clone()
                .with_sight(3)
                .with_seen_within(pick(&mut rng, &[None, Some(1), Some(2)]));
            game.replace_unit(id, unit).unwrap();
        }
        game.apply(any_meetings(&mut rng)).ok();
        with_fog(&mut game, true);
        for _ in 0..20 {
            let mut truth = game.clone();
            with_fog(&mut truth, false);
            let command = if rng.bool() {
                own_command(&game, &mut rng)
            } else {
                rich_command(&game, &mut rng)
            };
            replay(&truth, &game.apply(command).unwrap_or_default(), seed);

            let own = team(&game, "Player")[0];
            let view = game.view("Player").unwrap();
            let eyes: Vec<_> =
                game.units().filter(|it| game.are_allied(it.0, own)).map(|it| it.1.at()).collect();
            for (id, unit) in game.units().filter(|it| !game.are_allied(it.0, own)) {
                let at = unit.at();
                let is_linked = |eye| {
                    game.map().links().any(|it| [(eye, at), (at, eye)].contains(&(it.0, it.1)))
                };
                let steps = |&eye: &Tile| {
                    if is_linked(eye) { 1 } else { game.map().grid().distance(eye, at) }
                };
                let nearest = eyes.iter().map(steps).min().unwrap();
                let is_seen = view.unit(id).is_some();
                assert!(!is_seen || nearest <= unit.seen_within().unwrap_or(3), "seed {seed}");
                assert!(is_seen || nearest > 1, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_hidden_rival_and_a_rival_s_cargo_change_nothing_that_a_team_is_told() {
    let mut hidden_in_sight = 0;
    for (seed, mut rng) in seeds(200) {
        let mut plain = near_sighted(&mut rng, 9);
        add_carriers(&mut plain, &mut rng);
        for id in team(&plain, "Player") {
            plain.replace_unit(id, plain.unit(id).unwrap().clone().with_sight(4)).unwrap();
        }
        plain.add_team("Lurkers").unwrap();
        let own = team(&plain, "Player")[0];
        let mut other = plain.clone();
        let lurker = Unit::new("Lurker", any_tile(&plain, &mut rng)).with_team("Lurkers");
        let lurker = other.add_unit(lurker.with_seen_within(1)).ok();
        for (id, boat) in plain.units().filter(|it| !plain.are_allied(it.0, own)) {
            if plain.cargo(id).count() < boat.capacity() as usize && plain.carrier(id).is_none() {
                let movement = boat.carries().first().map_or("walk", String::as_str);
                other
                    .add_unit(
                        Unit::new("Stowaway", boat.at())
                            .with_team(boat.team())
                            .with_movement(movement),
                    )
                    .unwrap();
            }
        }
        [&mut plain, &mut other].into_iter().for_each(|game| with_fog(game, true));
        for _ in 0..8 {
            let view = other.view("Player").unwrap();
            if lurker.is_some_and(|id| {
                view.unit(id).is_some()
                    || view.remembered_units("Player").unwrap().iter().any(|it| it.0 == id)
            }) {
                break;
            }
            let at = lurker.map(|id| other.unit(id).unwrap().at());
            hidden_in_sight += usize::from(at.is_some_and(|at| other.is_in_sight("Player", at)));
            let ask = |game: &Game| answers(game, &game.view("Player").unwrap(), &mut rng.clone());
            assert_eq!(ask(&plain), ask(&other), "seed {seed}");
            let command = own_command(&plain, &mut rng);
            let events = other.apply(command.clone()).unwrap_or_default();
            plain.apply(command).ok();
            if events
                .iter()
                .any(|it| matches!(*it, Event::Sighted { unit, .. } if Some(unit) == lurker))
            {
                break;
            }
        }
    }
    assert!(hidden_in_sight > 50, "{hidden_in_sight}");
}
