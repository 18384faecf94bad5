//! The puzzles in the menu: today's, the calendar of earlier days, and the numbered ones of each grade.

use bevy::{input_focus::tab_navigation::TabIndex, prelude::*, ui::InteractionDisabled};
use chrono::{Datelike, Months, NaiveDate};

use crate::{
    app::{
        input::Action,
        profile::{Profile, Records},
        scenario::{DAYS_OF_GRACE, NUMBERED, OpenScenario, Puzzle, open, today},
        ui::{Dialog, closes_and_sends, column, count, describe, padded, pressable, sends, theme},
    },
    puzzles::Grade,
};

/// Shows the month that this day is in.
#[derive(Event, Clone)]
pub(crate) struct ShowCalendar(pub NaiveDate);

#[derive(Event, Clone)]
pub(crate) struct ShowGrade(pub Grade);

/// Begins a puzzle afresh.
#[derive(Event, Clone)]
pub(super) struct Start {
    pub puzzle: Puzzle,
    /// Whether it comes from a link. The game is then stored at once, since a reload loses the link.
    pub is_linked: bool,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(show_calendar).add_observer(show_grade).add_observer(start).add_observer(
        |puzzle: On<Puzzle>, mut commands: Commands| {
            commands.run_system_cached_with(offer, Start { puzzle: *puzzle, is_linked: false });
        },
    );
}

/// Opens a puzzle, unless its day is yet to come or the player has a game of it in progress.
pub(super) fn offer(In(start): In<Start>, mut profile: Profile, mut commands: Commands) {
    let name = start.puzzle.name();
    if let Puzzle::Daily(date) = start.puzzle
        && (date - today()).num_days() > DAYS_OF_GRACE
    {
        return Dialog::question(&mut commands, "Not yet")
            .say(format!("That puzzle comes on {}.", date.format("%A %-d %B %Y")))
            .choice("Today's puzzle", "", Puzzle::Daily(today()))
            .cancel("Close");
    }
    let Some(entry) = profile.entries().into_iter().find(|entry| entry.heading.name == name) else {
        return commands.trigger(start);
    };
    if entry.heading.turns_played == 0 {
        return commands.trigger(Action::Continue(entry.file));
    }
    Dialog::question(&mut commands, &name)
        .say(format!("You have begun this puzzle: {}.", entry.turn_and_date()))
        .choice("Go on with it", "", Action::Continue(entry.file))
        .choice("Start again", "", start)
        .cancel("Cancel");
}

fn start(start: On<Start>, mut commands: Commands) {
    let opened = start.puzzle.load().map(|level| {
        let mut scenario = OpenScenario::new(level);
        scenario.is_linked = start.is_linked;
        scenario
    });
    open(&mut commands, opened.map_err(|error| describe(&error)));
}

fn numbered(grade: Grade) -> impl Iterator<Item = Puzzle> {
    (1..=NUMBERED).map(move |number| Puzzle::Numbered(grade, number))
}

/// The puzzle to offer after a level that may be one: the next by number, else today's, else any that is not won.
pub(super) fn next_puzzle(last: Option<Puzzle>, records: &Records) -> Option<Puzzle> {
    if let Some(Puzzle::Numbered(grade, number @ ..NUMBERED)) = last {
        return Some(Puzzle::Numbered(grade, number + 1));
    }
    let mut all =
        [Puzzle::Daily(today())].into_iter().chain(Grade::ALL.into_iter().flat_map(numbered));
    all.find(|puzzle| Some(*puzzle) != last && records.of_puzzle(*puzzle).is_none())
}

pub(super) fn add_to_menu(menu: &mut Dialog, records: &Records) {
    menu.section("Puzzles", 130.0);
    let daily = Puzzle::Daily(today());
    let note = match records.of_puzzle(daily) {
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
    match records.of_puzzle(puzzle) {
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
    let first_open = numbered(shown.0).find(|puzzle| records.of_puzzle(*puzzle).is_none());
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
        "{} in a row. A puzzle counts for that if it is won within a day of its date.",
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
