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
    let files = files.map(|file| if file.is_dir() { file.join("map.tmx") } else { file });
    let maps: Vec<_> = files.filter(|file| file.extension().unwrap() == "tmx").collect();
    assert_eq!(maps.len(), 21);
    for map in maps {
        let text = fs::read_to_string(&map).unwrap();
        let question = text.split_once(". -->").unwrap().0.rsplit_once(" To ").unwrap().1;
        let (to, due) = question.split_once(": ").unwrap();
        let answer = run(".", &format!("route {} --to {to} --json", map.display())).json();
        match due.split_once(' ').unwrap() {
            ("no", "route") => assert_eq!(answer["outcome"], "no_route", "{map:?}"),
            ("outcome", outcome) => assert_eq!(answer["outcome"], outcome, "{map:?}"),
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

#[test]
fn a_name_is_split_into_words_and_is_a_wall_unsure_or_nothing() {
    let walls = [
        "MAP_COLLISION_LAYER",
        "collision_A",
        "ObjectsOnCollide",
        "Blockers2",
        "Walls 01",
        "NPCObstacles",
        "Impassable",
        "Collidable",
    ];
    let unsure = [
        "Wall decoration",
        "NoCollision",
        "non_solid",
        "noncolliding walk",
        "Wallpaper",
        "Not solid",
        "Border",
    ];
    for name in walls.into_iter().chain(unsure).chain(["00", "North ground"]) {
        let as_layer = layer(&format!(r#"name="{name}""#), "", "0,1,0,0,0,0");
        let as_object = format!(
            r#"<objectgroup><object name="{name}" x="16" y="0" width="16" height="16"/></objectgroup>"#
        );
        for folder in [over_ground(&as_layer), over_ground(&as_object)] {
            assert_eq!(costs(&folder.game()).contains('-'), walls.contains(&name), "{name}");
            let warnings = run(folder.0.path(), "check m.tmx").err;
            assert_eq!(warnings.contains("not taken for walls"), unsure.contains(&name), "{name}");
        }
    }
}

#[test]
fn no_step_crosses_a_wall_that_runs_from_side_to_side_at_any_slant_or_thickness() {
    let map = r#"orientation="orthogonal" width="6" height="6" tilewidth="16" tileheight="16""#;
    let ground = format!(
        r#"<layer width="6" height="6"><data encoding="csv">{}1</data></layer>"#,
        "1,".repeat(35)
    );
    for degrees in (0..180).step_by(5) {
        for thickness in [0, 2, 9, 14, 20] {
            let wall = format!(
                r#"<objectgroup name="Collision"><object x="47" y="42" rotation="{degrees}">
                <polygon points="-200,0 200,0 200,{thickness} -200,{thickness}"/></object></objectgroup>"#
            );
            let game = Folder::with(map, &(ground.clone() + &wall)).game();
            let (sin, cos) = (degrees as f32).to_radians().sin_cos();
            // From the wall's corner to a cell's centre, which is nudged to settle ties.
            let side = |at: &marchland::Tile| {
                (16.0 * at.y as f32 - 33.987) * cos - (16.0 * at.x as f32 - 38.99) * sin > 0.0
            };
            let reached = game.arrivals(game.units().next().unwrap().0, 30);
            let beyond = reached.keys().filter(|&at| side(at)).count();
            assert!(
                reached.len() > 8 && [0, reached.len()].contains(&beyond),
                "{degrees}°, {thickness}"
            );
        }
    }
}

#[test]
fn an_object_comes_before_its_template_its_tile_its_class_and_its_layer() {
    let folder = over_ground("");
    let write = |name: &str, text: &str| fs::write(folder.path(name), text).unwrap();
    let cost = |cost: &str| properties(&[("movement_cost", cost)]);
    let collides = |value| properties(&[("collides", value)]);
    write(
        "p.tiled-project",
        r#"{"propertyTypes": [{"name": "Mud", "members": [{"name": "movement_cost", "value": 5}]}]}"#,
    );
    write(
        "t.tx",
        &format!(
            r#"<template><tileset firstgid="1" source="land.tsx"/><object gid="2" width="16" height="16">{}</object></template>"#,
            cost("3")
        ),
    );
    write(
        "land.tsx",
        &format!(
            r#"<tileset name="s" tilewidth="16" tileheight="16"><image source="s.png" width="96" height="16"/>
        <tile id="1" type="Mud">{}</tile> <tile id="2" type="Mud"/></tileset>"#,
            collides("true")
        ),
    );
    let objects = [
        format!(r#"template="t.tx">{}"#, cost("2")),
        r#"template="t.tx">"#.into(),
        r#"gid="2">"#.into(),
        r#"gid="3">"#.into(),
        r#"gid="4">"#.into(),
        format!(r#"gid="2">{}"#, collides("false")),
    ];
    let place = |(index, rest): (usize, &String)| {
        format!(r#"<object x="{}" y="{}" {rest}</object>"#, index % 3 * 16, index / 3 * 16 + 16)
    };
    let objects: String = objects.iter().enumerate().map(place).collect();
    let map = fs::read_to_string(folder.path("m.tmx")).unwrap();
    write(
        "m.tmx",
        &map.replace("</map>", &format!("<objectgroup>{}{objects}</objectgroup></map>", cost("7"))),
    );
    assert_eq!(costs(&folder.game()), "2 3 - 5 7 5");
}

#[test]
fn an_instance_of_a_template_has_the_class_that_tiled_1_9_writes() {
    let folder = over_ground(
        r#"<objectgroup><object id="1" template="t.tx" name="Bo" class="unit" x="40" y="8"/></objectgroup>"#,
    );
    fs::write(folder.path("t.tx"), "<template><object><point/></object></template>").unwrap();
    assert_eq!(at(&folder.game(), "Bo"), (2, 0));
}

#[test]
fn the_project_is_the_map_s_own_and_names_files_from_its_own_folder() {
    let level =
        Folder::with(&format!(r#"{ORTHOGONAL} class="Level""#), &layer("", "", "1,2,1,1,1,1"));
    let project = |members: &str| {
        format!(r#"{{"propertyTypes": [{{"name": "Level", "members": [{members}]}}]}}"#)
    };
    let write = |name: &str, text: &str| fs::write(level.path(name), text).unwrap();
    for folder in ["maps", "elsewhere"] {
        fs::create_dir(level.path(folder)).unwrap();
    }
    for file in ["m.tmx", "land.tsx"] {
        fs::rename(level.path(file), level.path("maps").join(file)).unwrap();
    }
    write(
        "own.tiled-project",
        &project(r#"{"name": "terrain", "type": "file", "value": "t.ron"}"#),
    );
    write("._own.tiled-project", "\0\u{5}Mac OS X");
    write(
        "elsewhere/other.tiled-project",
        &project(r#"{"name": "terrain", "value": "missing.ron"}"#),
    );
    write(
        "t.ron",
        r##"(version: 1, tile_types: [(name: "Swamp", symbol: '~', color: "#000000", movement_cost: 9)])"##,
    );
    let answer =
        run(level.path("elsewhere"), "route ../maps/m.tmx --from 0,0 --to 1,0 --json").json();
    assert_eq!(answer["cost"], 9.0);
}

#[test]
fn a_wall_that_clips_a_corner_stops_both_diagonals_in_a_save_and_in_fog_too() {
    let post = r#"<objectgroup name="Collision"><object x="13" y="13" width="6" height="6"/></objectgroup>
        <objectgroup><object id="9" name="A" type="unit" x="8" y="8"/></objectgroup>"#;
    let mut game = over_ground(post).game();
    let mut rules = *game.rules();
    rules.fog = true;
    game.set_rules(rules).unwrap();
    for game in [marchland::Game::from_ron(&game.to_ron()).unwrap(), game] {
        let id = game.unit_named("A").unwrap();
        let has_step = |from, to| game.steps(id, from).iter().any(|step| step.0 == to);
        assert!(!has_step(tile(0, 0), tile(1, 1)) && !has_step(tile(1, 0), tile(0, 1)));
        assert!(has_step(tile(1, 0), tile(2, 1)) && has_step(tile(0, 0), tile(1, 0)));
        assert_eq!(game.preview(id, tile(1, 1)).unwrap().steps().len(), 2);
    }
}

#[test]
fn without_its_picture_a_wall_layer_keeps_its_filler_open_or_the_error_names_the_picture() {
    let unit = r#"<objectgroup><object id="9" name="A" type="unit" x="8" y="8"/></objectgroup>"#;
    let [full, sparse] = ["1,1,6,1,1,1", "1,1,6,0,0,0"].map(|cells| {
        let folder = over_ground(&(layer(r#"name="Collision""#, "", cells) + unit));
        let tileset = r#"<tileset name="s" tilewidth="16" tileheight="16"><image source="gone.png" width="96" height="16"/></tileset>"#;
        fs::write(folder.path("land.tsx"), tileset).unwrap();
        folder
    });
    assert_eq!(costs(&full.game()), "1 1 - 1 1 1");
    assert!(
        Scenario::load(sparse.path("m.tmx"))
            .unwrap_err()
            .cause()
            .contains("gone.png cannot be read")
    );
}

#[test]
fn a_tile_offset_is_scaled_with_a_picture_that_is_drawn_at_the_grid_s_size() {
    let folder = over_ground(&layer("", "", "2,0,0,0,0,0"));
    let tileset = r#"<tileset name="s" tilewidth="32" tileheight="32" tilerendersize="grid"><tileoffset x="32" y="0"/>
        <image source="s.png" width="64" height="32"/>
        <tile id="1"><objectgroup><object x="0" y="0" width="32" height="32"/></objectgroup></tile></tileset>"#;
    fs::write(folder.path("land.tsx"), tileset).unwrap();
    assert_eq!(costs(&folder.game()), "1 - 1 1 1 1");
}
