//! Steps between tiles that are not neighbours: stairs, ferries and portals.

use std::collections::{BTreeMap, BTreeSet};

use super::{Grid, Points, Refusal, Tile};

pub(crate) const MOST_LINKS: usize = 2000;
/// With more than this, to find the nearest would cost a search more than it saves.
const FEW_LINKS: usize = 16;

/// Each link leads one way.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Links {
    /// By entrance and exit.
    prices: BTreeMap<(Tile, Tile), Points>,
    /// Exit and entrance.
    backward: BTreeSet<(Tile, Tile)>,
}

fn pairs_from(tile: Tile) -> std::ops::RangeInclusive<(Tile, Tile)> {
    (tile, Tile::default())..=(tile, Tile::new(i32::MAX, i32::MAX))
}

impl Links {
    pub fn set(
        &mut self,
        grid: &Grid,
        from: Tile,
        to: Tile,
        price: Option<Points>,
    ) -> Result<(), Refusal> {
        if grid.distance(grid.check(from)?, grid.check(to)?) < 2 {
            return Err(Refusal::LinkTooShort(from, to));
        }
        match price.map(Points::positive).transpose()? {
            None => {
                self.prices.remove(&(from, to));
                self.backward.remove(&(to, from));
            }
            Some(_) if self.prices.len() == MOST_LINKS && self.price(from, to).is_none() => {
                return Err(Refusal::TooMany("links", "2,000, counting each way"));
            }
            Some(price) => {
                self.prices.insert((from, to), price);
                self.backward.insert((to, from));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.prices.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tile, Tile, Points)> {
        self.prices.iter().map(|(&(from, to), &price)| (from, to, price))
    }

    pub fn price(&self, from: Tile, to: Tile) -> Option<Points> {
        self.prices.get(&(from, to)).copied()
    }

    #[inline]
    pub fn exits(&self, from: Tile) -> impl Iterator<Item = Tile> {
        self.prices.range(pairs_from(from)).map(|(&(_, to), _)| to)
    }

    pub fn entrances(&self, to: Tile) -> impl Iterator<Item = Tile> {
        self.backward.range(pairs_from(to)).map(|&(_, from)| from)
    }

    /// No way from the tile to a link takes fewer steps.
    pub fn steps_to_entrance(&self, grid: &Grid, from: Tile) -> u32 {
        let nearest = || self.prices.keys().map(|link| grid.distance(from, link.0)).min();
        (self.prices.len() <= FEW_LINKS).then(nearest).flatten().unwrap_or(0)
    }

    /// The fewest steps from a link to the tile, if there is any link.
    pub fn steps_from_exit(&self, grid: &Grid, to: Tile) -> Option<u32> {
        self.prices.keys().map(|link| grid.distance(link.1, to)).min()
    }
}
