//! Changes to the set-up: units, map and rules. None may leave a unit where it cannot stand.

use std::sync::Arc;

use super::{
    command::Event,
    game::Game,
    orders::{give_afresh, replan},
};
use crate::{
    planning::{Draft, OrderRequest, View},
    routing::Carried,
    rules::{
        Map, MovementId, OtherUnits, Points, Refusal, Rules, Shortfall, Terrain, Tile, TileId,
    },
    state::{MOST_UNITS, Mover, State, Unit, UnitId},
};

impl Game {
    /// Puts a new unit on the map. There can be 10,000.
    pub fn add_unit(&mut self, unit: Unit) -> Result<UnitId, Refusal> {
        if self.state.unit_count() == MOST_UNITS {
            return Err(Refusal::TooMany("units", "10,000"));
        }
        let id = self.state.unused_id();
        let mover = self.admit(id, unit)?;
        self.put(id, Some(mover));
        Ok(id)
    }

    /// Takes a unit off the map.
    pub fn remove_unit(&mut self, id: UnitId) -> Result<Unit, Refusal> {
        let unit = self.known(id)?.unit.clone();
        self.put(id, None);
        Ok(unit)
    }

    /// Changes who a unit is or where it stands. Its order is planned again.
    pub fn replace_unit(&mut self, id: UnitId, unit: Unit) -> Result<Vec<Event>, Refusal> {
        let order =
            self.known(id)?.order.as_ref().map(|order| (id, OrderRequest::new(order.stops())));
        let mover = self.admit(id, unit)?;
        self.put(id, Some(mover));
        let Some(order) = order else { return Ok(Vec::new()) };
        let events = give_afresh(&mut self.state, vec![order]);
        let team = self.state.mover(id).team;
        replan(&mut self.state, team, None, |draft| draft.pass_room_on(&[id]));
        Ok(events)
    }

    fn admit(&mut self, id: UnitId, mut unit: Unit) -> Result<Mover, Refusal> {
        if unit.name.trim().is_empty() || unit.team.trim().is_empty() {
            return Err(Refusal::EmptyName);
        }
        unit.speed.positive()?;
        let movement = check_place(self.map(), &unit)?;
        self.check_room(self.rules(), id, &unit)?;
        unit.movement = self.map().terrain().movement_name(movement).into();
        let team = self.state.team_called(&unit.team);
        unit.team = self.state.teams[team.0].name.clone();
        Ok(Mover { unit, movement, team, spent: Points::ZERO, carried: None, order: None })
    }

    /// Adds, replaces or removes a unit, and brings the orders that it bears on up to date.
    fn put(&mut self, id: UnitId, mover: Option<Mover>) {
        self.history.forget();
        let state = &mut self.state;
        let (new_team, new_tile) = mover.as_ref().map(|mover| (mover.team, mover.unit.at)).unzip();
        let old_tile = state.put(id, mover).map(|old| old.unit.at);
        for team in state.team_ids() {
            if state.teams[team.0].ordered.is_empty() {
                continue;
            }
            let mut draft = Draft::new(View::new(state, team));
            if new_team == Some(team) {
                draft.clear(id);
            }
            draft.review_near(&[old_tile, new_tile].into_iter().flatten().collect::<Vec<_>>());
            for (unit, order) in draft.into_changes() {
                let old = state.mover(unit).order.as_ref();
                if let Some(due) = old.and_then(|order| order.due(state.position.turns_played)) {
                    self.disturbed.entry(unit).or_insert(due);
                }
                state.update(unit, |mover| mover.order = order);
            }
        }
    }

    fn check_room(&self, rules: &Rules, id: UnitId, unit: &Unit) -> Result<(), Refusal> {
        match self.units_at(unit.at).iter().find(|&&other| other != id) {
            Some(&other) if rules.other_units != OtherUnits::Stack => Err(Refusal::Occupied {
                unit: unit.name().to_owned(),
                other: self.state.mover(other).unit.name().to_owned(),
                at: unit.at,
            }),
            _ => Ok(()),
        }
    }

    /// Hands a team that has units to the computer, or takes it back. The computer's teams make
    /// for the flags.
    pub fn set_computer(&mut self, team: &str, computer: bool) -> Result<(), Refusal> {
        let found =
            self.state.find_team(team).filter(|id| !self.state.teams[id.0].units.is_empty());
        let Some(id) = found else {
            return Err(Refusal::unknown_name("team", team, self.teams().map(|team| team.1)));
        };
        self.state.teams[id.0].computer = computer;
        Ok(())
    }

    /// Changes the rules, and plans every order again.
    pub fn set_rules(&mut self, rules: Rules) -> Result<Vec<Event>, Refusal> {
        self.units().try_for_each(|(id, unit)| self.check_room(&rules, id, unit))?;
        self.move_over(self.state.emptied(self.shared_map(), rules))
    }

    /// Puts another map under the units and flags, and plans every order again.
    pub fn set_map(&mut self, map: Map) -> Result<Vec<Event>, Refusal> {
        self.move_over(self.state.emptied(Arc::new(map), self.state.rules))
    }

    /// Moves the units and their orders over to an emptied state, which takes this one's place.
    fn move_over(&mut self, mut state: State) -> Result<Vec<Event>, Refusal> {
        let (grid, mut orders) = (*state.map.grid(), Vec::new());
        for (id, mover) in self.movers() {
            let movement = check_place(&state.map, &mover.unit)?;
            if let Some(stops) = mover.order.as_ref().map(|order| order.stops()) {
                stops.iter().try_for_each(|&stop| grid.check(stop).map(drop))?;
                orders.push((id, stops));
            }
            state.put(id, Some(Mover { movement, order: None, ..mover.clone() }));
        }
        self.flags().iter().try_for_each(|flag| grid.check(flag.at()).map(drop))?;
        self.state = state;
        self.after_edit();
        Ok(self.give_first_orders(orders))
    }

    /// Gives units without orders their stops, all at once. Reports the orders that are dropped.
    pub(crate) fn give_first_orders(&mut self, orders: Vec<(UnitId, Vec<Tile>)>) -> Vec<Event> {
        let requests = orders.into_iter().map(|(id, stops)| (id, OrderRequest::new(stops)));
        give_afresh(&mut self.state, requests.collect())
    }

    pub(super) fn set_tiles(&mut self, tiles: &[Tile], name: &str) -> Result<Vec<Event>, Refusal> {
        let (map, terrain) = (self.map(), self.map().terrain());
        let (tile_type, mut cheaper) = (terrain.tile_id(name)?, false);
        for &tile in tiles {
            for &id in self.units_at(map.grid().check(tile)?) {
                let mover = self.state.mover(id);
                check_footing(terrain, &mover.unit, mover.movement, tile_type)?;
            }
            cheaper |= is_cheaper(terrain, |by| {
                [map.id_at(tile), tile_type].map(|id| terrain.tile_cost(by, id))
            });
        }
        let map = Arc::make_mut(&mut self.state.map);
        tiles.iter().for_each(|&tile| map.put_tile(tile, tile_type));
        Ok(self.follow_map(tiles, cheaper))
    }

    pub(crate) fn set_edges(
        &mut self,
        sides: &[(Tile, Tile)],
        name: Option<&str>,
    ) -> Result<Vec<Event>, Refusal> {
        let (map, terrain) = (self.map(), self.map().terrain());
        let old = sides.iter().map(|&(a, b)| Ok(map.edge_at(a, map.side(a, b)?)));
        let old = old.collect::<Result<Vec<_>, Refusal>>()?;
        let new = name.map(|name| terrain.edge_id(name)).transpose()?;
        let cost =
            |by, edge: Option<_>| edge.map_or(Some(Points::ZERO), |id| terrain.edge_cost(by, id));
        let cheaper =
            old.into_iter().any(|old| is_cheaper(terrain, |by| [cost(by, old), cost(by, new)]));
        let map = Arc::make_mut(&mut self.state.map);
        sides.iter().try_for_each(|&(a, b)| map.put_edge(a, b, new))?;
        let tiles: Vec<_> = sides.iter().flat_map(|&(a, b)| [a, b]).collect();
        Ok(self.follow_map(&tiles, cheaper))
    }

    /// Plans again the orders on which a change to these tiles or their edges bears.
    fn follow_map(&mut self, tiles: &[Tile], cheaper: bool) -> Vec<Event> {
        let State { tables, map, rules, .. } = &mut self.state;
        tables.edit(map, rules, tiles, cheaper);
        self.after_edit();
        let state = &self.state;
        let outdated = |team| Draft::new(View::new(state, team)).outdated_by(tiles, cheaper);
        let orders = state.team_ids().flat_map(outdated).collect();
        give_afresh(&mut self.state, orders)
    }

    fn after_edit(&mut self) {
        self.history.forget();
        let carriers = self.movers().filter_map(|(id, mover)| Some((id, mover.carried?)));
        let void: Vec<_> = carriers.filter(|&(id, carried)| !self.may_carry(id, carried)).collect();
        void.into_iter().for_each(|(id, _)| self.state.update(id, |mover| mover.carried = None));
    }

    pub(super) fn may_carry(&self, id: UnitId, carried: Carried) -> bool {
        let price =
            || self.state.router(id).ground.price(self.state.mover(id).unit.at, carried.toward);
        self.rules().shortfall == Shortfall::Carry && price().is_some()
    }
}

/// Whether any movement type's price falls. `prices` gives the old and the new, `None` for shut.
fn is_cheaper(terrain: &Terrain, prices: impl Fn(MovementId) -> [Option<Points>; 2]) -> bool {
    let movements = (0..=u8::MAX).map(MovementId).take(terrain.movement_names().count());
    movements.map(prices).any(|[old, new]| new.is_some_and(|new| old.is_none_or(|old| new < old)))
}

/// The unit's movement type on this map, if it can stand where it is.
fn check_place(map: &Map, unit: &Unit) -> Result<MovementId, Refusal> {
    let movement = map.terrain().movement_id(&unit.movement)?;
    check_footing(map.terrain(), unit, movement, map.id_at(map.grid().check(unit.at)?))?;
    Ok(movement)
}

fn check_footing(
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
