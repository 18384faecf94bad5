//! All the types of a game, and what each movement type pays for the others.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::{
    EdgeType, Elsewhere, MovementType, Points, Refusal, StepPrice, StepRule, StepRules, TileType,
    check_name_count, folded,
};

pub(crate) const WALK: &str = "walk";
pub(crate) const UNKNOWN_COLOR: [u8; 3] = [44, 40, 46];
const MOST_TYPES: usize = 255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TileId(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EdgeId(pub u8);

/// 0 is `walk`, and the terrain's own follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MovementId(pub u8);

/// A movement type with its prices looked up, by id.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Tariff {
    movement: MovementType,
    tiles: Vec<Option<Points>>,
    /// Forward, and back.
    edges: Vec<[Option<Points>; 2]>,
    /// In a team's view: the types that unknown ground may be taken for, the likeliest first.
    guesses: Vec<TileId>,
}

/// All the tile, edge and movement types of a game: up to 255 of each.
///
/// The default has only the built-in movement type `walk`. [`Terrain::shipped`] is the game's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    tile_types: Vec<TileType>,
    edge_types: Vec<EdgeType>,
    tariffs: Vec<Tariff>,
    steps: StepRules,
    /// Whether any of those shuts a step, which may leave its reverse open.
    shuts_steps: bool,
    /// These two are by folded name.
    ground_ids: BTreeMap<String, GroundId>,
    movement_ids: BTreeMap<String, MovementId>,
    /// In a team's view: the type of the tiles that it has never seen.
    unknown: Option<TileId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum GroundId {
    Tile(TileId),
    Edge(EdgeId),
}

impl Default for Terrain {
    fn default() -> Self {
        let movement = MovementType::new(WALK, Elsewhere::Walking);
        let walk = Tariff { movement, tiles: Vec::new(), edges: Vec::new(), guesses: Vec::new() };
        let (tile_types, edge_types, ground_ids) = Default::default();
        let movement_ids = BTreeMap::from([(WALK.to_owned(), MovementId::default())]);
        Self {
            tile_types,
            edge_types,
            tariffs: vec![walk],
            steps: StepRules::default(),
            shuts_steps: false,
            ground_ids,
            movement_ids,
            unknown: None,
        }
    }
}

impl Terrain {
    /// Adds a tile type. Its name and symbol must be new.
    pub fn add_tile_type(&mut self, new: TileType) -> Result<(), Refusal> {
        room_for_one_more("tile types", self.tile_types.len())?;
        let key = new_key(&new.name, |key| self.ground_ids.contains_key(key))?;
        if let Some(other) = self.tile_types.iter().find(|other| other.symbol == new.symbol) {
            return Err(Refusal::SymbolTaken(new.symbol, other.name.clone()));
        }
        new.cost.map(Points::positive).transpose()?;
        for tariff in &mut self.tariffs {
            tariff.tiles.push(tariff.movement.unlisted_tile_price(&new));
        }
        self.ground_ids.insert(key, GroundId::Tile(TileId(self.tile_types.len() as u8)));
        self.steps.push_tile_type(Some(&new));
        self.tile_types.push(new);
        Ok(())
    }

    /// Adds an edge type. Tile and edge types share one set of names.
    pub fn add_edge_type(&mut self, new: EdgeType) -> Result<(), Refusal> {
        room_for_one_more("edge types", self.edge_types.len())?;
        let key = new_key(&new.name, |key| self.ground_ids.contains_key(key))?;
        new.cost.map(Points::positive_or_zero).transpose()?;
        new.cost_back.map(Points::positive_or_zero).transpose()?;
        for tariff in &mut self.tariffs {
            tariff.edges.push([new.cost, new.cost_back]);
        }
        let id = EdgeId(self.edge_types.len() as u8);
        self.ground_ids.insert(key, GroundId::Edge(id));
        if new.bridged {
            self.steps.add_bridge(id, &self.tile_types);
        }
        self.edge_types.push(new);
        Ok(())
    }

    /// Adds a movement type. The tile and edge types that it names must be there already.
    pub fn add_movement_type(&mut self, movement: MovementType) -> Result<(), Refusal> {
        room_for_one_more("movement types", self.tariffs.len() - 1)?;
        if folded(&movement.name) == WALK {
            return Err(Refusal::WalkIsReserved);
        }
        let key = new_key(&movement.name, |key| self.movement_ids.contains_key(key))?;
        for (name, cost) in &movement.costs {
            self.check_price(name, *cost)?;
        }
        for name in &movement.forbidden {
            self.is_tile_type(name)?;
        }
        if let Elsewhere::Cost(cost) = movement.elsewhere {
            cost.positive()?;
        }
        let listed = movement.listed();
        let price = |name, otherwise| listed.get(&folded(name)).copied().unwrap_or(otherwise);
        let tiles = self
            .tile_types
            .iter()
            .map(|tile| price(&tile.name, movement.unlisted_tile_price(tile)))
            .collect();
        let both_ways = |edge: &EdgeType| {
            let listed = listed.get(&folded(&edge.name));
            listed.map_or([edge.cost, edge.cost_back], |&cost| [cost; 2])
        };
        let edges = self.edge_types.iter().map(both_ways).collect();
        self.movement_ids.insert(key, MovementId(self.tariffs.len() as u8));
        self.tariffs.push(Tariff { movement, tiles, edges, guesses: Vec::new() });
        Ok(())
    }

    /// Adds a price by pair of tiles, after those that are there: the first that matches a step
    /// counts. The tags and types that it names must be there already.
    pub fn add_step(&mut self, rule: StepRule) -> Result<(), Refusal> {
        room_for_one_more("steps", self.steps.all().count())?;
        check_name_count(&rule.movement)?;
        for name in rule.from.iter().chain(&rule.to) {
            self.check_tag(name)?;
        }
        let across = rule.across.as_deref().map(|name| self.edge_id(name)).transpose()?;
        let movements = rule.movement.iter().map(|name| self.movement_id(name));
        let movements = movements.collect::<Result<_, _>>()?;
        if let StepPrice::Points(points) = rule.price {
            points.positive()?;
        }
        self.shuts_steps |= rule.price == StepPrice::Shut;
        self.steps.add(rule, across, movements, &self.tile_types);
        Ok(())
    }

    pub(crate) fn check_tag(&self, name: &str) -> Result<(), Refusal> {
        if self.tile_types.iter().any(|tile_type| tile_type.answers_to(&folded(name))) {
            return Ok(());
        }
        let known: BTreeSet<_> = self.tile_types.iter().flat_map(TileType::names).collect();
        Err(Refusal::unknown_name("tag or tile type", name, known))
    }

    #[inline]
    pub(crate) fn steps(&self) -> &StepRules {
        &self.steps
    }

    #[inline]
    pub(crate) fn shuts_steps(&self) -> bool {
        self.shuts_steps
    }

    /// The tile types, in the order they were added.
    pub fn tile_types(&self) -> &[TileType] {
        &self.tile_types
    }

    /// The image files of the tile types.
    pub fn image_files(&self) -> impl Iterator<Item = &Path> {
        self.tile_types.iter().filter_map(|tile_type| tile_type.image.as_deref())
    }

    /// The edge types, in the order they were added.
    pub fn edge_types(&self) -> &[EdgeType] {
        &self.edge_types
    }

    /// What a movement type pays for a tile or edge type, or `None` if it is impassable to it. For an
    /// edge type that is the price forward.
    pub fn cost(&self, movement: &str, name: &str) -> Result<Option<Points>, Refusal> {
        let movement = self.movement_id(movement)?;
        Ok(if self.is_tile_type(name)? {
            self.tile_cost(movement, self.tile_id(name)?)
        } else {
            self.edge_cost(movement, self.edge_id(name)?)
        })
    }

    /// What a movement type pays to cross an edge type backward.
    pub fn cost_back(&self, movement: &str, edge_type: &str) -> Result<Option<Points>, Refusal> {
        Ok(self.edge_costs(self.movement_id(movement)?, self.edge_id(edge_type)?)[1])
    }

    /// The prices by pair of tiles that hold for a movement type, in order of precedence.
    pub fn step_rules(&self, movement: &str) -> Result<Vec<&StepRule>, Refusal> {
        Ok(self.steps.of(self.movement_id(movement)?).collect())
    }

    /// These, or if they are taken the nearest that are not.
    pub(crate) fn unused_name_and_symbol(&self, name: &str, symbol: char) -> (String, char) {
        let mut names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
        let is_unused =
            |&it: &char| !it.is_control() && self.tile_types.iter().all(|other| other.symbol != it);
        let name = names.find(|it| !self.ground_ids.contains_key(&folded(it)));
        (name.unwrap_or_default(), (symbol..).find(is_unused).unwrap_or(symbol))
    }

    /// Makes every movement type pay for the last tile type what it pays for another, or with
    /// `None` shuts it to all.
    #[cfg(feature = "tiled")]
    pub(crate) fn price_last_like(&mut self, other: Option<TileId>) {
        let Some(last) = self.tile_types.last() else { return };
        for Tariff { movement, tiles, .. } in &mut self.tariffs {
            let cost = other.and_then(|id| tiles[usize::from(id.0)]);
            let index = tiles.len() - 1;
            match cost {
                _ if cost == tiles[index] => {}
                Some(cost) => movement.costs.push((last.name.clone(), cost)),
                None => movement.forbidden.push(last.name.clone()),
            }
            tiles[index] = cost;
        }
    }

    /// The same with one more tile type, for unknown ground. A step takes that for ordinary open
    /// ground, the first type that walkers can enter, or else for the cheapest that it can lead to.
    pub(crate) fn with_unknown(&self) -> (Self, TileId) {
        if let Some(unknown) = self.unknown {
            return (self.clone(), unknown);
        }
        let mut terrain = self.clone();
        let id = TileId(self.tile_types.len() as u8);
        let ordinary = self.tile_types.iter().position(|it| it.cost.is_some());
        for tariff in &mut terrain.tariffs {
            let mut open: Vec<_> =
                (0..tariff.tiles.len()).filter(|&index| tariff.tiles[index].is_some()).collect();
            open.sort_by_key(|&index| (Some(index) != ordinary, tariff.tiles[index]));
            tariff.tiles.push(open.first().and_then(|&index| tariff.tiles[index]));
            tariff.guesses = open.into_iter().map(|index| TileId(index as u8)).collect();
        }
        let (name, symbol) = self.unused_name_and_symbol("Unknown", '?');
        let cost = terrain.tile_cost(MovementId::default(), id);
        terrain.ground_ids.insert(folded(&name), GroundId::Tile(id));
        terrain.tile_types.push(TileType::new(name, symbol, UNKNOWN_COLOR, cost));
        terrain.steps.push_tile_type(None);
        terrain.unknown = Some(id);
        (terrain, id)
    }

    /// The reverse of [`Self::with_unknown`].
    pub(crate) fn without_unknown(&self) -> Self {
        let mut terrain = self.clone();
        if terrain.unknown.take().is_some()
            && let Some(unknown) = terrain.tile_types.pop()
        {
            terrain.steps.pop_tile_type();
            terrain.ground_ids.remove(&folded(&unknown.name));
            for tariff in &mut terrain.tariffs {
                tariff.tiles.pop();
                tariff.guesses.clear();
            }
        }
        terrain
    }

    #[inline]
    pub(crate) fn unknown(&self) -> Option<TileId> {
        self.unknown
    }

    pub(crate) fn guesses(&self, movement: MovementId) -> &[TileId] {
        &self.tariffs[usize::from(movement.0)].guesses
    }

    /// The movement types, by id.
    pub(crate) fn movement_types(&self) -> impl Iterator<Item = &MovementType> + Clone {
        self.tariffs.iter().map(|tariff| &tariff.movement)
    }

    /// The names of the movement types, `walk` first.
    pub fn movement_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.movement_types().map(|movement| movement.name.as_str())
    }

    fn ground_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.tile_types.iter().map(TileType::name).chain(self.edge_types.iter().map(EdgeType::name))
    }

    /// Tells a tile type's name from an edge type's.
    pub(crate) fn is_tile_type(&self, name: &str) -> Result<bool, Refusal> {
        let id = self.ground_ids.get(&folded(name));
        let unknown = || Refusal::unknown_name("tile or edge type", name, self.ground_names());
        Ok(matches!(id.ok_or_else(unknown)?, GroundId::Tile(_)))
    }

    pub(crate) fn check_price(&self, name: &str, cost: Points) -> Result<Points, Refusal> {
        if self.is_tile_type(name)? { cost.positive() } else { cost.positive_or_zero() }
    }

    pub(crate) fn tile_id(&self, name: &str) -> Result<TileId, Refusal> {
        match self.ground_ids.get(&folded(name)) {
            Some(&GroundId::Tile(id)) => Ok(id),
            _ => Err(Refusal::unknown_name(
                "tile type",
                name,
                self.tile_types.iter().map(TileType::name),
            )),
        }
    }

    pub(crate) fn edge_id(&self, name: &str) -> Result<EdgeId, Refusal> {
        match self.ground_ids.get(&folded(name)) {
            Some(&GroundId::Edge(id)) => Ok(id),
            _ => Err(Refusal::unknown_name(
                "edge type",
                name,
                self.edge_types.iter().map(EdgeType::name),
            )),
        }
    }

    pub(crate) fn movement_id(&self, name: &str) -> Result<MovementId, Refusal> {
        let id = self.movement_ids.get(&folded(name)).copied();
        id.ok_or_else(|| Refusal::unknown_name("movement type", name, self.movement_names()))
    }

    pub(crate) fn is_above_ground(&self, id: MovementId) -> bool {
        self.tariffs[usize::from(id.0)].movement.is_above_ground
    }

    pub(crate) fn movement_name(&self, id: MovementId) -> &str {
        &self.tariffs[usize::from(id.0)].movement.name
    }

    pub(crate) fn tile_type(&self, id: TileId) -> &TileType {
        &self.tile_types[usize::from(id.0)]
    }

    pub(crate) fn edge_type(&self, id: EdgeId) -> &EdgeType {
        &self.edge_types[usize::from(id.0)]
    }

    #[inline]
    pub(crate) fn tile_cost(&self, movement: MovementId, id: TileId) -> Option<Points> {
        self.tariffs[usize::from(movement.0)].tiles[usize::from(id.0)]
    }

    #[inline]
    pub(crate) fn edge_cost(&self, movement: MovementId, id: EdgeId) -> Option<Points> {
        self.edge_costs(movement, id)[0]
    }

    /// Forward, and back.
    #[inline]
    pub(crate) fn edge_costs(&self, movement: MovementId, id: EdgeId) -> [Option<Points>; 2] {
        self.tariffs[usize::from(movement.0)].edges[usize::from(id.0)]
    }
}

fn room_for_one_more(kind: &'static str, count: usize) -> Result<(), Refusal> {
    if count < MOST_TYPES { Ok(()) } else { Err(Refusal::TooMany(kind, "255")) }
}

fn new_key(name: &str, is_taken: impl Fn(&String) -> bool) -> Result<String, Refusal> {
    match folded(name) {
        _ if name.trim().is_empty() => Err(Refusal::EmptyName),
        key if is_taken(&key) => Err(Refusal::NameTaken(name.to_owned())),
        key => Ok(key),
    }
}
