//! Work that must not hold up a frame. There are two kinds: a `Job`, whose answer is dropped with it
//! when its question is stale, and a `Queue` of jobs that must be done in order.

mod job;
#[cfg(feature = "plugins")]
mod question;
mod queue;

pub(crate) use job::Job;
#[cfg(feature = "plugins")]
pub(crate) use question::BoardQuestion;
pub(crate) use queue::Queue;
