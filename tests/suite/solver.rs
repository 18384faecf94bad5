//! `marchland solve` and `marchland puzzle`, and what `check` learns from the solver.

use std::{collections::BTreeMap, path::Path};

use marchland::{Command, Game, Scenario, Tile, UnitId};

use crate::{
    random::seeds,
    squads::team,
    support::{run, turns},
};

pub struct Solved {
    pub turns: Option<u64>,
    pub at_least: Option<u64>,
    pub proved: bool,
    pub commands: Vec<Command>,
}

/// Solves a file, and checks that the commands replay to the win.
pub fn solve(file: impl AsRef<Path>) -> Solved {
    let run = run(".", &format!("solve {} --json", file.as_ref().display()));
    let json = run.json();
    let solved = Solved {
        turns: json["turns"].as_u64(),
        at_least: json["at_least"].as_u64(),
        proved: json["proved"].as_bool().unwrap(),
        commands: serde_json::from_value(json["commands"].clone()).unwrap(),
    };
    assert_eq!(run.status, Some(if solved.turns.is_some() { 0 } else { 1 }));
    let mut game = Scenario::load(file).unwrap().into_game();
    solved.commands.iter().for_each(|command| drop(game.apply(command.clone()).unwrap()));
    if let Some(turns) = solved.turns {
        assert!(is_won(&game) && game.turns_played() == turns);
    }
    solved
}

fn with_level<T>(fields: &str, use_it: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("level.ron");
    std::fs::write(&file, format!(r#"(version: 3, name: "Test", computer: ["Rival"], {fields})"#))
        .unwrap();
    use_it(&file)
}

fn wins_by(mut game: Game, par: u64, mut give_orders: impl FnMut(&mut Game)) -> bool {
    while !game.is_over() && game.turns_played() < par {
        give_orders(&mut game);
        turns(&mut game, 1);
    }
    is_won(&game)
}

pub fn is_won(game: &Game) -> bool {
    game.winner().is_some_and(|team| !game.is_computer_team(team))
}

fn players_units(game: &Game) -> Vec<UnitId> {
    game.units().map(|(id, _)| id).filter(|&id| !game.is_computer(id)).collect()
}

/// What a click orders.
fn click(game: &Game, id: UnitId, to: Tile) -> Command {
    game.crossings(&[id], to).pop().map_or(Command::Go(id, to), Command::Cross)
}

/// With no thought for where the others are going.
pub fn nearest_flags_win(game: &Game, par: u64) -> bool {
    wins_by(game.clone(), par, |game| {
        let mut unordered = game.clone();
        game.units().for_each(|(id, _)| drop(unordered.apply(Command::Stop(id))));
        for id in players_units(game) {
            let free = game.flags().iter().filter(|flag| flag.team().is_none());
            let previews = free.flat_map(|flag| {
                unordered.preview_order(&click(&unordered, id, flag.at())).unwrap()
            });
            let routes = previews.filter(|it| it.0 == id).map(|it| it.1);
            let nearest =
                routes.filter_map(|it| Some((it.turns()?, it.cost(), it.destination()))).min();
            if let Some((.., to)) = nearest {
                game.apply(click(game, id, to)).unwrap();
            }
        }
    })
}

/// Whether it is enough to send the units from flag to flag in the first turn, in any way.
pub fn first_turn_wins(game: &Game, par: u64) -> bool {
    fn go_on(game: &Game, alone: &Game, units: &[UnitId], free: &[Tile], par: u64) -> bool {
        let [unit, others @ ..] = units else { return wins_by(game.clone(), par, |_| {}) };
        let adds = |&flag: &Tile| {
            let [mut game, mut alone] = [game.clone(), alone.clone()];
            for it in [&mut game, &mut alone] {
                let order = match it.destination(*unit) {
                    Some(_) => Command::GoOnNextTurn(*unit, flag),
                    None => click(it, *unit, flag),
                };
                it.apply(order).unwrap();
            }
            let rest: Vec<_> = free.iter().copied().filter(|&other| other != flag).collect();
            let due = alone.turns_to_go(*unit).filter(|_| alone.destination(*unit) == Some(flag));
            due.is_some_and(|due| due <= par) && go_on(&game, &alone, units, &rest, par)
        };
        free.iter().any(adds) || go_on(game, alone, others, free, par)
    }
    // With no fog and nobody in the way, to leave out the orders that are far too long.
    let mut alone = game.clone();
    let mut rules = *game.rules();
    (rules.fog, rules.zone_of_control, rules.other_units) =
        (false, false, marchland::OtherUnits::Stack);
    alone.set_rules(rules).unwrap();
    let flags: Vec<_> = game.flags().iter().map(|flag| flag.at()).collect();
    go_on(game, &alone, &players_units(game), &flags, par)
}

/// The fewest turns to a win, by every move of every unit, made at once or with the others.
fn brute_force(game: &Game, most: u64) -> Option<u64> {
    let mut positions = vec![game.clone()];
    for turn in 1..=most {
        for unit in team(game, "Player") {
            let moves = |game: &Game| -> Vec<Game> {
                let orders =
                    game.unit_reach(unit).into_iter().flat_map(|to| [(to, false), (to, true)]);
                let give = |(to, goes_now)| {
                    let mut game = game.clone();
                    game.apply(Command::Go(unit, to)).unwrap();
                    if goes_now {
                        game.apply(Command::MoveNow(unit)).unwrap();
                    }
                    game
                };
                orders.map(give).collect()
            };
            positions = positions.iter().flat_map(moves).collect();
        }
        let mut distinct = BTreeMap::new();
        for mut game in positions {
            turns(&mut game, 1);
            if game.winner() == Some("Player") {
                return Some(turn);
            }
            let places: Vec<_> = game.units().map(|(_, unit)| unit.at()).collect();
            let holders: Vec<_> =
                game.flags().iter().map(|flag| flag.team().map(String::from)).collect();
            if !game.is_over() {
                distinct.entry((places, holders)).or_insert(game);
            }
        }
        positions = distinct.into_values().collect();
    }
    None
}

#[test]
fn on_small_levels_the_bound_holds_and_the_solver_is_as_quick_as_brute_force() {
    const MOST: u64 = 5;
    let mut winnable = 0;
    let mut matched = 0;
    let mut proved = 0;
    for (seed, mut rng) in seeds(60) {
        let mut tiles: Vec<_> = (0..5).flat_map(|x| (0..4).map(move |y| (x, y))).collect();
        rng.shuffle(&mut tiles);
        let ground = |x, y| match tiles.iter().position(|&tile| tile == (x, y)).unwrap() {
            6..9 => '^',
            9..12 => 'T',
            _ => '.',
        };
        let rows: Vec<String> = (0..4).map(|y| (0..5).map(|x| ground(x, y)).collect()).collect();
        let second = if seed % 3 == 0 {
            format!("(name: \"B\", at: {:?}, speed: 1),", tiles[5])
        } else {
            String::new()
        };
        let fields = format!(
            r#"grid: Square4, map: {rows:?}, flags: {:?},
            rules: (zone_of_control: {}, end_when_certain: {}, shortfall: {}),
            units: [(name: "A", at: {:?}), {second} (name: "R", at: {:?}, team: "Rival", speed: {})]"#,
            &tiles[..3],
            rng.bool(),
            rng.bool(),
            ["Enter", "Enter", "Wait", "Carry"][rng.usize(..4)],
            tiles[3],
            tiles[4],
            rng.u32(1..3),
        );
        let (solved, game) =
            with_level(&fields, |file| (solve(file), Scenario::load(file).unwrap().into_game()));
        assert_eq!(solved.proved, solved.turns == solved.at_least, "seed {seed}");
        let Some(best) = brute_force(&game, MOST) else { continue };
        assert!(solved.at_least.is_some_and(|least| least <= best), "seed {seed}: {fields}");
        winnable += 1;
        matched += usize::from(solved.turns.is_some_and(|turns| turns <= best));
        proved += usize::from(solved.proved);
    }
    println!("{winnable} can be won, {matched} as quickly by the solver, {proved} proved");
    assert!(winnable >= 20 && matched == winnable, "{matched} of {winnable}");
}

#[test]
fn it_stands_in_a_rivals_way_where_that_is_the_only_win() {
    let fields = r#"grid: Square4, map: ["^.^^^^^", "......."], flags: [(0, 1)],
        units: [(name: "A", at: (1, 0), speed: 1), (name: "R", at: (4, 1), team: "Rival", speed: 3)]"#;
    let solved = with_level(fields, |file| solve(file));
    assert_eq!((solved.turns, solved.proved), (Some(2), true));
    assert!(solved.commands.iter().any(|it| matches!(it, Command::MoveNow(_))));
}

#[test]
fn it_goes_at_once_in_only_one_turn_and_knows_that_a_stunned_unit_takes_its_flag() {
    for (case, turns) in [("go-now-in-one-turn", 2), ("stunned-on-the-flag", 1)] {
        let file = format!("tests/cases/solver/{case}.ron");
        assert_eq!(run(".", &format!("check {file}")).err, "");
        assert_eq!(run(".", &format!("solve {file} --json")).json()["turns"], turns);
    }
}

#[test]
fn in_fog_it_proves_nothing_and_what_is_hidden_does_not_change_its_first_orders() {
    let first_orders = |far_end: &str, rival: (i32, i32)| {
        let fields = format!(
            r#"rules: (fog: true, end_when_certain: true), map: [".........{far_end}", "............", ".........{far_end}"],
            flags: [(11, 1), (0, 0), (7, 2)], units: [(name: "A", at: (3, 1)), (name: "B", at: (2, 1)),
            (name: "R", at: {rival:?}, team: "Rival", speed: 1)]"#
        );
        let solved = with_level(&fields, |file| solve(file));
        assert!(solved.turns.is_some() && !solved.proved);
        solved.commands.into_iter().take_while(|it| *it != Command::NextTurn).collect::<Vec<_>>()
    };
    assert_eq!(first_orders("...", (11, 0)), first_orders("^^^", (10, 1)));
}

#[test]
fn check_warns_of_a_level_that_cannot_be_won_and_of_a_par_that_is_beaten_or_impossible() {
    let warning = |map: &str, rival: i32, par: &str| {
        let fields = format!(
            r#"map: ["{map}"], flags: [(6, 0)], {par}
            units: [(name: "A", at: (0, 0)), (name: "R", at: ({rival}, 0), team: "Rival", speed: 1)]"#
        );
        with_level(&fields, |file| run(".", &format!("check {}", file.display())).err)
    };
    assert_eq!(warning("............", 11, "par: 3,"), "");
    assert!(warning("............", 11, "par: 5,").contains("can be beaten: the solver wins in 3"));
    assert!(warning("............", 11, "par: 2,").contains("impossible"));
    assert!(warning("............", 7, "").contains("no win was found"));
    assert!(warning("...^........", 11, "").contains("cannot be won"));
}

#[test]
fn a_puzzle_is_won_in_par_and_not_by_the_obvious_plans() {
    let folder = tempfile::tempdir().unwrap();
    let make = |grade: &str, seed: u64| {
        let made = run(folder.path(), &format!("puzzle --grade {grade} --seed {seed} -o p.ron"));
        assert_eq!((made.status, &*made.err), (Some(0), ""));
        std::fs::read_to_string(folder.path().join("p.ron")).unwrap()
    };
    for (grade, count) in [("easy", 6), ("medium", 6), ("hard", 2)] {
        for (seed, _) in seeds(count) {
            let scenario = Scenario::from_ron(&make(grade, seed)).unwrap();
            let par = scenario.par().unwrap();
            let game = scenario.into_game();
            assert!(solve(folder.path().join("p.ron")).turns.unwrap() <= par, "{grade} {seed}");
            assert_eq!(run(folder.path(), "check p.ron").err, "", "{grade} {seed}");
            assert!(!nearest_flags_win(&game, par), "{grade} {seed}");
            assert!(grade != "hard" || !first_turn_wins(&game, par), "{seed}");
        }
    }
    assert!(make("medium", 7) == make("medium", 7) && make("medium", 7) != make("medium", 8));
}
