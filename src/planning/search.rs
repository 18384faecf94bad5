//! A* through tiles and time, for the stretches of a way where friends are met.
//!
//! A tile has one label for each run of turns in which no friend needs it (safe intervals:
//! Phillips and Likhachev 2011). The search takes no hint from the routing tables, so that they
//! cannot change how it settles a tie or where its budget runs out.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};

use super::walker::{WalkState, Walker};
use crate::{
    routing::{Presence, Traffic},
    rules::{Clock, Tile},
    state::{FOR_GOOD, Move, Reservation},
};

/// How many turns a unit will wait beside a standing friend for the far side to clear.
const PATIENCE: u64 = 16;

/// Where a search is steered.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub tile: Tile,
    pub waypoints_passed: usize,
    pub not_before: Clock,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Span {
    /// The tile is free until a friend enters it in this turn.
    Until(u64),
    /// It can only be passed, in this turn.
    During(u64),
    Waited(Clock),
}

/// Of two nodes with the same label, the earlier can do all that the later can.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Label {
    tile: Tile,
    span: Span,
    waypoints_passed: usize,
    ties: (bool, bool),
}

struct Node {
    progress: WalkState,
    parent: usize,
    /// Settles ties in favour of few steps, and of straight ones.
    length: u32,
}

pub(super) struct ScheduleSearch<'a> {
    walker: &'a Walker<'a>,
    target: Option<Target>,
    /// No move may end later.
    pub deadline: Clock,
    /// How many more nodes may be expanded.
    pub budget: usize,
    /// Leaves out steps that cannot be taken back.
    pub two_way_only: bool,
    /// The only tiles that may be entered.
    pub corridor: Option<FxHashSet<Tile>>,
    /// The time that each step still to go is taken to need. Above the least that one can, the
    /// search is much shorter but may miss the best.
    pub guess_per_step: u64,
    least_per_step: u64,
    /// The fewest from any link to the target.
    steps_after_link: Option<u32>,
    nodes: Vec<Node>,
    /// The time and length with which each label has been expanded.
    closed: FxHashMap<Label, (Clock, u32)>,
    open: BinaryHeap<Reverse<(u64, u32, u32, u32)>>,
}

impl<'a> ScheduleSearch<'a> {
    pub fn new(walker: &'a Walker<'a>, from: WalkState, target: Option<Target>) -> Self {
        let (view, speed) = (walker.draft.view, walker.pace().speed.0);
        let cheapest = view.map().terrain().cheapest_tile(view.friend(walker.unit).movement).0;
        let least_per_step = speed / speed.div_ceil(cheapest);
        let (mut nodes, mut open) = (Vec::with_capacity(128), BinaryHeap::with_capacity(128));
        nodes.push(Node { progress: from, parent: 0, length: 0 });
        open.push(Reverse((0, 0, 0, 0)));
        Self {
            walker,
            target,
            deadline: Clock(Clock::NEVER.0 - 1),
            budget: 20_000,
            two_way_only: false,
            corridor: None,
            guess_per_step: least_per_step,
            least_per_step,
            steps_after_link: target
                .and_then(|it| view.map().link_table().steps_from_exit(view.grid(), it.tile)),
            nodes,
            closed: FxHashMap::with_capacity_and_hasher(32, Default::default()),
            open,
        }
    }

    /// The next node in order of promise that `is_goal` accepts.
    pub fn find(&mut self, mut is_goal: impl FnMut(&WalkState) -> bool) -> Option<usize> {
        while let Some(Reverse((.., index))) = self.open.pop() {
            let index = index as usize;
            if !self.close(index) {
                continue;
            }
            self.budget = self.budget.checked_sub(1)?;
            if is_goal(&self.nodes[index].progress) {
                return Some(index);
            }
            self.expand(index);
        }
        None
    }

    /// Every tile on which the unit can come to stay, with the node that leads there.
    pub fn places_to_stay(&mut self) -> FxHashMap<Tile, usize> {
        let (walker, mut places) = (self.walker, FxHashMap::default());
        while let Some(index) = self.find(|now| walker.may_stay(now)) {
            places.entry(self.nodes[index].progress.at).or_insert(index);
            self.expand(index);
        }
        places
    }

    /// The way to a node, without the one from which the search began.
    pub fn path(&self, mut index: usize) -> Vec<WalkState> {
        let mut path = Vec::new();
        while index != 0 {
            path.push(self.nodes[index].progress.clone());
            index = self.nodes[index].parent;
        }
        path.reverse();
        path
    }

    pub fn moves(&self, index: usize) -> Vec<Move> {
        self.path(index).iter().map(WalkState::as_move).collect()
    }

    /// Records a node under its label. False if it can do nothing that an earlier one could not.
    fn close(&mut self, index: usize) -> bool {
        let Node { ref progress, parent, length } = self.nodes[index];
        let WalkState { at: tile, time, turn, waypoints_passed, .. } = *progress;
        let span = if index > 0 && self.nodes[parent].progress.at == tile {
            if !self.is_worth_waiting(&self.nodes[parent].progress) {
                return false;
            }
            Span::Waited(time)
        } else {
            match self.walker.next_needed(tile, turn) {
                needed if needed > turn && self.walker.obstacles.is_free(tile) => {
                    Span::Until(needed)
                }
                _ => Span::During(turn),
            }
        };
        let label = Label { tile, span, waypoints_passed, ties: progress.ties() };
        let best = self.closed.entry(label).or_insert((Clock::NEVER, 0));
        (time, length) < std::mem::replace(best, (time, length).min(*best))
    }

    /// Whether any neighbour may be more or less open later than it is now.
    fn is_worth_waiting(&self, now: &WalkState) -> bool {
        let (walker, last_turn) = (self.walker, self.walker.turn_of(self.deadline));
        let is_patient = now.turn < self.nodes[0].progress.turn + PATIENCE;
        let changes = |held: Reservation| held.leaves != FOR_GOOD || held.enters >= now.turn;
        walker.router.ground.steps(now.at).any(|(to, _)| {
            is_patient && walker.obstacles.presence(to) == Presence::Passable
                || walker.reserved(to, now.turn, last_turn).any(changes)
        })
    }

    fn expand(&mut self, index: usize) {
        let (walker, length) = (self.walker, self.nodes[index].length);
        let (ground, layout) = (&walker.router.ground, walker.draft.view.grid().layout());
        let mut now = self.nodes[index].progress.clone();
        if let Some(next) = walker.wait(&now) {
            self.add(next, index, length);
        }
        // Every step from the end of a turn needs the same check, so it is made once.
        let next_turn = walker.turn_of(Clock(now.time.0 + 1));
        match walker.stand_until(&now, next_turn) {
            Some(rested) => now = rested,
            None => return,
        }
        let beside = layout.directions().filter_map(|direction| {
            Some((
                ground.step(now.at, direction)?,
                if layout.is_diagonal(direction) { 7 } else { 5 },
            ))
        });
        for ((to, price), stride) in beside.chain(ground.links(now.at).map(|link| (link, 5))) {
            if self.corridor.as_ref().is_some_and(|tiles| !tiles.contains(&to)) {
                continue;
            }
            let Some(next) = walker.step(&now, to, price) else { continue };
            let is_taken = || {
                !walker.obstacles.is_free(to) || walker.reserved(to, FOR_GOOD, now.turn).count() > 0
            };
            let is_one_way = || self.two_way_only && !ground.can_step(to, now.at);
            if !(walker.carries(now.time, next.time) && is_taken() || is_one_way()) {
                self.add(next, index, length + stride);
            }
        }
    }

    fn add(&mut self, progress: WalkState, parent: usize, length: u32) {
        // The last step of a turn may come nearly free.
        let (steps, time) = (self.steps_left(&progress).saturating_sub(1), progress.time.0);
        if time + u64::from(steps) * self.least_per_step <= self.deadline.0 {
            let not_before = self.target.map_or(0, |target| target.not_before.0);
            let estimate = not_before.max(time + u64::from(steps) * self.guess_per_step);
            self.open.push(Reverse((estimate, steps, length, self.nodes.len() as u32)));
            self.nodes.push(Node { progress, parent, length });
        }
    }

    fn steps_left(&self, now: &WalkState) -> u32 {
        let (Some(target), grid) = (self.target, self.walker.draft.view.grid()) else { return 0 };
        let on_foot =
            match self.walker.waypoints[..target.waypoints_passed].get(now.waypoints_passed) {
                Some(&via) => grid.distance(now.at, via) + grid.distance(via, target.tile),
                None => grid.distance(now.at, target.tile),
            };
        let links = self.walker.draft.view.map().link_table();
        let by_link =
            |after: u32| (links.steps_to_entrance(grid, now.at) + after).saturating_sub(1);
        self.steps_after_link.map_or(on_foot, |after| on_foot.min(by_link(after)))
    }
}
