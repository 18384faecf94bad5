//! The computer's teams: each shares the free flags out among its units, soonest pair first.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use super::{Course, Event, Game, Order, UnitId};
use crate::rules::Tile;

/// A unit's claim to a flag. The least is granted first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bid {
    turns: u64,
    distance: u32,
    unit: UnitId,
    flag: Tile,
    /// False while `turns` is only a lower bound.
    searched: bool,
}

/// Ranks a flag that units bar after every flag with a route.
const BLOCKED: u64 = u64::MAX;
/// Keeps the work in step with the number of units, however many flags there are.
const FLAGS_CONSIDERED: usize = 16;

impl Game {
    pub(super) fn order_rivals(&mut self, events: &mut Vec<Event>) {
        let free: BTreeSet<_> =
            self.flags().iter().filter(|f| f.team().is_none()).map(|f| f.at()).collect();
        let mut squads = vec![Vec::new(); self.teams.len()];
        for (id, piece) in self.pieces().filter(|&(id, _)| self.is_computer(id)) {
            squads[piece.team.0].push(id);
        }
        for squad in squads {
            if !squad.is_empty() && !free.is_empty() && !self.is_settled(&squad, &free) {
                self.share_out(&squad, free.clone(), events);
            }
        }
    }

    /// Whether last turn's sharing out still holds: no flag has fallen and nobody is held up.
    fn is_settled(&self, squad: &[UnitId], free: &BTreeSet<Tile>) -> bool {
        let now = self.turns_played();
        let on_time = |&id: &UnitId| {
            let order = self.piece(id).order.as_ref()?;
            let promised = matches!(order.course, Course::Promised { .. });
            let unchanged = promised && self.reviewed(id)?.course == order.course;
            (unchanged && free.contains(&order.destination)).then_some(order.destination)
        };
        now > 0
            && self
                .flags()
                .iter()
                .all(|flag| flag.taken.as_ref().is_none_or(|taken| taken.1 != now))
            && squad.iter().filter_map(on_time).collect::<BTreeSet<_>>().len()
                == squad.len().min(free.len())
    }

    fn share_out(&mut self, squad: &[UnitId], mut free: BTreeSet<Tile>, events: &mut Vec<Event>) {
        let mut bids: BinaryHeap<_> =
            squad.iter().flat_map(|&unit| self.bids(unit, &free)).collect();
        let mut idle: BTreeSet<_> = squad.iter().copied().collect();
        let mut granted = Vec::new();
        while let Some(Reverse(bid)) = bids.pop() {
            if !idle.contains(&bid.unit) || !free.contains(&bid.flag) {
                continue;
            }
            if bid.searched {
                idle.remove(&bid.unit);
                free.remove(&bid.flag);
                granted.push(bid);
            } else if let (_, Some(Order { destination, course, .. })) =
                self.plan(bid.unit, vec![bid.flag])
                && destination == bid.flag
            {
                let turns = match course {
                    Course::Promised { due, .. } => due - self.turns_played(),
                    _ => BLOCKED,
                };
                bids.push(Reverse(Bid { turns, searched: true, ..bid }));
            }
        }
        for unit in idle {
            if self.flags().iter().any(|flag| Some(flag.at()) == self.destination(unit)) {
                self.piece_mut(unit).order = None;
            }
        }
        for Bid { unit, flag, .. } in granted {
            let promised = |order: Order| matches!(order.course, Course::Promised { .. });
            if self.destination(unit) != Some(flag) || !self.reviewed(unit).is_some_and(promised) {
                self.give_order(unit, vec![flag], events);
            }
        }
    }

    fn bids(&self, unit: UnitId, free: &BTreeSet<Tile>) -> Vec<Reverse<Bid>> {
        let (planner, start) = (self.planner(unit), self.piece(unit).start());
        let within_reach = free.iter().copied().filter(|&flag| planner.may_reach(start.at, flag));
        let mut nearest: Vec<_> =
            within_reach.map(|f| (self.map.grid().distance(start.at, f), f)).collect();
        nearest.sort_unstable();
        let bid = |(distance, flag)| {
            let turns = planner.fewest_turns(&start, flag);
            Reverse(Bid { turns, distance, unit, flag, searched: false })
        };
        nearest.into_iter().take(FLAGS_CONSIDERED).map(bid).collect()
    }
}
