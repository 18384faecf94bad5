//! When a unit's moves end, and which friends' schedules they cross.
//!
//! No two may end a turn on one tile. Under `Block` there must also be an order in which the units
//! can make their moves of a turn, one after another.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    obstacles::{Counted, Obstacles},
    planner::Planner,
};
use crate::{
    routing::{Presence, Router, Start, Traffic, ZoneEffect},
    rules::{Clock, Pace, Points, Shortfall, Tile},
    state::{FOR_GOOD, Move, Order, Reservation, UnitId},
};

/// A tile as one unit finds it.
pub(super) struct Site {
    pub tile: Tile,
    pub presence: Presence,
    /// Whether the unit is aboard the carrier of its order when it gets here.
    is_aboard: bool,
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

/// A tile that a schedule must enter, once it has passed those before it.
pub(super) struct Waypoint {
    pub tile: Tile,
    /// Whether the unit ends its turn here.
    pub pause: bool,
    /// Whether it is a step of a path, and so the very next tile that the unit enters.
    is_given: bool,
}

/// Each step of an order's paths, and the end of each other leg but the last.
fn waypoints(order: &Order) -> Vec<Waypoint> {
    let legs = order.planned_legs();
    let mut waypoints = Vec::new();
    for (index, leg) in legs.iter().enumerate() {
        let is_last = index + 1 == legs.len();
        let pause = leg.pause && !is_last;
        match leg.path() {
            Some(steps) => waypoints.extend(steps.iter().enumerate().map(|(index, &tile)| {
                Waypoint { tile, pause: pause && index + 1 == steps.len(), is_given: true }
            })),
            None if is_last => {}
            None => waypoints.push(Waypoint { tile: leg.end, pause, is_given: false }),
        }
    }
    waypoints
}

/// Friends in order of id.
type Ahead = Rc<[UnitId]>;

pub(super) struct Walker<'a> {
    pub planner: &'a Planner<'a>,
    pub unit: UnitId,
    pub router: Router<'a>,
    pub obstacles: Obstacles<'a>,
    pub start: Start,
    pub waypoints: Vec<Waypoint>,
    /// Whether the last leg is a path, so that no step follows the last waypoint.
    ends_with_path: bool,
    pub blocks: bool,
    /// Whether the moves may end aboard a carrier, as only those of a promised order do.
    may_board: bool,
    /// False where only the timing is in doubt, as friends keep clear of a schedule that holds.
    pub checks_reservations: bool,
    /// The answers of [`Self::ahead_of`], which in a column are long and much asked for.
    ahead: RefCell<FxHashMap<(UnitId, u64), Ahead>>,
}

impl<'a> Walker<'a> {
    /// A walker for the moves of an order.
    pub fn new(planner: &'a Planner<'a>, unit: UnitId, order: &Order) -> Self {
        let free = Self::without_order(planner, unit);
        Self {
            obstacles: free.obstacles.for_order(order),
            waypoints: waypoints(order),
            ends_with_path: order.end_leg().path().is_some(),
            may_board: order.is_promised(),
            ..free
        }
    }

    pub fn without_order(planner: &'a Planner<'a>, unit: UnitId) -> Self {
        Self {
            planner,
            unit,
            router: planner.view.router(unit),
            obstacles: planner.obstacles(unit, Counted::Idle),
            start: planner.view.friend(unit).start(),
            waypoints: Vec::new(),
            ends_with_path: false,
            blocks: !planner.view.rules().among_friends().pass,
            may_board: false,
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

    /// A tile as the unit finds it, when it has `passed` so many waypoints by getting there.
    pub fn site(&self, tile: Tile, passed: usize) -> Site {
        let planner = self.planner;
        let is_aboard = self.boards_on(tile, passed);
        let presence = if is_aboard { Presence::Free } else { self.obstacles.presence(tile) };
        // A carrier's tile is the carrier's to reserve, but a unit that boards with no step stands
        // there until it has.
        let steps_aboard = is_aboard && (tile != self.start.at || passed > 0);
        if !self.checks_reservations || steps_aboard || self.router.is_aboard_at(tile) {
            return Site { tile, presence, is_aboard, reservations: Vec::new() };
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
        Site { tile, presence, is_aboard, reservations }
    }

    pub fn start_site(&self) -> Site {
        self.site(self.start.at, 0)
    }

    pub fn end_site(&self, tile: Tile) -> Site {
        self.site(tile, self.waypoints.len())
    }

    fn boards_on(&self, tile: Tile, passed: usize) -> bool {
        self.may_board && passed == self.waypoints.len() && self.obstacles.takes_aboard(tile)
    }

    /// Whether other units keep the unit off a tile, with so many waypoints `passed` there.
    pub fn is_shut(&self, tile: Tile, passed: usize) -> bool {
        self.obstacles.presence(tile) == Presence::Shut && !self.boards_on(tile, passed)
    }

    /// The waypoint that is passed by entering a tile, once so many have been.
    #[inline]
    pub fn waypoint_at(&self, passed: usize, tile: Tile) -> Option<&Waypoint> {
        self.waypoints.get(passed).filter(|waypoint| waypoint.tile == tile)
    }

    /// How many waypoints have been passed after a step to a tile, if so many had before.
    #[inline]
    pub fn passing(&self, passed: usize, tile: Tile) -> usize {
        passed + usize::from(self.waypoint_at(passed, tile).is_some())
    }

    /// Whether a step to a tile keeps to the order's paths. Every schedule is held to this.
    #[inline]
    fn keeps_to_path(&self, passed: usize, to: Tile) -> bool {
        match self.waypoints.get(passed) {
            Some(next) => !next.is_given || next.tile == to,
            None => !self.ends_with_path,
        }
    }

    /// The steps that the order lets the unit take from a tile, with their prices.
    pub fn steps(&self, from: Tile, passed: usize) -> impl Iterator<Item = (Tile, Points)> {
        let ground = &self.router.ground;
        let carrier = self.obstacles.boards.filter(|&tile| !ground.has_footing(tile));
        let aboard = carrier.and_then(|tile| Some((tile, ground.price(from, tile)?)));
        ground.steps(from).chain(aboard).filter(move |&(to, _)| self.keeps_to_path(passed, to))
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
        let here = self.start_site();
        tiles.scan((self.outset(&here), here), |(now, here), to| {
            if to == now.at {
                let turn = self.turn_of(Clock(now.time.0 + 1));
                *now = self.wait_until(now, here, turn + 1)?;
            } else {
                let there = self.site(to, self.passing(now.waypoints_passed, to));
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
        let mut now = self.outset(&self.start_site());
        for step in moves {
            now = walk.next().filter(|next| next.time == step.ends).ok_or(step.to)?;
        }
        self.stay(&now, &self.site(now.at, now.waypoints_passed)).ok_or(now.at)
    }

    /// Whether the unit may stop here for good, with no friend crossed.
    pub fn may_stay(&self, now: &WalkState) -> bool {
        self.stay(now, &self.site(now.at, now.waypoints_passed))
            .is_some_and(|end| end.crossed.is_empty())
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
        let may_return = || match to.is_aboard {
            true => self.obstacles.may_share_with_rivals(to.tile),
            false => self.may_return(),
        };
        let is_shut_out = to.tile == self.start.at && !may_return();
        if is_shut_out || !self.keeps_to_path(now.waypoints_passed, to.tile) {
            return None;
        }
        // A friend may come to a stand on a tile after the points are promised to it.
        if self.carries(now.time, time) && to.presence == Presence::Passable {
            self.planner.view.friend_at(self.unit, to.tile)?;
        }
        let waypoint = self.waypoint_at(now.waypoints_passed, to.tile);
        if zone == ZoneEffect::EndsTurn || waypoint.is_some_and(|waypoint| waypoint.pause) {
            time = self.pace().rested(time);
        }
        let mut next = self.stand_until(now, here, self.turn_of(time))?;
        (next.at, next.time, next.has_stepped) = (to.tile, time, true);
        next.waypoints_passed += usize::from(waypoint.is_some());
        if self.blocks && !to.is_aboard {
            to.during(next.turn, next.turn)
                .for_each(|reservation| self.pass(&mut next, reservation));
        }
        Some(next)
    }

    /// False if the unit shares its tile with a carrier or a rival that would not let it back on.
    pub fn may_return(&self) -> bool {
        !self.router.is_aboard_at(self.start.at)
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
        let is_on_the_map = !(here.is_aboard && now.has_stepped);
        for reservation in here.during(now.turn, turn - 1).filter(|_| is_on_the_map) {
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
        let mut all = FxHashSet::from_iter([self.unit]);
        while let Some(next) = pending.pop() {
            if let Some(known) = self.ahead.borrow().get(&(next, turn)) {
                all.extend(known.iter());
            } else if all.insert(next) {
                pending.extend(self.planner.leaders(next, turn));
            }
        }
        let mut all = Vec::from_iter(all);
        all.sort_unstable();
        let all: Ahead = all.into();
        self.ahead.borrow_mut().insert((friend, turn), all.clone());
        all
    }
}
