//! When a unit's moves end, and which friends' schedules they cross.
//!
//! No two may end a turn on one tile. Under `Block` there must also be an order in which the units
//! can make their moves of a turn, one after another.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use rustc_hash::FxHashMap;

use super::{
    obstacles::{Counted, Obstacles},
    planner::Planner,
};
use crate::{
    routing::{Presence, Router, Start, Traffic, ZoneEffect},
    rules::{Clock, Pace, Points, Shortfall, Tile},
    state::{FOR_GOOD, Move, Order, Reservation, Stop, UnitId},
};

/// A tile as one unit finds it.
pub(super) struct Site {
    pub tile: Tile,
    pub presence: Presence,
    /// The tile's reservations in order of time. A friend who stands there, and might make way, has
    /// it for good.
    reservations: Vec<Reservation>,
}

impl Site {
    /// The reservations that last into `turn` or begin after it.
    #[inline]
    pub fn since(&self, turn: u64) -> &[Reservation] {
        &self.reservations
            [self.reservations.partition_point(|reservation| reservation.leaves < turn)..]
    }

    #[inline]
    fn during(&self, first: u64, last: u64) -> impl Iterator<Item = &Reservation> {
        self.since(first).iter().take_while(move |reservation| reservation.enters <= last)
    }

    /// The reservation of the friend who has it for good.
    pub fn owner(&self) -> Option<&Reservation> {
        self.since(FOR_GOOD).first()
    }

    /// The last turn in which a friend comes or goes.
    pub fn last_change(&self) -> u64 {
        let last = self.reservations.last();
        last.map_or(0, |reservation| {
            if reservation.leaves == FOR_GOOD { reservation.enters } else { reservation.leaves }
        })
    }
}

/// A unit part of the way through a schedule.
#[derive(Clone)]
pub(super) struct WalkState {
    pub at: Tile,
    pub time: Clock,
    /// The turn of the game that is being played.
    pub turn: u64,
    pub waypoints_passed: usize,
    /// The friends who must be planned again if it goes this way. It takes no more notice of them.
    pub crossed: Vec<UnitId>,
    /// Whether the unit has made a step, which uses up its carried points.
    has_stepped: bool,
    /// Under `Block`: the friends who must move before it in this turn, and those who must wait.
    leaders: Vec<UnitId>,
    followers: Vec<UnitId>,
}

impl WalkState {
    pub fn as_move(&self) -> Move {
        Move { to: self.at, ends: self.time }
    }

    /// Whether the unit has any leader in this turn, and any follower.
    pub fn ties(&self) -> (bool, bool) {
        (!self.leaders.is_empty(), !self.followers.is_empty())
    }

    pub fn cross(&mut self, friend: UnitId) {
        if !self.crossed.contains(&friend) {
            self.crossed.push(friend);
            self.leaders.retain(|&leader| leader != friend);
            self.followers.retain(|&follower| follower != friend);
        }
    }
}

/// Friends in order of id.
type Ahead = Rc<[UnitId]>;

pub(super) struct Walker<'a> {
    pub planner: &'a Planner<'a>,
    pub unit: UnitId,
    pub router: Router<'a>,
    pub obstacles: Obstacles<'a>,
    pub start: Start,
    pub waypoints: &'a [Stop],
    pub blocks: bool,
    /// The tiles of the carriers that the unit leaves and boards, on which no friend is in its way.
    carrier_tiles: [Option<Tile>; 2],
    /// False where only the timing is in doubt, as friends keep clear of a schedule that holds.
    pub checks_reservations: bool,
    /// The answers of [`Self::ahead_of`], which in a column are long and much asked for.
    ahead: RefCell<FxHashMap<(UnitId, u64), Ahead>>,
}

impl<'a> Walker<'a> {
    /// A walker for the moves of an order.
    pub fn new(planner: &'a Planner<'a>, unit: UnitId, order: &'a Order) -> Self {
        let free = Self::without_order(planner, unit);
        let obstacles = free.obstacles.for_order(order);
        let router = free.router.boarding(order.boarding_tile());
        let carrier_tiles = planner.view.friend(unit).carrier_tiles(Some(order));
        Self { router, obstacles, carrier_tiles, waypoints: order.waypoints(), ..free }
    }

    pub fn without_order(planner: &'a Planner<'a>, unit: UnitId) -> Self {
        Self {
            planner,
            unit,
            router: planner.view.router(unit),
            obstacles: planner.obstacles(unit, Counted::Idle),
            start: planner.view.friend(unit).start(),
            waypoints: &[],
            blocks: !planner.view.rules().among_friends().pass,
            carrier_tiles: planner.view.friend(unit).carrier_tiles(None),
            checks_reservations: true,
            ahead: RefCell::default(),
        }
    }

    pub fn pace(&self) -> Pace {
        self.router.ground.pace
    }

    /// The turn of the game in which something that ends at `time` ends.
    #[inline]
    pub fn turn_of(&self, time: Clock) -> u64 {
        self.planner.view.turns_played() + self.pace().turn_of(time)
    }

    pub fn site(&self, tile: Tile) -> Site {
        let planner = self.planner;
        let presence = self.obstacles.presence(tile);
        if !self.checks_reservations || self.carrier_tiles.contains(&Some(tile)) {
            return Site { tile, presence, reservations: Vec::new() };
        }
        let mut reservations: Vec<_> = planner.reserved(self.unit, tile, 0, FOR_GOOD).collect();
        if let Some(unit) = planner.view.friend_at(self.unit, tile)
            && unit != self.unit
            && presence == Presence::Free
            && planner.is_standing(unit)
            && !planner.view.rules().among_friends().stop
        {
            reservations.push(Reservation { enters: 0, leaves: FOR_GOOD, unit });
        }
        reservations.sort_unstable();
        Site { tile, presence, reservations }
    }

    /// The waypoint that is passed by entering a tile, once so many have been.
    #[inline]
    pub fn waypoint_at(&self, passed: usize, tile: Tile) -> Option<&Stop> {
        self.waypoints.get(passed).filter(|stop| stop.tile == tile)
    }

    pub fn outset(&self, here: &Site) -> WalkState {
        let Start { at, time, .. } = self.start;
        let turn = self.planner.view.turns_played() + 1;
        let (waypoints_passed, crossed, has_stepped, leaders, followers) = Default::default();
        let mut now = WalkState {
            at,
            time,
            turn,
            waypoints_passed,
            crossed,
            has_stepped,
            leaders,
            followers,
        };
        self.begin_turn(&mut now, here, turn);
        now
    }

    /// Makes a move to each tile, as far as the map and the obstacles allow. One to the tile on
    /// which the unit stands is a wait.
    pub fn follow(&self, tiles: impl Iterator<Item = Tile>) -> impl Iterator<Item = WalkState> {
        let here = self.site(self.start.at);
        tiles.scan((self.outset(&here), here), |(now, here), to| {
            if to == now.at {
                let turn = self.turn_of(Clock(now.time.0 + 1));
                *now = self.wait_until(now, here, turn + 1)?;
            } else {
                let there = self.site(to);
                let price = self.router.ground.price(now.at, to)?;
                (*now, *here) = (self.step(now, here, &there, price)?, there);
            }
            Some(now.clone())
        })
    }

    /// The unit's state once it has made these moves and stays for good. The error is the tile of
    /// the first move that cannot be made in its time.
    pub fn replay(&self, moves: impl Iterator<Item = Move> + Clone) -> Result<WalkState, Tile> {
        let mut walk = self.follow(moves.clone().map(|step| step.to));
        let mut now = self.outset(&self.site(self.start.at));
        for step in moves {
            now = walk.next().filter(|next| next.time == step.ends).ok_or(step.to)?;
        }
        self.stay(&now, &self.site(now.at)).ok_or(now.at)
    }

    /// Whether the unit may stop here for good, with no friend crossed.
    pub fn may_stay(&self, now: &WalkState) -> bool {
        self.stay(now, &self.site(now.at)).is_some_and(|end| end.crossed.is_empty())
    }

    /// When a step that begins now ends, before any zone or pause.
    #[inline]
    pub fn step_ends(&self, now: &WalkState, begins: Clock, to: Tile, price: Points) -> Clock {
        let carried = if now.has_stepped { None } else { self.start.carried };
        self.pace()
            .after(begins, Start { at: now.at, time: begins, carried }.due(begins, to, price))
    }

    #[inline]
    pub fn step(
        &self,
        now: &WalkState,
        here: &Site,
        to: &Site,
        price: Points,
    ) -> Option<WalkState> {
        let mut time = self.step_ends(now, now.time, to.tile, price);
        let zone = self.obstacles.zone(now.at, to.tile);
        if to.presence == Presence::Shut || zone == ZoneEffect::Shuts || time >= Clock::NEVER {
            return None;
        }
        if to.tile == self.start.at && !self.may_return() {
            return None;
        }
        // A friend may come to a stand on a tile after the points are promised to it.
        if self.carries(now.time, time) && to.presence == Presence::Passable {
            self.planner.view.friend_at(self.unit, to.tile)?;
        }
        let waypoint = self.waypoint_at(now.waypoints_passed, to.tile);
        if zone == ZoneEffect::EndsTurn || waypoint.is_some_and(|stop| stop.pause) {
            time = self.pace().rested(time);
        }
        let mut next = self.stand_until(now, here, self.turn_of(time))?;
        (next.at, next.time, next.has_stepped) = (to.tile, time, true);
        next.waypoints_passed += usize::from(waypoint.is_some());
        if self.blocks {
            to.during(next.turn, next.turn)
                .for_each(|reservation| self.pass(&mut next, reservation));
        }
        Some(next)
    }

    /// False if the unit shares its tile with a carrier or a rival that would not let it back on.
    pub fn may_return(&self) -> bool {
        let [leaves, boards] = self.carrier_tiles;
        (leaves.is_none() || leaves == boards)
            && self.obstacles.presence_on_entering(self.start.at) == Presence::Free
    }

    /// Under `Block`: passes a tile that a friend uses in the same turn.
    fn pass(&self, now: &mut WalkState, reservation: &Reservation) {
        match (reservation.enters < now.turn, reservation.leaves > now.turn) {
            _ if now.crossed.contains(&reservation.unit) => return,
            (true, true) => return now.cross(reservation.unit),
            (true, false) => now.leaders.push(reservation.unit),
            (false, true) => now.followers.push(reservation.unit),
            (false, false) => return,
        }
        if !self.has_order(&now.leaders, &now.followers, now.turn) {
            now.cross(reservation.unit);
        }
    }

    /// Whether a step between these times is paid for in more than one turn.
    pub fn carries(&self, begins: Clock, ends: Clock) -> bool {
        self.pace().shortfall == Shortfall::Carry
            && ends.0 - begins.0 > self.pace().in_hand(begins).0
    }

    /// Gives up all the points that come before a turn.
    pub fn wait_until(&self, now: &WalkState, here: &Site, turn: u64) -> Option<WalkState> {
        let time = self.pace().end_of_turn(turn - 1 - self.planner.view.turns_played());
        Some(WalkState { time, ..self.stand_until(now, here, turn - 1)? })
    }

    /// Stops here for good.
    pub fn stay(&self, now: &WalkState, here: &Site) -> Option<WalkState> {
        self.stand_until(now, here, FOR_GOOD)
    }

    /// Stays on the tile until a turn has begun.
    #[inline]
    pub fn stand_until(&self, now: &WalkState, here: &Site, turn: u64) -> Option<WalkState> {
        let mut next = now.clone();
        if turn == now.turn {
            return Some(next);
        }
        if here.presence != Presence::Free {
            return None;
        }
        for reservation in here.during(now.turn, turn - 1) {
            // One who only crosses the tile in this turn must do so before the unit gets there.
            let goes_first = || self.has_order(&[reservation.unit], &next.followers, now.turn);
            if reservation.leaves > now.turn || reservation.enters == now.turn && !goes_first() {
                next.cross(reservation.unit);
            }
        }
        self.begin_turn(&mut next, here, turn);
        Some(next)
    }

    /// Under `Block`, friends who enter the tile in this turn must wait until the unit has left it.
    fn begin_turn(&self, now: &mut WalkState, here: &Site, turn: u64) {
        now.turn = turn;
        now.leaders.clear();
        now.followers.clear();
        if self.blocks {
            let entering = here.during(turn, turn).filter(|reservation| reservation.enters == turn);
            let friends =
                entering.map(|reservation| reservation.unit).filter(|id| !now.crossed.contains(id));
            now.followers.extend(friends);
        }
    }

    /// Whether all the `leaders` can move before any of the `followers` has.
    fn has_order(&self, leaders: &[UnitId], followers: &[UnitId], turn: u64) -> bool {
        if leaders.is_empty() || followers.is_empty() {
            return true;
        }
        leaders.iter().all(|&leader| {
            let ahead = self.ahead_of(leader, turn);
            !followers.iter().any(|follower| ahead.binary_search(follower).is_ok())
        })
    }

    /// A friend, its leaders in a turn, their leaders, and so on.
    fn ahead_of(&self, friend: UnitId, turn: u64) -> Ahead {
        if let Some(known) = self.ahead.borrow().get(&(friend, turn)) {
            return known.clone();
        }
        let mut pending = vec![friend];
        let mut all = BTreeSet::from([self.unit]);
        while let Some(next) = pending.pop() {
            if let Some(known) = self.ahead.borrow().get(&(next, turn)) {
                all.extend(known.iter());
            } else if all.insert(next) {
                pending.extend(self.planner.leaders(next, turn));
            }
        }
        let all: Ahead = all.into_iter().collect();
        self.ahead.borrow_mut().insert((friend, turn), all.clone());
        all
    }
}
