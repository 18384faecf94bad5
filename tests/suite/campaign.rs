//! Each shipped scenario can be won in par, and none wins itself.

use marchland::{Command, Game, Scenario};

use crate::{
    solver::{first_turn_wins, is_won, nearest_flags_win, solve},
    support::{run, turns},
};

/// Each file, with its par and its game.
fn campaign() -> Vec<(String, u64, Game)> {
    let files = std::fs::read_dir("assets/scenarios").unwrap();
    let mut files: Vec<_> = files.map(|file| file.unwrap().path().display().to_string()).collect();
    files.retain(|file| cfg!(feature = "tiled") || !file.ends_with(".tmx"));
    files.sort();
    let open = |file: String| {
        let scenario = Scenario::load(&file).unwrap();
        (file, scenario.par().unwrap(), scenario.into_game())
    };
    files.into_iter().map(open).collect()
}

#[test]
fn each_scenario_is_free_of_warnings_and_the_solver_wins_it_in_par() {
    for (file, par, _) in campaign() {
        assert_eq!(run(".", &format!("check {file}")).err, "");
        assert_eq!(solve(&file).turns, Some(par), "{file}");
    }
}

#[test]
fn the_win_in_the_narrows_is_no_win_without_go_now() {
    let file = "assets/scenarios/07-the-narrows.ron";
    let mut game = Scenario::load(file).unwrap().into_game();
    for command in solve(file).commands.into_iter().filter(|it| !matches!(it, Command::MoveNow(_)))
    {
        game.apply(command).ok();
    }
    assert_ne!(game.winner(), Some("Player"));
}

#[test]
fn whoever_reads_the_briefing_of_the_hollow_way_goes_round_the_ambush_and_beats_par() {
    let mut game = Scenario::load("assets/scenarios/the-hollow-way.ron").unwrap().into_game();
    let [courier, drover] = ["Courier", "Drover"].map(|name| game.unit_named(name).unwrap());
    let orders = vec![
        Command::Go(courier, (7, 7).into()),
        Command::GoOn(courier, (10, 6).into()),
        Command::Go(drover, (2, 5).into()),
        Command::GoOnNextTurn(drover, (4, 2).into()),
    ];
    game.apply(Command::Batch(orders)).unwrap();
    turns(&mut game, 3);
    assert!(is_won(&game));
}

#[test]
fn against_a_rival_doing_nothing_loses() {
    for (file, _, mut game) in campaign() {
        while !game.is_over() && game.turns_played() < 40 {
            turns(&mut game, 1);
        }
        let has_rival = game.units().any(|(id, _)| game.is_computer(id));
        assert!(game.winner().is_some() == has_rival && !is_won(&game), "{file}");
        assert_eq!(game.rules().end_when_certain, has_rival, "{file}");
    }
}

#[test]
fn sending_each_unit_to_its_nearest_flag_misses_par() {
    for (file, par, game) in campaign() {
        assert!(!nearest_flags_win(&game, par), "{file}");
    }
}

#[test]
fn the_later_scenarios_do_not_fall_to_the_first_turns_orders() {
    // The Muster teaches the one order that sends a group.
    for (file, par, game) in campaign().into_iter().skip(6).filter(|it| !it.0.contains("muster")) {
        assert!(!first_turn_wins(&game, par), "{file}");
    }
    let (_, par, first) = campaign().remove(0);
    assert!(first_turn_wins(&first, par));
}

#[test]
fn a_random_world_can_be_won_and_the_rival_has_its_share() {
    use marchland::{Grid, HexLayout, Layout, Wrap};
    let hexes = Grid::new(32, 24, Layout::Hex(HexLayout::OddRows), Wrap::EastWest).unwrap();
    let squares = Grid::new(20, 14, Layout::Square8, Wrap::Off).unwrap();
    let seeds = crate::random::seeds(20).map(|(seed, _)| seed).chain([93397]);
    for (grid, seed) in seeds.flat_map(|seed| [(hexes, seed), (squares, seed)]) {
        let mut game = Scenario::generate(grid, seed).unwrap().into_game();
        game.set_computer("Player", true).unwrap();
        while !game.is_over() && game.turns_played() < 100 {
            game.apply(Command::NextTurn).unwrap();
        }
        let rivals = game.flags().iter().filter(|flag| flag.team() == Some("Rival")).count();
        assert!(game.winner() == Some("Player") && rivals >= 2, "seed {seed}, {grid:?}");
    }
}
