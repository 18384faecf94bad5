//! Work that must not hold up a frame.

mod job;
mod question;

pub(crate) use job::Job;
pub use question::BoardQuestion;
