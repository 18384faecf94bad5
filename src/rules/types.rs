//! Tile, edge and movement types, each by itself.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;

use super::{Points, folded};

/// How a tile type meets its neighbours on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum DrawAs {
    /// It does nothing special. The default.
    #[default]
    Land,
    /// It joins its neighbours.
    Road,
    /// Roads run up to it.
    Town,
    /// It gets a shore.
    Water,
}

/// A kind of ground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileType {
    pub(crate) name: String,
    pub(crate) symbol: char,
    pub(crate) color: [u8; 3],
    pub(crate) cost: Option<Points>,
    pub(crate) image: Option<PathBuf>,
    pub(crate) draw_as: DrawAs,
    pub(crate) blocks_sight: bool,
    pub(crate) hides_units: bool,
    pub(crate) tags: Vec<String>,
}

impl TileType {
    /// A tile type that walkers pay `cost` to enter, or cannot enter if that is `None`.
    pub fn new(
        name: impl Into<String>,
        symbol: char,
        color: [u8; 3],
        cost: Option<Points>,
    ) -> Self {
        let (image, draw_as, blocks_sight, hides_units, tags) = Default::default();
        Self {
            name: name.into(),
            symbol,
            color,
            cost,
            image,
            draw_as,
            blocks_sight,
            hides_units,
            tags,
        }
    }

    /// Gives it a tag, by which a [`StepRule`](super::StepRule) can name it.
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Sets the image file that is drawn over its colour.
    #[must_use]
    pub fn with_image(self, image: impl Into<PathBuf>) -> Self {
        Self { image: Some(image.into()), ..self }
    }

    /// Sets how it meets its neighbours on the board.
    #[must_use]
    pub fn drawn_as(self, draw_as: DrawAs) -> Self {
        Self { draw_as, ..self }
    }

    /// Its name and its tags.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.tags).map(String::as_str)
    }

    pub(crate) fn answers_to(&self, folded_name: &str) -> bool {
        self.names().any(|name| folded(name) == folded_name)
    }

    /// Makes it hide, in fog, what lies behind it.
    #[must_use]
    pub fn blocking_sight(self) -> Self {
        Self { blocks_sight: true, ..self }
    }

    /// Makes it hide, in fog, the units on it from all rivals but those next to them.
    #[must_use]
    pub fn hiding_units(self) -> Self {
        Self { hides_units: true, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What walkers pay to enter it, if they can.
    pub fn cost(&self) -> Option<Points> {
        self.cost
    }

    /// How it meets its neighbours on the board.
    pub fn draw_as(&self) -> DrawAs {
        self.draw_as
    }

    /// The character that stands for it in a map's rows.
    pub fn symbol(&self) -> char {
        self.symbol
    }

    /// Its colour, in sRGB.
    pub fn color(&self) -> [u8; 3] {
        self.color
    }
}

/// Something that lies between two tiles, such as a river or a wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EdgeType {
    pub(crate) name: String,
    pub(crate) color: [u8; 3],
    pub(crate) cost: Option<Points>,
    pub(crate) cost_back: Option<Points>,
    /// Whether a road crosses it for nothing.
    pub(crate) bridged: bool,
}

impl EdgeType {
    /// An edge type that walkers pay `extra_cost` to cross, or cannot cross if that is `None`.
    pub fn new(name: impl Into<String>, color: [u8; 3], extra_cost: Option<Points>) -> Self {
        Self { name: name.into(), color, cost: extra_cost, cost_back: extra_cost, bridged: false }
    }

    /// Sets what walkers pay to cross it the other way, or shuts that way with `None`. An edge
    /// runs from the first of the two tiles between which it is laid to the second.
    #[must_use]
    pub fn with_cost_back(self, cost_back: Option<Points>) -> Self {
        Self { cost_back, ..self }
    }

    /// Makes it free and open between a road and a road or town, where a bridge is drawn.
    #[must_use]
    pub fn bridged_by_roads(self) -> Self {
        Self { bridged: true, ..self }
    }

    pub(crate) fn is_directed(&self) -> bool {
        self.cost != self.cost_back
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its colour, in sRGB.
    pub fn color(&self) -> [u8; 3] {
        self.color
    }
}

/// What a movement type pays for the tile types that it does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Elsewhere {
    /// What walkers pay.
    Walking,
    /// This much, even where walkers cannot go.
    Cost(Points),
    /// It cannot enter them.
    Forbidden,
}

/// A way of moving, with its own prices for tile and edge types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovementType {
    pub(crate) name: String,
    pub(crate) costs: Vec<(String, Points)>,
    pub(crate) forbidden: Vec<String>,
    pub(crate) elsewhere: Elsewhere,
    pub(crate) is_above_ground: bool,
}

impl MovementType {
    /// A movement type with no prices of its own yet.
    pub fn new(name: impl Into<String>, elsewhere: Elsewhere) -> Self {
        Self {
            name: name.into(),
            costs: Vec::new(),
            forbidden: Vec::new(),
            elsewhere,
            is_above_ground: false,
        }
    }

    /// Sets its price for a tile or edge type.
    #[must_use]
    pub fn cost(mut self, name: impl Into<String>, cost: impl Into<Points>) -> Self {
        self.costs.push((name.into(), cost.into()));
        self
    }

    /// Shuts a tile or edge type to it, whatever its price.
    #[must_use]
    pub fn forbid(mut self, name: impl Into<String>) -> Self {
        self.forbidden.push(name.into());
        self
    }

    /// Lifts it above the ground, so that in fog no tile blocks its sight or hides it.
    #[must_use]
    pub fn above_ground(self) -> Self {
        Self { is_above_ground: true, ..self }
    }

    /// What it lists, by folded name: `None` for what is forbidden.
    pub(super) fn listed(&self) -> BTreeMap<String, Option<Points>> {
        // Of two entries for one name the later stays, so the first cost and any ban come last.
        let costs = self.costs.iter().rev().map(|(name, cost)| (folded(name), Some(*cost)));
        costs.chain(self.forbidden.iter().map(|name| (folded(name), None))).collect()
    }

    pub(super) fn unlisted_tile_price(&self, tile_type: &TileType) -> Option<Points> {
        match self.elsewhere {
            Elsewhere::Walking => tile_type.cost,
            Elsewhere::Cost(cost) => Some(cost),
            Elsewhere::Forbidden => None,
        }
    }
}
