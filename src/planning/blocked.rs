//! What a unit does while it cannot arrive: it closes up, stays, or makes way for its friends.

use rustc_hash::FxHashSet;

use super::{
    draft::{Counted, Draft},
    search::ScheduleSearch,
    view::Occupant,
    walker::Walker,
};
use crate::{
    routing::{Found, Nobody, Start, Traffic},
    rules::Tile,
    state::{Cause, Move, Order, Status, UnitId},
};

impl Draft<'_> {
    /// Schedules the move to the tile in this turn's reach from which least time remains, and
    /// finds the way on from there with units ignored.
    pub(super) fn close_up(&self, unit: UnitId, order: &mut Order) {
        let walker = Walker::new(self, unit, &order.waypoints);
        let (router, at, stop) = (&walker.router, self.at(unit), order.next_stop());
        let Some((_, own_way, own_time)) = router.closest(&[at], stop) else { return };
        let mut search = ScheduleSearch::new(&walker, walker.outset(), None);
        search.deadline = walker.pace().end_of_turn(1);
        let places = search.places_to_stay();
        let mut tiles: Vec<_> = places.keys().copied().filter(|&tile| tile != at).collect();
        tiles.sort_unstable();

        let remaining = |time, tile| (time, self.view.grid().distance(tile, stop));
        let (moves, onward) = match router.closest(&tiles, stop) {
            Some((best, onward, time))
                if remaining(time, best) < remaining(own_time, at) || !places.contains_key(&at) =>
            {
                (search.moves(places[&best]), onward)
            }
            // A free step that is beyond one turn's points is still worth paying toward.
            _ => match own_way.first().and_then(|&to| walker.make_move(&walker.outset(), to)) {
                Some(first) if !places.contains_key(&first.at) && walker.may_stay(&first) => {
                    (vec![first.as_move()], own_way[1..].to_vec())
                }
                _ => (Vec::new(), own_way),
            },
        };
        let schedule = self.schedule(unit, moves);
        let mut way = [schedule.way(at), onward].concat();
        for leg in order.stops().windows(2) {
            if let Found::Way { tiles, .. } = router.find(&Start::fresh(leg[0]), &Nobody, leg[1]) {
                way.extend(tiles);
            }
        }
        (order.schedule, order.way) = (schedule, way.into());
    }

    /// The moves to the nearest tile that no friend needs and that is not to be `avoided`.
    pub(super) fn step_aside(&self, unit: UnitId, avoided: &FxHashSet<Tile>) -> Option<Vec<Move>> {
        let walker = Walker::new(self, unit, &[]);
        let mut search = ScheduleSearch::new(&walker, walker.outset(), None);
        (search.two_way_only, search.budget) = (true, 2_000);
        let found = search.find(|now| !avoided.contains(&now.at) && walker.may_stay(now))?;
        Some(search.moves(found))
    }

    /// Why an order promises nothing.
    pub fn blocked_by(&self, unit: UnitId) -> Option<Cause> {
        let order = self.order(unit)?;
        match order.status {
            Status::Promised { .. } => None,
            Status::Blocked(cause) => Some(cause),
            _ if self.obstacles(unit, Counted::Standing).is_free(order.destination) => {
                Some(Cause::UnitsInTheWay)
            }
            _ => Some(Cause::DestinationTaken),
        }
    }

    /// Whether a friend with no order stands on the tile.
    pub(super) fn is_held_by_friend(&self, unit: UnitId, tile: Tile) -> bool {
        matches!(self.view.occupant(tile), Some(Occupant::Friend(id)) if id != unit && self.is_idle(id))
            && !self.obstacles(unit, Counted::Idle).is_free(tile)
    }

    /// For a blocked unit that can get no nearer: how many idle friends, each a step from the
    /// next, lead from it to its next stop. `None` if there is no such chain.
    pub fn gathered(&self, unit: UnitId) -> Option<usize> {
        let is_stuck = |order: &&Order| {
            matches!(order.status, Status::Blocked(_))
                && order.schedule.is_empty()
                && order.near.is_none()
        };
        let centre = self.order(unit).filter(is_stuck)?.next_stop();
        let (router, at) = (self.view.router(unit), self.at(unit));
        let (mut seen, mut ring) = (FxHashSet::from_iter([centre]), vec![centre]);
        for count in 1.. {
            ring.retain(|&tile| self.is_held_by_friend(unit, tile));
            let sides = ring
                .iter()
                .flat_map(|&to| self.view.grid().neighbours(to).map(move |from| (from, to)));
            ring = sides
                .filter(|&(from, to)| router.ground.can_step(from, to) && seen.insert(from))
                .map(|(from, _)| from)
                .collect();
            if ring.contains(&at) || ring.is_empty() {
                return (!ring.is_empty()).then_some(count);
            }
        }
        None
    }
}
