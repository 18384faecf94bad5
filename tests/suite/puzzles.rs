//! The puzzles that the game ships.

use marchland::{Command, Game, OtherUnits, Scenario, Tile, UnitId};

use crate::{
    solver::nearest_flags_win,
    squads::team,
    support::{run, turns},
};

/// Each puzzle, with its stored win.
fn shipped() -> impl Iterator<Item = (Scenario, Vec<Command>)> {
    [("easy", 156), ("medium", 209), ("hard", 156)].into_iter().flat_map(|(grade, count)| {
        let list = std::fs::read_to_string(format!("assets/puzzles/{grade}.txt")).unwrap();
        assert_eq!(list.lines().count(), count);
        let read = |line: &str| {
            (
                Scenario::from_ron(line).unwrap(),
                ron::from_str(line.split_once(" // win: ").unwrap().1).unwrap(),
            )
        };
        list.lines().map(read).collect::<Vec<_>>()
    })
}

#[test]
fn each_stored_win_is_at_par() {
    for (puzzle, win) in shipped() {
        let mut game = puzzle.clone().into_game();
        win.into_iter().for_each(|command| drop(game.apply(command).unwrap()));
        assert_eq!(
            (game.winner(), Some(game.turns_played())),
            (Some("Player"), puzzle.par()),
            "{}",
            puzzle.name()
        );
    }
}

/// The quickest ways for two units to take three flags with nobody in their way.
fn best_plans_alone(game: &Game, units: [UnitId; 2]) -> Vec<[Vec<Tile>; 2]> {
    let mut alone = game.clone();
    let mut rules = *game.rules();
    (rules.zone_of_control, rules.other_units) = (false, OtherUnits::Stack);
    alone.set_rules(rules).unwrap();
    let mut known = std::collections::HashMap::new();
    let mut turns_for = |unit: UnitId, flags: &[Tile]| -> u64 {
        let starts = [game.unit(unit).unwrap().at()].into_iter().chain(flags.iter().copied());
        let leg = |(from, &to): (Tile, &Tile)| {
            *known.entry((unit, from, to)).or_insert_with(|| {
                alone.apply(Command::Place(vec![(unit, from)])).unwrap();
                alone.preview(unit, to).unwrap().turns().unwrap_or(99)
            })
        };
        starts.zip(flags).map(leg).sum()
    };
    let mut plans = Vec::new();
    for [a, b, c] in
        (0..125).map(|n| [n % 5, n / 5 % 5, n / 25]).filter(|[a, b, c]| a != b && b != c && a != c)
    {
        let flags = [a, b, c].map(|index| game.flags()[index].at());
        for (first, second) in (0..=3).map(|split| flags.split_at(split)) {
            plans.push((
                turns_for(units[0], first).max(turns_for(units[1], second)),
                [first.to_vec(), second.to_vec()],
            ));
        }
    }
    let least = plans.iter().map(|plan| plan.0).min();
    plans.into_iter().filter(|plan| Some(plan.0) == least).map(|plan| plan.1).collect()
}

#[test]
fn in_each_the_plans_that_would_be_best_without_the_rival_miss_par() {
    for (puzzle, _) in shipped() {
        let start = puzzle.clone().into_game();
        let par = puzzle.par().unwrap();
        let units: [_; 2] = team(&start, "Player").try_into().unwrap();
        assert!(!nearest_flags_win(&start, par), "{}", puzzle.name());
        for plan in best_plans_alone(&start, units) {
            let mut game = start.clone();
            let holder = |game: &Game, at| {
                game.flags().iter().find(|flag| flag.at() == at).unwrap().team().map(String::from)
            };
            while !game.is_over() && game.turns_played() < par {
                for (unit, flags) in units.into_iter().zip(&plan) {
                    let next = flags
                        .iter()
                        .copied()
                        .find(|&at| holder(&game, at).as_deref() != Some("Player"));
                    if game.destination(unit) != next {
                        game.apply(next.map_or(Command::Stop(unit), |to| Command::Go(unit, to)))
                            .unwrap();
                    }
                }
                turns(&mut game, 1);
            }
            let has_kept_to_it =
                plan.concat().into_iter().all(|at| holder(&game, at).as_deref() == Some("Player"));
            assert!(!has_kept_to_it, "{}: {plan:?}", puzzle.name());
        }
    }
}

#[test]
fn a_list_has_a_line_for_each_seed_with_the_same_puzzle_as_a_file_has() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "puzzle --grade easy --seed 3 --count 2 -o list.txt");
    run(folder.path(), "puzzle --grade easy --seed 4 -o one.ron");
    let list = std::fs::read_to_string(folder.path().join("list.txt")).unwrap();
    let [_, second] = list.lines().collect::<Vec<_>>()[..] else { panic!("{list}") };
    let one = Scenario::load(folder.path().join("one.ron")).unwrap();
    assert_eq!(Scenario::from_ron(second).unwrap().into_game().to_ron(), one.into_game().to_ron());
}
