//! `Game`: the commands that change a game, and the questions that it answers.
//!
//! | to | see |
//! | --- | --- |
//! | apply a command | `apply`, and from there `orders`, `march`, `edit`, `conditions`, `batch` or `undo` |
//! | look up or change who is there | `units`, `cargo`, `crossings`, `teams`, `meetings`, `flags` |
//! | ask about an order | `standing` for one that is given, and `preview` for one that might be |
//! | ask where a unit can go | `questions`, `paths` for single steps, or `alone` with nobody in its way |
//! | see the game as a team does | `fog` |

mod alone;
mod apply;
mod batch;
mod cargo;
mod command;
mod commit;
mod conditions;
mod crossings;
mod edit;
mod flags;
mod fog;
mod game;
mod history;
mod march;
mod meetings;

mod orders;
mod paths;
mod preview;
mod questions;
mod resume;
mod route;
mod sightings;
mod standing;
mod tables;
mod teams;
mod undo;
mod units;

pub use command::{Command, Event, Target, Whom};
pub use game::Game;
pub(crate) use resume::{SavedOrder, SavedUnit};
pub use route::{Delay, NoRoute, Outcome, Route, Step};
