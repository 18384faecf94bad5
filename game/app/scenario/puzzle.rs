//! Which of the shipped puzzles is whose: some go by number, and the rest by date.

use bevy::prelude::*;
use chrono::{Datelike, Local, NaiveDate};
use marchland::{FileError, Scenario, files::Source};

use crate::{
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
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Puzzle {
    Daily(NaiveDate),
    Numbered(Grade, u64),
}

/// A daily puzzle can be won in time from so many days before its date to as many after, since friends
/// in other time zones have another today.
pub(crate) const DAYS_OF_GRACE: i64 = 1;

pub(crate) fn today() -> NaiveDate {
    Local::now().date_naive()
}

impl Puzzle {
    /// Its name on screen and in `records.ron`.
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

    /// The puzzle that a level is. A level that only has a puzzle's name is none.
    pub fn of(level: &Scenario) -> Option<Self> {
        let is_it =
            |puzzle: &Self| puzzle.load().is_ok_and(|it| it.setup_text() == level.setup_text());
        Self::named(level.name()).filter(is_it)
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
