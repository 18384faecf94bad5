//! Finds what the layers of a Tiled map say of each cell, and where its walls are.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    rc::Rc,
};

use rustc_hash::FxHashMap;
use tiled::{Object, Tileset};

use super::{
    Mistake,
    cells::{Cell, Said},
    drawings::Drawings,
    layers::{Layer, Level, Painted},
    objects::{is_piece, objects},
    placement::{Corners, Outline, cell_corners, object_corners, plus, tile_picture, tile_under},
    properties::Properties,
    wall_names::{Meaning, meaning},
};
use crate::rules::{Terrain, Tile, shown};

const PROPERTIES: [&str; 3] = ["movement_cost", "walkable", "blocks_sight"];
/// The most tile classes that name new tile types, which leaves room among the 255.
const MOST_NAMES: usize = 100;
/// The most tests of a cell against a side of a shape. So many take some seconds.
const MOST_TESTS: usize = 1 << 29;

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
    /// The diagonal steps that cross a wall.
    pub crossed_diagonals: BTreeSet<(Tile, Tile)>,
    /// The pictures of wall layers that cannot be read, so that their blank tiles are not known.
    pub unread: BTreeSet<PathBuf>,
    /// The classes that the terrain does not know, which name the tiles that properties price.
    pub names: Vec<String>,
    /// What has been taken for walls, in words. A cell has its index.
    wall_sources: Vec<String>,
    sources_of_sides: BTreeSet<u8>,
    pub warnings: BTreeSet<Mistake>,
    /// What may be a wall by its name, or may be just the opposite.
    pub unsure: BTreeSet<String>,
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
            crossed_diagonals: BTreeSet::new(),
            unread: BTreeSet::new(),
            names: classes.into_iter().filter(is_fit).take(MOST_NAMES).collect(),
            wall_sources: Vec::new(),
            sources_of_sides: BTreeSet::new(),
            warnings: BTreeSet::new(),
            unsure: BTreeSet::new(),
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

    /// The saying that something is a wall, by the sign that these `words` describe.
    fn wall(&mut self, words: String) -> Said {
        let known = self.wall_sources.iter().position(|known| *known == words);
        let index = u8::try_from(known.unwrap_or(self.wall_sources.len())).unwrap_or(u8::MAX);
        if usize::from(index) == self.wall_sources.len() {
            self.wall_sources.push(words);
        }
        Said { walkable: Some(false), wall: Some(index), ..Said::default() }
    }

    fn of_properties(
        &mut self,
        properties: &Properties,
        class: &str,
        kind: &str,
    ) -> Result<Said, Mistake> {
        self.warnings.extend(properties.near_misses(&PROPERTIES));
        let cost = properties.points("movement_cost")?;
        let said = Said {
            cost,
            walkable: properties.flag("walkable")?.or(cost.map(|_| true)),
            blocks_sight: properties.flag("blocks_sight")?,
            name: self.names.iter().position(|name| name == class.trim()).map(|index| index as u8),
            ..Said::default()
        };
        let sign = properties.true_ones().find(|name| meaning(name) == Meaning::Wall);
        Ok(sign
            .map_or(said, |name| said.or(self.wall(format!("{kind}s with the property `{name}`")))))
    }

    /// What a layer, a tile or an object says by its properties, and then by its class and its `names`.
    /// The defaults of its class are left to the caller, unless the class or a name says something.
    fn said(
        &mut self,
        properties: &Properties,
        class: &str,
        names: &[String],
        kind: &str,
    ) -> Result<Said, Mistake> {
        let class = class.trim();
        let given = self.of_properties(&properties.without_defaults(), class, kind)?;
        let by_name = names.iter().map(|name| (&**name, format!("the {kind} \"{}\"", shown(name))));
        let labels: Vec<_> = by_name
            .chain([(class, format!("{kind}s of the class \"{}\"", shown(class)))])
            .collect();
        let labelled = |wanted| {
            labels.iter().filter(move |label| meaning(label.0) == wanted).map(|it| it.1.clone())
        };
        let by_label = match (self.terrain.tile_id(class), labelled(Meaning::Wall).next()) {
            (Ok(id), _) => Said { class: Some(id), ..Said::default() },
            (_, Some(words)) => self.wall(words),
            _ if !self.of_properties(properties, class, kind)?.is_silent() => return Ok(given),
            (Err(unknown), None) => {
                self.unsure.extend(labelled(Meaning::Unsure));
                if !(class.is_empty() || kind == "object" || self.level.project.has_class(class)) {
                    self.warnings.insert(format!(
                        "{}: its class sets no cost, as {unknown}",
                        properties.owner
                    ));
                }
                return Ok(given);
            }
        };
        Ok(given.or(self.of_properties(properties, class, kind)?).or(by_label))
    }

    fn of_layer(&mut self, layer: &Layer) -> Result<Said, Mistake> {
        let said = self.said(&layer.properties, &layer.own.user_type, &layer.names, "layer")?;
        Ok(said.or(self.of_properties(&layer.properties, "", "layer")?))
    }

    /// What a tile says after any `object` that shows it, and then its layer. Its collision shapes count,
    /// at these `corners`, unless a property of its own prices it.
    fn of_tile(
        &mut self,
        (set, id): (&Tileset, u32),
        object: Option<(&Properties, Said)>,
        of_layer: Said,
        corners: Option<Corners>,
    ) -> Result<Option<Effect>, Mistake> {
        let Some(tile) = set.get_tile(id) else { return Ok(None) };
        let owner = format!("tile {id} of the tileset \"{}\"", shown(&set.name));
        let mut properties =
            Properties::new(&tile.properties, &tile.user_type, self.level.project, owner);
        if let Some((of_object, _)) = object {
            properties = of_object.clone().or(&properties);
        }
        let of_object = object.map_or(Said::default(), |it| it.1);
        let given = of_object.or(self.of_properties(&properties.without_defaults(), "", "tile")?);
        let corners = corners.filter(|_| !given.has_price() || given.wall.is_some());
        let shapes = corners.map_or(Vec::new(), |corners| Outline::of_collisions(set, id, corners));

        let is_blank = of_layer.wall.is_some()
            && tile_picture(set, id).is_some_and(|it| self.drawings.is_blank(&it));
        let said = of_object
            .or(self.said(&properties, &tile.user_type, &[], "tile")?)
            .or(self.of_properties(&properties, &tile.user_type, "tile")?)
            .or(if is_blank { Said::default() } else { of_layer });
        Ok(Some(Effect { said, shapes }))
    }

    fn effect(
        &mut self,
        layer: &Layer,
        of_layer: Said,
        painted: Painted,
    ) -> Result<Effect, Mistake> {
        if let Some(set) = self.level.tileset(painted) {
            let corners =
                tile_picture(set, painted.id).map(|it| cell_corners(self.level, set, &it, painted));
            if let Some(effect) = self.of_tile((set, painted.id), None, of_layer, corners)? {
                return Ok(effect);
            }
        }
        let owner = &layer.properties.owner;
        self.warnings
            .insert(format!("{owner} has a tile that is in no tileset; paint over it in Tiled"));
        Ok(Effect { said: of_layer, shapes: Vec::new() })
    }

    /// A wall layer that is painted all over has a blank tile between its walls. Where the picture is
    /// missing, that is taken to be the commonest.
    fn guess_filler(&mut self, layer: &Layer<'a>, of_layer: Said) -> Option<Painted> {
        of_layer.wall?;
        let mut counts = BTreeMap::<_, usize>::new();
        self.level.cells(layer).for_each(|(_, painted)| *counts.entry(painted).or_default() += 1);
        let is_full = counts.values().sum::<usize>() == self.level.grid.area();
        let (commonest, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
        let image = tile_picture(self.level.tileset(commonest)?, commonest.id)?.image;
        self.drawings.get(&image).as_ref().err()?;
        self.unread.insert(image);
        is_full.then_some(commonest)
    }

    fn lay_tiles(&mut self, layer: &Layer<'a>, of_layer: Said) -> Result<(), Mistake> {
        let level = self.level;
        let mut known = FxHashMap::default();
        let mut mistakes = BTreeSet::new();
        let mut solid = Vec::new();
        let filler = self.guess_filler(layer, of_layer);
        for (tile, painted) in level.cells(layer) {
            let effect = known.entry(painted).or_insert_with(|| {
                let of_layer = if Some(painted) == filler { Said::default() } else { of_layer };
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
                self.lay_collision(&shape.mapped(|point| plus(point, centre)), true)?;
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
        let said =
            self.said(&own, &object.user_type, std::slice::from_ref(&object.name), "object")?;
        let corners =
            object_corners(level, object).map(|it| it.map(|corner| plus(corner, layer.offset)));
        let tile = object.get_tile().map(|it| (it.get_tileset(), it.id()));
        let of_tile = tile
            .map(|tile| self.of_tile(tile, Some((&own, said)), of_layer, corners))
            .transpose()?;
        let Effect { said, shapes } = match of_tile.flatten() {
            Some(effect) => effect,
            None => Effect {
                said: said.or(self.of_properties(&own, "", "object")?).or(of_layer),
                shapes: Vec::new(),
            },
        };
        match Outline::of_object(level, layer, object) {
            _ if said.is_silent() => {}
            Some(outline) if said.wall.is_none() || shapes.is_empty() => {
                self.lay_shape(&outline, said, true)?
            }
            // A point is no wall, and of a picture with collision shapes only those are.
            _ if said.wall.is_some() => {}
            _ => {
                if let Ok(tile) = level.grid.check(tile_under(level, layer, object)) {
                    self.cells[level.grid.index(tile)].hear(said);
                }
            }
        }
        // The small hitbox of a coin or a villager is no fence.
        shapes.iter().try_for_each(|shape| {
            self.lay_collision(shape, said.wall.is_some() || shape.is_long(level))
        })
    }

    fn lay_collision(&mut self, shape: &Outline, may_part: bool) -> Result<(), Mistake> {
        let wall = self.wall("the tiles' collision shapes".into());
        self.lay_shape(shape, wall, may_part)
    }

    /// A wall that `may_part` cells also bars the steps that cross it.
    fn lay_shape(&mut self, shape: &Outline, said: Said, may_part: bool) -> Result<(), Mistake> {
        let level = self.level;
        for tile in shape.tiles_near(level) {
            self.tests += shape.len();
            if self.tests > MOST_TESTS {
                return Err(
                    "there are too many large shapes for a map of this size; merge some".into()
                );
            }
            if shape.covers(level.centre(tile)) {
                self.cells[level.grid.index(tile)].hear(said);
            } else if said.walkable == Some(false) && may_part {
                self.crossed_diagonals
                    .extend(shape.diagonals_crossed(level, tile).map(|to| (tile, to)));
                for near in shape.parted_from(level, tile) {
                    self.walled_sides.insert((tile.min(near), tile.max(near)));
                    self.sources_of_sides.extend(said.wall);
                }
            }
        }
        Ok(())
    }
}
