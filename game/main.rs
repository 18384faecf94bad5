//! The `marchland` program: our game, its editor and its command line. It uses the library only as
//! any other crate can.

#[cfg(feature = "game")]
mod app;
mod cli;
#[cfg(all(feature = "game", not(target_family = "wasm")))]
mod editor;
mod news;
mod paths;
mod puzzles;
mod questions;
mod solver;
mod warnings;
mod words;

fn main() -> std::process::ExitCode {
    cli::main()
}
