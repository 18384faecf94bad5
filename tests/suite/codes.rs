//! Level codes.

use std::io::Read;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use marchland::Scenario;

use crate::support::run;

const LEVEL: &str = "assets/scenarios/02-the-kings-road.ron";

fn code_of(file: &str) -> String {
    run(".", &format!("code {file}")).out.trim().to_owned()
}

/// A code that the game would not have written.
fn forged(text: impl Read) -> String {
    let mut bytes = Vec::new();
    flate2::read::ZlibEncoder::new(text, flate2::Compression::fast())
        .read_to_end(&mut bytes)
        .unwrap();
    format!("mlevel-{}", URL_SAFE_NO_PAD.encode(bytes))
}

#[test]
fn a_code_stands_in_for_its_file_in_any_command_and_in_a_link() {
    for file in std::fs::read_dir("assets/scenarios")
        .unwrap()
        .flatten()
        .map(|it| it.path().display().to_string())
    {
        if file.ends_with(".ron") && !std::fs::read_to_string(&file).unwrap().contains("terrain:") {
            let code = code_of(&file);
            assert!(
                code.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
                    && code.len() < 1500,
                "{file}"
            );
            let [from_file, from_code] =
                [&file, &code].map(|it| Scenario::load(it).unwrap().into_game().to_ron());
            assert_eq!(from_file, from_code);
        }
    }
    let link = format!("https://example.org/play/#{}", code_of(LEVEL));
    for command in ["solve", "simulate --turns 2", "route --to 4,4", "code"] {
        assert_eq!(
            run(".", &format!("{command} {link}")).out,
            run(".", &format!("{command} {LEVEL}")).out
        );
    }
    assert_eq!(run(".", &format!("check {link}")).status, Some(0));
}

#[test]
fn the_code_of_each_release_opens() {
    for version in ["v4", "v5"] {
        let sample =
            std::fs::read_to_string(format!("tests/formats/{version}/level-code.txt")).unwrap();
        let level = Scenario::load(sample).unwrap();
        assert_eq!((level.name(), level.par()), ("The King's Road", Some(4)));
    }
}

#[test]
fn a_code_that_is_wrapped_opens_and_one_that_is_cut_anywhere_says_so() {
    let code = code_of(LEVEL);
    let lines: Vec<_> = code.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    assert!(Scenario::load(lines.join("\r\n") + ".").is_ok());
    // The last letter may hold nothing but zeros.
    for length in "mlevel-".len()..code.len() - 2 {
        let error = Scenario::load(&code[..length]).unwrap_err();
        assert!(error.cause().contains("cut short"), "{length}: {error}");
    }
}

#[test]
fn a_code_is_only_a_scenario_within_the_limits_that_names_no_file_but_ours() {
    let level =
        |fields: &str| format!(r#"(version: 4, name: "T", map: ["."], units: [], {fields})"#);
    assert!(Scenario::load(forged(level(r#"terrain: "@shipped/coast.ron""#).as_bytes())).is_ok());
    let save = Scenario::load(LEVEL).unwrap().into_game().to_ron();
    for (text, cause) in [
        (level(r#"terrain: "assets/terrain.ron""#), "not one of the game's own"),
        (
            level(r#"terrain: "@shipped/../tests/formats/v1/terrain.ron""#),
            "not one of the game's own",
        ),
        (level(r#"art: "tests/cases/tiled/thin-wall.tmx""#), "not one of the game's own"),
        (level("").replace("version: 4", "version: 99"), "newer"),
        (save, "no scenario"),
    ] {
        let error = Scenario::load(forged(text.as_bytes())).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
    let huge = Scenario::load(forged(std::io::repeat(b' ').take(65 << 20))).unwrap_err();
    assert!(huge.cause().contains("limit of 64 MB"));
    assert!(run(".", "code tests/formats/v1/scenario.ron").err.contains("of its own"));
}

#[test]
fn a_level_with_millions_of_items_in_any_list_is_refused_by_its_limit() {
    let unit = |fields: &str| format!(r#"units: [(name: "A", at: (0, 0), {fields})]"#);
    for (fields, item, limit) in [
        ("units: [], flags: [@]".into(), "(0,0),", "500,001"),
        (
            r#"units: [], extra_costs: {"steps": [(cost: 0, tiles: [@])]}"#.into(),
            "(0,0),",
            "500,001",
        ),
        (unit("capacity: 1, carries: [@]"), r#""walk","#, "1,000"),
        (unit("extra_costs: [@]"), "(),", "500,001"),
    ] {
        let fields = fields.replace('@', &item.repeat(3_000_000));
        let text = format!(r#"(version: 4, name: "T", map: ["."], {fields})"#);
        let error = Scenario::from_ron(&text).unwrap_err();
        assert!(error.cause().contains(&format!("the limit is {limit}")), "{}", error.cause());
    }
}

#[test]
fn a_code_opens_as_people_paste_it_and_a_missing_file_is_still_a_file() {
    let code = code_of(LEVEL);
    let lines: Vec<_> = code.as_bytes().chunks(5).map(String::from_utf8_lossy).collect();
    for pasted in [
        format!(" {code}"),
        format!("\"{code}\""),
        format!("Try this: {code} now"),
        lines.join("\u{200b}"),
        lines.join("\n>> "),
    ] {
        let output = crate::support::binary(".").args(["code", &pasted]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), code, "{pasted}");
    }
    assert!(run(".", "check my-mlevel-pack/gone.ron").err.contains("cannot read this file"));
}
