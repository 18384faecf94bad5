//! The node budget of the searches through time.

use std::cell::Cell;

use super::tuning::{CLICK_BUDGET, FILE_BUDGET, UNIT_BUDGET};

/// An order spends its own nodes first, and then those that all the planner's orders share.
pub(super) struct NodeBudget {
    for_each_order: usize,
    own: Cell<usize>,
    shared: Cell<usize>,
}

impl NodeBudget {
    fn new(for_each_order: usize, shared: usize) -> Self {
        Self { for_each_order, own: Cell::new(0), shared: Cell::new(shared) }
    }

    pub fn for_click() -> Self {
        Self::new(0, CLICK_BUDGET)
    }

    /// The budget of Next Turn. Nothing is shared, so what one unit spends changes nothing for
    /// another.
    pub fn for_turn() -> Self {
        Self::new(UNIT_BUDGET, 0)
    }

    /// The budget for orders that come all at once, such as those of a file.
    pub fn for_file() -> Self {
        Self::new(UNIT_BUDGET, FILE_BUDGET)
    }

    /// Starts an order's own budget. A long march needs a long corridor however few friends it
    /// meets, so it also gets two nodes for each tile of that.
    pub fn begin_order(&self, corridor: usize) {
        self.own.set(self.for_each_order + 2 * corridor);
    }

    pub fn spend(&self, nodes: usize) {
        let beyond_own = nodes.saturating_sub(self.own.get());
        self.own.update(|own| own.saturating_sub(nodes));
        self.shared.update(|shared| shared.saturating_sub(beyond_own));
    }

    /// Whether too little is left for a search through time to be sure of its answer.
    pub fn is_low(&self) -> bool {
        self.shared.get() < 2 * UNIT_BUDGET
    }

    pub fn left(&self) -> usize {
        self.own.get() + self.shared.get()
    }
}
