//! Whether the name of a layer, an object, a class or a property says that it is a wall.

#[rustfmt::skip]
const WALL_WORDS: [&str; 13] = [
    "collision", "collider", "collide", "collidable", "blocker", "blocked", "obstacle", "solid", "wall",
    "impassable", "impassible", "unpassable", "unwalkable",
];
/// Parts of words that may or may not mean a wall.
const HINTS: [&str; 7] = ["walk", "block", "collid", "passab", "border", "barrier", "bound"];
/// Words that deny a wall word after them.
const DENIALS: [&str; 5] = ["no", "non", "not", "without", "ignore"];

#[derive(PartialEq)]
pub(super) enum Meaning {
    Wall,
    /// Perhaps a wall, and perhaps the opposite, as in *Wall decoration* or *NoCollision*.
    Unsure,
    Nothing,
}

pub(super) fn meaning(name: &str) -> Meaning {
    let words = words(name);
    let singular = |word: &String| word.strip_suffix('s').unwrap_or(word).to_owned();
    let found = words.iter().position(|word| WALL_WORDS.contains(&&*singular(word)));
    let is_denied = words[..found.unwrap_or(0)].iter().any(|word| DENIALS.contains(&&**word));
    let is_wall =
        |word: String| WALL_WORDS.contains(&&*word) && (word != "wall" || words.len() == 1);
    if !is_denied && words.iter().map(singular).any(is_wall) {
        return Meaning::Wall;
    }
    let hints = |part: &&str| words.iter().any(|word| word.contains(part));
    if WALL_WORDS.iter().chain(&HINTS).any(hints) { Meaning::Unsure } else { Meaning::Nothing }
}

/// The words in lower case. One ends at anything but a letter, and before a capital that begins another.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let letters: Vec<_> = name.chars().collect();
    for (index, letter) in letters.iter().enumerate() {
        let neighbours = &letters[index.saturating_sub(1)..letters.len().min(index + 2)];
        if letter.is_uppercase() && neighbours.iter().any(|it| it.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|it: char| !it.is_alphabetic())
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect()
}
