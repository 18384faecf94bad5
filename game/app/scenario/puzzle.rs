//! Which of the shipped puzzles is whose: some go by number, and the rest by date.

use bevy::prelude::*;
use chrono::{Datelike, Local, NaiveDate};
use marchland::{FileError, Scenario, files::Source};

use super::{current::OpenScenario, leaving::open};
use crate::{
    app::ui::describe,
    paths::shipped,
    puzzles::Grade::{self, Easy, Hard, Medium},
};

/// So many of each grade go by number. The daily ones follow them in the list.
pub(crate) const NUMBERED: u64 = 50;
/// The daily puzzle gets harder from Monday to Sunday.
const WEEK: [Grade; 7] = [Easy, Easy, Medium, Medium, Medium, Hard, Hard];
/// After so many weeks from this Monday, the daily puzzles go round again.
const WEEKS: i64 = 53;
const FIRST_DAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 12, 28).unwrap();
const DAILY_NAME: &str = "Puzzle of %-d %b %Y";

/// A puzzle. Triggering it as an event opens it.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Puzzle {
    Daily(NaiveDate),
    Numbered(Grade, u64),
}

pub(crate) fn today() -> NaiveDate {
    Local::now().date_naive()
}

impl Puzzle {
    /// The name by which its result is kept.
    pub fn name(self) -> String {
        match self {
            Self::Daily(date) => date.format(DAILY_NAME).to_string(),
            Self::Numbered(grade, number) => grade.puzzle_name(number),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let daily = NaiveDate::parse_from_str(name, DAILY_NAME).ok().map(Self::Daily);
        let numbered = || {
            let number = name.rsplit(' ').next()?.parse().ok()?;
            let mut all = Grade::ALL.map(|grade| Self::Numbered(grade, number)).into_iter();
            all.find(|puzzle| puzzle.name() == name)
        };
        daily.or_else(numbered)
    }

    /// Its grade, and its number in that grade's list.
    pub fn place(self) -> (Grade, u64) {
        let date = match self {
            Self::Numbered(grade, number) => return (grade, number),
            Self::Daily(date) => date,
        };
        let day = date.weekday().num_days_from_monday() as usize;
        let week = (date - FIRST_DAY).num_days().div_euclid(7).rem_euclid(WEEKS) as u64;
        let of_grade =
            |days: &[Grade]| days.iter().filter(|&&grade| grade == WEEK[day]).count() as u64;
        (WEEK[day], NUMBERED + week * of_grade(&WEEK) + of_grade(&WEEK[..=day]))
    }

    pub fn load(self) -> Result<Scenario, FileError> {
        let (grade, number) = self.place();
        let mut puzzle = shipped_puzzle(grade, number)?;
        puzzle.name = self.name();
        Ok(puzzle)
    }
}

/// The puzzle of this number, from 1, in the list that the game ships.
fn shipped_puzzle(grade: Grade, number: u64) -> Result<Scenario, FileError> {
    let list = Source::read(&shipped(format!("puzzles/{grade:?}.txt").to_lowercase()))?;
    let line = (1..).zip(list.text.lines()).find(|&(index, _)| index == number);
    let missing = || FileError::new(&list.path, format!("there is no puzzle {number}"));
    let (_, line) = line.ok_or_else(missing)?;
    Ok(Source::new(&list.path, line).playable()?.start)
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|puzzle: On<Puzzle>, mut commands: Commands| {
        open(&mut commands, puzzle.load().map(OpenScenario::new).map_err(|error| describe(&error)));
    });
}
