//! What is remembered about a map between searches. None of it can change a route.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use super::{
    ground::Ground,
    landmarks::{BLOCK, Landmarks},
    prices::StepPrices,
    regions::Regions,
    router::Router,
    scratch::{ScratchPool, locked},
    sweep::Sweeps,
};
use crate::rules::{Extras, Map, MovementId, Pace, Points, Rules, Shortfall, StepPrice, Tile};

/// Landmarks for each movement type, shared among its speeds, at 2 bytes a tile each.
const LANDMARKS: usize = 32;
/// A larger map gets half as many, unless each speed would then have less than a block.
const LARGE_MAP: usize = 768 * 768;
/// The most that each kind of table may take, in bytes, however many movement types and speeds
/// are in use. Prices and regions that do not fit are built again when they are next needed, which
/// is slow, so there is room for 40 movement types on the largest map.
const MOST_FOR_PRICES: usize = 1280 << 20;
const MOST_FOR_REGIONS: usize = 640 << 20;
const MOST_FOR_LANDMARKS: usize = 512 << 20;

#[derive(Clone, Default)]
struct Cache {
    prices: BTreeMap<MovementId, Arc<StepPrices>>,
    /// By the dearest step that can be afforded.
    regions: BTreeMap<(MovementId, Points), Arc<Regions>>,
    /// By speed, or under `Carry` one for all speeds.
    landmarks: BTreeMap<(MovementId, Points), Arc<Landmarks>>,
}

/// The tables for one map under one set of rules. Clones share them, so one thread can prepare
/// what another uses; an edit parts them.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    cache: Arc<Mutex<Cache>>,
    scratch: ScratchPool,
    sweeps: Sweeps,
}

/// The table under a key, built if need be in the place of another.
fn cached<K: Ord, T>(
    tables: &mut BTreeMap<K, Arc<T>>,
    key: K,
    most: usize,
    build: impl FnOnce() -> T,
) -> Arc<T> {
    if tables.len() >= most && !tables.contains_key(&key) {
        tables.pop_last();
    }
    tables.entry(key).or_insert_with(|| Arc::new(build())).clone()
}

fn landmarks_key(
    map: &Map,
    rules: &Rules,
    movement: MovementId,
    speed: Points,
) -> (MovementId, Points) {
    let ignores_turns = rules.shortfall == Shortfall::Carry
        && map.terrain().steps().of(movement).all(|rule| rule.price != StepPrice::Turn);
    (movement, if ignores_turns { Points::ZERO } else { speed })
}

/// Names some [`Tables`] until they are edited, and does not keep them in memory.
#[cfg(feature = "movement")]
pub(crate) struct TablesId(std::sync::Weak<Mutex<Cache>>);

#[cfg(feature = "movement")]
impl PartialEq for TablesId {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

fn ground<'a>(
    map: &'a Map,
    rules: &'a Rules,
    prices: Arc<StepPrices>,
    speed: Points,
) -> Ground<'a> {
    Ground {
        map,
        rules,
        prices,
        extras: Extras::default(),
        team: None,
        has_carrier_on: None,
        pace: Pace { speed, shortfall: rules.shortfall },
    }
}

impl Tables {
    #[cfg(feature = "movement")]
    pub fn id(&self) -> TablesId {
        TablesId(Arc::downgrade(&self.cache))
    }

    #[cfg(all(test, feature = "movement"))]
    pub fn has_landmarks(&self) -> bool {
        !locked(&self.cache).landmarks.is_empty()
    }

    pub fn router<'a>(
        &'a self,
        map: &'a Map,
        rules: &'a Rules,
        movement: MovementId,
        speed: Points,
    ) -> Router<'a> {
        let mut cache = locked(&self.cache);
        let area = map.grid().area();
        let build = || StepPrices::new(map, rules, movement);
        let prices = cached(&mut cache.prices, movement, MOST_FOR_PRICES / (8 * area), build);
        let ground = ground(map, rules, prices, speed);
        let limited = rules.shortfall == Shortfall::Wait && speed < ground.prices.dearest_step;
        let dearest = if limited { speed } else { Points(u64::MAX) };
        let most = MOST_FOR_REGIONS / (4 * area);
        let build = || Regions::new(&ground, dearest);
        let regions = cached(&mut cache.regions, (movement, dearest), most, build);
        let landmarks = cache.landmarks.get(&landmarks_key(map, rules, movement, speed)).cloned();
        Router { scratch: &self.scratch, sweeps: &self.sweeps, ground, dearest, regions, landmarks }
    }

    /// Follows a change to these tiles or their edges.
    ///
    /// The landmarks' bounds hold as they are unless a step has become `cheaper`.
    pub fn edit(&mut self, map: &Map, rules: &Rules, tiles: &[Tile], cheaper: bool) {
        // Tables that no clone shares are changed in place.
        let mut cache = Cache::clone(&locked(&self.cache));
        (self.cache, self.sweeps) = Default::default();
        if tiles.len() > (map.grid().area() / 16).max(64) {
            cache.prices.clear();
        }
        for prices in cache.prices.values_mut().map(Arc::make_mut) {
            tiles.iter().for_each(|&tile| prices.refresh(map, rules, tile));
        }
        cache.regions.retain(|&(movement, dearest), regions| {
            let Some(prices) = cache.prices.get(&movement).cloned() else { return false };
            Arc::make_mut(regions).follow(&ground(map, rules, prices, dearest), dearest, tiles)
        });
        cache.landmarks.retain(|&(movement, speed), table| {
            let prices = cache.prices.get(&movement).cloned();
            let follow =
                |prices| Arc::make_mut(table).follow(&ground(map, rules, prices, speed), tiles);
            !cheaper || prices.is_some_and(follow)
        });
        *locked(&self.cache) = cache;
    }

    /// Builds the landmarks that these movers lack. `proceed` hears the share that is done, and
    /// can stop the work.
    pub fn prepare(
        &self,
        map: &Map,
        rules: &Rules,
        movers: impl Iterator<Item = (MovementId, Points)>,
        mut proceed: impl FnMut(f32) -> bool,
    ) {
        let mut demand = BTreeMap::<MovementId, BTreeMap<_, (usize, Points)>>::new();
        for (movement, speed) in movers {
            let key = landmarks_key(map, rules, movement, speed);
            demand.entry(movement).or_default().entry(key).or_insert((0, speed)).0 += 1;
        }
        let mut jobs = Vec::new();
        let mut demand: Vec<_> = demand.into_values().collect();
        demand
            .sort_by_key(|speeds| Reverse(speeds.values().map(|&(units, _)| units).sum::<usize>()));
        demand.truncate(MOST_FOR_LANDMARKS / (2 * LANDMARKS * map.grid().area()));
        for speeds in demand {
            let mut commonest: Vec<_> = speeds.into_iter().collect();
            commonest.sort_by_key(|&(_, (units, _))| Reverse(units));
            commonest.truncate(LANDMARKS / BLOCK);
            let shared = if map.grid().area() > LARGE_MAP { LANDMARKS / 2 } else { LANDMARKS };
            let count = (shared / BLOCK / commonest.len()).max(1) * BLOCK;
            jobs.extend(commonest.into_iter().map(|(key, (_, speed))| (key, speed, count)));
        }
        locked(&self.cache).landmarks.retain(|key, table| {
            jobs.iter().any(|&(wanted, _, count)| wanted == *key && table.row(0).len() == count)
        });
        jobs.retain(|(key, ..)| !locked(&self.cache).landmarks.contains_key(key));
        let floods = jobs.iter().map(|job| job.2).sum::<usize>();
        let mut done = 0;
        for (key, speed, count) in jobs {
            let Router { ground, regions, .. } = self.router(map, rules, key.0, speed);
            let report = || {
                done += 1;
                proceed(done as f32 / floods as f32)
            };
            let build = |scratch: &mut _| Landmarks::new(&ground, &regions, scratch, count, report);
            let Some(table) = self.scratch.with(build) else { return };
            locked(&self.cache).landmarks.insert(key, Arc::new(table));
        }
    }
}
