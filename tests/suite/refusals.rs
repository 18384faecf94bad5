//! Hostile sizes, names and paths: each is refused for its cause, and harms nothing.

use std::fs;

use marchland::{Scenario, Terrain};

use crate::support::run;

fn scenario(version: u8, fields: &str) -> String {
    format!(r#"(version: {version}, name: "Test", {fields})"#)
}

fn cause(text: &str) -> String {
    Scenario::from_ron(text).unwrap_err().cause().to_owned()
}

#[test]
fn a_huge_list_is_refused_at_its_first_item_too_many() {
    // The files never end, so whatever read them whole would name another cause.
    for (field, item, words) in [
        ("map", "\".\",", "rows: the limit is 2,048"),
        ("units", "(),", "units: the limit is 10,000"),
    ] {
        let text = format!("(version: 1, terrain: \"t.ron\", {field}: [{}", item.repeat(200_000));
        let error = Scenario::from_ron(&text).unwrap_err();
        assert!(
            error.cause().contains(words) && error.to_string().len() < 200,
            "{}",
            error.cause()
        );
    }
}

#[test]
fn deep_nesting_is_called_that() {
    let cause = cause(&scenario(1, &format!("map: {}", "[".repeat(500))));
    assert!(cause.contains("nested") && !cause.contains("ron::"), "{cause}");
}

#[test]
fn a_name_has_a_limit_except_in_the_version_that_had_none() {
    let with = |version, length| {
        scenario(
            version,
            &format!(r#"map: ["."], units: [(name: "{}", at: (0, 0))]"#, "é".repeat(length)),
        )
    };
    assert!(
        Scenario::from_ron(&with(2, 300)).is_ok() && Scenario::from_ron(&with(1, 100_000)).is_ok()
    );
    assert!(cause(&with(2, 301)).contains("the limit is 300"));
}

#[test]
fn tags_and_layers_have_limits() {
    let with_tags = |tags: String| {
        let tile_type = format!("(name: \"A\", symbol: 'a', color: \"#000000\", tags: [{tags}])");
        Terrain::from_ron(&format!("(version: 3, tile_types: [{tile_type}])"))
    };
    let with_layers = |layers: Vec<String>| {
        let unit = |(n, layer)| format!(r#"(name: "U{n}", at: (0, 0), layer: "{layer}"),"#);
        let units: String = layers.iter().enumerate().map(unit).collect();
        scenario(3, &format!(r#"map: ["."], units: [{units}]"#))
    };
    let numbers = |count: usize| (0..count).map(|n| n.to_string()).collect();
    let long = "x".repeat(5000);

    assert!(with_tags("\"t\",".repeat(255)).is_ok());
    assert!(with_tags("\"t\",".repeat(100_000)).unwrap_err().cause().contains("the limit is 255"));
    assert!(with_tags(format!("{long:?}")).unwrap_err().cause().contains("the limit is 300"));
    assert!(Scenario::from_ron(&with_layers(numbers(255))).is_ok());
    assert!(cause(&with_layers(numbers(10_000))).contains("layers: the limit is 255"));
    assert!(cause(&with_layers(vec![long])).contains("the limit is 300"));
}

#[test]
fn a_link_for_a_mistyped_team_is_refused_and_in_a_released_version_warned_of() {
    let fields = r#"map: ["..."], units: [(name: "A", at: (0, 0))],
        links: [(from: (0, 0), to: (2, 0), team: "Plyer")]"#;
    let folder = tempfile::tempdir().unwrap();
    for (version, status) in [(4, 2), (3, 0)] {
        fs::write(folder.path().join("s.ron"), scenario(version, fields)).unwrap();
        let checked = run(&folder, "check s.ron");
        assert!(checked.err.contains("did you mean `Player`?"), "{}", checked.err);
        assert_eq!(checked.status, Some(status));
    }
}

#[test]
fn no_name_steers_or_floods_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    for name in [r"a\u{1b}[2J\n\u{9b}", &"n".repeat(100_000)] {
        let units = format!(
            r#"map: ["...^.^"], flags: [(1, 0)], units: [(name: "{name}", team: "{name}", at: (0, 0), destination: (1, 0)),
            (name: "{name}2", at: (4, 0))]"#
        );
        fs::write(folder.path().join("s.ron"), scenario(1, &units)).unwrap();
        let misnamed = format!(r#"{units}, computer: ["{name}x"]"#);
        fs::write(folder.path().join("bad.ron"), scenario(1, &misnamed)).unwrap();
        for line in [
            "route s.ron",
            "route s.ron --unit b",
            "simulate s.ron --turns 2",
            "check s.ron bad.ron",
        ] {
            let run = run(&folder, line);
            let printed = run.out + &run.err;
            assert!(
                printed.contains(r"a\u{1b}[2J\n") || printed.contains("nn…"),
                "{line}: {printed}"
            );
            assert!(printed.len() < 1500 && !printed.contains(['\u{1b}', '\u{9b}']), "{line}");
        }
    }
}

#[test]
fn a_save_that_no_game_could_have_come_to_is_damaged() {
    for version in ["v1", "v2"] {
        let save = fs::read_to_string(format!("tests/formats/{version}/save.ron")).unwrap();
        for (right, wrong) in [
            ("1039500", "4294967295"),
            ("stops:[(4,1),(5,0)]", "stops:[(9,3),(5,0)]"),
            ("(\"Rival\",1)", "(\"Rival\",999)"),
        ] {
            assert!(
                cause(&save.replacen(right, wrong, 1)).contains("damaged"),
                "{version} {wrong}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_through_and_is_not_waited_on_when_a_file_names_it() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    symlink(&pipe, folder.path().join("link")).unwrap();
    for name in ["pipe", "link"] {
        let path = pipe.clone();
        let reader = std::thread::spawn(|| fs::read_to_string(path).unwrap());
        assert_eq!(
            run(&folder, &format!("generate --size 12x8 --seed 1 -o {name}")).status,
            Some(0)
        );
        assert!(fs::metadata(folder.path().join(name)).unwrap().file_type().is_fifo());
        assert!(Scenario::from_ron(&reader.join().unwrap()).is_ok());
    }

    let terrain = r##"(version: 1, tile_types: [(name: "A", symbol: '.', color: "#000000", image: "pipe")])"##;
    fs::write(folder.path().join("t.ron"), terrain).unwrap();
    fs::write(
        folder.path().join("s.ron"),
        scenario(1, r#"terrain: "pipe", map: ["."], units: []"#),
    )
    .unwrap();
    for file in ["t.ron", "s.ron"] {
        assert!(run(&folder, &format!("check {file}")).err.contains("not a regular file"));
    }
}

#[test]
fn no_route_is_the_exit_status_even_if_nobody_reads_the_answer() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut route = crate::support::binary(".");
    route.args(["route", "tests/cases/onto-a-mountain.ron", "--to", "3,0"]).stdout(writer);
    assert_eq!(route.status().unwrap().code(), Some(1));
}
