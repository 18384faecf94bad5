//! The search beside the `pathfinding` crate's A*, in the same run. See `docs/performance.md`.
//!
//! Arguments: folders of Moving AI maps or of scenarios and saves, and any of the parts that `main` names.
//! With none, all is run but `crowd`, which takes many minutes, and what needs a folder.

mod ai;
mod armies;
mod baseline;
mod measure;
mod moving_ai;
mod planner;
mod player;
mod rulesets;
mod scale;
mod teams;
mod worlds;

use std::path::Path;

fn has_maps(folder: &Path) -> bool {
    let mut files = folder.read_dir().expect("a folder, or the name of a part").flatten();
    files.any(|file| file.path().extension().is_some_and(|it| it == "map"))
}

fn main() {
    let parts: [(_, fn()); 12] = [
        ("worlds", worlds::routes),
        ("sweep", player::sweep),
        ("types", rulesets::run),
        ("group", player::group),
        ("edit", player::edit),
        ("hopeless", worlds::hopeless_targets),
        ("march", armies::march),
        ("ai", ai::run),
        ("teams", teams::run),
        ("scale", scale::run),
        ("crowd", armies::crowd),
        ("limits", worlds::at_the_limits),
    ];
    let asked: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if asked.is_empty() {
        parts.iter().filter(|(name, _)| *name != "crowd").for_each(|(_, run)| run());
    }
    for word in asked {
        match parts.iter().find(|(name, _)| *name == word) {
            Some((_, run)) => run(),
            None if has_maps(Path::new(&word)) => moving_ai::run(Path::new(&word)),
            None => planner::run(Path::new(&word)),
        }
    }
}
