//! A* through tiles and time, for a unit whose way meets a friend's.
//!
//! A tile has one label for each run of turns in which no friend needs it (safe intervals:
//! Phillips and Likhachev 2011). The schedule that is found crosses friends for the least toll,
//! then takes the fewest turns, and then keeps closest to the way. That holds while the search has
//! patience. After that it is a weighted A*, which weighs tolls against turns.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use super::{
    corridor::{Corridor, Successor, Vertex},
    tuning::{EXACT_NODES, GREED, TURNS_FOR_A_DISPLACEMENT},
    walker::{WalkState, Walker},
};
use crate::{
    routing::Presence,
    rules::Clock,
    state::{FOR_GOOD, Move, UnitId},
};

/// What it costs to cross a friend's schedule, if that may be done at all.
pub(super) type Tolls<'a> = &'a dyn Fn(UnitId) -> Option<u32>;

pub(super) const NO_CROSSING: Tolls = &|_| None;

/// The result of a search: moves after which the unit can stay for good, and the friends that they
/// cross.
pub(super) struct Timed {
    pub moves: Vec<Move>,
    pub crossed: Vec<UnitId>,
    /// Whether the search proved that the corridor has no better schedule.
    pub is_best: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Interval {
    /// The tile is free until a friend enters it in this turn.
    Until(u64),
    /// It can only be passed, in this turn.
    During(u64),
}

/// Of two arrivals with the same label, the earlier can do all that the later can.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Label {
    place: usize,
    interval: Interval,
    ties: (bool, bool),
}

/// The best arrivals under a label, by time and then length.
struct Best {
    expanded: (Clock, u32),
    /// The best arrival that is in the open list, with its toll.
    queued: (u32, (Clock, u32)),
}

#[derive(Clone, Copy, PartialEq)]
enum NodeKind {
    Arrive(Label),
    Wait,
    Stay,
}

struct Node {
    now: WalkState,
    kind: NodeKind,
    place: usize,
    parent: usize,
    /// Settles ties in favour of few steps, and of straight ones.
    length: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    turns: u64,
    off_way: u32,
    remaining: Clock,
    length: u32,
    node: u32,
    toll: u32,
}

/// Gives the schedules that end on a goal, the best first.
pub(super) struct ScheduleSearch<'a> {
    corridor: &'a Corridor<'a>,
    walker: &'a Walker<'a>,
    tolls: Tolls<'a>,
    /// No schedule can end in an earlier turn.
    pub first_turn: u64,
    /// No schedule may end in a later turn.
    pub last_turn: u64,
    /// The search gives up after so many nodes.
    pub most_nodes: usize,
    /// After this turn nothing changes on the tiles that have been looked at.
    horizon: u64,
    nodes: Vec<Node>,
    best: FxHashMap<Label, Best>,
    open: BinaryHeap<Reverse<Rank>>,
    expanded: usize,
    /// The nodes that the search expands exactly, before it turns into a weighted A*.
    patience: usize,
}

impl<'a> ScheduleSearch<'a> {
    /// `from` is on the first place of the corridor.
    pub fn new(corridor: &'a Corridor<'a>, from: WalkState, tolls: Tolls<'a>) -> Self {
        let way = corridor.places.partition_point(|place| place.off_way == 0);
        let mut new = Self {
            corridor,
            walker: corridor.walker,
            tolls,
            first_turn: 0,
            last_turn: FOR_GOOD,
            most_nodes: usize::MAX,
            horizon: 0,
            nodes: Vec::new(),
            best: FxHashMap::default(),
            open: BinaryHeap::new(),
            expanded: 0,
            patience: EXACT_NODES + 2 * way,
        };
        let kind = NodeKind::Arrive(new.label(&from, 0));
        new.add(Node { now: from, kind, place: 0, parent: 0, length: 0 });
        new
    }

    fn label(&self, now: &WalkState, place: usize) -> Label {
        let site = self.corridor.site(place);
        let next = site
            .since(now.turn + 1)
            .iter()
            .find(|reservation| !now.crossed.contains(&reservation.unit));
        let interval = match next.map_or(FOR_GOOD, |reservation| reservation.enters) {
            needed if needed > now.turn && site.presence == Presence::Free => {
                Interval::Until(needed)
            }
            _ => Interval::During(now.turn),
        };
        Label { place, interval, ties: now.ties() }
    }

    fn add(&mut self, node: Node) {
        let place = &self.corridor.places[node.place];
        let arrival = (node.now.time, node.length);
        let turn = self.walker.turn_of(Clock(node.now.time.0 + place.remaining.0));
        if turn > self.last_turn {
            return;
        }
        let Some(toll) = node.now.crossed.iter().map(|&id| (self.tolls)(id)).sum() else { return };
        if let NodeKind::Arrive(label) = node.kind {
            let never = (Clock::NEVER, 0);
            let best =
                self.best.entry(label).or_insert(Best { expanded: never, queued: (!0, never) });
            if best.expanded <= arrival || best.queued.0 <= toll && best.queued.1 <= arrival {
                return;
            }
            best.queued = best.queued.min((toll, arrival));
        }
        self.nodes.push(node);
        self.open.push(self.rank(self.nodes.len() - 1, toll));
    }

    fn is_exact(&self) -> bool {
        self.expanded < self.patience
    }

    fn rank(&self, index: usize, toll: u32) -> Reverse<Rank> {
        let node = &self.nodes[index];
        let speed = self.walker.pace().speed.0;
        let Vertex { off_way, remaining, .. } = self.corridor.places[node.place];
        let mut turns =
            self.walker.turn_of(Clock(node.now.time.0 + remaining.0)).max(self.first_turn);
        if self.is_exact() {
            // Any toll outweighs all the turns that a march can take.
            turns += u64::from(toll) << 40;
        } else {
            turns += GREED * remaining.0 / speed + TURNS_FOR_A_DISPLACEMENT * u64::from(toll);
        }
        Reverse(Rank {
            turns,
            off_way: if node.kind == NodeKind::Stay { 0 } else { off_way },
            remaining,
            length: node.length,
            node: index as u32,
            toll,
        })
    }

    fn expand(&mut self, parent: usize) {
        let corridor = self.corridor;
        let walker = self.walker;
        let Node { ref now, kind, place, length, .. } = self.nodes[parent];
        let here = corridor.site(place);
        let has_waited = kind == NodeKind::Wait;
        let turn = walker.turn_of(Clock(now.time.0 + 1));
        // Every step from the end of a turn needs the same check, so it is made once.
        let ready = walker.stand_until(now, here, turn);
        if corridor.places[place].remaining == Clock::START
            && !has_waited
            && let Some(now) = walker.stay(now, here)
        {
            self.add(Node { now, kind: NodeKind::Stay, place, parent, length });
        }
        let Some(now) = ready else { return };
        self.horizon = self.horizon.max(here.last_change());
        let mut next_chance = FOR_GOOD;
        for &step in corridor.steps(place) {
            if corridor.places[step.to].remaining >= Clock::NEVER {
                continue;
            }
            let patience = if has_waited { self.horizon + 1 } else { FOR_GOOD };
            next_chance = next_chance.min(self.chance(&now, step, turn + 1, patience));
            if !has_waited || self.chance(&now, step, turn, FOR_GOOD) == turn {
                self.step(&now, parent, step);
            }
        }
        if next_chance != FOR_GOOD
            && let Some(now) = walker.wait_until(&now, here, next_chance)
        {
            self.add(Node { now, kind: NodeKind::Wait, place, parent, length });
        }
    }

    /// The first turn from `first` on in which a step finds its tile's reservations changed, and so
    /// is worth waiting for. A tile that can only be passed is tried in every turn up to
    /// `patience`.
    fn chance(&self, now: &WalkState, step: Successor, first: u64, patience: u64) -> u64 {
        let walker = self.walker;
        let site = self.corridor.site(step.to);
        let is_taken = site.presence != Presence::Free;
        if !is_taken && site.since(first - 1).is_empty() {
            return FOR_GOOD;
        }
        let ends = walker.step_ends(now, Clock::START, site.tile, step.price);
        let turns_on_the_way = walker.pace().turn_of(ends) - 1;
        let soonest = first + turns_on_the_way;
        let arrives = if walker.blocks {
            // Close behind a friend, or a turn later in case it cannot go first.
            site.since(soonest - 1)
                .first()
                .map_or(FOR_GOOD, |reservation| reservation.leaves.max(soonest))
        } else {
            match site.since(soonest).first() {
                Some(reservation) if reservation.leaves != FOR_GOOD => {
                    reservation.enters.max(soonest)
                }
                Some(reservation) if reservation.enters >= soonest => reservation.enters,
                next if (is_taken || next.is_some()) && first <= patience => soonest,
                _ => FOR_GOOD,
            }
        };
        if arrives == FOR_GOOD { FOR_GOOD } else { arrives - turns_on_the_way }
    }

    fn step(&mut self, now: &WalkState, parent: usize, Successor { to, price }: Successor) {
        let walker = self.walker;
        let Node { place, length, .. } = &self.nodes[parent];
        let there = self.corridor.site(to);
        let Some(mut next) = walker.step(now, self.corridor.site(*place), there, price) else {
            return;
        };
        // Points are carried only between free tiles.
        if walker.carries(now.time, next.time) {
            if there.presence != Presence::Free {
                return;
            }
            let owner = there.owner().filter(|reservation| reservation.enters <= now.turn);
            owner.into_iter().for_each(|reservation| next.cross(reservation.unit));
        }
        let is_diagonal = walker.planner.view.grid().span(now.at, there.tile).1 > 0;
        let length = length + if is_diagonal { 7 } else { 5 };
        let kind = NodeKind::Arrive(self.label(&next, to));
        self.add(Node { now: next, kind, place: to, parent, length });
    }

    fn moves_to(&self, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        let pace = self.walker.pace();
        loop {
            let Node { ref now, kind, parent, .. } = self.nodes[index];
            if index == 0 || kind == NodeKind::Wait {
                let began =
                    if index == 0 { self.walker.start.time } else { self.nodes[parent].now.time };
                let turns = began.0 / pace.speed.0 + 1..=now.time.0 / pace.speed.0;
                moves.extend(
                    turns.rev().map(|turn| Move { to: now.at, ends: pace.end_of_turn(turn) }),
                );
            } else if kind != NodeKind::Stay {
                moves.push(now.as_move());
            }
            if index == 0 {
                moves.reverse();
                return moves;
            }
            index = parent;
        }
    }
}

impl Iterator for ScheduleSearch<'_> {
    type Item = Timed;

    fn next(&mut self) -> Option<Timed> {
        loop {
            let index = self.open.pop()?.0.node as usize;
            let Node { ref now, kind, length, .. } = self.nodes[index];
            if kind == NodeKind::Stay {
                return Some(Timed {
                    moves: self.moves_to(index),
                    crossed: now.crossed.clone(),
                    is_best: self.is_exact(),
                });
            }
            if let NodeKind::Arrive(label) = kind {
                let best = self.best.get_mut(&label)?;
                if best.expanded <= (now.time, length) {
                    continue;
                }
                best.expanded = (now.time, length);
            }
            self.walker.planner.budget.spend(1);
            self.expand(index);
            self.expanded += 1;
            if self.expanded >= self.most_nodes {
                return None;
            }
            if self.expanded == self.patience {
                let open = std::mem::take(&mut self.open).into_iter();
                self.open = open.map(|it| self.rank(it.0.node as usize, it.0.toll)).collect();
            }
        }
    }
}
