//! A map as it is remembered, with a tile type of its own for what has never been seen.

use std::sync::Arc;

use super::{Direction, Map, Points, Tile};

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
            && self.grid().layout().sides().all(|side| edge(self, side) == edge(other, side))
            && self.links_at(tile) == other.links_at(tile)
    }

    /// Whether the edge on this side of a tile has a direction, and that is into the tile.
    pub(crate) fn leads_into(&self, tile: Tile, side: Direction) -> bool {
        let is_directed = |edge| self.terrain().edge_type(edge).is_directed();
        self.edge_at(tile, side).is_some_and(is_directed) && self.runs_against(tile, side)
    }

    fn links_at(&self, tile: Tile) -> Vec<(Tile, Tile, Option<Points>)> {
        let links = self.link_table();
        let ends = links.exits(tile).map(|to| (tile, to));
        let ends = ends.chain(links.entrances(tile).map(|from| (from, tile)));
        ends.map(|(from, to)| (from, to, links.price(from, to))).collect()
    }

    /// Takes a tile, its edges and its links over from another map. Returns the tiles on whose
    /// steps that bears.
    pub(crate) fn learn(&mut self, other: &Self, tile: Tile) -> Vec<Tile> {
        self.put_tile(tile, other.id_at(tile));
        let grid = *self.grid();
        for side in grid.layout().sides() {
            let (Some(beyond), new) = (grid.neighbour(tile, side), other.edge_at(tile, side))
            else {
                continue;
            };
            let (a, b) =
                if other.runs_against(tile, side) { (beyond, tile) } else { (tile, beyond) };
            if new.or(self.edge_at(tile, side)).is_some() {
                self.put_edge(a, b, new).ok();
            }
        }
        let gone = self.links_at(tile).into_iter().map(|(from, to, _)| (from, to, None));
        let mut touched = vec![tile];
        for (from, to, price) in gone.chain(other.links_at(tile)) {
            self.set_link(from, to, price).ok();
            touched.extend([from, to]);
        }
        touched
    }

    /// The reverse of [`Self::learn`] for a tile that was unknown.
    pub(crate) fn unlearn(&mut self, tile: Tile) -> Vec<Tile> {
        self.terrain().unknown().into_iter().for_each(|unknown| self.put_tile(tile, unknown));
        for beyond in self.grid().across_sides(tile) {
            if !self.is_known(beyond) && self.edge_type(tile, beyond).is_some() {
                self.put_edge(tile, beyond, None).ok();
            }
        }
        let mut touched = vec![tile];
        for (from, to, _) in self.links_at(tile) {
            if !(self.is_known(from) || self.is_known(to)) {
                self.set_link(from, to, None).ok();
                touched.extend([from, to]);
            }
        }
        touched
    }
}
