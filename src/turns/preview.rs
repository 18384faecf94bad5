//! The questions about movement that change nothing.

use super::{
    command::{Command, Target},
    game::Game,
    orders::Instruction,
    route::{Delay, Route},
};
use crate::{
    planning::{Counted, Draft, View},
    routing::{Found, Nobody},
    rules::{Map, Points, Refusal, Tile, Unreachable},
    state::{Aim, Cause, Stop, UnitId},
};

impl Game {
    /// The route that [`Command::Go`](crate::Command::Go) would give. A blocked one has no steps.
    pub fn preview(&self, unit: UnitId, to: Tile) -> Result<Route, Refusal> {
        self.foresee_one(Instruction::Go(vec![unit], to))
    }

    /// The same for [`Command::GoNear`](crate::Command::GoNear).
    pub fn preview_near(
        &self,
        unit: UnitId,
        target: Target,
        radius: u32,
    ) -> Result<Route, Refusal> {
        self.foresee_one(Instruction::GoNear(unit, self.near(unit, target, radius)?))
    }

    pub(crate) fn near(
        &self,
        seeker: UnitId,
        target: Target,
        radius: u32,
    ) -> Result<Stop, Refusal> {
        let team = self.known(seeker)?.team;
        let (centre, unit) = match target {
            Target::Tile(tile) => (self.map().grid().check(tile)?, None),
            Target::Unit(id) if self.state.sees(team, id) => (self.known(id)?.unit.at, Some(id)),
            Target::Unit(_) => return Err(Refusal::NoSuchUnit),
        };
        Ok(Stop { aim: Aim::Within { radius: radius.min(Aim::WIDEST), unit }, ..Stop::at(centre) })
    }

    fn foresee_one(&self, instruction: Instruction) -> Result<Route, Refusal> {
        let (_, route) = self.foresee(instruction, false)?.pop().ok_or(Refusal::NoSuchUnit)?;
        Ok(route.without_steps_if_blocked())
    }

    /// The routes that [`Command::GoTogether`](crate::Command::GoTogether) would leave on the
    /// board, in the order of the units' ids. Each has the delays of its whole team's order.
    pub fn preview_together(
        &self,
        units: &[UnitId],
        to: Tile,
    ) -> Result<Vec<(UnitId, Route)>, Refusal> {
        self.foresee(Instruction::Go(units.to_vec(), to), true)
    }

    /// The same for any order, such as a waypoint or [`Command::Explore`]. Any other command, and
    /// an order that leaves a unit with nowhere to go, gives no route.
    pub fn preview_order(&self, order: &Command) -> Result<Vec<(UnitId, Route)>, Refusal> {
        if let Command::Explore(unit) = *order {
            let mut game = self.copy();
            game.apply(order.clone())?;
            return Ok(game.route(unit).map(|route| (unit, route)).into_iter().collect());
        }
        self.instruction(order)?
            .map_or(Ok(Vec::new()), |instruction| self.foresee(instruction, true))
    }

    fn foresee(
        &self,
        instruction: Instruction,
        with_blocked_ways: bool,
    ) -> Result<Vec<(UnitId, Route)>, Refusal> {
        let (state, now, mut routes) = (&self.state, self.turns_played(), Vec::new());
        let Some(instruction) = instruction.checked(state)? else { return Ok(routes) };
        let Some(target) = instruction.target() else { return Ok(routes) };
        for (alliance, units) in instruction.by_alliance(state) {
            let mut draft = Draft::new(View::new(state, alliance));
            let blocked = instruction.plan(&mut draft, &units);
            if with_blocked_ways {
                draft.close_up(blocked);
            }
            let delay = |unit| {
                let was = state.mover(unit).order.as_ref()?.due(now)?;
                let due = draft.order(unit).and_then(|order| order.due(now));
                due.is_none_or(|due| due > was)
                    .then(|| Delay { unit, turns: due.map(|due| due - was) })
            };
            let friends = draft.changed().into_iter().filter(|id| units.binary_search(id).is_err());
            let delays: Vec<_> = friends.filter_map(delay).collect();
            routes.extend(units.iter().map(|&unit| {
                (unit, Route::of(state, &draft, unit, target).with_delays(delays.clone()))
            }));
        }
        routes.sort_by_key(|&(unit, _)| unit);
        Ok(routes)
    }

    /// The orders of a unit's team, as they stand.
    pub(super) fn draft(&self, unit: UnitId) -> Option<Draft<'_>> {
        Some(Draft::new(View::new(&self.state, self.state.get(unit)?.team)))
    }

    /// The route of a unit's standing order. The unit keeps to it exactly, unless another team, an
    /// edit or a new order intervenes.
    pub fn route(&self, unit: UnitId) -> Option<Route> {
        let draft = self.draft(unit)?;
        Some(Route::of(&self.state, &draft, unit, draft.order(unit)?.destination()))
    }

    pub(crate) fn blocked_by(&self, unit: UnitId) -> Option<Cause> {
        self.draft(unit)?.blocked_by(unit)
    }

    /// The turns that a unit's order has to go, if that is promised.
    pub(crate) fn turns_to_go(&self, unit: UnitId) -> Option<u64> {
        let now = self.turns_played();
        Some(self.state.get(unit)?.order.as_ref()?.due(now)? - now)
    }

    /// The routes that the computer's teams will have once it has given the next turn's orders.
    pub(crate) fn forecast(&self, most: usize) -> Vec<(UnitId, Route)> {
        let (state, mut routes) = (&self.state, Vec::new());
        for team in state.team_ids().filter(|team| state.teams[team.0].computer) {
            let mut draft = Draft::new(View::new(state, team));
            draft.play_computer(team);
            let route = |&unit| {
                Some((unit, Route::of(state, &draft, unit, draft.order(unit)?.destination())))
            };
            routes.extend(
                state.teams[team.0].units.iter().filter_map(route).take(most - routes.len()),
            );
        }
        routes
    }

    /// The other tiles to which a unit has a route of one turn.
    pub fn reach(&self, unit: UnitId) -> Vec<Tile> {
        self.draft(unit).map_or(Vec::new(), |draft| draft.reach(unit))
    }

    /// Whether `tile` lies in a zone of control that `unit` must heed.
    pub fn in_enemy_zone(&self, unit: UnitId, tile: Tile) -> bool {
        let Some(draft) = self.draft(unit) else { return false };
        self.map().grid().contains(tile) && draft.obstacles(unit, Counted::Idle).in_zone(tile)
    }

    /// The tile toward which a unit has carried points, what it has paid, and the step's cost.
    pub fn carried(&self, unit: UnitId) -> Option<(Tile, Points, Points)> {
        let mover = self.state.get(unit)?;
        let carried = mover.carried?;
        let cost = self.state.router(unit).ground.price(mover.unit.at, carried.toward)?;
        Some((carried.toward, carried.paid, cost))
    }

    pub(crate) fn map_known_to(&self, unit: UnitId) -> &Map {
        self.state.get(unit).map_or(self.map(), |mover| View::new(&self.state, mover.team).map())
    }

    /// What a unit pays for the ground of a tile of the map, if it can enter it.
    pub(crate) fn entry_cost(&self, unit: UnitId, tile: Tile) -> Option<Points> {
        let (mover, map) = (self.state.get(unit)?, self.map_known_to(unit));
        let ground = map.terrain().tile_cost(mover.movement, map.id_at(tile))?;
        Some(ground + self.extra_cost(unit, tile)?)
    }

    /// The turns that a unit needs to reach each tile, by index, if marching friends let it by.
    pub(crate) fn turns_to_all(&self, unit: UnitId) -> Vec<Option<u16>> {
        let Some(draft) = self.draft(unit) else { return Vec::new() };
        let (router, start) = (self.state.router(unit), self.state.mover(unit).start());
        router.turns_to_all(&start, &draft.obstacles(unit, Counted::Standing))
    }

    /// Whether the terrain would let an order to a tile of the map stand.
    pub(crate) fn may_be_sent(&self, unit: UnitId, to: Tile) -> bool {
        self.rules().unreachable == Unreachable::Approach
            || self.can_reach_alone(unit, to, u64::MAX)
    }

    /// Whether a unit alone on the map could reach a tile within so many turns.
    pub(crate) fn can_reach_alone(&self, unit: UnitId, to: Tile, turns: u64) -> bool {
        let (router, start) = (self.state.router(unit), self.state.mover(unit).start());
        if turns == u64::MAX && router.is_two_way() {
            return router.may_reach(start.at, to);
        }
        let in_time = |time| router.ground.pace.turn_of(time) <= turns;
        router.may_reach(start.at, to)
            && router.fewest_turns(&start, to) <= turns
            && matches!(router.find(&start, &Nobody, to), Found::Way { arrival, .. } if in_time(arrival))
    }
}
