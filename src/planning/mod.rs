//! Turns orders into schedules that a whole team can keep.
//!
//! Planning reads one team's `View` and writes into a `Draft`, which the game shows as a preview
//! or commits. It is cooperative A* (Silver 2005): units are planned one at a time, each round the
//! reservations of those before it.
//!
//! 1. `way` finds the fastest way past the units that stand still, with no thought of time.
//! 2. `fit` follows it by the rules of `walker`. Where a friend has reserved a tile it mends that
//!    stretch with `search`, which may wait as well as go round.
//! 3. `priority` lets the unit go first and plans the friends in its way again, if that delays
//!    none of them or there is no other way.
//! 4. `blocked` finds what is left to do for a unit that cannot arrive.
//!
//! `settle` runs these for one unit. `orders`, `group`, `review`, `discovery` and `computer` say when.

mod blocked;
mod computer;
mod discovery;
mod draft;
mod fit;
mod group;
mod near;
mod orders;
mod plan;
mod priority;
mod restore;
mod review;
mod search;
mod settle;
mod view;
mod walker;
mod way;

pub(crate) use computer::give_orders;
pub(crate) use draft::{Counted, Draft};
pub(crate) use plan::{OrderRequest, Way};
pub(crate) use review::Ahead;
pub(crate) use view::View;
pub(crate) use way::tidied;
