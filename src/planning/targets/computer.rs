//! The computer's teams: each shares the free flags out among its units, soonest pair first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
};

use super::explorer::{is_frontier, work_on_this_side};
use crate::{
    planning::{
        ferry::Passage, obstacles::Counted, planner::Planner, repair::Displaces,
        tuning::MOST_FLAGS_ACROSS, view::View,
    },
    routing::{Found, Nobody, Start, Traffic},
    rules::{Clock, Tile},
    state::{Cause, Duty, Leg, Order, Status, TeamId, UnitId},
};

impl Planner<'_> {
    /// Matches a team's units to the free flags, the soonest pair first, with nobody in their way.
    pub fn match_flags(&self, team: TeamId) -> Vec<(UnitId, Tile)> {
        let mut matching = Matching::new(self.view, self.view.units(team).clone());
        matching.share_out(|_| Nobody);
        matching.granted
    }

    /// Gives the orders of a team of the computer's, at the start of a turn.
    pub fn play_computer(&mut self, team: TeamId) {
        let view = self.view;
        if view.free_flags().next().is_none() {
            return;
        }
        let mut idle = view.units(team).clone();
        idle.retain(|&unit| {
            !is_exploring(self, unit) && view.friend(unit).duty != Some(Duty::Hold)
        });
        let mut matching = Matching::new(view, idle);
        self.leave_crossings_alone(&mut matching);
        matching.share_out(|unit| self.obstacles(unit, Counted::Allies));
        let mut sent = 0;
        if view.rules().fog && !matching.free.is_empty() {
            let units: Vec<_> = matching.idle.iter().copied().collect();
            matching.idle = self.explore(&units, Displaces::Anybody).into_iter().collect();
        }
        // A flag that rivals bar ranks after every flag with a route, and after looking for one.
        matching.share_out(|_| Nobody);
        for &unit in &matching.idle {
            if self.order(unit).is_some_and(|order| view.has_flag(order.end())) {
                self.set_unpromised(unit, None);
            }
        }
        while sent < matching.granted.len() {
            let granted = matching.granted[sent..].to_vec();
            sent = matching.granted.len();
            let orders = granted.iter().filter_map(|&(unit, flag)| order_for(self, unit, flag));
            self.give(orders.collect(), Displaces::Unpromised);
            // A flag for which friends cannot make way is offered to those who have none.
            let is_boxed_in = |unit| self.blocked_by(unit) == Some(Cause::Traffic);
            matching.free = granted.iter().filter(|it| is_boxed_in(it.0)).map(|it| it.1).collect();
            matching.share_out(|unit| self.obstacles(unit, Counted::Allies));
        }
        if view.has_carriers() {
            let granted: BTreeSet<_> = matching.granted.iter().map(|&(_, flag)| flag).collect();
            let claimed: BTreeSet<_> =
                view.units(team).iter().filter_map(|&id| self.flag_across(id)).collect();
            let free =
                view.free_flags().filter(|flag| !granted.contains(flag) && !claimed.contains(flag));
            self.ferry_to_flags(matching.idle, free.collect());
        }
    }

    /// The free flag to which a unit is on its way by carrier.
    fn flag_across(&self, unit: UnitId) -> Option<Tile> {
        let order = self.order(unit).filter(|order| order.is_crossing())?;
        self.view.free_flags().find(|&flag| flag == order.destination())
    }

    fn leave_crossings_alone(&self, matching: &mut Matching) {
        for unit in matching.idle.clone() {
            let Some(flag) = self.flag_across(unit) else { continue };
            matching.free.remove(&flag);
            matching.idle.remove(&unit);
            let legs = self.order(unit).into_iter().flat_map(|order| &order.legs);
            legs.filter_map(Leg::carrier).for_each(|carrier| _ = matching.idle.remove(&carrier));
        }
    }

    /// Sends units that can walk to no flag to those that a carrier can take them to, the soonest first.
    fn ferry_to_flags(&mut self, mut idle: BTreeSet<UnitId>, mut free: BTreeSet<Tile>) {
        loop {
            let nearest = |&unit: &UnitId| {
                let mut flags: Vec<_> =
                    free.iter().copied().filter(|&it| self.view.has_footing(unit, it)).collect();
                flags.sort_by_key(|&flag| self.view.grid().distance(self.at(unit), flag));
                flags.into_iter().take(MOST_FLAGS_ACROSS).map(move |flag| (unit, flag))
            };
            let pairs = idle
                .iter()
                .flat_map(nearest)
                .filter(|&(unit, flag)| self.needs_carrier(unit, flag));
            let passages =
                pairs.filter_map(|(unit, flag)| self.passage(unit, flag, &[unit].into(), &[]));
            let Some(Passage { crossing, .. }) = passages.min_by_key(|it| it.turns) else { return };
            idle.retain(|unit| *unit != crossing.carrier && !crossing.passengers.contains(unit));
            free.remove(&crossing.to);
            let orders = self.orders_across(&crossing);
            self.give(orders, Displaces::Unpromised);
        }
    }
}

fn is_exploring(planner: &Planner, unit: UnitId) -> bool {
    let order = planner.order(unit).filter(|order| order.is_promised());
    let is_new_ground = |to| is_frontier(planner.view.map(), to) && !planner.view.has_flag(to);
    order.is_some_and(|order| is_new_ground(order.end()))
}

/// The order that sends a unit to a flag, unless it has that already.
fn order_for(planner: &Planner, unit: UnitId, flag: Tile) -> Option<(UnitId, Order)> {
    let router = planner.view.router(unit);
    let start = planner.view.friend(unit).start();
    let mut target = flag;
    if planner.view.rules().fog
        && !router.is_two_way()
        && let Found::Way { tiles, .. } =
            router.find(&start, &planner.obstacles(unit, Counted::Allies), flag)
    {
        target = work_on_this_side(planner, unit, &tiles).unwrap_or(flag);
    }
    let old = planner.order(unit);
    let is_under_way = old.is_some_and(|old| {
        old.end() == target && !matches!(old.status, Status::Blocked(_) | Status::Obstructed)
    });
    // A unit that is sent back and forth must still notice that it goes in circles.
    let setbacks = old.map(|old| old.setbacks).unwrap_or_default();
    (!is_under_way).then(|| (unit, Order { setbacks, ..Order::new(Leg::to(target)) }))
}

/// A unit's bid for a flag. The least bid is granted first.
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

impl<'a> Matching<'a> {
    fn new(view: View<'a>, idle: BTreeSet<UnitId>) -> Self {
        let free = view.free_flags().collect();
        Self { view, idle, free, granted: Vec::new(), onward: BTreeMap::new() }
    }

    fn share_out<T: Traffic>(&mut self, traffic: impl Fn(UnitId) -> T) {
        let mut bids: BinaryHeap<_> =
            self.idle.iter().filter_map(|&id| self.opening_bid(id)).collect();
        while !self.free.is_empty()
            && let Some(Reverse(bid)) = bids.pop()
        {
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
        let router = self.view.router(unit);
        let start = self.view.friend(unit).start();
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
        let router = self.view.router(unit);
        let start = self.view.friend(unit).start();
        let pace = router.ground.pace;
        let most = least + least / 2 + 1;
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

    /// How many free flags nobody could get to once a unit has gone to this one. Only one-way
    /// steps can bring that about.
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
            let router = self.view.router(unit);
            let start = Start::fresh(tile);
            let times = router.arrivals(&start, &Nobody, self.free.iter().copied(), Clock::NEVER).0;
            times.iter().zip(&self.free).filter_map(|(time, &flag)| time.map(|_| flag)).collect()
        })
    }
}
