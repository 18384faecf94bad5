//! The worked answers in `tests/cases`.

use crate::support::run;

#[test]
fn every_worked_answer_holds() {
    let table = std::fs::read_to_string("tests/cases/expected.tsv").unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 23);
    for row in rows {
        let [file, to, outcome, turns, left] = row[..] else { panic!("{row:?}") };
        let run = run("tests/cases", &format!("route {file} --to {to} --json"));
        let answer = run.json();
        assert_eq!(answer["outcome"], outcome, "{file}");
        assert_eq!(run.status, Some(i32::from(outcome == "no_route")), "{file}");
        assert_eq!(answer["turns"].as_u64(), turns.parse().ok(), "{file}");
        let rounded = answer["points_left"].as_f64().map(|left| (left * 1000.0).round() / 1000.0);
        assert_eq!(rounded, left.parse().ok(), "{file}");
    }
}
