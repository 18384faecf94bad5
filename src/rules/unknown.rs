//! A map as it is remembered, with a tile type of its own for what has never been seen.

use std::sync::Arc;

use super::{Direction, EdgeId, Link, Map, Tile, TileId};

/// A tile with its edges and its links.
#[derive(Clone, PartialEq)]
pub(crate) struct TileMemory {
    tile: Tile,
    id: TileId,
    edges: Vec<(Tile, Tile, EdgeId)>,
    links: Vec<(Tile, Tile, Option<Link>)>,
}

impl Map {
    /// A map of the same grid, of which nothing is known.
    pub(crate) fn unexplored(&self) -> Self {
        let (terrain, unknown) = self.terrain().with_unknown();
        let mut map = Self::of(*self.grid(), Arc::new(terrain), vec![unknown; self.grid().area()]);
        map.dress_like(self);
        map
    }

    /// False for a tile off the map and, in a [`Game::view`](crate::Game::view), for one that has
    /// never been seen.
    #[inline]
    pub fn is_known(&self, tile: Tile) -> bool {
        self.grid().contains(tile) && Some(self.id_at(tile)) != self.terrain().unknown()
    }

    /// Whether nothing that is unknown can change the price of a step.
    pub(crate) fn knows_step(&self, from: Tile, to: Tile, cuts_corners: bool) -> bool {
        let is_diagonal = |way| self.grid().layout().is_diagonal(way);
        let corners = [Tile::new(from.x, to.y), Tile::new(to.x, from.y)];
        self.is_known(to)
            && (cuts_corners
                || !self.grid().direction(from, to).is_some_and(is_diagonal)
                || corners.into_iter().all(|corner| self.is_known(corner)))
    }

    /// Whether a tile, its edges and its links are the same on another map.
    pub(crate) fn agrees_at(&self, other: &Self, tile: Tile) -> bool {
        let edge = |map: &Self, side| Some((map.edge_at(tile, side)?, map.leads_into(tile, side)));
        self.id_at(tile) == other.id_at(tile)
            && self
                .grid()
                .layout()
                .edge_directions()
                .all(|side| edge(self, side) == edge(other, side))
            && self.links_at(tile) == other.links_at(tile)
    }

    /// Whether the edge on this side of a tile has a direction, and that is into the tile.
    pub(crate) fn leads_into(&self, tile: Tile, side: Direction) -> bool {
        let is_directed = |edge| self.terrain().edge_type(edge).is_directed();
        self.edge_at(tile, side).is_some_and(is_directed) && self.runs_against(tile, side)
    }

    fn links_at(&self, tile: Tile) -> Vec<(Tile, Tile, Option<Link>)> {
        let links = self.link_table();
        let ends = links.exits(tile).map(|to| (tile, to));
        let ends = ends.chain(links.entrances(tile).map(|from| (from, tile)));
        ends.map(|(from, to)| (from, to, links.get(from, to).cloned())).collect()
    }

    pub(crate) fn memory_of(&self, tile: Tile) -> TileMemory {
        let edge = |side| {
            let beyond = self.grid().neighbour(tile, side)?;
            let id = self.edge_at(tile, side)?;
            Some(if self.runs_against(tile, side) {
                (beyond, tile, id)
            } else {
                (tile, beyond, id)
            })
        };
        let edges = self.grid().layout().edge_directions().filter_map(edge).collect();
        TileMemory { tile, id: self.id_at(tile), edges, links: self.links_at(tile) }
    }

    /// Makes a tile, its edges and its links as they are remembered. Returns the tiles on whose
    /// steps that bears.
    pub(crate) fn recall(&mut self, memory: &TileMemory) -> Vec<Tile> {
        let old = self.memory_of(memory.tile);
        let mut touched = vec![memory.tile];
        self.put_tile(memory.tile, memory.id);
        for (a, b, _) in old.edges {
            self.put_edge(a, b, None).ok();
        }
        for &(a, b, id) in &memory.edges {
            self.put_edge(a, b, Some(id)).ok();
        }
        let gone = old.links.into_iter().map(|(from, to, _)| (from, to, None));
        for (from, to, link) in gone.chain(memory.links.iter().cloned()) {
            self.put_link(from, to, link).ok();
            touched.extend([from, to]);
        }
        touched
    }

    /// For a tile that has never been seen, and has no edge or link that has.
    pub(crate) fn blank_memory(&self, tile: Tile) -> TileMemory {
        let id = self.terrain().unknown().unwrap_or_default();
        TileMemory { tile, id, edges: Vec::new(), links: Vec::new() }
    }
}
