//! What is written reads back the same.

use std::path::Path;

use fastrand::Rng;

use super::{SavedGame, Scenario, Source, disk::write_atomically};
use crate::{
    Command, Diagonal, Game, Grid, Layout, Map, OtherUnits, Points, Rules, Shortfall, Terrain,
    Tile, Unit, Unreachable, WhenBlocked, Wrap,
};

const AWKWARD: [&str; 6] =
    ["say \"go\"", "back\\slash", "Разведчик", "斥候 🚩", "// two\nlines\r", "e\u{301}'"];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn any_grid(rng: &mut Rng) -> Grid {
    Grid::new(
        2 * rng.usize(3..9),
        2 * rng.usize(3..7),
        pick(rng, &Layout::ALL),
        pick(rng, &Wrap::ALL),
    )
    .unwrap()
}

fn any_rules(rng: &mut Rng) -> Rules {
    use OtherUnits::{Block, PassAll, PassFriends, Stack};
    Rules {
        map_known: rng.bool(),
        stop_on_sighting: rng.bool(),
        end_when_certain: rng.bool(),
        zones: [
            crate::Zones::StopOnEntry,
            crate::Zones::StopAlongside,
            crate::Zones::NoStepBetween,
        ][rng.usize(..3)],
        fog: rng.bool(),
        shortfall: pick(rng, &[Shortfall::Enter, Shortfall::Carry, Shortfall::Wait]),
        diagonal: pick(rng, &[Diagonal::One, Diagonal::Euclidean]),
        cut_corners: rng.bool(),
        other_units: pick(rng, &[PassFriends, PassAll, Block, Stack]),
        zone_of_control: rng.bool(),
        when_blocked: pick(rng, &[WhenBlocked::Reroute, WhenBlocked::Halt]),
        unreachable: pick(rng, &[Unreachable::Cancel, Unreachable::Approach]),
    }
}

fn any_tile(game: &Game, rng: &mut Rng) -> Tile {
    Tile::new(rng.i32(0..game.map().grid().width()), rng.i32(0..game.map().grid().height()))
}

fn any_command(game: &Game, rng: &mut Rng) -> Command {
    let id = pick(rng, &game.units().map(|(id, _)| id).collect::<Vec<_>>());
    match rng.u8(..5) {
        0 | 1 => Command::Go(id, any_tile(game, rng)),
        2 => Command::GoOn(id, any_tile(game, rng)),
        _ => Command::NextTurn,
    }
}

fn read(path: &Path, text: &str) -> SavedGame {
    Source::new(path, text).playable().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn loading_and_playing_on_equals_never_having_stopped() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut start = Scenario::generate(any_grid(&mut rng), seed).unwrap();
        start.game.set_rules(any_rules(&mut rng)).unwrap();
        let mut unbroken = SavedGame::new(start, None);
        let mut resumed = unbroken.clone();
        for _ in 0..20 {
            if rng.u8(..3) == 0 {
                resumed = read(Path::new("save.ron"), &resumed.to_ron());
            }
            let command = any_command(&unbroken.game, &mut rng);
            assert_eq!(
                resumed.game.apply(command.clone()),
                unbroken.game.apply(command),
                "seed {seed}"
            );
            assert_eq!(
                format!("{:?}", resumed.game.flags()),
                format!("{:?}", unbroken.game.flags())
            );
            assert!(resumed.game.movers().eq(unbroken.game.movers()), "seed {seed}");
        }
        assert_eq!(resumed.game.map(), unbroken.game.map());
    }
}

#[test]
fn a_written_scenario_reads_back_equal() {
    let folder = tempfile::tempdir().unwrap();
    let terrain_file = folder.path().join("térrain.ron");
    let terrain = r##"(version: 1, edge_types: [(name: "a \"brook\"", color: "#000000")], tile_types: [
        (name: "Quote", symbol: '"', color: "#000000"), (name: "Slash", symbol: '\\', color: "#000000"),
        (name: "森", symbol: '森', color: "#000000", movement_cost: "2/7"), (name: "Blank", symbol: ' ', color: "#000000")],
        movement_types: [(name: "лететь", elsewhere: Cost("1/3"))])"##;
    write_atomically(&terrain_file, terrain).unwrap();
    let terrain = Terrain::load(&terrain_file).unwrap();
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let grid = any_grid(&mut rng);
        let mut map = Map::filled(terrain.clone(), grid, "Blank").unwrap();
        for tile in grid.tiles() {
            map.set_tile(tile, pick(&mut rng, &["Quote", "Slash", "森", "Blank"])).unwrap();
            if let Some(near) = grid.across_sides(tile).nth(rng.usize(..30)) {
                map.set_edge(tile, near, Some("a \"brook\"")).unwrap();
            }
        }
        let mut game = Game::new(map, any_rules(&mut rng));
        for name in AWKWARD {
            let unit = Unit::new(name, any_tile(&game, &mut rng))
                .with_speed(
                    pick(&mut rng, &["2", "0.001", "5/7", "1.2345", "1000"])
                        .parse::<Points>()
                        .unwrap(),
                )
                .with_movement(pick(&mut rng, &["walk", "лететь"]))
                .with_team(pick(&mut rng, &AWKWARD));
            if let Ok(id) = game.add_unit(unit.clone()) {
                game.set_computer(unit.team(), rng.bool()).unwrap();
                rng.bool().then(|| game.apply(Command::Go(id, any_tile(&game, &mut rng))));
            }
            game.add_flag(any_tile(&game, &mut rng)).ok();
        }
        let name = pick(&mut rng, &AWKWARD).into();
        let briefing = pick(&mut rng, &AWKWARD).into();
        let par = rng.bool().then(|| rng.u64(1..99));
        let written = Scenario { name, briefing, par, terrain_file: terrain_file.clone(), game };

        let text = written.to_ron(Some(folder.path()));
        assert!(text.contains("terrain: \"térrain.ron\""), "{text}");
        let contents = |Scenario { name, briefing, par, game, .. }: &Scenario| {
            let units = game
                .units()
                .map(|(id, unit)| (unit.clone(), game.destination(id), game.is_computer(id)));
            let words = (name.clone(), briefing.clone(), *par);
            (
                words,
                game.map().clone(),
                *game.rules(),
                units.collect::<Vec<_>>(),
                game.flags().to_vec(),
            )
        };
        assert_eq!(contents(&read(&folder.path().join("s.ron"), &text).start), contents(&written));
        let saved = SavedGame::new(written, None);
        assert_eq!(
            contents(&read(Path::new("save.ron"), &saved.to_ron()).start),
            contents(&saved.start)
        );
    }
}

#[test]
fn a_save_with_any_digit_changed_is_refused_or_plays_on_without_a_panic() {
    let mut rng = Rng::with_seed(1);
    let mut saved = SavedGame::new(Scenario::generate(any_grid(&mut rng), 3).unwrap(), None);
    saved.game.set_rules(Rules { shortfall: Shortfall::Carry, ..Rules::default() }).unwrap();
    saved.start.game = saved.game.clone();
    (0..12).for_each(|_| drop(saved.game.apply(any_command(&saved.game, &mut rng))));
    let text = saved.to_ron();
    let mut refused = 0;
    for (at, _) in
        text[..text.find("terrain:").unwrap()].match_indices(|c: char| c.is_ascii_digit())
    {
        for digits in ["0", "7", "-1", "4294967295"] {
            match Source::new(
                Path::new("save.ron"),
                &[&text[..at], digits, &text[at + 1..]].concat(),
            )
            .playable()
            {
                Ok(mut saved) => (0..3).for_each(|_| drop(saved.game.apply(Command::NextTurn))),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 20);
}

#[test]
fn a_failed_write_leaves_the_old_file_whole_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.ron");
    write_atomically(&path, "old").unwrap();
    assert!(write_atomically(&path, &" ".repeat((64 << 20) + 1)).is_err());
    std::fs::create_dir(folder.path().join("taken")).unwrap();
    assert!(write_atomically(&folder.path().join("taken"), "new").is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

/// The left, top, right and bottom of each picture that is not on a tile layer, in the order of drawing.
#[cfg(feature = "tiled")]
fn free_pictures(tileset: &str, layers: &str) -> Vec<[f32; 4]> {
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="s" tilewidth="16" tileheight="16" {tileset}><image source="s.png" width="16" height="16"/></tileset>
        <layer width="3" height="1"><data encoding="csv">1,1,1</data></layer>{layers}</map>"#
    );
    let level = super::Source::new("m.tmx".as_ref(), &map).playable().unwrap();
    let decals = &level.game.map().artwork().unwrap().layers.last().unwrap().free;
    let bounds = |[[left, top], _, [right, bottom], _]: [[f32; 2]; 4]| {
        [left, top, right, bottom].map(|it| (it + 8.0).round())
    };
    decals.iter().map(|(decal, _)| bounds(decal.corners)).collect()
}

#[cfg(feature = "tiled")]
#[test]
fn tiled_pictures_follow_the_fill_mode_the_repeat_and_the_draw_order() {
    let wide =
        r#"<objectgroup><object gid="1" x="0" y="16" width="48" height="16"/></objectgroup>"#;
    assert_eq!(free_pictures("", wide), [[0.0, 0.0, 48.0, 16.0]]);
    assert_eq!(free_pictures(r#"fillmode="preserve-aspect-fit""#, wide), [[16.0, 0.0, 32.0, 16.0]]);

    let lefts =
        |layers: String| free_pictures("", &layers).iter().map(|it| it[0]).collect::<Vec<_>>();
    let image = |repeat| {
        format!(
            r#"<imagelayer offsetx="5" {repeat}><image source="i.png" width="20" height="20"/></imagelayer>"#
        )
    };
    assert_eq!(lefts(image("")), [5.0]);
    assert_eq!(lefts(image(r#"repeatx="1""#)), [-15.0, 5.0, 25.0, 45.0]);

    let two = |order| {
        format!(
            r#"<objectgroup {order}><object gid="1" x="1" y="16"/><object gid="1" x="2" y="12"/></objectgroup>"#
        )
    };
    assert_eq!(lefts(two("")), [2.0, 1.0]);
    assert_eq!(lefts(two(r#"draworder="index""#)), [1.0, 2.0]);
}
