//! Puzzles: one for each date, and any number in each grade.

use bevy::prelude::*;
use chrono::{Datelike, Local, NaiveDate, Weekday};

use crate::{
    app::{
        input::Action,
        profile::Records,
        scenario::{Making, open},
        ui::{Dialog, count, describe},
    },
    plugins::Job,
    solver::Incremental,
    worlds::{Grade, PuzzleMaker},
};

/// A puzzle. Triggering it as an event makes the puzzle and opens it.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Puzzle {
    Daily(NaiveDate),
    Seeded(Grade, u64),
}

impl Puzzle {
    pub fn of_today() -> Self {
        Self::Daily(Local::now().date_naive())
    }

    /// The first puzzle of a grade that has not been won.
    pub(crate) fn next(grade: Grade, records: &Records) -> Self {
        let seed = (1..).find(|&seed| records.named(&grade.puzzle_name(seed)).is_none());
        Self::Seeded(grade, seed.unwrap_or(1))
    }

    pub fn name(self) -> String {
        match self {
            Self::Daily(date) => format!("Puzzle of {}", date.format("%-d %b %Y")),
            Self::Seeded(grade, seed) => grade.puzzle_name(seed),
        }
    }

    /// The daily puzzle gets harder through the week.
    fn grade_and_seed(self) -> (Grade, u64) {
        match self {
            Self::Seeded(grade, seed) => (grade, seed),
            Self::Daily(date) => {
                let grade = match date.weekday() {
                    Weekday::Mon | Weekday::Tue => Grade::Easy,
                    Weekday::Wed | Weekday::Thu | Weekday::Fri => Grade::Medium,
                    Weekday::Sat | Weekday::Sun => Grade::Hard,
                };
                (
                    grade,
                    u64::from(
                        date.year().unsigned_abs() * 10_000 + date.month() * 100 + date.day(),
                    ),
                )
            }
        }
    }
}

/// The streak of daily puzzles won. It is not broken by today's being still open.
fn days_in_a_row(records: &Records, today: NaiveDate) -> u64 {
    let is_won = |date: &NaiveDate| records.named(&Puzzle::Daily(*date).name()).is_some();
    let earlier =
        std::iter::successors(today.pred_opt(), NaiveDate::pred_opt).take_while(is_won).count();
    earlier as u64 + u64::from(is_won(&today))
}

pub(super) fn add_to_menu(menu: &mut Dialog, records: &Records) {
    let today = Local::now().date_naive();
    menu.section(&match days_in_a_row(records, today) {
        0 => "Puzzles".into(),
        days => format!("Puzzles · {} in a row", count(days, "day")),
    });
    let daily = Puzzle::Daily(today);
    let note = match records.named(&daily.name()) {
        Some(record) => record.note(None),
        None => format!("{}, {:?}", today.format("%-d %b"), daily.grade_and_seed().0),
    };
    menu.card(Node::default(), "Today's puzzle", &note, daily);
    for grade in Grade::ALL {
        let next = Puzzle::next(grade, records);
        let (_, seed) = next.grade_and_seed();
        let stars = (1..seed)
            .filter(|&seed| {
                records.named(&grade.puzzle_name(seed)).is_some_and(|it| it.has_star(None))
            })
            .count();
        let note = if seed > 1 { format!("★ {stars} of {}", seed - 1) } else { " ".into() };
        menu.card(Node::default(), &next.name(), &note, next);
    }
    menu.card(Node::default(), "Another puzzle…", "by its number", Action::ChoosePuzzle);
}

#[derive(Event, Clone)]
struct Typed(Grade, String);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(follow_actions).add_observer(make).add_observer(read_seed);
}

fn follow_actions(action: On<Action>, mut commands: Commands) {
    if *action == Action::ChoosePuzzle {
        ask_for_seed(&mut commands, "1", None);
    }
}

fn make(puzzle: On<Puzzle>, mut commands: Commands) {
    let (grade, seed) = puzzle.grade_and_seed();
    match PuzzleMaker::new(grade, seed) {
        Ok(maker) => {
            let mut maker = maker.named(puzzle.name());
            commands.insert_resource(Making::new("puzzle", Job::in_steps(move || maker.step())));
        }
        Err(error) => open(&mut commands, Err(describe(&error))),
    }
}

fn ask_for_seed(commands: &mut Commands, seed: &str, refusal: Option<&str>) {
    let mut dialog = Dialog::question(commands, "Another puzzle");
    dialog.say("The same number and grade give the same puzzle to everybody.");
    dialog.field("Number", seed, refusal);
    for grade in Grade::ALL {
        dialog.answer(&format!("{grade:?}"), move |seed| Typed(grade, seed));
    }
    dialog.cancel("Cancel");
}

fn read_seed(typed: On<Typed>, mut commands: Commands) {
    match typed.1.parse() {
        Ok(seed) => commands.trigger(Puzzle::Seeded(typed.0, seed)),
        Err(_) => {
            ask_for_seed(&mut commands, &typed.1, Some("That is not a whole number from 0 up."))
        }
    }
}
