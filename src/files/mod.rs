//! Files in and out, for a game that has menus, saves or an editor of its own. To read one level,
//! [`Scenario::load`] is enough.
//!
//! A path that begins with `@shipped` names one of the assets that are built into the crate.
//!
//! ```
//! use marchland::files::{Source, level_files};
//!
//! for path in level_files("@shipped/scenarios".as_ref()) {
//!     if let Some(heading) = Source::read(&path)?.heading()? {
//!         println!("{}, par {:?}", heading.name, heading.par);
//!     }
//! }
//! # Ok::<(), marchland::FileError>(())
//! ```

mod check;
mod code;
mod disk;
mod error;
mod heading;
#[cfg(feature = "images")]
mod image;
mod moving_ai;
mod ron;
mod save;
mod scenario;
mod setup_text;
mod source;
#[cfg(test)]
mod tests;
#[cfg(feature = "tiled")]
mod tiled;

#[cfg(feature = "images")]
pub(crate) use self::image::Drawing;

pub use check::Part;
#[cfg(feature = "movement")]
pub(crate) use disk::is_shipped;
#[cfg(feature = "plugins")]
pub(crate) use disk::{ending, shipped};
pub use disk::{level_files, on_disk};
pub use error::FileError;
pub use heading::Heading;
pub use save::SavedGame;
pub use scenario::Scenario;
pub use source::{Source, VERSION};
