//! Why something asked of the rules cannot be done.

use super::{MAX_SIDE, Tile, shown};

/// Why a value or command was refused. Whatever was refused has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Refusal {
    #[error("\"{}\" is not an amount of points; write one like 2, 1.5 or \"1/3\"", shown(.0))]
    NotPoints(String),
    #[error("a cost or speed must be from 0.001 to 1,000, and this is {0}")]
    PointsOutOfRange(String),
    #[error("the map is empty; it needs at least one row of one tile")]
    EmptyMap,
    #[error("the map is {0}×{1}, and the limit is 2,048 tiles a side")]
    MapTooLarge(usize, usize),
    #[error("a wrapped side must be at least 3 tiles long, and this one is {0}")]
    WrapTooShort(usize),
    #[error("staggered hex rows or columns wrap only in even numbers, and there are {0}")]
    WrapUneven(usize),
    #[error("this row has {found} tiles, but the first has {expected}")]
    #[non_exhaustive]
    UnevenRow { row: usize, found: usize, expected: usize },
    #[error("no tile type has the symbol {symbol:?}; the symbols are {known}")]
    #[non_exhaustive]
    UnknownSymbol { symbol: char, at: Tile, known: String },
    #[error("there is no {kind} called \"{}\"; {advice}", shown(.name))]
    #[non_exhaustive]
    UnknownName { kind: &'static str, name: String, advice: String },
    #[error("a name cannot be empty")]
    EmptyName,
    #[error("the name \"{}\" is given twice", shown(.0))]
    NameTaken(String),
    #[error("the symbol {0:?} is given twice; {owner} has it already", owner = shown(.1))]
    SymbolTaken(char, String),
    #[error("the movement type \"walk\" is built in; choose another name")]
    WalkIsReserved,
    #[error("too many {0}: the limit is {1}")]
    TooMany(&'static str, &'static str),
    #[error("{0} is off the map, which runs from (0, 0) to {1}")]
    OffMap(Tile, Tile),
    #[error("{0} and {1} share no side, so no edge lies between them")]
    NoSharedSide(Tile, Tile),
    #[error("{} cannot stand on {} at {at}", shown(.unit), shown(.tile_type))]
    #[non_exhaustive]
    CannotStand { unit: String, tile_type: String, at: Tile },
    #[error("{} and {} are both at {at}, and the rule `other_units` does not let them share it", shown(.unit), shown(.other))]
    #[non_exhaustive]
    Occupied { unit: String, other: String, at: Tile },
    #[error("the flag at {0} is given twice")]
    FlagTwice(Tile),
    #[error("there is no such unit")]
    NoSuchUnit,
    #[error("the game is over")]
    GameOver,
    #[error("the game changed before an order or turn was done, so that was dropped")]
    GameChanged,
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error(
        "a move that showed new ground or a hidden unit cannot be undone, nor can anything before it"
    )]
    UndoPastDiscovery,
    #[error(
        "a change to the map, the rules or the set of units cannot be undone, nor can anything before it"
    )]
    UndoPastChange,
    #[error("there is nothing to redo")]
    NothingToRedo,
    #[error("{0} and {1} are too close for a link; it joins tiles that are not neighbours")]
    LinkTooShort(Tile, Tile),
    #[error("there is no link from {0} to {1}")]
    NoLink(Tile, Tile),
    #[error("{} is given two tiles at once", shown(.0))]
    PlacedTwice(String),
    #[error("a sight must be from 1 to 20 tiles, and this is {0}")]
    SightOutOfRange(u32),
    #[error("`seen_within` must be 1 or more, since a unit always sees its neighbours")]
    NeverSeen,
    #[error("step {} of the path, from {from} to {to}, is one that the unit cannot take", .index + 1)]
    #[non_exhaustive]
    BadStep { index: usize, from: Tile, to: Tile },
    #[error("{} cannot carry {}", shown(.carrier), shown(.cargo))]
    #[non_exhaustive]
    CannotCarry { carrier: String, cargo: String },
    #[error(
        "a unit that may stop on another may pass it too, so `stop: true` cannot have `pass: false`"
    )]
    StopWithoutPass,
    #[error("undo and redo cannot be part of a batch")]
    UndoInBatch,
}

const _: () = assert!(MAX_SIDE == 2048, "MapTooLarge names the limit");

impl Refusal {
    pub(crate) fn unknown_name<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (name, advice) = (name.to_owned(), Self::advice(name, known));
        Self::UnknownName { kind, name, advice }
    }

    /// The likeliest of the `known` words to have been meant, and a list of them.
    pub(crate) fn advice<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        const MOST_LISTED: usize = 20;
        let known: Vec<_> = known.into_iter().map(shown).collect();
        if known.is_empty() {
            return "none is defined".to_owned();
        }
        let word = shown(word).to_lowercase();
        let likeness = |other: &&String| strsim::jaro_winkler(&word, &other.to_lowercase());
        let likeliest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let guess = likeliest.filter(|other| likeness(other) > 0.8);
        let guess = guess.map_or(String::new(), |other| format!("did you mean `{other}`? "));
        let listed = known[..known.len().min(MOST_LISTED)].join("`, `");
        let more = if known.len() > MOST_LISTED { " and more" } else { "" };
        let the = if guess.is_empty() { "the" } else { "The" };
        format!("{guess}{the} choices are `{listed}`{more}")
    }
}
