//! What is written is read back whole, and what a change causes is reported.

use marchland::{
    Command, EdgeType, Event, Game, Grid, Layout, Map, Rules, Scenario, Terrain, TileType, Unit,
    Wrap,
};

use crate::{
    fog_properties::{foggy, own_command},
    random::{any_tile, pick, seeds},
    squads::team,
    support::{game, go, id, tile, turns},
};

#[test]
fn a_saved_view_comes_back_as_the_same_view() {
    for (seed, mut rng) in seeds(150) {
        let mut game = foggy(&mut rng, 12);
        (0..15).for_each(|_| drop(game.apply(own_command(&game, &mut rng))));
        let view = game.view("Player").unwrap();
        let read = Game::from_ron(&view.to_ron()).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
        assert_eq!(read.map(), view.map(), "seed {seed}");
        assert_eq!(read.remembered_units("Player"), view.remembered_units("Player"), "seed {seed}");
        let unit = team(&game, "Player")[0];
        let to = any_tile(&game, &mut rng).into();
        assert_eq!(read.preview(unit, to), view.preview(unit, to), "seed {seed}");
    }
}

#[test]
fn any_symbols_and_names_that_are_accepted_are_read_back() {
    let awkward: Vec<_> = "\n\r\t\0'\"\\/*()[]#,: ?\u{feff}\u{200b}\u{2028}é字🌲".chars().collect();
    let folder = tempfile::tempdir().unwrap();
    for (seed, mut rng) in seeds(60) {
        let mut name = |number| {
            let letters: String = (0..4).map(|_| pick(&mut rng, &awkward)).collect();
            format!("{letters}{number}")
        };
        let mut terrain = Terrain::default();
        let count = if seed == 0 { 255 } else { awkward.len() };
        let symbols = awkward.iter().copied().chain('一'..).take(count);
        for (number, symbol) in symbols.enumerate() {
            terrain
                .add_tile_type(TileType::new(name(number), symbol, [0; 3], Some(1.into())))
                .unwrap();
        }
        terrain.add_edge_type(EdgeType::new(name(999), [0; 3], None)).unwrap();
        let row: String = awkward.iter().collect();
        let map = Map::from_rows(terrain, Layout::Square4, Wrap::Off, &[&row, &row]).unwrap();
        let mut rules = Rules::default();
        rules.fog = true;
        let mut game = Game::new(map, rules);
        let side = name(1);
        game.add_unit(Unit::new(&name(0), (0, 0)).with_team(&side)).unwrap();
        let file = folder.path().join("level.ron");
        Scenario::new(name(2), game.clone())
            .save(&file)
            .unwrap_or_else(|e| panic!("seed {seed}: {e}"));
        assert_eq!(Scenario::load(&file).unwrap().into_game().map(), game.map());
        for game in [game.view(&side).unwrap(), game] {
            let read =
                Game::from_ron(&game.to_ron()).unwrap_or_else(|e| panic!("seed {seed}: {e}"));
            assert!(read.map() == game.map() && read.units().eq(game.units()), "seed {seed}");
        }
    }
}

#[test]
fn what_adding_a_unit_causes_is_reported_and_outlasts_a_save_and_an_undo() {
    let mut game = game(
        r#"rules: (fog: true), map: ["....."], units: [(name: "A", at: (0, 0), destination: (4, 0))]"#,
    );
    game.keep_history();
    let a = id(&game, "A");
    let rival = game.add_unit(Unit::new("R", (1, 0)).with_team("Red")).unwrap();
    let is_told = |events: Vec<Event>| {
        events.iter().any(|it| matches!(*it, Event::Sighted { unit, .. } if unit == rival))
            && events.iter().any(|it| matches!(*it, Event::Blocked { unit, .. } if unit == a))
    };
    assert!(is_told(turns(&mut Game::from_ron(&game.to_ron()).unwrap(), 1)));
    assert!(is_told(game.clone().take_events()));
    assert!(is_told(go(&mut game, "R", (2, 0))));
    game.apply(Command::Undo).unwrap();
    assert!(is_told(turns(&mut game, 1)) && !is_told(turns(&mut game, 1)));
    game.remove_unit(rival).unwrap();
    assert!(
        matches!(game.take_events()[..], [Event::LostFromSight { unit, .. }, ..] if unit == rival)
    );
}

#[test]
fn a_team_learns_nothing_from_edits_and_units_that_are_out_of_its_sight() {
    for (seed, mut rng) in seeds(300) {
        let mut game = foggy(&mut rng, 14);
        game.apply(Command::Explore(team(&game, "Player")[0])).unwrap();
        for _ in 0..10 {
            game.apply(own_command(&game, &mut rng)).ok();
            let at = any_tile(&game, &mut rng).into();
            let ours = team(&game, "Player")[0];
            let mut changed = game.clone();
            changed.take_events();
            // A tile that is not seen itself can still hide others.
            if game.rules().map_known
                || game.is_in_sight("Player", at)
                || game.map().tile_type(at).unwrap().name() == "c"
            {
                continue;
            }
            let rival = game.units_at(at).first().filter(|&&unit| !game.are_allied(unit, ours));
            let mut events = Vec::new();
            match rival {
                Some(&rival) => _ = changed.remove_unit(rival).unwrap(),
                None if rng.bool() => _ = changed.add_unit(Unit::new("New", at).with_team("Rival")),
                None => events.extend(
                    changed.apply(Command::SetTiles(vec![at], "shut".into())).unwrap_or_default(),
                ),
            }
            let is_rival = |&unit: &_| !game.are_allied(unit, ours);
            if !team(&game, "Rival").first().is_some_and(is_rival) {
                continue;
            }
            events.extend(changed.take_events());
            assert_eq!(changed.events_seen_by("Player", &events).unwrap(), [], "seed {seed}");
            let [before, after] = [&game, &changed].map(|it| it.view("Player").unwrap().to_ron());
            assert_eq!(before, after, "seed {seed}");
        }
    }
}

#[test]
fn undo_makes_the_computer_forget_all_that_it_saw_in_that_turn() {
    let mut forgotten = 0;
    for (seed, mut rng) in seeds(300) {
        let mut game = foggy(&mut rng, 12);
        (0..3).for_each(|_| drop(game.add_flag(any_tile(&game, &mut rng).into())));
        ["Player", "Rival", "Ally"].iter().for_each(|team| drop(game.set_computer(team, true)));
        game.keep_history();
        for _ in 0..6 {
            // What it remembers is then out of date.
            (0..5).for_each(|_| crate::random::edit_ground(&mut game, &mut rng));
            let before = game.clone();
            if game.apply(Command::NextTurn).is_err() {
                break;
            }
            let after = game.clone();
            game.apply(Command::Undo).unwrap();
            let map = |game: &Game| game.view("Player").unwrap().map().clone();
            assert_eq!(map(&game), map(&before), "seed {seed}");
            game.apply(Command::NextTurn).unwrap();
            assert_eq!(game.to_ron(), after.to_ron(), "seed {seed}");
            forgotten += usize::from(map(&after) != map(&before));
        }
    }
    assert!(forgotten > 100);
}

#[test]
fn teams_that_have_lost_their_units_leave_room_in_fog() {
    let grid = Grid::new(40, 1, Layout::Square4, Wrap::Off).unwrap();
    let mut rules = Rules::default();
    rules.fog = true;
    let mut game = Game::new(Map::filled(Terrain::shipped(), grid, "Grassland").unwrap(), rules);
    let raider =
        |number: i32| Unit::new("Raider", (number % 40, 0)).with_team(&format!("Wave {number}"));
    for wave in 0..100 {
        let unit = game.add_unit(raider(wave)).unwrap();
        game.remove_unit(unit).unwrap();
    }
    let mut game = Game::from_ron(&game.to_ron()).unwrap();
    assert!(game.view("Wave 99").unwrap().map().is_known(tile(19, 0)));
    assert_eq!((100..140).filter(|&wave| game.add_unit(raider(wave)).is_ok()).count(), 32);
}

#[cfg(feature = "tiled")]
#[test]
fn check_names_an_image_that_the_game_cannot_draw() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.png"), b"\x89PNG\r\n\x1a\nand no more").unwrap();
    let terrain = r##"(version: 1, tile_types: [(name: "A", symbol: '.', color: "#000000", image: "a.png")])"##;
    std::fs::write(folder.path().join("t.ron"), terrain).unwrap();
    assert!(crate::support::run(&folder, "check t.ron").err.contains("A will be drawn plain"));
}

#[test]
fn a_level_names_a_terrain_in_another_folder_by_a_relative_path() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    [&old, &new].iter().for_each(|path| std::fs::create_dir(path).unwrap());
    std::fs::copy("tests/cases/terrain.ron", old.join("land.ron")).unwrap();
    let level = r#"(version: 1, name: "L", terrain: "land.ron", map: ["."], units: [])"#;
    std::fs::write(old.join("l.ron"), level).unwrap();
    Scenario::load(old.join("l.ron")).unwrap().save(new.join("l.ron")).unwrap();
    assert!(std::fs::read_to_string(new.join("l.ron")).unwrap().contains("\"../old/land.ron\""));
}
