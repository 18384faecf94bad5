//! The puzzles in the menu: today's, the calendar of earlier days, and the numbered ones of each grade.

use bevy::{input_focus::tab_navigation::TabIndex, prelude::*, ui::InteractionDisabled};
use chrono::{Datelike, Months, NaiveDate};

use crate::{
    app::{
        profile::Records,
        scenario::{NUMBERED, Puzzle, today},
        ui::{Dialog, closes_and_sends, column, count, padded, pressable, sends, theme},
    },
    puzzles::Grade,
};

/// Shows the month that this day is in.
#[derive(Event, Clone)]
pub(crate) struct ShowCalendar(pub NaiveDate);

#[derive(Event, Clone)]
pub(crate) struct ShowGrade(pub Grade);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(show_calendar).add_observer(show_grade);
}

fn numbered(grade: Grade) -> impl Iterator<Item = Puzzle> {
    (1..=NUMBERED).map(move |number| Puzzle::Numbered(grade, number))
}

/// The puzzle to offer after a level of this name: the next by number, else today's, else any that is not won.
pub(super) fn next_puzzle(name: &str, records: &Records) -> Option<Puzzle> {
    if let Some(Puzzle::Numbered(grade, number @ ..NUMBERED)) = Puzzle::named(name) {
        return Some(Puzzle::Numbered(grade, number + 1));
    }
    let mut all =
        [Puzzle::Daily(today())].into_iter().chain(Grade::ALL.into_iter().flat_map(numbered));
    all.find(|puzzle| puzzle.name() != name && records.named(&puzzle.name()).is_none())
}

pub(super) fn add_to_menu(menu: &mut Dialog, records: &Records) {
    menu.section("Puzzles", 130.0);
    let daily = Puzzle::Daily(today());
    let note = match records.named(&daily.name()) {
        Some(record) => record.note(None),
        None => format!("{}, {:?}", today().format("%-d %b"), daily.place().0),
    };
    menu.card(Node::default(), "Today's puzzle", &note, daily);
    let streak = match records.streak(today()) {
        0 => "earlier days".into(),
        days => format!("{} in a row", count(days, "day")),
    };
    menu.card(Node::default(), "Calendar", &streak, ShowCalendar(today()));
    for grade in Grade::ALL {
        let stars = numbered(grade).filter(|&puzzle| mark(puzzle, records) == "★").count();
        menu.card(
            Node::default(),
            &format!("{grade:?} puzzles"),
            &format!("★ {stars} of {NUMBERED}"),
            ShowGrade(grade),
        );
    }
}

fn mark(puzzle: Puzzle, records: &Records) -> &'static str {
    match records.named(&puzzle.name()) {
        Some(record) if record.has_star(None) => "★",
        Some(_) => "✓",
        None => " ",
    }
}

fn cell(label: u64, puzzle: Puzzle, records: &Records) -> impl Bundle + use<> {
    let node = Node { align_items: AlignItems::Center, ..padded(column(0.0), 0.0, 2.0) };
    let mark = theme::STRONG.sized(15.0).colored(theme::GOLD).line(mark(puzzle, records));
    (
        pressable(node),
        closes_and_sends(puzzle),
        children![theme::PLAIN.line(label.to_string()), mark],
    )
}

fn grid(columns: RepeatedGridTrack) -> Node {
    Node {
        display: Display::Grid,
        grid_template_columns: vec![columns],
        grid_auto_rows: GridTrack::max_content(),
        column_gap: px(2),
        ..column(2.0)
    }
}

fn show_grade(shown: On<ShowGrade>, records: Res<Records>, mut commands: Commands) {
    let mut dialog = Dialog::question(&mut commands, &format!("{:?} puzzles", shown.0));
    let first_open = numbered(shown.0).find(|puzzle| records.named(&puzzle.name()).is_none());
    if let Some(puzzle) = first_open {
        dialog.choice(&puzzle.name(), "", puzzle);
    }
    let columns = RepeatedGridTrack::minmax(
        GridTrackRepetition::AutoFill,
        MinTrackSizingFunction::Px(44.0),
        MaxTrackSizingFunction::Fraction(1.0),
    );
    dialog.line(grid(columns)).with_children(|cells| {
        for puzzle in numbered(shown.0) {
            cells.spawn((cell(puzzle.place().1, puzzle, &records), TabIndex(0)));
        }
    });
    dialog.cancel("Close");
}

fn show_calendar(shown: On<ShowCalendar>, records: Res<Records>, mut commands: Commands) {
    let Some(first) = shown.0.with_day(1) else { return };
    let mut dialog = Dialog::question(&mut commands, &first.format("%B %Y").to_string());
    dialog.say(format!(
        "{} in a row. A puzzle counts for that only on its own day.",
        count(records.streak(today()), "day")
    ));
    dialog.line(grid(RepeatedGridTrack::flex(7, 1.0))).with_children(|cells| {
        for name in ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] {
            cells
                .spawn(theme::FAINT.line(name))
                .insert(Node { justify_self: JustifySelf::Center, ..default() });
        }
        for _ in 0..first.weekday().num_days_from_monday() {
            cells.spawn(Node::default());
        }
        for date in first.iter_days().take(first.num_days_in_month().into()) {
            let mut day = cells.spawn(cell(date.day().into(), Puzzle::Daily(date), &records));
            day.insert_if(InteractionDisabled, || date > today());
            day.insert_if(TabIndex(0), || date <= today());
        }
    });
    let earlier = first.checked_sub_months(Months::new(1));
    let later = first.checked_add_months(Months::new(1)).filter(|&month| month <= today());
    for (arrow, month) in [("◀", earlier), ("▶", later)] {
        if let Some(month) = month {
            dialog
                .row(&format!("{arrow} {}", month.format("%B")), Node::default())
                .insert(sends(ShowCalendar(month)));
        }
    }
    dialog.cancel("Close");
}
