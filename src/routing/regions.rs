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
    /// Under `Wait` a step may be affordable one way only. Without such steps, every tile of a
    /// region can be reached from every other.
    pub two_way: bool,
}

impl Regions {
    pub fn new(ground: &Ground, dearest: Points) -> Self {
        let (grid, terrain) = (ground.map.grid(), ground.map.terrain());
        let enterable = |tile| {
            let cost = terrain.tile_cost(ground.prices.movement, ground.map.id_at(tile));
            cost.is_some_and(|cost| cost <= dearest)
        };
        let all_affordable = ground.prices.dearest_step <= dearest;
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
                for direction in grid.layout().directions() {
                    let Some((to, price)) = ground.step(tile, direction) else { continue };
                    if !all_affordable {
                        let back = ground.step(to, direction.opposite());
                        let (there, back) =
                            (price <= dearest, back.is_some_and(|b| b.1 <= dearest));
                        if !(enterable(to) && (there || back)) {
                            continue;
                        }
                        regions.two_way &= there && back;
                    }
                    if regions.labels[grid.index(to)] == NO_REGION {
                        regions.labels[grid.index(to)] = label;
                        pending.push_back(to);
                    }
                }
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
