//! Names and numbers as a player reads them.

use marchland::Points;

const LONGEST_NAME: usize = 80;

/// A name from a file, so that it can neither steer a terminal nor fill a screen.
pub(crate) fn shown(name: &str) -> String {
    let spelt = |letter: char| match letter.is_control() {
        true => letter.escape_debug().to_string(),
        false => letter.to_string(),
    };
    let start: String = name.chars().take(LONGEST_NAME).map(spelt).collect();
    if name.chars().nth(LONGEST_NAME).is_some() { start + "…" } else { start }
}

/// A simple fraction such as `1/3` stays one, and anything else gets three decimals at most.
pub(crate) fn rounded(points: Points) -> String {
    let exact = points.to_string();
    let parts = exact.split_once('/').and_then(|(_, below)| below.parse::<u32>().ok());
    if points < Points::whole(1) && parts.is_some_and(|parts| parts <= 12) {
        return exact;
    }
    ((points.to_f64() * 1000.0).round() / 1000.0).to_string()
}
