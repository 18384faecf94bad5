//! Stops at the first item too many of a huge list, before anything reads the file to its end.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use crate::{
    rules::{MAX_SIDE, MOST_LINKS},
    state::MOST_UNITS,
};

/// In bytes. A smaller file is quickly read whole, which gives a fuller message.
pub(super) const LARGE_FILE: usize = 1 << 18;
pub(super) const TOO_MANY: &str = "too many";

/// A file, or a part of a save, whose lists are within their limits.
pub(super) struct Counted;

struct AtMost(usize, &'static str);

impl<'de> Deserialize<'de> for Counted {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Counted)
    }
}

impl<'de> Visitor<'de> for Counted {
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
                "map" => fields.next_value_seed(AtMost(MAX_SIDE, "rows"))?,
                "units" => fields.next_value_seed(AtMost(MOST_UNITS, "units"))?,
                "links" => fields.next_value_seed(AtMost(MOST_LINKS, "links"))?,
                "computer" | "alliances" => fields.next_value_seed(AtMost(MOST_UNITS, "teams"))?,
                "tile_types" | "edge_types" | "movement_types" => {
                    fields.next_value_seed(AtMost(255, "types"))?
                }
                "steps" => fields.next_value_seed(AtMost(255, "steps"))?,
                "progress" | "terrain" | "scenario" => _ = fields.next_value::<Self>()?,
                _ => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

impl<'de> DeserializeSeed<'de> for AtMost {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for AtMost {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self(most, what) = self;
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
        Err(A::Error::custom(format!("{TOO_MANY} {what}: the limit is {most}")))
    }
}
