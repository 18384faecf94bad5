//! Changes to the map and the rules. None may leave a unit where it cannot stand.

use std::sync::Arc;

use super::{
    command::Event,
    commit::{give_afresh, replan},
    game::Game,
    sightings,
    units::{check_footing, check_team_count, check_unit},
};
use crate::{
    planning::{Changes, Opened},
    rules::{ExtraCosts, Map, MovementId, Points, Refusal, Rules, Terrain, Tile},
    state::{Mover, Order, State, UnitId},
};

impl Game {
    /// Changes the rules, and plans every order again.
    pub fn set_rules(&mut self, rules: Rules) -> Result<Vec<Event>, Refusal> {
        let mut trial = self.state.clone();
        trial.rules = rules;
        trial.check_room_for_all()?;
        check_team_count(&rules, self.teams().count())?;
        self.move_over(self.state.emptied(self.shared_map(), rules), true)
    }

    /// Puts another map under the units and flags, and plans every order again.
    pub fn set_map(&mut self, map: Map) -> Result<Vec<Event>, Refusal> {
        self.move_over(self.state.emptied(Arc::new(map), self.state.rules), true)
    }

    /// Keeps the map's symbols and edges, and reads them with other types, as when their file changes.
    pub fn set_terrain(&mut self, terrain: Terrain) -> Result<Vec<Event>, Refusal> {
        self.set_map(self.map().with_terrain(terrain)?)
    }

    /// Cuts or extends the map at the right and the bottom, with the named tile type. The units,
    /// flags, orders and extra costs that then lie off it go. Returns how many units and flags that is.
    pub fn resize(&mut self, width: usize, height: usize, filling: &str) -> Result<usize, Refusal> {
        let map = self.map().resized(width, height, self.map().terrain().tile_id(filling)?)?;
        let grid = *map.grid();
        let mut cropped = Self::of(self.state.clone());
        let on_grid = |costs: &mut Arc<ExtraCosts>| {
            let mut kept = costs.to_vec();
            kept.retain(|cost| grid.contains(cost.0));
            ExtraCosts::new(&grid, &kept).into_iter().for_each(|new| *costs = Arc::new(new));
        };
        self.flags()
            .iter()
            .filter(|it| !grid.contains(it.at()))
            .for_each(|it| cropped.remove_flag(it.at()));
        cropped.state.position.extra_costs.values_mut().for_each(on_grid);
        for (id, mover) in self.movers() {
            let mut mover = mover.clone();
            mover.order.take_if(|order| !order.named_tiles().all(|tile| grid.contains(tile)));
            mover.extra_costs.iter_mut().for_each(on_grid);
            cropped.state.put(id, grid.contains(mover.unit.at).then_some(mover));
        }
        cropped.move_over(cropped.state.emptied(Arc::new(map), self.state.rules), false)?;
        let lost = self.state.position.size() - cropped.state.position.size();
        *self = cropped;
        Ok(lost)
    }

    /// Sets whether the pictures of a map made in Tiled stay when a tile is given another type.
    pub fn set_keeps_art(&mut self, keeps_art: bool) {
        Arc::make_mut(&mut self.state.map).keeps_art = keeps_art;
    }

    /// A copy in which every team knows all, with its orders planned again.
    #[cfg(feature = "movement")]
    pub(crate) fn without_fog(&self) -> Self {
        let state = self.state.emptied(self.shared_map(), Rules { fog: false, ..self.state.rules });
        let mut clear = Self::of(self.state.clone());
        clear.move_over(state, false).ok();
        clear
    }

    /// Leaves each team knowing only what it sees now, as at the start of a scenario.
    pub fn forget_explored(&mut self) {
        self.move_over(self.state.emptied(self.shared_map(), self.state.rules), false).ok();
    }

    /// Moves the units and their orders over to an emptied state, which takes this one's place.
    fn move_over(&mut self, mut state: State, remembers: bool) -> Result<Vec<Event>, Refusal> {
        let grid = *state.map.grid();
        let mut orders = Vec::new();
        let on_grid = |old: &ExtraCosts| ExtraCosts::new(&grid, &old.to_vec()).map(Arc::new);
        for (id, mover) in self.movers() {
            let movement = check_unit(&state.map, &mover.unit, mover.aboard)?;
            if let Some(order) = &mover.order {
                order.named_tiles().try_for_each(|tile| grid.check(tile).map(drop))?;
                orders.push((id, order.unplanned()));
            }
            let extra_costs = mover.extra_costs.as_deref().map(on_grid).transpose()?;
            state.put(id, Some(Mover { movement, extra_costs, order: None, ..mover.clone() }));
        }
        for team in self.state.team_ids() {
            state
                .position
                .extra_costs
                .extend(self.team_costs(team).map(on_grid).transpose()?.map(|new| (team, new)));
        }
        self.flags().iter().try_for_each(|flag| grid.check(flag.at()).map(drop))?;
        if grid == *self.map().grid() {
            // Nobody has moved, so copies of the game go on sharing the crowd's marks.
            state.crowd = self.state.crowd.clone();
        }
        if remembers {
            self.pass_knowledge_on(&mut state);
        }
        state.look_round();
        if remembers {
            self.pass_rivals_on(&mut state);
        }
        self.state = state;
        self.after_edit();
        Ok(self.give_first_orders(orders))
    }

    /// Gives units their first orders, all at once. Reports those that are blocked or dropped.
    pub(crate) fn give_first_orders(&mut self, orders: Vec<(UnitId, Order)>) -> Vec<Event> {
        give_afresh(&mut self.state, orders)
    }

    pub(super) fn set_tiles(&mut self, tiles: &[Tile], name: &str) -> Result<Vec<Event>, Refusal> {
        let map = self.map();
        let terrain = self.map().terrain();
        let tile_type = terrain.tile_id(name)?;
        let mut cheaper = false;
        for &tile in tiles {
            for &id in self.units_at(map.grid().check(tile)?) {
                let mover = self.state.mover(id);
                check_footing(terrain, &mover.unit, mover.movement, tile_type)?;
            }
            cheaper |= terrain.steps().tell_apart(map.id_at(tile), tile_type);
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
        let map = self.map();
        let terrain = self.map().terrain();
        let new = name.map(|name| terrain.edge_id(name)).transpose()?;
        let old = sides.iter().map(|&(a, b)| Ok(map.edge_at(a, map.edge_direction(a, b, new)?)));
        let old = old.collect::<Result<Vec<_>, Refusal>>()?;
        let cost =
            |by, edge: Option<_>| edge.map_or(Some(Points::ZERO), |id| terrain.edge_cost(by, id));
        let is_directed =
            |edge: Option<_>| edge.is_some_and(|id| terrain.edge_type(id).is_directed());
        let cheaper = old.into_iter().any(|old| {
            terrain.steps().all().any(|rule| rule.across.is_some())
                || is_directed(old)
                || is_directed(new)
                || is_cheaper(terrain, |by| [cost(by, old), cost(by, new)])
        });
        let map = Arc::make_mut(&mut self.state.map);
        sides.iter().try_for_each(|&(a, b)| map.put_edge(a, b, new))?;
        let tiles: Vec<_> = sides.iter().flat_map(|&(a, b)| [a, b]).collect();
        Ok(self.follow_map(&tiles, cheaper))
    }

    pub(super) fn set_link(
        &mut self,
        from: Tile,
        to: Tile,
        price: Option<Points>,
    ) -> Result<Vec<Event>, Refusal> {
        Arc::make_mut(&mut self.state.map).set_link(from, to, price)?;
        Ok(self.follow_map(&[from, to], price.is_some()))
    }

    pub(super) fn limit_link(
        &mut self,
        [from, to]: [Tile; 2],
        team: Option<&str>,
        movement: &[String],
    ) -> Result<Vec<Event>, Refusal> {
        Arc::make_mut(&mut self.state.map).limit_link(from, to, team, movement)?;
        Ok(self.follow_map(&[from, to], true))
    }

    /// Plans again the orders on which a change to these tiles or their edges bears.
    fn follow_map(&mut self, tiles: &[Tile], cheaper: bool) -> Vec<Event> {
        let State { tables, map, rules, .. } = &mut self.state;
        tables.edit(map, rules, tiles, cheaper);
        self.after_edit();
        if self.rules().fog {
            return sightings::follow_edit(&mut self.state, tiles);
        }
        let opened = if cheaper { Opened::Edited(tiles) } else { Opened::Nothing };
        let changes = Changes::outside_turn(opened);
        let mut events = Vec::new();
        for alliance in self.state.alliances() {
            events.extend(replan(&mut self.state, alliance, |planner| planner.review_all(changes)));
        }
        events
    }

    fn after_edit(&mut self) {
        self.history.forget();
        self.state.drop_void_points(self.movers().map(|(id, _)| id).collect());
    }
}

/// Whether any movement type's price falls. `prices` gives the old and the new, `None` for shut.
fn is_cheaper(terrain: &Terrain, prices: impl Fn(MovementId) -> [Option<Points>; 2]) -> bool {
    let movements = (0..=u8::MAX).map(MovementId).take(terrain.movement_names().count());
    movements.map(prices).any(|[old, new]| new.is_some_and(|new| old.is_none_or(|old| new < old)))
}
