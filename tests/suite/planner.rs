//! Nobody gets stuck or paces, and units that never meet do not change each other's routes.

use std::collections::BTreeSet;

use fastrand::Rng;
use marchland::{
    Command, Event, Game, Grid, Map, OtherUnits, Outcome, Scenario, Tile, Unit, UnitId,
    Unreachable, Whom,
};

use crate::{
    fog_properties::{foggy, near_sighted, with_fog},
    random::{any_tile, pick, seeds},
    squads::team,
    support::{at, destination, go, id, turns},
};

/// Each file says what is due, as in `// By turn 6: A is at 4,0; B has no order.`
#[test]
fn the_cases_that_trap_a_simpler_planner_are_done_in_time() {
    let files: Vec<_> = std::fs::read_dir("tests/cases/stuck").unwrap().flatten().collect();
    assert_eq!(files.len(), 13);
    for file in files {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let due = text.lines().find_map(|line| line.strip_prefix("// By turn ")).unwrap();
        let (when, claims) = due.trim_end_matches('.').split_once(": ").unwrap();
        let last_turn: usize = when.split(' ').next().unwrap().parse().unwrap();
        let sides: Vec<_> = when.split("--team ").skip(1).map(str::trim).collect();
        let mut game = Scenario::load(file.path()).unwrap().into_game();
        let mut due: Vec<_> = claims.split("; ").collect();
        for turn in 0..last_turn {
            let side = sides.iter().cycle().nth(turn);
            game.apply(side.map_or(Command::NextTurn, |&side| Command::TeamTurn(side.into()))).ok();
            // Where a unit ends is judged only when the time is up.
            let is_last = turn + 1 == last_turn;
            due.retain(|claim| !(holds(&game, claim) && (is_last || !claim.contains("ends at"))));
        }
        assert!(due.is_empty(), "{:?}: {due:?}", file.path());
    }
}

/// Each file gives its commands, as in `// Do: {"Go":["A",[3,0]]}`, and then what is due, as in
/// `// After 6 turns: A stands at 3,0.` Every order must be the line that its preview shows.
#[test]
fn the_worked_orders_end_as_they_should() {
    let mut count = 0;
    for file in std::fs::read_dir("tests/cases/orders").unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let Some(due) = text.lines().find_map(|line| line.strip_prefix("// After ")) else {
            continue;
        };
        let mut game = Scenario::load(&path).unwrap().into_game();
        for json in text.lines().filter_map(|line| line.strip_prefix("// Do: ")) {
            let command: Command<String> = serde_json::from_str(json).unwrap();
            let command = command.map_units(|name| game.unit_named(&name).ok()).unwrap();
            let previews = game.preview_order(&command).unwrap();
            game.apply(command).unwrap();
            for (unit, preview) in previews {
                assert_eq!(game.route(unit), Some(preview), "{path:?}: {json}");
            }
        }
        let (when, claims) = due.trim_end_matches('.').split_once(": ").unwrap();
        turns(&mut game, when.split(' ').next().unwrap().parse().unwrap());
        for claim in claims.split("; ") {
            assert!(holds(&game, claim), "{path:?}: {claim}");
        }
        count += 1;
    }
    assert_eq!(count, 11);
}

pub fn holds(game: &Game, claim: &str) -> bool {
    match claim.split_once(' ').unwrap() {
        (team, "has won") => game.winner() == Some(team),
        (unit, "has no order") => destination(game, unit).is_none(),
        (unit, place) if let Some(carrier) = place.strip_prefix("is aboard ") => {
            game.carrier(id(game, unit)) == Some(id(game, carrier))
        }
        (team, "has nothing left to explore") => {
            let view = game.view(team).unwrap();
            let units = crate::squads::team(game, team);
            let open = |tile| game.map().tile_type(tile).unwrap().symbol() == '.';
            units.iter().all(|&unit| !game.is_exploring(unit))
                && game.map().grid().tiles().all(|tile| !open(tile) || view.map().is_known(tile))
        }
        (unit, places) if places.starts_with("ends at") && destination(game, unit).is_some() => {
            false
        }
        (unit, places) => {
            let (x, y) = at(game, unit);
            places.split(' ').any(|place| place == format!("{x},{y}"))
        }
    }
}

#[test]
fn an_explorer_keeps_to_its_line_or_says_that_it_does_not() {
    let mut game = Scenario::load("assets/scenarios/12-the-blind-moor.ron").unwrap().into_game();
    let watchman = id(&game, "Watchman");
    go(&mut game, "Outrider", (9, 5));
    game.apply(Command::Explore(watchman)).unwrap();
    let mut kept = 0;
    while let Some(line) = game.route(watchman).filter(|_| !game.is_over()) {
        let events = turns(&mut game, 1);
        let is_told = events.iter().any(|event| match *event {
            Event::Rerouted { unit, .. }
            | Event::Delayed { unit, .. }
            | Event::Blocked { unit, .. } => unit == watchman,
            _ => false,
        });
        if let Some(end) = line.turn_ends().find(|end| end.turn == Some(1) && !is_told) {
            assert_eq!(game.unit(watchman).unwrap().at(), end.at);
            kept += 1;
        }
    }
    assert!(kept > 2);
}

fn ids(game: &Game) -> Vec<UnitId> {
    game.units().map(|(id, _)| id).collect()
}

/// In fog half of the time.
fn any_game(rng: &mut Rng, longest: u32) -> Game {
    if rng.bool() { foggy(rng, longest) } else { near_sighted(rng, longest) }
}

/// A turn for all, or one for each team.
fn round(game: &mut Game, teams: &[&str]) -> Vec<Event> {
    if teams.is_empty() {
        return game.apply(Command::NextTurn).unwrap_or_default();
    }
    teams.iter().flat_map(|&team| game.apply(Command::TeamTurn(team.into()))).flatten().collect()
}

fn any_sides(rng: &mut Rng) -> &'static [&'static str] {
    pick(rng, &[&[][..], &[], &["Player", "Ally", "Rival"]])
}

fn is_move(event: &Event) -> bool {
    matches!(event, Event::Stepped { .. } | Event::Paid { .. })
}

/// The same board without its units, and with an island far to the south.
fn with_island(game: &Game) -> (Game, Vec<Tile>) {
    let old = game.map();
    let grid = game.map().grid();
    let width = grid.width() as usize;
    let height = grid.height() as usize + 24;
    let tall = Grid::new(width, height, grid.layout(), marchland::Wrap::Off).unwrap();
    let mut map = Map::filled(old.terrain().clone(), tall, "shut").unwrap();
    for tile in grid.tiles() {
        map.set_tile(tile, old.tile_type(tile).unwrap().name()).unwrap();
        for near in grid.neighbours(tile) {
            map.set_edge(tile, near, old.edge_type(tile, near).map(|edge| edge.name())).ok();
        }
    }
    old.links().for_each(|(from, to, price)| drop(map.set_link(from, to, Some(price))));
    let island: Vec<_> = tall.tiles().filter(|tile| tile.y >= grid.height() + 12).collect();
    island.iter().for_each(|&tile| map.set_tile(tile, "a").unwrap());
    (Game::new(map, *game.rules()), island)
}

#[test]
fn units_and_teams_that_a_unit_can_never_meet_change_nothing_about_it() {
    for (seed, mut rng) in seeds(150) {
        let source = any_game(&mut rng, 9);
        let (empty, island) = with_island(&source);
        let sides = any_sides(&mut rng);
        let goals: Vec<_> = source.units().map(|_| any_tile(&source, &mut rng).into()).collect();
        let mut play = |islanders: usize| {
            let mut game = empty.clone();
            let mut marchers = Vec::new();
            for _ in 0..islanders {
                let unit = Unit::new("Islander", pick(&mut rng, &island)).with_sight(1);
                let team = pick(&mut rng, &["Far", "Farther", "Player", "Player", "Rival"]);
                marchers.extend(game.add_unit(unit.with_team(team)));
            }
            // Walkers cannot cross to the island, nor in fog guess that they might.
            let beyond =
                game.map().grid().tiles().filter(|it| it.y >= source.map().grid().height());
            let beyond: Vec<_> = beyond.map(|tile| (tile, None)).collect();
            let units = source.units().filter_map(|(_, unit)| game.add_unit(unit.clone()).ok());
            let units: Vec<_> = units.collect();
            game.set_alliance(&["Ally", "Player"]).ok();
            for &unit in &units {
                game.apply(Command::SetExtraCosts(Whom::Unit(unit), beyond.clone())).unwrap();
            }
            for unit in marchers {
                game.apply(Command::Go(unit, pick(&mut rng, &island))).unwrap();
            }
            for (&unit, &to) in units.iter().zip(&goals) {
                game.apply(Command::Go(unit, to)).unwrap();
            }
            let mut story = Vec::new();
            let sides: Vec<_> =
                sides.iter().copied().filter(|side| !team(&source, side).is_empty()).collect();
            for _ in 0..12 {
                let line = |&unit| game.route(unit).map(|it| (it.steps().to_vec(), it.outcome()));
                story.push(units.iter().map(line).collect::<Vec<_>>());
                round(&mut game, &sides);
            }
            story
        };
        assert_eq!(play(0), play(30), "seed {seed}");
    }
}

#[test]
fn a_route_that_meets_no_friends_line_is_the_one_that_the_unit_would_take_alone() {
    let mut untouched = 0;
    for (seed, mut rng) in seeds(150) {
        let mut game = any_game(&mut rng, 24);
        let unit = team(&game, "Player")[0];
        let to = any_tile(&game, &mut rng).into();
        let alone = game.preview(unit, to).unwrap();
        let grid = *game.map().grid();
        let tiles = alone.steps().iter().map(|step| step.at).chain([game.unit(unit).unwrap().at()]);
        let near: BTreeSet<_> = tiles.flat_map(|tile| grid.tiles_within(tile, 1)).collect();
        let mut marchers = 0;
        for _ in 0..60 {
            let [from, goal] = [(); 2].map(|()| any_tile(&game, &mut rng));
            let mut trial = game.clone();
            let Ok(friend) = trial.add_unit(Unit::new("Friend", from).with_sight(1)) else {
                continue;
            };
            trial.apply(Command::Go(friend, goal.into())).unwrap();
            let lines = ids(&trial).into_iter().filter_map(|id| trial.route(id));
            let mut passed = lines.flat_map(|line| line.steps().to_vec()).map(|step| step.at);
            let sees_more = |game: &Game| game.view("Player").unwrap().map().clone();
            if !near.contains(&from.into())
                && !passed.any(|tile| near.contains(&tile))
                && sees_more(&trial) == sees_more(&game)
            {
                (game, marchers) = (trial, marchers + 1);
            }
        }
        if alone.outcome() == Outcome::Reached {
            let among_friends = game.preview(unit, to).unwrap();
            assert_eq!(among_friends.turns(), alone.turns(), "seed {seed}");
            assert_eq!(among_friends.points_left(), alone.points_left(), "seed {seed}");
            untouched += usize::from(marchers > 16);
        }
    }
    assert!(untouched > 10, "{untouched}");
}

#[test]
fn among_units_that_stand_still_an_order_that_can_arrive_does_in_fog_too() {
    let mut arrived = 0;
    for (seed, mut rng) in seeds(1200) {
        let mut clear = near_sighted(&mut rng, 12);
        let mut rules = *clear.rules();
        (rules.when_blocked, rules.unreachable) =
            (marchland::WhenBlocked::Reroute, Unreachable::Cancel);
        clear.set_rules(rules).unwrap();
        let unit = team(&clear, "Player")[0];
        let to = any_tile(&clear, &mut rng).into();
        if clear.preview(unit, to).unwrap().outcome() != Outcome::Reached {
            continue;
        }
        let mut game = clear;
        let sides = any_sides(&mut rng);
        with_fog(&mut game, true);
        game.apply(Command::Go(unit, to)).unwrap();
        for _ in 0..2000 {
            if game.route(unit).is_some_and(|route| route.turns().is_some()) {
                round(&mut game, sides);
            }
        }
        if game.unit(unit).unwrap().at() == to {
            arrived += 1;
            continue;
        }
        // Either a one-way step has trapped it, or the only way is one that nobody could guess.
        let guess = game.preview(unit, to).unwrap().outcome();
        with_fog(&mut game, false);
        let is_trapped = game.preview(unit, to).unwrap().outcome() != Outcome::Reached;
        let has_secrets = game.map().links().next().is_some()
            || game.unit(unit).unwrap().movement() != "walk"
            || rules.shortfall == marchland::Shortfall::Wait
            || rules.other_units != OtherUnits::Stack && guess == Outcome::Blocked;
        assert!(is_trapped || has_secrets && guess != Outcome::Reached, "seed {seed}");
    }
    assert!(arrived > 400, "{arrived}");
}

#[test]
fn a_computers_game_in_which_the_flags_can_be_reached_ends() {
    let mut ended = 0;
    for (seed, mut rng) in seeds(300) {
        let mut game = near_sighted(&mut rng, 10);
        let sides = any_sides(&mut rng);
        game.set_computer("Player", true).unwrap();
        (0..3).for_each(|_| drop(game.add_flag(any_tile(&game, &mut rng).into())));
        with_fog(&mut game, rng.bool());
        for _ in 0..600 {
            round(&mut game, sides);
        }
        ended += usize::from(game.is_over());
        with_fog(&mut game, false);
        for flag in game.flags().iter().filter(|flag| flag.team().is_none()) {
            let has_route = |&unit: &UnitId| game.preview(unit, flag.at()).unwrap().outcome();
            let mut outcomes = team(&game, "Player").iter().map(has_route).collect::<Vec<_>>();
            outcomes.retain(|&outcome| outcome == Outcome::Reached);
            assert!(outcomes.is_empty(), "seed {seed}");
        }
    }
    assert!(ended > 100, "{ended}");
}

#[test]
fn every_unit_comes_to_rest_and_is_done_or_shown_as_blocked() {
    for (seed, mut rng) in seeds(400) {
        let mut game = any_game(&mut rng, 8);
        let sides = any_sides(&mut rng);
        for unit in ids(&game) {
            let to = any_tile(&game, &mut rng).into();
            let command =
                if rng.u8(..6) == 0 { Command::Explore(unit) } else { Command::Go(unit, to) };
            game.apply(command).unwrap();
        }
        let mut last_move = 0;
        for number in 0..600 {
            if round(&mut game, sides).iter().any(is_move) {
                last_move = number;
            }
            if game.units().all(|(unit, _)| game.route(unit).is_none()) {
                break;
            }
        }
        assert!(last_move < 400, "seed {seed}: still on the move");
        for route in game.units().filter_map(|(unit, _)| game.route(unit)) {
            assert_eq!(route.outcome(), Outcome::Blocked, "seed {seed}");
        }
    }
}
