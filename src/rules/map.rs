//! The ground: a tile type for each tile, and the edges between them.

use std::{collections::HashMap, sync::Arc};

use super::{
    Artwork, Direction, EdgeId, EdgeType, Grid, Layout, Link, Links, MovementId, Points, Refusal,
    Terrain, Tile, TileId, TileType, Wrap, check_name_count,
};

/// A grid of tiles, with rivers and walls between them, and links between distant ones.
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    terrain: Arc<Terrain>,
    tiles: Vec<TileId>,
    /// For each tile, its sides in the even directions: 0, or an edge type's id plus one.
    /// Then a bit for each that runs toward the tile. Empty until the first edge is set.
    edges: Arc<Vec<[u8; 4]>>,
    /// How many edges cost more one way than the other.
    directed_edges: usize,
    links: Links,
    pub(crate) artwork: Option<Arc<Artwork>>,
    /// Whether its pictures stay when a tile is given another type.
    pub(crate) keeps_art: bool,
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, &self.terrain, &self.tiles) == (other.grid, &other.terrain, &other.tiles)
            && self.links == other.links
            && self.edges().eq(other.edges())
    }
}

impl Map {
    pub(crate) fn of(grid: Grid, terrain: Arc<Terrain>, tiles: Vec<TileId>) -> Self {
        let (edges, directed_edges, links, artwork, keeps_art) = Default::default();
        Self { grid, terrain, tiles, edges, directed_edges, links, artwork, keeps_art }
    }

    /// A map covered with the named tile type.
    pub fn filled(terrain: Terrain, grid: Grid, tile_type: &str) -> Result<Self, Refusal> {
        let tiles = vec![terrain.tile_id(tile_type)?; grid.area()];
        Ok(Self::of(grid, Arc::new(terrain), tiles))
    }

    /// A map from rows of tile symbols, top row first.
    pub fn from_rows(
        terrain: Terrain,
        layout: Layout,
        wrap: Wrap,
        rows: &[impl AsRef<str>],
    ) -> Result<Self, Refusal> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let grid = Grid::new(width, rows.len(), layout, wrap)?;
        let symbols = || terrain.tile_types().iter().map(TileType::symbol);
        let ids: HashMap<_, _> = symbols().zip((0..=u8::MAX).map(TileId)).collect();
        let mut tiles = Vec::with_capacity(grid.area());
        for (y, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            for (x, symbol) in row.chars().enumerate() {
                tiles.push(*ids.get(&symbol).ok_or_else(|| Refusal::UnknownSymbol {
                    symbol,
                    at: Tile::new(x as i32, y as i32),
                    known: symbols().map(|s| format!("{s:?}")).collect::<Vec<_>>().join(" "),
                })?);
            }
            let found = tiles.len() - y * width;
            if found != width {
                return Err(Refusal::UnevenRow { row: y, found, expected: width });
            }
        }
        Ok(Self::of(grid, Arc::new(terrain), tiles))
    }

    /// The size, layout and wrapping.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The tile, edge and movement types.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The type of a tile, or `None` off the map.
    pub fn tile_type(&self, tile: Tile) -> Option<&TileType> {
        self.grid.contains(tile).then(|| self.terrain.tile_type(self.id_at(tile)))
    }

    /// The edge between two tiles, if there is one.
    pub fn edge_type(&self, a: Tile, b: Tile) -> Option<&EdgeType> {
        let id = self.edge_at(a, self.edge_direction(a, b, None).ok()?)?;
        Some(self.terrain.edge_type(id))
    }

    /// What a movement type pays for the edge on its way from one tile to the next: zero if there
    /// is none, and `None` if it is impassable that way.
    pub fn edge_cost(
        &self,
        movement: &str,
        from: Tile,
        to: Tile,
    ) -> Result<Option<Points>, Refusal> {
        let movement = self.terrain.movement_id(movement)?;
        let side = self.side(from, to)?;
        let types = [from, to].map(|tile| self.id_at(tile));
        Ok(self.crossing(movement, from, side, types).map(|(_, cost)| cost))
    }

    /// The edge on a side, as a step between tiles of these `types` meets it, and its cost.
    /// `None` if it is impassable.
    #[inline]
    pub(super) fn crossing(
        &self,
        movement: MovementId,
        from: Tile,
        side: Direction,
        types: [TileId; 2],
    ) -> Option<(Option<EdgeId>, Points)> {
        match self.edge_at(from, side) {
            Some(edge) if !self.terrain.steps().is_bridge(edge, types) => {
                let way = usize::from(self.runs_against(from, side));
                Some((Some(edge), self.terrain.edge_costs(movement, edge)[way]?))
            }
            _ => Some((None, Points::ZERO)),
        }
    }

    /// The tile types that are on the map, but for the unknown, in the terrain's order.
    pub fn tile_types_in_use(&self) -> Vec<&TileType> {
        let mut is_used = [false; 256];
        self.tiles.iter().for_each(|id| is_used[usize::from(id.0)] = true);
        let ids = (0..=u8::MAX).map(TileId).filter(|&id| Some(id) != self.terrain.unknown());
        ids.filter(|id| is_used[usize::from(id.0)]).map(|id| self.terrain.tile_type(id)).collect()
    }

    /// The edge types that are on the map, in the terrain's order.
    pub fn edge_types_in_use(&self) -> Vec<&EdgeType> {
        let mut is_used = [false; 256];
        for sides in self.edges.iter().filter(|&sides| *sides != [0; 4]) {
            sides[..3].iter().for_each(|&slot| is_used[usize::from(slot)] = true);
        }
        let types = self.terrain.edge_types().iter().zip(&is_used[1..]);
        types.filter(|(_, is_used)| **is_used).map(|(edge, _)| edge).collect()
    }

    /// Its pictures, if it was made in Tiled.
    pub fn artwork(&self) -> Option<&Artwork> {
        self.artwork.as_deref()
    }

    /// Whether those pictures stay when a tile is given another type.
    pub fn keeps_art(&self) -> bool {
        self.keeps_art
    }

    /// Gives a tile the named type.
    pub fn set_tile(&mut self, tile: Tile, tile_type: &str) -> Result<(), Refusal> {
        self.put_tile(self.grid.check(tile)?, self.terrain.tile_id(tile_type)?);
        Ok(())
    }

    /// Lays the named edge type between two tiles that share a side, or clears it with `None`.
    /// It runs from `a` to `b`, which matters if it has another cost back. A wall between a square and the one
    /// below and to the right of it stands on their corner, and bars both diagonals there.
    pub fn set_edge(&mut self, a: Tile, b: Tile, edge_type: Option<&str>) -> Result<(), Refusal> {
        self.put_edge(a, b, edge_type.map(|name| self.terrain.edge_id(name)).transpose()?)
    }

    /// Links one tile to another that is not its neighbour, or takes the link away with `None`.
    ///
    /// The step costs `price` in all, for any unit that can enter `to`. It leads one way, so
    /// stairs take two. A map can have 2,000.
    pub fn set_link(&mut self, from: Tile, to: Tile, price: Option<Points>) -> Result<(), Refusal> {
        let old = self.links.get(from, to).cloned().unwrap_or_default();
        self.put_link(from, to, price.map(|price| Link { price, ..old }))
    }

    /// Opens the link from one tile to another only to one `team`, or with `None` to all, and only
    /// to these `movement` types, or with none to all.
    pub fn limit_link(
        &mut self,
        from: Tile,
        to: Tile,
        team: Option<&str>,
        movement: &[impl AsRef<str>],
    ) -> Result<(), Refusal> {
        let price = self.links.price(from, to).ok_or(Refusal::NoLink(from, to))?;
        check_name_count(movement)?;
        let spelt =
            |name: &str| Ok(self.terrain.movement_name(self.terrain.movement_id(name)?).into());
        let movement =
            movement.iter().map(|name| spelt(name.as_ref())).collect::<Result<_, _>>()?;
        self.put_link(from, to, Some(Link { price, team: team.map(Into::into), movement }))
    }

    /// The team and the movement types to which a link is limited, if there is such a link.
    pub fn link_limits(&self, from: Tile, to: Tile) -> Option<(Option<&str>, &[String])> {
        self.links.get(from, to).map(|link| (link.team.as_deref(), &link.movement[..]))
    }

    pub(crate) fn put_link(
        &mut self,
        from: Tile,
        to: Tile,
        link: Option<Link>,
    ) -> Result<(), Refusal> {
        self.links.set(&self.grid, from, to, link)
    }

    /// Each link's entrance, exit and price.
    pub fn links(&self) -> impl Iterator<Item = (Tile, Tile, Points)> {
        self.links.iter()
    }

    /// The most tiles that are joined by sides that a walker can cross.
    pub(crate) fn largest_open_area(&self) -> Vec<Tile> {
        let mut is_unseen: Vec<_> =
            self.tiles.iter().map(|&id| self.terrain.tile_type(id).cost.is_some()).collect();
        let mut admit = |tile| std::mem::take(&mut is_unseen[self.grid.index(tile)]);
        let area_round = |seed| {
            let mut area = Vec::from_iter(admit(seed).then_some(seed));
            let mut done = 0;
            while let Some(&tile) = area.get(done) {
                let is_unwalled = |&near: &Tile| {
                    self.edge_type(tile, near).is_none_or(|edge| edge.cost.is_some())
                };
                area.extend(
                    self.grid.across_sides(tile).filter(is_unwalled).filter(|&near| admit(near)),
                );
                done += 1;
            }
            area
        };
        self.grid.tiles().map(area_round).max_by_key(Vec::len).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn link_table(&self) -> &Links {
        &self.links
    }

    /// Whether a step that is open may be impassable, or cost more, the other way.
    #[inline]
    pub(crate) fn is_directed(&self) -> bool {
        self.directed_edges > 0 || !self.links.is_empty() || self.terrain.shuts_steps()
    }

    /// Takes over the pictures and the shape of cell of another map.
    pub(crate) fn dress_like(&mut self, other: &Self) {
        (self.grid.cell, self.artwork) = (other.grid.cell, other.artwork.clone());
        self.keeps_art = other.keeps_art;
    }

    pub(crate) fn shared_terrain(&self) -> Arc<Terrain> {
        self.terrain.clone()
    }

    /// Whether a tile, or an edge filed under it, is not the same on another map of this grid.
    #[cfg(feature = "plugins")]
    pub(crate) fn differs_at(&self, other: &Self, tile: Tile) -> bool {
        let index = self.grid.index(tile);
        let at = |map: &Self| (map.tiles[index], map.edges.get(index).copied().unwrap_or_default());
        at(self) != at(other)
    }

    /// The tiles at which it [differs](Self::differs_at). Rows that are alike cost next to nothing.
    #[cfg(feature = "plugins")]
    pub(crate) fn changes_from(&self, other: &Self) -> impl Iterator<Item = Tile> {
        let width = self.grid.width();
        let is_alike = move |y: i32| {
            let row = (y * width) as usize..((y + 1) * width) as usize;
            let same_tiles = self.tiles[row.clone()].iter().zip(&other.tiles[row.clone()]);
            same_tiles.fold(true, |all, (a, b)| all & (a == b))
                && self.edges.get(row.clone()) == other.edges.get(row)
        };
        let rows = (0..self.grid.height()).filter(move |&y| !is_alike(y));
        rows.flat_map(move |y| (0..width).map(move |x| Tile::new(x, y)))
            .filter(|&tile| self.differs_at(other, tile))
    }

    #[inline]
    pub(crate) fn id_at(&self, tile: Tile) -> TileId {
        self.tiles[self.grid.index(tile)]
    }

    pub(crate) fn ids(&self) -> &[TileId] {
        &self.tiles
    }

    pub(crate) fn put_tile(&mut self, tile: Tile, id: TileId) {
        self.tiles[self.grid.index(tile)] = id;
    }

    pub(crate) fn put_edge(&mut self, a: Tile, b: Tile, id: Option<EdgeId>) -> Result<(), Refusal> {
        let side = self.edge_direction(a, b, id)?;
        let owner = if side.0 % 2 == 0 { a } else { b };
        let [old, new] = [self.edge_at(a, side), id]
            .map(|id| id.is_some_and(|id| self.terrain.edge_type(id).is_directed()));
        self.directed_edges = self.directed_edges + usize::from(new) - usize::from(old);
        let edges = Arc::make_mut(&mut self.edges);
        edges.resize(self.tiles.len(), [0; 4]);
        let sides = &mut edges[self.grid.index(owner)];
        let slot = side.0 / 2;
        sides[slot] = id.map_or(0, |id| id.0 + 1);
        sides[3] = sides[3] & !(1 << slot) | u8::from(id.is_some() && owner == b) << slot;
        Ok(())
    }

    /// Whether the edge on this side of a tile runs into the tile.
    #[inline]
    pub(crate) fn runs_against(&self, tile: Tile, side: Direction) -> bool {
        let is_own = side.0.is_multiple_of(2);
        let owner = if is_own { Some(tile) } else { self.grid.neighbour(tile, side) };
        let sides = owner.and_then(|owner| self.edges.get(self.grid.index(owner)));
        sides.is_some_and(|sides| (sides[3] >> (side.0 / 2) & 1 == 1) == is_own)
    }

    /// Where an edge between two tiles lies. Only one that walkers cannot cross may stand on a corner.
    pub(crate) fn edge_direction(
        &self,
        a: Tile,
        b: Tile,
        id: Option<EdgeId>,
    ) -> Result<Direction, Refusal> {
        let direction = self.grid.direction(self.grid.check(a)?, self.grid.check(b)?);
        let edge = id.map(|id| self.terrain.edge_type(id));
        let is_wall = edge.is_none_or(|edge| edge.cost.or(edge.cost_back).is_none());
        match direction {
            Some(way) if is_wall && self.grid.layout().edge_directions().any(|it| it == way) => {
                Ok(way)
            }
            _ => self.side(a, b),
        }
    }

    pub(crate) fn side(&self, a: Tile, b: Tile) -> Result<Direction, Refusal> {
        let direction = self.grid.direction(self.grid.check(a)?, self.grid.check(b)?);
        let side = direction.filter(|&direction| !self.grid.layout().is_diagonal(direction));
        side.ok_or(Refusal::NoSharedSide(a, b))
    }

    #[inline]
    pub(crate) fn edge_at(&self, tile: Tile, side: Direction) -> Option<EdgeId> {
        if self.edges.is_empty() {
            return None;
        }
        let owner =
            if side.0.is_multiple_of(2) { tile } else { self.grid.neighbour(tile, side)? };
        self.edges[self.grid.index(owner)][side.0 / 2].checked_sub(1).map(EdgeId)
    }

    /// Whether an edge is filed under the tile with this index.
    #[inline]
    pub(crate) fn owns_edge(&self, index: usize) -> bool {
        self.edges.get(index).is_some_and(|sides| *sides != [0; 4])
    }

    /// Each edge's tiles, in the order in which it runs if that matters.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Tile, Tile, EdgeId)> {
        self.edges_turned(|id| self.terrain.edge_type(id).is_directed())
    }

    pub(super) fn edges_as_laid(&self) -> impl Iterator<Item = (Tile, Tile, EdgeId)> {
        self.edges_turned(|_| true)
    }

    fn edges_turned(
        &self,
        matters: impl Fn(EdgeId) -> bool + Copy,
    ) -> impl Iterator<Item = (Tile, Tile, EdgeId)> {
        self.grid.tiles().zip(self.edges.iter()).flat_map(move |(tile, sides)| {
            (0..3).filter_map(move |slot| {
                let id = EdgeId(sides[slot].checked_sub(1)?);
                let other = self.grid.neighbour(tile, Direction(slot * 2))?;
                let is_turned = sides[3] >> slot & 1 == 1 && matters(id);
                Some(if is_turned { (other, tile, id) } else { (tile, other, id) })
            })
        })
    }

    /// The rows of tile symbols, as [`Self::from_rows`] takes them.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let symbol = |&id| self.terrain.tile_type(id).symbol;
        self.tiles
            .chunks(self.grid.width() as usize)
            .map(move |row| row.iter().map(symbol).collect())
    }
}
