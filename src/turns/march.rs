//! Next Turn: who moves when, and how friends get out of each other's way.
//!
//! Orders are planned as if friends on the march were not there. Where each turn ends is settled
//! here, against whoever is there now.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{Cause, Course, Event, Game, Order, UnitId};
use crate::{
    routing::{Carried, Timetable, Traffic},
    rules::{Clock, OtherUnits, Points, Shortfall, Tile},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Fresh,
    /// It has let a friend go first, or found no room yet.
    Waiting,
    Done,
}

struct March<'a> {
    game: &'a mut Game,
    events: &'a mut Vec<Event>,
    /// By unit id.
    progress: Vec<Progress>,
    /// The units in the order that their turns ended.
    finished: Vec<UnitId>,
}

impl Game {
    pub(super) fn next_turn(&mut self, events: &mut Vec<Event>) {
        self.order_rivals(events);
        let mut queue: Vec<_> = self.units().map(|(id, _)| id).collect();
        queue.sort_by_key(|&id| Reverse(self.piece(id).unit.speed));
        let progress = vec![Progress::Fresh; self.position.pieces.len()];
        let mut march = March { game: self, events, progress, finished: Vec::new() };
        let stuck = queue.into_iter().flat_map(|id| march.call_up(id)).collect();
        march.untangle(stuck);
        let finished = march.finished;

        self.position.turns_played += 1;
        self.take_flags(&finished, events);
        events.push(Event::TurnEnded { turn: self.turns_played() });
        events.extend(self.is_over().then_some(Event::GameOver));
    }

    /// How far along its order a unit gets this turn among `traffic`.
    fn this_turn(&self, id: UnitId, traffic: &impl Traffic) -> Timetable {
        let planner = self.planner(id);
        planner.timetable(
            &self.piece(id).start(),
            traffic,
            self.open_way(id),
            planner.pace.end_of_turn(1),
        )
    }

    fn open_way(&self, id: UnitId) -> &[Tile] {
        self.piece(id).order.as_ref().map_or(&[], Order::open_way)
    }

    /// The tile toward which a unit would carry what it has left after these steps.
    fn paying_toward(&self, id: UnitId, times: &[Clock]) -> Option<Tile> {
        let has_left = times.last().is_none_or(|time| time.0 < self.piece(id).unit.speed.0);
        let next = self.open_way(id).get(times.len()).copied();
        next.filter(|_| has_left && self.rules.shortfall == Shortfall::Carry)
    }

    /// The tiles that a unit would use this turn if its marching friends had moved on, and how
    /// many of them it would enter.
    fn wanted(&self, id: UnitId) -> (&[Tile], usize) {
        let obstacles = self.obstacles(id);
        let times = self.this_turn(id, &obstacles).times;
        let pays = self.paying_toward(id, &times).is_some_and(|tile| obstacles.is_free(tile));
        (&self.open_way(id)[..times.len() + usize::from(pays)], times.len())
    }

    /// The friend on the march who stands on a tile where `id` cannot join it.
    fn traffic_on(&self, id: UnitId, tile: Tile) -> Option<UnitId> {
        let in_the_way = self.obstacles(id).is_free(tile) && !self.everyone_but(id).is_free(tile);
        self.crowd.at(tile).first().copied().filter(|_| in_the_way)
    }

    /// Whether a unit touches the knot of friends that has formed on `centre`.
    fn has_gathered(&self, id: UnitId, centre: Tile) -> bool {
        let (mut seen, mut pending) = (BTreeSet::from([centre]), vec![centre]);
        while let Some(tile) = pending.pop() {
            if tile == self.piece(id).unit.at {
                return true;
            }
            if self.friend_holds(id, tile) {
                pending.extend(self.map.grid().neighbours(tile).filter(|&near| seen.insert(near)));
            }
        }
        false
    }

    fn why_blocked(&self, id: UnitId, order: &Order) -> Cause {
        let taken = !self.obstacles(id).is_free(order.destination);
        if taken { Cause::DestinationTaken } else { Cause::UnitsInTheWay }
    }
}

impl March<'_> {
    fn progress(&mut self, id: UnitId) -> &mut Progress {
        &mut self.progress[id.0 as usize]
    }

    /// Moves a unit, after any friend who would cut its move short. Returns those who found no room.
    fn call_up(&mut self, first: UnitId) -> Vec<UnitId> {
        let mut stuck = Vec::new();
        let mut called =
            if *self.progress(first) == Progress::Fresh { vec![first] } else { vec![] };
        while let Some(&id) = called.last() {
            let again =
                std::mem::replace(self.progress(id), Progress::Waiting) == Progress::Waiting;
            // A carrier's one turn of patience is not to be used up twice in the same turn.
            if !again || !self.game.open_way(id).is_empty() {
                self.review(id);
            }
            if let Some(friend) = self.goes_first(id) {
                called.push(friend);
                continue;
            }
            called.pop();
            if !self.try_to_move(id) {
                stuck.push(id);
            }
        }
        stuck
    }

    fn goes_first(&self, id: UnitId) -> Option<UnitId> {
        let game = &*self.game;
        let (wanted, entered) = game.wanted(id);
        let possible = game.this_turn(id, &game.everyone_but(id)).times.len();
        let beyond = &wanted[possible.min(entered)..];
        let mut friends = beyond.iter().rev().filter_map(|&tile| game.traffic_on(id, tile));
        friends.find(|friend| self.progress[friend.0 as usize] == Progress::Fresh)
    }

    /// Brings a unit's order up to date, and says what has changed for the worse.
    fn review(&mut self, unit: UnitId) {
        let Some(before) = self.game.piece(unit).order.as_ref() else { return };
        let (was, destination) = (before.course, before.destination);
        let Some(mut order) = self.game.reviewed(unit) else {
            return self.drop_order(unit, destination, Cause::Terrain);
        };
        if !order.is_under_way() && self.game.has_gathered(unit, order.next_stop()) {
            if order.waypoints.is_empty() {
                return self.arrive(unit);
            }
            order.waypoints.remove(0);
        }
        let cause = self.game.why_blocked(unit, &order);
        match (was, order.course) {
            (Course::Promised { due: was, .. }, Course::Promised { due, .. }) if due > was => {
                self.events.push(Event::Delayed { unit, cause });
            }
            (_, Course::Obstructed) if cause == Cause::DestinationTaken => {
                return self.drop_order(unit, destination, cause);
            }
            (_, Course::Waiting) => self.events.push(Event::Delayed { unit, cause }),
            (Course::Promised { .. } | Course::Waiting, Course::Blocked { .. })
                if !self.game.friend_holds(unit, destination) =>
            {
                self.events.push(Event::Blocked { unit, cause });
            }
            _ => {}
        }
        self.game.piece_mut(unit).order = Some(order);
    }

    fn drop_order(&mut self, unit: UnitId, destination: Tile, cause: Cause) {
        self.game.piece_mut(unit).order = None;
        self.events.push(Event::Dropped { unit, destination, cause });
    }

    fn arrive(&mut self, unit: UnitId) {
        let piece = self.game.piece_mut(unit);
        piece.order = None;
        self.events.push(Event::Arrived { unit, at: piece.unit.at });
    }

    /// Takes a unit's turn, unless friends leave it no room to do anything.
    fn try_to_move(&mut self, id: UnitId) -> bool {
        let game = &*self.game;
        let everyone = game.everyone_but(id);
        let times = game.this_turn(id, &everyone).times;
        let toward = game.paying_toward(id, &times).filter(|&tile| everyone.is_free(tile));
        let (wanted, entered) = game.wanted(id);
        if times.is_empty() && toward.is_none() && !wanted.is_empty() {
            return false;
        }
        let cut_short =
            times.len() < entered || times.len() + usize::from(toward.is_some()) < wanted.len();
        self.walk(id, &times);
        let spent = times.last().map_or(0, |time| time.0);
        let left = Points(self.game.piece(id).unit.speed.0.saturating_sub(spent));
        if let Some(toward) = toward {
            self.pay(id, toward, left);
        }
        self.finish(id, cut_short, left > Points::ZERO && toward.is_none());
        true
    }

    fn walk(&mut self, unit: UnitId, times: &[Clock]) {
        let (mut from, mut before) = (self.game.piece(unit).unit.at, Clock::START);
        let Some(order) = self.game.piece_mut(unit).order.as_mut() else { return };
        for &time in times {
            let to = order.way()[0];
            order.take_step();
            self.events.push(Event::Stepped { unit, from, to, spent: Points(time.0 - before.0) });
            (from, before) = (to, time);
        }
        if !times.is_empty() {
            self.game.shift_to(unit, from);
        }
    }

    fn pay(&mut self, unit: UnitId, toward: Tile, spent: Points) {
        let at = self.game.piece(unit).unit.at;
        let Some(cost) = self.game.planner(unit).price(at, toward) else { return };
        let piece = self.game.piece_mut(unit);
        let earlier = piece.carried.filter(|carried| carried.toward == toward);
        let paid = earlier.map_or(spent, |carried| carried.paid + spent);
        piece.carried = Some(Carried { toward, paid });
        self.events.push(Event::Paid { unit, toward, spent, paid, cost });
    }

    /// Ends a unit's turn, and its order too if that is done or has run into an obstacle.
    fn finish(&mut self, unit: UnitId, cut_short: bool, could_step: bool) {
        *self.progress(unit) = Progress::Done;
        self.finished.push(unit);
        let game = &*self.game;
        let piece = game.piece(unit);
        let Some(order) = &piece.order else { return };
        let rest = || {
            game.planner(unit).timetable(
                &piece.start(),
                &game.obstacles(unit),
                order.way(),
                Clock::NEVER,
            )
        };
        match order.course {
            _ if order.way().is_empty() && piece.unit.at == order.destination => self.arrive(unit),
            Course::Obstructed if could_step && rest().times.is_empty() => {
                self.drop_order(unit, order.destination, Cause::UnitsInTheWay);
            }
            // Friends who move later must know whether this one has come to a stand.
            Course::Blocked { advance } if advance > 0 => self.review(unit),
            Course::Promised { due: was, unhindered } if cut_short => {
                let turns = rest().arrival.map_or(0, |time| game.planner(unit).pace.turn_of(time));
                let due = was.max(game.turns_played() + 1 + turns);
                self.events
                    .extend((due > was).then_some(Event::Delayed { unit, cause: Cause::Traffic }));
                if let Some(order) = &mut self.game.piece_mut(unit).order {
                    order.course = Course::Promised { due, unhindered };
                }
            }
            _ => {}
        }
    }

    /// Gives the units that found no room another chance, and breaks their deadlocks.
    fn untangle(&mut self, mut stuck: Vec<UnitId>) {
        loop {
            let count = stuck.len();
            stuck.retain(|&id| *self.progress(id) != Progress::Done && !self.try_to_move(id));
            if stuck.len() == count {
                let rings = self.deadlocks(&stuck);
                let broken = rings.iter().filter(|ring| self.swap(ring) || self.step_aside(ring));
                if broken.count() == 0 {
                    break;
                }
            }
        }
        for id in stuck {
            self.finish(id, true, false);
        }
    }

    /// The first tile on which a stuck unit could stop but for a friend, as a count of steps, and
    /// that friend.
    fn waits_for(&self, id: UnitId) -> Option<(usize, UnitId)> {
        let mut wanted = self.game.wanted(id).0.iter().zip(1..);
        wanted.find_map(|(&tile, steps)| Some((steps, self.game.traffic_on(id, tile)?)))
    }

    /// The rings of units in which each waits for the next. Two who meet head-on are one.
    fn deadlocks(&self, stuck: &[UnitId]) -> Vec<Vec<UnitId>> {
        let mut unvisited: BTreeSet<_> = stuck.iter().copied().collect();
        let mut rings = Vec::new();
        for &first in stuck {
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some(id) = next.filter(|id| unvisited.remove(id)) {
                chain.push(id);
                next = self.waits_for(id).map(|(_, friend)| friend);
            }
            if let Some(start) = chain.iter().position(|&id| Some(id) == next) {
                rings.push(chain.split_off(start));
            }
        }
        rings
    }

    /// Moves each unit of a ring onto the next one's tile, if all can get there in this turn.
    fn swap(&mut self, ring: &[UnitId]) -> bool {
        let hop = |(index, &id): (usize, &UnitId)| {
            let (steps, friend) = self.waits_for(id)?;
            let times = self.game.this_turn(id, &self.game.obstacles(id)).times;
            times
                .get(..steps)
                .filter(|_| friend == ring[(index + 1) % ring.len()])
                .map(<[_]>::to_vec)
        };
        let hops: Option<Vec<_>> = ring.iter().enumerate().map(hop).collect();
        let Some(hops) = hops.filter(|_| self.game.rules.other_units != OtherUnits::Block) else {
            return false;
        };
        ring.iter().zip(hops).for_each(|(&id, times)| self.walk(id, &times));
        ring.iter().for_each(|&id| self.finish(id, true, false));
        true
    }

    /// Sends one unit of a ring round the others. The same one always yields, so they get past.
    fn step_aside(&mut self, ring: &[UnitId]) -> bool {
        let mut ring = ring.to_vec();
        ring.sort_unstable_by_key(|&id| Reverse(id));
        ring.iter().any(|&id| {
            let stops = self.game.piece(id).order.as_ref().map_or(Vec::new(), Order::stops);
            let traffic = self.game.obstacles_and(id, &ring);
            let Some(mut detour) = self.game.plan_among(id, stops, &traffic).1 else {
                return false;
            };
            let Course::Promised { unhindered, .. } = &mut detour.course else { return false };
            // It counts as the fastest way, or the next review would turn the unit back.
            *unhindered = true;
            self.game.piece_mut(id).order = Some(detour);
            self.events.push(Event::Delayed { unit: id, cause: Cause::Traffic });
            self.try_to_move(id)
        })
    }
}
