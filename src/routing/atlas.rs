//! What is remembered about a map between searches. None of it can change a route.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{
    chart::Chart,
    landmarks::{BLOCK, Landmarks},
    planner::{Ground, Planner},
    regions::Regions,
    search::Scratch,
};
use crate::rules::{Map, MovementId, Pace, Points, Rules, Shortfall, Tile};

/// Landmarks for each movement type, shared among its speeds: 64 bytes a tile.
const LANDMARKS: usize = 16;

#[derive(Default)]
struct Tables {
    charts: BTreeMap<MovementId, Arc<Chart>>,
    /// By the dearest step that can be afforded.
    regions: BTreeMap<(MovementId, Points), Arc<Regions>>,
    /// By speed, or under `Carry` one for all speeds.
    landmarks: BTreeMap<(MovementId, Points), Arc<Landmarks>>,
}

/// The tables for one map under one set of rules. Clones share them, so one thread can prepare
/// what another uses; an edit parts them.
#[derive(Clone, Default)]
pub(crate) struct Atlas {
    tables: Arc<Mutex<Tables>>,
    spare: Arc<Mutex<Vec<Scratch>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn landmarks_key(rules: &Rules, movement: MovementId, speed: Points) -> (MovementId, Points) {
    (movement, if rules.shortfall == Shortfall::Carry { Points::ZERO } else { speed })
}

impl Atlas {
    pub fn shares_tables_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tables, &other.tables)
    }

    pub fn planner<'a>(
        &'a self,
        map: &'a Map,
        rules: &'a Rules,
        movement: MovementId,
        speed: Points,
    ) -> Planner<'a> {
        let mut tables = locked(&self.tables);
        let chart = tables.charts.entry(movement);
        let chart = chart.or_insert_with(|| Arc::new(Chart::new(map, rules, movement))).clone();
        let ground = Ground { map, rules, chart };
        let limited = rules.shortfall == Shortfall::Wait && speed < ground.chart.dearest_step;
        let dearest = if limited { speed } else { Points(u64::MAX) };
        let regions = tables.regions.entry((movement, dearest));
        let regions = regions.or_insert_with(|| Arc::new(Regions::new(&ground, dearest))).clone();
        let landmarks = tables.landmarks.get(&landmarks_key(rules, movement, speed)).cloned();
        let pace = Pace { speed, shortfall: rules.shortfall };
        Planner { atlas: self, ground, pace, dearest, regions, landmarks }
    }

    /// Brings the charts up to date with a change to these tiles or their edges.
    pub fn edit(&mut self, map: &Map, rules: &Rules, tiles: &[Tile]) {
        let mut charts = locked(&self.tables).charts.clone();
        self.tables = Arc::default();
        if tiles.len() < map.grid().area() / 16 {
            for chart in charts.values_mut().map(Arc::make_mut) {
                tiles.iter().for_each(|&tile| chart.refresh(map, rules, tile));
            }
            locked(&self.tables).charts = charts;
        }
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
            let key = landmarks_key(rules, movement, speed);
            demand.entry(movement).or_default().entry(key).or_insert((0, speed)).0 += 1;
        }
        let mut jobs = Vec::new();
        for speeds in demand.into_values() {
            let mut commonest: Vec<_> = speeds.into_iter().collect();
            commonest.sort_by_key(|&(_, (units, _))| std::cmp::Reverse(units));
            commonest.truncate(LANDMARKS / BLOCK);
            let count = LANDMARKS / BLOCK / commonest.len() * BLOCK;
            jobs.extend(commonest.into_iter().map(|(key, (_, speed))| (key, speed, count)));
        }
        locked(&self.tables).landmarks.retain(|key, table| {
            jobs.iter().any(|&(wanted, _, count)| wanted == *key && table.row(0).len() == count)
        });
        jobs.retain(|(key, ..)| !locked(&self.tables).landmarks.contains_key(key));
        let (floods, mut done) = (jobs.iter().map(|job| job.2).sum::<usize>(), 0);
        for (key, speed, count) in jobs {
            let planner = self.planner(map, rules, key.0, speed);
            let report = || {
                done += 1;
                proceed(done as f32 / floods as f32)
            };
            let Some(table) = Landmarks::new(&planner, count, report) else { return };
            locked(&self.tables).landmarks.insert(key, Arc::new(table));
        }
    }

    pub(super) fn lend_scratch(&self) -> Lent<'_> {
        Lent { scratch: locked(&self.spare).pop(), home: &self.spare }
    }
}

/// Working memory that goes back to the atlas when dropped.
pub(super) struct Lent<'a> {
    scratch: Option<Scratch>,
    home: &'a Mutex<Vec<Scratch>>,
}

impl Lent<'_> {
    pub fn get(&mut self) -> &mut Scratch {
        self.scratch.get_or_insert_default()
    }
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        locked(self.home).extend(self.scratch.take());
    }
}
