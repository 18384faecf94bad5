//! x
mod routing;
mod rules;
mod turns;
pub use rules::*;
pub use turns::*;
