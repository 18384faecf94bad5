//! Units, their orders, and what Next Turn does with them.

mod command;
mod crowd;
mod edit;
mod flags;
mod game;
mod history;
mod march;
mod news;
mod order;
mod rivals;
mod route;
mod unit;

pub use command::{Cause, Command, Event};
pub use flags::Flag;
pub use game::Game;
pub(crate) use order::{Course, Order};
pub use route::{Outcome, Route, Step};
pub(crate) use unit::{MOST_UNITS, PLAYER, Piece, TeamId};
pub use unit::{Unit, UnitId};
