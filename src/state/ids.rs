//! The numbers that name units, teams and layers.

use serde::{Deserialize, Serialize};

/// Names a unit within one [`Game`](crate::Game). Ids are not reused, and sort in the order that
/// the units were added. They are the same after a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnitId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TeamId(pub usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LayerId(pub u32);
