//! Files in and out. Raw names become checked ids once, here.

mod check;
mod code;
mod disk;
mod error;
#[cfg(feature = "images")]
mod image;
mod moving_ai;
pub(crate) mod packed;
mod ron;
mod save;
mod scenario;
mod source;
#[cfg(test)]
mod tests;
#[cfg(feature = "tiled")]
mod tiled;

#[cfg(feature = "images")]
pub(crate) use self::image::Drawing;
#[cfg(feature = "tiled")]
use self::image::Drawings;
pub(crate) use check::check;
#[cfg(feature = "plugins")]
pub(crate) use disk::ending;
#[cfg(feature = "movement")]
pub(crate) use disk::is_shipped;
pub(crate) use disk::{shipped, write_or_send};
pub use error::FileError;
pub(crate) use save::SavedGame;
pub use scenario::Scenario;
pub(crate) use source::Source;
#[cfg(feature = "game")]
pub(crate) use {
    check::warnings::warnings,
    disk::{is_foreign_map, is_tiled_map, level_files, on_disk, write_atomically},
    save::{GameId, News, SaveHeading, SaveInfo},
    source::VERSION,
};
