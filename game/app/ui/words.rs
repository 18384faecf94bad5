//! Small pieces of English.

use marchland::FileError;

/// "1 turn", "2 turns".
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "1st", "12th", "23rd".
pub(crate) fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

pub(crate) fn sentence_case(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn sentence(clause: &impl ToString) -> String {
    sentence_case(&clause.to_string()) + "."
}

/// A file's error as text for a proportional font, in which carets could not point at anything.
pub(crate) fn describe(error: &FileError) -> String {
    let file = error.path().display();
    let cause = sentence(&error.cause());
    match error.position().zip(error.line()) {
        Some(((number, column), line)) => {
            let excerpt: String = line.chars().skip(column.saturating_sub(70)).take(130).collect();
            format!("{file}, line {number}, column {column}:\n{cause}\n{}", excerpt.trim())
        }
        None => format!("{file}:\n{cause}"),
    }
}
