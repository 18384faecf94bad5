//! The numbers that trade the planner's time against its answers. None counts time on a clock, so
//! every machine plans alike.

/// A search round friends first keeps to so many tiles for each of the way: about three on either
/// side, which is room to overtake in.
pub(super) const NARROW: usize = 6;

/// The tiles that it adds if that fails or is late. They cover a map of 64×64.
pub(super) const WIDE: usize = 4096;

/// A unit is late enough for the wide search when friends add more than one turn in so many. On a
/// long march the odd turn is not worth a search of ten times the size.
pub(super) const LATE_SHARE: u64 = 8;

/// Friends are asked to bend for a unit, and it is planned again when one of them gets another
/// order, if they add more than one turn in so many. A march of fewer turns is spared any delay.
pub(super) const BOTHER_SHARE: u64 = 32;

/// The most friends who are asked to bend. Each takes a search, and all must do so at no loss.
pub(super) const MOST_BENT: usize = 3;

/// Before a unit moves, a march of over [`BOTHER_SHARE`] turns is checked for only so many. What has
/// changed beyond will change again, and is seen to when the turn is over.
pub(super) const LOOK_AHEAD: u64 = 8;

/// The nodes, besides two for each step of its way, for which a search through time is exact. A
/// squad needs fewer; in a crowd, to prove that no schedule is sooner takes a hundred times as many.
pub(super) const PATIENCE: usize = 1000;

/// Past its patience a search adds so many turns for each that is still to go, and so keeps to
/// whatever schedule has got farthest.
pub(super) const HASTE: u64 = 2;

/// After so many times its patience, it is quicker to displace a friend than to look further.
pub(super) const DESPAIR: usize = 8;

/// The turns of its own that a unit then gives to spare a friend from being displaced.
pub(super) const TOLL: u64 = 16;

/// The tiles in which a unit looks for a place out of the way. That is the length of the longest
/// corridor that it will back out of.
pub(super) const ASIDE: usize = 1024;

/// The tiles and nodes after which the repair for one order gives up: about a second.
pub(super) const REPAIR_WORK: usize = 1_000_000;

/// Two who displace each other this often have tried head starts of up to 128 turns. This ends a
/// hopeless repair long before its work is spent.
pub(super) const MOST_DISPLACEMENTS: u32 = 8;

/// The places that a unit of a group tries when its own is shut: a ring round the target.
pub(super) const SPARE_PLACES: usize = 8;

/// Among more units than this, to list them takes longer than a kept search saves. It changes no
/// answer.
pub(super) const MOST_LISTED: usize = 500;
