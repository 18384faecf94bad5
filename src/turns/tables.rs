//! The search's tables, which make long routes quicker to find.

use std::sync::Arc;

use super::game::Game;
use crate::routing::Tables;

impl Game {
    pub(crate) fn tables(&self) -> &Tables {
        &self.state.tables
    }

    /// Builds tables that make long searches several times faster, for the units there now.
    ///
    /// It takes about a second and 64 MB for each movement type on a 1024×1024 map, up to 512 MB
    /// in all, and never changes a route. Clones share the tables until one's map or rules change,
    /// so call this on a clone in another thread and carry on.
    pub fn prepare(&self) {
        self.prepare_while(|_| true);
    }

    /// [`Self::prepare`], telling `proceed` the share that is done and stopping if it says so.
    pub(crate) fn prepare_while(&self, proceed: impl FnMut(f32) -> bool) {
        // In fog a team's map changes with every step, and the true one is never searched.
        if self.state.rules.fog {
            return;
        }
        let movers = self.movers().map(|(_, mover)| (mover.movement, mover.unit.speed));
        self.tables().prepare(self.map(), &self.state.rules, movers, proceed);
    }

    /// Frees the tables, which are large, as for a copy that is kept for later. They are built again
    /// when they are needed.
    pub fn drop_tables(&mut self) {
        self.state.tables = Tables::default();
        for knowledge in self.state.teams.iter_mut().filter_map(|team| team.knowledge.as_mut()) {
            Arc::make_mut(knowledge).tables = Tables::default();
        }
    }
}
