//! The subcommands, through the binary.

use std::{fs, process::Stdio};

use serde_json::json;

use crate::support::{binary, run};

fn folder_with(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.ron"), text).unwrap();
    folder
}

const LANE: &str = r#"(version: 1, name: "Lane", map: [".....^."], flags: [(2, 0)],
    units: [(name: "Scout", at: (0, 0), destination: (3, 0))])"#;

#[test]
fn route_prints_the_documented_json() {
    let steps =
        json!([{"at": [1, 0], "turn": 1}, {"at": [2, 0], "turn": 1}, {"at": [3, 0], "turn": 2}]);
    let expected =
        json!({"outcome": "reached", "turns": 2, "points_left": 1.0, "cost": 3.0, "steps": steps});
    let folder = folder_with(LANE);
    assert_eq!(run(&folder, "route s.ron --to 3,0 --json").json(), expected);
    let there =
        json!({"outcome": "reached", "turns": 0, "points_left": 2.0, "cost": 0.0, "steps": []});
    assert_eq!(run(&folder, "route s.ron --unit scout --from 3,0 --to 3,0 --json").json(), there);
}

#[test]
fn route_draws_the_map_with_turn_numbers() {
    assert!(run(folder_with(LANE), "route s.ron --to 3,0").out.starts_with("@ * 1 2 . ^ .\n"));
}

#[test]
fn bad_input_exits_2_with_the_cause() {
    let folder = folder_with(LANE);
    for (line, words) in [
        ("route s.ron --to 9,0", "off the map"),
        ("route s.ron --to -1,0", "off the map"),
        ("route s.ron --to here", "like 3,0"),
        ("route s.ron --to 1,0 --from 5,0", "cannot stand"),
        ("route s.ron --to 1,0 --unit Scoot", "did you mean `Scout`"),
        ("check s.ron gone.ron", "gone.ron"),
        ("generate --size 2049x8 --seed 1 -o w.ron", "2,048"),
        ("generate --size 8x8 --seed 1 --grid square8 -o w.ron", "did you mean `Square8`"),
        ("generate --size 8x8 --seed 1 -o nowhere/w.ron", "cannot write"),
    ] {
        let run = run(&folder, line);
        assert!(run.status == Some(2) && run.err.contains(words), "{line}: {}", run.err);
    }
}

#[test]
fn a_batch_answers_each_line_and_exits_0() {
    let folder = folder_with(LANE);
    fs::write(folder.path().join("q"), "\u{feff}0,0 3,0\r\n\r\n4, 0\t6, 0\r\n").unwrap();
    let answers = run(&folder, "route s.ron --batch q");
    let expected = "{\"outcome\":\"reached\",\"turns\":2,\"points_left\":1.0,\"cost\":3.0}\n{\"outcome\":\"no_route\"}\n";
    assert_eq!((answers.status, answers.out.as_str()), (Some(0), expected));
    fs::write(folder.path().join("q"), "0,0 3,0\n0,0\n").unwrap();
    let refused = run(&folder, "route s.ron --batch q");
    assert!(refused.status == Some(2) && refused.out.is_empty() && refused.err.contains("q:2:1"));
}

#[test]
fn simulate_stops_when_the_game_ends() {
    let units = json!([{"name": "Scout", "at": [2, 0], "destination": [3, 0]}]);
    let turn = json!({"turn": 1, "units": units, "flags": [{"at": [2, 0], "team": "Player"}]});
    let expected = json!({"turns": [turn], "over": true, "winner": "Player"});
    assert_eq!(run(folder_with(LANE), "simulate s.ron --turns 5 --json").json(), expected);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = folder_with(&LANE.replace("flags: [(2, 0)],", ""));
    let mut binary = binary(&folder);
    binary
        .args(["simulate", "s.ron", "--turns", "100000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = binary.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn generate_repeats_itself_and_makes_a_sound_world_on_any_grid() {
    let folder = tempfile::tempdir().unwrap();
    let generate = |options: &str| {
        assert_eq!(run(&folder, &format!("generate {options} -o w.ron")).err, "");
        fs::read_to_string(folder.path().join("w.ron")).unwrap()
    };
    for grid in ["Square8", "Square4", "Hex(OddRows)", "Hex(EvenColumns)"] {
        for wrap in ["Off", "Both"] {
            let options = format!("--size 96x64 --grid {grid} --wrap {wrap} --seed");
            let [other, first, again] =
                [2, 1, 1].map(|seed| generate(&format!("{options} {seed}")));
            assert!(first == again && first != other);
            for part in ["~", "TT", "^", "==", "ww", "\"River\"", "flags", "computer"] {
                assert!(first.contains(part), "{options} has no {part}");
            }
            assert_eq!(run(&folder, "check w.ron").err, "");
            assert_eq!(run(&folder, "simulate w.ron --turns 300 --json").json()["winner"], "Rival");
        }
    }
    for size in ["1x1", "2x1", "1x9", "3x3", "300x2"] {
        generate(&format!("--size {size} --seed 0"));
        assert_eq!(run(&folder, "check w.ron").status, Some(0));
    }
}

#[test]
fn help_has_examples_and_version_works() {
    assert!(run(".", "--help").out.contains("Examples:"));
    assert_eq!(run(".", "--version").out.trim(), concat!("marchland ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn route_without_a_target_prints_the_standing_order() {
    let order = run(".", "route tests/cases/friends/doorway.ron --unit East --json").json();
    assert_eq!((&order["outcome"], &order["turns"]), (&"reached".into(), &3.into()));
    assert_eq!(order["steps"].as_array().unwrap().last().unwrap()["at"], serde_json::json!([0, 1]));
    let barred = run(".", "route tests/cases/friends/false-arrival.ron --unit Van --json").json();
    assert_eq!(barred, serde_json::json!({"outcome": "blocked", "blocked_by": "units_in_the_way"}));
    let idle = run(".", "route tests/cases/friends/idle-teammate.ron");
    assert!(idle.status == Some(2) && idle.err.contains("Skiff has no order"), "{}", idle.err);
}
