//! Puts RON's errors in a designer's words, and knows the usual typos by the text round them.

use crate::rules::{Refusal, shown};

const FRACTION: &str = "a fraction needs quotes, like \"1/3\"";

/// The cause of an error at byte `at` of `text`, if a usual typo lies there.
pub(crate) fn at(text: &str, at: usize) -> Option<(&str, String)> {
    let ahead = text[at..].trim_ascii_start();
    let blank =
        ahead.chars().next().filter(|letter| letter.is_whitespace() || *letter == '\u{200b}');
    if let Some(blank) = blank {
        let cause = format!("{blank:?} is not an ordinary space; type one in its place");
        return Some((&ahead[..blank.len_utf8()], cause));
    }
    let is_in_number = |letter: char| letter.is_ascii_digit() || "./ ".contains(letter);
    let before = text[..at].trim_end_matches(is_in_number);
    let after = text[at..].trim_start_matches(is_in_number);
    let number = text[before.len()..text.len() - after.len()].trim();
    let (above, below) = number.split_once('/')?;
    let is_fraction = [above, below].iter().all(|part| part.trim().parse::<f64>().is_ok());
    is_fraction.then(|| (number, FRACTION.into()))
}

/// The cause, if a file does not begin as RON does.
pub(crate) fn at_start(text: &str) -> Option<(&str, &'static str)> {
    let first =
        text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"))?;
    let after_word =
        first.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    if first.starts_with('{') {
        Some((
            first,
            "this looks like JSON; the file must be RON, like `(version: 1, name: \"…\", …)`",
        ))
    } else if after_word.trim_start().starts_with(':') {
        Some((
            first,
            "the whole file goes in round brackets: put `(` before this and `)` at the end",
        ))
    } else {
        None
    }
}

pub(super) fn explain(error: &ron::Error) -> String {
    use ron::Error;
    let advice = |word, known: &[&str]| Refusal::advice(word, known.iter().copied());
    match error {
        Error::NoSuchStructField { expected, found, .. } => {
            format!("unknown field `{}`; {}", shown(found), advice(found, expected))
        }
        Error::NoSuchEnumVariant { expected, found, .. } => {
            format!("unknown choice `{}`; {}", shown(found), advice(found, expected))
        }
        Error::MissingStructField { field, .. } => format!("the field `{field}` is missing"),
        Error::DuplicateStructField { field, .. } => format!("the field `{field}` is given twice"),
        Error::ExpectedChar => "a symbol is one character in single quotes, like '~'".into(),
        Error::ExpectedString => "expected text in straight double quotes".into(),
        Error::ExpectedIdentifier => "expected a word without quotes".into(),
        Error::ExpectedBoolean => "expected `true` or `false`".into(),
        Error::ExpectedInteger => "expected a whole number".into(),
        Error::InvalidEscape(_) => "a backslash in quotes is written twice: `\\\\`".into(),
        Error::ExceededRecursionLimit => {
            "brackets are nested far deeper here than any field needs".into()
        }
        Error::Eof => "the file ends too soon; a bracket or a quote is not closed".into(),
        Error::TrailingCharacters => "unexpected text after the end of the value".into(),
        Error::ExpectedComma => "expected a comma or a closing bracket".into(),
        other => other.to_string().replacen("Expected", "expected", 1),
    }
}
