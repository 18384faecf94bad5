//! Reads a terrain file.

use std::{collections::HashSet, path::Path};

use serde::Deserialize;

use crate::{
    files::{
        FileError, Source,
        disk::{BUILT_IN, beside, shipped},
        source::{Entries, Kind, Raw},
    },
    rules::{
        DrawAs, EdgeType, Elsewhere, MovementType, Points, Refusal, StepPrice, StepRule, Terrain,
        TileType, folded,
    },
};

const MOST_TAGS: usize = 255;
pub(crate) const SHIPPED_TERRAIN: &str = "terrain.ron";

#[derive(Deserialize)]
#[serde(rename = "Terrain", deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct RawTerrain<'a> {
    version: Raw<'a>,
    pub tile_types: Vec<Raw<'a>>,
    #[serde(default)]
    edge_types: Vec<Raw<'a>>,
    #[serde(default)]
    movement_types: Vec<Raw<'a>>,
    #[serde(default)]
    steps: Vec<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Step", deny_unknown_fields, bound = "'de: 'a")]
struct RawStep<'a> {
    from: Option<Raw<'a>>,
    to: Option<Raw<'a>>,
    across: Option<Raw<'a>>,
    #[serde(default)]
    movement: Vec<Raw<'a>>,
    cost: Option<Raw<'a>>,
    #[serde(default)]
    shut: bool,
}

#[derive(Deserialize)]
#[serde(rename = "TileType", deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct RawTileType<'a> {
    name: Raw<'a>,
    symbol: Raw<'a>,
    color: Raw<'a>,
    movement_cost: Option<Raw<'a>>,
    walkable: Option<bool>,
    pub image: Option<Raw<'a>>,
    #[serde(default)]
    draw_as: DrawAs,
    #[serde(default)]
    blocks_sight: bool,
    #[serde(default)]
    hides_units: bool,
    #[serde(default)]
    tags: Vec<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "EdgeType", deny_unknown_fields, bound = "'de: 'a")]
struct RawEdgeType<'a> {
    name: Raw<'a>,
    color: Raw<'a>,
    extra_cost: Option<Raw<'a>>,
    walkable: Option<bool>,
    back: Option<RawBack<'a>>,
    #[serde(default)]
    bridged_by_roads: bool,
}

#[derive(Deserialize)]
#[serde(rename = "Back", bound = "'de: 'a")]
enum RawBack<'a> {
    Cost(Raw<'a>),
    Shut,
}

#[derive(Deserialize)]
#[serde(rename = "MovementType", deny_unknown_fields, bound = "'de: 'a")]
struct RawMovementType<'a> {
    name: Raw<'a>,
    #[serde(default)]
    costs: Entries<Raw<'a>, Raw<'a>>,
    #[serde(default)]
    forbidden: Vec<Raw<'a>>,
    elsewhere: Option<RawElsewhere<'a>>,
    #[serde(default)]
    above_ground: bool,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
enum RawElsewhere<'a> {
    Walking,
    Cost(Raw<'a>),
    Forbidden,
}

impl Terrain {
    /// The game's own terrain, as built into the crate: `assets/terrain.ron`.
    pub fn shipped() -> Self {
        let text = BUILT_IN.get_file(SHIPPED_TERRAIN).and_then(|file| file.contents_utf8());
        let source = Source::new(&shipped(SHIPPED_TERRAIN), text.unwrap_or_default());
        source.terrain_file().expect("the tests read the shipped terrain")
    }

    /// Reads a terrain file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Source::read_given(path.as_ref())?.terrain_file()
    }

    pub(crate) fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Source::read(path.as_ref())?.terrain_file()
    }

    /// Reads the text of a terrain file. Its images are sought from the working directory.
    pub fn from_ron(text: &str) -> Result<Self, FileError> {
        Source::new(Path::new("terrain"), text).terrain_file()
    }
}

impl Source {
    /// Reads it as a terrain file.
    pub fn terrain_file(&self) -> Result<Terrain, FileError> {
        match self.kind()? {
            Kind::Terrain => self.terrain(self.whole()),
            _ => Err(FileError::new(
                &self.path,
                "this is a scenario, where a terrain file is needed",
            )),
        }
    }

    pub(in crate::files) fn terrain(&self, whole: Raw) -> Result<Terrain, FileError> {
        let file: RawTerrain = self.value(whole)?;
        let version = self.check_version(file.version)?;
        // A save may hold the names of a version 1 file.
        let version = if whole.0.len() < self.text.len() { 1 } else { version };
        if file.tile_types.is_empty() {
            let field = whole.0.matches("tile_types").last().unwrap_or(whole.0);
            return Err(self.fault(field, "a terrain needs at least one tile type"));
        }
        let mut terrain = Terrain::default();
        file.tile_types
            .into_iter()
            .try_for_each(|raw| self.add_tile_type(&mut terrain, raw, version))?;
        file.edge_types
            .into_iter()
            .try_for_each(|raw| self.add_edge_type(&mut terrain, raw, version))?;
        file.movement_types
            .into_iter()
            .try_for_each(|raw| self.add_movement(&mut terrain, raw, version))?;
        file.steps.into_iter().try_for_each(|raw| self.add_step(&mut terrain, raw))?;
        Ok(terrain)
    }

    fn add_step(&self, terrain: &mut Terrain, whole: Raw) -> Result<(), FileError> {
        let raw: RawStep = self.value(whole)?;
        let is_turn =
            |cost: Raw| ron::from_str::<String>(cost.0).is_ok_and(|it| folded(it.trim()) == "turn");
        let price = match (raw.cost, raw.shut) {
            (Some(cost), false) if is_turn(cost) => StepPrice::Turn,
            (Some(cost), false) => StepPrice::Points(self.points(cost, Points::positive)?),
            (None, true) => StepPrice::Shut,
            _ => {
                return Err(self.fault(
                    whole.0,
                    "give this step either a `cost`, which may be \"turn\", or `shut: true`",
                ));
            }
        };
        let name = |raw: Raw, check: &dyn Fn(&str) -> Result<(), Refusal>| {
            let name: String = self.value(raw)?;
            self.blame(raw, check(&name)).map(|()| name)
        };
        let tag =
            |raw: Option<Raw>| raw.map(|raw| name(raw, &|it| terrain.check_tag(it))).transpose();
        let movement = |&raw: &Raw| name(raw, &|it| terrain.movement_id(it).map(drop));
        let rule = StepRule {
            from: tag(raw.from)?,
            to: tag(raw.to)?,
            across: raw
                .across
                .map(|raw| name(raw, &|it| terrain.edge_id(it).map(drop)))
                .transpose()?,
            movement: raw.movement.iter().map(movement).collect::<Result<_, _>>()?,
            price,
        };
        self.blame(whole, terrain.add_step(rule))
    }

    fn add_tile_type(
        &self,
        terrain: &mut Terrain,
        raw: Raw,
        version: u64,
    ) -> Result<(), FileError> {
        let raw: RawTileType = self.value(raw)?;
        self.check_name(raw.name, version)?;
        let cost = raw.movement_cost.map(|cost| self.points(cost, Points::positive)).transpose()?;
        let added = terrain.add_tile_type(TileType {
            name: self.value(raw.name)?,
            symbol: self.value(raw.symbol)?,
            color: self.color(raw.color)?,
            cost: raw.walkable.unwrap_or(true).then(|| cost.unwrap_or(Points::whole(1))),
            image: self.optional::<String>(raw.image)?.map(|name| beside(&self.path, &name)),
            draw_as: raw.draw_as,
            blocks_sight: raw.blocks_sight,
            hides_units: raw.hides_units,
            tags: self.tags(&raw.tags, version)?,
        });
        let symbol_taken = matches!(added, Err(Refusal::SymbolTaken(..)));
        self.blame(if symbol_taken { raw.symbol } else { raw.name }, added)
    }

    fn tags(&self, tags: &[Raw], version: u64) -> Result<Vec<String>, FileError> {
        if let Some(extra) = tags.get(MOST_TAGS) {
            return Err(self.fault(extra.0, Refusal::TooMany("tags on one tile type", "255")));
        }
        let read = |&tag: &Raw| self.check_name(tag, version).and_then(|()| self.value(tag));
        tags.iter().map(read).collect()
    }

    fn add_edge_type(
        &self,
        terrain: &mut Terrain,
        raw: Raw,
        version: u64,
    ) -> Result<(), FileError> {
        let raw: RawEdgeType = self.value(raw)?;
        self.check_name(raw.name, version)?;
        let cost = raw.extra_cost.map(|cost| self.points(cost, Ok)).transpose()?;
        let cost = raw.walkable.unwrap_or(true).then(|| cost.unwrap_or_default());
        let cost_back = match raw.back {
            None => cost,
            Some(RawBack::Cost(cost)) => Some(self.points(cost, Ok)?),
            Some(RawBack::Shut) => None,
        };
        let new = EdgeType {
            name: self.value(raw.name)?,
            color: self.color(raw.color)?,
            cost,
            cost_back,
            bridged: raw.bridged_by_roads,
        };
        self.blame(raw.name, terrain.add_edge_type(new))
    }

    fn add_movement(&self, terrain: &mut Terrain, raw: Raw, version: u64) -> Result<(), FileError> {
        let raw: RawMovementType = self.value(raw)?;
        self.check_name(raw.name, version)?;
        let elsewhere = match raw.elsewhere {
            None | Some(RawElsewhere::Walking) => Elsewhere::Walking,
            Some(RawElsewhere::Cost(cost)) => Elsewhere::Cost(self.points(cost, Points::positive)?),
            Some(RawElsewhere::Forbidden) => Elsewhere::Forbidden,
        };
        let mut movement = MovementType::new(self.value::<String>(raw.name)?, elsewhere);
        movement.is_above_ground = raw.above_ground;
        let mut priced = HashSet::new();
        let mut shut = HashSet::new();
        for (name, cost) in raw.costs.0 {
            let name = self.name_once(name, &mut priced, |name| terrain.is_tile_type(name))?.0;
            let cost = self.points(cost, |cost| terrain.check_price(&name, cost))?;
            movement = movement.cost(name, cost);
        }
        for name in raw.forbidden {
            movement =
                movement.forbid(self.name_once(name, &mut shut, |n| terrain.is_tile_type(n))?.0);
        }
        self.blame(raw.name, terrain.add_movement_type(movement))
    }

    /// Reads a name that `look_up` knows and that has not been `seen` in its list.
    pub(super) fn name_once<T>(
        &self,
        raw: Raw,
        seen: &mut HashSet<String>,
        look_up: impl FnOnce(&str) -> Result<T, Refusal>,
    ) -> Result<(String, T), FileError> {
        let name: String = self.value(raw)?;
        if !seen.insert(folded(&name)) {
            return Err(self.fault(raw.0, Refusal::NameTaken(name)));
        }
        let found = self.blame(raw, look_up(&name))?;
        Ok((name, found))
    }

    fn color(&self, raw: Raw) -> Result<[u8; 3], FileError> {
        let text = self.value::<String>(raw).unwrap_or_default();
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let digits = digits.filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Ok([red, green, blue]),
            None => Err(self.fault(raw.0, "a colour is written \"#rrggbb\", like \"#7fb24a\"")),
        }
    }
}
