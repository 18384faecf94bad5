//! Whole squads, to the last turn: their lines come true, and their orders come to an end.

use std::collections::BTreeMap;

use fastrand::Rng;
use marchland::{
    Cause, Command, Event, Game, Grid, Layout, Map, OtherUnits, Outcome, Route, Rules, Terrain,
    Tile, Unit, UnitId, Wrap,
};

use crate::{
    random::{self, any_tile, pick, seeds},
    support::turns,
};

pub fn team(game: &Game, name: &str) -> Vec<UnitId> {
    game.units().filter(|(_, unit)| unit.team() == name).map(|(id, _)| id).collect()
}

fn promises(game: &Game, units: &[UnitId]) -> BTreeMap<UnitId, Route> {
    let routes = units.iter().filter_map(|&id| Some((id, game.route(id)?)));
    routes.filter(|(_, route)| route.turns().is_some()).collect()
}

/// Plays a turn, and checks that its steps are legal in the order in which they are reported.
fn legal_turn(game: &mut Game, seed: u64) -> Vec<Event> {
    let mut places: BTreeMap<_, _> = game.units().map(|(id, unit)| (id, unit.at())).collect();
    let mut goals: BTreeMap<_, _> =
        game.units().map(|(id, _)| (id, game.destination(id))).collect();
    let rule = game.rules().other_units;
    let events = turns(game, 1);
    for event in &events {
        match *event {
            Event::Stepped { unit, to, .. } => {
                let is_friend = |other| game.are_allied(unit, other);
                for (&other, _) in places.iter().filter(|&(&id, &at)| id != unit && at == to) {
                    let layer = |id| game.unit(id).unwrap().layer();
                    let may_pass = match rule {
                        OtherUnits::Block => is_friend(other) && layer(unit) != layer(other),
                        OtherUnits::PassFriends | OtherUnits::StackFriends => is_friend(other),
                        _ => true,
                    };
                    assert!(may_pass, "seed {seed}: walked through a unit");
                }
                places.insert(unit, to);
            }
            Event::Ordered { unit, destination, .. } => _ = goals.insert(unit, Some(destination)),
            Event::Arrived { unit, at, .. } if goals[&unit].is_some_and(|goal| goal != at) => {
                let goal = goals[&unit].unwrap();
                let me = game.unit(unit).unwrap();
                let shares_layer = |id: &&UnitId| game.unit(**id).unwrap().layer() == me.layer();
                let holder = *game.units_at(goal).iter().find(shares_layer).unwrap();
                assert_eq!(
                    (game.unit(holder).unwrap().team(), game.destination(holder)),
                    (me.team(), None)
                );
                assert!(
                    random::model(game, unit).0.price(at.into(), goal.into()).is_some(),
                    "seed {seed}"
                );
            }
            _ => {}
        }
    }
    assert!(random::has_room_for_all(game), "seed {seed}: two on a tile");
    events
}

/// Checks every solid line of these units, turn by turn to its end. The rivals must have no orders.
///
/// One turn later they have all stood still, so no line may be a guess any more.
pub fn lines_come_true(game: &Game, units: &[UnitId], seed: u64) {
    let is_solid = |line: &Route| line.known_steps() == line.steps().len();
    let mut lines = promises(game, units);
    if !lines.values().all(is_solid) {
        let mut later = game.clone();
        legal_turn(&mut later, seed);
        assert!(promises(&later, units).values().all(is_solid), "seed {seed}");
        lines_come_true(&later, units, seed);
        lines.retain(|_, line| is_solid(line));
    }
    let mut game = game.clone();
    for turn in 1..=lines.values().filter_map(Route::turns).max().unwrap_or(0) {
        let events = legal_turn(&mut game, seed);
        for (&id, line) in &lines {
            let entered = events.iter().filter_map(|event| match *event {
                Event::Stepped { unit, to, .. } if unit == id => Some(to),
                _ => None,
            });
            let promised = line.steps().iter().filter(|step| step.turn == Some(turn));
            assert!(entered.eq(promised.map(|step| step.at)), "seed {seed}, turn {turn}, {id:?}");
            let at = game.unit(id).unwrap().at();
            assert!(
                line.turn_ends().all(|end| end.turn != Some(turn) || end.at == at),
                "seed {seed}"
            );
            assert_eq!(game.destination(id).is_some(), Some(turn) < line.turns(), "seed {seed}");
            assert!(Some(turn) < line.turns() || at == line.destination(), "seed {seed}");
        }
    }
}

/// Gives an order, and checks it against its preview.
fn order_as_previewed(game: &mut Game, units: Vec<UnitId>, to: Tile, seed: u64) {
    let friends: Vec<_> =
        team(game, "Player").into_iter().filter(|id| !units.contains(id)).collect();
    let before = promises(game, &friends);
    let previews = game.preview_together(&units, to).unwrap();
    game.apply(Command::GoTogether(units, to)).unwrap();
    for (id, preview) in &previews {
        let Some(route) = game.route(*id) else {
            assert_eq!(preview.outcome(), Outcome::NoRoute, "seed {seed}");
            continue;
        };
        assert_eq!(
            (route.steps(), route.waits()),
            (preview.steps(), preview.waits()),
            "seed {seed}"
        );
        assert_eq!(route.turns().is_none(), route.blocked_by().is_some(), "seed {seed}");
    }
    let later = before.iter().filter_map(|(&id, was)| {
        let was = was.turns()?;
        let is = game.route(id).and_then(|route| route.turns());
        is.is_none_or(|is| is > was).then(|| (id, is.map(|is| is - was)))
    });
    let told = previews[0].1.delays().iter().map(|delay| (delay.unit, delay.turns));
    assert_eq!(later.collect::<Vec<_>>(), told.collect::<Vec<_>>(), "seed {seed}");
}

#[test]
fn the_preview_is_what_is_ordered_and_every_line_of_a_squad_comes_true() {
    for (seed, mut rng) in seeds(400) {
        let mut game = random::game(&mut rng, 8);
        let squad = team(&game, "Player");
        for _ in 0..3 * squad.len() {
            let id = pick(&mut rng, &squad);
            let to = any_tile(&game, &mut rng).into();
            match rng.u8(..12) {
                0 => drop(game.apply(Command::Stop(id)).unwrap()),
                1 => drop(game.apply(Command::GoOn(id, to)).unwrap()),
                2 => drop(legal_turn(&mut game, seed)),
                3 => random::edit(&mut game, &mut rng),
                4 => {
                    let group = squad.iter().copied().filter(|&other| other == id || rng.bool());
                    order_as_previewed(&mut game, group.collect(), to, seed);
                }
                _ => order_as_previewed(&mut game, vec![id], to, seed),
            }
        }
        lines_come_true(&game, &squad, seed);
        if let Some(&id) = squad.first() {
            let in_one_turn = |&to: &Tile| game.preview(id, to).unwrap().turns() == Some(1);
            assert!(game.reach(id).iter().all(in_one_turn), "seed {seed}");
        }
    }
}

#[test]
fn lines_come_true_from_the_moment_that_rivals_stand_still() {
    for (seed, mut rng) in seeds(300) {
        // The large maps hold armies, which are planned with less effort.
        let mut game = if seed % 30 == 0 { army(&mut rng) } else { random::game(&mut rng, 9) };
        for id in game.units().map(|(id, _)| id).collect::<Vec<_>>() {
            game.apply(Command::Go(id, any_tile(&game, &mut rng).into())).unwrap();
        }
        (0..rng.u8(1..4)).for_each(|_| drop(legal_turn(&mut game, seed)));
        team(&game, "Rival").into_iter().for_each(|id| drop(game.apply(Command::Stop(id))));
        lines_come_true(&game, &team(&game, "Player"), seed);
    }
}

fn army(rng: &mut Rng) -> Game {
    let mut game = Game::new(rough_ground(rng, 90, 12), random::rules(rng));
    for _ in 0..60 {
        let unit = Unit::new("Marcher", any_tile(&game, rng)).with_speed(rng.u32(2..5));
        game.add_unit(unit.with_team(pick(rng, &["Player", "Player", "Rival"]))).ok();
    }
    game
}

#[test]
fn every_order_is_done_or_shown_as_blocked_and_no_two_teams_dodge_for_ever() {
    for (seed, mut rng) in seeds(500) {
        let mut game = random::game(&mut rng, 8);
        for id in game.units().map(|(id, _)| id).collect::<Vec<_>>() {
            game.apply(Command::Go(id, any_tile(&game, &mut rng).into())).unwrap();
        }
        let mut quiet_turns = 0;
        while quiet_turns < 40 && game.units().any(|(id, _)| game.destination(id).is_some()) {
            let is_busy =
                |event: &Event| matches!(event, Event::Stepped { .. } | Event::Paid { .. });
            quiet_turns =
                if legal_turn(&mut game, seed).iter().any(is_busy) { 0 } else { quiet_turns + 1 };
            assert!(game.turns_played() < 400, "seed {seed}: still on the move");
        }
        for route in game.units().filter_map(|(id, _)| game.route(id)) {
            assert_eq!(route.outcome(), Outcome::Blocked, "seed {seed}");
            assert!(route.blocked_by().is_some_and(|cause| cause != Cause::Terrain), "seed {seed}");
        }
    }
}

#[test]
fn two_teams_of_the_computer_do_not_chase_flags_for_ever() {
    for (seed, mut rng) in seeds(300) {
        let mut game = random::game(&mut rng, 8);
        (0..4).for_each(|_| drop(game.add_flag(any_tile(&game, &mut rng).into())));
        ["Player", "Rival"].iter().for_each(|team| drop(game.set_computer(team, true)));
        let mut last_step = 0;
        while !game.is_over() && game.turns_played() < last_step + 60 {
            if turns(&mut game, 1).iter().any(|event| matches!(event, Event::Stepped { .. })) {
                last_step = game.turns_played();
            }
            assert!(last_step < 400, "seed {seed}: still on the move");
        }
    }
}

fn rough_ground(rng: &mut Rng, width: usize, height: usize) -> Map {
    let grid = Grid::new(width, height, Layout::Square8, Wrap::Off).unwrap();
    let mut map = Map::filled(Terrain::shipped(), grid, "Grassland").unwrap();
    for tile in grid.tiles() {
        if rng.u8(..10) < 3 {
            map.set_tile(tile, pick(rng, &["Forest", "Hills", "Swamp", "Road"])).unwrap();
        }
    }
    map
}

/// The share of friends that arrive, and how many turns later than alone they do on average.
fn march(games: impl Iterator<Item = (Game, Vec<(Unit, Tile)>)>) -> (f64, f64) {
    let mut sent = 0.0;
    let mut arrived = 0.0;
    let mut late = 0.0;
    for (empty, orders) in games {
        let mut game = empty.clone();
        let mut due = BTreeMap::new();
        for (unit, to) in orders {
            let mut alone = empty.clone();
            let turns = alone.add_unit(unit.clone()).ok().and_then(|id| alone.preview(id, to).ok());
            let turns =
                turns.filter(|route| route.outcome() == Outcome::Reached).and_then(|it| it.turns());
            if let Some(turns) = turns.filter(|_| due.values().all(|&(other, _)| other != to))
                && let Ok(id) = game.add_unit(unit)
            {
                due.insert(id, (to, turns));
            }
        }
        due.iter().for_each(|(&id, &(to, _))| drop(game.apply(Command::Go(id, to)).unwrap()));
        sent += due.len() as f64;
        for turn in 1..=80 {
            for event in turns(&mut game, 1) {
                if let Event::Arrived { unit, at, .. } = event
                    && at == due[&unit].0
                {
                    (arrived, late) = (arrived + 1.0, late + f64::from(turn) - due[&unit].1 as f64);
                }
            }
        }
    }
    (arrived / sent, late / arrived)
}

#[test]
fn a_squad_crosses_a_map_nearly_as_fast_as_each_would_alone() {
    for (rule, most_late) in [(OtherUnits::PassFriends, 0.3), (OtherUnits::Block, 1.2)] {
        for size in [2, 4, 8] {
            let (share, late) = march(seeds(60).map(|(seed, mut rng)| {
                let mut map = rough_ground(&mut rng, 24, 14);
                let mut rules = Rules::default();
                let pass = rng.i32(0..14);
                for y in (0..14).filter(|&y| seed % 2 == 0 && y != pass) {
                    map.set_tile(Tile::new(12, y), "Mountain").unwrap();
                }
                rules.other_units = rule;
                let order = |_| {
                    let unit = Unit::new("Friend", (rng.i32(0..4), rng.i32(4..10)));
                    (unit.with_speed(rng.u32(2..4)), Tile::new(rng.i32(20..24), rng.i32(4..10)))
                };
                (Game::new(map, rules), (0..size).map(order).collect())
            }));
            println!("{rule:?}, {size} friends: {share:.3} arrive, {late:.2} turn late");
            assert!(share >= 0.99 && late <= most_late);
        }
    }
}

#[test]
fn friends_who_criss_cross_a_small_map_arrive() {
    for rule in [OtherUnits::PassFriends, OtherUnits::Block] {
        let (share, _) = march(seeds(400).map(|(_, mut rng)| {
            let map = std::iter::repeat_with(|| random::game(&mut rng, 10).map().clone())
                .find(|map| map.grid().width().min(map.grid().height()) >= 4);
            let mut rules = random::rules(&mut rng);
            rules.other_units = rule;
            let game = Game::new(map.unwrap(), rules);
            let orders = (0..rng.u8(2..=7)).map(|_| {
                let unit = Unit::new("Friend", any_tile(&game, &mut rng));
                (unit.with_speed(rng.u32(1..4)), any_tile(&game, &mut rng).into())
            });
            let orders = orders.collect();
            (game, orders)
        }));
        println!("{rule:?}: {share:.3} arrive");
        assert!(share >= 0.97);
    }
}

#[test]
fn no_line_is_blocked_or_lost_without_an_event_that_says_so() {
    for (seed, mut rng) in seeds(400) {
        let mut game = random::game(&mut rng, 7);
        let units: Vec<_> = game.units().map(|(id, _)| id).collect();
        for _ in 0..40 {
            let id = pick(&mut rng, &units);
            let to = any_tile(&game, &mut rng).into();
            let before = promises(&game, &units);
            let command = rng.u8(..8);
            let (subject, events) = match command {
                0 => (Some(id), game.apply(Command::Stop(id)).unwrap()),
                1 => (
                    None,
                    game.apply(Command::SetTiles(vec![to], "shut".into())).unwrap_or_default(),
                ),
                2..5 => (None, turns(&mut game, 1)),
                _ => (Some(id), game.apply(Command::Go(id, to)).unwrap()),
            };
            let after = promises(&game, &units);
            for &id in before.keys().filter(|&&id| Some(id) != subject && !after.contains_key(&id))
            {
                use Event::{Arrived, Blocked, Delayed, Dropped};
                let tells = |event: &Event| matches!(*event, Arrived { unit, .. } | Blocked { unit, .. } | Delayed { unit, .. } | Dropped { unit, .. } if unit == id);
                assert!(events.iter().any(tells), "seed {seed}, {id:?}: {events:?}");
            }
        }
    }
}

/// Sends 200 units through a door at x = 19 to 21, and returns how many end short of it.
fn left_outside_a_door(target: Tile) -> usize {
    let grid = Grid::new(40, 21, Layout::Square4, Wrap::Off).unwrap();
    let mut map = Map::filled(Terrain::shipped(), grid, "Grassland").unwrap();
    for tile in grid.tiles().filter(|tile| (19..=21).contains(&tile.x) && tile.y != 10) {
        map.set_tile(tile, "Mountain").unwrap();
    }
    let mut game = Game::new(map, Rules::default());
    let mut rng = Rng::with_seed(1);
    while game.units().count() < 200 {
        let unit = Unit::new("Marcher", (rng.i32(0..19), rng.i32(0..21)));
        game.add_unit(unit.with_speed(rng.u32(1..4))).ok();
    }
    let group = team(&game, "Player");
    game.apply(Command::GoTogether(group.clone(), target)).unwrap();
    assert!(promises(&game, &group).len() < group.len());
    lines_come_true(&game, &group, 1);
    turns(&mut game, 300);
    assert!(game.units().all(|(id, _)| game.destination(id).is_none()));
    game.units().filter(|(_, unit)| unit.at().x < 19).count()
}

#[test]
fn a_group_that_outruns_the_budget_queues_at_a_door_and_all_of_it_gets_through() {
    assert_eq!(left_outside_a_door(Tile::new(35, 10)), 0);
}

#[test]
fn a_gathering_that_fills_the_doorway_ends_with_its_last_few_outside() {
    assert!(left_outside_a_door(Tile::new(26, 3)) <= 10);
}
