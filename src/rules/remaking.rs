//! A map made over for another terrain or size.

use std::sync::Arc;

use super::{Grid, Map, Refusal, Terrain, Tile, TileId};

impl Map {
    /// The same symbols and edges, as another terrain reads them.
    pub(crate) fn with_terrain(&self, terrain: Terrain) -> Result<Self, Refusal> {
        let (grid, rows): (_, Vec<_>) = (self.grid(), self.rows().collect());
        let read = Self::from_rows(terrain, grid.layout(), grid.wrap(), &rows)?;
        self.remade(*grid, read.shared_terrain(), |tile| read.id_at(tile))
    }

    /// The same on a terrain that may have other symbols. A tile type goes by its name, or else by
    /// its symbol. A map of one type has nothing to lose, and takes the first.
    pub fn translated(&self, terrain: Terrain) -> Result<Self, Refusal> {
        let mut ids = [None; 256];
        let is_blank = self.ids().windows(2).all(|pair| pair[0] == pair[1]);
        for &id in self.ids() {
            if ids[usize::from(id.0)].is_none() {
                let old = self.terrain().tile_type(id);
                let by_symbol =
                    terrain.tile_types().iter().position(|new| new.symbol == old.symbol);
                let otherwise =
                    by_symbol.or(is_blank.then_some(0)).map(|index| TileId(index as u8));
                ids[usize::from(id.0)] =
                    Some(terrain.tile_id(&old.name).or_else(|unknown| otherwise.ok_or(unknown))?);
            }
        }
        self.remade(*self.grid(), Arc::new(terrain), |tile| {
            ids[usize::from(self.id_at(tile).0)].unwrap_or_default()
        })
    }

    /// Cut or extended at the right and the bottom.
    pub(crate) fn resized(
        &self,
        width: usize,
        height: usize,
        filling: TileId,
    ) -> Result<Self, Refusal> {
        let old = self.grid();
        let mut grid = Grid::new(width, height, self.grid().layout(), self.grid().wrap())?;
        grid.cell = old.cell;
        self.remade(grid, self.shared_terrain(), |tile| {
            if old.contains(tile) { self.id_at(tile) } else { filling }
        })
    }

    /// With the edges and links that fit.
    fn remade(
        &self,
        grid: Grid,
        terrain: Arc<Terrain>,
        id_at: impl Fn(Tile) -> TileId,
    ) -> Result<Self, Refusal> {
        let mut map = Self::of(grid, terrain, grid.tiles().map(id_at).collect());
        (map.artwork, map.keeps_art) = (self.artwork.clone(), self.keeps_art);
        for (a, b, id) in self.edges_as_laid() {
            if map.edge_direction(a, b, None).is_ok() {
                map.set_edge(a, b, Some(self.terrain().edge_type(id).name()))?;
            }
        }
        for (from, to, price) in self.links() {
            if let (Ok(()), Some((team, movement))) =
                (map.set_link(from, to, Some(price)), self.link_limits(from, to))
            {
                map.limit_link(from, to, team, movement)?;
            }
        }
        Ok(map)
    }
}
