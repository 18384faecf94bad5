//! Finds what the layers of a Tiled map say of each cell, and where its walls are.

use std::{collections::BTreeSet, rc::Rc};

use rustc_hash::FxHashMap;
use tiled::{Object, Tileset};

use super::{
    Mistake,
    cells::{Cell, Said},
    layers::{Layer, Level, Painted},
    objects::{is_piece, objects},
    placement::{Outline, cell_corners, object_corners, plus, tile_picture, tile_under},
    properties::Properties,
};
use crate::{
    files::Drawings,
    rules::{Terrain, Tile, folded, shown},
};

const PROPERTIES: [&str; 3] = ["movement_cost", "walkable", "blocks_sight"];
/// What people call their walls.
const WALL_WORDS: [&str; 6] = ["collision", "collider", "obstacle", "wall", "solid", "blocked"];
/// The most tile classes that name new tile types, which leaves room among the 255.
const MOST_NAMES: usize = 100;
/// The most tests of a cell against a side of a shape. So many take some seconds.
const MOST_TESTS: usize = 1 << 29;

fn is_wall_word(name: &str) -> bool {
    let name = folded(name.trim());
    WALL_WORDS.contains(&name.strip_suffix('s').unwrap_or(&name))
}

/// What a tile of a tileset does to the cells where it is painted.
#[derive(Default)]
struct Effect {
    said: Said,
    /// Its collision shapes, from the centre of its cell.
    shapes: Vec<Outline>,
}

pub(super) struct CellLayers<'a> {
    level: &'a Level<'a>,
    terrain: &'a Terrain,
    drawings: &'a mut Drawings,
    pub cells: Vec<Cell>,
    /// The pairs of tiles that a wall parts.
    pub walled_sides: BTreeSet<(Tile, Tile)>,
    /// The classes that the terrain does not know, which name the tiles that properties price.
    pub names: Vec<String>,
    /// What has been taken for walls, in words. A cell has its index.
    wall_sources: Vec<String>,
    sources_of_sides: BTreeSet<u8>,
    pub warnings: BTreeSet<Mistake>,
    /// The layers that may be walls, or may be just the opposite.
    pub unsure: Vec<String>,
    tests: usize,
}

impl<'a> CellLayers<'a> {
    pub fn read(
        level: &'a Level<'a>,
        terrain: &'a Terrain,
        drawings: &'a mut Drawings,
    ) -> Result<Self, Mistake> {
        let tiles = level.tiled.tilesets().iter().flat_map(|set| set.tiles());
        let classes: BTreeSet<_> =
            tiles.map(|(_, tile)| tile.user_type.trim().to_owned()).collect();
        let is_fit =
            |class: &String| (1..40).contains(&class.len()) && terrain.tile_id(class).is_err();
        let mut ground = Self {
            level,
            terrain,
            drawings,
            cells: vec![Cell::default(); level.grid.area()],
            walled_sides: BTreeSet::new(),
            names: classes.into_iter().filter(is_fit).take(MOST_NAMES).collect(),
            wall_sources: Vec::new(),
            sources_of_sides: BTreeSet::new(),
            warnings: BTreeSet::new(),
            unsure: Vec::new(),
            tests: 0,
        };
        for layer in level.layers.iter().filter(|layer| layer.own.as_image_layer().is_none()) {
            let of_layer = ground.of_layer(layer)?;
            ground.lay_tiles(layer, of_layer)?;
            for object in objects(layer).filter(|object| !is_piece(object)) {
                ground.lay_object(layer, of_layer, &object)?;
            }
        }
        Ok(ground)
    }

    /// What was taken for the walls that the map has.
    pub fn walls(&self) -> Vec<&str> {
        let mut used = self.sources_of_sides.clone();
        used.extend(self.cells.iter().filter_map(Cell::wall));
        used.into_iter().map(|source| self.wall_sources[usize::from(source)].as_str()).collect()
    }

    fn source(&mut self, words: String) -> Option<u8> {
        if !self.wall_sources.contains(&words) && self.wall_sources.len() <= usize::from(u8::MAX) {
            self.wall_sources.push(words.clone());
        }
        Some(
            self.wall_sources
                .iter()
                .position(|known| *known == words)
                .map_or(u8::MAX, |it| it as u8),
        )
    }

    /// What the properties and the class of a layer, a tile or an object say.
    fn said(&mut self, properties: &Properties, class: &str, kind: &str) -> Result<Said, Mistake> {
        self.warnings.extend(properties.near_misses(&PROPERTIES));
        let class = class.trim();
        let mut said = Said {
            cost: properties.points("movement_cost")?,
            walkable: properties.flag("walkable")?,
            blocks_sight: properties.flag("blocks_sight")?,
            class: self.terrain.tile_id(class).ok(),
            name: self.names.iter().position(|name| name == class).map(|index| index as u8),
            wall: None,
        };
        let marks_wall = |name: &&str| is_wall_word(name) || folded(name) == "collides";
        if let Some(name) = properties.true_ones().find(marks_wall) {
            said.wall = self.source(format!("{kind}s with the property `{name}`"));
        } else if is_wall_word(class) {
            said.wall = self.source(format!("{kind}s of the class \"{class}\""));
        } else if said.is_silent()
            && !(class.is_empty() || kind == "object" || self.level.project.has_class(class))
            && let Err(unknown) = self.terrain.tile_id(class)
        {
            self.warnings
                .insert(format!("{}: its class sets no cost, as {unknown}", properties.owner));
        }
        Ok(said)
    }

    fn of_layer(&mut self, layer: &Layer) -> Result<Said, Mistake> {
        let mut said = self.said(&layer.properties, &layer.own.user_type, "layer")?;
        let name = folded(&layer.own.name);
        if let Some(name) = layer.names.iter().find(|name| is_wall_word(name)) {
            said.wall = self.source(format!("the layer \"{}\"", shown(name)));
        } else if said.is_silent()
            && WALL_WORDS.iter().chain(&["walk", "block"]).any(|it| name.contains(it))
        {
            self.unsure.push(format!("\"{}\"", shown(&layer.own.name)));
        }
        Ok(said)
    }

    /// With what its layer says, where it says nothing itself.
    fn of_tile(&mut self, set: &Tileset, id: u32, of_layer: Said) -> Result<Option<Said>, Mistake> {
        let Some(tile) = set.get_tile(id) else { return Ok(None) };
        let owner = format!("tile {id} of the tileset \"{}\"", shown(&set.name));
        let properties =
            Properties::new(&tile.properties, &tile.user_type, self.level.project, owner);
        let is_blank = of_layer.wall.is_some()
            && tile_picture(set, id).is_some_and(|picture| self.drawings.is_blank(&picture));
        let of_layer = if is_blank { Said { wall: None, ..of_layer } } else { of_layer };
        Ok(Some(self.said(&properties, &tile.user_type, "tile")?.or(of_layer)))
    }

    fn effect(
        &mut self,
        layer: &Layer,
        of_layer: Said,
        painted: Painted,
    ) -> Result<Effect, Mistake> {
        let set = self.level.tileset(painted);
        let said = set.map(|set| self.of_tile(set, painted.id, of_layer)).transpose()?.flatten();
        let (Some(set), Some(said)) = (set, said) else {
            let owner = &layer.properties.owner;
            self.warnings.insert(format!(
                "{owner} has a tile that is in no tileset; paint over it in Tiled"
            ));
            return Ok(Effect { said: of_layer, shapes: Vec::new() });
        };
        let shapes = match tile_picture(set, painted.id) {
            Some(picture) if !said.has_price() => Outline::of_collisions(
                set,
                painted.id,
                cell_corners(self.level, set, &picture, painted),
            ),
            _ => Vec::new(),
        };
        Ok(Effect { said, shapes })
    }

    fn lay_tiles(&mut self, layer: &Layer<'a>, of_layer: Said) -> Result<(), Mistake> {
        let level = self.level;
        let mut known = FxHashMap::default();
        let mut mistakes = BTreeSet::new();
        let mut solid = Vec::new();
        for (tile, painted) in level.cells(layer) {
            let effect = known.entry(painted).or_insert_with(|| {
                Rc::new(
                    self.effect(layer, of_layer, painted)
                        .map_err(|it| mistakes.insert(it))
                        .unwrap_or_default(),
                )
            });
            let centre = plus(level.centre(tile), layer.offset);
            let drawn_on = if layer.offset == [0.0; 2] { tile } else { level.tile_at(centre) };
            if level.grid.contains(drawn_on) {
                self.cells[level.grid.index(drawn_on)].paint(effect.said);
            }
            if !effect.shapes.is_empty() {
                solid.push((centre, effect.clone()));
            }
        }
        // Cells come in no order, and the same mistake should be named each time.
        mistakes.pop_first().map_or(Ok(()), Err)?;
        for (centre, effect) in solid {
            for shape in &effect.shapes {
                self.lay_collision(&shape.mapped(|point| plus(point, centre)))?;
            }
        }
        Ok(())
    }

    fn lay_object(
        &mut self,
        layer: &Layer,
        of_layer: Said,
        object: &Object,
    ) -> Result<(), Mistake> {
        let level = self.level;
        let owner = format!("object {}", object.id());
        let own = Properties::new(&object.properties, &object.user_type, level.project, owner);
        let mut beneath = of_layer;
        let mut shapes = Vec::new();
        if let Some((tile, corners)) = object.get_tile().zip(object_corners(level, object)) {
            beneath = self.of_tile(tile.get_tileset(), tile.id(), of_layer)?.unwrap_or(of_layer);
            let corners = corners.map(|corner| plus(corner, layer.offset));
            shapes = Outline::of_collisions(tile.get_tileset(), tile.id(), corners);
        }
        let said = self.said(&own, &object.user_type, "object")?.or(beneath);
        if !said.has_price() && !shapes.is_empty() {
            return shapes.iter().try_for_each(|shape| self.lay_collision(shape));
        }
        match Outline::of_object(level, layer, object) {
            _ if said.is_silent() => {}
            Some(outline) => self.lay_shape(&outline, said)?,
            None => {
                if let Ok(tile) = level.grid.check(tile_under(level, layer, object)) {
                    self.cells[level.grid.index(tile)].hear(Said { wall: None, ..said });
                }
            }
        }
        Ok(())
    }

    fn lay_collision(&mut self, shape: &Outline) -> Result<(), Mistake> {
        let wall = self.source("the tiles' collision shapes".into());
        self.lay_shape(shape, Said { wall, ..Said::default() })
    }

    fn lay_shape(&mut self, shape: &Outline, said: Said) -> Result<(), Mistake> {
        let level = self.level;
        let grid = self.level.grid;
        let is_wall = said.walkable == Some(false) || said.wall.is_some() && !said.has_price();
        for tile in shape.tiles_near(level) {
            self.tests += shape.len();
            if self.tests > MOST_TESTS {
                return Err(
                    "there are too many large shapes for a map of this size; merge some".into()
                );
            }
            if shape.covers(level.centre(tile)) {
                self.cells[grid.index(tile)].hear(said);
            } else if shape.is_line && is_wall {
                // Those that are neighbours only across a seam have the whole map between them.
                let is_close =
                    |near: Tile| (near.x - tile.x).abs().max((near.y - tile.y).abs()) == 1;
                for near in grid.across_sides(tile).filter(|&near| tile < near && is_close(near)) {
                    if shape.parts(level.centre(tile), level.centre(near)) {
                        self.walled_sides.insert((tile, near));
                        self.sources_of_sides.extend(said.wall);
                    }
                }
            }
        }
        Ok(())
    }
}
