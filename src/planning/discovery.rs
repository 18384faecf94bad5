//! What new ground does to a team's orders in fog, and where its explorers go next.

use super::{
    draft::{Counted, Draft},
    plan::OrderRequest,
    priority::Movable,
    view::Occupant,
};
use crate::{
    routing::{Nobody, Start},
    rules::{Tile, next_to},
    state::{Duty, UnitId},
};

impl Draft<'_> {
    /// Plans again the orders that rested on a wrong guess about these tiles. The others are kept,
    /// even if there is now a faster way, since their lines are a promise.
    pub fn follow_discovery(&mut self, tiles: &[Tile]) {
        let Some(&centre) = tiles.first() else { return };
        let extent = tiles.iter().map(|&tile| self.view.grid().distance(tile, centre)).max();
        let near = |&&unit: &&UnitId| self.passes(unit, centre, extent.unwrap_or(0) + 1);
        let spoilt = self.view.ordered().iter().filter(near).filter(|&&unit| self.is_spoilt(unit));
        let orders =
            spoilt.filter_map(|&unit| Some((unit, OrderRequest::afresh(self.order(unit)?))));
        self.give_moving(orders.collect(), self.all_movable(), false);
    }

    /// Where another team's unit may be to blame, that is left to [`Self::review`].
    fn is_spoilt(&self, unit: UnitId) -> bool {
        let (Some(order), ground) = (self.order(unit), self.view.router(unit).ground) else {
            return false;
        };
        let (start, way) = (Start::fresh(self.at(unit)), order.schedule.way(self.at(unit)));
        let is_shut = |way: &[Tile]| ground.timetable(&start, &Nobody, way).arrival.is_none();
        let is_stranger =
            |tile| matches!(self.view.occupant(tile), Some(Occupant::Rival | Occupant::Ally));
        let meets_stranger =
            || way.iter().any(|&tile| next_to(self.view.map(), tile).any(is_stranger));
        is_shut(&way) || is_shut(&order.way) || !(self.holds(unit, order, true) || meets_stranger())
    }

    /// Sends an explorer to the tile beside unknown ground that it can get to soonest, unless it
    /// is bound for one. False if it can get to none.
    pub fn explore(&mut self, unit: UnitId) -> bool {
        let map = self.view.map();
        let is_frontier = |tile| next_to(map, tile).any(|it| !map.is_known(it));
        if self.order(unit).is_some_and(|it| it.is_promised() && is_frontier(it.destination)) {
            return true;
        }
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        let is_explorer =
            |&&id: &&UnitId| id != unit && self.view.friend(id).duty == Some(Duty::Explore);
        let others = self.view.ordered().iter().filter(is_explorer);
        let claimed: Vec<_> = others
            .filter_map(|&id| Some((self.order(id)?.destination, self.view.friend(id).unit.sight)))
            .collect();
        // What another explorer is about to see is left to it, while there is anything else.
        let is_unclaimed = |tile| {
            is_frontier(tile)
                && claimed.iter().all(|&(to, sight)| map.grid().distance(tile, to) > sight)
        };
        let mut nearest =
            router.soonest(&start, &self.obstacles(unit, Counted::Standing), is_unclaimed).0;
        if nearest.is_empty() {
            nearest = router.soonest(&start, &Nobody, is_frontier).0;
        }
        let unknown_round =
            |tile| map.grid().around(tile, 2).filter(|&it| !map.is_known(it)).count();
        // The smallest gap first, which would be a long way to come back to.
        let target = nearest.into_iter().min_by_key(|&tile| (unknown_round(tile), tile));
        match target {
            Some(to) => self.settle(unit, &OrderRequest::new(vec![to]), Movable::Blocked, false),
            None => self.clear(unit),
        }
        target.is_some()
    }
}
