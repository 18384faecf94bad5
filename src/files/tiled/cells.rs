//! Makes a tile type of all that is said of a cell. Each property is decided on its own, by the
//! topmost layer that gives it.

use std::collections::BTreeMap;

use super::Mistake;
use crate::rules::{Points, Terrain, TileId, TileType};

/// What one tile, object or layer says. A cost also says `walkable`, and a sign of a wall denies it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Said {
    pub class: Option<TileId>,
    pub cost: Option<Points>,
    pub walkable: Option<bool>,
    pub blocks_sight: Option<bool>,
    /// Its place among the names of priced tiles, if it has one.
    pub name: Option<u8>,
    /// By which of the usual signs it is a wall.
    pub wall: Option<u8>,
}

impl Said {
    pub fn has_price(&self) -> bool {
        self.class.is_some() || self.walkable.is_some()
    }

    pub fn is_silent(&self) -> bool {
        !self.has_price() && self.blocks_sight.is_none()
    }

    /// With what `other` says of the rest. A class says all that its own properties do not.
    pub fn or(self, other: Self) -> Self {
        if self.class.is_some() {
            return self;
        }
        Self {
            class: other.class,
            cost: self.cost.or(other.cost),
            walkable: self.walkable.or(other.walkable),
            blocks_sight: self.blocks_sight.or(other.blocks_sight),
            name: if self.has_price() { self.name } else { other.name },
            wall: if self.walkable.is_some() { self.wall } else { other.wall },
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    is_painted: bool,
    said: Said,
}

impl Cell {
    pub fn paint(&mut self, said: Said) {
        self.is_painted = true;
        self.hear(said);
    }

    /// From a layer above all that it has heard from.
    pub fn hear(&mut self, new: Said) {
        self.said = new.or(self.said);
    }

    pub fn wall(&self) -> Option<u8> {
        self.said.wall
    }

    pub fn is_silent(&self) -> bool {
        self.said.is_silent()
    }

    pub fn is_empty(&self) -> bool {
        !self.is_painted && !self.said.has_price()
    }

    fn kind(&self, terrain: &Terrain) -> Kind {
        let Said { class, cost, walkable, blocks_sight, name, .. } = self.said;
        let of_class = class.map(|id| terrain.tile_type(id));
        let blocks_sight = blocks_sight.unwrap_or(of_class.is_some_and(|it| it.blocks_sight));
        let usual = of_class.and_then(|it| it.cost);
        let is_as_class = cost.is_none() && walkable.is_none_or(|it| it == usual.is_some());
        match class {
            _ if self.wall().is_some() => Kind::Priced { name: None, cost: None, blocks_sight },
            Some(id) if is_as_class => Kind::Named { id, blocks_sight },
            None if self.is_empty() => Kind::Empty,
            None if !self.said.has_price() && !blocks_sight => Kind::Painted,
            _ => {
                let cost = cost.or(usual).unwrap_or(Points::whole(1));
                Kind::Priced { name, cost: walkable.unwrap_or(true).then_some(cost), blocks_sight }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Empty,
    /// Something is drawn there, and nothing is said of it.
    Painted,
    Priced {
        name: Option<u8>,
        cost: Option<Points>,
        blocks_sight: bool,
    },
    Named {
        id: TileId,
        blocks_sight: bool,
    },
}

/// The type of each cell. Those that the terrain lacks are added to it.
pub(super) fn tile_types(
    cells: &[Cell],
    names: &[String],
    terrain: &mut Terrain,
) -> Result<Vec<TileId>, Mistake> {
    let kinds: Vec<_> = cells.iter().map(|cell| cell.kind(terrain)).collect();
    let mut ids = BTreeMap::new();
    kinds.iter().for_each(|&kind| _ = ids.insert(kind, TileId::default()));
    for (&kind, id) in &mut ids {
        *id = add_type(terrain, kind, names)?;
    }
    Ok(kinds.iter().map(|kind| ids[kind]).collect())
}

fn add_type(terrain: &mut Terrain, kind: Kind, names: &[String]) -> Result<TileId, Mistake> {
    let plain = |name: &str, symbol, color, cost| TileType::new(name, symbol, color, cost);
    let mut new = match kind {
        Kind::Named { id, blocks_sight } if terrain.tile_type(id).blocks_sight == blocks_sight => {
            return Ok(id);
        }
        Kind::Named { id, blocks_sight } => {
            let like = terrain.tile_type(id).clone();
            TileType { blocks_sight, ..like.clone().with_tag(like.name) }
        }
        Kind::Empty => plain("Empty", '-', [27, 20, 16], None),
        Kind::Painted => plain("Ground", ',', [150, 184, 104], Some(Points::whole(1))),
        Kind::Priced { cost: None, blocks_sight, .. } => {
            TileType { blocks_sight, ..plain("Obstacle", 'x', [88, 84, 92], None) }
        }
        Kind::Priced { cost: Some(cost), blocks_sight, .. } => {
            // From pale for the cheap to dark for the dear.
            let shade =
                |pale: f64| (pale / (0.75 + 0.25 * cost.to_f64()).sqrt()).clamp(30.0, 240.0) as u8;
            let symbol = char::from_digit(cost.to_f64() as u32, 10).unwrap_or('A');
            let color = [165.0, 180.0, 108.0].map(shade);
            TileType {
                blocks_sight,
                ..plain(&format!("Ground at {cost}"), symbol, color, Some(cost))
            }
        }
    };
    if let Kind::Priced { name: Some(own), .. } = kind {
        new.name.clone_from(&names[usize::from(own)]);
    }
    (new.name, new.symbol) = terrain.unused_name_and_symbol(&new.name, new.symbol);
    terrain
        .add_tile_type(new)
        .map_err(|refusal| format!("{refusal}; use fewer different values of `movement_cost`"))?;
    match kind {
        Kind::Empty => terrain.price_last_like(None),
        Kind::Named { id, .. } => terrain.price_last_like(Some(id)),
        Kind::Painted | Kind::Priced { .. } => {}
    }
    Ok(TileId(terrain.tile_types().len() as u8 - 1))
}
