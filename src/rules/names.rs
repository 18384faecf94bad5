//! Users' names: how they match, and how they are put into a message.

use super::Refusal;

/// The most characters that a name may have in a file of version 2 or later.
pub(crate) const LONGEST_NAME: usize = 300;
/// The most names in one list, such as the movement types that a unit carries.
pub(crate) const MOST_NAMES: usize = 1000;
const LONGEST_SHOWN: usize = 80;

/// Names match in any letter case.
pub(crate) fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

/// Whether two names match, which is quicker to tell than to fold them.
#[inline]
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { folded(a) == folded(b) }
}

/// A name that can neither steer a terminal nor fill it.
pub(crate) fn shown(name: &str) -> String {
    printable(name, LONGEST_SHOWN)
}

/// The first so many characters, with those that are controls spelt out.
pub(crate) fn printable(text: &str, most: usize) -> String {
    let mut letters = text.chars();
    let mut printable = String::new();
    for letter in letters.by_ref().take(most) {
        if letter.is_control() {
            printable.extend(letter.escape_debug());
        } else {
            printable.push(letter);
        }
    }
    printable.extend(letters.next().map(|_| '…'));
    printable
}

pub(crate) fn check_name_count<T>(names: &[T]) -> Result<(), Refusal> {
    if names.len() > MOST_NAMES {
        return Err(Refusal::TooMany("names in one list", "1,000"));
    }
    Ok(())
}
