//! The numbers that trade the planner's time against its answers. None counts time on a clock, so
//! every machine plans alike.

/// A marching rival spoils a line only if the unit can meet it within so many turns.
pub(super) const HORIZON: u64 = 3;

/// A unit is late when it loses more than one turn in so many. A shorter march is late by any
/// delay. On a long one, the odd turn is not worth a larger search.
pub(super) const LATE_SHARE: u64 = 8;

/// A search through time first keeps to so many tiles on either side of the way, which is room to
/// overtake or to make way in.
pub(super) const NARROW: u32 = 3;

/// A search through time is exact for so many nodes, besides two for each step of its way, and a
/// wide one adds so many tiles. A squad needs fewer. In a crowd, to prove that no schedule is
/// sooner takes a hundred times as many.
pub(super) const PATIENCE: usize = 1200;

/// Past its patience a search adds so many turns for each that is still to go, and so keeps to
/// whatever schedule has got farthest.
pub(super) const HASTE: u64 = 2;

/// Past its patience it also displaces a friend, sooner than lose so many turns.
pub(super) const TOLL: u64 = 16;

/// A repair in which one unit is displaced this often is taken to be hopeless.
pub(super) const MOST_DISPLACEMENTS: u32 = 48;

/// A new order asks so many friends at most to make way. Among more, one of them nearly always cannot.
pub(super) const MOST_MAKING_WAY: usize = 3;

/// The tiles and nodes that the searches through time may take for one click: most of a second.
pub(super) const CLICK_BUDGET: usize = 700_000;

/// The same for all the orders of a file. Those that it does not reach queue, and may then find that a
/// friend has come to rest in their doorway, so it allows for a few hundred in narrow rooms.
pub(super) const FILE_BUDGET: usize = 4 * CLICK_BUDGET;

/// The same for each order that is planned in Next Turn, and for one narrow search.
pub(super) const UNIT_BUDGET: usize = 5_000;
