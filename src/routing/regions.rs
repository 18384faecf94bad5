//! Which tiles the terrain joins, so that a cut-off target costs no search.

use super::ground::Ground;
use crate::rules::{Points, Tile};

/// The label of a tile that cannot be entered.
pub(super) const NO_REGION: u32 = 0;

/// Connected regions, for units that can afford steps up to one price.
pub(super) struct Regions {
    pub labels: Vec<u32>,
    /// The size of each region, by label.
    pub sizes: Vec<u32>,
    /// Some steps lead one way, or under `Wait` are affordable one way only. Without such steps,
    /// every tile of a region can be reached from every other.
    pub two_way: bool,
}

impl Regions {
    pub fn new(ground: &Ground, dearest: Points) -> Self {
        let (grid, terrain) = (ground.map.grid(), ground.map.terrain());
        let enterable = |tile| {
            let cost = terrain.tile_cost(ground.prices.movement, ground.map.id_at(tile));
            let is_exit = || ground.map.link_table().entrances(tile).next().is_some();
            cost.is_some_and(|cost| cost <= dearest || is_exit())
        };
        let is_plain = ground.prices.dearest_step <= dearest && !ground.map.is_directed();
        let mut regions =
            Self { labels: vec![NO_REGION; grid.area()], sizes: vec![0], two_way: true };
        let mut pending = std::collections::VecDeque::new();
        for seed in grid.tiles() {
            if regions.labels[grid.index(seed)] != NO_REGION || !enterable(seed) {
                continue;
            }
            let (label, mut size) = (regions.sizes.len() as u32, 0);
            regions.labels[grid.index(seed)] = label;
            pending.push_back(seed);
            while let Some(tile) = pending.pop_front() {
                size += 1;
                let mut join = |to: Tile| {
                    if regions.labels[grid.index(to)] == NO_REGION {
                        regions.labels[grid.index(to)] = label;
                        pending.push_back(to);
                    }
                };
                if is_plain {
                    let steps = grid.layout().directions().filter_map(|way| ground.step(tile, way));
                    steps.for_each(|(to, _)| join(to));
                    continue;
                }
                let is_open =
                    |&(other, price): &(Tile, Points)| price <= dearest && enterable(other);
                for (to, _) in ground.steps(tile).filter(is_open) {
                    regions.two_way &= ground.price(to, tile).is_some_and(|back| back <= dearest);
                    join(to);
                }
                ground.steps_into(tile).filter(is_open).for_each(|(from, _)| join(from));
            }
            regions.sizes.push(size);
        }
        regions
    }

    /// Whether `to` lies in a region that a unit on `from` is in or can step into.
    #[inline]
    pub fn joins(&self, ground: &Ground, dearest: Points, from: Tile, to: Tile) -> bool {
        let label = |tile| self.labels[ground.map.grid().index(tile)];
        let leads_in = |(next, price)| price <= dearest && label(next) == label(to);
        match (label(from), label(to)) {
            _ if from == to => true,
            (_, NO_REGION) => false,
            (NO_REGION, _) => ground.steps(from).any(leads_in),
            (here, there) => here == there,
        }
    }
}
