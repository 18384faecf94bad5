//! The fastest route, counted in turns.
//!
//! Time is points elapsed (`Clock`). Leaving later never arrives sooner, so each free tile needs
//! one label: the earliest time at which the unit can stand on it. A run of occupied tiles is one
//! move from free tile to free tile (`passing`, `crossing`).
//!
//! There is one search (`search`), an A* that may reopen tiles. It reads
//! `StepPrices`, is steered by a lower `Bound`, and also floods the map: for the `Landmarks`, and
//! for every question about how soon a unit can be anywhere (`floods`). It keeps no parent pointers. The route is read back from the
//! labels (`trace`) by a rule that looks only at true arrival times, so it is the same however
//! good the bound was, and whether or not a background thread had the landmarks ready.
//!
//! A `Router` puts these together: `Regions` and a small backward flood (`pocket`) rule out
//! hopeless targets, the route is first sought on an empty map, and only if the units then slow
//! it down (`timetable`) is it sought again among them. A unit that is asked about again and again
//! keeps its search (`sweep`), and a group shares one to sort itself (`converging`).

mod boarding;
mod bound;
mod converging;
mod crossing;
mod floods;
mod frontier;
mod ground;
mod landmarks;
mod marks;
mod passing;
mod pocket;
mod prices;
mod pruning;
mod regions;
mod router;
mod scratch;
mod search;
mod sweep;
mod tables;
mod tidy;
mod timetable;
mod trace;
mod traffic;

pub(crate) use floods::Flood;
pub(crate) use router::{Found, Router};
pub(crate) use tables::Tables;
#[cfg(feature = "movement")]
pub(crate) use tables::TablesId;
pub(crate) use traffic::{
    Carried, MOST_LISTED, Nobody, Presence, Standing, Start, Traffic, Vacated, ZoneEffect,
};
