//! Which tiles the terrain joins, so that a cut-off target costs no search.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::ground::Ground;
use crate::rules::{Points, Tile, next_to};

/// The region of a tile that cannot be entered.
pub(super) const NO_REGION: u32 = 0;

/// Connected regions, for units that can afford steps up to one price.
#[derive(Clone)]
pub(super) struct Regions {
    labels: Vec<u32>,
    /// The region of each label. Regions that an edit joins keep their tiles' labels.
    regions: Vec<u32>,
    /// Some steps lead one way, or under `Wait` are affordable one way only. Without such steps,
    /// every tile of a region can be reached from every other.
    pub two_way: bool,
}

fn affords(dearest: Points, price: Points) -> bool {
    price <= dearest || price.is_turn()
}

fn is_enterable(ground: &Ground, dearest: Points, tile: Tile) -> bool {
    let cost = ground.map.terrain().tile_cost(ground.prices.movement, ground.map.id_at(tile));
    let is_exit = || ground.map.link_table().entrances(tile).next().is_some();
    cost.is_some_and(|cost| cost <= dearest || ground.prices.has_rule || is_exit())
}

/// Visits the tiles that a step in either direction joins to this one. Says whether each step out
/// can be taken back.
#[inline]
fn each_joined(ground: &Ground, dearest: Points, tile: Tile, mut visit: impl FnMut(Tile)) -> bool {
    if ground.prices.dearest_step <= dearest && !ground.map.is_directed() {
        let directions = ground.map.grid().layout().directions();
        directions.filter_map(|way| ground.step(tile, way)).for_each(|(to, _)| visit(to));
        return true;
    }
    let is_open = |&(other, price): &(Tile, Points)| {
        affords(dearest, price) && is_enterable(ground, dearest, other)
    };
    let mut two_way = true;
    for (to, _) in ground.steps(tile).filter(is_open) {
        two_way &= ground.price(to, tile).is_some_and(|back| affords(dearest, back));
        visit(to);
    }
    ground.steps_into(tile).filter(is_open).for_each(|(from, _)| visit(from));
    two_way
}

/// A flood from some of the tiles round an edit.
#[derive(Default)]
struct Patch {
    tiles: Vec<Tile>,
    /// Those that it has yet to go on from. Without any it is a whole region.
    rim: Vec<Tile>,
    old_regions: BTreeSet<u32>,
}

impl Regions {
    pub fn new(ground: &Ground, dearest: Points) -> Self {
        let grid = ground.map.grid();
        let mut new =
            Self { labels: vec![NO_REGION; grid.area()], regions: vec![NO_REGION], two_way: true };
        let mut pending = VecDeque::new();
        for seed in grid.tiles() {
            if new.labels[grid.index(seed)] != NO_REGION || !is_enterable(ground, dearest, seed) {
                continue;
            }
            let label = new.fresh_label();
            new.labels[grid.index(seed)] = label;
            pending.push_back(seed);
            while let Some(tile) = pending.pop_front() {
                new.two_way &= each_joined(ground, dearest, tile, |to| {
                    if new.labels[grid.index(to)] == NO_REGION {
                        new.labels[grid.index(to)] = label;
                        pending.push_back(to);
                    }
                });
            }
        }
        new
    }

    fn fresh_label(&mut self) -> u32 {
        self.regions.push(self.regions.len() as u32);
        self.regions.len() as u32 - 1
    }

    /// Every region's number is below this.
    pub fn count(&self) -> usize {
        self.regions.len()
    }

    #[inline]
    pub fn at(&self, index: usize) -> u32 {
        self.regions[self.labels[index] as usize]
    }

    /// Follows a change to these tiles, their edges or their links. False if that would take
    /// longer than to begin afresh.
    ///
    /// It floods from all the tiles round them at once, until it is plain which are still joined.
    pub fn follow(&mut self, ground: &Ground, dearest: Points, edited: &[Tile]) -> bool {
        let grid = ground.map.grid();
        let near =
            edited.iter().flat_map(|&tile| grid.block(tile, 1).chain(next_to(ground.map, tile)));
        let mut patches = BTreeMap::new();
        let mut patch_of = FxHashMap::default();
        for tile in near.collect::<BTreeSet<_>>() {
            let old_regions =
                [self.at(grid.index(tile))].into_iter().filter(|&it| it != NO_REGION).collect();
            if is_enterable(ground, dearest, tile) {
                patches.insert(tile, Patch { tiles: vec![tile], rim: vec![tile], old_regions });
                patch_of.insert(tile, tile);
            } else {
                self.labels[grid.index(tile)] = NO_REGION;
            }
        }
        loop {
            self.spread(ground, dearest, &mut patches, &mut patch_of);
            let growing = patches.values().filter(|patch| !patch.rim.is_empty());
            let mut claimed = BTreeSet::new();
            if growing.flat_map(|patch| &patch.old_regions).all(|old| claimed.insert(old)) {
                break;
            }
            if patch_of.len() > (grid.area() / 32).max(1024) {
                return false;
            }
        }
        for Patch { tiles, rim, old_regions } in patches.into_values() {
            let kept = if rim.is_empty() { None } else { old_regions.first().copied() };
            let label = kept.unwrap_or_else(|| self.fresh_label());
            if kept.is_some() && old_regions.len() > 1 {
                self.regions
                    .iter_mut()
                    .filter(|it| old_regions.contains(it))
                    .for_each(|it| *it = label);
            }
            tiles.into_iter().for_each(|tile| self.labels[grid.index(tile)] = label);
        }
        true
    }

    /// Grows each patch by a step, and makes one of those that meet. A patch goes by a tile of its own.
    fn spread(
        &mut self,
        ground: &Ground,
        dearest: Points,
        patches: &mut BTreeMap<Tile, Patch>,
        patch_of: &mut FxHashMap<Tile, Tile>,
    ) {
        let rims: Vec<_> =
            patches.values_mut().flat_map(|patch| std::mem::take(&mut patch.rim)).collect();
        for tile in rims {
            self.two_way &= each_joined(ground, dearest, tile, |next| {
                let own = patch_of[&tile];
                let Some(&other) = patch_of.get(&next) else {
                    let patch = patches.entry(own).or_default();
                    patch.tiles.push(next);
                    patch.rim.push(next);
                    patch_of.insert(next, own);
                    return;
                };
                if other != own {
                    let mut both = [own, other];
                    both.sort_by_key(|name| patches[name].tiles.len());
                    let smaller = patches.remove(&both[0]).unwrap_or_default();
                    let name = both[1];
                    patch_of.extend(smaller.tiles.iter().map(|&tile| (tile, name)));
                    let larger = patches.entry(name).or_default();
                    larger.tiles.extend(smaller.tiles);
                    larger.rim.extend(smaller.rim);
                    larger.old_regions.extend(smaller.old_regions);
                }
            });
        }
    }

    /// Whether `to` lies in a region that a unit on `from` is in or can step into.
    #[inline]
    pub fn joins(&self, ground: &Ground, dearest: Points, from: Tile, to: Tile) -> bool {
        let region = |tile| self.at(ground.map.grid().index(tile));
        let leads_in = |(next, price)| affords(dearest, price) && region(next) == region(to);
        match (region(from), region(to)) {
            _ if from == to => true,
            (_, NO_REGION) => false,
            (NO_REGION, _) => ground.steps(from).any(leads_in),
            (here, there) => here == there,
        }
    }
}
