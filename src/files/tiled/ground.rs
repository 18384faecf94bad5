//! Gives each cell of a Tiled map a tile type. The topmost layer that says anything decides.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{
    Mistake,
    layers::{Layer, Level, Painted},
    properties::Properties,
};
use crate::rules::{Points, Terrain, TileId, TileType, shown};

const PROPERTIES: [&str; 3] = ["movement_cost", "walkable", "blocks_sight"];
/// Leaves room among the 255 tile types.
const MOST_NAMES: usize = 100;
const HOW_TO_PRICE: &str = "every painted cell costs 1; to price them, give tiles the class of a tile type, \
    such as Forest, or give a tile or a layer the property `movement_cost` or `walkable`";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    Empty,
    /// Something is drawn there, and nothing is said of it.
    Painted,
    Priced {
        /// Its place among the names of priced tiles, if it has one.
        name: Option<u8>,
        cost: Option<Points>,
        blocks_sight: bool,
    },
    Named(TileId),
}

struct Pricing<'a> {
    terrain: &'a Terrain,
    names: &'a [String],
    warnings: BTreeSet<Mistake>,
}

impl Pricing<'_> {
    /// Properties come before a class.
    fn read(&mut self, properties: &Properties, class: &str) -> Result<Option<Ground>, Mistake> {
        self.warnings.extend(properties.near_misses(&PROPERTIES));
        let (cost, walkable) = (properties.points("movement_cost")?, properties.flag("walkable")?);
        let blocks_sight = properties.flag("blocks_sight")?.unwrap_or(false);
        let named = (!class.trim().is_empty()).then(|| self.terrain.tile_id(class.trim()));
        if cost.is_some() || walkable.is_some() || blocks_sight && !matches!(named, Some(Ok(_))) {
            let cost = walkable.unwrap_or(true).then(|| cost.unwrap_or(Points::whole(1)));
            let name = self.names.iter().position(|name| name == class.trim()).map(|n| n as u8);
            return Ok(Some(Ground::Priced { name, cost, blocks_sight }));
        }
        Ok(named.and_then(|named| {
            let warn = |unknown| {
                self.warnings
                    .insert(format!("{}: its class sets no cost, as {unknown}", properties.owner))
            };
            named.map_err(warn).ok().map(Ground::Named)
        }))
    }

    fn of_tile(
        &mut self,
        level: &Level,
        layer: &Layer,
        painted: Painted,
    ) -> Result<Option<Ground>, Mistake> {
        let set = level.tileset(painted);
        let Some((set, tile)) = set.and_then(|set| Some((set, set.get_tile(painted.id)?))) else {
            let owner = &layer.properties.owner;
            self.warnings.insert(format!(
                "{owner} has a tile that is in no tileset; paint over it in Tiled"
            ));
            return Ok(None);
        };
        let owner = format!("tile {} of the tileset \"{}\"", painted.id, shown(&set.name));
        self.read(&Properties::new(&tile.properties, owner), &tile.user_type)
    }
}

/// The classes that the terrain does not know, which name the tiles that properties price.
fn own_names(level: &Level, terrain: &Terrain) -> Vec<String> {
    let tiles = level.tiled.tilesets().iter().flat_map(|set| set.tiles());
    let classes: BTreeSet<_> = tiles.map(|(_, tile)| tile.user_type.trim().to_owned()).collect();
    let is_fit = |class: &String| (1..40).contains(&class.len()) && terrain.tile_id(class).is_err();
    classes.into_iter().filter(is_fit).take(MOST_NAMES).collect()
}

/// Adds to the terrain a tile type for each price that the map gives directly.
pub(super) fn price_cells(
    level: &Level,
    terrain: &mut Terrain,
    warnings: &mut Vec<Mistake>,
) -> Result<Vec<TileId>, Mistake> {
    let names = own_names(level, terrain);
    let mut pricing = Pricing { terrain, names: &names, warnings: BTreeSet::new() };
    let mut cells = vec![Ground::Empty; level.grid.area()];
    for layer in level.layers.iter().filter(|layer| layer.own.as_tile_layer().is_some()) {
        let (of_layer, mut known) =
            (pricing.read(&layer.properties, &layer.own.user_type)?, FxHashMap::default());
        let mut mistakes = BTreeSet::new();
        for (index, painted) in level.cells(layer) {
            let read = || {
                pricing
                    .of_tile(level, layer, painted)
                    .map_err(|it| mistakes.insert(it))
                    .ok()
                    .flatten()
            };
            match known.entry((painted.set, painted.id)).or_insert_with(read).or(of_layer) {
                Some(ground) => cells[index] = ground,
                None if layer.is_visible => cells[index] = cells[index].max(Ground::Painted),
                None => {}
            }
        }
        // Cells come in no order, and the same mistake should be named each time.
        mistakes.pop_first().map_or(Ok(()), Err)?;
    }
    warnings.extend(pricing.warnings);
    let mut ids: BTreeMap<_, _> = BTreeMap::new();
    cells.iter().for_each(|&ground| _ = ids.insert(ground, TileId::default()));
    if ids.keys().all(|&ground| ground <= Ground::Painted) {
        warnings.push(HOW_TO_PRICE.into());
    }
    for (&ground, id) in &mut ids {
        *id = add_type(terrain, ground, &names)?;
    }
    Ok(cells.iter().map(|ground| ids[ground]).collect())
}

fn add_type(terrain: &mut Terrain, ground: Ground, names: &[String]) -> Result<TileId, Mistake> {
    let (name, symbol, color, cost, blocks_sight) = match ground {
        Ground::Named(id) => return Ok(id),
        Ground::Empty => ("Empty".into(), '-', [27, 20, 16], None, false),
        Ground::Painted => ("Ground".into(), ',', [150, 184, 104], Some(Points::whole(1)), false),
        Ground::Priced { cost: None, blocks_sight, .. } => {
            ("Obstacle".into(), 'x', [88, 84, 92], None, blocks_sight)
        }
        Ground::Priced { cost: Some(cost), blocks_sight, .. } => {
            // From pale for the cheap to dark for the dear.
            let shade =
                |pale: f64| (pale / (0.75 + 0.25 * cost.to_f64()).sqrt()).clamp(30.0, 240.0) as u8;
            let symbol = char::from_digit(cost.to_f64() as u32, 10).unwrap_or('A');
            (
                format!("Ground at {cost}"),
                symbol,
                [165.0, 180.0, 108.0].map(shade),
                Some(cost),
                blocks_sight,
            )
        }
    };
    let name = match ground {
        Ground::Priced { name: Some(own), .. } => names[usize::from(own)].clone(),
        _ => name,
    };
    let (name, symbol) = terrain.unused_name_and_symbol(&name, symbol);
    let new = TileType { blocks_sight, ..TileType::new(name, symbol, color, cost) };
    terrain
        .add_tile_type(new)
        .map_err(|refusal| format!("{refusal}; use fewer different values of `movement_cost`"))?;
    if ground == Ground::Empty {
        terrain.shut_last_to_all();
    }
    Ok(TileId(terrain.tile_types().len() as u8 - 1))
}
