//! The flood outward from a unit, which goes on only as far as each question needs.

use std::cell::RefCell;

use super::{
    router::Router,
    scratch::Scratch,
    search::{Guide, Search},
    traffic::{Start, Traffic},
};
use crate::rules::{Clock, Tile};

/// A flood that looks for a tile goes on by a turn at a time, or by this share of its turns so far.
const GROWTH: u64 = 16;

/// Keeps the tiles that are reached, if asked to, so that a small flood on a large map costs little.
#[derive(Default)]
struct Listing(Option<RefCell<Vec<u32>>>);

/// A tile as one number, which sorts as the tile does and sooner.
fn packed(tile: Tile) -> u32 {
    (tile.x as u32) << 16 | tile.y as u32
}

fn unpacked(number: u32) -> Tile {
    Tile::new((number >> 16) as i32, (number & 0xffff) as i32)
}

impl Guide for Listing {
    #[inline(always)]
    fn is_goal(&self, _: Tile) -> bool {
        false
    }

    #[inline(always)]
    fn note(&self, tile: Tile) {
        if let Some(tiles) = &self.0 {
            tiles.borrow_mut().push(packed(tile));
        }
    }
}

struct UpTo<F>(F);

impl<F: Fn(Tile) -> bool> Guide for UpTo<F> {
    fn is_goal(&self, tile: Tile) -> bool {
        self.0(tile)
    }
}

pub(crate) struct Flood<'a, T> {
    pub router: Router<'a>,
    pub start: Start,
    pub traffic: T,
    /// It goes back to the router's pool with the flood.
    scratch: Option<Scratch>,
    listing: Listing,
    /// Every arrival by this time is known.
    settled: Clock,
}

impl<T> Drop for Flood<'_, T> {
    fn drop(&mut self) {
        if let Some(scratch) = self.scratch.take() {
            self.router.scratch.put_back(scratch);
        }
    }
}

impl<'a, T: Traffic> Flood<'a, T> {
    pub fn new(router: Router<'a>, start: Start, traffic: T) -> Self {
        let listing = Listing::default();
        let mut scratch = router.scratch.take();
        Search::new(&router.ground, &mut scratch, start, &traffic, &listing).set_out(&[start.at]);
        Self { router, start, traffic, scratch: Some(scratch), listing, settled: start.time }
    }

    /// Makes a new flood keep its [`Self::tiles`].
    pub fn keep_tiles(&mut self) {
        self.listing = Listing(Some(RefCell::default()));
    }

    /// Whether it has reached all that it ever will.
    pub fn is_spent(&self) -> bool {
        self.settled == Clock::NEVER
    }

    /// Goes on until every arrival by `limit` is known.
    pub fn advance(&mut self, limit: Clock) {
        let Some(scratch) = self.scratch.as_mut().filter(|_| limit > self.settled) else { return };
        let ground = &self.router.ground;
        Search::resume(ground, scratch, self.start, &self.traffic, &self.listing).expand(limit);
        let has_more = scratch.queue.earliest().is_some();
        self.settled = if has_more { limit.min(Clock::NEVER) } else { Clock::NEVER };
    }

    /// The soonest arrival at a tile that has been found so far.
    #[inline]
    pub(super) fn label(&self, tile: Tile) -> Clock {
        let index = self.router.ground.grid().index(tile);
        self.scratch.as_ref().map_or(Clock::NEVER, |scratch| scratch.labels.get(index))
    }

    /// The arrival at a tile, if the flood has come that far and it is by `limit`.
    #[inline]
    pub fn known_time(&self, tile: Tile, limit: Clock) -> Option<Clock> {
        Some(self.label(tile))
            .filter(|&time| time <= limit.min(self.settled) && time < Clock::NEVER)
    }

    /// Goes on until the `soonest` of some arrivals is certain, and gives that if it is by `limit`.
    pub(super) fn settle(
        &mut self,
        limit: Clock,
        soonest: impl Fn(&Self) -> Clock,
    ) -> Option<Clock> {
        loop {
            let time = soonest(self);
            if time.min(limit) <= self.settled {
                return (time <= limit && time < Clock::NEVER).then_some(time);
            }
            self.advance(self.later_limit(self.settled).min(time).min(limit));
        }
    }

    /// A time a little after this one, to which it is worth going on at once.
    pub fn later_limit(&self, limit: Clock) -> Clock {
        Clock(limit.0 + self.router.ground.pace.speed.0.max(limit.0 / GROWTH)).min(Clock::NEVER)
    }

    /// Whether the unit may yet be found to stand on a tile. If not, it is no use to flood for it.
    pub(super) fn may_stand_on(&self, tile: Tile) -> bool {
        self.traffic.is_free(tile) && self.router.may_reach(self.start.at, tile)
    }

    /// When the unit can stand at most `radius` steps from `target`, if that is by `limit`.
    pub fn time_near(&mut self, target: Tile, radius: u32, limit: Clock) -> Option<Clock> {
        if radius == 0 {
            let may_arrive = self.label(target) < Clock::NEVER || self.may_stand_on(target);
            return may_arrive.then(|| self.settle(limit, |flood| flood.label(target)))?;
        }
        let grid = *self.router.ground.grid();
        if grid.distance(self.start.at, target) <= radius {
            return Some(self.start.time);
        }
        let places: Vec<_> =
            grid.around(target, radius).filter(|&it| self.may_stand_on(it)).collect();
        let soonest =
            |flood: &Self| places.iter().map(|&it| flood.label(it)).fold(Clock::NEVER, Clock::min);
        (!places.is_empty()).then(|| self.settle(limit, soonest))?
    }

    /// The tiles that it has come to, in order. Some may be later than it has been asked for.
    pub fn tiles(&mut self) -> Vec<Tile> {
        let Some(tiles) = self.listing.0.as_mut().map(RefCell::get_mut) else { return Vec::new() };
        tiles.push(packed(self.start.at));
        tiles.sort_unstable();
        tiles.dedup();
        tiles.iter().copied().map(unpacked).collect()
    }
}

impl Router<'_> {
    /// The earliest arrival at each of `tiles`, where that is by `limit`, and whether a later
    /// limit might find more.
    pub fn arrivals(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        tiles: impl Iterator<Item = Tile>,
        limit: Clock,
    ) -> (Vec<Option<Clock>>, bool) {
        let mut flood = Flood::new(self.clone(), *start, traffic);
        flood.advance(limit);
        let mut has_more = !flood.is_spent();
        let time = |tile| {
            let time = flood.known_time(tile, limit);
            has_more |= time.is_none() && flood.label(tile) < Clock::NEVER;
            time
        };
        (tiles.map(time).collect(), has_more)
    }

    /// The other tiles on which the unit can stand by the end of so many turns, in order, and when.
    pub fn within(&self, start: &Start, traffic: &impl Traffic, turns: u64) -> Vec<(Tile, Clock)> {
        let limit = self.ground.pace.end_of_turn(turns);
        let mut flood = Flood::new(self.clone(), *start, traffic);
        flood.keep_tiles();
        flood.advance(limit);
        let others = flood.tiles().into_iter().filter(|&tile| tile != start.at);
        others.filter_map(|tile| Some((tile, flood.known_time(tile, limit)?))).collect()
    }

    /// Of the tiles that `is_goal` accepts, those that are reached soonest, and when.
    pub fn soonest(
        &self,
        start: &Start,
        traffic: &impl Traffic,
        is_goal: impl Fn(Tile) -> bool,
    ) -> (Vec<Tile>, Clock) {
        let guide = UpTo(is_goal);
        self.scratch.with(|scratch| {
            let mut search = Search::new(&self.ground, scratch, *start, traffic, &guide);
            search.run(&[start.at]);
            (search.goals, search.arrival)
        })
    }
}
