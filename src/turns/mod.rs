//! `Game`: the commands that change a game, and the questions that it answers.

mod command;
mod edit;
mod flags;
mod game;
mod history;
mod march;
mod news;
mod orders;
mod preview;
mod resume;
mod route;

pub use command::{Command, Event};
pub use game::Game;
pub(crate) use news::{delays, news, reason, why_no_route};
pub(crate) use resume::{SavedOrder, SavedUnit};
pub use route::{Delay, Outcome, Route, Step};
