//! Steps between tiles that are not neighbours: stairs, ferries and portals.

use std::collections::{BTreeMap, BTreeSet};

use super::{Grid, Points, Refusal, Tile, folded};

pub(crate) const MOST_LINKS: usize = 2000;
/// With more than this, to find the nearest would cost a search more than it saves.
const FEW_LINKS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Link {
    pub price: Points,
    /// The only team that may take it.
    pub team: Option<String>,
    /// The only movement types that may, as the terrain spells them. With none, all may.
    pub movement: Vec<String>,
}

impl Link {
    pub fn is_for_team(&self, team: &str) -> bool {
        self.team.as_deref().is_none_or(|own| folded(own) == folded(team))
    }

    pub fn is_for_movement(&self, movement: &str) -> bool {
        self.movement.is_empty() || self.movement.iter().any(|own| own == movement)
    }
}

/// Each link leads one way.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Links {
    /// By entrance and exit.
    links: BTreeMap<(Tile, Tile), Link>,
    /// How many are for one team only.
    for_teams: usize,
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
        link: Option<Link>,
    ) -> Result<(), Refusal> {
        if grid.distance(grid.check(from)?, grid.check(to)?) < 2 {
            return Err(Refusal::LinkTooShort(from, to));
        }
        if let Some(link) = &link {
            link.price.positive()?;
            if self.links.len() == MOST_LINKS && self.get(from, to).is_none() {
                return Err(Refusal::TooMany("links", "2,000, counting each way"));
            }
        }
        let is_for_a_team = |link: &Link| usize::from(link.team.is_some());
        self.for_teams -= self.links.remove(&(from, to)).as_ref().map_or(0, is_for_a_team);
        self.backward.remove(&(to, from));
        if let Some(link) = link {
            self.for_teams += is_for_a_team(&link);
            self.links.insert((from, to), link);
            self.backward.insert((to, from));
        }
        Ok(())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tile, Tile, Points)> {
        self.links.iter().map(|(&(from, to), link)| (from, to, link.price))
    }

    pub fn price(&self, from: Tile, to: Tile) -> Option<Points> {
        Some(self.get(from, to)?.price)
    }

    pub fn get(&self, from: Tile, to: Tile) -> Option<&Link> {
        self.links.get(&(from, to))
    }

    pub fn has_any_for_a_team(&self) -> bool {
        self.for_teams > 0
    }

    #[inline]
    pub fn exits(&self, from: Tile) -> impl Iterator<Item = Tile> {
        self.links.range(pairs_from(from)).map(|(&(_, to), _)| to)
    }

    pub fn entrances(&self, to: Tile) -> impl Iterator<Item = Tile> {
        self.backward.range(pairs_from(to)).map(|&(_, from)| from)
    }

    /// No way from the tile to a link takes fewer steps.
    pub fn steps_to_entrance(&self, grid: &Grid, from: Tile) -> u32 {
        let nearest = || self.links.keys().map(|link| grid.distance(from, link.0)).min();
        (self.links.len() <= FEW_LINKS).then(nearest).flatten().unwrap_or(0)
    }

    /// The fewest steps from a link to the tile, if there is any link.
    pub fn steps_from_exit(&self, grid: &Grid, to: Tile) -> Option<u32> {
        self.links.keys().map(|link| grid.distance(link.1, to)).min()
    }
}
