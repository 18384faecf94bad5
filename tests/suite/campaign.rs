//! Each shipped scenario can be won in par, and none wins itself.

use marchland::{Command, Game, Scenario};

use crate::{
    squads::team,
    support::{id, run, turns},
};

const EVERYBODY: &str = "";

/// Before which turn, whom to send, and where.
type Line = &'static [(u64, &'static str, (i32, i32))];

#[rustfmt::skip]
const WINNING_LINES: [(&str, Line); 13] = [
    ("01-the-marches.ron", &[(1, "Scout", (12, 8)), (1, "Éclaireur", (12, 3)), (1, "Warden", (10, 5))]),
    ("02-the-kings-road.ron", &[(1, "Drover", (12, 1)), (1, "Herald", (4, 4)), (2, "Herald", (5, 10))]),
    ("03-the-undercroft.ron", &[(1, "Lamplighter", (6, 7)), (2, "Delver", (8, 1)), (3, "Lamplighter", (4, 1)), (6, "Delver", (13, 7)), (7, "Lamplighter", (13, 1))]),
    ("04-the-six-ways.ron", &[(1, "Tinker", (7, 7)), (1, "Shepherd", (3, 2)), (3, "Shepherd", (12, 5))]),
    ("05-the-skerries.ron", &[(1, "Kite", (9, 2)), (1, "Cog", (10, 6)), (1, "Skiff", (8, 9))]),
    ("06-the-long-haul.ron", &[(1, "Porter", (11, 5)), (1, "Ox cart", (7, 3)), (5, "Porter", (7, 8))]),
    ("07-the-narrows.ron", &[(1, "Sentinel", (9, 5)), (1, "Squire", (6, 1)), (3, "Squire", (5, 7)), (6, "Squire", (2, 8))]),
    ("08-round-the-world.ron", &[(1, "Pilgrim", (15, 7)), (2, "Voyager", (7, 2)), (3, "Pilgrim", (0, 7))]),
    ("09-the-muster.ron", &[(1, EVERYBODY, (14, 4))]),
    ("10-the-terraces.ron", &[(1, "Goatherd", (1, 1)), (1, "Mason", (8, 0)), (2, "Goatherd", (4, 4)), (3, "Goatherd", (14, 4)), (3, "Mason", (7, 5))]),
    ("11-the-mistwood.ron", &[(1, "Ranger", (14, 4)), (1, "Forester", (5, 8)), (1, "Kite", (13, 8))]),
    ("12-the-blind-moor.ron", &[(1, "Outrider", (15, 1)), (1, "Watchman", (13, 3)), (2, "Outrider", (12, 7)), (3, "Watchman", (2, 7)), (4, "Outrider", (3, 1))]),
    ("13-the-water-meadows.tmx", &[(1, "Miller", (3, 8)), (1, "Punt", (7, 4)), (2, "Miller", (4, 0)), (2, "Punt", (8, 8))]),
];

/// Plays a scenario to its end, and gives its par too.
fn play(name: &str, mut give_orders: impl FnMut(&mut Game)) -> (Game, u64) {
    let scenario = Scenario::load(format!("assets/scenarios/{name}")).unwrap();
    let (par, mut game) = (scenario.par().unwrap(), scenario.into_game());
    while !game.is_over() && game.turns_played() < 40 {
        give_orders(&mut game);
        turns(&mut game, 1);
    }
    (game, par)
}

#[test]
fn each_scenario_is_free_of_warnings_and_is_won_in_par() {
    for (name, line) in WINNING_LINES {
        assert_eq!(run(".", &format!("check assets/scenarios/{name}")).err, "");
        let (game, par) = play(name, |game| {
            let now = game.turns_played() + 1;
            for &(_, unit, to) in line.iter().filter(|order| order.0 == now) {
                // In fog a line may name only what the player can see, and flags are always shown.
                assert!(
                    !game.rules().fog || game.flags().iter().any(|flag| flag.at() == to.into())
                );
                let units =
                    if unit == EVERYBODY { team(game, "Player") } else { vec![id(game, unit)] };
                game.apply(Command::GoTogether(units, to.into())).unwrap();
            }
        });
        assert_eq!((game.winner(), game.turns_played()), (Some("Player"), par), "{name}");
    }
}

#[test]
fn against_a_rival_doing_nothing_loses() {
    for (name, _) in WINNING_LINES {
        let (game, _) = play(name, |_| {});
        let has_rival = game.units().any(|(id, _)| game.is_computer(id));
        assert_eq!(game.winner(), has_rival.then_some("Rival"), "{name}");
    }
}

#[test]
fn sending_each_unit_to_its_nearest_flag_loses_or_misses_par() {
    let to_nearest_flags = |game: &mut Game| {
        // With no thought for where the others are going.
        let mut unordered = game.clone();
        game.units().for_each(|(id, _)| drop(unordered.apply(Command::Stop(id))));
        for id in
            game.units().map(|(id, _)| id).filter(|&id| !game.is_computer(id)).collect::<Vec<_>>()
        {
            let free = game.flags().iter().filter(|flag| flag.team().is_none());
            let routes = free.map(|flag| unordered.preview(id, flag.at()).unwrap());
            if let Some((.., to)) =
                routes.filter_map(|r| Some((r.turns()?, r.cost(), r.destination()))).min()
            {
                game.apply(Command::Go(id, to)).unwrap();
            }
        }
    };
    let mut losses = 0;
    for (name, _) in WINNING_LINES {
        let (game, par) = play(name, to_nearest_flags);
        losses += usize::from(game.winner() == Some("Rival"));
        assert!(game.winner() != Some("Player") || game.turns_played() > par, "{name}");
    }
    assert!(losses >= 3);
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
