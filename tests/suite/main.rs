//! Tests through the public API and the binary. They share one executable, to link Bevy once.

mod cases;
mod command_line;
mod files;
mod flags;
mod friends;
mod model;
mod orders;
mod properties;
mod random;
mod support;
