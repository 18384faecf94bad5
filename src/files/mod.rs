//! Files in and out. Raw names become checked ids once, here.

mod check;
mod disk;
mod error;
#[cfg(feature = "images")]
mod image;
mod moving_ai;
mod ron;
mod save;
mod scenario;
mod source;
#[cfg(test)]
mod tests;
#[cfg(feature = "tiled")]
mod tiled;

#[cfg(feature = "images")]
pub(crate) use self::image::{Drawing, Drawings};
pub(crate) use check::check;
pub(crate) use check::warnings::warnings;
pub(crate) use disk::{
    ending, is_foreign_map, is_shipped, is_tiled_map, level_files, on_disk, shipped,
    write_atomically, write_or_send,
};
pub use error::FileError;
pub(crate) use save::{SaveHeading, SaveInfo, SavedGame};
pub use scenario::Scenario;
pub(crate) use source::Source;
