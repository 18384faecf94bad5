//! Tiled maps as people really make them: their walls, their classes, and their JSON.

use std::fs;

use marchland::Scenario;

use crate::{
    support::{at, run, tile},
    tiled::{Folder, ORTHOGONAL, costs, layer, properties},
};

/// Each file says its answer, as in `To 2,0: cost 4.`
#[test]
fn the_small_cases_have_their_answers() {
    let files = fs::read_dir("tests/cases/tiled").unwrap().flatten().map(|entry| entry.path());
    let maps: Vec<_> = files.filter(|file| file.extension().unwrap() == "tmx").collect();
    assert_eq!(maps.len(), 8);
    for map in maps {
        let text = fs::read_to_string(&map).unwrap();
        let due = text.split_once("To 2,0: ").unwrap().1.split_once(". -->").unwrap().0;
        let answer = run(".", &format!("route {} --to 2,0 --json", map.display())).json();
        match due.split_once(' ').unwrap() {
            ("no", "route") => assert_eq!(answer["outcome"], "no_route", "{map:?}"),
            (field, value) => assert_eq!(answer[field].as_f64(), value.parse().ok(), "{map:?}"),
        }
        assert!(!run(".", &format!("check {}", map.display())).err.contains("tileset"), "{map:?}");
    }
}

fn over_ground(content: &str) -> Folder {
    Folder::with(ORTHOGONAL, &(layer("", "", "1,1,1,1,1,1") + content))
}

#[test]
fn walls_are_found_by_the_usual_signs_and_our_own_properties_come_first() {
    let shapes =
        |layer: &str, objects: &str| format!("<objectgroup {layer}>{objects}</objectgroup>");
    let open = properties(&[("walkable", "true")]);
    for (content, expected, words) in [
        (
            layer(r#"name="COLLISIONS" visible="false""#, "", "0,1,0,0,0,1"),
            "1 - 1 1 1 -",
            "the layer \"COLLISIONS\"",
        ),
        (layer(r#"name="Walls""#, &open, "0,1,0,0,0,1"), "1 1 1 1 1 1", ""),
        (
            layer(r#"name="Solid""#, "", "1,1,0,0,0,0") + &layer("", "", "0,4,0,0,0,0"),
            "- 1.5 1 1 1 1",
            "Solid",
        ),
        (
            layer(r#"name="Walkable""#, "", "1,0,0,0,0,0"),
            "1 1 1 1 1 1",
            "\"Walkable\"; its property `walkable`",
        ),
        (
            shapes(r#"name="obstacles""#, r#"<object x="4" y="0" width="26" height="12"/>"#),
            "- - 1 1 1 1",
            "obstacles",
        ),
        (
            shapes(
                "",
                r#"<object type="Collider" x="2" y="2"><polygon points="0,0 0,34 34,0"/></object>"#,
            ),
            "- - 1 - 1 1",
            "of the class",
        ),
        (
            shapes(
                "",
                r#"<object type="wall" x="17" y="0" width="30" height="32"><ellipse/></object>"#,
            ),
            "1 - - 1 - -",
            "wall",
        ),
        (
            shapes(
                "",
                &format!(
                    r#"<object gid="1" x="16" y="32" width="16" height="16">{}</object>"#,
                    properties(&[("movement_cost", "3")])
                ),
            ),
            "1 1 1 1 3 1",
            "",
        ),
    ] {
        let folder = over_ground(&content);
        assert_eq!(costs(&folder.game()), expected, "{content}");
        assert!(run(folder.0.path(), "check m.tmx").err.contains(words), "{content}");
    }

    let line = r#"<object x="16" y="0"><polyline points="0,0 0,16 16,16"/></object>"#;
    let game = over_ground(&shapes(r#"name="Walls""#, line)).game();
    let sides = [((0, 0), (1, 0)), ((1, 0), (1, 1)), ((0, 1), (1, 1)), ((2, 0), (2, 1))];
    let is_walled =
        |(a, b): ((i32, i32), (i32, i32))| game.map().edge_type(a.into(), b.into()).is_some();
    assert_eq!(sides.map(is_walled), [true, true, false, false]);
}

#[test]
fn a_tile_is_a_wall_by_its_property_or_its_shapes_but_not_if_nothing_is_drawn_on_it() {
    let folder = over_ground(
        &(layer("", "", "2,3,2147483652,0,4,0") + &layer(r#"name="obstacles""#, "", "0,0,0,5,0,6")),
    );
    let tileset = format!(
        r#"<tileset name="s" tilewidth="16" tileheight="16"><image source="s.bmp"/>
        <tile id="1">{}</tile> <tile id="2">{}</tile>
        <tile id="3"><objectgroup><object x="0" y="0" width="24" height="16"/></objectgroup></tile></tileset>"#,
        properties(&[("collides", "true")]),
        properties(&[("collides", "false")]),
    );
    fs::write(folder.path("land.tsx"), tileset.replace("24", "6")).unwrap();
    let pixel = |x, _| image::Rgba([9, 9, 9, if x >= 80 { 255 } else { 0 }]);
    image::RgbaImage::from_fn(96, 16, pixel).save(folder.path("s.bmp")).unwrap();
    assert_eq!(costs(&folder.game()), "- 1 1 1 1 -");
    fs::write(folder.path("land.tsx"), tileset.replace("24", "30")).unwrap();
    assert_eq!(costs(&folder.game()), "- - - 1 - -");
}

#[test]
fn a_json_map_with_its_tileset_template_and_class_property_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "m.tmj",
            r#"{"type":"map","version":"1.10","orientation":"orthogonal","width":3,"height":1,"tilewidth":16,"tileheight":16,"infinite":false,
            "properties":[{"name":"briefing","type":"string","value":"a <b> & \"c\"\nd"}],
            "tilesets":[{"firstgid":1,"source":"s.tsj"}],"layers":[
            {"type":"tilelayer","name":"g","id":1,"width":3,"height":1,"x":0,"y":0,"opacity":1,"visible":true,"data":[1,2,1]},
            {"type":"objectgroup","name":"o","id":2,"objects":[{"id":1,"template":"u.tj","x":40,"y":8}]}]}"#,
        ),
        (
            "s.tsj",
            r#"{"type":"tileset","name":"s","tilewidth":16,"tileheight":16,"image":"gone.png","imagewidth":32,"imageheight":16,
            "tiles":[{"id":1,"properties":[{"name":"ground","type":"class","propertytype":"G","value":{"movement_cost":2.5}}]}]}"#,
        ),
        ("u.tj", r#"{"type":"template","object":{"id":0,"name":"Bo","type":"unit","point":true}}"#),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let scenario = Scenario::load(folder.path().join("m.tmj")).unwrap();
    assert_eq!(scenario.briefing(), "a <b> & \"c\"\nd");
    let game = scenario.into_game();
    assert_eq!((costs(&game), at(&game, "Bo")), ("1 2.5 1".into(), (2, 0)));
}

#[test]
fn a_staggered_map_is_an_isometric_one_and_an_object_stands_on_its_cell() {
    // The swamp is Tiled's cell (1, 1), with its centre at this point.
    for (stagger, [x, y]) in [
        (r#"staggeraxis="y" staggerindex="odd""#, [64, 16]),
        (r#"staggeraxis="y" staggerindex="even""#, [48, 16]),
        (r#"staggeraxis="x" staggerindex="odd""#, [32, 32]),
        (r#"staggeraxis="x" staggerindex="even""#, [32, 24]),
    ] {
        let map = format!(
            r#"orientation="staggered" {stagger} width="3" height="2" tilewidth="32" tileheight="16""#
        );
        let unit = format!(
            r#"<objectgroup><object id="1" name="A" type="unit" x="{x}" y="{y}"/></objectgroup>"#
        );
        let game = Folder::with(&map, &(layer("", "", "1,1,1,1,2,1") + &unit)).game();
        let (x, y) = at(&game, "A");
        assert_eq!(game.map().tile_type(tile(x, y)).unwrap().name(), "Swamp", "{stagger}");
        assert_eq!(game.arrivals(game.unit_named("A").unwrap(), 9).len(), 6, "{stagger}");
    }
}

#[test]
fn a_tilesets_offset_moves_the_picture_of_a_unit_and_not_the_unit() {
    let map = r#"orientation="isometric" width="3" height="2" tilewidth="64" tileheight="32""#;
    let unit = r#"<objectgroup><object id="1" name="A" type="unit" gid="1" x="64" y="32" width="64" height="64"/></objectgroup>"#;
    let folder = Folder::with(map, &(layer("", "", "1,1,1,1,1,1") + unit));
    let tileset = r#"<tileset name="s" tilewidth="64" tileheight="64"><tileoffset x="0" y="16"/><image source="s.png" width="64" height="64"/></tileset>"#;
    fs::write(folder.path("land.tsx"), tileset).unwrap();
    assert_eq!(at(&folder.game(), "A"), (1, 0));
}
