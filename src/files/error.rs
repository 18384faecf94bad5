//! What is wrong with a file, and where.

use std::{
    fmt, io,
    ops::Range,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::disk::on_disk;
use crate::rules::printable;

/// The most warnings about one file.
pub(crate) const MOST_WARNINGS: usize = 50;
const LONGEST_CAUSE: usize = 2500;
/// The longest line that a message quotes, in bytes. Any row of a map is shorter.
const LONGEST_QUOTED: usize = 10_000;

/// Why a file was refused. It displays as the cause, the file, line and column, and the line.
#[derive(Clone, PartialEq, Eq)]
pub struct FileError {
    path: PathBuf,
    cause: String,
    place: Option<Box<Excerpt>>,
    io_kind: Option<io::ErrorKind>,
}

#[derive(Clone, PartialEq, Eq)]
struct Excerpt {
    number: usize,
    line: String,
    /// The bytes of the line that are at fault.
    span: Range<usize>,
}

impl FileError {
    /// An error about a whole file. For one at a place in it, see [`Source::fault`](super::Source::fault).
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        let path = on_disk(path).unwrap_or_else(|| path.to_owned());
        Self {
            path,
            cause: printable(&cause.to_string(), LONGEST_CAUSE),
            place: None,
            io_kind: None,
        }
    }

    /// An error of the system's in writing a file.
    pub fn of_writing(path: &Path, cause: &io::Error) -> Self {
        Self {
            io_kind: Some(cause.kind()),
            ..Self::new(path, format!("cannot write this file: {cause}"))
        }
    }

    /// Whether it is a write that failed for lack of room.
    pub fn is_out_of_room(&self) -> bool {
        matches!(self.io_kind, Some(io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded))
    }

    /// Points at these bytes of the file's text, or at as many as are on their first line.
    pub(super) fn at(self, text: &str, span: Range<usize>) -> Self {
        let start = span.start.min(text.trim_end().len());
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[line_start..].lines().next().unwrap_or_default().to_owned();
        let span = start - line_start..(span.end.max(start) - line_start).min(line.len());
        let number = 1 + text[..start].matches('\n').count();
        Self { place: Some(Box::new(Excerpt { number, line, span })), ..self }
    }

    /// The file at fault, which may be the terrain file of the scenario that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong and, where there is one, the fix.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The line and the column in characters, both from 1, unless the whole file is at fault.
    pub fn position(&self) -> Option<(usize, usize)> {
        let place = self.place.as_ref()?;
        Some((place.number, 1 + place.line[..place.span.start].chars().count()))
    }

    /// The text of the line at fault.
    pub fn line(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.line.as_str())
    }

    /// As it displays, but called a warning.
    pub fn as_warning(&self) -> String {
        self.render(Level::WARNING, "warning")
    }

    fn render(&self, level: Level, label: &str) -> String {
        let path = printable(&self.path.to_string_lossy(), LONGEST_CAUSE);
        let Some(place) = &self.place else { return format!("{label}: {path}: {}", self.cause) };
        if let Some((line, column)) = self.position()
            && place.line.len() > LONGEST_QUOTED
        {
            return format!("{label}: {}\n --> {path}:{line}:{column}", self.cause);
        }
        let snippet = Snippet::source(&place.line).line_start(place.number).path(path);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(place.span.clone()));
        Renderer::plain().render(&[level.primary_title(&self.cause).element(snippet)])
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Level::ERROR, "error"))
    }
}

/// As `Display`, since this is what a `main` that returns the error prints.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for FileError {}
