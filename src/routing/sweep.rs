//! Keeps the search of a unit that is asked about one target after another, as under a pointer.
//!
//! The kept search is a flood with no goal, which goes on only as far as each new target needs.
//! Its labels are the true arrival times, so `trace` reads the same route from it as from any other.

use std::sync::{Arc, Mutex};

use super::{
    bound::{Bound, Goal},
    ground::Ground,
    scratch::{Scratch, ScratchPool, locked},
    search::{Everywhere, Search},
    traffic::{Standing, Start, Traffic},
};
use crate::rules::{Clock, ExtraCosts, MovementId, Points, Tile};

/// A flood of the whole map takes about as long as this many searches.
const TARGETS_BEFORE_FLOODING: u8 = 4;
const TARGETS_WITH_LANDMARKS: u8 = 16;
const MOST_REMEMBERED: usize = 8;
/// One unit needs two: on the empty map, and among the others.
const MOST_FLOODS: usize = 2;

/// All that a search from one tile depends on, but for the map and the rules.
#[derive(PartialEq)]
struct Asker {
    start: Start,
    mover: (MovementId, Points),
    extras: [Option<Arc<ExtraCosts>>; 2],
    /// The tiles of the carriers that it leaves and boards.
    carriers: [Option<Tile>; 2],
    /// Only where some link is for one team.
    team: Option<String>,
    others: Standing,
}

struct Sweep {
    asker: Asker,
    last_target: Tile,
    targets: u8,
    flood: Option<Scratch>,
}

/// The latest last. One that is in use is taken out, so no thread waits for another.
#[derive(Clone, Default)]
pub(super) struct Sweeps(Arc<Mutex<Vec<Sweep>>>);

impl Sweeps {
    fn take(&self, asker: Asker, target: Tile) -> Sweep {
        let mut all = locked(&self.0);
        let Some(index) = all.iter().position(|sweep| sweep.asker == asker) else {
            return Sweep { asker, last_target: target, targets: 1, flood: None };
        };
        let sweep = all.remove(index);
        let targets = sweep.targets.saturating_add(u8::from(sweep.last_target != target));
        Sweep { last_target: target, targets, ..sweep }
    }

    /// Returns any flood that must make way.
    fn put_back(&self, sweep: Sweep) -> Option<Scratch> {
        let mut all = locked(&self.0);
        all.push(sweep);
        let floods = all.iter().filter(|it| it.flood.is_some()).count();
        let is_spare = |it: &Sweep| {
            if floods > MOST_FLOODS {
                it.flood.is_some()
            } else {
                it.flood.is_none() && all.len() > MOST_REMEMBERED
            }
        };
        let oldest = all.iter().position(is_spare)?;
        all.remove(oldest).flood
    }

    /// The fastest way and its arrival, from the kept search. `None` if there is no call for one yet.
    pub fn find<T: Traffic>(
        &self,
        ground: &Ground,
        pool: &ScratchPool,
        has_landmarks: bool,
        start: &Start,
        traffic: &T,
        target: Tile,
    ) -> Option<Option<(Vec<Tile>, Clock)>> {
        let has_team_links = ground.map.link_table().has_any_for_a_team();
        let asker = Asker {
            start: *start,
            mover: (ground.prices.movement, ground.pace.speed),
            extras: ground.extras.costs.map(Option::<&_>::cloned),
            carriers: [ground.extras.leaves, ground.extras.boards],
            team: if has_team_links { ground.team.map(Into::into) } else { None },
            others: traffic.standing()?,
        };
        let mut sweep = self.take(asker, target);
        let enough = if has_landmarks { TARGETS_WITH_LANDMARKS } else { TARGETS_BEFORE_FLOODING };
        let found = (sweep.targets >= enough).then(|| {
            let scratch =
                sweep.flood.get_or_insert_with(|| begin_flood(ground, pool, start, traffic));
            let arrival =
                Search::resume(ground, scratch, *start, traffic, &Everywhere).run_to(target);
            let bound = Bound::new(ground, None, Goal::tile(target), start.time);
            let mut search = Search::resume(ground, scratch, *start, traffic, &bound);
            (search.goals, search.arrival) = (vec![target], arrival);
            let way = (arrival < Clock::NEVER).then(|| search.trace(true)).flatten();

            Some((way?.1, arrival))
        });
        if let Some(spare) = self.put_back(sweep) {
            pool.put_back(spare);
        }
        found
    }
}

fn begin_flood(
    ground: &Ground,
    pool: &ScratchPool,
    start: &Start,
    traffic: &impl Traffic,
) -> Scratch {
    let mut scratch = pool.take();
    Search::new(ground, &mut scratch, *start, traffic, &Everywhere).set_out(&[start.at]);
    scratch
}
