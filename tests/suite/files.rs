//! Files as people save them, and files with mistakes in them.

use std::fs;

use marchland::{FileError, Scenario, Terrain};

use crate::support::run;

const SCENARIO: &str = r#"(
    version: 1,
    name: "The ford",
    grid: Square8,
    rules: (shortfall: Enter),
    map: [
        "..~~..",
        "..^^..",
    ],
    edges: {"River": [((3, 0), (4, 0))]},
    units: [
        (name: "Éclaireur", at: (0, 0), speed: 2),
        (name: "Skiff", at: (0, 1), movement: "hover", destination: (5, 1)),
        (name: "Разведчик", at: (5, 0), team: "Rival"),
    ],
    computer: ["Rival"],
    flags: [(2, 0)],
    par: 1,
)
"#;

const TERRAIN: &str = r##"(
    version: 1,
    tile_types: [
        (name: "Grass", symbol: '.', color: "#7fb24a", movement_cost: 1),
        (name: "Rock", symbol: '^', color: "#8a8580", walkable: false),
    ],
    edge_types: [(name: "River", color: "#3f7fbf", extra_cost: 0)],
    movement_types: [(name: "fly", costs: {"Rock": 2}, forbidden: ["River"], elsewhere: Cost(3))],
)
"##;

fn with_file(name: &str, bytes: impl AsRef<[u8]>, line: &str) -> crate::support::Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    run(folder.path(), line)
}

#[test]
fn ordinary_files_read_like_a_clean_one() {
    let simulate =
        |bytes: &[u8]| with_file("s.ron", bytes, "simulate s.ron --turns 3 --json").json();
    let clean = simulate(SCENARIO.as_bytes());
    let variants = [
        format!("\u{feff}{SCENARIO}"),
        SCENARIO.replace('\n', "\r\n"),
        SCENARIO.replace("    ", "\t"),
        SCENARIO.replace(",\n", ", // a note\n").replace("speed: 2", "speed: /* two */ 2 /* */")
            + "// the end",
        SCENARIO.replace("(0, 0)", "(0, 0,)").replace("1,\n)", "1\n)"),
        SCENARIO.replace("    version: 1,\n", "").replace("par: 1,", "par: 1, version: 1"),
        SCENARIO.replace("speed: 2", "speed: 2.0"),
        SCENARIO.replace("speed: 2", "speed: \"4/2\""),
        SCENARIO
            .replace("\"River\"", "\"RIVER\"")
            .replace("\"hover\"", "\"Hover\"")
            .replace("[\"Rival\"]", "[\"rival\"]"),
        format!("Scenario{SCENARIO}"),
    ];
    for variant in variants {
        assert_eq!(simulate(variant.as_bytes()), clean, "{variant}");
    }
    let utf16: Vec<_> =
        format!("\u{feff}{SCENARIO}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(simulate(&utf16), clean);
    assert_eq!(Terrain::from_ron(&TERRAIN.replace("7fb24a", "7FB24A")), Terrain::from_ron(TERRAIN));
}

/// Each mistake is what to replace, what to put there with `▸` where the message must point, and
/// words of the message.
fn assert_refused(clean: &str, read: fn(&str) -> Option<FileError>, mistakes: &[[&str; 3]]) {
    assert_eq!(read(clean), None);
    for [right, wrong, words] in mistakes {
        let marked = clean.replacen(right, wrong, 1);
        let before = marked.split_once('▸').unwrap().0;
        let place =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let error =
            read(&marked.replace('▸', "")).unwrap_or_else(|| panic!("{wrong} was accepted"));
        assert!(
            error.cause().contains(words) && error.position() == Some(place),
            "{wrong} at {place:?}: {error}"
        );
        let shown = error.to_string();
        assert!(shown.contains(&format!(":{}:{}", place.0, place.1)), "{shown}");
    }
}

#[test]
fn each_mistake_in_a_scenario_is_placed_and_explained() {
    let too_wide = format!("▸[\"{}\",", ".".repeat(2049));
    assert_refused(
        SCENARIO,
        |text| Scenario::from_ron(text).err(),
        &[
            ["speed: 2", "▸sped: 2", "did you mean `speed`"],
            ["speed: 2", "speed:▸\u{a0}2", "not an ordinary space"],
            ["    name:", "▸\u{a0}\u{a0}name:", "not an ordinary space"],
            ["        (name: \"Skiff", "    ▸\u{a0}(name: \"Skiff", "not an ordinary space"],
            ["speed: 2", "speed: ▸1/3", "a fraction needs quotes"],
            ["speed: 2", "speed: ▸1 / 3", "a fraction needs quotes"],
            ["(\n", "// mine\n▸name: \"Mine\",\n", "round brackets"],
            ["(\n", "▸{\"version\": 1,\n", "JSON"],
            ["flags", "▸flag", "did you mean `flags`"],
            ["shortfall", "▸short_fall", "did you mean `shortfall`"],
            ["Square8", "▸square8", "`Square8`, `Square4`, `Hex`"],
            ["par: 1", "par: 1, ▸par: 2", "given twice"],
            ["(name: \"Skiff\", ", "▸(", "`name` is missing"],
            ["..^^..", "..^▸?..", "the symbol '?'"],
            ["\"..^^..\"", "▸\"..^^.\"", "has 5 tiles"],
            ["[\n        \"..~~..\",\n        \"..^^..\",", "▸[", "the map is empty"],
            ["[\n        \"..~~..\",", &too_wide, "2,048"],
            ["grid: Square8", "wrap: ▸NorthSouth", "at least 3"],
            ["\"hover\"", "▸\"hovr\"", "did you mean `hover`"],
            ["\"Skiff\"", "▸\"éclaireur\"", "given twice"],
            ["\"River\"", "▸\"Brook\"", "no edge type"],
            ["((3, 0), (4, 0))", "((3, 0), (4, 0)), ▸((4, 0), (3, 0))", "given twice"],
            ["((3, 0), (4, 0))", "▸((3, 0), (4, 1))", "share no side"],
            ["(0, 0)", "▸(6, 0)", "off the map"],
            ["(0, 0)", "▸(-1, 0)", "off the map"],
            ["(0, 0)", "▸[0, 0]", "like (3, 0)"],
            ["(5, 1)", "▸(5, 2)", "off the map"],
            ["(0, 0)", "▸(2, 1)", "cannot stand on Mountain"],
            ["(0, 1)", "▸(0, 0)", "other_units"],
            ["speed: 2", "speed: ▸0", "0.001 to 1,000"],
            ["speed: 2", "speed: ▸-1", "0.001 to 1,000"],
            ["speed: 2", "speed: ▸NaN", "0.001 to 1,000"],
            ["speed: 2", "speed: ▸1000.5", "0.001 to 1,000"],
            ["speed: 2", "speed: ▸\"1/0\"", "0.001 to 1,000"],
            ["speed: 2", "speed: ▸\"fast\"", "not an amount"],
            ["[\"Rival\"]", "[▸\"Rivals\"]", "did you mean `Rival`"],
            ["[(2, 0)]", "[(2, 0), ▸(2, 0)]", "given twice"],
            ["version: 1", "weather: Rain, version: ▸6", "newer"],
            ["grid: Square8", "terrain: ▸\"gone.ron\"", "gone.ron"],
        ],
    );
}

#[test]
fn each_mistake_in_a_terrain_is_placed_and_explained() {
    assert_refused(
        TERRAIN,
        |text| Terrain::from_ron(text).err(),
        &[
            ["color", "▸colour", "did you mean `color`"],
            ["\"#7fb24a\"", "▸\"green\"", "#rrggbb"],
            ["'^'", "▸'.'", "given twice"],
            ["'^'", "▸\"^\"", "single quotes"],
            ["\"Rock\"", "▸\"grass\"", "given twice"],
            ["\"River\"", "▸\"Rock\"", "given twice"],
            ["\"fly\"", "▸\"Walk\"", "built in"],
            ["cost: 1", "cost: ▸0", "0.001 to 1,000"],
            ["cost: 1", "cost: ▸inf", "0.001 to 1,000"],
            ["cost: 0", "cost: ▸-1", "0.001 to 1,000"],
            ["\"Rock\": 2", "\"Rock\": ▸0", "0.001 to 1,000"],
            ["\"Rock\": 2", "\"Rock\": 2, ▸\"rock\": 1", "given twice"],
            ["[\"River\"]", "[▸\"Lava\"]", "no tile or edge type"],
            ["Cost(3)", "Cost(▸0)", "0.001 to 1,000"],
        ],
    );
}

#[test]
fn a_file_cut_off_or_garbled_anywhere_is_refused_without_a_panic() {
    for (cut, _) in SCENARIO.trim_end().char_indices() {
        let error = Scenario::from_ron(&SCENARIO[..cut]).unwrap_err();
        assert!(error.position().is_some() && error.to_string().starts_with("error"), "{error}");
        for stray in ["\"", "'", "é", "(", "\n", "\r", "\\"] {
            let garbled = Scenario::from_ron(&[&SCENARIO[..cut], stray, &SCENARIO[cut..]].concat());
            assert!(garbled.err().is_none_or(|error| error.to_string().starts_with("error")));
        }
    }
    let latin1 = with_file("s.ron", b"(version: 1,\nname: \"caf\xe9\")", "check s.ron");
    assert!(latin1.err.contains("UTF-8") && latin1.err.contains("s.ron:2:11"), "{}", latin1.err);
}

#[test]
fn one_past_a_limit_is_refused_with_the_limit_named() {
    let scenario = |units: usize| {
        let units: String = (0..units)
            .map(|n| format!("(name: \"{n}\", at: ({}, {})),\n", n % 101, n / 101))
            .collect();
        let rows = format!("\"{}\",", ".".repeat(101)).repeat(101);
        Scenario::from_ron(&format!("(version: 1, name: \"x\", map: [{rows}], units: [{units}])"))
    };
    assert!(scenario(10_000).is_ok() && scenario(10_001).unwrap_err().cause().contains("10,000"));
    let terrain = |types: u32| {
        let one =
            |n| format!("(name: \"{n}\", symbol: '\\u{{{:x}}}', color: \"#000000\"),", 0x400 + n);
        Terrain::from_ron(&format!(
            "(version: 1, tile_types: [{}])",
            (0..types).map(one).collect::<String>()
        ))
    };
    assert!(terrain(255).is_ok() && terrain(256).unwrap_err().cause().contains("255"));
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("big.ron")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(run(folder.path(), "check big.ron").err.contains("64 MB"));
}

#[test]
fn check_warns_of_what_cannot_be_meant_and_still_passes() {
    let warnings = [
        ("flags: [(2, 0)]", "flags: [(2, 1)]", "nobody can reach the flag at (2, 1)"),
        ("\"..~~..\",\n        \"..^^..\"", "\"..~~^.\", \"..^^^^\"", "Разведчик can never move"),
        ("flags: [(2, 0)]", "flags: [(2, 0), (1, 0), (1, 1), (4, 1)]", "a par of 1 is impossible"),
    ];
    assert_eq!(with_file("s.ron", SCENARIO, "check s.ron").err, "");
    for (right, unmeant, words) in warnings {
        let run = with_file("s.ron", SCENARIO.replace(right, unmeant), "check s.ron");
        assert!(
            run.status == Some(0) && run.err.starts_with("warning") && run.err.contains(words),
            "{}",
            run.err
        );
    }
    let run = with_file(
        "t.ron",
        TERRAIN.replace("movement_cost: 1", "image: \"lost.png\""),
        "check t.ron",
    );
    assert!(run.status == Some(0) && run.err.contains("lost.png"), "{}", run.err);
}

#[test]
fn a_moving_ai_map_opens_as_a_scenario() {
    let map = "type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n@.T.\r\nO.SG\r\nW...\r\n";
    let answer = with_file("m.map", map, "route m.map --to 3,0 --json").json();
    assert_eq!((answer["cost"].as_f64(), answer["turns"].as_u64()), (Some(4.0), Some(2)));
    let short = with_file("m.map", map.replace("O.SG", "O.S"), "check m.map");
    assert!(short.status == Some(2) && short.err.contains("m.map:6:1"), "{}", short.err);
}
