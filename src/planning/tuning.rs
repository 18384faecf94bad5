//! The numbers that trade the planner's time against its answers. None counts time on a clock, so
//! every machine plans alike.
//!
//! A *search through time* (`search`) looks for a schedule among friends on the march. It keeps to a
//! *corridor* of tiles round the unit's way, and its work is counted in nodes.

/// A rival on the march spoils a line only if the unit can meet it within so many turns.
pub(super) const HORIZON: u64 = 3;
/// A unit is late when it loses more than one turn in so many. On a long march the odd turn is not
/// worth a larger search.
pub(super) const LATE_SHARE: u64 = 8;

/// The first corridor has so many tiles on either side of the way, which is room to overtake in. A
/// line that a rival breaks is mended as near to the break.
pub(super) const CORRIDOR_RADIUS: u32 = 3;
/// If that holds no schedule, the second corridor has so many tiles more. A unit that only steps
/// aside has these alone.
pub(super) const WIDE_CORRIDOR_TILES: usize = 1200;
/// Two units that keep displacing each other are parted by sending one to a random tile within so
/// many turns.
pub(super) const BACK_AWAY_TURNS: u64 = 3;

/// A search through time finds the soonest schedule if that takes no more nodes than this, and two
/// for each step of its way. A squad needs fewer, and in a crowd a proof takes a hundred times as many.
pub(super) const EXACT_NODES: usize = 1200;
/// After those nodes the search turns greedy: each turn still to go counts for so many more.
pub(super) const GREED: u64 = 2;
/// A greedy search displaces a friend, sooner than lose so many turns.
pub(super) const TURNS_FOR_A_DISPLACEMENT: u64 = 16;

/// A repair in which one unit is displaced this often is given up.
pub(super) const MOST_DISPLACEMENTS: u32 = 48;
/// A new order asks so many friends at most to make way. Among more, one of them nearly always cannot.
pub(super) const MOST_MAKING_WAY: usize = 3;

/// A crossing is the best between so many likely berths and as many landings. A short coast has fewer.
pub(super) const MOST_COAST_TILES: usize = 48;
/// A unit of the computer's looks for a crossing to so many flags, the nearest first.
pub(super) const MOST_FLAGS_ACROSS: usize = 4;

/// The tiles and nodes that the searches through time may take for one click: most of a second.
pub(super) const CLICK_BUDGET: usize = 700_000;
/// The same for all the orders of a file. Orders that it does not cover wait for a later turn, when a
/// friend may have come to rest in their doorway. So it allows for a few hundred units in narrow rooms.
pub(super) const FILE_BUDGET: usize = 4 * CLICK_BUDGET;
/// The same for each order that is planned in Next Turn, and for one search of the first corridor.
pub(super) const UNIT_BUDGET: usize = 5_000;
