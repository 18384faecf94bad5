//! Changes to the set-up: units, map and rules. None may leave a unit where it cannot stand.

use std::sync::Arc;

use super::{
    Event, Game, MOST_UNITS, Order, Piece, TeamId, Unit, UnitId, crowd::Crowd, game::Team,
};
use crate::{
    routing::{Atlas, Carried},
    rules::{
        Map, MovementId, OtherUnits, Refusal, Rules, Shortfall, Terrain, Tile, TileId, folded,
    },
};

impl Game {
    /// Puts a new unit on the map. There can be 10,000.
    pub fn add_unit(&mut self, unit: Unit) -> Result<UnitId, Refusal> {
        if self.unit_count == MOST_UNITS {
            return Err(Refusal::TooMany("units", "10,000"));
        }
        let id = UnitId(self.position.pieces.len() as u32);
        let piece = self.admit(id, unit)?;
        self.position.pieces.push(None);
        self.seat(id, piece);
        Ok(id)
    }

    /// Takes a unit off the map.
    pub fn remove_unit(&mut self, id: UnitId) -> Result<Unit, Refusal> {
        let slot = self.position.pieces.get_mut(id.0 as usize);
        let piece = slot.and_then(Option::take).ok_or(Refusal::NoSuchUnit)?;
        self.crowd.remove(id, piece.unit.at);
        self.teams[piece.team.0].units -= 1;
        self.unit_count -= 1;
        self.forget_history();
        Ok(piece.unit)
    }

    /// Changes who a unit is or where it stands. Its order is planned again.
    pub fn replace_unit(&mut self, id: UnitId, unit: Unit) -> Result<Vec<Event>, Refusal> {
        let stops = self.known(id)?.order.as_ref().map(Order::stops);
        let piece = self.admit(id, unit)?;
        self.remove_unit(id)?;
        self.seat(id, piece);
        Ok(self.plan_afresh(stops.map(|stops| (id, stops)).into_iter().collect()))
    }

    fn admit(&mut self, id: UnitId, mut unit: Unit) -> Result<Piece, Refusal> {
        if unit.name.trim().is_empty() || unit.team.trim().is_empty() {
            return Err(Refusal::EmptyName);
        }
        unit.speed.positive()?;
        let terrain = self.map.terrain();
        let movement = terrain.movement_id(&unit.movement)?;
        check_footing(terrain, &unit, movement, self.map.id_at(self.map.grid().check(unit.at)?))?;
        self.check_room(&self.rules, id, &unit)?;
        unit.movement = terrain.movement_name(movement).into();
        let team = self.team_called(&unit.team);
        unit.team = self.teams[team.0].name.clone();
        Ok(Piece { unit, movement, team, carried: None, order: None })
    }

    fn seat(&mut self, id: UnitId, piece: Piece) {
        self.crowd.add(id, piece.unit.at);
        self.teams[piece.team.0].units += 1;
        self.unit_count += 1;
        self.position.pieces[id.0 as usize] = Some(piece);
        self.forget_history();
    }

    fn check_room(&self, rules: &Rules, id: UnitId, unit: &Unit) -> Result<(), Refusal> {
        match self.crowd.at(unit.at).iter().find(|&&other| other != id) {
            Some(&other) if rules.other_units != OtherUnits::Stack => Err(Refusal::Occupied {
                unit: unit.name().to_owned(),
                other: self.piece(other).unit.name().to_owned(),
                at: unit.at,
            }),
            _ => Ok(()),
        }
    }

    pub(super) fn team_called(&mut self, name: &str) -> TeamId {
        let key = folded(name);
        TeamId(self.teams.iter().position(|team| team.key == key).unwrap_or_else(|| {
            self.teams.push(Team { name: name.into(), key, computer: false, units: 0 });
            self.teams.len() - 1
        }))
    }

    /// Hands a team that has units to the computer, or takes it back. The computer's teams make
    /// for the flags.
    pub fn set_computer(&mut self, team: &str, computer: bool) -> Result<(), Refusal> {
        let key = folded(team);
        let Some((id, ..)) = self.teams().find(|(id, ..)| self.teams[id.0].key == key) else {
            return Err(Refusal::unknown_name("team", team, self.teams().map(|team| team.1)));
        };
        self.teams[id.0].computer = computer;
        Ok(())
    }

    /// Changes the rules, and plans every order again.
    pub fn set_rules(&mut self, rules: Rules) -> Result<Vec<Event>, Refusal> {
        self.units().try_for_each(|(id, unit)| self.check_room(&rules, id, unit))?;
        (self.rules, self.atlas) = (rules, Atlas::default());
        Ok(self.plan_all_again())
    }

    pub(super) fn set_tiles(&mut self, tiles: &[Tile], name: &str) -> Result<Vec<Event>, Refusal> {
        let tile_type = self.map.terrain().tile_id(name)?;
        for &tile in tiles {
            for piece in
                self.crowd.at(self.map.grid().check(tile)?).iter().map(|&id| self.piece(id))
            {
                check_footing(self.map.terrain(), &piece.unit, piece.movement, tile_type)?;
            }
        }
        let map = Arc::make_mut(&mut self.map);
        tiles.iter().for_each(|&tile| map.put_tile(tile, tile_type));
        self.atlas.edit(map, &self.rules, tiles);
        Ok(self.plan_all_again())
    }

    pub(crate) fn set_edges(
        &mut self,
        sides: &[(Tile, Tile)],
        name: Option<&str>,
    ) -> Result<Vec<Event>, Refusal> {
        sides.iter().try_for_each(|&(a, b)| self.map.side(a, b).map(drop))?;
        let map = Arc::make_mut(&mut self.map);
        sides.iter().try_for_each(|&(a, b)| map.set_edge(a, b, name))?;
        let tiles: Vec<_> = sides.iter().flat_map(|&(a, b)| [a, b]).collect();
        self.atlas.edit(map, &self.rules, &tiles);
        Ok(self.plan_all_again())
    }

    /// Puts another map under the units and flags, and plans every order again.
    pub fn set_map(&mut self, map: Map) -> Result<Vec<Event>, Refusal> {
        let (mut pieces, mut crowd) = (self.position.pieces.clone(), Crowd::new(*map.grid()));
        for (id, _) in self.pieces() {
            let Some(piece) = &mut pieces[id.0 as usize] else { continue };
            piece.movement = map.terrain().movement_id(&piece.unit.movement)?;
            let ground = map.id_at(map.grid().check(piece.unit.at)?);
            check_footing(map.terrain(), &piece.unit, piece.movement, ground)?;
            let stops = piece.order.iter().flat_map(Order::stops);
            stops.map(|stop| map.grid().check(stop)).collect::<Result<Vec<_>, _>>()?;
            crowd.add(id, piece.unit.at);
        }
        self.flags().iter().try_for_each(|flag| map.grid().check(flag.at()).map(drop))?;
        (self.position.pieces, self.crowd) = (pieces, crowd);
        (self.map, self.atlas) = (Arc::new(map), Atlas::default());
        Ok(self.plan_all_again())
    }

    fn plan_all_again(&mut self) -> Vec<Event> {
        self.forget_history();
        let carriers = self.pieces().filter_map(|(id, piece)| Some((id, piece.carried?)));
        let void: Vec<_> = carriers.filter(|&(id, carried)| !self.may_carry(id, carried)).collect();
        for (id, _) in void {
            self.piece_mut(id).carried = None;
        }
        let orders =
            self.pieces().filter_map(|(id, piece)| Some((id, piece.order.as_ref()?.stops())));
        self.plan_afresh(orders.collect())
    }

    fn may_carry(&self, id: UnitId, carried: Carried) -> bool {
        self.rules.shortfall == Shortfall::Carry
            && self.planner(id).price(self.piece(id).unit.at, carried.toward).is_some()
    }

    /// The same map, teams and flags, for a saved game to put its units on.
    pub(crate) fn without_units(&self) -> Self {
        let mut game = self.clone();
        self.units().for_each(|(id, _)| drop(game.remove_unit(id)));
        game.position.pieces.clear();
        game
    }

    /// Gives a unit what a saved game says it had. False if no game could have come to that.
    pub(crate) fn resume_unit(
        &mut self,
        id: UnitId,
        carried: Option<Carried>,
        order: Option<Order>,
    ) -> bool {
        let sound = carried.is_none_or(|carried| self.may_carry(id, carried))
            && order.as_ref().is_none_or(|order| self.is_sound(id, order));
        let piece = self.piece_mut(id);
        (piece.carried, piece.order) = (carried, order);
        sound
    }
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
