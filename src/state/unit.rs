//! A unit: as it is described, and as a game holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    UnitId,
    ids::{LayerId, TeamId},
    order::Order,
    schedule::{FOR_GOOD, Visit},
};
use crate::{
    routing::{Carried, Start},
    rules::{Clock, ExtraCosts, MovementId, Points, Tile, WALK, is_same_name},
};

pub(crate) const PLAYER: &str = "Player";
pub(crate) const MOST_UNITS: usize = 10_000;
/// The longest stun, in turns.
pub(crate) const LONGEST_STUN: u32 = 1000;

/// Who a unit is and where it stands.
///
/// ```
/// # use marchland::Unit;
/// let skiff = Unit::new("Skiff", (0, 1)).with_speed(3).with_movement("hover");
/// assert_eq!(skiff.team(), "Player");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "movement", derive(bevy::reflect::Reflect), reflect(no_auto_register))]
pub struct Unit {
    pub(crate) name: Arc<str>,
    pub(crate) at: Tile,
    pub(crate) speed: Points,
    pub(crate) movement: Arc<str>,
    pub(crate) team: Arc<str>,
    pub(crate) sight: u32,
    pub(crate) layer: Arc<str>,
    pub(crate) ignores_zones: bool,
    pub(crate) exerts_zone: bool,
    pub(crate) seen_within: Option<u32>,
    pub(crate) capacity: u32,
    pub(crate) carries: Vec<String>,
}

impl Unit {
    /// A walker of speed 2 on the team `Player`.
    pub fn new(name: &str, at: impl Into<Tile>) -> Self {
        let movement = WALK.into();
        let team = PLAYER.into();
        Self {
            name: name.into(),
            at: at.into(),
            speed: Points::whole(2),
            movement,
            team,
            sight: 2,
            layer: "".into(),
            ignores_zones: false,
            exerts_zone: true,
            seen_within: None,
            capacity: 0,
            carries: Vec::new(),
        }
    }

    /// Sets its name.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the tile on which it stands.
    #[must_use]
    pub fn with_position(self, at: impl Into<Tile>) -> Self {
        Self { at: at.into(), ..self }
    }

    /// Sets the points that it has each turn.
    #[must_use]
    pub fn with_speed(self, speed: impl Into<Points>) -> Self {
        Self { speed: speed.into(), ..self }
    }

    /// Sets its movement type, by name.
    #[must_use]
    pub fn with_movement(self, movement: &str) -> Self {
        Self { movement: movement.into(), ..self }
    }

    /// Sets its team, by name.
    #[must_use]
    pub fn with_team(self, team: &str) -> Self {
        Self { team: team.into(), ..self }
    }

    /// Sets how many tiles it sees in fog, from 1 to 20. The default is 2.
    #[must_use]
    pub fn with_sight(self, sight: u32) -> Self {
        Self { sight, ..self }
    }

    /// Sets its layer, such as `"civilian"`. Friends of different layers take none of each other's
    /// room. The default is the empty name.
    #[must_use]
    pub fn with_layer(self, layer: &str) -> Self {
        Self { layer: layer.into(), ..self }
    }

    /// Sets whether it moves as if rivals had no zones of control. The default is false.
    #[must_use]
    pub fn with_ignores_zones(self, ignores_zones: bool) -> Self {
        Self { ignores_zones, ..self }
    }

    /// Sets whether it has a zone of control. The default is true.
    #[must_use]
    pub fn with_exerts_zone(self, exerts_zone: bool) -> Self {
        Self { exerts_zone, ..self }
    }

    /// Sets, for fog, from how many steps at most a rival sees it: 1 or more. The default is `None`,
    /// for as far as the rival's sight goes.
    #[must_use]
    pub fn with_seen_within(self, steps: impl Into<Option<u32>>) -> Self {
        Self { seen_within: steps.into(), ..self }
    }

    /// Lets it take so many friends aboard, of these movement types, or with none of any.
    #[must_use]
    pub fn with_capacity(self, capacity: u32, carries: &[&str]) -> Self {
        Self { capacity, carries: carries.iter().map(|&name| name.into()).collect(), ..self }
    }

    /// From how many steps at most a rival sees it in fog, if it is hidden.
    pub fn seen_within(&self) -> Option<u32> {
        self.seen_within
    }

    /// How many friends it can take aboard.
    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// The movement types that it takes aboard. With none it takes any.
    pub fn carries(&self) -> &[String] {
        &self.carries
    }

    /// Whether this is the name of its team or its layer.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        is_same_name(&self.team, name) || is_same_name(&self.layer, name)
    }

    /// The name of its layer.
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// Whether it moves as if rivals had no zones of control.
    pub fn ignores_zones(&self) -> bool {
        self.ignores_zones
    }

    /// Whether it has a zone of control.
    pub fn exerts_zone(&self) -> bool {
        self.exerts_zone
    }

    /// How many tiles it sees in fog.
    pub fn sight(&self) -> u32 {
        self.sight
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tile on which it stands.
    pub fn at(&self) -> Tile {
        self.at
    }

    /// The points that it has each turn.
    pub fn speed(&self) -> Points {
        self.speed
    }

    /// The name of its movement type.
    pub fn movement(&self) -> &str {
        &self.movement
    }

    /// The name of its team.
    pub fn team(&self) -> &str {
        &self.team
    }
}

/// A unit in play.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mover {
    pub unit: Unit,
    pub movement: MovementId,
    pub team: TeamId,
    pub layer: LayerId,
    /// What is gone of this turn's points.
    pub spent: Points,
    /// For how many turns it cannot move, this one included.
    pub stunned: u32,
    pub extra_costs: Option<Arc<ExtraCosts>>,
    pub carried: Option<Carried>,
    /// The carrier that it is aboard.
    pub aboard: Option<UnitId>,
    pub order: Option<Order>,
    pub duty: Option<Duty>,
    /// In fog: the turns that had been played when it set out to look at remembered rivals. It
    /// goes back to none that has been seen since, so it does not pace between two guards.
    pub looking_since: Option<u64>,
}

/// What a unit does until it is told otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Duty {
    Hold,
    /// It gives itself one order after another.
    Explore,
}

impl Mover {
    /// With all its points, and nothing to do.
    pub fn new(unit: Unit, movement: MovementId, team: TeamId, layer: LayerId) -> Self {
        Self {
            unit,
            movement,
            team,
            layer,
            spent: Points::ZERO,
            stunned: 0,
            extra_costs: None,
            carried: None,
            aboard: None,
            order: None,
            duty: None,
            looking_since: None,
        }
    }

    /// Its tile, unless it is aboard a carrier.
    pub fn stands_on(&self) -> Option<Tile> {
        self.aboard.is_none().then_some(self.unit.at)
    }

    /// Whether a visit of an order of its own is spent aboard: the first, on the carrier that it has
    /// yet to leave, or the last, on the one that it steps onto.
    pub fn is_aboard_during(&self, order: &Order, visit: &Visit) -> bool {
        if visit.enters == 0 {
            return self.aboard.is_some();
        }
        visit.leaves == FOR_GOOD && order.is_promised() && order.boards().is_some()
    }

    /// The tile on which an order has it end its moves of a turn, unless it has none or is then aboard.
    pub fn stops_on(&self, order: &Order, turn: u64) -> Option<Tile> {
        let tile = order.schedule.tiles_in(turn).next_back()?;
        if self.aboard.is_none() && order.boards().is_none() {
            return Some(tile);
        }
        let visit = order.schedule.visits(self.unit.at).find(|visit| visit.leaves > turn)?;
        (!self.is_aboard_during(order, &visit)).then_some(tile)
    }

    pub fn start(&self) -> Start {
        let gone = self.spent.max(self.unit.speed * self.stunned);
        Start { at: self.unit.at, time: Clock(gone.0), carried: self.carried }
    }

    pub fn points_left(&self) -> Points {
        self.unit.speed - Points(self.start().time.0)
    }
}
