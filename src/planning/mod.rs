//! Turns orders into schedules that a whole alliance can keep.
//!
//! Planning reads one alliance's `View` and writes into a `Planner`, which the game shows as a preview
//! or commits. Rivals stand where they were last seen, so fog is only a view that knows less.
//!
//! # An order is planned
//!
//! 1. The unit takes the fastest way past the units where they stand (`way`). If that conflicts with
//!    no friend's reservations (`walker`), it is the unit's schedule.
//! 2. Otherwise the unit waits or goes round (`plan`, `search`), with no friend's schedule changed.
//!    If that makes it late, the friends whom it would cross make way, provided that none of them
//!    loses a turn. Of two that want one tile, the sooner has it.
//! 3. If it cannot, it displaces friends, who are planned again by the same steps (`repair`).
//!    Where two keep displacing each other, one waits or backs away at random. The seed is the unit's
//!    tile and its count of tries, so every run plans alike.
//! 4. If that fails, or the node `budget` runs out, nothing changes but that the order is blocked.
//!    The unit closes up or makes way (`blocked`). The rest of a large group then queue behind it,
//!    and get their lines as later turns' budgets allow.
//!
//! # A line stays until it breaks
//!
//! Each order is reviewed before its unit moves and when the turn is over. `diagnosis` names a
//! remedy, and `review` applies it. A rival that has stood for a turn counts all along a line, and
//! one on the march only within the horizon (`obstacles`).
//!
//! | status | when | becomes |
//! | --- | --- | --- |
//! | `Promised` | its schedule holds | the same, but faster if ground has opened (`shortcut`) |
//! | | only a rival marching beyond the horizon spoils it | the same, drawn as a guess from there |
//! | | a unit spoils it | `Promised` on a line mended near the break, or else planned again |
//! | | that turns it back on one tile again and again | `GivingWay` |
//! | | a unit spoils it, under `Halt` | `Obstructed` (`halt`) |
//! | | the ground spoils it, or the unit that it follows moves | planned again |
//! | | its schedule is done | no order |
//! | `Blocked` | at each review, or by friends on the march at the end of a turn | planned again, displacing no promised friend |
//! | | a friend gets an order | planned again, displacing anybody |
//! | | it can get no nearer to a tile that an idle friend has | no order |
//! | `Obstructed` | its way is open | `Promised` |
//! | | its next step is barred, or its destination taken | no order |
//! | `GivingWay` | its turns are up | planned again |
//!
//! An order is a list of legs, and is planned as far as the first carrier that it boards
//! (`boarding`). The rest is a guess (`voyage`) until the carrier has brought the unit to where it has
//! a way. In a crossing (`ferry` finds one, `ferrying` gives it) legs also wait for other units.
//! On a leg that is a path the `walker` allows only the given steps. While that leg is
//! `Blocked` the unit walks up to the bar, and there loses the order.
//!
//! An order that is planned again is `Promised` or `Blocked`, or dropped if the terrain allows no
//! route. `targets` only chooses where groups, explorers and the computer go.

mod adopt;
mod arrivals;
mod blocked;
mod boarding;
mod budget;
mod corridor;
mod diagnosis;
mod ferry;
mod ferrying;
mod halt;
mod obstacles;
mod orders;
mod places;
mod plan;
mod planner;
mod repair;
mod review;
mod search;
mod shortcut;
mod targets;
mod tuning;
mod view;
mod voyage;
mod walker;
mod way;

pub(crate) use arrivals::Arrivals;
pub(crate) use diagnosis::Changes;
pub use ferrying::Crossing;
pub(crate) use obstacles::Counted;
pub(crate) use planner::Planner;
pub(crate) use repair::Displaces;
pub(crate) use shortcut::Opened;
pub(crate) use view::View;
pub(crate) use voyage::Voyage;
