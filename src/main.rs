//! The Marchland game and its command line.

fn main() -> std::process::ExitCode {
    marchland::main()
}
