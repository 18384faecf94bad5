//! Rebuilds when a file is added to the assets, which are built into the binary.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
