//! The units: looking them up, and adding, removing or moving them by force. None may
//! be left where it cannot stand.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    command::Event,
    commit::{by_alliance, replan, vacated},
    game::Game,
    sightings::{changes_seen, keep_exploring, report},
};
use crate::{
    planning::{Changes, Opened},
    rules::{
        FARTHEST_SIGHT, Map, MovementId, OtherUnits, Refusal, Rules, Terrain, Tile, TileId, folded,
    },
    state::{MOST_TEAMS_IN_FOG, MOST_UNITS, Mover, Unit, UnitId},
};

impl Game {
    /// Puts a new unit on the map. There can be 10,000. For what that causes, see
    /// [`Self::take_events`].
    pub fn add_unit(&mut self, unit: Unit) -> Result<UnitId, Refusal> {
        let id = self.state.unused_id();
        if self.state.unit_count() == MOST_UNITS || id.0 == u32::MAX {
            return Err(Refusal::TooMany("units", "10,000"));
        }
        self.unreported = self.replace_units(vec![(id, unit)])?;
        Ok(id)
    }

    /// Takes a unit off the map. For what that causes, see [`Self::take_events`].
    pub fn remove_unit(&mut self, id: UnitId) -> Result<Unit, Refusal> {
        let unit = self.known(id)?.unit.clone();
        let events = self.put(vec![(id, None)]);
        self.unreported.extend(events);
        Ok(unit)
    }

    /// Changes who a unit is or where it stands. Its order is planned again. It keeps what it has
    /// spent, and unless it has moved the points that it has carried.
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
        let movements = units.iter().map(|(_, unit)| check_unit(self.map(), unit));
        let movements = movements.collect::<Result<Vec<_>, _>>()?;
        self.check_room(self.rules().other_units, &units)?;
        if self.rules().fog {
            let stays = |id: &UnitId| units.iter().all(|(changed, _)| changed != id);
            let kept = self.all_teams().iter().filter(|team| team.units.iter().any(stays));
            let names = kept.map(|team| &*team.name).chain(units.iter().map(|it| it.1.team()));
            check_team_count(self.rules(), names.map(folded).collect::<FxHashSet<_>>().len())?;
        }
        let request =
            |&(id, _): &(UnitId, Unit)| Some((id, self.state.get(id)?.order.as_ref()?.unplanned()));
        let orders: Vec<_> = units.iter().filter_map(request).collect();
        let (ids, ordered): (_, Vec<_>) =
            (units.iter().map(|it| it.0).collect(), orders.iter().map(|it| it.0).collect());

        let movers = units
            .into_iter()
            .zip(movements)
            .map(|((id, unit), by)| (id, Some(self.mover_for(id, unit, by))));
        let movers = movers.collect();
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

    fn mover_for(&mut self, id: UnitId, mut unit: Unit, movement: MovementId) -> Mover {
        unit.movement = self.map().terrain().movement_name(movement).into();
        let team = self.state.team_called(&unit.team);
        unit.team = self.state.teams[team.0].name.clone();
        let layer = self.state.layer_called(&unit.layer);
        let Some(old) = self.state.get(id) else { return Mover::new(unit, movement, team, layer) };
        let spent = old.spent.min(unit.speed);
        let carried = if old.unit.at == unit.at { old.carried } else { None };
        Mover { unit, movement, team, layer, spent, carried, order: None, ..old.clone() }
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

    /// Whether there is room for these units, once they have all left the tiles that they are on.
    pub(super) fn check_room(
        &self,
        rule: OtherUnits,
        units: &[(UnitId, Unit)],
    ) -> Result<(), Refusal> {
        let leaving: FxHashSet<_> = units.iter().map(|it| it.0).collect();
        let alliance =
            |unit: &Unit| self.state.find_team(&unit.team).map(|it| self.state.alliance(it));
        let may_share = |a: &Unit, b: &Unit| {
            let are_friends = folded(&a.team) == folded(&b.team)
                || alliance(a).is_some() && alliance(a) == alliance(b);
            are_friends && (rule.stacks_friends() || folded(&a.layer) != folded(&b.layer))
        };
        if rule == OtherUnits::Stack {
            return Ok(());
        }
        let mut placed = FxHashMap::<_, Vec<_>>::default();
        for (_, unit) in units {
            let staying = self.units_at(unit.at).iter().filter(|other| !leaving.contains(other));
            let earlier = placed.entry(unit.at).or_default();
            let others = staying.filter_map(|&id| self.unit(id)).chain(earlier.iter().copied());
            // A stack is all friends, so one of it stands for the rest.
            let most = if rule.stacks_friends() { 1 } else { usize::MAX };
            if let Some(other) = others.take(most).find(|other| !may_share(unit, other)) {
                let [name, other] = [unit, other].map(|unit| unit.name().to_owned());
                return Err(Refusal::Occupied { unit: name, other, at: unit.at });
            }
            earlier.push(unit);
        }
        Ok(())
    }

    /// Refuses more layers than a file may have.
    pub(crate) fn check_layer_count(&self) -> Result<(), Refusal> {
        const MOST_LAYERS: usize = 255;
        if self.state.named_layer_count() > MOST_LAYERS {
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

    /// The units on a tile.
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

/// The unit's movement type on this map, if it is sound and can stand where it is.
pub(super) fn check_unit(map: &Map, unit: &Unit) -> Result<MovementId, Refusal> {
    if unit.name.trim().is_empty() || unit.team.trim().is_empty() {
        return Err(Refusal::EmptyName);
    }
    unit.speed.positive()?;
    if !(1..=FARTHEST_SIGHT).contains(&unit.sight) {
        return Err(Refusal::SightOutOfRange(unit.sight));
    }
    let movement = map.terrain().movement_id(&unit.movement)?;
    check_footing(map.terrain(), unit, movement, map.id_at(map.grid().check(unit.at)?))?;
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
