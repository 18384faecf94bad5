//! The ground round a unit's way, to which a search through time keeps.
//!
//! It knows how long is left from each of its tiles. It takes no hint from the routing tables, so
//! they cannot change how that search settles a tie or where a budget runs out.

use std::{cell::OnceCell, cmp::Reverse, collections::BinaryHeap, ops::Range};

use rustc_hash::FxHashMap;

use super::walker::{Site, Walker};
use crate::{
    routing::{Traffic, ZoneEffect},
    rules::{Clock, Points, Tile},
};

/// A tile, on one leg of an order.
pub(super) struct Vertex {
    pub tile: Tile,
    waypoints_passed: usize,
    /// The distance from the way, in steps.
    pub off_way: u32,
    /// How long before the end of a turn the unit must be here to arrive by then.
    pub remaining: Clock,
    steps: Range<usize>,
    site: OnceCell<Site>,
}

#[derive(Clone, Copy)]
pub(super) struct Successor {
    pub to: usize,
    pub price: Points,
}

pub(super) struct Corridor<'a> {
    pub walker: &'a Walker<'a>,
    /// The vertices. The unit stands on the first.
    pub places: Vec<Vertex>,
    steps: Vec<Successor>,
}

impl<'a> Corridor<'a> {
    /// The tiles of a way and the nearest `size` others, with the steps between them that `admits`
    /// lets in. The unit may end anywhere.
    pub fn new(
        walker: &'a Walker<'a>,
        way: impl Iterator<Item = Tile>,
        size: usize,
        admits: impl Fn(Tile, Tile) -> bool,
    ) -> Self {
        let mut new = Self { walker, places: Vec::new(), steps: Vec::new() };
        let mut index = FxHashMap::default();
        let mut passed = 0;
        index.insert((0, walker.start.at), new.add(walker.start.at, 0, 0));
        for tile in way {
            passed = walker.passing(passed, tile);
            index.entry((passed, tile)).or_insert_with(|| new.add(tile, passed, 0));
        }
        let most = new.places.len() + size;
        let mut done = 0;
        while let Some(&Vertex { tile, waypoints_passed, off_way, .. }) = new.places.get(done) {
            let first = new.steps.len();
            for (to, price) in walker.steps(tile, waypoints_passed).filter(|it| admits(tile, it.0))
            {
                let key = (walker.passing(waypoints_passed, to), to);
                let to = match index.get(&key) {
                    Some(&known) => known,
                    None if new.places.len() == most => continue,
                    None if walker.is_shut(to, key.0) => continue,
                    None => *index.entry(key).or_insert(new.add(to, key.0, off_way + 1)),
                };
                new.steps.push(Successor { to, price });
            }
            new.places[done].steps = first..new.steps.len();
            done += 1;
        }
        walker.planner.budget.spend(new.places.len());
        new
    }

    fn add(&mut self, tile: Tile, waypoints_passed: usize, off_way: u32) -> usize {
        let (remaining, steps, site) = Default::default();
        self.places.push(Vertex { tile, waypoints_passed, off_way, remaining, steps, site });
        self.places.len() - 1
    }

    /// Lets the unit end only on the tiles that are goals, once it has passed every waypoint.
    pub fn lead_to(&mut self, is_goal: impl Fn(Tile) -> bool) {
        let walker = self.walker;
        let pace = self.walker.pace();
        // The steps into each place, as a linked list.
        let mut last_into = vec![None; self.places.len()];
        let mut steps_into = Vec::with_capacity(self.steps.len());
        let mut open = BinaryHeap::new();
        for (from, place) in self.places.iter_mut().enumerate() {
            for step in &self.steps[place.steps.clone()] {
                let earlier = last_into[step.to].replace(steps_into.len());
                steps_into.push((from, step.price, earlier));
            }
            if place.waypoints_passed == walker.waypoints.len() && is_goal(place.tile) {
                open.push(Reverse((Clock::START, from)));
            } else {
                place.remaining = Clock::NEVER;
            }
        }
        while let Some(Reverse((remaining, to))) = open.pop() {
            if self.places[to].remaining < remaining {
                continue;
            }
            let tile = self.places[to].tile;
            let mut next = last_into[to];
            while let Some(step) = next {
                let (from, price);
                (from, price, next) = steps_into[step];
                let place = &mut self.places[from];
                let waypoint = walker.waypoint_at(place.waypoints_passed, tile);
                let zone = walker.obstacles.zone(place.tile, tile);
                if zone == ZoneEffect::Shuts {
                    continue;
                }
                let ends_turn =
                    zone == ZoneEffect::EndsTurn || waypoint.is_some_and(|waypoint| waypoint.pause);
                let time =
                    pace.before(if ends_turn { pace.rested(remaining) } else { remaining }, price);
                if time < place.remaining && pace.after(Clock::START, price) < Clock::NEVER {
                    place.remaining = time;
                    open.push(Reverse((time, from)));
                }
            }
        }
    }

    #[inline]
    pub fn site(&self, place: usize) -> &Site {
        let Vertex { tile, waypoints_passed, site, .. } = &self.places[place];
        site.get_or_init(|| self.walker.site(*tile, *waypoints_passed))
    }

    #[inline]
    pub fn steps(&self, from: usize) -> &[Successor] {
        &self.steps[self.places[from].steps.clone()]
    }
}
