//! `Game`: the commands that change a game, and the questions that it answers.

mod alone;
mod command;
mod commit;
mod conditions;
mod edit;
mod flags;
mod fog;
mod game;
mod history;
mod march;
mod news;
mod orders;
mod preview;
mod questions;
mod resume;
mod route;
mod sightings;
mod teams;
mod units;

pub use command::{Command, Event, Target, Whom};
pub use game::Game;
pub(crate) use news::{delays, news, order_in_words, reason, why_no_route};
pub(crate) use resume::{SavedOrder, SavedUnit};
pub use route::{Delay, Outcome, Route, Step};
