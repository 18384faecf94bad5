//! The units: looking them up, and adding, removing or moving them by force. None may
//! be left where it cannot stand.

use rustc_hash::FxHashSet;

use super::{
    cargo::Placement,
    command::Event,
    commit::{by_alliance, replan, vacated},
    game::Game,
    sightings::{changes_seen, keep_exploring, report},
};
use crate::{
    planning::{Changes, Opened},
    rules::{
        FARTHEST_SIGHT, Map, MovementId, Refusal, Rules, Terrain, Tile, TileId, check_name_count,
        folded,
    },
    state::{MOST_TEAMS_IN_FOG, MOST_UNITS, Mover, Unit, UnitId},
};

impl Game {
    /// Puts a new unit on the map, or aboard a friend on its tile that has room for it. There can be
    /// 10,000. For what that causes, see [`Self::take_events`].
    pub fn add_unit(&mut self, unit: Unit) -> Result<UnitId, Refusal> {
        let id = self.state.unused_id();
        self.check_unit_count(id)?;
        self.unreported = self.replace_units(vec![(id, unit)])?;
        Ok(id)
    }

    pub(super) fn check_unit_count(&self, new: UnitId) -> Result<(), Refusal> {
        if self.state.unit_count() == MOST_UNITS || new.0 == u32::MAX {
            return Err(Refusal::TooMany("units", "10,000"));
        }
        Ok(())
    }

    /// Takes a unit off the map, and with it any cargo, each with an [`Event::LostWithCarrier`]. For
    /// what that causes, see [`Self::take_events`].
    pub fn remove_unit(&mut self, id: UnitId) -> Result<Unit, Refusal> {
        let unit = self.known(id)?.unit.clone();
        let cargo = self.state.all_cargo(id);
        for &unit in &cargo {
            let team = self.state.mover(unit).unit.team().to_owned();
            self.unreported.push(Event::LostWithCarrier { unit, team });
        }
        let events = self.put(cargo.into_iter().chain([id]).map(|id| (id, None)).collect());
        self.unreported.extend(events);
        Ok(unit)
    }

    /// Changes who a unit is or where it stands. Its order is planned again, or cleared if it changes
    /// team. It keeps what it has spent, and unless it has moved the points that it has carried.
    /// Cargo goes with its carrier, which must still be able to carry it.
    pub fn replace_unit(&mut self, id: UnitId, unit: Unit) -> Result<Vec<Event>, Refusal> {
        self.known(id)?;
        self.replace_units(vec![(id, unit)])
    }

    pub(super) fn place(&mut self, places: &[(UnitId, Tile)]) -> Result<Vec<Event>, Refusal> {
        let mut units = Vec::new();
        let mut events = Vec::new();
        let mut seen = FxHashSet::default();
        for &(id, to) in places {
            let unit = &self.known(id)?.unit;
            if !seen.insert(id) {
                return Err(Refusal::PlacedTwice(unit.name().to_owned()));
            }
            events.extend((unit.at != to).then_some(Event::Placed { unit: id, from: unit.at, to }));
            units.push((id, unit.clone().with_position(to)));
        }
        // A team that loses sight of a unit must not hear where it went.
        let (sightings, others) = self.replace_units(units)?.into_iter().partition(|event| {
            matches!(event, Event::Sighted { .. } | Event::LostFromSight { .. })
        });
        Ok([sightings, events, others].concat())
    }

    /// Adds or changes several units at once.
    pub(crate) fn replace_units(
        &mut self,
        units: Vec<(UnitId, Unit)>,
    ) -> Result<Vec<Event>, Refusal> {
        self.put_units(self.with_carriers(units)?)
    }

    pub(super) fn put_units(&mut self, units: Vec<Placement>) -> Result<Vec<Event>, Refusal> {
        let movements = units.iter().map(|it| check_unit(self.map(), &it.unit, it.aboard));
        let movements = movements.collect::<Result<Vec<_>, _>>()?;
        let ids: Vec<_> = units.iter().map(|it| it.id).collect();
        let leaving: FxHashSet<_> = ids.iter().copied().collect();
        let standing = units.iter().filter(|it| it.aboard.is_none());
        self.state.check_room(standing.map(|it| &it.unit), &leaving)?;
        if self.rules().fog {
            let kept = self
                .all_teams()
                .iter()
                .filter(|team| team.units.iter().any(|id| !leaving.contains(id)));
            let names = kept.map(|team| &*team.name).chain(units.iter().map(|it| it.unit.team()));
            check_team_count(self.rules(), names.map(folded).collect::<FxHashSet<_>>().len())?;
        }
        let mut orders = Vec::new();
        let mut movers = Vec::new();
        for (placement, movement) in units.into_iter().zip(movements) {
            let id = placement.id;
            let new = self.mover_for(placement, movement);
            let old = self.state.get(id).filter(|old| old.team == new.team);
            orders.extend(
                old.and_then(|old| old.order.as_ref()).map(|order| (id, order.unplanned())),
            );
            movers.push((id, Some(new)));
        }
        let ordered: Vec<_> = orders.iter().map(|it| it.0).collect();
        let mut events = std::mem::take(&mut self.unreported);
        events.extend(self.put(movers));
        self.state.drop_void_points(ids);
        events.extend(self.give_first_orders(orders));
        for (alliance, units) in by_alliance(&self.state, ordered.into_iter().map(|id| (id, id))) {
            events
                .extend(replan(&mut self.state, alliance, |planner| planner.pass_room_on(&units)));
            events.extend(keep_exploring(&mut self.state, alliance));
        }
        Ok(events)
    }

    fn mover_for(
        &mut self,
        Placement { id, mut unit, aboard }: Placement,
        movement: MovementId,
    ) -> Mover {
        unit.movement = self.map().terrain().movement_name(movement).into();
        let team = self.state.team_called(&unit.team);
        unit.team = self.state.teams[team.0].name.clone();
        let layer = self.state.layer_called(&unit.layer);
        let Some(old) = self.state.get(id) else {
            return Mover { aboard, ..Mover::new(unit, movement, team, layer) };
        };
        let spent = old.spent.min(unit.speed);
        let carried = if old.unit.at == unit.at { old.carried } else { None };
        let duty = if old.team == team { old.duty } else { None };
        Mover {
            unit,
            movement,
            team,
            layer,
            spent,
            carried,
            aboard,
            duty,
            order: None,
            ..old.clone()
        }
    }

    /// Adds, replaces or removes units, and brings the orders that they bear on up to date.
    fn put(&mut self, movers: Vec<(UnitId, Option<Mover>)>) -> Vec<Event> {
        self.history.forget();
        let state = &mut self.state;
        let mut left = Vec::new();
        let mut affected = Vec::new();
        let (ids, before): (Vec<_>, _) =
            (movers.iter().map(|it| it.0).collect(), changes_seen(state));
        for (id, mover) in movers {
            let teams = state.get(id).into_iter().chain(&mover).map(|mover| mover.team);
            affected.extend(teams.map(|team| state.alliance(team)));
            left.extend(state.put(id, mover).map(|old| old.unit.at));
        }
        state.forget_for_teams_that_are_gone();
        let sighted = state.look(&ids, &[]);
        let after = changes_seen(state);
        let mut events = report(state, sighted);
        let fog = state.rules.fog;
        let was_left = |tile| left.contains(&tile);
        let opened =
            if left.is_empty() { Opened::Nothing } else { vacated(&state.rules, &was_left) };
        let changes = Changes::outside_turn(opened);
        for alliance in state.alliances() {
            let is_unaware =
                fog && before[alliance.0] == after[alliance.0] && !affected.contains(&alliance);
            if state.teams[alliance.0].ordered.is_empty() || is_unaware {
                continue;
            }
            let mut friends = ids.clone();
            friends
                .retain(|&id| state.get(id).is_some_and(|it| state.alliance(it.team) == alliance));
            events.extend(replan(state, alliance, |planner| {
                friends.into_iter().for_each(|id| planner.set_unpromised(id, None));
                planner.review_all(changes);
            }));
            events.extend(keep_exploring(state, alliance));
        }
        events
    }

    /// Refuses more layers than a file may have.
    pub(crate) fn check_layer_count(&self) -> Result<(), Refusal> {
        const MOST_LAYERS: usize = 255;
        if self.state.layer_names().len() > MOST_LAYERS {
            return Err(Refusal::TooMany("layers", "255"));
        }
        Ok(())
    }

    /// A unit, unless it has been removed.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.state.get(id).map(|mover| &mover.unit)
    }

    /// Every unit, in the order they were added.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.movers().map(|(id, mover)| (id, &mover.unit))
    }

    /// The units on a tile, without their cargo.
    pub fn units_at(&self, tile: Tile) -> &[UnitId] {
        if self.map().grid().contains(tile) { self.state.crowd.at(tile) } else { &[] }
    }

    /// The first unit with this name, in any letter case.
    pub fn unit_named(&self, name: &str) -> Result<UnitId, Refusal> {
        let key = folded(name);
        let found = self.units().find(|(_, unit)| folded(unit.name()) == key);
        let names = self.units().map(|(_, unit)| unit.name());
        found.map(|(id, _)| id).ok_or_else(|| Refusal::unknown_name("unit", name, names))
    }

    pub(crate) fn known(&self, id: UnitId) -> Result<&Mover, Refusal> {
        self.state.get(id).ok_or(Refusal::NoSuchUnit)
    }

    pub(crate) fn movers(&self) -> impl Iterator<Item = (UnitId, &Mover)> {
        self.state.movers()
    }
}

/// The unit's movement type on this map, if it is sound, and is aboard or can stand where it is.
pub(super) fn check_unit(
    map: &Map,
    unit: &Unit,
    aboard: Option<UnitId>,
) -> Result<MovementId, Refusal> {
    if unit.name.trim().is_empty() || unit.team.trim().is_empty() {
        return Err(Refusal::EmptyName);
    }
    unit.speed.positive()?;
    if !(1..=FARTHEST_SIGHT).contains(&unit.sight) {
        return Err(Refusal::SightOutOfRange(unit.sight));
    }
    let movement = map.terrain().movement_id(&unit.movement)?;
    if unit.seen_within == Some(0) {
        return Err(Refusal::NeverSeen);
    }
    check_name_count(&unit.carries)?;
    unit.carries.iter().try_for_each(|name| map.terrain().movement_id(name).map(drop))?;
    let ground = map.id_at(map.grid().check(unit.at)?);
    if aboard.is_none() {
        check_footing(map.terrain(), unit, movement, ground)?;
    }
    Ok(movement)
}

pub(super) fn check_footing(
    terrain: &Terrain,
    unit: &Unit,
    movement: MovementId,
    ground: TileId,
) -> Result<(), Refusal> {
    terrain.tile_cost(movement, ground).map(drop).ok_or_else(|| Refusal::CannotStand {
        unit: unit.name().to_owned(),
        tile_type: terrain.tile_type(ground).name.clone(),
        at: unit.at,
    })
}

pub(super) fn check_team_count(rules: &Rules, teams: usize) -> Result<(), Refusal> {
    (!rules.fog || teams <= MOST_TEAMS_IN_FOG)
        .then_some(())
        .ok_or(Refusal::TooMany("teams in fog", "32"))
}
