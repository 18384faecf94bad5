//! Who goes where. These only choose targets, and give ordinary orders.

mod computer;
pub(super) mod explorer;
mod group;
