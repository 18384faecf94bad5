//! The computer's teams: each shares the free flags out among its units, soonest pair first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
};

use super::{
    draft::{Counted, Draft},
    plan::OrderRequest,
    priority::Movable,
    view::View,
};
use crate::{
    routing::{Nobody, Start, Traffic},
    rules::{Clock, Tile},
    state::{Order, Status, UnitId},
};

/// The orders that the computer gives a team at the start of a turn.
pub(crate) fn give_orders(view: View) -> Draft {
    let mut draft = Draft::new(view);
    let free: BTreeSet<_> =
        view.flags().iter().filter(|flag| flag.team().is_none()).map(|flag| flag.at()).collect();
    if free.is_empty() || is_settled(view, &free) {
        return draft;
    }
    let mut matching = Matching {
        view,
        idle: view.units().clone(),
        free,
        granted: Vec::new(),
        onward: BTreeMap::new(),
    };
    // A flag that rivals bar ranks after every flag with a route.
    matching.share_out(|unit| draft.obstacles(unit, Counted::None));
    matching.share_out(|_| Nobody);

    let is_flag = |to| view.flags().iter().any(|flag| flag.at() == to);
    for &unit in &matching.idle {
        if draft.order(unit).is_some_and(|order| is_flag(order.destination)) {
            draft.clear(unit);
        }
    }
    let is_under_way = |unit, flag| {
        draft.order(unit).is_some_and(|order: &Order| {
            order.destination == flag
                && !matches!(order.status, Status::Blocked(_) | Status::Obstructed)
        })
    };
    let mut orders = Vec::new();
    for &(unit, flag) in matching.granted.iter().filter(|&&(unit, flag)| !is_under_way(unit, flag))
    {
        // A unit that is sent back and forth must still notice that it goes in circles.
        let setbacks = draft.order(unit).map(|order| order.setbacks).unwrap_or_default();
        orders.push((unit, OrderRequest { setbacks, ..OrderRequest::new(vec![flag]) }));
    }
    draft.give_moving(orders, Movable::Unpromised, true);
    draft
}

/// Whether last turn's sharing out still holds: no flag has fallen and nobody is held up.
fn is_settled(view: View, free: &BTreeSet<Tile>) -> bool {
    let now = view.turns_played();
    let orders = view.ordered().iter().filter_map(|&id| view.friend(id).order.as_ref());
    let on_time = orders.filter(|order| {
        order.status == Status::Promised { hindered: false } && free.contains(&order.destination)
    });
    let sought: BTreeSet<_> = on_time.map(|order| order.destination).collect();
    now > 0
        && view.flags().iter().all(|flag| flag.taken.as_ref().is_none_or(|taken| taken.1 != now))
        && sought.len() == view.units().len().min(free.len())
}

/// The least is taken up first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bid {
    /// The flags that it would leave out of the whole team's reach.
    strands: usize,
    turns: u64,
    claim: Claim,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// The unit's flags at this many turns and more are still to be looked for.
    Unsearched(UnitId),
    Flag {
        distance: u32,
        unit: UnitId,
        flag: Tile,
    },
}

struct Matching<'a> {
    view: View<'a>,
    idle: BTreeSet<UnitId>,
    free: BTreeSet<Tile>,
    granted: Vec<(UnitId, Tile)>,
    /// The free flags that a unit could get to from a tile.
    onward: BTreeMap<(UnitId, Tile), BTreeSet<Tile>>,
}

impl Matching<'_> {
    fn share_out<T: Traffic>(&mut self, traffic: impl Fn(UnitId) -> T) {
        let mut bids: BinaryHeap<_> =
            self.idle.iter().filter_map(|&id| self.opening_bid(id)).collect();
        while let Some(Reverse(bid)) = bids.pop().filter(|_| !self.free.is_empty()) {
            match bid.claim {
                Claim::Unsearched(unit) if self.idle.contains(&unit) => {
                    bids.extend(self.search(unit, bid.turns, &traffic(unit)).map(Reverse));
                }
                Claim::Flag { unit, flag, .. }
                    if self.idle.contains(&unit) && self.free.contains(&flag) =>
                {
                    let strands = self.stranded_by(unit, flag);
                    if strands > bid.strands {
                        bids.push(Reverse(Bid { strands, ..bid }));
                    } else {
                        self.idle.remove(&unit);
                        self.free.remove(&flag);
                        self.granted.push((unit, flag));
                    }
                }
                _ => {}
            }
        }
    }

    fn opening_bid(&self, unit: UnitId) -> Option<Reverse<Bid>> {
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        let flags = self.free.iter().filter(|&&flag| router.may_reach(start.at, flag));
        let turns = flags.map(|&flag| router.fewest_turns(&start, flag)).min()?;
        Some(Reverse(Bid { strands: 0, turns, claim: Claim::Unsearched(unit) }))
    }

    /// Floods half as far again as `least` turns, and bids for the flags that are found.
    fn search(
        &self,
        unit: UnitId,
        least: u64,
        traffic: &impl Traffic,
    ) -> impl Iterator<Item = Bid> {
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        let (pace, most) = (router.ground.pace, least + least / 2 + 1);
        let limit = pace.end_of_turn(most).min(Clock::NEVER);
        let (times, more) = router.arrivals(&start, traffic, self.free.iter().copied(), limit);
        let is_missed = |(time, &flag): (&Option<Clock>, &Tile)| {
            time.is_none() && router.may_reach(start.at, flag)
        };
        let goes_on = more && limit < Clock::NEVER && times.iter().zip(&self.free).any(is_missed);
        let found = times.into_iter().zip(&self.free).filter_map(move |(time, &flag)| {
            let distance = self.view.grid().distance(start.at, flag);
            Some((pace.turn_of(time?), Claim::Flag { distance, unit, flag }))
        });
        let farther = goes_on.then_some((most + 1, Claim::Unsearched(unit)));
        let bids = found.filter(move |&(turns, _)| turns >= least).chain(farther);
        bids.map(|(turns, claim)| Bid { strands: 0, turns, claim })
    }

    /// How many free flags nobody could get to once a unit has gone to this one. Only the one-way
    /// steps of `Wait` can bring that about.
    fn stranded_by(&mut self, unit: UnitId, flag: Tile) -> usize {
        if self.free.len() == 1 || self.view.router(unit).is_two_way() {
            return 0;
        }
        let mut lost = self.free.clone();
        let after = self.flags_from(unit, flag);
        lost.retain(|other| !after.contains(other));
        let waiting = self.idle.iter().map(|&id| (id, self.view.friend(id).unit.at));
        let others: Vec<_> =
            waiting.chain(self.granted.iter().copied()).filter(|&(id, _)| id != unit).collect();
        for (other, tile) in others {
            if !lost.is_empty() {
                let covered = self.flags_from(other, tile);
                lost.retain(|flag| !covered.contains(flag));
            }
        }
        if lost.is_empty() {
            return 0;
        }
        lost.intersection(self.flags_from(unit, self.view.friend(unit).unit.at)).count()
    }

    fn flags_from(&mut self, unit: UnitId, tile: Tile) -> &BTreeSet<Tile> {
        self.onward.entry((unit, tile)).or_insert_with(|| {
            let (router, start) = (self.view.router(unit), Start::fresh(tile));
            let times = router.arrivals(&start, &Nobody, self.free.iter().copied(), Clock::NEVER).0;
            times.iter().zip(&self.free).filter_map(|(time, &flag)| time.map(|_| flag)).collect()
        })
    }
}
