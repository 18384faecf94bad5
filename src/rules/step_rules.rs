//! Prices by pair of tiles: the `steps` of a terrain file.

use std::fmt;

use super::{DrawAs, EdgeId, MovementId, Points, TileId, TileType, folded};

/// What a [`StepRule`] makes a step cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepPrice {
    /// So many points.
    Points(Points),
    /// All the points that are left, under every [`Shortfall`](super::Shortfall).
    Turn,
    /// It cannot be taken.
    Shut,
}

/// A price for the steps between some tiles, in place of the tile's and the edge's.
///
/// ```
/// # use marchland::{StepPrice, StepRule, Terrain};
/// let mut terrain = Terrain::shipped();
/// terrain.add_step(StepRule::new(StepPrice::Turn).across("River").for_movement("walk"))?;
/// # Ok::<(), marchland::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepRule {
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) across: Option<String>,
    pub(crate) movement: Vec<String>,
    pub(crate) price: StepPrice,
}

impl StepRule {
    /// A price for every step, until it is narrowed down.
    pub fn new(price: StepPrice) -> Self {
        Self { from: None, to: None, across: None, movement: Vec::new(), price }
    }

    /// Only from tiles with this tag, or of this type.
    #[must_use]
    pub fn from(self, name: impl Into<String>) -> Self {
        Self { from: Some(name.into()), ..self }
    }

    /// Only to tiles with this tag, or of this type.
    #[must_use]
    pub fn to(self, name: impl Into<String>) -> Self {
        Self { to: Some(name.into()), ..self }
    }

    /// Only across an edge of this type.
    #[must_use]
    pub fn across(self, edge_type: impl Into<String>) -> Self {
        Self { across: Some(edge_type.into()), ..self }
    }

    /// Only for this movement type, and any others that are named so.
    #[must_use]
    pub fn for_movement(mut self, name: impl Into<String>) -> Self {
        self.movement.push(name.into());
        self
    }

    /// What it makes a step cost.
    pub fn price(&self) -> StepPrice {
        self.price
    }

    /// The name of the edge type that a step must cross, if it is only across one.
    pub fn edge_type(&self) -> Option<&str> {
        self.across.as_deref()
    }
}

/// The steps that it is for, such as `land to water` or `across River`.
impl fmt::Display for StepRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let between = match (&self.from, &self.to) {
            (Some(from), Some(to)) if folded(from) == folded(to) => Some(format!("along {from}")),
            (Some(from), Some(to)) => Some(format!("{from} to {to}")),
            (Some(from), None) => Some(format!("out of {from}")),
            (None, Some(to)) => Some(format!("into {to}")),
            (None, None) => None,
        };
        let across = self.across.as_ref().map(|edge| format!("across {edge}"));
        let parts: Vec<_> = between.into_iter().chain(across).collect();
        if parts.is_empty() { f.write_str("any step") } else { f.write_str(&parts.join(" ")) }
    }
}

/// The tiles at one end of a step.
#[derive(Clone, Debug, PartialEq, Eq)]
enum End {
    Any,
    /// Folded.
    Named(String),
    Drawn(DrawAs),
}

impl End {
    fn named(name: &Option<String>) -> Self {
        name.as_deref().map_or(Self::Any, |name| Self::Named(folded(name)))
    }

    /// `None` stands for ground in the fog, of which nothing can be said.
    fn admits(&self, tile_type: Option<&TileType>) -> bool {
        match self {
            Self::Any => true,
            Self::Named(name) => tile_type.is_some_and(|it| it.answers_to(name)),
            Self::Drawn(look) => tile_type.is_some_and(|it| it.draw_as == *look),
        }
    }
}

/// A rule with its names looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    /// `None` for a bridge, which takes its edge out of the step and leaves the rest of the price.
    rule: Option<StepRule>,
    ends: [End; 2],
    /// For each end, by tile type.
    admitted: [Vec<bool>; 2],
    across: Option<EdgeId>,
    movements: Vec<MovementId>,
}

impl Entry {
    fn is_for(&self, movement: MovementId) -> bool {
        self.movements.is_empty() || self.movements.contains(&movement)
    }

    #[inline]
    fn joins(&self, [from, to]: [TileId; 2]) -> bool {
        self.admitted[0][usize::from(from.0)] && self.admitted[1][usize::from(to.0)]
    }
}

/// In order of precedence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StepRules(Vec<Entry>);

impl StepRules {
    fn push(&mut self, mut entry: Entry, tile_types: &[TileType]) {
        let admitted = |end: &End| tile_types.iter().map(|it| end.admits(Some(it))).collect();
        entry.admitted = entry.ends.each_ref().map(admitted);
        self.0.push(entry);
    }

    pub(super) fn add(
        &mut self,
        rule: StepRule,
        across: Option<EdgeId>,
        movements: Vec<MovementId>,
        tile_types: &[TileType],
    ) {
        let ends = [&rule.from, &rule.to].map(End::named);
        let admitted = Default::default();
        self.push(Entry { rule: Some(rule), ends, admitted, across, movements }, tile_types);
    }

    /// What `bridged_by_roads` says of an edge type.
    pub(super) fn add_bridge(&mut self, edge: EdgeId, tile_types: &[TileType]) {
        use DrawAs::{Road, Town};
        for looks in [[Road, Road], [Road, Town], [Town, Road]] {
            let ends = looks.map(End::Drawn);
            let admitted = Default::default();
            let movements = Vec::new();
            self.push(
                Entry { rule: None, ends, admitted, across: Some(edge), movements },
                tile_types,
            );
        }
    }

    /// Follows the terrain's list of tile types as it grows. `None` is the unknown type.
    pub(super) fn push_tile_type(&mut self, new: Option<&TileType>) {
        for entry in &mut self.0 {
            for (end, admitted) in entry.ends.iter().zip(&mut entry.admitted) {
                admitted.push(end.admits(new));
            }
        }
    }

    pub(super) fn pop_tile_type(&mut self) {
        self.0.iter_mut().flat_map(|entry| &mut entry.admitted).for_each(|it| _ = it.pop());
    }

    /// As they were given.
    pub fn all(&self) -> impl Iterator<Item = &StepRule> {
        self.0.iter().filter_map(|entry| entry.rule.as_ref())
    }

    pub fn of(&self, movement: MovementId) -> impl Iterator<Item = &StepRule> {
        let entries = self.0.iter().filter(move |entry| entry.is_for(movement));
        entries.filter_map(|entry| entry.rule.as_ref())
    }

    #[inline]
    pub fn is_bridge(&self, edge: EdgeId, types: [TileId; 2]) -> bool {
        self.0.iter().any(|it| it.rule.is_none() && it.across == Some(edge) && it.joins(types))
    }

    /// The rule for a step between tiles of these types, across these edges.
    #[inline]
    pub fn find(
        &self,
        movement: MovementId,
        types: [TileId; 2],
        edges: [Option<EdgeId>; 2],
    ) -> Option<&StepRule> {
        let matches = |entry: &&Entry| {
            entry.rule.is_some()
                && entry.joins(types)
                && entry.is_for(movement)
                && (entry.across.is_none() || edges.contains(&entry.across))
        };
        self.0.iter().find(matches)?.rule.as_ref()
    }

    /// Whether any rule tells these two tile types apart.
    pub fn tell_apart(&self, a: TileId, b: TileId) -> bool {
        let mut ends = self.0.iter().flat_map(|entry| &entry.admitted);
        ends.any(|admitted| admitted[usize::from(a.0)] != admitted[usize::from(b.0)])
    }
}
