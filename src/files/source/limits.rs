//! Stops at the first item too many of a huge list, before anything reads the file to its end.

use std::{cell::Cell, fmt};

use serde::{
    Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::{
    rules::{MAX_SIDE, MOST_LINKS},
    state::MOST_UNITS,
};

/// The size in bytes above which the limits are checked first. A smaller file is quickly read
/// whole, which gives a fuller message.
pub(super) const LARGE_FILE: usize = 1 << 18;

/// Checks the lengths of the lists in a file or a part of a save, and sets the cell if one is too
/// long.
#[derive(Clone, Copy)]
pub(super) struct Limited<'a>(pub &'a Cell<bool>);

struct AtMost<'a>(usize, &'static str, Limited<'a>);

impl<'de> DeserializeSeed<'de> for Limited<'_> {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Limited<'_> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields")
    }

    /// A scenario's `terrain` is the name of a file.
    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(field) = fields.next_key::<String>()? {
            match &*field {
                "map" => fields.next_value_seed(AtMost(MAX_SIDE, "rows", self))?,
                "units" => fields.next_value_seed(AtMost(MOST_UNITS, "units", self))?,
                "links" => fields.next_value_seed(AtMost(MOST_LINKS, "links", self))?,
                "computer" | "alliances" => {
                    fields.next_value_seed(AtMost(MOST_UNITS, "teams", self))?
                }
                "tile_types" | "edge_types" | "movement_types" => {
                    fields.next_value_seed(AtMost(255, "types", self))?
                }
                "meetings" => fields.next_value_seed(AtMost(255, "meetings", self))?,
                "steps" => fields.next_value_seed(AtMost(255, "steps", self))?,
                "progress" | "terrain" | "scenario" => _ = fields.next_value_seed(self)?,
                _ => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

impl<'de> DeserializeSeed<'de> for AtMost<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for AtMost<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self(most, what, Limited(is_too_long)) = self;
        for _ in 0..=most {
            if items.next_element::<IgnoredAny>()?.is_none() {
                return Ok(());
            }
        }
        let most = if most < 1000 {
            most.to_string()
        } else {
            format!("{},{:03}", most / 1000, most % 1000)
        };
        is_too_long.set(true);
        Err(A::Error::custom(format!("too many {what}: the limit is {most}")))
    }
}
