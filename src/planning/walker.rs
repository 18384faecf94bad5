//! Whether a unit may make a move at a given time, with its friends keeping to their schedules.
//!
//! No two may end a turn on one tile. Under `Block` there must also be an order in which the units
//! can make their moves of a turn, one after another.

use rustc_hash::FxHashSet;

use super::{
    draft::{Counted, Draft, Obstacles},
    view::Occupant,
};
use crate::{
    routing::{Presence, Router, Start, Traffic},
    rules::{Clock, OtherUnits, Pace, Points, Shortfall, Tile},
    state::{FOR_GOOD, Move, Reservation, UnitId},
};

/// A unit part of the way through a schedule.
#[derive(Clone)]
pub(super) struct WalkState {
    pub at: Tile,
    pub time: Clock,
    /// The turn of the game that is being played.
    pub turn: u64,
    pub waypoints_passed: usize,
    /// Carried points last until the first step.
    has_stepped: bool,
    /// Under `Block`: the friends who must move before it in this turn, and those who must wait.
    leaders: Vec<UnitId>,
    followers: Vec<UnitId>,
}

impl WalkState {
    pub fn as_move(&self) -> Move {
        Move { to: self.at, ends: self.time }
    }

    /// Whether it is tied to any leader, and to any follower.
    pub fn ties(&self) -> (bool, bool) {
        (!self.leaders.is_empty(), !self.followers.is_empty())
    }
}

pub(super) struct Walker<'a> {
    pub draft: &'a Draft<'a>,
    pub unit: UnitId,
    pub router: Router<'a>,
    pub obstacles: Obstacles<'a>,
    pub start: Start,
    pub waypoints: &'a [Tile],
    /// False to check a schedule against standing units alone.
    pub minds_friends: bool,
    blocks: bool,
}

impl<'a> Walker<'a> {
    pub fn new(draft: &'a Draft<'a>, unit: UnitId, waypoints: &'a [Tile]) -> Self {
        Self {
            draft,
            unit,
            router: draft.view.router(unit),
            obstacles: draft.obstacles(unit, Counted::Standing),
            start: draft.view.friend(unit).start(),
            waypoints,
            minds_friends: draft.has_reservations(),
            blocks: draft.view.rules().other_units == OtherUnits::Block,
        }
    }

    pub fn pace(&self) -> Pace {
        self.router.ground.pace
    }

    /// The turn of the game in which something that ends at `time` ends.
    #[inline]
    pub fn turn_of(&self, time: Clock) -> u64 {
        self.draft.view.turns_played() + self.pace().turn_of(time)
    }

    pub fn end_of_turn(&self, turn: u64) -> Clock {
        self.pace().end_of_turn(turn - self.draft.view.turns_played())
    }

    #[inline]
    pub fn reserved(&self, tile: Tile, first: u64, last: u64) -> impl Iterator<Item = Reservation> {
        let minded = self.minds_friends.then(|| self.draft.reserved(self.unit, tile, first, last));
        minded.into_iter().flatten()
    }

    /// When the first friend to need a tile in this turn or later enters it.
    pub fn next_needed(&self, tile: Tile, turn: u64) -> u64 {
        self.draft.first_reserved(self.unit, tile, turn).unwrap_or(FOR_GOOD)
    }

    pub fn outset(&self) -> WalkState {
        let (Start { at, time, .. }, turn) = (self.start, self.draft.view.turns_played() + 1);
        let (leaders, followers) = (Vec::new(), self.followers(at, turn));
        WalkState { at, time, turn, waypoints_passed: 0, has_stepped: false, leaders, followers }
    }

    /// Steps to a neighbour, or waits if the unit is on `to` already.
    pub fn make_move(&self, now: &WalkState, to: Tile) -> Option<WalkState> {
        if to == now.at {
            self.wait(now)
        } else {
            self.step(now, to, self.router.ground.price(now.at, to)?)
        }
    }

    /// Makes the moves to these tiles, for as long as they are allowed.
    pub fn follow(&self, tiles: impl Iterator<Item = Tile>) -> impl Iterator<Item = WalkState> {
        tiles.scan(self.outset(), |now, to| {
            *now = self.make_move(now, to)?;
            Some(now.clone())
        })
    }

    /// Gives up the rest of the turn, or all of the next if this one is spent.
    pub fn wait(&self, now: &WalkState) -> Option<WalkState> {
        let time = Clock(now.time.0 + self.pace().in_hand(now.time).0);
        Some(WalkState { time, ..self.stand_until(now, self.turn_of(time))? })
    }

    #[inline]
    pub fn step(&self, now: &WalkState, to: Tile, price: Points) -> Option<WalkState> {
        let presence = self.obstacles.presence(to);
        let carried = self.start.carried.filter(|_| !now.has_stepped);
        let start = Start { at: now.at, time: now.time, carried };
        let time = self.router.ground.enter(&start, &self.obstacles, now.time, to, price);
        if presence == Presence::Shut || time >= Clock::NEVER {
            return None;
        }
        // A friend may come to a stand on a tile after the points are promised to it.
        if presence == Presence::Passable
            && self.carries(now.time, time)
            && matches!(self.draft.view.occupant(to), Some(Occupant::Rival | Occupant::Ally))
        {
            return None;
        }
        let mut next = self.stand_until(now, self.turn_of(time))?;
        (next.at, next.time, next.has_stepped) = (to, time, true);
        next.waypoints_passed += usize::from(self.waypoints.get(now.waypoints_passed) == Some(&to));
        if self.blocks {
            let mut tied = false;
            for held in self.reserved(to, next.turn, next.turn) {
                match (held.enters < next.turn, held.leaves > next.turn) {
                    (true, true) => return None,
                    (true, false) => next.leaders.push(held.unit),
                    (false, true) => next.followers.push(held.unit),
                    (false, false) => continue,
                }
                tied = true;
            }
            if tied && !self.has_order(&next.leaders, &next.followers, next.turn) {
                return None;
            }
        }
        Some(next)
    }

    /// Whether a step between these times is paid for in more than one turn.
    pub fn carries(&self, begins: Clock, ends: Clock) -> bool {
        self.pace().shortfall == Shortfall::Carry
            && ends.0 - begins.0 > self.pace().in_hand(begins).0
    }

    /// Whether the unit may stop here for good.
    pub fn may_stay(&self, now: &WalkState) -> bool {
        self.may_end_turn(now) && self.reserved(now.at, now.turn + 1, FOR_GOOD).next().is_none()
    }

    /// The turn in which the last friend to need a tile leaves it. `None` if one is bound for it.
    pub fn last_needed(&self, tile: Tile) -> Option<u64> {
        let last = self.reserved(tile, 0, FOR_GOOD).map(|held| held.leaves).max();
        Some(last.unwrap_or(0)).filter(|&turn| turn != FOR_GOOD)
    }

    /// Stays on the tile until a turn has begun.
    #[inline]
    pub fn stand_until(&self, now: &WalkState, turn: u64) -> Option<WalkState> {
        if turn == now.turn {
            return Some(now.clone());
        }
        let undisturbed =
            || turn == now.turn + 1 || self.reserved(now.at, now.turn + 1, turn - 1).count() == 0;
        (self.may_end_turn(now) && undisturbed()).then(|| WalkState {
            turn,
            leaders: Vec::new(),
            followers: self.followers(now.at, turn),
            ..*now
        })
    }

    fn may_end_turn(&self, now: &WalkState) -> bool {
        let mut crossing = Vec::new();
        for held in self.reserved(now.at, now.turn, now.turn) {
            if held.leaves > now.turn {
                return false;
            }
            crossing.extend((held.enters == now.turn).then_some(held.unit));
        }
        self.obstacles.is_free(now.at) && self.has_order(&crossing, &now.followers, now.turn)
    }

    /// The friends who enter a tile in the turn in which the unit is to leave it.
    #[inline]
    fn followers(&self, tile: Tile, turn: u64) -> Vec<UnitId> {
        if !self.blocks {
            return Vec::new();
        }
        let entering = self.reserved(tile, turn, turn).filter(|held| held.enters == turn);
        entering.map(|held| held.unit).collect()
    }

    /// Whether all the `leaders` can move before any of the `followers` has.
    fn has_order(&self, leaders: &[UnitId], followers: &[UnitId], turn: u64) -> bool {
        if leaders.is_empty() || followers.is_empty() {
            return true;
        }
        let (mut pending, mut seen) = (leaders.to_vec(), FxHashSet::from_iter([self.unit]));
        while let Some(leader) = pending.pop() {
            if followers.contains(&leader) {
                return false;
            }
            if seen.insert(leader) {
                pending.extend(self.draft.leaders(leader, turn));
            }
        }
        true
    }
}
