//! Maps made in Tiled.

use std::{fs, path::PathBuf};

use marchland::{Command, Game, HexLayout, Layout, Scenario, Shortfall};

use crate::support::{at, destination, id, run, tile, turns};

pub const ORTHOGONAL: &str =
    r#"orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16""#;

/// Tile 1 says nothing, 2 is swamp, 3 is water, 4 costs 1.5, and 5 has a bad cost.
const TILES: &str = r#"name="land" tilewidth="16" tileheight="16" tilecount="8" columns="4" margin="1" spacing="2">
    <image source="land.png" width="72" height="36"/>
    <tile id="1" type="swamp"/> <tile id="2" class="WATER"/>
    <tile id="3" type="Ford"><properties><property name="Movement_Cost" value="1.5"/></properties></tile>
    <tile id="4"><properties><property name="movement_cost" type="float" value="-2"/></properties></tile>
    </tileset>"#;

pub struct Folder(pub tempfile::TempDir);

pub fn layer(attributes: &str, inside: &str, tiles: &str) -> String {
    format!(
        r#"<layer width="3" height="2" {attributes}>{inside}<data encoding="csv">{tiles}</data></layer>"#
    )
}

pub fn properties(pairs: &[(&str, &str)]) -> String {
    let each =
        pairs.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", each.collect::<String>())
}

impl Folder {
    pub fn with(attributes: &str, content: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let map = format!(
            "<?xml version=\"1.0\"?>\n<map version=\"1.10\" {attributes}>\n<tileset firstgid=\"1\" source=\"land.tsx\"/>\n{content}</map>"
        );
        fs::write(folder.path("m.tmx"), map).unwrap();
        fs::write(folder.path("land.tsx"), format!("<tileset {TILES}")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn game(&self) -> Game {
        Scenario::load(self.path("m.tmx")).unwrap().into_game()
    }

    fn error(&self) -> String {
        Scenario::load(self.path("m.tmx")).unwrap_err().to_string()
    }
}

/// What a walker pays for each tile, row by row.
pub fn costs(game: &Game) -> String {
    let map = game.map();
    let grid = game.map().grid();
    let cost = |tile| map.terrain().cost("walk", map.tile_type(tile).unwrap().name()).unwrap();
    grid.tiles()
        .map(|tile| cost(tile).map_or("-".into(), |it| it.to_string()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn every_encoding_gives_the_same_map() {
    let listed = r#"<tile gid="1"/> <tile gid="2"/><tile gid="1"/><tile/><tile gid="2147483651"/><tile gid="1"/>"#;
    for (encoding, data) in [
        (r#"encoding="csv""#, "\r\n1,2,1,\r\n0,2147483651,1\r\n"),
        (r#"encoding="base64""#, "AQAAAAIAAAABAAAAAAAAAAMAAIABAAAA"),
        (r#"encoding="base64" compression="zlib""#, "eJxjZGBgYAJiRgYIYGZgaACxAQMEAIk="),
        (
            r#"encoding="base64" compression="gzip""#,
            "H4sIAAAAAAACA2NkYGBgAmJGBghgZmBoALEBDpiXwRgAAAA=",
        ),
        (r#"encoding="base64" compression="zstd""#, "KLUv/SAYwQAAAQAAAAIAAAABAAAAAAAAAAMAAIABAAAA"),
        ("", listed),
    ] {
        let layer =
            format!(r#"<layer width="3" height="2"><data {encoding}>{data}</data></layer>"#);
        assert_eq!(costs(&Folder::with(ORTHOGONAL, &layer).game()), "1 2 1 - - 1", "{encoding}");
    }
}

#[test]
fn a_map_that_knows_nothing_of_us_opens_and_check_says_how_to_price_it() {
    let folder = Folder::with(ORTHOGONAL, &layer("", "", "1,1,1,0,0,1"));
    let game = folder.game();
    assert_eq!((costs(&game), game.units().count()), ("1 1 1 - - 1".into(), 1));
    assert_eq!(
        game.map().terrain().cost("fly", game.map().tile_type(tile(0, 1)).unwrap().name()),
        Ok(None)
    );
    let check = run(folder.0.path(), "check m.tmx");
    assert!(
        check.status == Some(0)
            && check.err.contains("`movement_cost`")
            && check.err.contains("land.png")
    );
    assert_eq!(run(folder.0.path(), "route m.tmx --from 0,0 --to 2,1 --json").json()["cost"], 2.0);
}

#[test]
fn the_topmost_layer_that_says_anything_decides() {
    let layers = [
        layer("", "", "3,3,3,2,2,2"),
        format!(
            "<group>{}{}</group>",
            properties(&[("MOVEMENT_COST", "1/2")]),
            layer("", "", "0,1,4,0,0,0")
        ),
        layer("", "", "1,1,1,1,0,0"),
        layer(r#"visible="0""#, &properties(&[("walkable", "False")]), "0,0,0,0,1,0"),
    ];
    let game = Folder::with(ORTHOGONAL, &layers.concat()).game();
    assert_eq!(costs(&game), "- 0.5 1.5 2 - 2");
    assert_eq!(game.map().tile_type(tile(2, 0)).unwrap().name(), "Ford");
}

#[test]
fn a_tileset_from_an_old_tiled_is_counted_from_its_image() {
    let folder = Folder::with(ORTHOGONAL, &layer("", "", "1,2,6,6,6,7"));
    // It holds six tiles.
    image::RgbaImage::new(50, 35).save(folder.path("old.png")).unwrap();
    for image in [r#"source="old.png""#, r#"source="gone.png" width="50" height="35""#] {
        let set = format!(
            r#"<tileset name="old" tilewidth="16" tileheight="16"><image {image}/></tileset>"#
        );
        fs::write(folder.path("land.tsx"), set).unwrap();
        assert!(run(folder.0.path(), "check m.tmx").err.contains("in no tileset"));
        fs::write(
            folder.path("six.tmx"),
            fs::read_to_string(folder.path("m.tmx")).unwrap().replace("6,7", "6,6"),
        )
        .unwrap();
        let check = run(folder.0.path(), "check six.tmx");
        assert!(check.status == Some(0) && !check.err.contains("in no tileset"), "{}", check.err);
    }
}

#[test]
fn properties_and_objects_set_the_scenario_up_and_it_saves_without_the_map() {
    let own = properties(&[
        ("Name", "Ford &amp; ferry"),
        ("par", "2"),
        ("shortfall", "carry"),
        ("computer", "rival"),
        ("grid", "square4"),
    ]);
    let objects = format!(
        r#"<objectgroup><object id="1" name="A" type="Unit" x="0" y="0" width="16" height="16">{}</object>
        <object id="2" name="A" class="unit" gid="1" x="0" y="32" width="16" height="16">{}</object>
        <object id="7" type="flag" x="40" y="3"><point/></object></objectgroup>"#,
        properties(&[("speed", "3"), ("destination", "7")]),
        properties(&[("team", "Rival"), ("speed", "1/3")]),
    );
    let folder = Folder::with(ORTHOGONAL, &(own + &layer("", "", "1,4,1,1,1,0") + &objects));
    let scenario = Scenario::load(folder.path("m.tmx")).unwrap();
    assert_eq!((scenario.name(), scenario.par()), ("Ford & ferry", Some(2)));
    assert!(scenario.save(folder.path("m.tmx")).is_err());
    let game = scenario.into_game();
    assert_eq!(
        (game.rules().shortfall, game.map().grid().layout()),
        (Shortfall::Carry, Layout::Square4)
    );
    assert_eq!((at(&game, "A 2"), destination(&game, "A")), ((0, 1), Some((2, 0))));
    assert!(game.is_computer(id(&game, "A 2")));

    let text = game.to_ron();
    drop(folder);
    let mut loaded = Game::from_ron(&text).unwrap();
    assert_eq!((costs(&loaded), loaded.to_ron()), (costs(&game), text));
    turns(&mut loaded, 1);
    assert_eq!(loaded.winner(), Some("Player"));
}

#[test]
fn objects_land_on_their_tiles_in_every_orientation() {
    use HexLayout::*;
    let hexes = |axis, index| {
        format!(
            r#"orientation="hexagonal" hexsidelength="16" staggeraxis="{axis}" staggerindex="{index}" tilewidth="32""#
        )
    };
    for (kind, layout, (x, y)) in [
        (hexes("y", "odd"), Layout::Hex(OddRows), (96, 40)),
        (hexes("y", "even"), Layout::Hex(EvenRows), (80, 40)),
        (hexes("x", "odd"), Layout::Hex(OddColumns), (64, 48)),
        (hexes("x", "even"), Layout::Hex(EvenColumns), (64, 64)),
        (r#"orientation="isometric" tilewidth="64""#.into(), Layout::Square8, (80, 48)),
    ] {
        for (dx, dy) in [(-11, 0), (11, 0), (0, -11), (0, 11)] {
            let unit = format!(
                r#"<objectgroup><object id="1" name="A" type="unit" x="{}" y="{}"/></objectgroup>"#,
                x + dx,
                y + dy
            );
            // The last tile is turned by 120°.
            let content = layer("", "", "1,1,1,1,1,268435458") + &unit;
            let game =
                Folder::with(&format!(r#"{kind} width="3" height="2" tileheight="32""#), &content)
                    .game();
            assert_eq!(
                (game.map().grid().layout(), at(&game, "A"), &*costs(&game)),
                (layout, (2, 1), "1 1 1 1 1 2")
            );
        }
    }
}

#[test]
fn an_infinite_map_is_cut_to_what_is_painted_and_keeps_its_stagger() {
    let map = r#"orientation="hexagonal" hexsidelength="8" staggeraxis="y" staggerindex="odd" infinite="1" width="30" height="20" tilewidth="16" tileheight="16""#;
    let chunk = |x, tiles| format!(r#"<chunk x="{x}" y="-1" width="2" height="1">{tiles}</chunk>"#);
    let unit = format!(
        r#"<objectgroup><object id="1" name="A" type="unit" x="0" y="-4">{}</object></objectgroup>"#,
        properties(&[("destination", "1,-1")])
    );
    let content = format!(
        r#"<layer width="30" height="20"><data encoding="csv">{}{}</data></layer>{unit}"#,
        chunk(-2, "0,1"),
        chunk(0, "2,1")
    );
    let mut game = Folder::with(map, &content).game();
    assert_eq!(
        (&*costs(&game), at(&game, "A"), destination(&game, "A")),
        ("- - - 1 2 1", (0, 1), Some((2, 1)))
    );
    assert!(game.apply(Command::NextTurn).is_ok());
}

#[test]
fn a_mistake_is_named_with_its_place_and_its_fix() {
    let plain = layer("", "", "1,1,1,1,1,1");
    let unit = |x, pairs| {
        format!(
            r#"{plain}<objectgroup><object id="4" name="Bo" type="unit" x="{x}" y="0">{}</object></objectgroup>"#,
            properties(pairs)
        )
    };
    let sized = |size| ORTHOGONAL.replace(r#"width="3""#, size);
    for (attributes, content, words) in [
        (
            ORTHOGONAL.replace("orthogonal", "oblique"),
            plain.clone(),
            &["oblique", "Map Properties"][..],
        ),
        (sized(r#"width="4000000000""#), plain.clone(), &["m.tmx:2", "2,048", "Resize Map"]),
        (ORTHOGONAL.into(), layer("", "", "1,1"), &["fewer tiles"]),
        (ORTHOGONAL.into(), layer("", "", "0,0,0,0,0,0"), &["no tile of this map is painted"]),
        (
            ORTHOGONAL.into(),
            layer("", "", "5,1,1,1,1,1"),
            &["tile 4 of the tileset \"land\"", "movement_cost", "-2"],
        ),
        (
            ORTHOGONAL.into(),
            layer(r#"name="Walls""#, &properties(&[("walkable", "maybe")]), "1,1,1,1,1,1"),
            &["\"Walls\"", "`true`"],
        ),
        (
            ORTHOGONAL.into(),
            unit(0, &[("movement", "hovver")]),
            &["object 4 \"Bo\"", "did you mean `hover`"],
        ),
        (ORTHOGONAL.into(), unit(900, &[]), &["object 4", "off the map"]),
        (
            ORTHOGONAL.into(),
            properties(&[("shortfall", "Cary")]) + &plain,
            &["`shortfall`", "`Carry`"],
        ),
        (
            ORTHOGONAL.into(),
            r#"<tileset firstgid="9" source="gone.tsx"/>"#.into(),
            &["m.tmx", "gone.tsx", "put the file there"],
        ),
        (ORTHOGONAL.into(), "<group>".repeat(100_000), &["too deep"]),
    ] {
        let error = Folder::with(&attributes, &content).error();
        assert!(words.iter().all(|words| error.contains(words)), "{words:?} in {error}");
    }
}

#[test]
fn no_damage_to_a_map_or_its_tileset_causes_a_panic() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let map = fs::read_to_string("assets/scenarios/13-the-water-meadows.tmx")
        .unwrap()
        .replace("../art/meadows", "land");
    let texts =
        [("m.tmx", map), ("land.tsx", fs::read_to_string("assets/art/meadows.tsx").unwrap())];
    for (_, mut rng) in crate::random::seeds(400) {
        for (name, text) in &texts {
            let mut parts: Vec<_> = text.split('"').collect();
            let index = rng.usize(..parts.len());
            let other = parts[rng.usize(..parts.len())];
            if rng.bool() {
                parts[index] = crate::random::pick(
                    &mut rng,
                    &["0", "-1", "4294967295", "", "NaN", "1e30", "2047", other],
                );
            }
            fs::write(folder.path(name), parts.join("\"")).unwrap();
        }
        let loaded = Scenario::load(folder.path("m.tmx"));
        assert!(loaded.map_or_else(
            |error| !error.cause().is_empty(),
            |it| it.into_game().units().count() > 0
        ));
    }
}
