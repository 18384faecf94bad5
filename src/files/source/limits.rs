//! Stops at the first item too many of a huge list, before anything reads the file to its end.

use std::{cell::Cell, fmt};

use serde::{
    Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{FileError, Source};
use crate::{
    rules::{MAX_SIDE, MOST_LINKS, MOST_NAMES},
    state::MOST_UNITS,
};

/// The size in bytes above which the limits are checked first. A smaller file is quickly read
/// whole, which gives a fuller message.
const LARGE_FILE: usize = 1 << 18;
/// A list with no limit of its own may have so many items, besides those that its map makes room for.
const MOST_ITEMS: usize = 500_000;

#[derive(Clone, Copy, PartialEq)]
enum Limit {
    /// So many of these things.
    Fixed(usize, &'static str),
    /// [`MOST_ITEMS`], and so many more for each tile of the map.
    PerTile(usize),
}

const MAP: Limit = Limit::Fixed(MAX_SIDE, "rows");
const OTHER: Limit = Limit::PerTile(1);
const EDGES: Limit = Limit::PerTile(6);

impl Limit {
    fn of_field(name: &str) -> Self {
        match name {
            "map" => MAP,
            "edges" => EDGES,
            "units" => Self::Fixed(MOST_UNITS, "units"),
            "links" => Self::Fixed(MOST_LINKS, "links"),
            "computer" | "alliances" => Self::Fixed(MOST_UNITS, "teams"),
            "tile_types" | "edge_types" | "movement_types" => Self::Fixed(255, "types"),
            "meetings" => Self::Fixed(255, "meetings"),
            "steps" => Self::Fixed(255, "steps"),
            "tags" => Self::Fixed(255, "tags on one tile type"),
            "carries" | "movement" | "forbidden" | "costs" => {
                Self::Fixed(MOST_NAMES, "names in one list")
            }
            _ => OTHER,
        }
    }
}

/// What a scan has found so far.
#[derive(Default)]
struct Tally {
    tiles: Cell<usize>,
    has_map: Cell<bool>,
    /// The tiles that a map must have for the longest list.
    tiles_needed: Cell<usize>,
    is_too_long: Cell<bool>,
}

impl Tally {
    fn lacks_tiles(&self) -> bool {
        self.tiles_needed.get() > self.tiles.get()
    }

    fn too_many_for_the_map(&self) -> String {
        let most = with_commas(MOST_ITEMS + self.tiles.get());
        format!("too many items in one list: the limit is {most} on this map")
    }
}

fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}

/// Reads a value of any shape, and only counts.
#[derive(Clone, Copy)]
struct Scan<'a> {
    tally: &'a Tally,
    limit: Limit,
    /// Whether the keys here are the user's names, and so say nothing of their values.
    is_by_name: bool,
}

impl Scan<'_> {
    fn check<E: Error>(self, count: usize) -> Result<(), E> {
        let tally = self.tally;
        let cause = match self.limit {
            Limit::Fixed(most, what) if count > most => {
                format!("too many {what}: the limit is {}", with_commas(most))
            }
            Limit::PerTile(each) if count > MOST_ITEMS => {
                let needed = (count - MOST_ITEMS).div_ceil(each);
                tally.tiles_needed.update(|old| old.max(needed));
                if !(tally.has_map.get() && tally.lacks_tiles()) {
                    return Ok(());
                }
                tally.too_many_for_the_map()
            }
            _ => return Ok(()),
        };
        tally.is_too_long.set(true);
        Err(E::custom(cause))
    }
}

impl<'de> DeserializeSeed<'de> for Scan<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// The methods for values that hold no list.
macro_rules! skip {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for Scan<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    skip!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_none(),
        visit_unit()
    );

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        if self.limit == MAP {
            self.tally.tiles.update(|tiles| tiles + text.chars().count().min(MAX_SIDE));
        }
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let item = Self { is_by_name: false, ..self };
        let mut count = 0;
        while items.next_element_seed(item)?.is_some() {
            count += 1;
            self.check(count)?;
        }
        self.tally.has_map.update(|has_map| has_map || self.limit == MAP);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut count = 0;
        loop {
            let value = if self.is_by_name {
                fields.next_key::<IgnoredAny>()?.map(|_| Self { is_by_name: false, ..self })
            } else {
                fields.next_key::<String>()?.map(|name| Self {
                    limit: Limit::of_field(&name),
                    is_by_name: ["edges", "extra_costs", "costs"].contains(&&*name),
                    ..self
                })
            };
            let Some(value) = value else { return Ok(()) };
            fields.next_value_seed(value)?;
            count += 1;
            self.check(count)?;
        }
    }
}

impl Source {
    /// Refuses a list that is too long. The full reader explains other errors better.
    pub(super) fn check_limits(&self) -> Result<(), FileError> {
        if self.text.len() <= LARGE_FILE {
            return Ok(());
        }
        let tally = Tally::default();
        match self.seeded(self.whole(), Scan { tally: &tally, limit: OTHER, is_by_name: false }) {
            Err(error) if tally.is_too_long.get() => Err(error),
            Ok(()) if tally.lacks_tiles() => {
                Err(FileError::new(&self.path, tally.too_many_for_the_map()))
            }
            _ => Ok(()),
        }
    }
}
