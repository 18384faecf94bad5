//! Turns orders into schedules that a whole alliance can keep.
//!
//! Planning reads one alliance's `View` and writes into a `Draft`, which the game shows as a preview
//! or commits. Rivals stand where they were last seen, so fog is only a view that knows less.
//! An order's stops are what was asked, and stay. Its schedule is promised, or it is held.
//!
//! 1. A unit takes the fastest way past the units that stand still (`way`). If that crosses no
//!    friend's schedule (`walker`), this is its schedule, whatever else is on the map.
//! 2. If it does, the unit waits or goes round (`plan`, `search`), and no friend is changed. Where
//!    that makes it late, it goes first after all if those friends can bend at no loss.
//! 3. If it cannot, it displaces as few friends as it can. They are planned again by the same
//!    steps, and get dearer to displace each time (`repair`). When all have a schedule, that
//!    stands. When the budget of work is spent, all of it is taken back.
//! 4. A unit that is left with no promise is held: it closes up, or makes way (`held`).
//!
//! A schedule is kept for as long as it can be walked. `review` replays it whenever the alliance
//! has seen a change, and sends one that fails back to step 1. So it does with a held order, and
//! with one that a rival had hindered and has now made room for.
//!
//! `group`, `explorer` and `computer` only choose targets.

mod computer;
mod corridor;
mod draft;
mod explorer;
mod group;
mod held;
mod obstacles;
mod orders;
mod plan;
mod repair;
mod review;
mod search;
mod tuning;
mod view;
mod walker;
mod way;

pub(crate) use draft::Draft;
pub(crate) use obstacles::Counted;
pub(crate) use repair::Displaces;
pub(crate) use review::Changes;
pub(crate) use view::View;
